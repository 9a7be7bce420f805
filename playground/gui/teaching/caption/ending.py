"""Keeps what a step says about the end of its run out of sight until the run has ended."""

from PySide6.QtCore import QObject, Signal

from playground.gui.cards.registry import Cards
from playground.gui.session.delay import Fade
from playground.gui.teaching.tutor import Tutor

_FADE_MILLISECONDS = 300


class Ending(QObject):
    """Hides a step's ending until its run has ended.

    Once shown, it stays for the rest of the step, also through a rewind.
    """

    faded = Signal(float)
    """The opacity that the ending's words and the callouts now have."""

    def __init__(self, tutor: Tutor, cards: Cards) -> None:
        super().__init__(tutor)
        self._tutor = tutor
        self._cards = cards
        self.is_awaited = False
        self.moves = False
        """Whether the words fade in."""
        self._fade = Fade(self, self.faded.emit, _FADE_MILLISECONDS)
        tutor.stepped.connect(self._begin)
        tutor.measured.connect(self._follow)

    def _begin(self) -> None:
        tutor = self._tutor
        self._fade.stop()
        # A challenge's text is its task, and its run has no one end.
        tells_result = bool(tutor.step and not tutor.step.goals and not tutor.waiting)
        self.is_awaited = tells_result and (tutor.player.playing or self._is_studying())
        self.faded.emit(0.0 if self.is_awaited else 1.0)

    def _is_studying(self) -> bool:
        step = self._tutor.step
        return bool(
            step and step.study and "compare" in self._cards.made and self._cards["compare"].is_running
        )

    def _has_ended(self) -> bool:
        tutor, player = self._tutor, self._tutor.player
        if tutor.step and tutor.step.study:
            return not self._is_studying()
        if tutor.changed_step or player.instant:
            return True
        snapshot = player.snapshot
        if player.playing or not (snapshot and player.is_current):
            return False
        # A lecturer pauses to talk, and a student to read.
        return bool(snapshot.state.stopped) or snapshot.number >= tutor.end or not tutor.presenting

    def _follow(self) -> None:
        if self.is_awaited and self._has_ended():
            self.is_awaited = False
            if self.moves:
                self._fade.begin()
            else:
                self.faded.emit(1.0)
