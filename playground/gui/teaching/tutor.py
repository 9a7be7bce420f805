"""Takes the window through a lesson."""

import math
from functools import partial
from typing import cast

from PySide6.QtCore import QObject, Qt, Signal

from playground.gui.cards.compare.card import CompareCard
from playground.gui.cards.registry import Cards
from playground.gui.session.delay import Delay
from playground.gui.session.jobs import BackgroundJob
from playground.gui.session.session import Session
from playground.gui.session.worker import Kernels
from playground.lessons.files import course, load_lesson
from playground.lessons.lesson import Lesson, LessonStep, referred
from playground.lessons.measures import STUDY, measure, written
from playground.lessons.playing import Rehearsal
from playground.network.halting import Halt


class Tutor(QObject):
    stepped = Signal()
    """Another step is shown, or the lesson has begun or ended."""
    measured = Signal()
    """`quote` has new numbers."""

    def __init__(self, session: Session, cards: Cards) -> None:
        super().__init__(cards)
        self.session, self._cards = session, cards
        self.player = player = session.player
        self.lesson: Lesson | None = None
        self.index = 0
        self._place: int | None = None
        """The lesson's place in the shipped course."""
        self._recalled: dict[str, str] = {}
        self._pace_before: float | None = None
        self._job = BackgroundJob(self)
        self._job.done.connect(self._recall)
        self._job.failed.connect(player.document.refuse)
        # Numbers that changed at every frame could not be read.
        self._timer = Delay(self, self.measured.emit, 250)
        player.shown.connect(self._follow)

    @property
    def step(self) -> LessonStep | None:
        return self.lesson.steps[self.index] if self.lesson else None

    @property
    def heading(self) -> str:
        number = "" if self._place is None else f"{course()[self._place].number}. "
        return number + self.lesson.title if self.lesson else ""

    def open(self, lesson: Lesson, index: int = 0) -> None:
        if self.lesson is None:
            self._pace_before = self.player.pace
        titles = [(listing.title, listing.summary) for listing in course()]
        key = (lesson.title, lesson.summary)
        self.lesson, self._place, self._rehearsal = (
            lesson,
            titles.index(key) if key in titles else None,
            Rehearsal(lesson),
        )
        self.go_to(index % len(lesson.steps))

    def leave(self) -> None:
        """The experiment stays, to play with."""
        if self.lesson:
            self.lesson = None
            self._job.cancel()
            self.player.set_pace(self._pace_before)
            self.session.view.restore(self.session.view.value.edit("enlarged", None))
            self.stepped.emit()

    def can_move(self, by: int) -> bool:
        within = self.lesson is not None and 0 <= self.index + by < len(self.lesson.steps)
        return within or (
            self.lesson is not None and self._place is not None and 0 <= self._place + by < len(course())
        )

    def move(self, by: int) -> None:
        """One step on or back. In the shipped course, that may be into the next lesson."""
        if self.lesson and 0 <= self.index + by < len(self.lesson.steps):
            self.go_to(self.index + by)
        elif self.can_move(by) and self._place is not None:
            self.open(load_lesson(course()[self._place + by].name), min(by, 0))

    def upcoming(self) -> str:
        if self.lesson and self.index + 1 < len(self.lesson.steps):
            return self.lesson.steps[self.index + 1].title
        if self._place is not None and self.can_move(1):
            return f"Lesson {course()[self._place + 1].number}: {course()[self._place + 1].title}"
        return "The end"

    def restore(self) -> None:
        """Undo whatever the user has changed, and play the step again."""
        if self.lesson:
            self.go_to(self.index)

    def go_to(self, index: int) -> None:
        assert self.lesson
        self.index, self._recalled, player = index, {}, self.player
        step, experiment = self.lesson.steps[index], self.lesson.experiments[index]
        player.set_instant(False)
        player.pause()
        if player.document.open(experiment, f"Step {index + 1} of {self.lesson.title}", in_lesson=True):
            player.set_pace(step.pace)
            view = self.session.view
            view.assign(step.shown("present" if view.value.mode == "present" else "lesson"))
            if step.study:
                self._compare.run_again()
                self._compare.progressed.connect(self._follow_study, Qt.ConnectionType.UniqueConnection)
            if step.steps_played:
                player.play(step.steps_played)
        others = [name for name in step.references if referred(name, index)[0] != index]
        self._job.ask(partial(_rehearse, self._rehearsal, index, others), urgent=True)
        self.stepped.emit()

    def quote(self, reference: str) -> str:
        """A measure of the live run, or of another step as the lesson has it."""
        step, name = referred(reference, self.index)
        snapshot, document = self.player.snapshot, self.player.document
        if step != self.index:
            return self._recalled.get(reference, "…")
        if name.startswith(STUDY):
            value = self._compare.figures_of(self.step.study if self.step else None).get(
                name.removeprefix(STUDY), math.nan
            )
            return written(name, value, bool(document.dataset.classes))
        current = snapshot is not None and snapshot.problem.experiment == document.experiment
        value = measure(snapshot, name) if snapshot and current else math.nan
        return written(name, value, bool(document.dataset.classes))

    @property
    def _compare(self) -> CompareCard:
        return cast(CompareCard, self._cards["compare"])

    def _follow_study(self) -> None:
        if self.lesson and not self._timer.isActive():
            self._timer.start()

    def _recall(self, quotes: dict[str, str]) -> None:
        self._recalled = quotes
        self.measured.emit()

    def _follow(self) -> None:
        if self.lesson and not self.player.playing:
            self._timer.stop()
            self.measured.emit()
        elif self.lesson and not self._timer.isActive():
            self._timer.start()


def _rehearse(rehearsal: Rehearsal, index: int, references: list[str], halt: Halt) -> dict[str, str]:
    while references and not Kernels.ready.wait(0.02):
        halt.check()
    quotes = {}
    for reference in references:
        step, name = referred(reference, index)
        quotes[reference] = written(
            name, rehearsal.value(reference, index, halt), rehearsal.has_classes(step)
        )
    return quotes
