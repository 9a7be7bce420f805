"""Markers that keep their looks while they move, as codes and generated points do in every frame."""

import numpy as np

from playground.gui.graphing import pg
from playground.gui.plots.axes import Axes
from playground.gui.plots.plot import Plot
from playground.gui.plots.points import Look, Points, marker_size
from playground.gui.theme import theme


class MovingPoints(Points):
    """Giving thousands of markers their looks takes longer than a frame."""

    def __init__(self, plot: Plot) -> None:
        super().__init__(plot, cached=False)
        self._subject: object = None
        self._dressed: object = None

    def move(self, xy: np.ndarray, classes: np.ndarray, look: Look | None = None) -> None:
        """Move the points to `xy`. They have the markers of their classes, or else all one `look`."""
        if (subject := (classes.tobytes(), look, theme.dark, theme.scale)) != self._subject:
            self._subject = subject
            self._dressed = None
            self.show(xy, np.zeros(len(xy), bool), classes)
            # In a crowd, outlines would hide the colours.
            looks = [each._replace(edge=each.fill, scale=0.8) for each in self.style.looks]
            if look or len(xy) > 600:
                self.style = self.style._replace(looks=[look or each for each in looks])
        self._xy = xy
        self._changed()

    def _seen(self, pixels: np.ndarray, axes: Axes, size: float) -> np.ndarray:
        return np.ones(len(pixels), bool)

    def _place(self, axes: Axes) -> None:
        item = self.item
        assert isinstance(item, pg.ScatterPlotItem)
        dress = (marker_size(axes, len(self._xy), self._plot.zoom), self._ratio)
        if dress != self._dressed or len(item.data) != len(self._xy):
            self._dressed = dress
            super()._place(axes)
            return
        item.prepareGeometryChange()
        item.data["x"], item.data["y"] = axes.to_pixels(self._xy).T
        item.bounds = [None, None]
        item.invalidate()
