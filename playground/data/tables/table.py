"""A table as it was written, before any columns are chosen."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from itertools import compress

import numpy as np

from playground.data.source import MOST_CLASSES
from playground.data.tables.cells import (
    Mark,
    blocks,
    decimal_marks,
    find_doubtful,
    folded,
    is_blank,
    number,
    quoted,
)
from playground.settings import InputError

_GAPS = dict.fromkeys(("", "NA", "?"), "nan")


@dataclass(frozen=True)
class Profile:
    """What a column seems to hold. Blank cells are not counted."""

    filled: int
    distinct: int
    numeric: bool
    whole: bool
    counts_rows: bool

    @property
    def like_classes(self) -> bool:
        if not self.numeric:
            return 2 <= self.distinct <= MOST_CLASSES
        return self.whole and 2 <= self.distinct <= min(MOST_CLASSES, max(2, self.filled // 2))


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
    def profile(self) -> Profile:
        decimal: Mark = "," if "," in self.text and "." not in self.marks else "."
        values = self._profiled[decimal] = self.numbers(decimal)
        known = values[~np.isnan(values)]
        cells = self.cells() if len(known) < len(values) else []
        others = Counter(compress(cells, np.isnan(values).tolist()))
        if len(known) <= sum(count for cell, count in others.items() if not is_blank(cell)):
            # Beside words, a "-" or a "none" may well be a class.
            labels = {folded(cell) for cell in set(cells) if cell}
            distinct = sum(not is_blank(label) or label in ("-", "none") for label in labels)
            return Profile(len(values) - others[""], distinct, False, False, False)
        whole = bool((known == np.round(known)).all())
        distinct = len(np.unique(known))
        counts_rows = whole and len(known) == distinct > 2 and bool(known.max() - known.min() == distinct - 1)
        return Profile(len(known), distinct, True, whole, counts_rows)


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
    declared_target: int | None = None
    declared_classes: frozenset[int] = frozenset()
    """The columns that the file itself says are nominal."""
    usual_decimal: Mark | None = "."
    """None where the format is as common with either mark."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def preview(self, count: int = 100) -> list[tuple[str, ...]]:
        """The first rows, as they were written."""
        return list(zip(*(column.head(count) for column in self.columns), strict=True))

    def find(self, key: str | int) -> int:
        """The place, from 0, of a column given by name or by number from 1."""
        names = self.names
        if isinstance(key, str):
            key = " ".join(key.split())
            for matches in (key.__eq__, lambda name: name.casefold() == str(key).casefold()):
                if found := [place for place, name in enumerate(names) if matches(name)]:
                    return found[0]
            if not key.isdecimal() or len(key) > 9:
                close = get_close_matches(key, names, n=1)
                listed = ", ".join(map(quoted, names[:15])) + (", …" if len(names) > 15 else "")
                hint = f"Did you mean {quoted(close[0])}?" if close else f"Its columns are {listed}."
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
            raise InputError(
                f"{where}, which could be {number(cell, '.'):g} or {number(cell, ','):g}. "
                'Set decimal to "." or "," to say which is the decimal mark.'
            )
        (mark,) = marks
        if mark in cell:
            return mark, ()
        return mark, (
            f"{where}, read as {number(cell, mark):g} since other numbers use '{mark}' for decimals.",
        )
