"""CSV and TSV."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO

import regex
from more_itertools import peekable

from apps.core import limits
from apps.core.errors import Invalid, LimitExceeded
from apps.documents.formats.blocks import Block, Row
from apps.documents.formats.headers import is_figure
from apps.documents.formats.tables import ROWS_SAMPLED, tables_on_sheet
from apps.documents.formats.text import lines_of

_DELIMITERS = "\t;,|"  # The comma is last, since in a tie it is the likeliest to be part of the text.
_LINES_SAMPLED = 500
#: Above the limit on a row, which is counted once inline base64 is out.
_RECORD_CHARACTERS = 50 * limits.TEXT_CHARACTERS
csv.field_size_limit(_RECORD_CHARACTERS)


def read_csv(file: IO[bytes]) -> Iterator[Block]:
    lines = peekable(lines_of(file))
    if regex.fullmatch("sep=.\n", lines.peek("")):  # Excel's way of naming the delimiter.
        next(lines)
    sample = [line[: limits.TEXT_CHARACTERS] for line in lines[:_LINES_SAMPLED]]
    fits = {each: _fit(sample, each) for each in _DELIMITERS}
    delimiter = max(fits, key=fits.__getitem__)
    _, width = fits[delimiter]
    rows = peekable(_filled_rows(lines, delimiter, width))
    if len(rows[:2]) == 1:
        raise Invalid("The file has a header but no rows.")
    yield from tables_on_sheet(rows)


def _fit(sample: list[str], delimiter: str) -> tuple[int, int]:
    """How many of the first rows a delimiter splits into the same number of columns, and that number."""
    records = csv.reader(sample, delimiter=delimiter, skipinitialspace=True)
    filled = islice((cells for cells in records if any(map(str.strip, cells))), ROWS_SAMPLED)
    try:
        widths = Counter(len(cells) for cells in filled if len(cells) > 1)
    except csv.Error:
        return 0, 0
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _filled_rows(lines: Iterable[str], delimiter: str, width: int) -> Iterator[Row]:
    number = 0
    record: list[str] = []

    def noted() -> Iterator[str]:
        for line in lines:
            if len(line) > _RECORD_CHARACTERS:
                raise LimitExceeded(f"Row {number + 1} is over {limits.TEXT_CHARACTERS:,} characters. Shorten it.")
            record.append(line)
            yield line

    try:
        for number, cells in enumerate(csv.reader(noted(), delimiter=delimiter, skipinitialspace=True, strict=True), 1):
            if len(record) > 1 and _is_several_rows(record, delimiter, width):
                raise Invalid(
                    f"Row {number} opens a quote that takes in the {len(record) - 1} line(s) after it, which look "
                    'like rows. Remove the stray quote ("), or put its cell in quotes and write it twice.'
                )
            record.clear()
            if any(stripped := [cell.strip() for cell in cells]):
                yield Row(stripped, number)
    except csv.Error as error:
        raise Invalid(f"Row {number + 1} is not valid CSV: {error}. Check its quotes and its length.") from None


def _is_several_rows(lines: list[str], delimiter: str, width: int) -> bool:
    """Whether the lines of one record are each as wide as the table, as they are after a stray quote."""
    # A comma or a semicolon before a space is punctuation, as in an address.
    separator = regex.compile(regex.escape(delimiter) + ("(?! )" if delimiter in ",;" else ""))
    first, *others = (separator.split(line.strip()) for line in lines if line.strip())
    fitting = [cells for cells in others if len(cells) == width]
    # One comma on each of a cell's lines does not show that those lines are rows.
    is_telling = width > 2 or delimiter == "\t" or any(is_figure(cell) for cells in fitting for cell in cells)
    return is_telling and len(first) >= width > 1 and len(fitting) * 2 > len(others)
