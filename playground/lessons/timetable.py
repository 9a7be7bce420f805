"""When each step of training is shown, so that a lesson's time is spent where the picture changes."""

from __future__ import annotations

import math
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from playground.lessons.runs import StepRun
from playground.network.halting import Halt

if TYPE_CHECKING:
    from playground.training.run import Run

_LONGEST_RUN = 8.0
_LONGEST_STEP = 0.5
"""The longest time for a run and for one step, in seconds. A longer step would look like a pause."""
_EVEN_SHARE = 0.2
"""The share of the time that passes evenly over the steps, so that a plateau is seen as one."""
_FEW_STEPS = 6
"""A run of up to this many steps shows each for the longest time."""
_MOST_ROWS = 200
_DECADES = 4
"""A loss that has fallen by more than this has left the part of its plot that the eye follows."""
_REACH = 2
"""Change is measured over this many looks to either side, so that the jitter of minibatches counts less."""
_FIRST_ESTIMATE = 0.3
"""Seconds of looking ahead, after which the time for the whole run can be told."""


class Looks(NamedTuple):
    """What the picture showed at some steps of a run. Each array has a row for each look."""

    steps: np.ndarray
    outputs: np.ndarray
    """The predictions for some rows of the data: probabilities, or targets in units of their spread."""
    losses: np.ndarray
    """The decimal logarithm of the loss for each kind of row, as the curves are drawn."""


class Timetable(NamedTuple):
    steps: np.ndarray
    seconds: np.ndarray
    """The time at which each of `steps` is due. Between them, time passes evenly."""

    def speed(self, number: int, frame: float) -> float | None:
        """Steps a second, over the next `frame` seconds. None outside the timetable."""
        if not self.steps[0] <= number < self.steps[-1]:
            return None
        now = float(np.interp(number, self.steps, self.seconds))
        then = min(now + frame, self.seconds[-1])
        return (float(np.interp(then, self.seconds, self.steps)) - number) / (then - now)


def look_ahead(step_run: StepRun, halt: Halt, patience: float = math.inf) -> Looks | None:
    """Train a run of its own to the step's end. None if that would take more than `patience` seconds."""
    run = step_run.started(halt)
    started, first = perf_counter(), run.number
    run.detail = 0
    points = run.problem.dataset.points
    points = points[:: -(-len(points) // _MOST_ROWS)]
    looks = [_look(run, points, halt)]
    while (done := run.number - first) < step_run.train and not run.state.stopped:
        elapsed = perf_counter() - started
        if elapsed > patience or (elapsed > _FIRST_ESTIMATE and _is_hopeless(run, first, step_run, patience)):
            return None
        gap = max(1, min(done // 8, step_run.train // 50))
        run.advance(min(gap, step_run.train - done))
        if run.number > looks[-1][0]:
            looks.append(_look(run, points, halt))
    steps, outputs, losses = (np.array(column) for column in zip(*looks, strict=True))
    return Looks(steps, outputs, np.maximum(losses, losses[0].max() - _DECADES))


def _is_hopeless(run: Run, first: int, step_run: StepRun, patience: float) -> bool:
    """Whether training alone would take several times the patience. Early steps are the slowest."""
    return run.number > first and run.state.seconds / run.number * step_run.train > 3 * patience


def _look(run: Run, points: np.ndarray, halt: Halt) -> tuple[int, np.ndarray, np.ndarray]:
    dataset = run.problem.dataset
    with np.errstate(all="ignore"):
        outputs = run.fit.predict(points, halt)
        if not dataset.classes:  # A fit that has left the plot no longer changes the picture.
            centre, spread = dataset.targets.mean(axis=0), dataset.targets.std(axis=0) + 1e-12
            outputs = ((outputs - centre) / spread).clip(-4, 4)
        losses = np.log10(np.clip(list(run.measures(passing=True).loss.values()), 1e-30, 1e30))
    return run.number, np.nan_to_num(outputs).ravel(), np.nan_to_num(losses, nan=30)


def changes(looks: Looks) -> np.ndarray:
    """The share of all change between each look and the next. The fit and the curves count alike."""
    places = np.arange(len(looks.steps) - 1)
    total = np.zeros(len(places))
    for values in (looks.outputs, looks.losses):
        direct = np.abs(np.diff(values, axis=0)).mean(axis=1)
        low, high = np.maximum(places - _REACH, 0), np.minimum(places + 1 + _REACH, len(places))
        travelled = np.concatenate([[0], direct.cumsum()])
        net = np.abs(values[high] - values[low]).mean(axis=1)
        # Movement that comes back to where it began is worth a fifth of movement that leads somewhere.
        moved = direct * (0.2 + 0.8 * net / (travelled[high] - travelled[low] + 1e-30))
        total += moved / max(moved.sum(), 0.01)  # What hardly moves at all is not magnified.
    return total / total.sum() if total.sum() > 0 else np.diff(looks.steps) / np.ptp(looks.steps)


def timetable(looks: Looks) -> Timetable | None:
    """The timetable of a run, about as long as free play's automatic pace takes. None if it takes no step."""
    if len(looks.steps) < 2:
        return None
    gaps, count = np.diff(looks.steps), int(np.ptp(looks.steps))
    whole = min(math.log(1 + 0.15 * count) / 0.6, _LONGEST_RUN)
    moving = np.minimum((1 - _EVEN_SHARE) * whole * changes(looks), _LONGEST_STEP * gaps)
    # Each of a few steps gets the longest time, and that allowance fades quickly for longer runs.
    for_few = _LONGEST_STEP * _FEW_STEPS * (_FEW_STEPS / count) ** 2
    even = max(moving.sum() * _EVEN_SHARE / (1 - _EVEN_SHARE), for_few)
    seconds = np.minimum(moving + even * gaps / count, _LONGEST_STEP * gaps)
    return Timetable(looks.steps, np.concatenate([[0], seconds.cumsum()]))
