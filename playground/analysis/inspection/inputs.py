"""Many inputs at a glance: the rows on two principal components, and which inputs matter."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from playground.data.dataset import Dataset
from playground.data.scaling import column_keys, column_of, expand
from playground.network.halting import Halt

if TYPE_CHECKING:  # The window opens before numba is imported.
    from playground.training.fit import Fit

_FITTED_ROWS = 5000
_SHUFFLES = 5
_MOST_PREDICTIONS = 300_000


class Components(NamedTuple):
    rows: np.ndarray
    places: np.ndarray
    """The rows' coordinates along the two components, as (rows, 2)."""
    shares: tuple[float, ...]
    """The share of the variance along each of the two components."""
    leading: tuple[tuple[str, ...], ...]
    """The names of the columns that weigh most in each component."""


def components(dataset: Dataset, rows: np.ndarray) -> Components:
    """`rows` on the first two components of the training rows' standardised numbers and 0/1 indicators."""
    keys = column_keys(dataset)
    columns, values = zip(*filter(None, map(column_of, keys)), strict=True)
    fitted = expand(dataset.points[dataset.train[:: 1 + len(dataset.train) // _FITTED_ROWS]], keys)
    scaled = np.array([value is None for value in values]) & (np.ptp(fitted, axis=0) > 0)
    centre, spread = fitted.mean(axis=0), np.where(scaled, fitted.std(axis=0), 1)
    fitted = (fitted - centre) / spread
    variances, vectors = np.linalg.eigh(fitted.T @ fitted)
    basis = vectors.T[:-3:-1]
    # The sign is arbitrary, so the largest weight is made positive.
    basis = basis * np.sign(basis[[0, 1], np.abs(basis).argmax(axis=1)])[:, None]
    weights = (np.bincount(columns, vector**2) for vector in basis)
    return Components(
        rows,
        (expand(dataset.points[rows], keys) - centre) / spread @ basis.T,
        tuple((variances[:-3:-1].clip(0) / (variances.sum() or 1)).tolist()),
        tuple(tuple(dataset.input_names[column] for column in np.argsort(-each)[:2]) for each in weights),
    )


class Importance(NamedTuple):
    role: str
    rows: np.ndarray
    """The rows that were judged."""
    rises: np.ndarray
    """(columns, shuffles): how much the error grows when one column is shuffled among the rows."""


def importance(fit: "Fit", dataset: Dataset, halt: Halt) -> Importance:
    """The permutation importance of each column.

    All the indicators of a category, and any features of a column, are shuffled with it.
    """
    from playground.training.scoring import error_of, judged_rows

    role, rows = judged_rows(dataset)
    rng, columns = np.random.default_rng(0), len(dataset.input_names)
    most = max(200, _MOST_PREDICTIONS // (columns * _SHUFFLES))
    rows = rows if len(rows) <= most else np.sort(rng.choice(rows, most, replace=False))
    points, orders = dataset.points[rows], [rng.permutation(len(rows)) for _ in range(_SHUFFLES)]
    rises = np.empty((columns, _SHUFFLES))
    with np.errstate(all="ignore"):
        error = error_of(dataset, rows, fit.predict(points, halt), fit.threshold)
        for column in range(columns):
            halt.check()
            shuffled = np.tile(points, (_SHUFFLES, 1))
            shuffled[:, column] = points[np.concatenate(orders), column]
            parts = np.split(fit.predict(shuffled, halt), _SHUFFLES)
            rises[column] = [error_of(dataset, rows, part, fit.threshold) - error for part in parts]
    return Importance(role, rows, np.nan_to_num(rises, posinf=0, neginf=0))
