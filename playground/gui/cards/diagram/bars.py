"""The size of each layer's gradient, as a bar on a logarithmic scale under its column."""

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from playground.gui.cards.diagram.scene import Selection
from playground.gui.cards.diagram.view import Diagram
from playground.gui.controls import set_tooltip
from playground.gui.theme import theme
from playground.rounding import narrow_number

LINE = 15
LEAST_DECADES = 6


def bar_lengths(sizes: np.ndarray) -> np.ndarray:
    """From 0 to 1. The scale is 1e-6 to 1, and widens in steps of three decades to hold every layer."""
    known = np.isfinite(sizes) & (sizes > 0)
    decades = np.log10(sizes[known])
    low = min(-LEAST_DECADES, 3 * np.floor((decades.min(initial=0) - 0.3) / 3))
    high = 3 * np.ceil(decades.max(initial=0) / 3)
    lengths = np.zeros(len(sizes))
    lengths[known] = (decades - low) / (high - low)
    return lengths


class GradientBars(QWidget):
    """As wide as the diagram, and directly below it. Bars stand upright where columns are close."""

    def __init__(self, diagram: Diagram) -> None:
        super().__init__()
        self._diagram = diagram
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName("Gradient size by layer")
        set_tooltip(
            self,
            "Gradient size: the root mean square of the loss's gradient over the links into each layer. "
            "The bars have a logarithmic scale.",
        )
        diagram.refreshed.connect(self.update)
        diagram.laid_out.connect(self.update)
        theme.changed.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        return QSize(0, theme.px(2 * LINE))

    def figures(self) -> list[str]:
        """For layers 1 and up."""
        return [_figure(size) for size in self._sizes()]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._diagram.select(Selection(layer=self._diagram.places.layer_near(event.position().x())))

    def paintEvent(self, event: QPaintEvent) -> None:
        places, last, line = self._diagram.places, self._diagram.scene.last, self.height() / 2
        lengths, figures = bar_lengths(self._sizes()), self.figures()
        upright = places.spacing < theme.px(56)
        edge = places.extent[0] - places.viewpoint.x
        width = min(places.spacing * 0.7, theme.px(16 if upright else 104), 2 * (edge - places.x[-1]))
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colours.card)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            taken = self._paint_caption(painter, upright, places.x[1] - width / 2)
            painter.setFont(theme.font("small_strong"))
            room = painter.fontMetrics().horizontalAdvance("0.0000") + theme.px(10)
            free_until = np.inf
            for layer in reversed(np.flatnonzero(places.visible[1:]) + 1):
                colour, x = theme.layer_colour(layer, last), places.x[layer]
                _paint_bar(
                    painter, QRectF(x - width / 2, 0, width, line), lengths[layer - 1], colour, upright
                )
                left = min(x - room / 2, edge - room)
                if taken <= left <= free_until - room:
                    painter.setPen(colour)
                    painter.drawText(
                        QRectF(left, line, room, line), Qt.AlignmentFlag.AlignCenter, figures[layer - 1]
                    )
                    free_until = left

    def _sizes(self) -> np.ndarray:
        scene = self._diagram.scene
        return (
            np.asarray(scene.snapshot.gradient_sizes, float)
            if scene.snapshot
            else np.full(scene.last, np.nan)
        )

    def _paint_caption(self, painter: QPainter, upright: bool, room: float) -> float:
        """Returns where the figures may begin."""
        painter.setFont(theme.font("small"))
        painter.setPen(theme.colours.muted)
        advance, line = painter.fontMetrics().horizontalAdvance, self.height() / 2
        if not upright and room >= advance("Gradient") + theme.px(4):
            fits = room >= advance("Gradient size") + theme.px(6)
            painter.drawText(self.rect(), "Gradient size\nlog scale" if fits else "Gradient\nsize")
            return 0
        painter.drawText(QRectF(0, line, self.width(), line), Qt.AlignmentFlag.AlignVCenter, "Gradient size")
        return advance("Gradient size")


def _figure(size: float) -> str:
    return narrow_number(size, 1 if size < 1e-3 or size >= 1e5 else 2)


def _paint_bar(painter: QPainter, cell: QRectF, length: float, colour: QColor, upright: bool) -> None:
    if upright:
        track, radius = cell, min(theme.px(2), cell.width() / 4)
        bar = track.adjusted(0, track.height() * (1 - length), 0, 0)
    else:
        track, radius = cell.adjusted(0, 3.5 * theme.scale, 0, -3.5 * theme.scale), theme.px(4)
        bar = track.adjusted(0, 0, -track.width() * (1 - length), 0)
    painter.setPen(Qt.PenStyle.NoPen)
    for rect, fill in ((track, theme.colours.well), (bar, colour)):
        painter.setBrush(fill)
        painter.drawRoundedRect(rect, radius, radius)
