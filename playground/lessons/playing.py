"""Plays a lesson without a display, for the numbers that it quotes and claims."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from playground.analysis.snapshot import WINDOW_DETAIL, Framing, Snapshot
from playground.data.dataset import load_dataset
from playground.lessons.lesson import Claim, Lesson, referred
from playground.lessons.measures import STUDY, measure
from playground.network.halting import Halt


class CheckedClaim(NamedTuple):
    step: int
    claim: Claim
    value: float

    @property
    def holds(self) -> bool:
        above, below = self.claim.above, self.claim.below
        return (
            not math.isnan(self.value)
            and (above is None or self.value > above)
            and (below is None or self.value < below)
        )

    def __str__(self) -> str:
        bounds = {"above": self.claim.above, "below": self.claim.below}
        wanted = " and ".join(f"{side} {bound:g}" for side, bound in bounds.items() if bound is not None)
        return (
            f"{'true ' if self.holds else 'FALSE'} step {self.step + 1}: {self.claim.says} "
            f"({self.value:.4g}, wanted {wanted})"
        )


class Rehearsal:
    """Each step is run when one of its numbers is first asked for."""

    def __init__(self, lesson: Lesson, seed: int | None = None) -> None:
        self.lesson = lesson
        self._experiments = [e if seed is None else e.edit("seed", seed) for e in lesson.experiments]
        self._snapshots: dict[int, Snapshot] = {}
        self._figures: dict[int, dict[str, float]] = {}

    def snapshot(self, step: int, halt: Halt | None = None) -> Snapshot:
        from playground.analysis.camera import Camera
        from playground.training.run import Run

        if step not in self._snapshots:
            run = Run(self._experiments[step], detail=WINDOW_DETAIL, halt=halt)
            run.advance(self.lesson.steps[step].steps_played)
            self._snapshots[step] = Camera().take(run, Framing(), moving=True)
        return self._snapshots[step]

    def has_classes(self, step: int) -> bool:
        experiment = self._experiments[step]
        return bool(load_dataset(experiment.data, experiment.seed).classes)

    def value(self, reference: str, step: int, halt: Halt | None = None) -> float:
        step, name = referred(reference, step)
        if name.startswith(STUDY) and (study := self.lesson.steps[step].study):
            if step not in self._figures:
                self._figures[step] = study.outcome(self._experiments[step], halt).figures
            return float(self._figures[step].get(name.removeprefix(STUDY), math.nan))
        return measure(self.snapshot(step, halt), name)

    def verdicts(self) -> Iterator[CheckedClaim]:
        for number, step in enumerate(self.lesson.steps):
            for claim in step.claims:
                value = self.value(claim.measure, number) - (
                    self.value(claim.less, number) if claim.less else 0
                )
                divisor = self.value(claim.over, number) if claim.over else 1
                yield CheckedClaim(number, claim, value / divisor if divisor else math.inf * value)
