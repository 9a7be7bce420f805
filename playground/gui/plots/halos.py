"""Halos around points. The area of each, outside its marker, is in proportion to a number of its row."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPen

from playground.gui.graphing import pg
from playground.gui.plots.axes import Axes
from playground.gui.plots.drawings import Drawing
from playground.gui.plots.plot import Plot
from playground.gui.plots.points import in_view, marker_size
from playground.gui.theme import faded, theme

OPACITY = 0.3
_DEPTH = 3
_UNIT_AREA = 6
"""The area of a halo for one unit of the key, in areas of a marker."""
_LARGEST = 8
"""The largest halo, in units of the key. A larger one would hide its neighbours' halos."""


def halo_width(amounts: np.ndarray) -> np.ndarray:
    """The halos' widths, in widths of a marker, for amounts in the units of the key."""
    return np.sqrt(1 + _UNIT_AREA * np.minimum(amounts, _LARGEST))


class Halos(Drawing):
    def __init__(self, plot: Plot) -> None:
        super().__init__(pg.ScatterPlotItem(antialias=True), _DEPTH, plot.refresh)
        self.xy = np.empty((0, 2))
        self.amounts = np.empty(0)
        self._plot = plot
        self._colour = QColor()
        plot.add(self)

    def show(self, xy: np.ndarray, amounts: np.ndarray, colour: QColor) -> None:
        """`xy` are all the points that the plot draws. An amount that is not above 0 has no halo."""
        if len(xy) or len(self.xy):
            self.xy = xy
            self.amounts = amounts
            self._colour = colour
            self._changed()

    def _place(self, axes: Axes) -> None:
        item = self.item
        assert isinstance(item, pg.ScatterPlotItem)
        size, xy = marker_size(axes, len(self.xy), self._plot.zoom), axes.to_pixels(self.xy)
        seen = (self.amounts > 0) & in_view(xy, axes, 4 * size)
        item.setVisible(bool(seen.any()))
        if seen.any():
            item.fragmentAtlas.clear()  # Old halos in it would bleed into the edges of the new.
            item.setData(
                pos=xy[seen],
                symbol=theme.class_marker(0),
                size=np.rint(size * halo_width(self.amounts[seen])),
                pen=QPen(Qt.PenStyle.NoPen),
                brush=QBrush(faded(self._colour, OPACITY)),
            )
