"""The racers' names beside their balls, large enough for the back row."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from playground.gui.cards.inspect.landscape.plots.colours import racer_colour
from playground.gui.measuring import Cut, width_of
from playground.gui.placer import LEFT, Place, Words, placing
from playground.gui.theme import theme

_LINE, _BALL, _INDENT, _GAP = 24, 14, 20, 18
"""In logical pixels."""


class RaceKey(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.names: tuple[str, ...] = ()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setAccessibleName("Racers")
        self.hide()
        theme.changed.connect(self._fit)

    def show_names(self, names: tuple[str, ...]) -> None:
        if names != self.names:
            self.names = names
            self.setAccessibleDescription(", ".join(names))
            self.setVisible(bool(names))
            self._fit()

    def least_size(self) -> QSize:
        return QSize(0, theme.px(_LINE))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        self.setFixedHeight(round(max((box.bottom() for box in self._boxes()), default=0)))
        self.update()

    def _boxes(self) -> list[QRectF]:
        """In centred lines."""
        lines: list[list[QRectF]] = []
        for name in self.names:
            width = min(width_of(name, "strong") + theme.px(_INDENT + 2), self.width())
            left = lines[-1][-1].right() + theme.px(_GAP) if lines else 0
            if not lines or left + width > self.width():
                lines.append([])
                left = 0
            lines[-1].append(QRectF(left, (len(lines) - 1) * theme.px(_LINE), width, theme.px(_LINE)))
        return [box.translated((self.width() - line[-1].right()) // 2, 0) for line in lines for box in line]

    def paintEvent(self, event: QPaintEvent) -> None:
        radius = _BALL * theme.scale / 2
        with QPainter(self) as painter, placing(self, painter) as placer:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for place, (name, box) in enumerate(zip(self.names, self._boxes(), strict=True)):
                painter.setBrush(racer_colour(place))
                painter.drawEllipse(QPointF(box.left() + radius + 1, box.center().y()), radius, radius)
                room = Place(box.adjusted(theme.px(_INDENT), 0, 0, 0), LEFT)
                placer.add(Words(name, room, racer_colour(place), "strong", cut=Cut.ElideRight))
