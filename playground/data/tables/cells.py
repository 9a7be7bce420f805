"""What the text of one cell means."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Literal
from unicodedata import normalize

Mark = Literal[".", ","]

GAP = "(missing)"
"""The name of the category that rows without a value form."""

_MISSING = {"", "?", "na", "n/a", "n.a.", "nan", "null", "<null>", "<na>", "#n/a", "#n/a n/a", GAP}
_SPREADSHEET_ERROR = re.compile(
    r"#[¡¿]?[^\W\d][\w/. ]{1,24}[!?]"  # #NUM!, #WERT!, #¿NOMBRE?, #ДЕЛ/0!
    r"|#(N/?[ABDV]|I[/.]?T|Н/Д|Δ/Υ|YOK|BRAK|HIÁNYZIK|NENÍ_K_DISPOZICI|NEDOSTUPNÝ|GETTING_DATA)"
    r"|#{3,}|(Err|Fehler|Errore?) ?: ?5\d\d"
)
_DASHES = {"-", "--", "–", "—", ".", "..", "~", "none", "missing"}

_SYMBOL = r"[$€£¥₹]"
_BEFORE = rf"^[-+−–(]?(?:{_SYMBOL} ?)?-?"
_AFTER = rf"(?:[^\S\n]?(?:%|{_SYMBOL}))?\)?$"

DOUBTFUL = re.compile(rf"{_BEFORE}[1-9]\d{{0,2}}[.,]\d{{3}}{_AFTER}", re.MULTILINE)
"""Such as 1,234 or 1.234, which is a little over one or over a thousand, by country."""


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
    """Empty, a word such as NA, or a spreadsheet's error in any language."""
    return cell.casefold() in _MISSING or bool(_SPREADSHEET_ERROR.fullmatch(cell))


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


def written(value: object) -> str:
    """The cell for a value that a file or a program holds as a number, a word or nothing."""
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if not isinstance(value, float):
        return "" if value is None else " ".join(str(value).split())
    text = repr(float(value)).removesuffix(".0")
    # This 1.234 is known not to be over a thousand, and a trailing 0 keeps that knowledge.
    return text + "0" if text[-4:-3] == "." and DOUBTFUL.match(text) else text


def blocks(lines: str) -> Iterator[str]:
    """Whole lines, few enough at a time to spare memory and let other threads run."""
    start = 0
    while start <= len(lines):
        end = lines.find("\n", start + 100_000)
        end = len(lines) if end < 0 else end
        yield lines[start:end]
        start = end + 1


def listed(names: Sequence[str], most: int = 15) -> str:
    """For a message."""
    return ", ".join(map(quoted, names[:most])) + (f" and {len(names) - most:,} more" * (len(names) > most))


def quoted(cell: str) -> str:
    """For a message."""
    return f"'{cell}'" if len(cell) <= 40 else f"'{cell[:39]}…'"
