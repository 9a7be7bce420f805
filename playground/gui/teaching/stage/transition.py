"""Makes one step flow into the next: what stays moves to its new place, and what is new fades in."""

from PySide6.QtCore import QEasingCurve, QEvent, QObject, QPoint, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QApplication, QWidget

from playground.gui.session.delay import Fade
from playground.gui.session.player import Player
from playground.gui.theme import theme
from playground.gui.workspaces.stage import Stage

MILLISECONDS = 360
_MOVING = 0.55
"""The share of that time in which the old pictures move. In the rest, the new step fades in over them."""
_LONGEST_SETUP = 0.3
"""Seconds for which the run waits while the next step is set."""
_EASING = QEasingCurve(QEasingCurve.Type.InOutCubic)


def _places(stage: Stage) -> dict[str, QRect]:
    """The rectangle of each card, by name. The data rail is not a picture, and fades as the words do."""
    cards = (card for card in stage.shown_cards() if card is not stage.rail)
    return {card.name: QRect(card.mapTo(stage, QPoint()), card.size()) for card in cards}


def _finish_layouts() -> None:
    for _ in range(3):  # Each level of layouts asks the one above it.
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


class Transition(QWidget):
    """Covers the stage with still pictures, so that a frame costs the same whatever the cards show."""

    def __init__(self, stage: Stage, player: Player) -> None:
        super().__init__(stage.window())
        self._stage = stage
        self._player = player
        self.moves = False
        """Whether steps are animated. If not, a step simply takes the place of the one before."""
        self._share = 0.0
        self._old, self._new = QPixmap(), QPixmap()
        self._from: dict[str, QRect] = {}
        self._to: dict[str, QRect] = {}
        self._fade = Fade(self, self._advance, MILLISECONDS)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.hide()
        self._is_seen = False
        """Whether the stage has been painted since it was shown. Nothing flows from a hidden step."""
        stage.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Paint, QEvent.Type.Hide):
            self._is_seen = event.type() == QEvent.Type.Paint
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Hide) and self.isVisible():
            self._stop()
        return False

    def begin(self) -> None:
        """Keep the picture of the step that is being left."""
        self._stop()
        if self.moves and self._is_seen and self._stage.property("staged"):
            _finish_layouts()
            self._old = self._stage.grab()
            self._from = _places(self._stage)
            self.setGeometry(self._stage.geometry())
            self._player.wait(_LONGEST_SETUP)

    def aim(self) -> None:
        """Start toward the step that has just been set. Its run waits, so that none of it is missed."""
        if self._old.isNull():
            return
        _finish_layouts()
        shift = self._stage.pos() - self.pos()
        self._to = {name: place.translated(shift) for name, place in _places(self._stage).items()}
        self._player.wait(MILLISECONDS / 1000)
        self._stage.stackUnder(self)
        self.show()
        self._fade.begin()

    def _stop(self) -> None:
        self._fade.stop()
        self.hide()
        self._old, self._new = QPixmap(), QPixmap()

    def _advance(self, share: float) -> None:
        self._share = share
        if share == 1:
            self._stop()
            return
        if share > _MOVING and self._new.isNull():
            self._new = self._stage.grab()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        moved = _EASING.valueForProgress(min(1.0, self._share / _MOVING))
        staying = [name for name in self._from if name in self._to]
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colours.card)
            if moved < 1:
                painter.setOpacity(1 - moved)
                painter.drawPixmap(0, 0, self._old)
                painter.setOpacity(1)
                for name in staying:
                    painter.fillRect(self._from[name], theme.colours.card)
            for name in staying:
                self._paint_card(painter, QRectF(self._from[name]), QRectF(self._to[name]), moved)
            if not self._new.isNull():
                painter.setOpacity((self._share - _MOVING) / (1 - _MOVING))
                painter.drawPixmap(self._stage.pos() - self.pos(), self._new)

    def _paint_card(self, painter: QPainter, start: QRectF, end: QRectF, moved: float) -> None:
        """A card's old picture on its way. It keeps its shape, so that a circle stays round."""
        final = min(end.width() / start.width(), end.height() / start.height())
        place = QRectF(start.topLeft(), QSizeF(start.size() * (1 + (final - 1) * moved)))
        place.moveCenter(start.center() + (end.center() - start.center()) * moved)
        ratio = self._old.devicePixelRatio()
        painter.drawPixmap(place, self._old, QRectF(start.topLeft() * ratio, start.size() * ratio))
