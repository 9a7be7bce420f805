"""The rows of a data set as markers: filled for training, hollow when held out."""

from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QBrush, QColor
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


class Look(NamedTuple):
    marker: int
    fill: QColor
    edge: QColor
    edge_width: float
    scale: float = 1.0


class Points:
    def __init__(self, plot: Plot, cached: bool = True) -> None:
        """`cached` suits points that stay still while the picture under them changes."""
        self._plot, self.size = plot, 0.0
        self._item = pg.ScatterPlotItem(antialias=True)
        self._item.setZValue(20)
        if cached:
            self._item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        plot.box.addItem(self._item, ignoreBounds=True)

    def show(
        self,
        xy: np.ndarray,
        held_out: np.ndarray,
        classes: np.ndarray | None = None,
        shares: np.ndarray | None = None,
    ) -> None:
        """Colour by `classes`, or by `shares` of the range of a target, or else all alike."""
        side = min(self._plot.area.width(), self._plot.area.height()) / theme.scale
        crowding = np.clip((500 / max(1, len(xy))) ** 0.25, 0.5, 1.1 if len(xy) > 30 else 2)
        self.size = theme.scale * float(np.clip(side / 62, 6, 11) * crowding)
        groups = classes if classes is not None else np.zeros(len(xy), int)
        if shares is not None:
            groups = np.rint(shares.clip(0, 1) * (_VALUE_LEVELS - 1)).astype(int)
        on_top = np.argsort(~held_out, kind="stable")
        kinds, places = np.unique((2 * groups + held_out)[on_top], return_inverse=True)
        looks = [_look(kind // 2, bool(kind % 2), shares is not None) for kind in kinds.tolist()]
        self._draw(xy[on_top], looks, places.tolist())

    def ring(self, xy: np.ndarray, size: float) -> None:
        self.size = size
        self._draw(
            xy, [Look(0, faded(theme.colours.card, 0), theme.colours.warning, 1.6, 2.0)], [0] * len(xy)
        )

    def _draw(self, xy: np.ndarray, looks: list[Look], places: list[int]) -> None:
        self._item.setVisible(bool(places))
        self._plot.viewport().update()
        # pyqtgraph draws each marker once only if the points share their very pens and brushes.
        styles: dict[str, list] = {
            "symbol": [theme.class_marker(look.marker) for look in looks],
            "size": [round(self.size * look.scale * 2) / 2 for look in looks],
            "pen": [self._plot.pen(look.edge, look.edge_width) for look in looks],
            "brush": [QBrush(look.fill) for look in looks],
        }
        if places:
            self._item.setData(
                pos=xy, **{key: [each[place] for place in places] for key, each in styles.items()}
            )


def _look(group: int, held_out: bool, by_value: bool) -> Look:
    colours = theme.colours
    if by_value:
        fill = QColor(*value_table()[group * 255 // (_VALUE_LEVELS - 1)].tolist())
        return Look(3 if held_out else 0, fill, colours.muted, 0.9)
    if held_out:
        return Look(group, colours.card, theme.class_colour(group), 1.3, 0.85)
    return Look(group, theme.class_colour(group), faded(colours.card, 0.9), 0.8)
