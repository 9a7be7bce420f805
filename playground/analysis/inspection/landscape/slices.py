"""The plane through the weights that a landscape lies over, and the part of it that is in view."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.analysis.plane import Plane

Square = tuple[float, float, float]
"""The x and y of the middle, and half a side."""
_MOST_FITTED = 200
_BESIDE_ENDS = 3e-3
"""How much the paths count beside their ends: enough to turn the plane only if those lie in one line."""


@dataclass(frozen=True, eq=False)
class Slice:
    origin: np.ndarray
    """The parameters at (0, 0)."""
    directions: np.ndarray
    """(2, parameters), orthonormal. Along one parameter, the second is 0."""
    pair: tuple[int, ...]
    """The parameters along its axes. It has none if it was fitted to paths."""

    @classmethod
    def along(cls, pair: Sequence[int], through: np.ndarray) -> "Slice":
        """The slice along one or two parameters, with the others as in `through`."""
        directions, origin = np.zeros((2, len(through))), through.copy()
        directions[range(len(pair)), list(pair)] = 1
        origin[list(pair)] = 0
        return cls(origin, directions, tuple(pair))

    @classmethod
    def fitted(
        cls, passed: np.ndarray, through: np.ndarray, slope: np.ndarray, free: np.ndarray,
        ends: np.ndarray | None = None,
    ) -> "Slice":  # fmt: skip
        """The plane through a place, and through up to two `ends`, that best holds the rows of `passed`."""
        moves = np.nan_to_num(passed - through).clip(-1e100, 1e100)
        moves = moves[:: 1 + len(moves) * max(1, len(through) // 10_000) // _MOST_FITTED]
        if ends is not None and len(ends):
            ways = np.nan_to_num(ends - through).clip(-1e100, 1e100)
            ways /= np.linalg.norm(ways, axis=1, keepdims=True).clip(min=1e-300)
            moves = np.vstack([_BESIDE_ENDS * moves / (np.linalg.norm(moves) or 1.0), ways])
        return cls(through, _main_directions(moves, slope, free), ())

    @property
    def dimensions(self) -> int:
        return len(self.pair) or 2

    def is_same(self, other: "Slice") -> bool:
        return np.array_equal(self.origin, other.origin) and np.array_equal(self.directions, other.directions)

    def holds_all(self, free: np.ndarray) -> bool:
        """Whether training cannot leave it, so that a path on it is the path itself."""
        return len(free) <= 2 and (not self.pair or set(free.tolist()) <= set(self.pair))

    def places(self, parameters: np.ndarray) -> np.ndarray:
        """The (x, y) of parameters, along the last axis."""
        with np.errstate(all="ignore"):
            return np.nan_to_num((parameters - self.origin) @ self.directions.T).clip(-1e100, 1e100)

    def parameters_at(self, places: np.ndarray) -> np.ndarray:
        return self.origin + places @ self.directions

    def misses(self, parameters: np.ndarray) -> bool:
        """Whether any of these rows lies off the plane."""
        with np.errstate(all="ignore"):
            nearest = self.parameters_at(self.places(parameters))
            return not np.allclose(nearest, parameters, rtol=1e-5, atol=1e-5)


def _main_directions(moves: np.ndarray, slope: np.ndarray, free: np.ndarray) -> np.ndarray:
    """The first two right singular vectors. The gradient and chance fill in for too short a path."""
    spare = np.zeros((2, len(slope)))
    spare[:, free] = np.random.default_rng(0).normal(size=(2, len(free)))
    size = np.linalg.norm(moves) or 1.0
    fillers = [1e-4 * slope / (np.linalg.norm(slope) or 1.0), *(1e-5 * spare / np.sqrt(len(slope)))]
    directions = np.linalg.svd(np.nan_to_num(np.vstack([moves / size, *fillers])), full_matrices=False)[2][:2]
    # The signs are arbitrary. These keep the picture from flipping: the run comes from the left and below.
    return directions * np.where(directions @ (moves[0] + spare[0] + spare[1]) > 0, -1, 1)[:, None]


def square_around(places: np.ndarray) -> Square:
    """A square around the places.

    Its size and centre move in steps, so that it holds still while the run goes on.
    """
    low, high = places.min(axis=0), places.max(axis=0)
    half = 2 ** (np.ceil(2 * np.log2(max(1.0, 0.72 * (high - low).max()))) / 2)
    x, y = np.round((low + high) / 2 / (half / 4)) * (half / 4)
    return float(x), float(y), float(half)


def in_view(square: Square, reach: float = 1, pan: tuple[float, float] = (0, 0), shape: float = 1) -> Plane:
    """The square, moved by `pan` half sides and widened by `reach`, then extended to a width over height."""
    middle = np.add(square[:2], np.multiply(pan, square[2]))
    half = reach * square[2] * np.maximum((shape, 1 / shape), 1)
    half = np.maximum(half, 1e-9 * np.abs(middle).max())  # Far from 0, floats could not tell its sides apart.
    return Plane((0, 1), tuple((middle - half).tolist()), tuple((middle + half).tolist()), (0.0, 0.0))
