"""Finds sheets that a stray cell makes huge, since the workbook library holds every empty cell in between."""

import io
import re
import zipfile
from pathlib import PurePosixPath
from xml.etree import ElementTree

_FILLED_CELL = re.compile(rb'\br="([A-Z]{1,3})([0-9]{1,9})"[^>]*(?<!/)>')
_ODS_PART = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^>]*|/)?>")
_XLS_SHEET = b"\x09\x08\x10\0\0\x06\x10\0"
_XLS_CELL = re.compile(rb"(?:\x03\x02\x0e|\x7e\x02\x0a|\xfd\0\x0a)\0(..)(.)\0", re.DOTALL)
"""The record of a number or a word, with its row and column."""
_SPARE_CELLS = 2_000_000


def _too_empty(height: int, width: int, filled: int, corner: str = "") -> str | None:
    """Why a sheet of this extent is not read, if so."""
    if height * width <= _SPARE_CELLS + 10 * filled:
        return None
    return (
        f"its few filled cells are spread over {height:,} rows and {width:,} columns{corner}. "
        "Delete the cells that lie far from the table, or copy the table to a new sheet"
    )


def is_read_at_once(content: bytes) -> bool:
    """Whether the library makes the cells of every sheet as it opens the workbook, as for xls and ods."""
    return not content.startswith(b"PK") or "content.xml" in zipfile.ZipFile(io.BytesIO(content)).namelist()


def oversized_sheets(content: bytes) -> dict[str, str]:
    """Why each sheet cannot be read, by its name or, in an xls workbook, by its number."""
    if not content.startswith(b"PK"):
        sheets = enumerate(content.split(_XLS_SHEET)[1:], 1)
        reasons = {str(number): _xls_reason(sheet) for number, sheet in sheets}
    elif "content.xml" in (archive := zipfile.ZipFile(io.BytesIO(content))).namelist():
        reasons = _ods_reasons(archive.read("content.xml"))
    else:
        reasons = {name: _xlsx_reason(archive.read(member)) for name, member in _xlsx_sheets(archive).items()}
    return {name: reason for name, reason in reasons.items() if reason}


def _xls_reason(sheet: bytes) -> str | None:
    cells = [(int.from_bytes(row, "little"), column[0]) for row, column in _XLS_CELL.findall(sheet)]
    height, width = (max((cell[axis] + 1 for cell in cells), default=0) for axis in (0, 1))
    # A run of numbers is one record, with six bytes for each.
    return _too_empty(height, width, max(len(cells), len(sheet) // 6))


def _xlsx_sheets(archive: zipfile.ZipFile) -> dict[str, str]:
    """The member that holds each sheet."""
    if "xl/workbook.xml" not in archive.namelist():
        return {}
    members = {PurePosixPath(name).name: name for name in archive.namelist() if "/worksheets/" in name}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): members.get(PurePosixPath(link.get("Target", "")).name) for link in links}
    return {
        sheet.get("name", ""): member
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id") and (member := targets.get(value))
    }


def _xlsx_reason(sheet: bytes) -> str | None:
    filled = 0
    last_rows: dict[bytes, bytes] = {}
    for cell in _FILLED_CELL.finditer(sheet):
        filled += 1
        last_rows[cell[1]] = cell[2]
    if not filled:
        return None
    rightmost = max(last_rows, key=_column_number)
    lowest = max(last_rows, key=lambda letters: int(last_rows[letters]))
    far = dict.fromkeys((letters + last_rows[letters]).decode() for letters in (rightmost, lowest))
    width = _column_number(rightmost) - min(map(_column_number, last_rows)) + 1
    return _too_empty(int(last_rows[lowest]), width, filled, f", as far as {' and '.join(far)}")


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))


def _ods_reasons(content: bytes) -> dict[str, str | None]:
    """OpenDocument writes a run of equal rows or cells once, with a count."""
    extents: dict[str, list[int]] = {}
    extent = [0, 0, 0]
    row = column = rows = 0
    for part in _ODS_PART.finditer(content):
        attributes = part[2] or b""
        repeated = re.search(rb'-repeated="([0-9]{1,12})"', attributes)
        count = int(repeated[1]) if repeated else 1
        if part[1] == b"table":
            name = re.search(rb'table:name=("[^"]*")', attributes)
            title = ElementTree.fromstring(b"<a name=%s/>" % name[1]).attrib["name"] if name else ""
            extent = extents[title] = [0, 0, 0]
            row = 0
        elif part[1] == b"table-row":
            row += count
            rows = count
            column = 0
        else:
            column += count
            if b"value-type" in attributes:
                extent[:] = row, max(extent[1], column), extent[2] + rows * count
    return {name: _too_empty(height, width, filled) for name, (height, width, filled) in extents.items()}
