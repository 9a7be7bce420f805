"""Draws a card as a figure for the export dialog, in the same way as the export will."""

from functools import partial

from PySide6.QtCore import QObject, QSize, Signal

from playground.exchange.work import Work
from playground.gui.controls import Card
from playground.gui.exporting.figures import StandInJob, make_figure
from playground.gui.exporting.film import MakeStandIn, StandIn
from playground.gui.exporting.pictures import image_of
from playground.gui.session.player import Player


class FigurePreview(QObject):
    """One window off the screen serves for every size of a card, since making it takes a moment."""

    drawn = Signal(object)
    """A `QImage` of the figure that was last asked for."""

    def __init__(self, player: Player, stand_in: MakeStandIn, parent: QObject) -> None:
        super().__init__(parent)
        self._player = player
        self._make_stand_in = stand_in
        self._card: Card | None = None
        self._size = QSize()
        self._twin: StandIn | None = None
        self._job: StandInJob | None = None

    def ask(self, card: Card, size: QSize) -> None:
        self._size = size
        if card is not self._card:
            self.close()
            self._card = card
            self._player.with_run(Work.of, partial(self._open, card))
        elif self._twin:
            self._draw(self._twin)

    def close(self) -> None:
        self._stop_drawing()
        if self._twin:
            self._twin.part.window().close()
            self._twin.part.window().deleteLater()
        self._twin = None
        self._card = None

    def _open(self, card: Card, work: Work) -> None:
        if card is self._card and self._twin is None:
            self._twin = self._make_stand_in(work, card)
            self._draw(self._twin)

    def _draw(self, twin: StandIn) -> None:
        self._stop_drawing()
        make_figure(twin, self._size)
        ratio = twin.part.devicePixelRatioF()
        self._job = StandInJob(twin, lambda: self.drawn.emit(image_of(twin.part, ratio)))
        self._job.start()

    def _stop_drawing(self) -> None:
        if self._job:
            self._job.cancel()
            self._job.deleteLater()
        self._job = None
