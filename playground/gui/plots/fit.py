"""Draws a fit on a plot over the inputs: its boundary or curve, and the shading behind the points."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

import numpy as np
from PySide6.QtCore import Qt

from playground.analysis.plane import Plane, join_lines
from playground.analysis.snapshot import Picture
from playground.gui.plots import backgrounds
from playground.gui.plots.axes import Range
from playground.gui.plots.drawings import Line
from playground.gui.plots.ticks import linear_ticks
from playground.gui.theme import faded, theme
from playground.view import BoundaryView

if TYPE_CHECKING:
    from playground.gui.plots.plane import PlanePlot

_NOTHING = np.empty((0, 2))
_LEAST_WEIGHT = 0.1
"""A component's mean is drawn where it has this much of the weight."""


def level_lines(plane: Plane, values: np.ndarray, span: Range) -> np.ndarray:
    """The contours of a surface at round numbers within a span."""
    return join_lines([plane.contour(values, level) for level, _ in linear_ticks(*span, 6)])


def distribution_form(choices: BoundaryView, components: int) -> Literal["band", "density"]:
    return choices.distribution or ("band" if components == 1 else "density")


class FitDrawing:
    def __init__(self, plot: PlanePlot) -> None:
        self._plot = plot
        self._others = plot.line(5)
        self._curves: list[Line] = []

    def draw(self) -> None:
        """Show the plot's picture, or nothing if it has none."""
        plot, picture = self._plot, self._plot.picture
        plot.image.clear()
        for line in (plot.boundary, plot.margin, self._others, *self._curves):
            if len(line.xy):
                line.show(_NOTHING, plot.pen(theme.colours.text))
        if picture is None:
            return
        self._others.show(plot.within_reach(picture.others), plot.pen(faded(theme.colours.text, 0.28), 1))
        if plot.is_line:
            self._draw_over_line(picture)
        else:
            self._draw_over_plane(picture)
        if picture.margin is not None and plot.choices.margin:
            self._draw_margin(picture, picture.margin)

    def _draw_over_plane(self, picture: Picture) -> None:
        plot, targets = self._plot, self._plot.target_range
        assert plot.dataset
        if plot.dataset.classes:
            plot.boundary.show(picture.boundary, plot.pen(theme.colours.text))
            pixels = backgrounds.class_background(picture, plot.shading)
        else:
            levels = level_lines(picture.plane, picture.predictions[..., plot.target], targets)
            plot.boundary.show(levels, plot.pen(theme.colours.muted, 1))
            if picture.distribution is not None and plot.choices.deviation:
                pixels = backgrounds.deviation_background(picture, picture.distribution, targets)
            else:
                pixels = backgrounds.surface_background(picture, plot.shading, plot.target, targets)
        plot.image.show(pixels, *zip(picture.plane.low, picture.plane.high, strict=True))

    def _draw_over_line(self, picture: Picture) -> None:
        plot, heights = self._plot, picture.heights[0]
        assert plot.dataset
        x, column = picture.plane.ticks(len(heights))[0], -1 if plot.dataset.classes else plot.target
        if len(plot.dataset.classes) > 2:
            self._curves += [plot.line(10) for _ in range(heights.shape[1] - len(self._curves))]
            for number, (line, y) in enumerate(zip(self._curves, heights.T, strict=False)):
                line.show(plot.within_reach(np.column_stack([x, y])), plot.pen(theme.class_colour(number)))
        else:
            curve = np.column_stack([x, heights[:, column]])
            plot.boundary.show(plot.within_reach(curve), plot.pen(theme.colours.text))
        across, up = (float(x[0]), float(x[-1])), plot.axes.y_range
        if picture.distribution is not None and picture.band is not None:
            if distribution_form(plot.choices, picture.components) == "band":
                plot.image.show(backgrounds.band_background(picture.band, up), across, up)
            else:
                plot.image.show(backgrounds.density_background(picture.distribution, up), across, up)
                self._draw_components(picture, x)
        elif picture.spread is not None and picture.scores is None:
            plot.image.show(backgrounds.spread_background(picture, column, up), across, up)

    def _draw_components(self, picture: Picture, x: np.ndarray) -> None:
        """One network's components have their means drawn, and the mean of the whole is dotted."""
        plot, mixture = self._plot, picture.distribution
        if mixture is None or not picture.has_components:
            return
        plot.boundary.show(plot.boundary.xy, plot.pen(theme.colours.muted, 1.4, Qt.PenStyle.DotLine))
        means = np.where(mixture.weights >= _LEAST_WEIGHT, mixture.means, np.nan)
        self._curves = self._curves or [plot.line(10)]
        lines = join_lines([np.column_stack([x, mean]) for mean in means.T])
        self._curves[0].show(plot.within_reach(lines), plot.pen(theme.colours.text))

    def _draw_margin(self, picture: Picture, edges: np.ndarray) -> None:
        """Over one input the margin of two classes lies between the heights −1 and +1."""
        plot, plane = self._plot, picture.plane
        if plot.is_line and picture.heights.shape[-1] == 2:
            edges = join_lines([np.array([[plane.low[0], y], [plane.high[0], y]]) for y in (-1.0, 1.0)])
        plot.margin.show(edges, plot.pen(theme.colours.text, 1.6, Qt.PenStyle.DashLine))
