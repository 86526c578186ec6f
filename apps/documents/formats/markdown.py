"""Markdown. Its prose is kept as it is written."""

import contextlib
from collections.abc import Iterator
from itertools import groupby
from typing import IO

import yaml
from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin
from more_itertools import constrained_batches, mark_ends

from apps.documents.formats.blocks import Block, Heading, Paragraph, Row, Table, Title
from apps.documents.formats.html.reading import read_markup
from apps.documents.formats.inline import LeftOut
from apps.documents.formats.text import lines_of

#: The parser takes hundreds of bytes for each character of a table or a list, so it gets this much at a time.
_WINDOW_CHARACTERS = 30_000
#: The lines that open a block, which the rest of it needs in order to be read as part of it.
_OPENING_LINES = {"table_open": 2, "fence": 1}
_PARSER = MarkdownIt().enable("table").disable("inline")
_FIRST_PARSER = MarkdownIt().enable("table").disable("inline").use(front_matter_plugin)


def read_markdown(file: IO[bytes]) -> Iterator[Block]:
    carried: list[str] = []
    windows = constrained_batches(lines_of(file), _WINDOW_CHARACTERS, strict=False)
    for is_first, is_last, window in mark_ends(windows):
        lines = [*carried, *window]
        # A line longer than a window is prose, and only its start need be parsed.
        source = "".join(line[:_WINDOW_CHARACTERS].removesuffix("\n") + "\n" for line in lines)
        tokens = (_FIRST_PARSER if is_first else _PARSER).parse(source)
        end, carried = (len(lines), []) if is_last else _split_off_last_block(tokens, lines)
        yield from _blocks(tokens, lines[:end])


def _split_off_last_block(tokens: list[Token], lines: list[str]) -> tuple[int, list[str]]:
    """Where to stop reading a window, and the lines to read again with the next, in which the block may go on."""
    last = next((token for token in reversed(tokens) if token.level == 0 and token.map), None)
    if last is None or last.map is None or last.map[1] < len(lines):
        return len(lines), []
    start = last.map[0]
    if start > 0:
        return start, lines[start:]
    return len(lines), lines[: _OPENING_LINES.get(last.type, 0)]


def _blocks(tokens: list[Token], lines: list[str]) -> Iterator[Block]:
    read_to = 0
    for position, token in enumerate(tokens):
        if token.map is None or token.map[0] >= len(lines):
            continue
        start, end = token.map
        if token.level == 0 or token.type == "table_open":
            yield Paragraph("".join(lines[read_to:start]))
            read_to = start
        match token.type:
            case "front_matter":
                yield Title(_title_in(token.content))
            case "heading_open" if token.level == 0 and len(lines[start]) < _WINDOW_CHARACTERS:
                is_tight = end < len(lines) and bool(lines[end].strip())
                yield Heading(int(token.tag[1]), tokens[position + 1].content, "".join(lines[start:end]), is_tight)
                read_to = end
            case "table_open":
                yield _table(tokens, position, lines)
                read_to = end
            case "html_block" if token.content.lstrip().startswith("<table") and "</table>" in token.content:
                left_out = LeftOut()
                yield from read_markup(token.content, left_out)
                yield from left_out.omissions()
                read_to = end
    yield Paragraph("".join(lines[read_to:]))


def _title_in(front_matter: str) -> str:
    # Two horizontal rules with prose between them look like front matter, but are not.
    with contextlib.suppress(yaml.YAMLError, RecursionError):
        match yaml.load(front_matter, yaml.BaseLoader):
            case {"title": str(title)}:
                return title
    return ""


def _table(tokens: list[Token], start: int, lines: list[str]) -> Table:
    end = next(position for position in range(start, len(tokens)) if tokens[position].type == "table_close")
    cells = (token for token in tokens[start:end] if token.type == "inline")
    by_line = {span[0]: [cell.content for cell in row] for span, row in groupby(cells, lambda cell: cell.map) if span}
    (_, header), *body = by_line.items()
    if not body:
        return Table([], [Row(header)])
    return Table(header, [Row(_uncut(row, lines[number])) for number, row in body])


def _uncut(cells: list[str], line: str) -> list[str]:
    """The parser drops the cells past the header's last, and saw only the start of a very long line."""
    written = escapedSplit(line.strip().removeprefix("|").removesuffix("|"))
    is_cut = len(line) > _WINDOW_CHARACTERS or len(written) > len(cells)
    return [cell.strip() for cell in written] if is_cut else cells
