"""The numbers that a step's texts quote: from the live run, or from a rehearsal of another step."""

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from playground.gui.session.jobs import BackgroundJob
from playground.gui.session.kernels import Kernels
from playground.gui.session.player import Player
from playground.lessons.exercises import setting_at
from playground.lessons.lesson import Lesson, LessonStep, referred
from playground.lessons.measures import INFLUENCE, STUDY, is_of_landscape, is_setting, measure, written
from playground.lessons.playing import Rehearsal
from playground.network.halting import Halt
from playground.studies.knobs import value_label

if TYPE_CHECKING:
    from playground.gui.cards.compare.card import CompareCard

_UNKNOWN = "…"


class Quotes(QObject):
    arrived = Signal()
    """The rehearsed numbers are known."""

    def __init__(self, player: Player, compare: Callable[[], "CompareCard"], parent: QObject) -> None:
        super().__init__(parent)
        self._player, self._compare = player, compare
        self._lesson: Lesson | None = None
        self._index = 0
        self._rehearsed: dict[str, str] = {}
        self.truth: float | None = None
        """The number that the step's question asks for, once it is known."""
        self._job = BackgroundJob(self)
        self._job.done.connect(self._take)
        self._job.failed.connect(player.document.refuse)

    def turn_to(
        self, rehearsal: Rehearsal, index: int, step: LessonStep, ahead: bool, tells_truth: bool
    ) -> None:
        """Start rehearsing the numbers that a step quotes.

        With `ahead` the step's own numbers are rehearsed too, and with `tells_truth` its question's.
        """
        self._lesson, self._index = rehearsal.lesson, index
        self._rehearsed = {}
        self.truth = None
        others = [name for name in step.references if ahead or _needs_rehearsal(name, index)]
        asked = step.question.measure if step.question and tells_truth else None
        self._job.ask(partial(_rehearse, rehearsal, index, others, asked), urgent=True)

    def cancel(self) -> None:
        self._job.cancel()

    def rehearsed(self, reference: str) -> str:
        return self._rehearsed.get(reference, _UNKNOWN)

    def live(self, reference: str) -> str:
        """A measure of the live run, or of another step as the lesson has it."""
        step, name = referred(reference, self._index)
        lesson, snapshot, document = self._lesson, self._player.snapshot, self._player.document
        if lesson is None:
            return _UNKNOWN
        if is_setting(name):
            setting = setting_at(
                document.experiment if step == self._index else lesson.experiments[step], name
            )
            return _UNKNOWN if setting is ... else value_label(setting)
        if _needs_rehearsal(reference, self._index):
            return self.rehearsed(reference)
        if name.startswith(STUDY):
            value = (
                self._compare().figures_of(lesson.steps[step].study).get(name.removeprefix(STUDY), math.nan)
            )
        elif snapshot and snapshot.problem.experiment.unlabelled() == document.experiment.unlabelled():
            value = measure(snapshot, name)
        else:
            value = math.nan
        return written(name, value, bool(document.dataset.classes))

    def written_truth(self) -> str:
        question = self._lesson.steps[self._index].question if self._lesson else None
        if not (question and question.measure) or self.truth is None:
            return _UNKNOWN
        name = referred(question.measure, self._index)[1]
        return written(name, self.truth, bool(self._player.document.dataset.classes))

    def _take(self, found: tuple[dict[str, str], float | None]) -> None:
        self._rehearsed, self.truth = found
        self.arrived.emit()


def _needs_rehearsal(reference: str, index: int) -> bool:
    """Whether a number cannot be measured on the live run of the step at `index`."""
    step, name = referred(reference, index)
    return step != index or name.startswith(INFLUENCE) or is_of_landscape(name)


def _rehearse(
    rehearsal: Rehearsal, index: int, references: list[str], asked: str | None, halt: Halt
) -> tuple[dict[str, str], float | None]:
    if references or asked:
        Kernels.wait(halt)
    quotes = {}
    for reference in references:
        step, name = referred(reference, index)
        quotes[reference] = written(
            name, rehearsal.value(reference, index, halt), rehearsal.has_classes(step)
        )
    return quotes, rehearsal.value(asked, index, halt) if asked else None
