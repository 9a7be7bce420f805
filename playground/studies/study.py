"""What every study is: settings that turn an experiment into fits to compare, and into named numbers."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from time import perf_counter, sleep
from typing import TYPE_CHECKING

from playground.analysis.making.autoencoder.compression import Rebuilt, rebuild
from playground.analysis.making.generating import Generated, generated
from playground.analysis.plane import Plane
from playground.analysis.snapshot import Guesses, Picture
from playground.data.dataset import Dataset
from playground.experiment import Experiment
from playground.network.halting import Halt
from playground.network.losses import Loss
from playground.settings import Settings
from playground.training.heads import head_of
from playground.training.history import Curves

if TYPE_CHECKING:
    from playground.training.fit import Fit, NetworkFit
    from playground.training.record import Record
    from playground.training.run import Run

_STAGE_SECONDS = 0.012
_STAGE_GROWTH = 0.05


@dataclass(frozen=True, eq=False)
class Watch:
    """Who is waiting for a study. Without one that is `live`, only its end is reported, with no pictures."""

    halt: Halt = field(default_factory=Halt)
    live: bool = False
    frame: float = 0.0
    """The least time between stages, so that the eye can follow them."""
    plane: Plane | None = None
    target: int = 0

    def plane_for(self, dataset: Dataset) -> Plane | None:
        """The one that all fits share, unless the setting that is varied has moved these data out of it."""
        return self.plane and self.plane.suited_to(dataset)

    def picture(self, fit: NetworkFit, moving: bool) -> Picture | Guesses | Generated | Rebuilt | None:
        from playground.analysis.camera import ensemble_grid

        if self.live and fit.problem.dataset.pairs:
            return generated(fit, moving=moving, halt=self.halt)
        if self.live and fit.problem.dataset.learn == "inputs":
            return rebuild(fit, self.halt)
        if (plane := self.plane_for(fit.problem.dataset)) is None:
            return self.guesses(fit, fit.problem.dataset)
        return ensemble_grid(fit, plane, moving, self.target, self.halt)

    def guesses(self, fit: Fit, dataset: Dataset) -> Guesses | None:
        """An image classifier's guesses, whose confusion matrix is shown since images have no plane."""
        from playground.analysis.camera import classify_rows

        return (
            classify_rows(fit, dataset, self.halt)
            if self.live and dataset.image and dataset.classes
            else None
        )


@dataclass(frozen=True, eq=False)
class Entry:
    """One fit among those compared."""

    label: str
    dataset: Dataset
    figures: dict[str, float]
    """The fit's named numbers, which include `error` and `loss` on the judged rows."""
    picture: Picture | Guesses | Generated | Rebuilt | None = None
    curves: Curves | None = None
    experiment: Experiment | None = None
    """What to open in Train, if it is a network."""
    record: Record | None = None


def losses_of(entries: Iterable[Entry]) -> list[Loss]:
    """The loss of each entry that is a network."""
    return [head_of(entry.experiment, entry.dataset).loss for entry in entries if entry.experiment]


@dataclass(frozen=True, eq=False)
class Outcome:
    """The results of a study so far."""

    done: float
    """The share of the study that is done, from 0 to 1. Only the last outcome has 1."""
    figures: dict[str, float]
    entries: tuple[Entry, ...] = ()


class Study(Settings):
    def outcomes(self, experiment: Experiment, watch: Watch) -> Iterator[Outcome]:
        """Carry out the study. Raises `Interrupted` once the watch's halt is set."""
        raise NotImplementedError

    def outcome(self, experiment: Experiment, halt: Halt | None = None) -> Outcome:
        return deque(self.outcomes(experiment, Watch(halt or Halt())), maxlen=1)[0]


def stages(advance: Callable[[float], float], watch: Watch, least: float = 1) -> Iterator[float]:
    """Call `advance` with a growing budget until it returns 1, and yield each share that it returns.

    The budget grows slowly at first, where things happen, and never by more than a frame's work.
    """
    budget, stride, share = 0.0, least if watch.live else math.inf, 0.0
    quickest, ended = math.inf, perf_counter()
    while share < 1:
        budget, started = budget + stride, perf_counter()
        share = advance(budget)
        took = max(perf_counter() - started, 1e-6)
        quickest = min(quickest, took)  # Shorter stages would not save this much.
        allowed, ended = quickest + max(_STAGE_SECONDS, 0.6 * (started - ended)), perf_counter()
        stride = max(least, min(_STAGE_GROWTH * budget, stride * allowed / took))
        yield share
        sleep(max(0, started + watch.frame - perf_counter()) if share < 1 else 0)


def advance_run(run: Run, budget: float) -> float:
    """Train up to a step, but not past `training.steps`. Returns the share of the run that is done."""
    steps = run.experiment.training.steps
    run.advance(max(0, int(min(budget, steps)) - run.number))
    if run.experiment.ensemble.in_rounds:
        steps = min(steps, run.experiment.get("ensemble.size"))
    return 1.0 if run.stopped else run.number / steps


def trained(experiment: Experiment, halt: Halt, dataset: Dataset | None = None) -> Run:
    from playground.training.run import Run

    run = Run(experiment, detail=0, dataset=dataset, halt=halt)
    advance_run(run, math.inf)
    return run


def alone(experiment: Experiment) -> Experiment:
    return experiment.edit("ensemble", "single")
