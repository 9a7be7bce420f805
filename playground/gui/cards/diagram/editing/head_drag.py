"""Dragging one layer's heading onto a later one, which makes a residual."""

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from playground.gui.cards.diagram.editing.editor import MouseEditor
from playground.gui.cards.diagram.editing.gestures import Bypassing
from playground.gui.controls import Choice


class HeadDrag(QObject):
    """Watches the headings for a drag. A press stays a click until the pointer reaches another layer."""

    def __init__(self, diagram: MouseEditor) -> None:
        super().__init__(diagram)
        self._diagram = diagram
        self._source: int | None = None
        self._dragged = False

    def watch(self, *widgets: QWidget) -> None:
        for widget in widgets:
            widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent) or not isinstance(watched, QWidget):
            return False
        diagram = self._diagram
        point = QPointF(diagram.mapFromGlobal(watched.mapToGlobal(event.position())))
        layer, left = diagram.places.layer_near(point.x()), event.button() == Qt.MouseButton.LeftButton
        if event.type() == QEvent.Type.MouseButtonPress and left:
            self._source, self._dragged = layer, False
            return isinstance(watched, Choice)  # Its list would open and take the pointer.
        if self._source is None:
            return False
        if event.type() == QEvent.Type.MouseMove and event.buttons():
            if layer != self._source and not self._dragged:
                self._dragged, diagram.gesture = True, Bypassing(diagram, self._source)
            if self._dragged and diagram.gesture:
                diagram.gesture.move(point)
                diagram.update()
            return self._dragged
        if event.type() == QEvent.Type.MouseButtonRelease and left:
            self._source = None
            if self._dragged:
                diagram.finish_gesture()
                diagram.setFocus()
            elif isinstance(watched, Choice):
                watched.showPopup()
            return isinstance(watched, Choice)
        return False
