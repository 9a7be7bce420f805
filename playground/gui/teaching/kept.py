"""The runs of other steps that a step keeps beside its own, or goes on from."""

from typing import TYPE_CHECKING

from playground.gui.session.worker import Kernels
from playground.lessons.lesson import LessonStep
from playground.lessons.playing import Rehearsal
from playground.lessons.runs import StepRun
from playground.network.halting import Halt
from playground.studies.study import Entry

if TYPE_CHECKING:
    from playground.gui.cards.compare.card import CompareCard


def kept_runs(rehearsal: Rehearsal, numbers: tuple[int, ...], halt: Halt) -> list[Entry]:
    from playground.gui.cards.compare.race import entry_of

    if numbers:
        Kernels.wait(halt)
    steps = {number: rehearsal.lesson.steps[number - 1] for number in numbers}
    return [
        entry_of(step.label or step.title or f"Step {number}", rehearsal.snapshot(number - 1, halt))
        for number, step in steps.items()
    ]


def finish_ahead(step_run: StepRun, halt: Halt) -> None:
    """Train a step's run in the background, so that the step that goes on from it starts at once."""
    Kernels.wait(halt)
    step_run.finished(halt)


def show_kept(card: "CompareCard", step: LessonStep | None, entries: list[Entry] | None) -> None:
    """Without entries, the page goes back to the user's pins."""
    page = card.page("pins")
    page.kept = None if entries is None else entries + page.pins * bool(step and step.pinned)
    page.own_label = step.label if step and entries is not None else ""
    page.redraw()
