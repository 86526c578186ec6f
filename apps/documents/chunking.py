"""The one chunker: from any reader's blocks to chunks that know their place and their headings."""

import re
import zlib
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, chain, groupby, zip_longest
from typing import TypeVar

from more_itertools import mark_ends, strip
from semantic_text_splitter import TextSplitter

from apps.core import limits
from apps.core.errors import LimitExceeded
from apps.core.text import storable
from apps.core.token_counts import estimate_tokens
from apps.documents.formats.blocks import Block, Heading, Omission, Paragraph, Part, Row, Table, Title

#: Chunks are sized in this model's tokens, whose vocabulary the splitter has built in.
_TOKENIZER = "gpt-4"
#: Prose is split a stretch of about four chunks at a time. Sizing by tokens slows down sharply on a longer text.
_STRETCH_CHARACTERS_PER_TOKEN = 16
_DATA_URL = r"data:[\w/+.;=-]{0,100};base64,(?:[\w+/=%-]{60,}\n(?=[\w+/=%-]{60}|[\w+/=%-]+[)\"']))*[\w+/=%-]*"
_WRAPPED_BASE64 = r"^(?:[A-Za-z0-9+/]{60,}\n){3,}[A-Za-z0-9+/]*=*$"
_BASE64 = re.compile(rf"{_DATA_URL}|{_WRAPPED_BASE64}|(?<![A-Za-z0-9+/.])[A-Za-z0-9+/]{{256,}}=*", re.MULTILINE)

Piece = TypeVar("Piece")


@dataclass(frozen=True)
class Chunk:
    text: str
    #: Where the chunk stands in the file, such as its page. It goes into the chunk's metadata.
    place: dict[str, object] = field(default_factory=dict)
    #: Searched together with the text: the document's name and title, and the headings above it.
    heading: str = ""


class Chunker:
    def __init__(self, name: str, chunk_size: int) -> None:
        self.warnings: list[str] = []
        self._size = chunk_size
        self._name = name
        self._title = ""
        self._part: dict[str, object] = {}
        self._headings: list[Heading] = []
        #: The headings that no chunk has opened with yet, each with the line breaks beneath it.
        self._unwritten = ""
        self._follows_table = False

    def chunks(self, blocks: Iterable[Block]) -> Iterator[Chunk]:
        for is_prose, run in groupby(filter(_says_something, blocks), lambda block: isinstance(block, Paragraph)):
            if is_prose:
                yield from self._prose(block for block in run if isinstance(block, Paragraph))
            else:
                for block in run:
                    yield from self._take(block)
        yield from self._lone_headings()

    def _take(self, block: Block) -> Iterator[Chunk]:
        match block:
            case Title(text):
                self._title = _as_name(text)
            case Part(place, keeps_headings):
                yield from self._lone_headings()
                self._part = place
                self._headings = self._headings if keeps_headings else []
            case Heading(level, text, written, is_tight):
                self._headings = [*(each for each in self._headings if each.level < level), block]
                self._unwritten += _cleaned(written or text) + ("\n" if is_tight else "\n\n")
            case Table():
                yield from self._table(block)
            case Omission(warning) if warning not in self.warnings:
                self.warnings.append(warning)

    def _lone_headings(self) -> Iterator[Chunk]:
        if self._unwritten:
            yield from self._prose([])

    def _prose(self, paragraphs: Iterable[Paragraph]) -> Iterator[Chunk]:
        capacity = min(self._size * _STRETCH_CHARACTERS_PER_TOKEN, limits.TEXT_CHARACTERS)
        is_tight = self._unwritten.endswith("\n") and not self._unwritten.endswith("\n\n")
        opening = self._opening(repeats=self._follows_table)
        self._follows_table = False
        paragraphs = iter(paragraphs)
        first = next(paragraphs, Paragraph("")) if is_tight else Paragraph("")
        opened = chain([Paragraph(f"{opening}\n{first.text}", first.place)], paragraphs)
        pieces = (piece for each in opened for piece in _cut_to(capacity, each))
        for stretch in _stable_groups(pieces, capacity, lambda each: each.text, lambda text: len(text) + 2):
            ends = [end - 2 for end in accumulate(len(each.text) + 2 for each in stretch)]
            for start, text in self._split("\n\n".join(each.text for each in stretch), opening):
                ending_here = stretch[bisect(ends, start) : bisect(ends, start + len(text))]
                yield self._chunk(text, {name: value for each in ending_here for name, value in each.place.items()})

    def _split(self, text: str, opening: str) -> list[tuple[int, str]]:
        """Split text into chunks, each with its start. Opening headings share a chunk with the long paragraph below."""
        parts = _splitter(self._size).chunk_indices(text)
        reserved = self._size // 8
        if len(parts) < 2 or parts[0][1] != opening or estimate_tokens(opening) >= reserved:
            return parts
        rest = _splitter(self._size - reserved).chunk_indices(text[len(opening) :])
        (start, first), *others = [(start + len(opening), part) for start, part in rest]
        return [(0, text[: start + len(first)]), *others]

    def _table(self, table: Table) -> Iterator[Chunk]:
        columns = [_column_name(name) for name in table.columns]
        spelled = ((row.number, _spelled(row, columns)) for row in table.rows)
        lines = ((number, line) for number, line in spelled if line)
        first_line = ""
        if len(self._unwritten) > self._size:  # The headings would leave no room for the rows.
            yield from self._lone_headings()
        room = self._size - estimate_tokens(self._nearest_heading())
        for group in _stable_groups(lines, room, lambda line: line[1], lambda text: estimate_tokens(text) + 1):
            numbers = [number for number, _ in group if number]
            text = "\n".join(filter(None, [self._opening(repeats=True), first_line, *(line for _, line in group)]))
            yield self._chunk(text, {"rows": [numbers[0], numbers[-1]]} if numbers else {}, table.caption)
            if not columns and not first_line and len(group[0][1]) <= limits.COLUMN_NAME_CHARACTERS:
                first_line = group[0][1]
        self._follows_table = True

    def _opening(self, *, repeats: bool) -> str:
        """The headings that open a chunk: those not written yet or, with `repeats`, the nearest one again."""
        due, self._unwritten = self._unwritten.rstrip("\n"), ""
        return due or (self._nearest_heading() if repeats else "")

    def _nearest_heading(self) -> str:
        nearest = self._headings[-1] if self._headings else Heading(0, "")
        return _as_name(nearest.written.partition("\n")[0] or nearest.text)

    def _chunk(self, text: str, place: dict[str, object], caption: str = "") -> Chunk:
        headings = [_as_name(each.text) for each in self._headings]
        searched = dict.fromkeys(filter(None, [self._name, self._title, *headings, _as_name(caption)]))
        whole_place = self._part | place
        if headings:
            whole_place["headings"] = headings
        return Chunk(text, whole_place, " > ".join(searched))


@lru_cache(maxsize=2)
def _splitter(tokens: int) -> TextSplitter:
    return TextSplitter.from_tiktoken_model(_TOKENIZER, tokens)


def _says_something(block: Block) -> bool:
    if isinstance(block, Heading | Paragraph):
        return bool((getattr(block, "written", "") or block.text).strip())
    return True


def _cleaned(text: str) -> str:
    return _BASE64.sub(_without_base64, storable(text)).rstrip().lstrip("\n")


def _without_base64(match: re.Match[str]) -> str:
    """A long run of letters, such as a gene's, is not base64."""
    is_encoded = match[0].startswith("data:") or len(set(match[0])) > 40
    return "[binary data]" if is_encoded else match[0]


def _as_name(text: str) -> str:
    return " ".join(_cleaned(text[: limits.NOTE_CHARACTERS]).split())[: limits.NAME_CHARACTERS]


def _cut_to(capacity: int, paragraph: Paragraph) -> Iterator[Paragraph]:
    text = _cleaned(paragraph.text)
    pieces = TextSplitter(capacity).chunks(text) if len(text) > capacity else [text]
    for _, is_last, piece in mark_ends(filter(None, pieces)):
        yield Paragraph(piece, paragraph.place if is_last else {})


def _column_name(name: str) -> str:
    name = _cleaned(name)
    if len(name) > limits.COLUMN_NAME_CHARACTERS:
        limit = limits.COLUMN_NAME_CHARACTERS
        raise LimitExceeded(
            f"A name in a table's header has {len(name):,} characters; the limit is {limit:,}. Shorten it."
        )
    return name


def _spelled(row: Row, columns: list[str]) -> str:
    """A row as one line that names its columns."""
    if columns:
        named = enumerate(zip_longest(columns[: len(row.cells)], row.cells), 1)
        cells = [f"{name or f'column {column}'}: {cell}" for column, (name, cell) in named if cell]
    else:
        cells = list(strip(row.cells, lambda cell: not cell))
    line = _cleaned(" | ".join(cells))
    if len(line) > limits.TEXT_CHARACTERS:
        which = f"Row {row.number}" if row.number else "A table's row"
        raise LimitExceeded(f"{which} is over {limits.TEXT_CHARACTERS:,} characters. Shorten it.")
    return line


def _stable_groups(
    pieces: Iterable[Piece], capacity: int, text_of: Callable[[Piece], str], cost_of: Callable[[str], int]
) -> Iterator[list[Piece]]:
    """Group whole pieces, about as many as fit in `capacity`.

    Of the pieces near a group's end, the one with the lowest checksum closes it. So after an edit the groups soon end
    where they did before, and a new version need not embed them again.
    """
    group: list[Piece] = []
    costs: list[int] = []
    total = 0
    for piece in pieces:
        cost = cost_of(text_of(piece))
        while group and total + cost > capacity:
            near_the_end = range(len(group) * 2 // 3, len(group))
            end = 1 + min(near_the_end, key=lambda position: zlib.crc32(text_of(group[position]).encode()))
            yield group[:end]
            group, costs = group[end:], costs[end:]
            total = sum(costs)
        group.append(piece)
        costs.append(cost)
        total += cost
    if group:
        yield group
