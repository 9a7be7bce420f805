"""What a network paints when its rows are the pixels of a photograph."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from playground.analysis.plane import Plane
from playground.data.dataset import Dataset
from playground.data.photographs import fitted_shape
from playground.network.halting import Halt

if TYPE_CHECKING:  # The window opens before numba is imported.
    from playground.data.scaling import Scaling
    from playground.training.fit import NetworkFit

_PIXELS_AT_ONCE = 8192
_MOVING_WORK = 1.6e8
"""Links times places in a painting that moves: about a hundredth of a second."""
_RESTING_WORK = 2e9


def is_painted(dataset: Dataset) -> bool:
    """Whether the network learns the colours of a photograph."""
    return dataset.photograph is not None


def decibels(error: float) -> float:
    """The peak signal-to-noise ratio, from the root mean squared error of colours that run from 0 to 1."""
    return math.inf if error == 0 else -20 * math.log10(error)


def decibels_text(value: float) -> str:
    return "–" if math.isnan(value) else f"{value:.1f} dB".replace("inf", "∞").replace("-", "−")


def frame_of(shape: tuple[int, int]) -> Plane:
    """The outer edges of a photograph of this height and width. They lie half a pixel beyond the centres."""
    up, across = (side / max(1, max(shape) - 1) for side in shape)
    return Plane((0, 1), (-across, -up), (across, up), (0.0, 0.0))


def known_pixels(dataset: Dataset, rows: np.ndarray) -> np.ndarray:
    """(height, width, 3) colours of the photograph, with the top row first. All but `rows` are NaN."""
    assert dataset.photograph
    rows = rows[dataset.origins[rows] >= 0]  # A drawn point is no pixel.
    colours = np.full((dataset.source_rows, 3), np.nan)
    colours[dataset.origins[rows]] = dataset.targets[rows]
    return colours.reshape(*dataset.photograph, 3)


def affordable_side(fit: NetworkFit, moving: bool) -> int:
    """The side of the square of places that can be painted in a frame, or at rest in part of a second."""
    graph = fit.problem.graph
    cost = (len(graph.links.source) + 12 * int(graph.first[-1])) * len(fit.members)
    return int(
        np.clip(math.sqrt((_MOVING_WORK if moving else _RESTING_WORK) / cost), 24, 112 if moving else 600)
    )


def colours_over(fit: NetworkFit, plane: Plane, side: int, halt: Halt | None = None) -> np.ndarray:
    """The predictions at `plane.points(side)`, as (side, side, 3) with the bottom row first."""
    return plane.fold(fit.together(fit.outputs(_inputs(fit.scaling, plane, side), halt)), side)


@lru_cache(maxsize=2)
def _inputs(scaling: Scaling, plane: Plane, side: int) -> np.ndarray:
    """The scaled inputs at the plane's points.

    They are kept from frame to frame, since the sines take as long as the network.
    """
    return scaling.inputs(plane.points(side))


def paint(fit: NetworkFit, plane: Plane, shape: tuple[int, int], halt: Halt | None = None) -> np.ndarray:
    """(height, width, 3) colours from 0 to 1, top row first, of pixels that fill the plane edge to edge."""
    across, up = (
        low + (high - low) * (np.arange(count) + 0.5) / count
        for low, high, count in zip(plane.low, plane.high, shape[::-1], strict=True)
    )
    colours = np.empty((*shape, 3))
    rows = max(1, _PIXELS_AT_ONCE // len(across))
    for first in range(0, len(up), rows):
        if halt:
            halt.check()
        heights = up[::-1][first : first + rows]
        places = np.column_stack([np.tile(across, len(heights)), np.repeat(heights, len(across))])
        with np.errstate(all="ignore"):
            colours[first : first + rows] = fit.predict(places, halt).reshape(len(heights), -1, 3)
    return colours.clip(0, 1)


def whole_painting(fit: NetworkFit, size: int, zoom: float) -> np.ndarray:
    """The photograph's frame with `size` pixels along its longer side, enlarged about its middle."""
    shape = fit.problem.dataset.photograph
    assert shape
    right, top = (edge / zoom for edge in frame_of(shape).high)
    return paint(fit, Plane((0, 1), (-right, -top), (right, top), (0.0, 0.0)), fitted_shape(shape, size))
