"""The one shape that every reader gives a file: headings, paragraphs and tables, in reading order."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple


@dataclass(frozen=True)
class Title:
    """What the file calls itself. It is searched with every chunk that follows."""

    text: str


@dataclass(frozen=True)
class Part:
    """A page, a sheet or a slide begins. What follows has this in its metadata, such as `{"page": 3}`."""

    place: dict[str, object]
    #: A page's text goes on under the last page's headings, but a slide's does not.
    keeps_headings: bool = True


@dataclass(frozen=True)
class Heading:
    #: A heading ends every earlier one whose level is the same or a higher number.
    level: float
    text: str
    #: The heading with its markup, where the format has any.
    written: str = ""
    #: The file has no blank line beneath it, so a chunk has none either.
    is_tight: bool = False


@dataclass(frozen=True)
class Paragraph:
    text: str
    #: More metadata for the chunk that it ends in.
    place: dict[str, object] = field(default_factory=dict)


class Row(NamedTuple):
    cells: list[str]
    #: As a spreadsheet numbers it. Other formats do not number rows.
    number: int | None = None


@dataclass(frozen=True)
class Table:
    #: The columns' names. Without any, the first row is repeated in each chunk, since it may be a header after all.
    columns: list[str]
    #: Read once, and before the next block.
    rows: Iterable[Row]
    #: The caption is searched with every row.
    caption: str = ""


@dataclass(frozen=True)
class Omission:
    """Something that could not be read, which the uploader is warned of."""

    warning: str


Block = Title | Part | Heading | Paragraph | Table | Omission
