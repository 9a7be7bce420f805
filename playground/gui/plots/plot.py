"""A pyqtgraph plot in the program's own dress."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QFrame,
    QGraphicsItem,
    QGraphicsRectItem,
    QSizePolicy,
    QStyleOptionGraphicsItem,
    QWidget,
)

from playground.gui.controls.text import squeezed
from playground.gui.graphing import pg
from playground.gui.plots.axes import Axes, Range
from playground.gui.plots.drawings import Drawing, GridImage, Line
from playground.gui.plots.ticks import Ticks, date_ticks, round_ticks, spaced
from playground.gui.theme import Role, faded, theme

Align = Qt.AlignmentFlag
_Drawing = TypeVar("_Drawing", bound=Drawing)
_OVERHANG = 2
"""Pixels by which a letter may reach beyond its advance."""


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


class Plot(pg.GraphicsView):
    """`axes` places everything: the scene's coordinates are the widget's pixels, and it has no transform.

    Ticks and text are painted here, since pyqtgraph's are slow and read text as HTML. Subclasses add to
    `paint_under` and `paint_over`, and to `restyle`, which runs when the theme changes.
    """

    zoom = 1.0
    least_height = 80
    """A card that scrolls does so rather than press its plot flatter than this."""
    centred = False
    """Whether axes that are smaller than their room stand in its middle, and not in its corner."""

    def __init__(self, name: str, grid: bool = False) -> None:
        super().__init__(background=None)
        self.x_range: Range = (0.0, 1.0)
        self.y_range: Range = (0.0, 1.0)
        """What must be in view, from the next `lay_out` on."""
        self.x_title = self.y_title = ""
        self.log_x = self.log_y = self.whole_x = False
        self.least_for_axes = 0
        """A plot that is narrower or lower than this leaves all its room to the data."""
        self.named_x: Ticks | None = None
        self.named_y: Ticks | None = None
        self.dates_x = self.dates_y = False
        """Ticks in place of round numbers."""
        self.cursor_at: QPointF | None = None
        """In pixels, while the pointer is over the plot."""
        self.axes = Axes(QRectF(0, 0, 1, 1), self.x_range, self.y_range)
        self._grid, self._bare, self._inset = grid, False, 0.0
        self._ticks: tuple[Ticks, Ticks] = ([], [])
        self._drawings: list[Drawing] = []
        self._clip = QGraphicsRectItem()
        self._clip.setFlag(QGraphicsItem.GraphicsItemFlag.ItemClipsChildrenToShape)
        self._clip.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)
        self._clip.setPen(Qt.PenStyle.NoPen)
        self.scene().setItemIndexMethod(self.scene().ItemIndexMethod.NoIndex)
        self.scene().addItem(self._clip)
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

    @property
    def area(self) -> QRectF:
        return self.axes.area

    def restyle(self) -> None:
        self.setBackground(theme.colours.card)
        self.lay_out()

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(110), theme.px(self.least_height))

    def pen(
        self, colour: QColor, width: float | None = None, style: Qt.PenStyle = Qt.PenStyle.SolidLine
    ) -> QPen:
        """For drawings, in logical pixels."""
        pen = QPen(colour, width * theme.scale if width else theme.curve_width, style)
        pen.setCosmetic(True)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        return pen

    def add(self, drawing: _Drawing) -> _Drawing:
        drawing.item.setParentItem(self._clip)
        self._drawings.append(drawing)
        return drawing

    def remove(self, drawing: Drawing) -> None:
        self._drawings.remove(drawing)
        self.scene().removeItem(drawing.item)

    def line(self, depth: float = 0) -> Line:
        return self.add(Line(depth, self.refresh))

    def grid_image(self) -> GridImage:
        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        return self.add(GridImage(-10, self.refresh))

    def set_ranges(self, x: Range, y: Range) -> None:
        if (x, y) != (self.x_range, self.y_range):
            self.x_range, self.y_range = x, y
            self.lay_out()

    def right_margin(self) -> float:
        return theme.px(6)

    def axes_in(self, room: QRectF) -> Axes:
        return Axes(room, self.x_range, self.y_range)

    def titles_own_row(self) -> bool:
        """Whether the x title stands under the ticks, and not beside them."""
        return True

    def room_for_titles(self) -> tuple[int, int]:
        return self.width() - 2 * _OVERHANG, self.height() - 2 * _OVERHANG

    def lay_out(self) -> None:
        """Choose the ticks, and give the rest of the room to the data."""
        metrics = QFontMetricsF(theme.font("small"))
        line, gap = metrics.height(), theme.px(5)
        self._bare = min(self.width(), self.height()) < theme.px(self.least_for_axes)
        top, bottom = line / 2 + 1, gap + 1 + line * (2 if self.x_title and self.titles_own_row() else 1)
        beside, widest = gap + 1 + (line + gap / 2 if self.y_title else 0), float(theme.px(18))
        while True:  # The ticks' width sets the room, and the room may set the range of the ticks.
            margins = (1, gap, 1, 1) if self._bare else (beside + widest, top, self.right_margin(), bottom)
            left, above, right, below = map(round, margins)
            width, height = max(1, self.width() - left - right), max(1, self.height() - above - below)
            self.axes = self.axes_in(QRectF(left, above, width, height))
            y_ticks = self._y_ticks(line)
            needed = max((metrics.horizontalAdvance(text) for _, text in y_ticks), default=0)
            if needed <= widest:
                break
            widest = needed
        if self.centred:
            self._inset, lowered = (width - self.area.width()) // 2, (height - self.area.height()) // 2
            self.axes = replace(self.axes, area=self.area.translated(self._inset, lowered))
        self._ticks = (self._x_ticks(metrics), y_ticks)
        self._clip.setRect(self.area)
        self.refresh()

    def _y_ticks(self, line: float) -> Ticks:
        most = min(7, int(self.area.height() / line / 1.9))
        if self.dates_y:
            ticks = date_ticks(*self.axes.y_range, most)
        else:
            ticks = self.named_y or round_ticks(*self.axes.y_range, most, self.log_y)
        return spaced(ticks, lambda value, text: (self.to_pixel(0, value).y(), line * 0.9))

    def _x_ticks(self, metrics: QFontMetricsF) -> Ticks:
        def extent(value: float, text: str) -> tuple[float, float]:
            return self.to_pixel(value, 0).x(), metrics.horizontalAdvance(text) + theme.px(6)

        most, limit = min(7, int(self.area.width() / theme.px(60))), float(self.width())
        if self.dates_x:
            ticks = date_ticks(*self.axes.x_range, most)
        else:
            ticks = self.named_x or round_ticks(*self.axes.x_range, most, self.log_x, self.whole_x)
        if self.x_title and not self.titles_own_row():
            limit -= metrics.horizontalAdvance(self.x_title) + theme.px(5)
        inside = [
            tick
            for tick in ticks
            for middle, width in [extent(*tick)]
            if width / 2 - theme.px(3) <= middle <= limit - width / 2 + theme.px(3)
        ]
        return spaced(inside, extent)

    def refresh(self) -> None:
        self.viewport().update()

    def place_drawings(self) -> None:
        """Before each paint, so that nothing is ever painted where other axes had put it."""
        for drawing in self._drawings:
            drawing.place(self.axes, self.devicePixelRatioF())

    def paintEvent(self, event: QPaintEvent) -> None:
        self.place_drawings()
        super().paintEvent(event)

    def to_pixel(self, x: float, y: float) -> QPointF:
        return self.axes.to_pixel(x, y)

    def to_data(self, pixel: QPointF) -> tuple[float, float]:
        return self.axes.to_data(pixel)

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
        below = area.bottom() + gap + line / 2
        across, up = self.room_for_titles()
        if self.x_title and self.titles_own_row():
            middle = _middle_for(self.x_title, area.center().x(), across)
            write(painter, QPointF(middle, below + line), self.x_title, room=across)
        elif self.x_title:
            write(painter, QPointF(self.width(), below), self.x_title, Align.AlignRight)
        for value, text in self._ticks[0]:
            write(painter, QPointF(self.to_pixel(value, 0).x(), below), text)
        if self.y_title:
            painter.save()
            painter.translate(self._inset + line / 2, _middle_for(self.y_title, area.center().y(), up))
            painter.rotate(-90)
            write(painter, QPointF(), self.y_title, room=up)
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
        x, y = min(x, self.width() - width), min(near.y() - height / 2, self.height() - height)
        box = QRectF(max(0, x), max(0, y), width, height)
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

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.ignore()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def hideEvent(self, event: QHideEvent) -> None:
        self.cursor_at = None

    def leaveEvent(self, event: QEvent) -> None:
        self.cursor_at = None
        self.viewport().update()


def _middle_for(title: str, wanted: float, room: int) -> float:
    """A long title slides along its axis, so as to stay whole."""
    half = min(QFontMetricsF(theme.font("small")).horizontalAdvance(title), room) / 2
    return min(max(wanted - _OVERHANG, half), room - half) + _OVERHANG


def write(
    painter: QPainter,
    at: QPointF,
    text: str,
    align: Align = Align.AlignHCenter,
    colour: QColor | None = None,
    role: Role = "small",
    room: float | None = None,
    whole: bool = False,
) -> QRectF:
    """One line of plain text, centred on `at` in height. Returns where it went.

    If it is longer than `room` it is squeezed, or left out if it means nothing unless `whole`.
    """
    metrics = QFontMetricsF(font := theme.font(role))
    if room is not None and metrics.horizontalAdvance(text) > room:
        text, font = ("", font) if whole else squeezed(text, font, room)
        metrics = QFontMetricsF(font)
    painter.setFont(font)
    painter.setPen(colour or theme.colours.muted)
    width = metrics.horizontalAdvance(text)
    left = at.x() - {Align.AlignLeft: 0, Align.AlignRight: width}.get(align, width / 2)
    painter.drawText(QPointF(left, at.y() + metrics.capHeight() / 2), text)
    return QRectF(left, at.y() - metrics.height() / 2, width, metrics.height())


def paint_arrowhead(painter: QPainter, tip: QPointF, side: float, up: bool) -> None:
    """For a value that is off the scale, with the painter's own pen and brush."""
    back = 2 * side if up else -2 * side
    painter.drawPolygon(QPolygonF([tip, tip + QPointF(-side, back), tip + QPointF(side, back)]))


def paint_arrow(
    painter: QPainter, foot: QPointF, direction: QPointF, colour: QColor, share: float = 1
) -> None:
    """An arrow of a `share` of the full length, unless there is no direction."""
    size = float(np.hypot(direction.x(), direction.y()))
    if not 1e-300 < size < np.inf:
        return
    along = QPointF(direction.x() / size, direction.y() / size) * theme.scale
    aside, neck = QPointF(-along.y(), along.x()) * 5.5, foot + along * 34 * share
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(colour, 2.5 * theme.scale))
    painter.drawLine(foot, neck)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(QPolygonF([neck + aside, neck + along * 12, neck - aside]))
