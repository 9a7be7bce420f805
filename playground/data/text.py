"""Tables written as text: with separators, as ARFF or KEEL, or in LIBSVM's sparse form."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from playground.data.cells import is_missing, is_number, quoted
from playground.data.layout import SAMPLE, Record, arrange, check_length, check_width
from playground.data.source import MOST_BYTES, Progress
from playground.data.table import Table
from playground.settings import InputError

Line = tuple[int, str]

_COMMENT = ("#", "%", "//")
_WORD = re.compile(r'"([^"]*)"|(\S+)')
_ATTRIBUTE = re.compile(r"""@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(\{?)""", re.IGNORECASE)
_SPARSE_ROW = re.compile(r"[-+.\deE]+(\s+qid:\d+)?(\s+\d+:[-+.\deE]+)*")


def read_text(title: str, text: str, header: bool | None, separator: str | None, progress: Progress) -> Table:
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if "\0" in text:
        raise InputError(f"{title} is not plain text. Save it as CSV, or set encoding (to utf-16-le, say).")
    opening = list(islice(_lines(text), 5 * SAMPLE))
    plain = [line for line in opening if not _is_comment(line[1])]
    lines = _lines(text, progress)
    if len(plain) <= 1 and len(opening) > 2:
        # Every row starts like a comment, so these are row names such as #1.
        plain = opening
    else:
        lines = (line for line in lines if not _is_comment(line[1]))
    if plain and plain[0][1].lstrip().lower().startswith(("@relation", "@attribute")):
        return _read_arff(title, lines)
    rows = [line.partition("#")[0].strip() for _, line in plain[:SAMPLE]]
    if not separator and any(":" in row for row in rows) and all(map(_SPARSE_ROW.fullmatch, rows)):
        return _read_libsvm(title, lines)
    separator = separator or _find_separator(title, plain[:SAMPLE])
    comment = None
    if plain and (above := opening[: opening.index(plain[0])]):
        number, line = above[-1]
        # "#,x,y" has a column called #, and "% fat,x" one called % fat, where NumPy writes "# x,y".
        names = re.sub(rf"^\s*(#+|//)\s*(?!{re.escape(separator)})", "", line)
        comment = next(_records(title, [(number, names)], separator), None)
    return arrange(
        title, _records(title, lines, separator), header=header, separator=separator, comment=comment
    )


def _lines(text: str, progress: Progress | None = None) -> Iterator[Line]:
    """The lines that hold anything, cut a block at a time to spare memory."""
    start, first = 0, 1
    while start < len(text):
        end = text.find("\n", start + 200_000)
        end = len(text) if end < 0 else end
        block = text[start:end].split("\n")
        yield from (line for line in enumerate(block, first) if line[1].strip())
        start, first = end + 1, first + len(block)
        if progress:
            progress(end / len(text))


def _is_comment(line: str) -> bool:
    line = line.lstrip()
    return line.startswith(_COMMENT) and not is_missing(re.split(r"[\s,;|]", line, maxsplit=1)[0])


def _records(title: str, lines: Iterable[Line], separator: str, quote: str = '"') -> Iterator[Record]:
    if separator == " ":
        for number, line in lines:
            yield number, [a or b for a, b in _WORD.findall(line)] if '"' in line else line.split()
        return
    taken: list[Line] = []

    def feed() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            # csv would join the lines of a quoted cell with nothing between them.
            yield line[1] if len(taken) == 1 else " " + line[1]

    def unclosed() -> InputError:
        number, line = taken[0]
        return InputError(
            f"Row {number} of {title} ({quoted(line)}) opens a quotation that runs on into the rows below. "
            f"Close it, or remove the {quote}."
        )

    try:
        for cells in csv.reader(feed(), delimiter=separator, quotechar=quote, skipinitialspace=True):
            # A cell may hold line breaks, but not whole rows.
            if len(taken) > 1 and _swallows_rows([line for _, line in taken], separator):
                raise unclosed()
            yield taken[0][0], cells
            taken.clear()
    except csv.Error:
        if len(taken) > 1:
            raise unclosed() from None
        raise InputError(f"Row {taken[0][0]} of {title} has a cell too long for a table.") from None


def _swallows_rows(lines: list[str], separator: str) -> bool:
    """Whether numbers stand between separators inside a quotation that spans `lines`."""
    spanning = [part for part in re.split("[\"']", "\n".join(lines)) if "\n" in part]
    inside = (line.split(separator) for part in spanning for line in part.split("\n"))
    return sum(len(cells) > 1 and any(is_number(cell.strip()) for cell in cells) for cells in inside) > 1


def _find_separator(title: str, lines: list[Line]) -> str:
    """The one that leaves most digits in cells that are numbers, which sees through decimal commas."""
    # Wide rows say enough in their first cells.
    lines = [(number, line[:400]) for number, line in lines[-50:]]

    def tally(separator: str) -> tuple[int, int]:
        """The digits in numbers, and the cells that are something else."""
        rows = [cells for line in lines for _, cells in _records(title, [line], separator)]
        cells = [cell.strip() for row in rows if len(row) > 1 for cell in row]
        digits = sum(sum(map(str.isdigit, cell)) for cell in cells if is_number(cell))
        return digits, sum(bool(cell) and not is_number(cell) for cell in cells) + sum(
            len(r) == 1 for r in rows
        )

    tallies = {separator: tally(separator) for separator in "\t;,|"}
    best = max(tallies, key=lambda separator: tallies[separator][0])
    (digits, others), (spaced_digits, spaced_others) = tallies[best], tally(" ")
    # Spaces also occur inside cells, so they must do better on both counts.
    seldom = 2 * sum(best in line for _, line in lines) < len(lines)
    return " " if spaced_digits > digits and (seldom or not digits or spaced_others < others) else best


def _read_arff(title: str, lines: Iterator[Line]) -> Table:
    names: list[str] = []
    nominal, output = set(), ""
    for _, line in lines:
        keyword, *rest = line.split(maxsplit=1)
        if attribute := _ATTRIBUTE.match(line.strip()):
            if attribute[2]:
                nominal.add(len(names))
            names.append(attribute[1].strip("'\""))
        elif keyword.lower() in ("@output", "@outputs"):
            output = "".join(rest).strip()
        elif keyword.lower() == "@data":
            break
    if len(names) < 2:
        raise InputError(f"{title} needs an @attribute line for each column, and then @data.")

    def dense() -> Iterator[Line]:
        for number, line in lines:
            if line.lstrip().startswith("{"):
                raise InputError(f"Row {number} of {title} is in ARFF's sparse form. Save the file as CSV.")
            line = line.replace('"', "'")
            yield number, line if "," in line else ",".join(line.split())

    table = arrange(title, _records(title, dense(), ",", "'"), names=names, separator=",")
    target = names.index(output) if output in names else None
    return replace(table, declared_target=target, declared_classes=frozenset(nominal))


def _read_libsvm(title: str, lines: Iterator[Line]) -> Table:
    rows: list[Line] = []
    first, last = 1, 1
    for number, line in lines:
        line = line.partition("#")[0].strip()
        features = [int(index[:9]) for index in re.findall(r"\s(\d+):", line)]
        if not _SPARSE_ROW.fullmatch(line) or len(set(features)) < len(features):
            raise InputError(
                f"Row {number} of {title} is {quoted(line)}. In LIBSVM's form a row is a label "
                "and then index:value pairs, with each index once."
            )
        first, last = min([first, *features]), max([last, *features])
        rows.append((number, line))
        check_width(title, last)
        check_length(title, len(rows))
    if 2 * len(rows) * last > MOST_BYTES:
        raise InputError(
            f"With its zeros, {title} is over the limit of {MOST_BYTES // 10**6} MB. Use a sample."
        )

    def dense() -> Iterator[Record]:
        for number, line in rows:
            label, *pairs = line.split()
            cells = [label] + ["0"] * (last - first + 1)
            for index, value in (pair.split(":") for pair in pairs if not pair.startswith("qid")):
                cells[int(index[:9]) - first + 1] = value
            yield number, cells

    names = ["label", *(f"feature {index}" for index in range(first, last + 1))]
    return replace(arrange(title, dense(), names=names), declared_target=0)
