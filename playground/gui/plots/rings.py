"""Rings around some points, such as the misclassified: bold while they are few, and faint in a crowd."""

import numpy as np
from PySide6.QtGui import QBrush
from PySide6.QtWidgets import QGraphicsItem

from playground.gui.graphing import pg
from playground.gui.plots.axes import Axes
from playground.gui.plots.drawings import Drawing
from playground.gui.plots.plot import Plot
from playground.gui.plots.points import in_view, marker_size
from playground.gui.theme import Tone, faded, theme

_DEPTH = 9
"""The depth of the rings, which lie under the boundary and the markers so as to hide neither."""
_FEW, _MANY = 15, 150
"""The numbers of rings in view between which opacity, line width and size go from first value to second."""
_OPACITY = (0.95, 0.28)
_LINE_WIDTH = (1.4, 0.9)
_SIZE = (1.9, 1.55)
"""The size of a ring among few and among many, in widths of a marker."""


class Rings(Drawing):
    def __init__(self, plot: Plot, tone: Tone = "warning", widening: float = 1) -> None:
        """Rings with a `widening` above 1 go around the usual ones."""
        super().__init__(pg.ScatterPlotItem(antialias=True), _DEPTH, plot.refresh)
        self.xy = np.empty((0, 2))
        self._plot = plot
        self._tone = tone
        self._widening = widening
        self._among = 0
        self.item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self._style = (theme.dark, theme.scale)
        plot.add(self)

    def show(self, xy: np.ndarray, among: int) -> None:
        """Ring the points at `xy`, which are some of the `among` points that the plot draws."""
        style = (theme.dark, theme.scale)
        if (among, style) != (self._among, self._style) or not np.array_equal(xy, self.xy):
            self.xy = xy
            self._among = among
            self._style = style
            self._changed()

    def _place(self, axes: Axes) -> None:
        item = self.item
        assert isinstance(item, pg.ScatterPlotItem)
        size = marker_size(axes, self._among, self._plot.zoom)
        xy = axes.to_pixels(self.xy)
        xy = xy[in_view(xy, axes, size)]
        item.setVisible(bool(len(xy)))
        if not len(xy):
            return
        opacity, width, scale = (
            float(np.interp(np.log(len(xy)), np.log([_FEW, _MANY]), ends))
            for ends in (_OPACITY, _LINE_WIDTH, _SIZE)
        )
        pen = self._on_screen(self._plot.pen(faded(getattr(theme.colours, self._tone), opacity), width))
        size *= self._widening
        item.fragmentAtlas.clear()  # Old rings in it would bleed into the edges of the new.
        item.setData(
            pos=xy, symbol=theme.class_marker(0), size=round(size * scale * 2) / 2, pen=pen, brush=QBrush()
        )
