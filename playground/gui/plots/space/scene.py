"""What a plot in three dimensions shows, as plain values in the data's own units."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from PySide6.QtGui import QColor

from playground.gui.placer import Wordings
from playground.gui.plots.axes import Range
from playground.gui.plots.plot import Names
from playground.gui.plots.points import Look

CUT_OPACITY = 0.2
"""The opacity of a plane that cuts a surface."""

Ways = tuple[tuple[float, ...], ...]


class Axis(NamedTuple):
    range: Range
    title: Wordings
    names: Names | None = None
    """Ticks in place of round numbers, each with its place in the range and its label."""
    dates: bool = False


@dataclass(frozen=True, eq=False)
class SpaceSheet:
    """A surface through a grid of places."""

    xyz: np.ndarray
    """The grid's places, as (rows, columns, 3). NaN leaves a hole."""
    colours: np.ndarray
    """(rows, columns, 3 or 4) bytes, as they look in full light."""
    opacity: float = 1
    """The sheet's opacity. Below 1, it is not lit and hides nothing."""
    deepening: float = 1
    """How many times further from the card's colour the sheet's colours move as it rises."""
    is_heights: bool = False
    """Whether it has one height over each place of an even grid, as `of_heights` makes it."""

    @classmethod
    def of_heights(cls, x: Range, y: Range, heights: np.ndarray, colours: np.ndarray) -> Self:
        """A sheet of (rows, columns) heights on a grid that spans the ranges, with row 0 at the least y."""
        across, up = np.linspace(*x, heights.shape[1]), np.linspace(*y, heights.shape[0])
        return cls(
            np.stack(np.broadcast_arrays(across, up[:, None], heights), axis=-1), colours, is_heights=True
        )

    def cropped(self, x: Range, y: Range) -> Self:
        """The part of a sheet of heights that lies within the ranges."""
        xyz, colours = self.xyz, self.colours
        for axis, (low, high) in enumerate((x, y)):
            xyz, colours = xyz.swapaxes(0, 1), colours.swapaxes(0, 1)
            ticks = xyz[:, 0, axis]
            first = min(max(int(np.searchsorted(ticks, low, "right")) - 1, 0), len(ticks) - 2)
            part = slice(first, max(int(np.searchsorted(ticks, high)) + 1, first + 2))
            xyz, colours = xyz[part].copy(), colours[part]
            for edge, inner, limit in ((0, 1, low), (-1, -2, high)):
                share = (limit - xyz[edge, 0, axis]) / (xyz[inner, 0, axis] - xyz[edge, 0, axis])
                if share > 0:
                    xyz[edge] += min(share, 1 - 1e-6) * (xyz[inner] - xyz[edge])
        return replace(self, xyz=xyz, colours=colours)

    def draped(self, xy: np.ndarray) -> np.ndarray:
        """(n, 2) places as (n, 3) on the triangles of a sheet of heights. Beyond it, the height is NaN."""
        heights, last = self.xyz[..., 2], np.array(self.xyz.shape[1::-1]) - 1
        low, high = self.xyz[0, 0, :2], self.xyz[-1, -1, :2]
        with np.errstate(all="ignore"):
            cells = (xy - low) / (high - low) * last
            is_inside = ((cells > -1e-6) & (cells < last + 1e-6)).all(axis=1)
            first = np.nan_to_num(cells).clip(0, last - 1).astype(int)
            (column, row), (across, up) = first.T, (cells - first).T
            right, above = heights[row, column + 1], heights[row + 1, column]
            is_near = across + up <= 1
            corner = np.where(is_near, heights[row, column], heights[row + 1, column + 1])
            to_right, to_above = np.where(is_near, across, 1 - up), np.where(is_near, up, 1 - across)
            z = corner + to_right * (right - corner) + to_above * (above - corner)
        return np.column_stack([xy, np.where(is_inside, z, np.nan)])


class Stroke(NamedTuple):
    xyz: np.ndarray
    """(n, 3), with NaN between lines."""
    colour: QColor
    width: float = 1
    """The line's width, in logical pixels."""
    shows_through: bool = False
    """Whether its hidden parts are drawn faintly."""
    dashed: bool = False


class Markers(NamedTuple):
    xyz: np.ndarray
    """The markers' places, as (n, 3)."""
    looks: Sequence[Look]
    kinds: np.ndarray | None = None
    """The index in `looks` of each marker's look. If None, all have the first."""
    size: float | None = None
    """The markers' size in logical pixels. If None, it is the size that as many data points would have."""
    feet: np.ndarray | None = None
    """(n, 3) places, each joined to its marker. A marker under a foot that is in sight is drawn faintly."""
    rows: np.ndarray | None = None
    """The rows of the data set that they stand for."""
    shows_through: bool = False
    """Whether every hidden marker is drawn faintly."""


class Arrow(NamedTuple):
    foot: np.ndarray
    tip: np.ndarray
    colour: QColor


class Tag(NamedTuple):
    """Words beside a place."""

    xyz: np.ndarray
    wordings: Wordings
    colour: QColor
    is_spare: bool = False
    """Whether it is left out where it has no room."""
    away_from: np.ndarray | None = None
    """A place from which the words keep to the other side, if they can."""
    has_ground: bool = False
    """Whether it stands on a plate, as it must among many points."""


class Inset(NamedTuple):
    """A small sheet in a corner, which turns with the large one and has the same box."""

    sheet: SpaceSheet
    wordings: Wordings


@dataclass(frozen=True, eq=False)
class SpaceScene:
    height: Axis
    sheets: Sequence[SpaceSheet] = ()
    """Callouts stand on the first."""
    strokes: Sequence[Stroke] = ()
    markers: Sequence[Markers] = ()
    arrows: Sequence[Arrow] = ()
    tags: Sequence[Tag] = ()
    contours: Stroke | None = None
    """The contour lines.

    While they and the sheets are the same objects from scene to scene, they are not drawn again.
    """
    inset: Inset | None = None
    description: str = ""
    """A sentence that says what it shows, for those who cannot see it."""
    floor: tuple[Axis, Axis] | None = None
    """The axes of x and y, which then span a square. Without it, those of the flat plot."""
    flat_ways: Ways = ((1, 0, 0), (0, 1, 0))
    """The axes that the flat plot has across and up, each as a unit vector of either sign."""
