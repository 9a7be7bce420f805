"""Tables in spreadsheets."""

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from playground.data.source import Progress
from playground.data.tables.cells import is_number, listed, quoted, written
from playground.data.tables.header import Record
from playground.data.tables.layout import arrange
from playground.data.tables.table import SettingNeeded, Table
from playground.settings import InputError


def read_workbook(
    title: str, content: bytes, sheet: str | int | None, header: bool | None, progress: Progress
) -> Table:
    """Without `sheet`, the first visible one that holds a table."""
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

    def read(name: str) -> Table:
        records = _records(workbook.get_sheet_by_name(name), progress)
        return replace(arrange(title, records, header=header), sheets=sheets, sheet=name)

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = tuple(workbook.sheet_names)
        if sheet is not None:
            return read(_find_sheet(title, sheets, sheet))
        visible = [each.name for each in workbook.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        tables, faults = [], []
        for name in visible:
            try:
                tables.append(read(name))
            except InputError as fault:
                faults.append(fault)
                continue
            # A cover sheet, or one of notes, often comes before the data.
            if _has_numbers(tables[-1]):
                tables = tables[-1:]
                break
    except PasswordError:
        raise InputError(f"{title} is protected by a password. Save a copy without one.") from None
    except CalamineError:
        raise InputError(f"{title} cannot be read as a workbook. Open it, and save it as CSV.") from None
    if not tables:
        raise faults[0] if faults else InputError(f"{title} has no visible sheets.")
    table = max(tables, key=lambda table: len(table.lines) * (len(table.columns) - 1))
    if len(sheets) == 1:
        return table
    note = f"Of the {len(sheets)} sheets, {quoted(table.sheet or '')} was read. Set sheet to choose another."
    return replace(table, notes=(note, *table.notes))


def _has_numbers(table: Table) -> bool:
    rows = table.preview()
    return len(table.columns) > 1 and 2 * sum(any(map(is_number, row)) for row in rows) > len(rows) > 1


def _find_sheet(title: str, sheets: tuple[str, ...], sheet: str | int) -> str:
    choices = {str(number): name for number, name in enumerate(sheets, 1)}
    if isinstance(sheet, str):
        choices |= {name.casefold(): name for name in sheets}
    if (name := choices.get(str(sheet).casefold())) is None:
        raise SettingNeeded(f"{title} has no sheet {sheet!r}. Its sheets are {listed(sheets)}.", "sheet")
    return name


def _records(sheet: Any, progress: Progress) -> Iterator[Record]:
    """A cell that is merged over several rows gives its value to each. Across columns it is a heading."""
    if sheet.start is None:
        return
    # iter_rows starts at the sheet's first row, but at the first column that is in use.
    merges: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        merges.setdefault(top, []).append((left - sheet.start[1], bottom))
    carried: dict[int, tuple[str, int]] = {}
    for row, values in enumerate(sheet.iter_rows()):
        if row % 2000 == 1999:
            progress(row / (sheet.end[0] + 1))
        cells = [written(value) for value in values]
        for column, (cell, bottom) in carried.items():
            if row <= bottom:
                cells[column] = cell
        for column, bottom in merges.get(row, ()):
            if 0 <= column < len(cells):
                carried[column] = (cells[column], bottom)
        yield row + 1, cells
