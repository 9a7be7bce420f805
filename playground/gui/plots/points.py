"""The rows of a data set as markers: filled for training, hollow when held out."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGraphicsItem

from playground.data.dataset import Dataset
from playground.gui.plots.plot import Plot
from playground.gui.plots.shading import value_table
from playground.gui.theme import faded, theme

MOST_POINTS = 5000
"""More would hide the boundary, and take too long to draw."""
_VALUE_LEVELS = 15


def shown_rows(dataset: Dataset, rows: np.ndarray, most: int = MOST_POINTS) -> np.ndarray:
    """Those of `rows` that are drawn. The choice stays the same as points are added and erased."""
    if len(dataset.points) <= most:
        return rows
    origins = dataset.origins[rows]
    return rows[(origins < 0) | (origins * 0.6180339887498949 % 1 < most / len(dataset.points))]


class Points:
    """One scatter item for each look, since pyqtgraph is quick only when an item's markers are alike."""

    def __init__(self, plot: Plot, cached: bool = True) -> None:
        """`cached` suits points that stay still while the picture under them changes."""
        self._plot, self._cached = plot, cached
        self._items: list[pg.ScatterPlotItem] = []
        self._used = 0
        self.size = 0.0

    def show(
        self,
        xy: np.ndarray,
        held_out: np.ndarray,
        classes: np.ndarray | None = None,
        shares: np.ndarray | None = None,
    ) -> None:
        """Colour by `classes`, or by `shares` of the range of a target, or else all alike."""
        card, self._used = theme.colours.card, 0
        side = min(self._plot.area.width(), self._plot.area.height()) / theme.scale
        self.size = theme.scale * float(
            np.clip(side / 62, 6, 11)
            * np.clip((500 / max(1, len(xy))) ** 0.25, 0.5, 1.1 if len(xy) > 30 else 2)
        )
        groups = classes if classes is not None else np.zeros(len(xy), int)
        if shares is not None:
            groups = np.rint(shares.clip(0, 1) * (_VALUE_LEVELS - 1)).astype(int)
        for hollow in (True, False):
            for group in np.unique(groups[held_out == hollow]).tolist():
                chosen = xy[(groups == group) & (held_out == hollow)]
                if shares is not None:
                    colour = QColor(*value_table()[group * 255 // (_VALUE_LEVELS - 1)].tolist())
                    self._draw(chosen, 3 if hollow else 0, colour, theme.colours.muted, 0.9)
                elif hollow:
                    self._draw(chosen, group, card, theme.class_colour(group), 1.3, 0.85)
                else:
                    self._draw(chosen, group, theme.class_colour(group), faded(card, 0.9), 0.8)
        self._drop_unused()

    def ring(self, xy: np.ndarray, size: float) -> None:
        self._used, self.size = 0, size
        if len(xy):
            self._draw(xy, 0, faded(theme.colours.card, 0), theme.colours.warning, 1.6, 2.0)
        self._drop_unused()

    def _draw(
        self, xy: np.ndarray, marker: int, fill: QColor, edge: QColor, edge_width: float, scale: float = 1
    ) -> None:
        if self._used == len(self._items):
            item = pg.ScatterPlotItem(antialias=True)
            item.setZValue(20)
            if self._cached:
                item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
            self._plot.box.addItem(item, ignoreBounds=True)
            self._items.append(item)
        pen = self._plot.pen(edge, edge_width)
        self._items[self._used].setData(
            pos=xy,
            symbol=theme.class_marker(marker),
            size=round(self.size * scale * 2) / 2,
            pen=pen,
            brush=fill,
        )
        self._used += 1

    def _drop_unused(self) -> None:
        while len(self._items) > self._used:
            self._plot.box.removeItem(self._items.pop())
