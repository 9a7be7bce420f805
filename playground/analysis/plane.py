"""The part of the input space that is plotted, and a fit's picture over it."""

from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from typing import Self

import numpy as np
from contourpy import LineType, contour_generator

from playground.data.dataset import Dataset
from playground.data.source import PLANE


@dataclass(frozen=True)
class Plane:
    """A rectangle over two inputs, or a stretch of the only one. Any other inputs are held still."""

    axes: tuple[int, ...]
    low: tuple[float, ...]
    high: tuple[float, ...]
    held: tuple[float, ...]
    """A value for every input."""

    @classmethod
    def around(cls, dataset: Dataset, axes: tuple[int, ...] | None = None, margin: float = 0.1) -> Self:
        axes = axes or tuple(range(min(2, len(dataset.input_names))))
        low, high = dataset.bounds[:, axes]
        room = np.where(high > low, (high - low) * margin, np.maximum(1, np.abs(low) * margin))
        held = np.median(dataset.points[dataset.train[:: 1 + len(dataset.train) // 5000]], axis=0)
        return cls(axes, tuple((low - room).tolist()), tuple((high + room).tolist()), tuple(held.tolist()))

    def in_like_units(self, dataset: Dataset) -> bool:
        """Whether its two inputs are to be drawn to one scale, so that a circle is round.

        Data do not state their units, so their extents decide. The generated sets share theirs unless
        one input is stretched tenfold; a table's columns are taken to if they are within a factor of two.
        """
        if len(self.axes) != 2:
            return False
        extents = np.ptp(dataset.bounds[:, self.axes], axis=0)
        return bool(0 < extents.max() <= extents.min() * (10 if dataset.input_names == PLANE else 2))

    def squared(self) -> Self:
        """Widened about its middle to equal sides."""
        middle, half = np.add(self.low, self.high) / 2, np.subtract(self.high, self.low).max() / 2
        return replace(self, low=tuple((middle - half).tolist()), high=tuple((middle + half).tolist()))

    def joined(self, other: "Plane") -> Self:
        """The least that holds both."""
        low, high = tuple(map(min, self.low, other.low)), tuple(map(max, self.high, other.high))
        return replace(self, low=low, high=high)

    def ticks(self, side: int) -> list[np.ndarray]:
        return [np.linspace(low, high, side) for low, high in zip(self.low, self.high, strict=True)]

    def points(self, side: int) -> np.ndarray:
        """A grid of side² points row by row from the bottom, or `side` points on a line."""
        return _grid(self, side)

    def lift(self, coordinates: np.ndarray) -> np.ndarray:
        """Full points from their plotted coordinates."""
        points = np.tile(self.held, (len(coordinates), 1))
        points[:, self.axes] = coordinates
        return points

    def fold(self, values: np.ndarray, side: int) -> np.ndarray:
        """Values at `points(side)`, along the first axis, as (rows, columns, …). A line is one row."""
        return values.reshape(-1, side, *values.shape[1:])

    def boundary(self, probabilities: np.ndarray) -> np.ndarray:
        """Where the likeliest class changes, from (rows, columns, classes): (n, 2) with NaN between lines."""
        # Log-odds vary nearly linearly across a cell, where probabilities jump and would give a staircase.
        scores = list(np.log(np.maximum(np.moveaxis(probabilities, 2, 0), 1e-300, order="C")))
        leads = (
            score - reduce(np.maximum, scores[:k] + scores[k + 1 :]) for k, score in enumerate(scores[:-1])
        )
        return join_lines([self.contour(lead, 0.0) for lead in leads])

    def contour(self, values: np.ndarray, level: float) -> np.ndarray:
        x, y = _mesh(self, len(values))
        generator = contour_generator(x, y, values, line_type=LineType.ChunkCombinedNan)
        lines = generator.lines(level)[0][0]
        return np.empty((0, 2)) if lines is None else np.asarray(lines)


def join_lines(lines: list[np.ndarray]) -> np.ndarray:
    gap = np.full((1, 2), np.nan)
    return np.concatenate([np.empty((0, 2)), *(part for line in lines if len(line) for part in (line, gap))])


@lru_cache(maxsize=6)
def _mesh(plane: Plane, side: int) -> tuple[np.ndarray, ...]:
    return np.meshgrid(*plane.ticks(side))


@lru_cache(maxsize=6)
def _grid(plane: Plane, side: int) -> np.ndarray:
    points = plane.lift(np.column_stack([axis.ravel() for axis in _mesh(plane, side)]))
    points.setflags(write=False)
    return points
