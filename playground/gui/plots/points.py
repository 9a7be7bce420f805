"""The rows of a data set as markers: filled for training, hollow when held out."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem

from playground.data.dataset import Dataset
from playground.gui.graphing import pg
from playground.gui.plots.axes import Axes
from playground.gui.plots.drawings import Drawing
from playground.gui.plots.plot import Plot
from playground.gui.plots.shading import value_table
from playground.gui.theme import faded, theme

_DEPTH, _VALUE_LEVELS = 20, 15
_FADING_AT, _OPACITIES = (0.6, 1.0), (1.0, 0.45, 0.17)


def scatter(dataset: Dataset, rows: np.ndarray, axis: int) -> np.ndarray:
    """A lasting offset for each row, which spreads the rows of one value of a category over its band."""
    return (dataset.origins[rows] * (0.7548776662466927, 0.5698402909980532)[axis] % 1 - 0.5) * 0.7


def in_view(pixels: np.ndarray, axes: Axes, size: float) -> np.ndarray:
    """Whether a marker of this size would reach into the axes, at each of the (n, 2) pixels."""
    area = axes.area
    reach = (area.width() / 2 + size, area.height() / 2 + size)
    return (np.abs(pixels - (area.center().x(), area.center().y())) <= reach).all(axis=1)


def marker_size(axes: Axes, count: int, zoom: float) -> float:
    """The width in pixels of each of `count` markers, which is smaller in a crowd."""
    side = min(axes.area.width(), axes.area.height()) / theme.scale
    seen = max(1, count / max(1, zoom) ** 2)
    most = 1.1 if count > 30 else 2 if count > 4 else 3
    crowding = np.clip((500 / seen) ** 0.25, 0.5, most)
    return theme.scale * float(np.clip(side / 62, 6, 11) * crowding)


def paint_lit(painter: QPainter, plot: Plot, xy: np.ndarray, is_pointed: bool = False) -> None:
    """A bold ring around each of some points, with a pale rim that sets it off from any shading.

    That of a row which `is_pointed` at in another plot must stand out among any other rings.
    """
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setClipRect(plot.area)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    ink, radius = (theme.colours.accent, 13) if is_pointed else (theme.colours.text, 8)
    for colour, width in ((theme.colours.card, 5 + 3 * is_pointed), (ink, 2.2 + 1.6 * is_pointed)):
        painter.setPen(QPen(colour, width * theme.scale))
        for x, y in xy.tolist():
            painter.drawEllipse(plot.to_pixel(x, y), radius * theme.scale, radius * theme.scale)
    painter.setClipping(False)


class Look(NamedTuple):
    marker: int
    fill: QColor
    edge: QColor
    edge_width: float
    scale: float = 1.0


class Style(NamedTuple):
    looks: list[Look]
    kinds: np.ndarray
    """The index in `looks` of each point's look."""


class Points(Drawing):
    def __init__(self, plot: Plot, cached: bool = True) -> None:
        """`cached` suits points that stay still while the picture under them changes."""
        super().__init__(pg.ScatterPlotItem(antialias=True), _DEPTH, plot.refresh)
        self._plot, self._crowd = plot, 0
        self._xy, self._kinds = np.empty((0, 2)), np.empty(0, int)
        self.style = Style([], self._kinds)
        """The style of the points, in the order in which they were given."""
        if cached:
            self.item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        plot.add(self)

    def show(
        self,
        xy: np.ndarray,
        held_out: np.ndarray,
        classes: np.ndarray | None = None,
        shares: np.ndarray | None = None,
        distances: np.ndarray | None = None,
    ) -> None:
        """Colour by `classes`, or by `shares` of the range of a target, or else all alike.

        Points fade with their `distances` from a slice.
        """
        groups = classes if classes is not None else np.zeros(len(xy), int)
        if shares is not None:
            groups = np.rint(shares.clip(0, 1) * (_VALUE_LEVELS - 1)).astype(int)
        fading = np.zeros(len(xy), int) if distances is None else np.digitize(distances, _FADING_AT)
        on_top = np.lexsort((~held_out, -fading))
        kinds, places = np.unique((2 * groups + held_out) * len(_OPACITIES) + fading, return_inverse=True)
        looks = [
            _faint(_look(kind // 2, bool(kind % 2), shares is not None), _OPACITIES[fade])
            for kind, fade in zip(*np.array(np.divmod(kinds, len(_OPACITIES))).tolist(), strict=True)
        ]
        self.style = Style(looks, places)
        self._xy, self._kinds, self._crowd = xy[on_top], places[on_top], len(xy)
        self._changed()

    def recolour(self, filled: Look, hollow: Look, held_out: np.ndarray) -> None:
        """Give the points that were last shown one look, or another if they are held out."""
        looks = list(self.style.looks)
        for kind, is_hollow in set(zip(self.style.kinds.tolist(), held_out.tolist(), strict=True)):
            looks[kind] = hollow if is_hollow else filled
        self.style = Style(looks, self.style.kinds)
        self._changed()

    def inked(self, axes: Axes) -> np.ndarray:
        return axes.to_pixels(self._xy)

    def _seen(self, pixels: np.ndarray, axes: Axes, size: float) -> np.ndarray:
        """A mask of the points that are handed to pyqtgraph."""
        return in_view(pixels, axes, size)

    def _place(self, axes: Axes) -> None:
        item, looks = self.item, self.style.looks
        assert isinstance(item, pg.ScatterPlotItem)
        size = marker_size(axes, self._crowd, self._plot.zoom)
        xy = axes.to_pixels(self._xy)
        seen = self._seen(xy, axes, size)
        xy, places = xy[seen], self._kinds[seen].tolist()
        item.setVisible(bool(places))
        # pyqtgraph draws each marker once only if the points share their very pens and brushes.
        styles: dict[str, list] = {
            "symbol": [theme.class_marker(look.marker) for look in looks],
            "size": [round(size * look.scale * 2) / 2 for look in looks],
            "pen": [self._on_screen(self._plot.pen(look.edge, look.edge_width)) for look in looks],
            "brush": [QBrush(look.fill) for look in looks],
        }
        if places:
            item.fragmentAtlas.clear()  # Old markers in it would bleed into the edges of the new.
            item.setData(pos=xy, **{key: [each[place] for place in places] for key, each in styles.items()})


def _faint(look: Look, opacity: float) -> Look:
    if opacity == 1:
        return look
    fill, edge = (faded(colour, colour.alphaF() * opacity) for colour in (look.fill, look.edge))
    return look._replace(fill=fill, edge=edge, scale=look.scale * 0.85)


def _look(group: int, held_out: bool, by_value: bool) -> Look:
    colours = theme.colours
    if by_value:
        fill = QColor(*value_table()[group * 255 // (_VALUE_LEVELS - 1)].tolist())
        return Look(3 if held_out else 0, fill, colours.muted, 0.9)
    if held_out:
        return Look(group, colours.card, theme.class_outline(group), 1.2, 0.85)
    return Look(group, theme.class_colour(group), theme.class_outline(group), 0.9, 0.9)
