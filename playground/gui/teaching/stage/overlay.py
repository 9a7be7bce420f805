"""What lies over the window in a lecture: a blank screen, a spotlight, a pen and a magnifier."""

from typing import Literal

from PySide6.QtCore import QElapsedTimer, QEvent, QObject, QPoint, QPointF, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QCursor,
    QImage,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QRegion,
)
from PySide6.QtWidgets import QMenuBar, QWidget

from playground.gui.theme import BLACKOUT, faded, theme

Tool = Literal["spotlight", "pen", "magnifier"]

MAGNIFICATION = 2.5
_RADII = {"spotlight": 70, "magnifier": 130}
_CURSORS = {"pen": Qt.CursorShape.CrossCursor, "magnifier": Qt.CursorShape.BlankCursor}
_LENS_AGE = 100
"""Milliseconds after which a magnifier that stands still looks again, since the run goes on under it."""


class Overlay(QWidget):
    """A layer over the window.

    While it is blank or has a tool it takes the mouse, so that pointing edits nothing.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.blank = False
        self.tool: Tool | None = None
        self.strokes: list[QPainterPath] = []
        """The pen's strokes. They stay when it is put down, so that a run can be played under them."""
        self._centre, self._lens, self._lens_age = QPointF(), QImage(), QElapsedTimer()
        self._drawing = False
        self._timer = QTimer(self, interval=16)
        self._timer.timeout.connect(self._follow_pointer)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        window.installEventFilter(self)
        self.hide()

    def toggle_blank(self) -> None:
        self._set_state(not self.blank, self.tool)

    def toggle(self, tool: Tool) -> None:
        self._set_state(False, None if tool == self.tool else tool)

    def clear(self) -> None:
        self.strokes.clear()
        self._set_state(False, None)

    def clear_marks(self) -> None:
        """Ink and the magnifier belong to one picture. The spotlight stays."""
        self.strokes.clear()
        self._set_state(self.blank, self.tool if self.tool == "spotlight" else None)

    def _set_state(self, blank: bool, tool: Tool | None) -> None:
        self.blank, self.tool, self._drawing = blank, tool, False
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not (blank or tool))
        self.window().setProperty("is_pointing", bool(blank or tool))
        self.setCursor(_CURSORS.get(tool or "", Qt.CursorShape.ArrowCursor))
        self.setVisible(bool(blank or tool or self.strokes))
        self._cover()
        self.raise_()
        self.update()
        self._lens_age.invalidate()
        if tool in _RADII and not blank:
            self._follow_pointer()
            self._timer.start()
        else:
            self._timer.stop()

    def _cover(self) -> None:
        """All but the menus, where a tool is put down again."""
        window, menus = self.window(), self.window().findChild(QMenuBar)
        self.setGeometry(window.rect())
        self.setMask(
            QRegion(self.rect()) - QRegion(menus.geometry() if menus and menus.isVisible() else QRect())
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and not self.isHidden():
            self.strokes.clear()  # What they marked has moved.
            self._set_state(self.blank, self.tool)
        elif self.strokes and isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Undo):
            if event.type() == QEvent.Type.KeyPress:
                self.strokes.pop()
                self._set_state(self.blank, self.tool)
            event.accept()  # As a ShortcutOverride, this keeps the key from the menu's Undo.
            return True
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.blank:
            self.toggle_blank()
        elif self.tool == "pen" and event.button() == Qt.MouseButton.LeftButton:
            self._drawing = True
            self.strokes.append(QPainterPath(event.position()))
            self._draw_to(event.position() + QPointF(0.1, 0))  # So that a click leaves a dot.

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drawing:
            self._draw_to(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drawing = False

    def _draw_to(self, point: QPointF) -> None:
        piece = QRectF(self.strokes[-1].currentPosition(), point).normalized()
        self.strokes[-1].lineTo(point)
        self._repaint(piece)

    def _repaint(self, part: QRectF) -> None:
        margin = theme.px(5)
        self.update(part.toAlignedRect().adjusted(-margin, -margin, margin, margin))

    def _circle(self, shrunk: float = 1) -> QRectF:
        radius = theme.px(_RADII.get(self.tool or "", 0)) / shrunk
        return QRectF(self._centre.x() - radius, self._centre.y() - radius, 2 * radius, 2 * radius)

    def _follow_pointer(self) -> None:
        centre, age = QPointF(self.mapFromGlobal(QCursor.pos())), self._lens_age
        stale = self.tool == "magnifier" and (not age.isValid() or age.hasExpired(_LENS_AGE))
        if centre != self._centre or stale:
            self._repaint(self._circle())
            self._centre = centre
            self._repaint(self._circle())
            if self.tool == "magnifier":
                self._lens = self._magnified()
                age.start()

    def _magnified(self) -> QImage:
        """What is under the pointer, painted again at the larger size so that text and lines stay sharp."""
        seen, ratio = self._circle(MAGNIFICATION).toRect(), MAGNIFICATION * self.devicePixelRatioF()
        image = QImage(seen.size() * ratio, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(ratio)
        image.fill(theme.colours.window)
        with QPainter(image) as painter:
            for child in self.window().children():
                if (
                    isinstance(child, QWidget)
                    and child is not self
                    and child.isVisible()
                    and not child.isWindow()
                ):
                    part = seen.intersected(child.geometry())
                    if not part.isEmpty():
                        region = QRegion(part.translated(QPoint() - child.pos()))
                        child.render(
                            painter, part.topLeft() - seen.topLeft(), region, QWidget.RenderFlag.DrawChildren
                        )
            painter.translate(QPoint() - seen.topLeft())
            self._paint_ink(painter)
        return image

    def _paint_ink(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        # The pale edge sets the ink off from shading of any colour.
        for colour, width in ((faded(theme.colours.card, 0.8), 6), (theme.colours.warning, 3)):
            pen = QPen(colour, width * theme.scale, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
            for stroke in self.strokes:
                painter.strokePath(stroke, pen)

    def paintEvent(self, event: QPaintEvent) -> None:
        circle = QPainterPath()
        circle.addEllipse(self._circle())
        with QPainter(self) as painter:
            self._paint_ink(painter)
            if self.blank:
                painter.fillRect(self.rect(), BLACKOUT)
            elif self.tool == "spotlight":
                circle.addRect(self.rect())
                painter.fillPath(circle, faded(BLACKOUT, 0.55))
            elif self.tool == "magnifier":
                painter.setClipPath(circle)
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(self._circle(), self._lens)
                painter.setClipping(False)
                painter.strokePath(circle, QPen(theme.colours.text, 2 * theme.scale))
