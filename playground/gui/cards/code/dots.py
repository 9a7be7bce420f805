"""Markers that keep their looks while they move, as the codes do in every frame of a run."""

import numpy as np

from playground.gui.graphing import pg
from playground.gui.plots.axes import Axes
from playground.gui.plots.plot import Plot
from playground.gui.plots.points import Points, marker_size
from playground.gui.theme import theme


class MovingPoints(Points):
    """All must lie within the axes. Giving thousands of markers their looks takes longer than a frame."""

    def __init__(self, plot: Plot) -> None:
        super().__init__(plot, cached=False)
        self._subject: object = None
        self._dressed: object = None

    def move(self, xy: np.ndarray, classes: np.ndarray) -> None:
        if (subject := (classes.tobytes(), theme.dark, theme.scale)) != self._subject:
            self._subject = subject
            self._dressed = None
            self.show(xy, np.zeros(len(xy), bool), classes)
            # In a crowd, outlines would hide the colours.
            looks = [look._replace(edge=look.fill, scale=0.8) for look in self.style.looks]
            self.style = self.style._replace(looks=looks) if len(xy) > 600 else self.style
        self._xy = xy
        self._changed()

    def _place(self, axes: Axes) -> None:
        item = self.item
        assert isinstance(item, pg.ScatterPlotItem)
        dress = (marker_size(axes, len(self._xy), 1), self._ratio)
        if dress != self._dressed or len(item.data) != len(self._xy):
            self._dressed = dress
            super()._place(axes)
            return
        item.prepareGeometryChange()
        item.data["x"], item.data["y"] = axes.to_pixels(self._xy).T
        item.bounds = [None, None]
        item.invalidate()
