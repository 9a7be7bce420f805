"""A table as it was written, before any columns are chosen."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from itertools import compress
from typing import Literal

import numpy as np

from playground.data.tables.cells import (
    Mark,
    blocks,
    decimal_marks,
    find_doubtful,
    folded,
    is_blank,
    is_missing,
    is_number,
    listed,
    number,
    quoted,
)
from playground.settings import InputError

FEW_CLASSES = 12
"""With more different values than this, whole numbers are taken for measurements."""

Declared = Literal["category", "nominal", "number", "remark"]
"""What a file says of a column.

A remark is no input unless it is chosen. ARFF's nominal numbers are categories unless the inputs are listed.
"""

_GAPS = dict.fromkeys(("", "NA", "?"), "nan")


class SettingNeeded(InputError):
    """A table that may be read once one of `settings`, which are the source's, is changed."""

    def __init__(self, message: str, *settings: str) -> None:
        super().__init__(message)
        self.settings = settings


@dataclass(frozen=True)
class Profile:
    """What a column seems to hold. Blank cells are not counted."""

    filled: int
    distinct: int
    numeric: bool
    whole: bool
    counts_rows: bool
    stray_words: int = 0
    """How many different words there are in a column of numbers."""
    stray_rows: int = 0
    """How many rows have one of them."""

    @property
    def like_classes(self) -> bool:
        if not self.numeric:
            return 2 <= self.distinct <= FEW_CLASSES
        return self.whole and 2 <= self.distinct <= min(FEW_CLASSES, max(2, self.filled // 2))


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    text: str
    """One cell a line, which takes a tenth of the memory of a string for each."""
    _profiled: dict[Mark, np.ndarray] = field(default_factory=dict, repr=False)
    """Only a column that has been profiled keeps its values, which spares the pixels of an image."""

    def cells(self) -> list[str]:
        return self.text.split("\n")

    def head(self, count: int) -> list[str]:
        return self.text.split("\n", count)[:count]

    def numbers(self, decimal: Mark) -> np.ndarray:
        """The value of each cell, or NaN."""
        if decimal in self._profiled:
            return self._profiled[decimal]
        return np.concatenate([_numbers(block, decimal) for block in blocks(self.text)])

    @cached_property
    def marks(self) -> set[Mark]:
        return decimal_marks(self.text)

    @cached_property
    def values(self) -> np.ndarray:
        """The numbers by the likelier decimal mark, which is enough to judge the column by."""
        decimal: Mark = "," if "," in self.text and "." not in self.marks else "."
        return self._profiled.setdefault(decimal, self.numbers(decimal))

    @cached_property
    def profile(self) -> Profile:
        # Words repeat, so counting them first spares reading each as a number.
        if not any(map(is_number, self.head(20))):
            counts = Counter(self.cells())
            numbers = sum(count for cell, count in counts.items() if is_number(cell))
            if numbers <= sum(count for cell, count in counts.items() if not is_blank(cell)) - numbers:
                return _profile_of_words(counts)
        values = self.values
        known = values[~np.isnan(values)]
        cells = self.cells() if len(known) < len(values) else []
        others = Counter(compress(cells, np.isnan(values).tolist()))
        words = {cell: count for cell, count in others.items() if not is_blank(cell)}
        if len(known) <= sum(words.values()):
            return _profile_of_words(Counter(cells))
        whole = bool((known == np.round(known)).all())
        distinct = len(np.unique(known))
        counts_rows = whole and len(known) == distinct > 2 and bool(known.max() - known.min() == distinct - 1)
        return Profile(len(known), distinct, True, whole, counts_rows, len(words), sum(words.values()))


def _profile_of_words(counts: Counter[str]) -> Profile:
    filled = {cell: count for cell, count in counts.items() if not is_missing(cell)}
    # Beside words, a "-" or a "none" may well be a class.
    distinct = sum(not is_blank(label) or label in ("-", "none") for label in set(map(folded, filled)))
    return Profile(sum(filled.values()), distinct, False, False, False)


def _numbers(lines: str, decimal: Mark) -> np.ndarray:
    # Python's float is quick, but would take the label 1_2 for twelve.
    if "_" not in lines and (decimal == "." or "." not in lines):
        cells = (lines.replace(",", ".") if decimal == "," else lines).split("\n")
        for spelled in (cells, map(_GAPS.get, cells, cells)):
            with suppress(ValueError):
                values = np.fromiter(map(float, spelled), np.float64, len(cells))
                return np.where(np.isfinite(values), values, np.nan)
    cells = lines.split("\n")
    known = {cell: number(cell, decimal) for cell in set(cells)}
    return np.fromiter(map(known.get, cells), np.float64, len(cells))


@dataclass(frozen=True, eq=False, kw_only=True)
class Table:
    title: str
    columns: tuple[Column, ...]
    lines: np.ndarray
    """The number that each row has in an editor or spreadsheet."""
    has_header: bool
    notes: tuple[str, ...] = ()
    skipped: int = 0
    """Rows that could not be divided into these columns."""
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    declared_targets: tuple[int, ...] = ()
    declared: Mapping[int, Declared] = field(default_factory=dict)
    usual_decimal: Mark | None = "."
    """None where the format is as common with either mark."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def preview(self, count: int = 100) -> list[tuple[str, ...]]:
        """The first rows, as they were written."""
        return list(zip(*(column.head(count) for column in self.columns), strict=True))

    def head(self, count: int) -> "Table":
        columns = tuple(Column(column.name, "\n".join(column.head(count))) for column in self.columns)
        return replace(self, columns=columns, lines=self.lines[:count])

    def named(self, name: str) -> int | None:
        """The place, from 0, of the column with this name. Case and spacing count only to break a tie."""
        name = " ".join(name.split())
        return self._places.get(name, self._places.get(folded(name)))

    @cached_property
    def _places(self) -> dict[str, int]:
        places = list(enumerate(self.names))
        return {folded(name): place for place, name in reversed(places)} | {
            name: place for place, name in places
        }

    def find(self, key: str | int) -> int:
        """The place, from 0, of a column given by name or by number from 1."""
        names = self.names
        if isinstance(key, str):
            if (place := self.named(key)) is not None:
                return place
            key = key.strip()
            if not key.isdecimal() or len(key) > 9:
                close = get_close_matches(key, names, n=1)
                hint = f"Did you mean {quoted(close[0])}?" if close else f"Its columns are {listed(names)}."
                raise InputError(f"{self.title} has no column {quoted(key)}. {hint}")
        if not 1 <= int(key) <= len(names):
            raise InputError(f"{self.title} has no column {key}. They are numbered from 1 to {len(names)}.")
        return int(key) - 1

    def decimal_mark(self, column: Column, chosen: Mark | None) -> tuple[Mark, tuple[str, ...]]:
        """How to read a value such as 1,234 in `column`, and a note if the user should know."""
        doubtful = find_doubtful(column.text)
        if not doubtful:
            return "," if "," in column.text else ".", ()
        if chosen:
            return chosen, ()
        cell = doubtful[0]
        row = self.lines[column.text.count("\n", 0, doubtful.start())]
        where = f"Row {row} of {self.title} has {quoted(cell)} in column {quoted(column.name)}"
        marks = column.marks or {mark for other in self.columns for mark in other.marks}
        if not marks and self.usual_decimal and "," not in column.text:
            marks = {self.usual_decimal}
        if len(marks) != 1:
            raise SettingNeeded(
                f"{where}, which could be {number(cell, '.'):g} or {number(cell, ','):g}. "
                'Set decimal to "." or "," to say which is the decimal mark.',
                "decimal",
            )
        (mark,) = marks
        if mark in cell:
            return mark, ()
        return mark, (
            f"{where}, read as {number(cell, mark):g} since other numbers use '{mark}' for decimals.",
        )
