"""From a file's bytes to a table. What the bytes hold counts, and not the file's extension."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Any

from playground.data.file_copy import check_size
from playground.data.source import MOST_BYTES, Progress
from playground.data.tables.cells import DOUBTFUL, quoted
from playground.data.tables.layout import Record, arrange
from playground.data.tables.table import Table
from playground.data.tables.text import read_text
from playground.settings import InputError

_GZIP, _ZIP, _OLD_EXCEL = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_file(
    title: str,
    content: bytes,
    encoding: str | None,
    sheet: str | int | None,
    header: bool | None,
    separator: str | None,
    progress: Progress,
) -> Table:
    content = _unpacked(title, content)
    if content.startswith((_ZIP, _OLD_EXCEL)):
        return _read_workbook(title, content, sheet, header, progress)
    text = _decode(title, content, encoding)
    del content
    return read_text(title, text, header, separator, progress)


def _unpacked(title: str, content: bytes) -> bytes:
    def within_limit(stream: IO[bytes] | gzip.GzipFile) -> bytes:
        with stream:
            content = stream.read(MOST_BYTES + 1)
        check_size(title, len(content))
        return content

    try:
        if content.startswith(_GZIP):
            content = within_limit(gzip.GzipFile(fileobj=io.BytesIO(content)))
        if content.startswith(_ZIP):
            archive = zipfile.ZipFile(io.BytesIO(content))
            members = [member for member in archive.infolist() if not member.filename.endswith("/")]
            check_size(title, sum(member.file_size for member in members))
            if len(members) == 1:
                content = within_limit(archive.open(members[0]))
    except InputError:
        raise
    except (OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile):
        raise InputError(f"{title} is damaged and cannot be unpacked. Fetch or save it again.") from None
    return content


def _decode(title: str, content: bytes, encoding: str | None) -> str:
    if encoding:
        try:
            return content.decode(encoding)
        except UnicodeError:
            raise InputError(f"{title} is not text in the encoding {encoding}. Set another.") from None
        except (LookupError, ValueError):
            raise InputError(f"There is no encoding {quoted(encoding)}. Try utf-8, cp1252 or gbk.") from None
    from charset_normalizer import from_bytes

    match = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None:
        raise InputError(
            f"{title} is not text in UTF-8, UTF-16 or Windows-1252. "
            "Set its encoding (such as gbk, shift_jis or cp1251), or save it as CSV in UTF-8."
        )
    return str(match)


def _read_workbook(
    title: str, content: bytes, sheet: str | int | None, header: bool | None, progress: Progress
) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = tuple(workbook.sheet_names)
        faults = []
        for name in sheets if sheet is None else [_find_sheet(title, sheets, sheet)]:
            try:
                table = arrange(
                    title, _sheet_records(workbook.get_sheet_by_name(name), progress), header=header
                )
            except InputError as fault:
                # A cover sheet, or one of notes, often comes before the data.
                faults.append(fault)
                continue
            if sheet is None and len(sheets) > 1:
                note = f"Of the {len(sheets)} sheets, {quoted(name)} was read. Set sheet to choose another."
                table = replace(table, notes=(note, *table.notes))
            return replace(table, sheets=sheets, sheet=name)
    except CalamineError:
        raise InputError(
            f"{title} cannot be read as a workbook. If it is an archive, unpack it; otherwise save it as CSV."
        ) from None
    raise faults[0] if faults else InputError(f"{title} has no sheets.")


def _find_sheet(title: str, sheets: tuple[str, ...], sheet: str | int) -> str:
    choices = {str(number): name for number, name in enumerate(sheets, 1)}
    if isinstance(sheet, str):
        choices |= {name.casefold(): name for name in sheets}
    if (name := choices.get(str(sheet).casefold())) is None:
        raise InputError(f"{title} has no sheet {sheet!r}. Its sheets are {', '.join(map(quoted, sheets))}.")
    return name


def _sheet_records(sheet: Any, progress: Progress) -> Iterator[Record]:
    if sheet.start is None:
        return
    # iter_rows starts at the sheet's first row, but at the first column that is in use.
    for number, row in enumerate(sheet.iter_rows(), 1):
        if number % 2000 == 0:
            progress(number / (sheet.end[0] + 1))
        yield number, [_written(value) for value in row]


def _written(value: object) -> str:
    if not isinstance(value, float):
        return " ".join(str(value).split())
    text = repr(value).removesuffix(".0")
    # The workbook knows that 1.234 is not over a thousand, and a trailing 0 keeps that knowledge.
    return text + "0" if DOUBTFUL.match(text) else text
