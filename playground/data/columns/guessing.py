"""Which of a table's columns are likely to be the target and the inputs."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal

import numpy as np

from playground.data.columns.kinds import (
    SAMPLE,
    has_coordinates,
    is_data,
    is_id,
    is_named_id,
    is_named_target,
)
from playground.data.columns.one_hot import one_hot_group
from playground.data.source import MOST_CLASSES
from playground.data.tables.cells import folded, number
from playground.data.tables.table import Table

Task = Literal["classification", "regression"]

IMAGES = {256: (16, 16), 784: (28, 28)}

_INPUT_NAME = re.compile(
    r"[abx]|sex|gender|(x|v|f|a|var|feat|feature|input|attr|attribute|pc)[ _.]?\d+", re.IGNORECASE
)
_MARGIN = 0.3
"""A share of a column's variance that counts as clear evidence, when other columns explain it."""


def _is_mostly_filled(table: Table, place: int) -> bool:
    return 2 * table.columns[place].profile.filled > len(table.lines)


def likeliest_inputs(table: Table, free: list[int]) -> list[int]:
    """Two columns, which can be plotted whole: measurements first, then counts, then categories."""
    ranks: dict[int, tuple[bool, bool, bool]] = {}
    for place in free:
        profile = table.columns[place].profile
        if is_data(table, place) and not table.columns[place].holds_dates:
            ranks[place] = (
                not _is_mostly_filled(table, place),
                not profile.numeric,
                table.columns[place].like_classes,
            )
        if list(ranks.values()).count((False, False, False)) == 2:
            break
    best = sorted(ranks, key=ranks.__getitem__)[:2]
    best = [place for place in best if ranks[place][0] == ranks[best[0]][0]]
    numbers = [
        place for place in free if not best or table.has_header if table.columns[place].profile.numeric
    ]
    if not any(table.columns[place].profile.numeric for place in best):
        # With no other numbers, a column that counts the rows may be the day or the dose.
        counting = [p for p in numbers if table.columns[p].profile.counts_rows and not is_named_id(table, p)]
        best = [*counting[:1], *best][:2]
    dates = [place for place in free if table.columns[place].holds_dates]
    return sorted(best or [place for place in (*dates, *numbers) if not is_id(table, place)][:1])


def likeliest_targets(table: Table, free: list[int], task: Task | None) -> list[int]:
    """The likeliest target. If that is a guess, every other candidate follows, the likelier ones first.

    It is no guess if it is named like a target, or is the only column of classes and at one end.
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

    def candidates(places: Iterable[int]) -> Iterator[int]:
        return (
            p
            for p in places
            if is_data(table, p) and _is_mostly_filled(table, p) and not columns[p].holds_dates
        )

    last = next(filter(suits, candidates(reversed(free))), None)
    named = [place for place in reversed(free) if is_named_target(columns[place])]
    # Beside x, or before a column of words, y is as likely to be a coordinate.
    y = [place for place in free if columns[place].name.casefold() == "y"]
    if "x" not in map(str.casefold, table.names) and (last is None or columns[last].profile.numeric):
        named += y
    if named := [place for place in named if task != "regression" or columns[place].profile.numeric]:
        # "Category" is as often something that is known beforehand, such as a kind of product.
        if columns[named[0]].name.casefold().startswith("categor") and last not in (None, *named):
            return [*named, *(place for place in candidates(reversed(free)) if place not in named)]
        return named
    if last is None:
        return free[-1:]
    if len(free) >= min(IMAGES):
        # Pixels at the edge of an image take few values too, but fewer than its label.
        ends = [place for place in (free[-1], _first_beside_id(table, free)) if _has_classes(table, place)]
        if ends and task != "regression":
            return [max(ends, key=lambda place: columns[place].profile.distinct)]
        return [last, *(place for place in free if place != last)]
    offered = [place for place in candidates(free) if task is None or suits(place)]
    places = list(filter(suits, offered))
    if len(places) == 2 and not _has_classes(table, last) and y and y[0] in places:
        return y
    target = _likelier_end(table, places, free, task)
    group = one_hot_group(table, target, free)
    others = [place for place in offered if place not in group]
    if target in (offered[0], offered[-1]) and _is_plain_target(table, target, others):
        return [target]
    ends = [offered[0], offered[-1]]
    return [target, *sorted(others, key=lambda p: (p not in ends, not _is_nominal(table, p), -p))]


def _is_plain_target(table: Table, target: int, others: list[int]) -> bool:
    """Whether a column at one end is the only one of classes, with nothing that speaks for another."""
    if not _is_nominal(table, target) or any(_is_nominal(table, place) for place in others):
        return False
    if others and others[-1] > target and table.columns[others[-1]].profile.whole:
        return False  # A count that comes last, such as an abalone's rings, is as likely.
    if len(others) < 3 or _explained(table, target, others[0], others) > _MARGIN:
        return True
    # The others say little of these classes. If they say much of one another, it may be a response.
    return all(_explained(table, place, target, others) <= 0.5 for place in others[:3] + others[3:][-3:])


def _first_beside_id(table: Table, free: list[int]) -> int:
    return free[1] if is_id(table, free[0]) else free[0]


def _has_classes(table: Table, place: int) -> bool:
    return table.columns[place].like_classes and table.declared.get(place) != "number"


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


def _is_nominal(table: Table, place: int) -> bool:
    return _has_classes(table, place) or not table.columns[place].profile.numeric


def _is_named_input(table: Table, place: int) -> bool:
    name = table.columns[place].name
    return bool(_INPUT_NAME.fullmatch(name)) or (name.casefold() == "y" and has_coordinates(table))


def _explained(table: Table, place: int, other: int, free: list[int]) -> float:
    """The adjusted R² of a column, or of its classes' indicators, from `other` and the columns of numbers."""
    rows = slice(None, None, 1 + len(table.lines) // SAMPLE)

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
    """The free columns other than an ID.

    Only a first column or a named one is looked at, since there are so many.
    """
    return [p for p in free if not ((p == 0 or is_named_id(table, p)) and is_id(table, p))]
