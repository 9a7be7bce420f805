"""What a table's columns are likely to be for: the target, inputs, or nothing to learn from."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import Literal

import numpy as np

from playground.data.source import MOST_CLASSES, MOST_LEVELS
from playground.data.tables.cells import folded, is_blank, is_missing, number
from playground.data.tables.table import FEW_CLASSES, Column, Table

Task = Literal["classification", "regression"]

IMAGES = {256: (16, 16), 784: (28, 28)}

_TARGET_NAME = re.compile(
    r"(class|label|target|outcome|response|species|category|diagnosis|digit|survived)(e?s)?"
    r"([ _.]?(label|id|name))?",
    re.IGNORECASE,
)
_INPUT_NAME = re.compile(
    r"[abx]|sex|gender|(x|v|f|a|var|feat|feature|input|attr|attribute|pc)[ _.]?\d+", re.IGNORECASE
)
_ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?id|id[ _.-].*|index|idx|row([ _.]?names?)?|no\.?|nr\.?|#|unnamed: 0)|.*[a-z]I[Dd]"
)
_CODE_NAME = re.compile(
    r"(?i:(.*[ _.-])?((zip|post|postal|bar)?code|zip|serial|ticket|phone|key|no\.?|nr\.?|number))"
    r"|.*[a-z](Code|No|Number)"
)
_AMOUNT_NAME = re.compile(
    r"(?<![a-z])(income|salar(y|ie)|wage|pay|earning|price|cost|revenue|sale|turnover|profit|budget|gross"
    r"|amount|value|balance|asset|debt|worth|gdp|pop|population|inhabitant|area|volume|size|distance|total"
    r"|count|view|usd|eur|gbp)s?(?![a-z])|[$€£¥]"
)
_SPLIT_NAME = re.compile(
    r"(is|in)?[ _.]?(train|training)|(is|in)[ _.]?(test|val|valid|validation)|split|holdout|k?[ _]?fold"
    r"|(train|training|test)[ _.]?(test|set|flag|split)",
    re.IGNORECASE,
)
_SPLIT_VALUE = re.compile(r"(train|test)(ing)?|val|valid|validation|dev|hold-?out")
_SAMPLE = 2000
_MARGIN = 0.3
"""By how much more of its variance the other end must be explained, to be as plausible a target."""


def is_id(table: Table, place: int) -> bool:
    """Whether a column names or numbers the rows, as row names, serial numbers and codes do."""
    column = table.columns[place]
    name, profile = column.name, column.profile
    if _TARGET_NAME.fullmatch(name) or (name.casefold() in ("x", "y") and _has_coordinates(table)):
        return False
    if _is_named_id(table, place):
        return profile.whole or not profile.numeric
    if not profile.whole:
        return False
    if profile.counts_rows and (place == 0 or _counts_from_the_top(column)):
        return True
    if profile.distinct <= FEW_CLASSES:
        return False
    cells = [cell for cell in column.head(200) if not is_blank(cell)]
    digits = [cell for cell in cells if cell.isdecimal()]
    lettered = profile.stray_words > 2 and 10 * sum(
        bool(re.search(r"[A-Za-z]", cell)) for cell in cells
    ) > len(cells)
    padded = any(len(cell) > 3 and cell[0] == "0" for cell in digits)
    if lettered or (place < len(table.columns) - 1 and padded):
        return True
    unique = 10 * profile.distinct >= 9 * profile.filled
    if _CODE_NAME.fullmatch(name):
        return unique or not name.casefold().endswith("number")
    if _AMOUNT_NAME.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()):
        return False
    # Prices and populations are long numbers too, but rounded, or of unequal lengths.
    if (
        not unique
        or not digits
        or len(digits) < len(cells)
        or 3 * sum(cell[-1] == "0" for cell in digits) > len(digits)
    ):
        return False
    lengths = sorted(map(len, digits))
    if place < min(3, len(table.columns) - 1) and not table.has_header:
        return lengths[len(lengths) // 2] >= 6
    if place == len(table.columns) - 1 or lengths[0] != lengths[-1]:
        return False
    if digits == sorted(digits):
        return lengths[0] >= (5 if place == 0 else 7)
    return lengths[0] >= 7 and not _goes_with_another(table, place)


def _goes_with_another(table: Table, place: int) -> bool:
    """Whether a column is plainly correlated with some measurement, as an amount is and a serial is not."""
    own = table.columns[place]
    for other in table.columns[:30]:
        profile = other.profile
        # A second serial number would go with the first.
        if other is own or not profile.numeric or (profile.whole and profile.distinct == profile.filled):
            continue
        pairs = np.array([own.values[:_SAMPLE], other.values[:_SAMPLE]])
        pairs = pairs[:, (np.abs(pairs) < 1e50).all(axis=0)]
        varies = pairs.size and np.ptp(pairs, axis=1).min() > 1e-50
        if varies and abs(np.corrcoef(pairs)[0, 1]) > max(0.4, 3.5 / pairs.shape[1] ** 0.5):
            return True
    return False


def _has_coordinates(table: Table) -> bool:
    return {"x", "y"} <= set(table.names) or {"X", "Y"} <= set(table.names)


def _is_named_id(table: Table, place: int) -> bool:
    name = table.columns[place].name
    return bool(_ID_NAME.fullmatch(name)) or (place == 0 and table.has_header and name == "column 1")


def _counts_from_the_top(column: Column) -> bool:
    cells = column.head(FEW_CLASSES + 1)
    return any(cells == [str(first + row) for row in range(FEW_CLASSES + 1)] for first in (0, 1))


def _is_split_flag(column: Column) -> bool:
    if column.profile.distinct > (20 if "fold" in column.name.casefold() else 3):
        return False
    if _SPLIT_NAME.fullmatch(column.name):
        return True
    values = (
        set()
        if column.profile.numeric
        else {folded(cell) for cell in set(column.cells()) if not is_missing(cell)}
    )
    # A column called test that holds 0 and 1, or yes and no, is as likely to be a test's result.
    if column.name.casefold() == "test" and values in ({"t", "f"}, {"true", "false"}):
        return True
    return any(value.startswith("train") for value in values) and all(map(_SPLIT_VALUE.fullmatch, values))


def _is_free_text(column: Column) -> bool:
    filled, distinct = column.profile.filled, column.profile.distinct
    seldom_repeats = distinct == filled > 3 or (distinct > FEW_CLASSES and 2 * distinct > filled)
    return not column.profile.numeric and (distinct > MOST_LEVELS or seldom_repeats)


def is_data(table: Table, place: int) -> bool:
    """Whether there is anything to learn from a column: it is no ID, split flag, free text or constant."""
    column = table.columns[place]
    if table.declared.get(place) == "remark" or column.profile.distinct < 2:
        return False
    return not (is_id(table, place) or _is_split_flag(column) or _is_free_text(column))


def has_open_ended_counts(column: Column) -> bool:
    """Whether a few numbers often give way to a word, as in 0, 1, 2 and 3+. Such a column is a category."""
    profile = column.profile
    return profile.like_classes and profile.stray_rows > max(2, profile.filled // 20)


def _is_mostly_filled(table: Table, place: int) -> bool:
    return 2 * table.columns[place].profile.filled > len(table.lines)


def likeliest_inputs(table: Table, free: list[int]) -> list[int]:
    """Two columns, which can be plotted whole: measurements first, then counts, then categories."""
    ranks: dict[int, tuple[bool, bool, bool]] = {}
    for place in free:
        profile = table.columns[place].profile
        if is_data(table, place):
            ranks[place] = (not _is_mostly_filled(table, place), not profile.numeric, profile.like_classes)
        if list(ranks.values()).count((False, False, False)) == 2:
            break
    best = sorted(ranks, key=ranks.__getitem__)[:2]
    best = [place for place in best if ranks[place][0] == ranks[best[0]][0]]
    numbers = [
        place for place in free if not best or table.has_header if table.columns[place].profile.numeric
    ]
    if not any(table.columns[place].profile.numeric for place in best):
        # With no other numbers, a column that counts the rows may be the day or the dose.
        counting = [p for p in numbers if table.columns[p].profile.counts_rows and not _is_named_id(table, p)]
        best = [*counting[:1], *best][:2]
    return sorted(best or [place for place in numbers if not is_id(table, place)][:1])


def likeliest_targets(table: Table, free: list[int], task: Task | None) -> list[int]:
    """The likeliest target, followed by any column that is as plausible.

    It is named like one, or else lies at an end of the table: the last column, unless only the first
    holds classes.
    """
    columns = table.columns

    def suits(place: int) -> bool:
        profile = columns[place].profile
        if task == "classification" or not profile.numeric:
            return (
                task != "regression"
                and profile.distinct <= MOST_CLASSES
                and (profile.whole or not profile.numeric)
            )
        return True

    def candidates(places: Iterable[int]) -> Iterable[int]:
        return (p for p in places if is_data(table, p) and _is_mostly_filled(table, p) and suits(p))

    last = next(iter(candidates(reversed(free))), None)
    named = [place for place in reversed(free) if _TARGET_NAME.fullmatch(columns[place].name)]
    # Beside x, or before a column of words, y is as likely to be a coordinate.
    y = [place for place in free if columns[place].name.casefold() == "y"]
    if "x" not in map(str.casefold, table.names) and (last is None or columns[last].profile.numeric):
        named += y
    if named := [place for place in named if task != "regression" or columns[place].profile.numeric]:
        # "Category" is as often something that is known beforehand, such as a kind of product.
        vague = columns[named[0]].name.casefold().startswith("categor") and last not in (None, *named)
        return [*named, last] if vague and last is not None else named
    if last is None:
        return free[-1:]
    if len(free) >= min(IMAGES):
        # Pixels at the edge of an image take few values too, but fewer than its label.
        ends = [place for place in (free[-1], _first_beside_id(table, free)) if _has_classes(table, place)]
        if ends and task != "regression":
            return [max(ends, key=lambda place: columns[place].profile.distinct)]
        return [last]
    places = list(candidates(free))
    if len(places) == 2 and not _has_classes(table, last) and y and y[0] in places:
        return y
    target = _likelier_end(table, places, free, task)
    # Words at the end that are too many to be classes were still likely meant to be.
    beyond = [
        p for p in free if p > last and not columns[p].profile.numeric and is_data(table, p) and task is None
    ]
    return [
        target,
        *_as_plausible(table, target, places, free),
        *(p for p in beyond if _is_mostly_filled(table, p)),
    ]


def _first_beside_id(table: Table, free: list[int]) -> int:
    return free[1] if is_id(table, free[0]) else free[0]


def _has_classes(table: Table, place: int) -> bool:
    return table.columns[place].profile.like_classes and table.declared.get(place) != "number"


def _likelier_end(table: Table, places: list[int], free: list[int], task: Task | None) -> int:
    first, last = places[0], places[-1]
    if task == "regression" or _has_classes(table, last):
        return last
    start, end = table.columns[first].profile, table.columns[last].profile
    if _has_classes(table, first) and not (start.numeric and len(places) == 2):
        return first
    if not start.numeric and end.whole and end.distinct <= start.distinct:
        return first
    # A column in the middle wins only over an end named as an input, such as x2, or by clear evidence.
    inner = [place for place in places[1:-1] if _has_classes(table, place)]
    if inner and _is_named_input(table, last):
        is_response = (
            _explained(table, last, inner[0], free) > _explained(table, inner[0], last, free) + _MARGIN
        )
        return last if is_response else inner[0]
    word = _only_words(table, places)
    if word in inner and _explained(table, word, last, free) > max(0.5, _explained(table, last, word, free)):
        return word
    return last


def _only_words(table: Table, places: list[int]) -> int:
    """The column of words, if there is just one among the numbers; otherwise −1."""
    words = [place for place in places if not table.columns[place].profile.numeric]
    return words[0] if len(words) == 1 else -1


def _as_plausible(table: Table, target: int, places: list[int], free: list[int]) -> list[int]:
    """The other end, unless it is plainly an input; and in a regression, the only column of words."""
    columns, first, last = table.columns, places[0], places[-1]
    other, word = first if target == last else last, _only_words(table, places)
    if target not in (first, last):
        return (
            [] if _is_named_input(table, last) and (len(places) == 3 or columns[last].name != "y") else [last]
        )
    found = []
    if word in places[1:-1] and not _is_nominal(table, target):
        found = [word] * (
            _explained(table, target, word, free) < _explained(table, word, target, free) + _MARGIN
        )
    if other == target or _is_named_input(table, other):
        return found
    end = columns[last].profile
    if _is_nominal(table, other):
        return [other, *found] if len(places) > 2 or _is_nominal(table, target) else found
    # Of two measurements and a class, the class is the target. A count may be one wherever it comes last.
    if other == last and end.whole:
        return [other]
    if len(places) < (4 if target == last else 3):
        return found
    own, others = _explained(table, target, other, free), _explained(table, other, target, free)
    is_code = (
        target == last and table.has_header and end.numeric and _has_classes(table, last) and end.distinct > 2
    )
    return [other, *found] if others > own + _MARGIN or (is_code and own < 0.5) else found


def _is_nominal(table: Table, place: int) -> bool:
    return _has_classes(table, place) or not table.columns[place].profile.numeric


def _is_named_input(table: Table, place: int) -> bool:
    name = table.columns[place].name
    return bool(_INPUT_NAME.fullmatch(name)) or (name.casefold() == "y" and _has_coordinates(table))


def _explained(table: Table, place: int, other: int, free: list[int]) -> float:
    """The adjusted R² of a column, or of its classes' indicators, from `other` and the columns of numbers."""
    rows = slice(None, None, 1 + len(table.lines) // _SAMPLE)

    def values(place: int, as_classes: bool) -> np.ndarray:
        column = table.columns[place]
        if as_classes:
            levels, codes = np.unique(list(map(folded, column.cells()[rows])), return_inverse=True)
            return np.eye(len(levels))[codes]
        found = column.values[rows]
        known = np.abs(found) < 1e50
        found = np.where(known, found - found[known].mean(), 0) if known.any() else np.zeros(len(found))
        return (found / (found.std() or 1))[:, None]

    numbers = (
        p for p in free if p not in (place, other) and table.columns[p].profile.numeric and is_data(table, p)
    )
    x = np.hstack(
        [values(other, _is_nominal(table, other)), *(values(p, False) for p in islice(numbers, 30))]
    )
    y = values(place, _is_nominal(table, place))
    x, y = x - x.mean(axis=0), y - y.mean(axis=0)
    weights, _, rank, _ = np.linalg.lstsq(x, y)
    spare, total = len(x) - 1 - rank, (y**2).sum()
    if spare < 2 * rank + 3 or not total:
        return 0.5  # Too few rows to tell either way.
    return float(1 - ((y - x @ weights) ** 2).sum() / spare / (total / (len(x) - 1)))


def obvious_image(table: Table, free: list[int]) -> tuple[tuple[int, int], list[int]] | None:
    """The size and its columns, if there are that many and most of them reach one value, the paper's."""
    if len(free) < min(IMAGES):
        return None
    places = pixel_columns(table, free)
    if len(places) not in IMAGES:
        return None
    values = np.array([[number(cell, ".") for cell in table.columns[place].head(20)] for place in places])
    paper = max((values == shade).any(axis=1).mean() for shade in (values.min(), values.max()))
    return (IMAGES[len(places)], places) if paper > 0.5 else None


def pixel_columns(table: Table, free: list[int]) -> list[int]:
    """All but an ID. Only a first column or a named one is looked at, since there are so many."""
    return [p for p in free if not ((p == 0 or _is_named_id(table, p)) and is_id(table, p))]
