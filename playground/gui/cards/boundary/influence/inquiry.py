"""Trains the networks for the run in view, and reads them, both off the window's thread."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from playground.analysis.plane import Plane
from playground.analysis.snapshot import Picture, Snapshot
from playground.gui.session.delay import Delay
from playground.gui.session.jobs import BackgroundJob
from playground.network.halting import Halt

if TYPE_CHECKING:  # They import numba, which takes longer than opening the window.
    from playground.studies.influence.reading import RowInfluences
    from playground.studies.influence.replay import Replay
    from playground.studies.influence.retraining import Retrained

Stage = Literal["idle", "training", "cancelled", "refused", "trained"]

_REST = 60
"""Milliseconds for which a run must stand still, so that a drag of a slider starts no trainings."""
_PROGRESS = 150


class Question(NamedTuple):
    point: tuple[float, ...] | None
    """A value for every input. Without it, each row is asked about at its own place."""
    target: int
    row: int | None
    plane: Plane | None
    """The plane over which the fit without `row` is pictured."""


class Answer(NamedTuple):
    question: Question
    reading: RowInfluences
    picture: Picture | None


class Inquiry(QObject):
    """Measures influence in the background. Its `answer` is always for the run it was last asked about."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.stage: Stage = "idle"
        self.answer: Answer | None = None
        self.refusal = ""
        self.done = self.total = 0
        """How many rows have been trained without, and how many there are."""
        self._replay: Replay | None = None
        self._retrained: Retrained | None = None
        self._question: Question | None = None
        self._counts = [0]
        """The count of progress.

        Each training has a list of its own, so that one that was halted cannot count for the next.
        """
        self._training = BackgroundJob(self)
        self._reading = BackgroundJob(self)
        self._rest = Delay(self, self._train, _REST)
        self._ticker = QTimer(self, interval=_PROGRESS)
        self._ticker.timeout.connect(self._tick)
        self._training.done.connect(self._take_networks)
        self._reading.done.connect(self._take_answer)
        for job in (self._training, self._reading):
            job.failed.connect(self._refuse)

    def ask(self, snapshot: Snapshot, question: Question) -> None:
        from playground.studies.influence.replay import Replay

        replay = Replay.of_snapshot(snapshot)
        if self._replay is None or replay.key != self._replay.key:
            self.rest()
            self._replay = replay
            self._retrained = None
            self.stage = "idle"
        is_new, self._question = question != self._question, question
        if self.stage == "idle":
            self.start()
        elif self.stage == "trained" and is_new:
            self._read()

    def rest(self) -> None:
        """Stop working, and drop the answer. Finished networks are kept in case the same run comes back."""
        self._halt()
        self._question = self.answer = None
        if self.stage == "training":
            self.stage = "idle"

    def start(self) -> None:
        assert self._replay
        self.stage = "training"
        self.done = 0
        self.total = len(self._replay.dataset.train)
        self._rest.start()

    def cancel(self) -> None:
        self._halt()
        self.stage = "cancelled"

    def _halt(self) -> None:
        for timer in (self._rest, self._ticker):
            timer.stop()
        for job in (self._training, self._reading):
            job.cancel()

    def _train(self) -> None:
        from playground.studies.influence.retraining import retrain_within_limits

        replay = self._replay
        assert replay
        self._counts = counts = [0]
        self._training.ask(lambda halt: retrain_within_limits(replay, halt, counts.append), urgent=True)
        self._ticker.start()

    def _tick(self) -> None:
        self.done = self._counts[-1]
        self.changed.emit()

    def _take_networks(self, retrained: Retrained) -> None:
        self._ticker.stop()
        self._retrained = retrained
        self.done = self.total
        self.stage = "trained"
        self._read()

    def _read(self) -> None:
        assert self._retrained and self._question
        self._reading.ask(partial(_answer, self._retrained, self._question))

    def _take_answer(self, answer: Answer) -> None:
        self.answer = answer
        self.changed.emit()

    def _refuse(self, reason: str) -> None:
        self.rest()
        self.stage = "refused"
        self.refusal = reason
        self.changed.emit()


def _answer(retrained: Retrained, question: Question, halt: Halt) -> Answer:
    from playground.analysis.camera import ensemble_grid
    from playground.studies.influence.reading import read_influence

    point = None if question.point is None else np.array(question.point)
    reading = read_influence(retrained, point, question.target, halt)
    place = reading.place_of(question.row)
    fit = None if place is None else retrained.without[place]
    picture = ensemble_grid(fit, question.plane, False, None, halt) if fit and question.plane else None
    return Answer(question, reading, picture)
