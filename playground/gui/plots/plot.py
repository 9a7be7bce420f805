"""A pyqtgraph plot in the program's own dress."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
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

from playground.gui.graphing import pg
from playground.gui.measuring import Cut, line_height, width_of
from playground.gui.placer import (
    LEFT,
    RIGHT,
    Place,
    Priority,
    Wordings,
    Words,
    around,
    listed,
    placer_of,
    placing,
)
from playground.gui.plots.axes import Axes, Range
from playground.gui.plots.drawings import Drawing, GridImage, Line
from playground.gui.plots.notes import note_near
from playground.gui.plots.ticks import date_ticks, round_ticks
from playground.gui.theme import theme

Names = Sequence[tuple[float, Wordings]]
"""Ticks, each with its value and its label."""
_Drawing = TypeVar("_Drawing", bound=Drawing)
_OVERHANG = 2
"""Pixels by which a letter may reach beyond its advance."""
_LONGEST_NAME = 84
"""The logical pixels that a name among the ticks may take, however close they stand."""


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

    Subclasses add to `paint_under` and `paint_over`, and to `restyle`, which runs when the theme changes.
    `paint_over` gives its text to `placer`.
    """

    zoom = 1.0
    least_height = 80
    """A card that scrolls does so rather than press its plot flatter than this."""
    least_width = 200
    """The logical pixels that the data need across, without the axes."""
    centred = False
    """Whether axes that are smaller than their room stand in its middle, and not in its corner."""

    def __init__(self, name: str, grid: bool = False) -> None:
        super().__init__(background=None)
        self.x_range: Range = (0.0, 1.0)
        self.y_range: Range = (0.0, 1.0)
        """What must be in view, from the next `lay_out` on."""
        self.x_title: Wordings = ""
        self.y_title: Wordings = ""
        self.placer = placer_of(self)
        self.log_x = self.log_y = self.whole_x = False
        self.least_for_axes = 0
        """A plot that is narrower or lower than this leaves all its room to the data."""
        self.named_x: Names | None = None
        self.named_y: Names | None = None
        self.dates_x = self.dates_y = False
        """Ticks in place of round numbers."""
        self.cursor_at: QPointF | None = None
        """The pointer's position in pixels, while it is over the plot."""
        self.axes = Axes(QRectF(0, 0, 1, 1), self.x_range, self.y_range)
        self.cover: QWidget | None = None
        """The picture in three dimensions, while that is shown in place of this one."""
        self._grid, self._bare, self._inset = grid, False, 0.0
        self._y_ticks: Names = []
        self._tick_labels: list[list[Words]] = []
        self._without_axes = False
        self._drawings: list[Drawing] = []
        self._clip = QGraphicsRectItem()
        self._clip.setFlag(QGraphicsItem.GraphicsItemFlag.ItemClipsChildrenToShape)
        self._clip.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)
        self._clip.setPen(Qt.PenStyle.NoPen)
        self.scene().setItemIndexMethod(self.scene().ItemIndexMethod.NoIndex)
        self.scene().addItem(self._clip)
        self._layers = (_Painted(self.paint_under, -1000), _Painted(self._paint_front, 1000))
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

    def least_size(self) -> QSize:
        """Room for the data beside a title and ticks, whatever those say at present."""
        axis = line_height() + width_of("−0.25") + theme.px(14)
        return QSize(round(axis) + theme.px(self.least_width), theme.px(self.least_height))

    def pen(
        self, colour: QColor, width: float | None = None, style: Qt.PenStyle = Qt.PenStyle.SolidLine
    ) -> QPen:
        """A pen for drawings, with its width in logical pixels."""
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

    def leave_out_axes(self, leaves: bool) -> None:
        """Give all the room to the data, however large the plot is."""
        if leaves != self._without_axes:
            self._without_axes = leaves
            self.lay_out()

    def set_ranges(self, x: Range, y: Range) -> None:
        if (x, y) != (self.x_range, self.y_range):
            self.x_range, self.y_range = x, y
            self.lay_out()

    def right_margin(self) -> float:
        return theme.px(6)

    def needed_ranges(self) -> tuple[Range, Range]:
        """What the axes must show. They may show more, to fill their room."""
        return self.x_range, self.y_range

    def axes_in(self, room: QRectF) -> Axes:
        return Axes(room, *self.needed_ranges())

    def titles_own_row(self) -> bool:
        """Whether the x title stands under the ticks, and not beside them."""
        return True

    def room_for_names(self) -> float:
        """The width that the labels of `named_y` may take."""
        return theme.px(_LONGEST_NAME)

    def lay_out(self) -> None:
        """Choose the ticks, and give the rest of the room to the data."""
        line, gap = line_height(), theme.px(5)
        self._bare = self._without_axes or min(self.width(), self.height()) < theme.px(self.least_for_axes)
        top, bottom = line / 2 + 1, gap + 1 + line * (2 if self.x_title and self.titles_own_row() else 1)
        beside, widest = gap + 1 + (line + gap / 2 if self.y_title else 0), float(theme.px(18))
        while True:  # The ticks' width sets the room, and the room may set the range of the ticks.
            margins = (1, gap, 1, 1) if self._bare else (beside + widest, top, self.right_margin(), bottom)
            left, above, right, below = map(round, margins)
            width, height = max(1, self.width() - left - right), max(1, self.height() - above - below)
            self.axes = self.axes_in(QRectF(left, above, width, height))
            self._y_ticks = self._choose_y_ticks()
            needed = max((width_of(listed(label)[0]) for _, label in self._y_ticks), default=0)
            needed = min(needed, self.room_for_names()) if self.named_y else needed
            if needed <= widest:
                break
            widest = needed
        if self.centred:
            self._inset, lowered = (width - self.area.width()) // 2, (height - self.area.height()) // 2
            self.axes = replace(self.axes, area=self.area.translated(self._inset, lowered))
        self._tick_labels = [self._y_labels(widest + 1), self._x_labels()]
        self._clip.setRect(self.area)
        self.refresh()

    def _choose_y_ticks(self) -> Names:
        most = min(7, int(self.area.height() / line_height() / 1.9))
        if self.dates_y:
            return date_ticks(*self.axes.y_range, most)
        return self.named_y or round_ticks(*self.axes.y_range, most, self.log_y)

    def _y_labels(self, width: float) -> list[Words]:
        x, cut = self.area.left() - theme.px(5) - width / 2, Cut.ElideMiddle if self.named_y else None
        return [
            Words(label, Place(box, RIGHT), priority=Priority.SPARE, cut=cut)
            for value, label in self._y_ticks
            for box in [around(QPointF(x, self.to_pixel(0, value).y()), width, line_height())]
        ]

    def _x_labels(self) -> list[Words]:
        most, line = min(7, int(self.area.width() / theme.px(60))), line_height()
        ticks: Names = (
            date_ticks(*self.axes.x_range, most)
            if self.dates_x
            else self.named_x or round_ticks(*self.axes.x_range, most, self.log_x, self.whole_x)
        )
        y, cut = self.area.bottom() + theme.px(5) + line / 2, Cut.ElideMiddle if self.named_x else None
        widest = max(theme.px(_LONGEST_NAME), 0.9 * self.area.width() / max(1, len(ticks))) if cut else 1e6
        return [
            Words(label, Place(box), priority=Priority.SPARE, cut=cut)
            for value, label in ticks
            for x in [self.to_pixel(value, 0).x()]
            for box in [around(QPointF(x, y), min(widest, 2 * x, 2 * (self.width() - x)), line)]
        ]

    def _titles(self) -> list[Words]:
        """The axes' titles. A long one slides along its axis, so as to stay whole."""
        line, middle = line_height(), self.area.center()
        up = QRectF(self._inset, _OVERHANG, line, self.height() - 2 * _OVERHANG)
        across = QRectF(_OVERHANG, self.area.bottom() + theme.px(5), self.width() - 2 * _OVERHANG, line)
        places = [Place(across, RIGHT)]
        if self.titles_own_row():
            row = across.translated(0, line)
            places = [Place(box, at=middle) for box in (row, row.adjusted(up.right() + line / 4, 0, 0, 0))]
        return [
            Words(self.y_title, Place(up, at=middle), cut=Cut.ElideRight, upright=True),
            Words(self.x_title, places, cut=Cut.ElideRight),
        ]

    def refresh(self) -> None:
        self.viewport().update()

    def inked(self) -> np.ndarray:
        """(n, 2): some pixels of the points and lines, which should not be covered."""
        return np.vstack([np.empty((0, 2)), *(drawing.inked(self.axes) for drawing in self._drawings)])

    def place_drawings(self) -> None:
        """Place the drawings on the present axes.

        This is done before each paint, so that nothing is ever painted where other axes had put it.
        """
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
        if self._grid and not self._bare:
            painter.setPen(QPen(theme.colours.grid, theme.px(1)))
            for value, _ in self._y_ticks:
                y = round(self.to_pixel(0, value).y())
                painter.drawLine(QLineF(self.area.left(), y, self.area.right(), y))

    def _paint_front(self, painter: QPainter) -> None:
        with placing(self, painter) as placer:
            if not self._bare:
                placer.add(*self._titles())
                for labels in self._tick_labels:
                    placer.add(*labels, rule="evenly")
            self.paint_over(painter)

    def paint_over(self, painter: QPainter) -> None:
        if not self._grid:
            painter.setPen(QPen(theme.colours.border, theme.px(1)))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(self.area)

    def add_note(self, near: QPointF, lines: list[str]) -> None:
        self.placer.add(note_near(near, QRectF(self.rect()), lines))

    def name_curves(self, names: list[tuple[float, Words]]) -> None:
        """Put labels in the right margin, each as near to its height as the others allow."""
        corner = QPointF(self.width() + 1, self.area.bottom() + line_height() / 2 - theme.px(4))
        margin = QRectF(QPointF(self.area.right() + theme.px(6), 0), corner)
        self.placer.add(
            *(words._replace(places=Place(margin, LEFT, at=QPointF(0, y))) for y, words in names),
            rule="stacked",
        )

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


def paint_arrowhead(painter: QPainter, tip: QPointF, side: float, up: bool) -> None:
    """Paint the arrowhead for a value that is off the scale, with the painter's own pen and brush."""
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
