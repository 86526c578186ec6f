"""CSV. Each row becomes a line that names its columns, and a chunk is as many whole rows as fit."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, zip_longest

from apps.core import limits
from apps.core.errors import Invalid, LimitExceeded
from apps.core.token_counts import estimate_tokens
from apps.documents.formats.chunks import Chunk, Reading, decode

#: Its number as a spreadsheet shows it, and its cells.
Row = tuple[int, list[str]]

_DELIMITERS = "\t;,|"  # In a tie, a comma is the likeliest to be part of the text.
_ROWS_SAMPLED = 50


def read_csv(data: bytes, chunk_size: int) -> Reading:
    text = decode(data)
    if text.startswith("sep=") and text[5:6] == "\n":  # Excel's way of naming the delimiter.
        text = text[6:]
    rows = _filled_rows(text, max(_DELIMITERS, key=lambda delimiter: _fit(text, delimiter)), strict=True)
    first_rows = list(islice(rows, _ROWS_SAMPLED))
    if not first_rows:
        return Reading([])
    position = _header_position(first_rows)
    title = " ".join(cell for _, cells in first_rows[:position] for cell in cells if cell)
    header = first_rows[position][1]
    lines = ((number, _spell(number, header, cells)) for number, cells in chain(first_rows[position + 1 :], rows))
    chunks = [
        Chunk("\n".join(group.values()), {"rows": [min(group), max(group)]}, title[: limits.NAME_CHARACTERS])
        for group in _grouped(lines, chunk_size)
    ]
    if not chunks:
        raise Invalid("The file has a header but no rows.")
    return Reading([Chunk(title[: limits.TEXT_CHARACTERS]), *chunks] if title else chunks)


def _filled_rows(text: str, delimiter: str, *, strict: bool) -> Iterator[Row]:
    number = 0
    try:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
        for number, cells in enumerate(reader, 1):
            if any(stripped := [cell.strip() for cell in cells]):
                yield number, stripped
    except csv.Error as error:
        if strict:
            raise Invalid(f"Row {number + 1} is not valid CSV: {error}. Check its quotes and its length.") from None


def _fit(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows a delimiter splits into the same number of columns, and that number."""
    sample = islice(_filled_rows(text[:1_000_000], delimiter, strict=False), _ROWS_SAMPLED)
    widths = Counter(len(cells) for _, cells in sample if len(cells) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _header_position(rows: list[Row]) -> int:
    """A title fills far fewer cells than the table's usual row, or its header, does."""
    filled = [sum(map(bool, cells)) for _, cells in rows]
    usual = sorted(filled)[len(filled) // 2]
    return next(position for position, count in enumerate(filled) if count > usual / 2)


def _spell(number: int, header: list[str], cells: list[str]) -> str:
    named = enumerate(zip_longest(header, cells), 1)
    line = " | ".join(f"{name or f'column {column}'}: {cell}" for column, (name, cell) in named if cell)
    if len(line) > limits.TEXT_CHARACTERS:
        raise LimitExceeded(f"Row {number} is over {limits.TEXT_CHARACTERS:,} characters. Shorten it.")
    return line


def _grouped(lines: Iterator[tuple[int, str]], chunk_size: int) -> Iterator[dict[int, str]]:
    group: dict[int, str] = {}
    size = 0
    for number, line in lines:
        cost = estimate_tokens(line) + 1
        if group and size + cost > chunk_size:
            yield group
            group, size = {}, 0
        group[number] = line
        size += cost
    if group:
        yield group
