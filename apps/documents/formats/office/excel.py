"""Excel workbooks: every sheet, with each cell as its value and not its formula."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, Any

import openpyxl
from lxml import etree
from more_itertools import peekable, rstrip
from openpyxl.utils.cell import range_boundaries

from apps.core.errors import Invalid, LimitExceeded
from apps.documents.formats.blocks import Block, Heading, Omission, Part, Row, Table, Title
from apps.documents.formats.headers import count_filled
from apps.documents.formats.office.archive import require_archive
from apps.documents.formats.office.numbers import shown
from apps.documents.formats.tables import ROWS_SAMPLED, tables_on_sheet

_LAST_ROW = 1_048_576


@dataclass
class _Survey:
    """What openpyxl does not tell of a sheet while it streams the rows."""

    #: The first and last column and the last row of each merged range, by its first row.
    merges: dict[int, list[tuple[int, int, int]]] = field(default_factory=dict)
    formulas_without_value: int = 0
    #: Up to two. Programs that do not calculate save 0 for every formula.
    formula_values: set[str | None] = field(default_factory=set)


def read_excel(file: IO[bytes]) -> Iterator[Block]:
    require_archive(file, ".xlsx")
    workbook = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    yield Title(workbook.properties.title or "")
    for sheet in workbook.worksheets:
        survey = _survey(sheet)
        rows = peekable(_filled_rows(sheet, survey))
        if rows:
            yield Part({"sheet": sheet.title})
            yield Heading(1, sheet.title)
        try:
            is_notes = all(count_filled(row.cells) == 1 for row in rows[:ROWS_SAMPLED])
            yield from [Table([], rows)] if is_notes else tables_on_sheet(rows)
        except Invalid as error:
            raise Invalid(f"Sheet {sheet.title}: {error}") from None
        if survey.formula_values == {"0"}:
            yield Omission(
                f"Every formula of sheet {sheet.title} is saved as 0. If that is wrong, recalculate and save."
            )
        if survey.formulas_without_value:
            yield Omission(
                f"Sheet {sheet.title} has {survey.formulas_without_value:,} formula(s) with no saved value, which are "
                "left out. Open the file in a spreadsheet program and save it."
            )


def _survey(sheet: Any) -> _Survey:
    survey = _Survey()
    tags = ["{*}row", "{*}mergeCell"]
    with sheet._get_source() as source:
        for _, element in etree.iterparse(source, tag=tags, resolve_entities=False):
            if merged := element.get("ref"):
                left, top, right, bottom = (bound or 1 for bound in range_boundaries(merged))
                survey.merges.setdefault(top, []).append((left - 1, right - 1, bottom))
            for formula in element.iter("{*}f"):
                cell = formula.getparent()
                survey.formulas_without_value += cell.get("t") != "str" and not cell.findtext("{*}v")
                if len(survey.formula_values) < 2:
                    survey.formula_values.add(cell.findtext("{*}v"))
            element.clear()
    return survey


def _filled_rows(sheet: Any, survey: _Survey) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs write a size that leaves rows out.
    hanging: list[tuple[int, int, int, str]] = []
    for number, row in enumerate(sheet.iter_rows(), 1):
        if number > _LAST_ROW:
            raise LimitExceeded(f"Sheet {sheet.title} has over {_LAST_ROW:,} rows. Split it.")
        cells = list(rstrip((shown(cell.value, cell.number_format or "") for cell in row), lambda text: not text))
        is_alone = count_filled(cells) == 1  # A title, or the name of a group of rows.
        for left, right, bottom in survey.merges.get(number, []):
            if left < len(cells) and not is_alone:
                hanging.append((left, right, bottom, cells[left]))
        hanging = [merge for merge in hanging if merge[2] >= number]
        if cells:
            for left, right, _, text in hanging:
                cells += [""] * (right + 1 - len(cells))
                cells[left : right + 1] = [text] * (right + 1 - left)
            yield Row(cells, number)
