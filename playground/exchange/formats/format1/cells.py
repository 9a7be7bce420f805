"""What the text of one cell meant in format 1."""

import math
import re
from collections.abc import Iterator
from typing import Literal
from unicodedata import normalize

Mark = Literal[".", ","]

_MISSING = {"", "?", "na", "n/a", "n.a.", "nan", "null", "<null>", "<na>", "#n/a", "#div/0!", "#value!"}
_DASHES = {"-", "--", "–", "—", ".", "..", "none", "missing"}

_SYMBOL = r"[$€£¥₹]"
_BEFORE = rf"^[-+−–(]?(?:{_SYMBOL} ?)?-?"
_AFTER = rf"(?:[^\S\n]?(?:%|{_SYMBOL}))?\)?$"

DOUBTFUL = re.compile(rf"{_BEFORE}[1-9]\d{{0,2}}[.,]\d{{3}}{_AFTER}", re.MULTILINE)
"""Matches a number such as 1,234 or 1.234, which is just over one or over a thousand, by country."""


def _digits(mark: str, grouping: str) -> str:
    return (
        rf"(?:(?:[1-9]\d{{0,2}}(?:[{grouping} \xa0\u202f\u2009'’]\d{{3}})+|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)"
    )


_DIGITS: dict[Mark, str] = {".": _digits(".", ","), ",": _digits(",", ".")}
_EXPONENT = r"(?:[eE][-+]?\d+)?"
_NUMBER = {mark: re.compile(f"{_BEFORE}({digits}{_EXPONENT}){_AFTER}") for mark, digits in _DIGITS.items()}
_TELLING = {
    mark: re.compile(
        rf"^(?=.*[.,])(?!{DOUBTFUL.pattern}){_BEFORE}{digits}{_EXPONENT}(?<![.,]){_AFTER}", re.MULTILINE
    )
    for mark, digits in _DIGITS.items()
}
_UNGROUP = str.maketrans("", "", " \xa0\u202f\u2009'’")


def is_missing(cell: str) -> bool:
    return cell.casefold() in _MISSING


def is_blank(cell: str) -> bool:
    """Missing, or a word such as "-" or "none", which among labels could be a class."""
    return is_missing(cell) or cell.casefold() in _DASHES


def is_number(cell: str) -> bool:
    return not math.isnan(number(cell, "."))


def number(cell: str, decimal: Mark) -> float:
    """The value of a cell, or NaN. `decimal` settles only what could be read both ways."""
    if not cell.isascii() and all(sign.isdecimal() or not sign.isnumeric() for sign in cell):
        cell = normalize("NFKC", cell)  # Full-width digits, but not 10², which would become 102.
    if cell.endswith("-") and cell[0] != "-":
        cell = "-" + cell[:-1]
    other: Mark = "," if decimal == "." else "."
    for mark, grouping in ((decimal, other), (other, decimal)):
        if (found := _NUMBER[mark].match(cell)) and cell.startswith("(") == cell.endswith(")"):
            value = float(found[1].replace(grouping, "").replace(",", ".").translate(_UNGROUP))
            if cell[: found.start(1)].strip("+$€£¥₹ "):
                value = -value
            if "%" in cell:
                value /= 100
            return value if math.isfinite(value) else math.nan
    return math.nan


def decimal_marks(lines: str) -> set[Mark]:
    """The decimal marks that some line proves to be in use."""
    hints: dict[Mark, str] = {".": r",\d{3},", ",": r"\.\d{3}\."}
    return {
        mark
        for mark, telling in _TELLING.items()
        if (mark in lines or re.search(hints[mark], lines)) and telling.search(lines)
    }


def find_doubtful(lines: str) -> re.Match[str] | None:
    # A pattern that starts with a plain character is found many times faster.
    likely = re.search(r"\.\d{3}(?!\d)", lines) or re.search(r",\d{3}(?!\d)", lines)
    return likely and DOUBTFUL.search(lines)


def folded(label: str) -> str:
    """What is left of a label without its case, its spacing and the way its accents are encoded."""
    return " ".join(normalize("NFKC", label).casefold().split())


def blocks(lines: str) -> Iterator[str]:
    """Whole lines, few enough at a time to spare memory and let other threads run."""
    start = 0
    while start <= len(lines):
        end = lines.find("\n", start + 100_000)
        end = len(lines) if end < 0 else end
        yield lines[start:end]
        start = end + 1
