"""Excel workbooks: every sheet that is shown, with each cell as its value and not its formula."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from string import digits
from typing import IO, Any
from zipfile import ZipFile

from more_itertools import peekable, rstrip
from openpyxl.utils.cell import column_index_from_string, range_boundaries

from apps.core.errors import Invalid, LimitExceeded
from apps.documents.formats.blocks import Block, Heading, Omission, Part, Row, Table, Title
from apps.documents.formats.headers import count_filled
from apps.documents.formats.inline import LeftOut
from apps.documents.formats.office.archive import opened_as_office_would, relationships_of
from apps.documents.formats.office.numbers import shown
from apps.documents.formats.office.workbook import Sheet, Style, Workbook, is_true, stream, string_of
from apps.documents.formats.tables import ROWS_SAMPLED, tables_on_sheet

_LAST_ROW = 1_048_576
_LAST_COLUMN = 16_384
#: What a sheet has beside its cells, by the sort of its relationship. None is for what shows nothing more.
_BESIDE_THE_CELLS = {
    **dict.fromkeys(["comments", "threadedComment"], "comments"),
    **dict.fromkeys(["ctrlProp", "control"], "tick boxes and other controls"),
    **dict.fromkeys(["oleObject", "package"], "embedded files"),
    "drawing": "charts, pictures and text boxes",
    "image": "pictures",
    **dict.fromkeys(["table", "pivotTable", "queryTable", "hyperlink", "printerSettings", "vmlDrawing"]),
    **dict.fromkeys(["customProperty", "tableSingleCells", "namedSheetView", "slicer", "timeline"]),
}


@dataclass
class _Survey:
    """What must be known of a sheet before its rows are read."""

    #: The first and last column and the last row of each merged range, by its first row.
    merges: dict[int, list[tuple[int, int, int]]] = field(default_factory=dict)
    hidden_columns: set[int] = field(default_factory=set)
    formulas_without_value: int = 0
    #: Up to two distinct results of formulas. A program that does not calculate saves 0 for all of them.
    formula_values: set[str | None] = field(default_factory=set)


def read_excel(file: IO[bytes]) -> Iterator[Block]:
    left_out = LeftOut()
    with opened_as_office_would(file, ".xlsx") as opened, ZipFile(opened) as archive:
        workbook = Workbook(archive, left_out)
        yield Title(workbook.title)
        for sheet in workbook.sheets:
            if sheet.is_hidden:
                left_out.add(f"the hidden sheet {sheet.name}")
            elif not sheet.has_cells:
                left_out.add(f"the sheet {sheet.name}, which has no cells")
            else:
                yield from _blocks_of(workbook, sheet)
    yield from left_out.omissions()


def _blocks_of(workbook: Workbook, sheet: Sheet) -> Iterator[Block]:
    survey = _survey(workbook, sheet)
    rows = peekable(_shown_rows(workbook, sheet, survey))
    if rows:
        yield Part({"sheet": sheet.name})
        yield Heading(1, sheet.name)
    try:
        is_notes = all(count_filled(row.cells) == 1 for row in rows[:ROWS_SAMPLED])
        yield from [Table([], rows)] if is_notes else tables_on_sheet(rows)
    except Invalid as error:
        raise Invalid(f"Sheet {sheet.name}: {error}") from None
    if survey.formula_values == {"0"}:
        yield Omission(f"Every formula of sheet {sheet.name} is saved as 0. If that is wrong, recalculate and save.")
    if survey.formulas_without_value:
        yield Omission(
            f"Sheet {sheet.name} has {survey.formulas_without_value:,} formula(s) with no saved value, which are "
            "left out. Open the file in a spreadsheet program and save it."
        )


def _survey(workbook: Workbook, sheet: Sheet) -> _Survey:
    survey = _Survey()
    for related in relationships_of(workbook.archive, sheet.part):
        if sort := _BESIDE_THE_CELLS.get(related.sort, f"content of a sort that is not known ({related.sort})"):
            workbook.left_out.add(f"{sort} on sheet {sheet.name}")
    for element in stream(workbook.archive, sheet.part, "{*}row", "{*}mergeCell", "{*}col", "{*}headerFooter"):
        if merged := element.get("ref"):
            left, top, right, bottom = (bound or 1 for bound in range_boundaries(merged))
            survey.merges.setdefault(top, []).append((left - 1, right - 1, bottom))
        elif element.get("min") and _is_hidden(element, "width"):
            survey.hidden_columns.update(range(int(element.get("min")) - 1, min(int(element.get("max")), _LAST_COLUMN)))
        elif element.tag.endswith("headerFooter") and "".join(element.itertext()).strip():
            workbook.left_out.add("page headers and footers")
        for formula in element.iter("{*}f"):
            cell = formula.getparent()
            survey.formulas_without_value += cell.get("t") != "str" and not cell.findtext("{*}v")
            if len(survey.formula_values) < 2:
                survey.formula_values.add(cell.findtext("{*}v"))
    return survey


def _is_hidden(row_or_column: Any, size: str) -> bool:
    return is_true(row_or_column.get("hidden")) or float(row_or_column.get(size, 1)) == 0


def _shown_rows(workbook: Workbook, sheet: Sheet, survey: _Survey) -> Iterator[Row]:
    hanging: list[tuple[int, int, int, str]] = []
    number = 0
    for row in stream(workbook.archive, sheet.part, "{*}row"):
        number = int(row.get("r", number + 1))
        if number > _LAST_ROW:
            raise LimitExceeded(f"Sheet {sheet.name} has over {_LAST_ROW:,} rows. Split it.")
        cells = _cells_of(workbook, row)
        is_alone = count_filled(cells) == 1  # A title, or the name of a group of rows.
        for left, right, bottom in survey.merges.get(number, []):
            if left < len(cells) and not is_alone:
                hanging.append((left, right, bottom, cells[left]))
        hanging = [merge for merge in hanging if merge[2] >= number]
        if not cells:
            continue
        if _is_hidden(row, "ht"):
            workbook.left_out.add(f"hidden or filtered rows of sheet {sheet.name}")
            continue
        for left, right, _, text in hanging:
            cells += [""] * (right + 1 - len(cells))
            cells[left : right + 1] = [text] * (right + 1 - left)
        if survey.hidden_columns:
            filled = count_filled(cells)
            cells = _trimmed([cell for column, cell in enumerate(cells) if column not in survey.hidden_columns])
            if count_filled(cells) < filled:
                workbook.left_out.add(f"hidden columns of sheet {sheet.name}")
        if cells:
            yield Row(cells, number)


def _cells_of(workbook: Workbook, row: Any) -> list[str]:
    cells: list[str] = []
    column = 0
    for cell in row.iterfind("{*}c"):
        place = cell.get("r")
        column = column_index_from_string(place.rstrip(digits)) if place else column + 1
        if len(cell) and (text := _text_of(workbook, cell)):
            cells += [""] * (column - len(cells))
            cells[column - 1] = text
    return cells


def _trimmed(cells: list[str]) -> list[str]:
    return list(rstrip(cells, lambda text: not text))


def _text_of(workbook: Workbook, cell: Any) -> str:
    style_number = int(cell.get("s", 0))
    style = workbook.styles[style_number] if style_number < len(workbook.styles) else Style()
    sort, written = cell.get("t", "n"), cell.findtext("{*}v")
    if cell.get("vm"):
        workbook.left_out.add("pictures and linked data in cells")
        return ""
    if sort == "inlineStr" or (sort == "s" and written):
        item = cell.find("{*}is")
        string = workbook.strings[int(written)] if sort == "s" else "" if item is None else string_of(item)
        text = shown(workbook.text_of(string, style.font), style.number_format)
    elif written:
        text = workbook.text_of(shown(_value_of(sort, written), style.number_format, workbook.epoch), style.font)
    else:
        return ""
    if not text and style.number_format.startswith(";;"):
        workbook.left_out.add("cells that their format hides")
    return text


def _value_of(sort: str, written: str) -> object:
    match sort:
        case "n":
            return int(written) if written.lstrip("-").isdigit() else float(written)
        case "b":
            return is_true(written)
        case "d":
            return datetime.fromisoformat(written.removesuffix("Z"))
    return written
