"""What a plot holds. Each drawing keeps its data, and hands pyqtgraph the pixels that the axes give them."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPen
from PySide6.QtWidgets import QGraphicsItem

from playground.gui.graphing import pg
from playground.gui.plots.axes import Axes, Range

_INK_PITCH = 12
_REACH = 20
"""Qt takes very long over a line that ends more than this many times the plot's size away."""


class Drawing:
    def __init__(self, item: QGraphicsItem, depth: float, repaint: Callable[[], None]) -> None:
        self.item, self._repaint = item, repaint
        self._placed_by: Axes | None = None
        self._ratio = 1.0
        item.setZValue(depth)

    def place(self, axes: Axes, ratio: float) -> None:
        """`ratio` is the screen's pixels to a logical one. It changes when the window goes to a projector."""
        if axes != self._placed_by or ratio != self._ratio:
            self._placed_by, self._ratio = axes, ratio
            self._place(axes)

    def inked(self, axes: Axes) -> np.ndarray:
        """(n, 2): some pixels of the drawing that should not be covered. Shading has none."""
        return np.empty((0, 2))

    def _on_screen(self, pen: QPen) -> QPen:
        """pyqtgraph's items measure pens in the screen's pixels."""
        scaled = QPen(pen)
        scaled.setWidthF(pen.widthF() * self._ratio)
        return scaled

    def _changed(self) -> None:
        self._placed_by = None
        self._repaint()

    def _place(self, axes: Axes) -> None:
        raise NotImplementedError


class Line(Drawing):
    def __init__(self, depth: float, repaint: Callable[[], None]) -> None:
        super().__init__(pg.PlotCurveItem(), depth, repaint)
        self.xy, self._pen, self._smooth = np.empty((0, 2)), QPen(), True

    def show(self, xy: np.ndarray, pen: QPen, smooth: bool = True) -> None:
        """Show a line through the points. NaN breaks it."""
        self.xy, self._pen, self._smooth = xy, pen, smooth
        self._changed()

    def inked(self, axes: Axes) -> np.ndarray:
        if len(self.xy) < 2 or self._pen.color().alpha() < 255:
            return super().inked(axes)
        pixels = axes.to_pixels(self.xy)
        lengths = np.nan_to_num(np.hypot(*np.diff(pixels, axis=0).T), nan=0, posinf=0)
        along = np.r_[0, np.cumsum(np.minimum(lengths, axes.area.width() + axes.area.height()))]
        evenly = np.linspace(0, along[-1], min(2000, int(along[-1] / _INK_PITCH) + 2))
        return np.column_stack([np.interp(evenly, along, each) for each in pixels.T])

    def _place(self, axes: Axes) -> None:
        item, pen = self.item, self._on_screen(self._pen)
        assert isinstance(item, pg.PlotCurveItem)
        item.setVisible(len(self.xy) > 1)
        if len(self.xy) > 1:
            reach = _REACH * max(axes.area.width(), axes.area.height())
            x, y = _thinned(axes.to_pixels(self.xy).clip(-reach, reach)).T
            # Separate segments paint far faster than one thick path, but would restart a dash at each point.
            solid = pen.style() == Qt.PenStyle.SolidLine and pen.color().alpha() == 255
            item.setSegmentedLineMode("on" if solid else "off")
            item.setData(x, y, pen=pen, connect="finite", antialias=self._smooth)


def _thinned(pixels: np.ndarray) -> np.ndarray:
    """A line thinned to about one point for each pixel, since Qt leaves far shorter segments unpainted."""
    lengths = np.fmin(np.hypot(*np.diff(pixels, axis=0).T), 1)  # A break counts as a pixel too.
    if lengths.min() > 0.5:
        return pixels
    kept = np.diff(np.floor(np.cumsum(lengths)), prepend=0) > 0
    kept[:-1] |= lengths[1:] == 1
    kept[-1] = True
    return pixels[np.r_[True, kept]]


class GridImage(Drawing):
    def __init__(self, depth: float, repaint: Callable[[], None]) -> None:
        super().__init__(pg.ImageItem(axisOrder="row-major"), depth, repaint)
        self._grid: tuple[np.ndarray, Range, Range] | None = None

    def show(self, pixels: np.ndarray, x: Range, y: Range) -> None:
        """RGBA bytes, row 0 at the bottom, whose centres lie on a grid from end to end of the ranges."""
        self._grid = (pixels, x, y)
        self._changed()

    def clear(self) -> None:
        self._grid = None
        self._changed()

    def _place(self, axes: Axes) -> None:
        item = self.item
        assert isinstance(item, pg.ImageItem)
        item.setVisible(self._grid is not None)
        if self._grid is None:
            return
        pixels, (left, right), (low, high) = self._grid
        box = QRectF(axes.to_pixel(left, high), axes.to_pixel(right, low))
        across, up = box.width() / (pixels.shape[1] - 1) / 2, box.height() / (pixels.shape[0] - 1) / 2
        item.setImage(pixels[::-1, :, :3], autoLevels=False, levels=None)
        item.render()
        item.qimage.convertTo(QImage.Format.Format_RGB32)  # Qt enlarges this format several times faster.
        item.setRect(box.adjusted(-across, -up, across, up))
