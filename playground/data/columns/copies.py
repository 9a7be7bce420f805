"""Rows that are exact copies of others. On both sides of a split, they would reward learning by heart."""

import math
from dataclasses import replace

import numpy as np

from playground.data.columns.kinds import is_data
from playground.data.source import Rows
from playground.data.tables.column import FEW_CLASSES, Column
from playground.data.tables.table import Table

LEAST_SHARE = 0.1
_ROOM = 10
"""Rows repeat by chance unless their columns allow this many times as many different rows as there are."""


def has_copies(table: Table) -> bool:
    """Whether a tenth of the rows repeat others in every column of data, where chance would not do so."""
    if table.excerpt:
        return table.excerpt.copies
    count, width = len(table.lines), len(table.columns)
    groups = np.zeros(count, np.int64)
    possible = []
    # From the middle, since the first pixels of an image are nearly always blank.
    for place in sorted(range(width), key=lambda place: abs(2 * place - width)):
        if is_data(table, place):
            column = table.columns[place]
            if column.profile.distinct > (1 - LEAST_SHARE) * count:
                return False
            values = column.values if column.profile.numeric else np.array(column.cells(), object)
            found, groups = np.unique(groups * count + _codes(values), return_inverse=True)
            if len(found) > (1 - LEAST_SHARE) * count:
                return False
            possible.append(_possible_values(column))
    return sum(map(math.log, possible)) > math.log(_ROOM * count)


def _codes(values: np.ndarray) -> np.ndarray:
    return np.unique(values, return_inverse=True)[1]


def _possible_values(column: Column) -> float:
    """For a measurement, its range over the finest step that it shows."""
    if not column.profile.numeric or column.profile.distinct <= FEW_CLASSES:
        return column.profile.distinct
    values = np.unique(column.values[np.abs(column.values) < 1e50])
    return float(np.ptp(values) / np.diff(values).min()) + 1 if len(values) > 1 else 1


def has_measurements(points: np.ndarray, categories: set[int]) -> bool:
    """Whether some input takes many values. Rows of a few categories repeat naturally."""
    numbers = (values for place, values in enumerate(points.T) if place not in categories)
    return any(len(np.unique(values)) > FEW_CLASSES for values in numbers)


def with_copies(rows: Rows) -> Rows:
    """The rows with their copies known, and a note that says so. Those of a test file are left alone."""
    count = len(rows.points) - rows.fixed_test
    values = np.ascontiguousarray(np.column_stack([rows.points, rows.targets])[:count] + 0.0)
    whole = values.view(np.dtype((np.void, values.itemsize * values.shape[1]))).ravel()
    _, firsts, groups = np.unique(whole, return_index=True, return_inverse=True)
    note = (
        f"{count - len(firsts):,} of the {count:,} rows are exact copies of others. Each row stays with its "
        "copies, so that none is both trained and tested on."
    )
    copies = np.append(firsts[groups], np.arange(count, len(rows.points)))
    return replace(rows, copies=copies, notes=(*rows.notes, note))
