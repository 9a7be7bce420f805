"""Layouts whose spacing follows the theme's scale."""

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtWidgets import QApplication, QHBoxLayout, QLayout, QLayoutItem, QVBoxLayout, QWidget

from playground.gui.theme import theme

Margins = tuple[float, float, float, float]


def row(parent: QWidget | None = None, spacing: float = 6, margins: Margins = (0, 0, 0, 0)) -> QHBoxLayout:
    layout = QHBoxLayout(parent) if parent else QHBoxLayout()
    theme.space(layout, spacing, margins)
    return layout


def column(parent: QWidget | None = None, spacing: float = 6, margins: Margins = (0, 0, 0, 0)) -> QVBoxLayout:
    layout = QVBoxLayout(parent) if parent else QVBoxLayout()
    theme.space(layout, spacing, margins)
    return layout


class FlowLayout(QLayout):
    """Places widgets like words, starting a new line when one is full."""

    def __init__(self, parent: QWidget | None = None, spacing: float = 5) -> None:
        super().__init__(parent)
        self._items: list[QLayoutItem] = []
        theme.space(self, spacing)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation(0)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for _, place in self._places(width)), default=0)

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        for item, place in self._places(rect.width()):
            item.setGeometry(place.translated(rect.topLeft()))

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def minimumSize(self) -> QSize:
        size = QSize(0, 0)
        for item in self._items:
            size = size.expandedTo(item.minimumSize())
        return size

    def _places(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        places, x, y, line = [], 0, 0, 0
        for item in self._items:
            if item.isEmpty():
                continue
            size = item.sizeHint().boundedTo(QSize(max(width, item.minimumSize().width()), 10**6))
            if item.hasHeightForWidth():
                size.setHeight(item.heightForWidth(size.width()))
            if x and x + size.width() > width:
                x, y, line = 0, y + line + self.spacing(), 0
            places.append((item, QRect(QPoint(x, y), size)))
            x, line = x + size.width() + self.spacing(), max(line, size.height())
        heights: dict[int, int] = {}
        for _, place in places:
            heights[place.top()] = max(heights.get(place.top(), 0), place.height())
        return [(item, at.translated(0, (heights[at.top()] - at.height()) // 2)) for item, at in places]


class Room(QWidget):
    """A place whose size decides what stands in it."""

    rearranged = Signal()
    """Emitted when the room's size has changed, or something in it has come or gone."""

    def rearrange(self) -> None:
        self.rearranged.emit()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            # Not now: a layout is in the middle of placing its items, and Qt crashes if one is taken out.
            QApplication.postEvent(self, QEvent(QEvent.Type.LayoutRequest))
        elif event.type() == QEvent.Type.LayoutRequest:
            self.rearrange()
        return super().event(event)
