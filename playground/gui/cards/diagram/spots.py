"""Finds room among units that were placed by hand. Points are rows of x and y, in pixels."""

import numpy as np

_STEPS = np.mgrid[-16:17, -16:17].reshape(2, -1).T / 2
_NEAREST_FIRST = _STEPS[np.argsort(np.hypot(2 * _STEPS[:, 0], _STEPS[:, 1] - 0.01), kind="stable")]
"""The offsets to try, nearest first, in distances between units.

A spot in the same column counts as nearer, and one below as nearer than one above.
"""


def nearest_free(point: np.ndarray, others: np.ndarray, distance: float, bounds: np.ndarray) -> np.ndarray:
    """The nearest spot that is `distance` from all the others, across or down; or else the roomiest.

    `bounds` has the least x and y, and then the greatest.
    """
    spots = (point + distance * _NEAREST_FIRST).clip(*bounds)
    room = np.abs(spots[:, None] - others).max(axis=2).min(axis=1, initial=np.inf)
    return spots[np.minimum(room, 0.999 * distance).argmax()]


def closest(points: np.ndarray) -> float:
    """The least distance between two of the points, across or down."""
    apart = np.abs(points[:, None] - points).max(axis=2)
    return float(apart[np.triu_indices(len(points), 1)].min(initial=np.inf))


def spread_out(x: np.ndarray, gap: float, low: float, high: float) -> np.ndarray:
    """Rising values near `x`, at least `gap` apart and from `low` to `high`."""
    steps = gap * np.arange(len(x))
    rest = x - steps
    forward, backward = np.maximum.accumulate(rest), np.minimum.accumulate(rest[::-1])[::-1]
    return ((forward + backward) / 2).clip(low, max(low, high - steps[-1])) + steps
