"""A pyqtgraph plot in the program's own dress."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QMouseEvent, QPainter, QPen, QPolygonF, QResizeEvent
from PySide6.QtWidgets import QFrame, QGraphicsItem, QSizePolicy, QStyleOptionGraphicsItem, QWidget

from playground.gui.plots.ticks import Ticks, linear_ticks, log_ticks
from playground.gui.theme import Role, faded, theme

Range = tuple[float, float]
Align = Qt.AlignmentFlag


class _Painted(QGraphicsItem):
    """A layer of the scene that a function paints, in the widget's pixels."""

    def __init__(self, paint: Callable[[QPainter], None], depth: int) -> None:
        super().__init__()
        self._paint = paint
        self.setZValue(depth)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 16384, 16384)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        self._paint(painter)


class Plot(pg.PlotWidget):
    """Items go in `box`. Axes and text are painted here: pyqtgraph's are slow, and read text as HTML.

    Subclasses add to `paint_under` and `paint_over`, and to `restyle`, which runs when the theme changes.
    """

    def __init__(self, name: str, grid: bool = False) -> None:
        super().__init__(background=None, enableMenu=False)
        self.box = self.getPlotItem().getViewBox()
        self.x_range: Range = (0.0, 1.0)
        self.y_range: Range = (0.0, 1.0)
        self.x_title = self.y_title = ""
        self.log_x = self.log_y = self.whole_x = False
        self.least_for_axes = 0
        """A plot that is narrower or lower than this leaves all its room to the data."""
        self.named_x: Ticks | None = None
        self.named_y: Ticks | None = None
        """Ticks in place of round numbers."""
        self.cursor_at: QPointF | None = None
        """In pixels, while the pointer is over the plot."""
        self.area = QRectF()
        """The pixels that the ranges span."""
        self._grid, self._bare = grid, False
        self._ticks: tuple[Ticks, Ticks] = ([], [])
        item = self.getPlotItem()
        for side in ("left", "bottom"):
            item.hideAxis(side)
            item.getAxis(side).unlinkFromView()
        item.hideButtons()
        self.box.setMouseEnabled(False, False)
        self.box.disableAutoRange()
        self._layers = (_Painted(self.paint_under, -1000), _Painted(self.paint_over, 1000))
        for layer in self._layers:
            self.scene().addItem(layer)
        self.setFrameShape(QFrame.Shape.NoFrame)
        # The scene would ask for a second paint after each change, so `refresh` asks for the only one.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.viewport().setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.setAccessibleName(name)
        self.setBackground(theme.colours.card)
        theme.changed.connect(self.restyle)

    def restyle(self) -> None:
        self.setBackground(theme.colours.card)
        self.lay_out()

    def sizeHint(self) -> QSize:
        return QSize(300, 200)

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(110), theme.px(70))

    def pen(
        self, colour: QColor, width: float | None = None, style: Qt.PenStyle = Qt.PenStyle.SolidLine
    ) -> QPen:
        """For pyqtgraph's items, which measure pens in device pixels."""
        pen = QPen(
            colour, (width * theme.scale if width else theme.curve_width) * self.devicePixelRatioF(), style
        )
        pen.setCosmetic(True)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        return pen

    def line(self, depth: float = 0) -> pg.PlotCurveItem:
        """A new curve in the plot. NaN breaks it."""
        item = pg.PlotCurveItem(connect="finite", antialias=True)
        item.setZValue(depth)
        self.box.addItem(item, ignoreBounds=True)
        return item

    def set_line(self, item: pg.PlotCurveItem, x: object, y: object, pen: QPen) -> None:
        # Separate segments paint far faster than one thick path, but would restart a dash at each point.
        item.setSegmentedLineMode(
            "on" if pen.style() == Qt.PenStyle.SolidLine and pen.color().alpha() == 255 else "off"
        )
        item.setData(x, y, pen=pen, connect="finite", antialias=True)
        self.viewport().update()

    def set_grid_image(self, item: pg.ImageItem, pixels: np.ndarray) -> None:
        """Show RGBA bytes whose centres lie on a grid that runs from corner to corner of the plot."""
        (left, right), (low, high) = self.x_range, self.y_range
        across, up = (right - left) / (pixels.shape[1] - 1), (high - low) / (pixels.shape[0] - 1)
        item.setImage(pixels[..., :3], autoLevels=False, levels=None)
        item.render()
        item.qimage.convertTo(QImage.Format.Format_RGB32)  # Qt enlarges this format several times faster.
        item.setRect(QRectF(left - across / 2, low - up / 2, right - left + across, high - low + up))
        self.viewport().update()

    def set_ranges(self, x: Range, y: Range) -> None:
        if (x, y) != (self.x_range, self.y_range):
            self.x_range, self.y_range = x, y
            self.lay_out()

    def right_margin(self) -> float:
        return theme.px(6)

    def tallest(self) -> float:
        """The most that the data's height may be, as a multiple of their width."""
        return 100

    def titles_own_row(self) -> bool:
        """Whether the x title stands under the ticks, and not beside them."""
        return True

    def lay_out(self) -> None:
        """Choose the ticks, and give the rest of the room to the data."""
        metrics = QFontMetricsF(theme.font("small"))
        line, gap = metrics.height(), theme.px(5)
        top, bottom = line / 2, gap + line * (2 if self.x_title and self.titles_own_row() else 1)
        most = max(2, min(7, int((self.height() - top - bottom) / line / 1.9)))
        y_ticks = log_ticks(*self.y_range, most) if self.log_y else linear_ticks(*self.y_range, most)
        y_ticks = self.named_y or y_ticks
        widest = max((metrics.horizontalAdvance(text) for _, text in y_ticks), default=0)
        left = max(widest, theme.px(18)) + gap + (line + gap / 2 if self.y_title else 0)
        spare = max(0, self.height() - top - bottom - self.tallest() * (self.width() - left)) / 2
        top, bottom = top + spare, bottom + spare
        margins = (round(left), round(top), round(self.right_margin()), round(bottom))
        self._bare = min(self.width(), self.height()) < theme.px(self.least_for_axes)
        margins = (1, gap, 1, 1) if self._bare else margins
        self.area = QRectF(self.rect().adjusted(margins[0], margins[1], -margins[2], -margins[3]))
        most = max(2, min(7, int(self.area.width() / theme.px(60))))
        x_ticks = (
            log_ticks(*self.x_range, most) if self.log_x else linear_ticks(*self.x_range, most, self.whole_x)
        )
        if self.named_x:
            needed = sum(metrics.horizontalAdvance(text) + gap for _, text in self.named_x)
            x_ticks = self.named_x[:: 1 + int(needed / max(1, self.area.width()))]
        self._ticks = (x_ticks, y_ticks)
        layout = self.getPlotItem().layout
        layout.setContentsMargins(*margins)
        layout.activate()
        self.box.setRange(xRange=self.x_range, yRange=self.y_range, padding=0)
        self.refresh()

    def refresh(self) -> None:
        # Without this, a change of range is painted twice.
        self.scene().prepareForPaint()
        self.viewport().update()

    def to_pixel(self, x: float, y: float) -> QPointF:
        (left, right), (low, high), area = self.x_range, self.y_range, self.area
        return QPointF(
            area.left() + (x - left) / (right - left) * area.width(),
            area.bottom() - (y - low) / (high - low) * area.height(),
        )

    def to_data(self, pixel: QPointF) -> tuple[float, float]:
        (left, right), (low, high), area = self.x_range, self.y_range, self.area
        return (
            left + (pixel.x() - area.left()) / max(1, area.width()) * (right - left),
            low + (area.bottom() - pixel.y()) / max(1, area.height()) * (high - low),
        )

    def paint_under(self, painter: QPainter) -> None:
        if self._bare:
            return
        area, gap, colours = self.area, theme.px(5), theme.colours
        line = QFontMetricsF(theme.font("small")).height()
        for value, text in self._ticks[1]:
            y = self.to_pixel(0, value).y()
            write(painter, QPointF(area.left() - gap, y), text, Align.AlignRight)
            if self._grid:
                painter.setPen(QPen(colours.grid, theme.px(1)))
                painter.drawLine(QLineF(area.left(), round(y), area.right(), round(y)))
        below, limit = area.bottom() + gap + line / 2, float(self.width())
        if self.x_title and self.titles_own_row():
            write(painter, QPointF(area.center().x(), below + line), self.x_title, room=area.width())
        elif self.x_title:
            limit = write(painter, QPointF(limit, below), self.x_title, Align.AlignRight).left() - gap
        for value, text in self._ticks[0]:
            x = self.to_pixel(value, 0).x()
            if x + painter.fontMetrics().horizontalAdvance(text) / 2 <= limit:
                write(painter, QPointF(x, below), text)
        if self.y_title:
            painter.save()
            painter.translate(line / 2, area.center().y())
            painter.rotate(-90)
            write(painter, QPointF(), self.y_title, room=area.height())
            painter.restore()

    def paint_over(self, painter: QPainter) -> None:
        if not self._grid:
            painter.setPen(QPen(theme.colours.border, theme.px(1)))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(self.area)

    def paint_note(self, painter: QPainter, near: QPointF, lines: list[str]) -> None:
        """A read-out beside a pixel, kept inside the plot."""
        metrics, pad = QFontMetricsF(theme.font("small")), theme.px(6)
        width = min(max(map(metrics.horizontalAdvance, lines)) + 2 * pad + 1, self.width())
        height = len(lines) * metrics.height() + pad
        x = near.x() + 2 * pad if near.x() + 2 * pad + width < self.width() else near.x() - 2 * pad - width
        box = QRectF(max(0, x), max(0, min(near.y() - height / 2, self.height() - height)), width, height)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(theme.colours.text, 0.92))
        painter.drawRoundedRect(box, pad, pad)
        for number, text in enumerate(lines):
            at = QPointF(box.left() + pad, box.top() + pad / 2 + (number + 0.5) * metrics.height())
            write(painter, at, text, Align.AlignLeft, theme.colours.card, room=width - 2 * pad)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if "_layers" in vars(self):  # pyqtgraph resizes itself while it is being made.
            self.lay_out()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.cursor_at = event.position() if self.area.contains(event.position()) else None
        self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.ignore()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.ignore()

    def leaveEvent(self, event: QEvent) -> None:
        self.cursor_at = None
        self.viewport().update()


def write(
    painter: QPainter,
    at: QPointF,
    text: str,
    align: Align = Align.AlignHCenter,
    colour: QColor | None = None,
    role: Role = "small",
    room: float | None = None,
) -> QRectF:
    """One line of plain text, centred on `at` in height and shortened to `room`. Returns where it went."""
    painter.setFont(theme.font(role))
    painter.setPen(colour or theme.colours.muted)
    metrics = QFontMetricsF(painter.font())
    if room is not None and metrics.horizontalAdvance(text) > room:
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
    width = metrics.horizontalAdvance(text)
    left = at.x() - {Align.AlignLeft: 0, Align.AlignRight: width}.get(align, width / 2)
    painter.drawText(QPointF(left, at.y() + metrics.capHeight() / 2), text)
    return QRectF(left, at.y() - metrics.height() / 2, width, metrics.height())


def paint_arrow(painter: QPainter, foot: QPointF, direction: QPointF, colour: QColor) -> None:
    """An arrow of a fixed length, unless there is no direction."""
    size = float(np.hypot(direction.x(), direction.y()))
    if not 1e-300 < size < np.inf:
        return
    along = QPointF(direction.x() / size, direction.y() / size) * theme.scale
    aside, neck = QPointF(-along.y(), along.x()) * 5.5, foot + along * 34
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(colour, 2.5 * theme.scale))
    painter.drawLine(foot, neck)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(QPolygonF([neck + aside, neck + along * 12, neck - aside]))
