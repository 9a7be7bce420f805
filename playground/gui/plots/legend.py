"""What the markers and shades of a plot stand for."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPaintEvent, QResizeEvent, QTransform
from PySide6.QtWidgets import QSizePolicy, QWidget

from playground.gui.plots.plot import Align, write
from playground.gui.theme import theme


def paint_marker(
    painter: QPainter, centre: QPointF, number: int, size: float, colour: QColor | None = None
) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour or theme.class_colour(number))
    painter.drawPath(QTransform(size, 0, 0, size, centre.x(), centre.y()).map(theme.class_marker(number)))


class Legend(QWidget):
    """Class markers, then a colour scale, then a note at the right. It wraps when they do not fit a line."""

    def __init__(self) -> None:
        super().__init__()
        self.classes: tuple[str, ...] = ()
        self.note = ""
        self._scale: tuple[str, np.ndarray, str] | None = None
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setAccessibleName("Legend")
        theme.changed.connect(self._fit)

    def show_key(
        self, classes: tuple[str, ...], note: str = "", scale: tuple[str, np.ndarray, str] | None = None
    ) -> None:
        """`scale` is the text for the low end, a lookup table, and the text for the high end."""
        self.classes, self.note, self._scale = classes, note, scale
        self.setAccessibleDescription(", ".join((*classes, note)))
        self._fit()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        self.setFixedHeight(round(max((box.bottom() for box in self._boxes(self.width())), default=0)))

    def _notes(self, width: int) -> list[str]:
        """The note, or its parts if it is longer than a line, or their words if they are."""
        advance = QFontMetricsF(theme.font("small")).horizontalAdvance
        if advance(self.note) + 1 <= width:
            return [self.note] * bool(self.note)
        lines = []
        for first, *words in map(str.split, filter(str.strip, self.note.split(" · "))):
            lines.append(first)
            for word in words:
                if advance(longer := f"{lines[-1]} {word}") + 1 <= width:
                    lines[-1] = longer
                else:
                    lines.append(word)
        return lines

    def _room_for_name(self, width: int) -> int:
        """A few classes may take a line each."""
        return max(theme.px(130), width - theme.px(17) if len(self.classes) <= 4 else 0)

    def _boxes(self, width: int) -> list[QRectF]:
        advance, line = QFontMetricsF(theme.font("caption")).horizontalAdvance, theme.px(19)
        widths = [min(advance(name), self._room_for_name(width)) + theme.px(17) for name in self.classes]
        if self._scale:
            widths.append(advance(self._scale[0] + self._scale[2]) + theme.px(82))
        small = QFontMetricsF(theme.font("small")).horizontalAdvance
        widths += [min(small(note) + 1, width) for note in self._notes(width)]
        boxes, x, y = [], 0.0, 0.0
        for needed in widths:
            if x and x + needed > width:
                x, y = 0, y + line
            boxes.append(QRectF(x, y, needed, line))
            x += needed + theme.px(14)
        return boxes

    def paintEvent(self, event: QPaintEvent) -> None:
        boxes, ink = iter(self._boxes(self.width())), theme.colours.text
        with QPainter(self) as painter:
            for (number, name), box in zip(enumerate(self.classes), boxes, strict=False):
                paint_marker(
                    painter, QPointF(box.left() + theme.px(6), box.center().y()), number, theme.px(10)
                )
                at = QPointF(box.left() + theme.px(17), box.center().y())
                write(painter, at, name, Align.AlignLeft, ink, "caption", self._room_for_name(self.width()))
            if self._scale:
                (low, table, high), box = self._scale, next(boxes)
                y, pixels = box.center().y(), table.tobytes()
                left = write(painter, QPointF(box.left(), y), low, Align.AlignLeft, ink, "caption").right()
                bar = QRectF(left + theme.px(6), y - theme.px(5), theme.px(70), theme.px(10))
                painter.drawImage(bar, QImage(pixels, len(table), 1, QImage.Format.Format_RGBA8888))
                write(painter, QPointF(box.right(), y), high, Align.AlignRight, ink, "caption")
            notes = self._notes(self.width())
            for note, box in zip(notes, boxes, strict=True):
                right = self.width() - 1 if len(notes) == 1 else box.right() - 1
                write(painter, QPointF(right, box.center().y()), note, Align.AlignRight, room=box.width())


class LayerKey(QWidget):
    """Layers' names in their colours, on one line. Of too many, some between the ends are left out."""

    def __init__(self) -> None:
        super().__init__()
        self.layers: list[int] = []
        self._last = 1
        self.setAccessibleName("Colours of the layers")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        theme.changed.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        return QSize(0, theme.px(18))

    def show_layers(self, layers: list[int], last: int) -> None:
        if (layers, last) != (self.layers, self._last):
            self.layers, self._last = layers, last
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        pitch = theme.px(78)
        count = min(len(self.layers), max(2, self.width() // pitch))
        with QPainter(self) as painter:
            painter.setFont(theme.font("small_strong"))
            for place, chosen in enumerate(np.linspace(0, len(self.layers) - 1, count).round().astype(int)):
                layer = self.layers[chosen]
                painter.setPen(theme.layer_colour(layer, self._last))
                name = "— output" if layer == self._last else f"— layer {layer}"
                painter.drawText(
                    QRectF(place * pitch, 0, pitch, self.height()), Qt.AlignmentFlag.AlignVCenter, name
                )
