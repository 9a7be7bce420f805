"""One column of a table as it was written, and what its cells seem to hold."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress

import numpy as np

from playground.data.dates import days, is_date
from playground.data.tables.cells import (
    Label,
    Mark,
    as_flag,
    blocks,
    decimal_marks,
    folded,
    is_blank,
    is_error,
    is_missing,
    is_number,
    label_of,
    number,
    number_codes,
)

FEW_CLASSES = 12
"""The most distinct whole numbers that are taken for classes. More are taken for measurements."""

SPLIT_NAME = re.compile(
    r"(is|in)?[ _.]?(train|training)|(is|in)[ _.]?(test|val|valid|validation)|split|holdout|k?[ _]?fold"
    r"|(train|training|test)[ _.]?(test|set|flag|split)",
    re.IGNORECASE,
)
_INDICATOR_NAME = re.compile(r"(train|training|test)[ _.]?indicator", re.IGNORECASE)
_DATE_ORDERS = {
    True: re.compile(r"^(1[3-9]|[23]\d)[/-]\d\d?[/-]", re.MULTILINE),
    False: re.compile(r"^\d\d?[/-](1[3-9]|[23]\d)[/-]", re.MULTILINE),
}
_GAPS = dict.fromkeys(("", "NA", "?"), "nan")


def most_slips(rows: int) -> int:
    """How many of so many rows may break a column's pattern by mistake."""
    return rows // 50 + (rows >= 20)


@dataclass(frozen=True)
class Profile:
    """What a column seems to hold. Blank cells are not counted."""

    filled: int
    distinct: int
    numeric: bool
    whole: bool
    consecutive: bool
    """Whether it holds whole numbers, and every one between the least and the greatest."""
    stray_words: int = 0
    """How many different words there are in a column of numbers."""
    stray_rows: int = 0
    """How many rows have one of them."""

    @property
    def counts_rows(self) -> bool:
        return self.consecutive and self.filled == self.distinct > 2


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    text: str
    """One cell a line, which takes a tenth of the memory of a string for each."""
    missing_values: frozenset[Label] | None = None
    """What stands for a gap, in place of the usual words."""
    _profiled: dict[Mark, np.ndarray] = field(default_factory=dict, repr=False, init=False)
    """The cached numbers, by decimal mark.

    Only a profiled column keeps them, which saves memory for the pixels of an image.
    """

    def cells(self) -> list[str]:
        return self.text.split("\n")

    def head(self, count: int) -> list[str]:
        return self.text.split("\n", count)[:count]

    def numbers(self, decimal: Mark) -> np.ndarray:
        """The value of each cell, or NaN."""
        if decimal in self._profiled:
            return self._profiled[decimal]
        values = np.concatenate([_numbers(block, decimal) for block in blocks(self.text)])
        values[np.isin(values, number_codes(self.missing_values))] = np.nan
        return values

    def is_missing(self, cell: str) -> bool:
        if self.missing_values is None:
            return is_missing(cell)
        return not cell or is_error(cell) or label_of(cell, self._likelier_mark) in self.missing_values

    def is_blank(self, cell: str) -> bool:
        """Whether a cell is a gap, if it stands among numbers."""
        return is_blank(cell) if self.missing_values is None else self.is_missing(cell)

    @cached_property
    def _likelier_mark(self) -> Mark:
        return "," if "," in self.text and "." not in self.marks else "."

    @property
    def like_classes(self) -> bool:
        """Whether it holds a few words, or a few whole numbers that repeat."""
        profile = self.profile
        if not profile.numeric:
            return 2 <= profile.distinct <= FEW_CLASSES and not self.holds_dates
        # Classes are numbered in order. Other numbers, such as minutes, must repeat more often.
        rows_each = 2 if profile.consecutive or profile.distinct <= 5 else 4
        return profile.whole and 2 <= profile.distinct <= min(
            FEW_CLASSES, max(2, profile.filled // rows_each)
        )

    @property
    def is_nearly_empty(self) -> bool:
        return 10 * self.profile.filled <= self.text.count("\n") + 1

    @cached_property
    def holds_dates(self) -> bool:
        cells = [cell for cell in self.head(200) if not self.is_blank(cell)][:20]
        return 2 * sum(map(is_date, cells)) > len(cells)

    @property
    def holds_numbers(self) -> bool:
        """Whether it is read as numbers, as dates are too, unless it is said to be a category."""
        return self.profile.numeric or self.holds_dates

    @cached_property
    def doubtful_date(self) -> str | None:
        """A date such as 1/2/2024, unless the other dates show whether the day or the month comes first."""
        if self.day_first is not None:
            return None
        return next((cell for cell in self.cells() if abs(days(cell, True) - days(cell, False)) > 0), None)

    @cached_property
    def day_first(self) -> bool | None:
        """Whether dates such as 13/2/2024 prove that the day comes first, or 2/13/2024 that it does not."""
        proofs = {order for order, proof in _DATE_ORDERS.items() if proof.search(self.text)}
        return proofs.pop() if len(proofs) == 1 else None

    @cached_property
    def flags(self) -> np.ndarray | None:
        """The cells as 0, 1 and NaN, if all but a slip or two are 0 and 1, or false and true."""
        if not 1 <= self.profile.distinct <= 4:
            return None
        cells = self.cells()
        known = {cell: np.nan if self.is_blank(cell) else as_flag(cell) for cell in set(cells)}
        flags = np.fromiter(map(known.get, cells), np.float64, len(cells))
        slips = flags == -1
        return np.where(slips, np.nan, flags) if slips.sum() <= most_slips(len(cells)) else None

    @property
    def is_named_as_split(self) -> bool:
        return bool(SPLIT_NAME.fullmatch(self.name) or _INDICATOR_NAME.fullmatch(self.name))

    @cached_property
    def marks(self) -> set[Mark]:
        return decimal_marks(self.text)

    @cached_property
    def values(self) -> np.ndarray:
        """The numbers by the likelier decimal mark, which is enough to judge the column by."""
        return self._profiled.setdefault(self._likelier_mark, self.numbers(self._likelier_mark))

    @cached_property
    def profile(self) -> Profile:
        # Words repeat, so counting them first spares reading each as a number.
        if not any(map(is_number, self.head(20))):
            counts = Counter(self.cells())
            numbers = sum(count for cell, count in counts.items() if is_number(cell))
            if numbers <= sum(count for cell, count in counts.items() if not self.is_blank(cell)) - numbers:
                return self._profile_of_words(counts)
        values = self.values
        known = values[~np.isnan(values)]
        cells = self.cells() if len(known) < len(values) else []
        others = Counter(compress(cells, np.isnan(values).tolist()))
        words = {cell: count for cell, count in others.items() if not self.is_blank(cell)}
        if len(known) <= sum(words.values()):
            return self._profile_of_words(Counter(cells))
        whole = bool((known == np.round(known)).all())
        distinct = len(np.unique(known))
        consecutive = whole and bool(known.max() - known.min() == distinct - 1)
        return Profile(len(known), distinct, True, whole, consecutive, len(words), sum(words.values()))

    def _profile_of_words(self, counts: Counter[str]) -> Profile:
        filled = {cell: count for cell, count in counts.items() if not self.is_missing(cell)}
        # Beside words, a "-" or a "none" may well be a class.
        labels = set(map(folded, filled))
        distinct = sum(not self.is_blank(label) or label in ("-", "none") for label in labels)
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
