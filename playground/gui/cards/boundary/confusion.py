"""How often each class is taken for each other."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from playground.gui.plots.plot import Align, write
from playground.gui.theme import mix, theme


class Confusion(QWidget):
    """A row for each true class and a column for each predicted one."""

    def __init__(self) -> None:
        super().__init__()
        self.counts = np.zeros((0, 0), int)
        self._classes: tuple[str, ...] = ()
        self._role = ""
        self.setAccessibleName("Confusion matrix")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def show_counts(self, counts: np.ndarray, classes: tuple[str, ...], role: str) -> None:
        resized = len(counts) != len(self.counts)
        self.counts, self._classes, self._role = counts, classes, role
        if resized:
            self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(
            theme.px(200), theme.px(36 + max(2, len(self.counts)) * (22 if len(self.counts) < 7 else 16))
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        size, colours = len(self.counts), theme.colours
        if not size:
            return
        metrics, gap = QFontMetricsF(theme.font("small")), theme.px(6)
        labels = (
            min(max(map(metrics.horizontalAdvance, (*self._classes, "true"))), self.width() / 4) + gap + 1
        )
        top = 2 * metrics.height() + gap / 2
        width = min((self.width() - labels) / size, theme.px(80))
        height, left = min((self.height() - top) / size, width), (self.width() + labels - width * size) / 2
        with QPainter(self) as painter:
            heading = f"predicted class of the {self._role} rows"
            heading = heading if metrics.horizontalAdvance(heading) <= width * size else "predicted"
            write(painter, QPointF(left + width * size / 2, metrics.height() / 2), heading)
            write(painter, QPointF(left - gap, top - metrics.height() / 2), "true", Align.AlignRight)
            # In cells too low for text, the shades speak alone and only some classes are named.
            stride = math.ceil(0.8 * metrics.height() / max(height, 1))
            for i, name in enumerate(self._classes):
                y, total = top + i * height, max(1, self.counts[i].sum())
                if i % stride == 0 and y + (height + metrics.capHeight()) / 2 <= self.height():
                    at = QPointF(left - gap, y + height / 2)
                    write(painter, at, name, Align.AlignRight, colours.text, room=labels - gap)
                    at = QPointF(left + (i + 0.5) * width, top - metrics.height() / 2 - 1)
                    write(painter, at, name, colour=colours.text, room=width * stride - 2)
                for j, count in enumerate(self.counts[i].tolist()):
                    cell = QRectF(left + j * width, y, width, height).adjusted(0.5, 0.5, -0.5, -0.5)
                    ink = colours.accent if i == j else colours.warning
                    painter.fillRect(cell, mix(colours.well, ink, 0.32 * (count / total) ** 0.4))
                    if stride == 1 and (count or size < 7):
                        shade = colours.text if count else None
                        write(painter, cell.center(), f"{count:,}", colour=shade, room=width, whole=True)
