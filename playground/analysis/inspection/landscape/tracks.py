"""The way that a run has come, step by step, and broken wherever an edit moved the weights."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from playground.analysis.snapshot import Snapshot
from playground.experiment import Experiment
from playground.network.halting import Halt
from playground.training.change import Change
from playground.training.problem import Problem
from playground.training.state import State

if TYPE_CHECKING:  # It imports numba, which the window does not wait for.
    from playground.training.learners.single import SingleLearner

MOST_STEPS = 1000
"""Every step is known up to this one, unless that takes too much work or memory."""
SPARE_WORK = 2e9
"""Links times rows times evaluations that a trail may cost beside the run: a few tenths of a second."""
_MOST_NUMBERS = 500_000


class Trail(NamedTuple):
    """A stretch of training without a jump."""

    numbers: np.ndarray
    """The steps that are known. They rise, but may skip some."""
    parameters: np.ndarray
    """The parameters at those steps, with a row for each of `numbers`."""

    @classmethod
    def through(cls, states: Sequence[State]) -> Trail:
        numbers = np.array([state.number for state in states])
        is_last = np.diff(numbers, append=-1) != 0  # An edit that moves nothing repeats its step.
        return cls(numbers[is_last], np.array([state.parameters for state in states])[is_last])

    @property
    def unbroken(self) -> int:
        """How many of its first points are one step apart."""
        gaps = np.flatnonzero(np.diff(self.numbers) > 1)
        return int(gaps[0]) + 1 if len(gaps) else len(self.numbers)


@dataclass(frozen=True, eq=False)
class RunTrack:
    """A run up to the step that is shown."""

    trails: tuple[Trail, ...]
    """The last is the present one."""
    state: State
    parameters: np.ndarray
    """The parameters at the ball. After early stopping they are the best step's, and not the trail's last."""
    to_frame: np.ndarray
    """Rows of parameters that the picture should hold. Those of a racer include its steps to come."""
    label: str = ""
    objective: float = np.nan
    """A racer's objective at its ball."""
    final: float = np.nan
    """A racer's objective at the last row of `to_frame`."""


def is_fully_known(state: State, work: int) -> bool:
    """Whether every step up to this state is worth keeping."""
    is_small = state.number <= min(MOST_STEPS, _MOST_NUMBERS // max(1, len(state.parameters)))
    return is_small and state.evaluations * work <= SPARE_WORK


def every_step(learner: SingleLearner, end: int) -> list[State]:
    """Take a learner on to step `end`, and return its state after each step."""
    states: list[State] = []
    while (number := learner.state.number) < end and not learner.state.stopped:
        states += learner.take(end - number, range(number + 1, end + 1))
        states.append(learner.state)
    return states


def has_same_weights(experiment: Experiment, other: Experiment) -> bool:
    """Whether each parameter of one stands for the same link in the other."""
    return experiment is other or (
        experiment.data.input_choice == other.data.input_choice
        and experiment.network.wiring == other.network.wiring
    )


class Retracer:
    """Fills in the steps between a run's checkpoints, by training them again. It keeps what it has found."""

    def __init__(self) -> None:
        self._between: dict[tuple[State, State], list[State]] = {}

    def track(self, snapshot: Snapshot, halt: Halt) -> RunTrack:
        trails = tuple(map(Trail.through, self.stretches(snapshot, halt)))
        passed = np.vstack([*(trail.parameters for trail in trails), snapshot.parameters])
        return RunTrack(trails, snapshot.state, snapshot.parameters, passed)

    def stretches(self, snapshot: Snapshot, halt: Halt) -> list[list[State]]:
        """The run's states, split at each jump, back to the last edit that numbered the weights otherwise."""
        now = snapshot.state
        known = [
            *(each for each in snapshot.path if (each.number, each.edits) < (now.number, now.edits)),
            now,
        ]
        if now.experiment.ensemble.in_rounds:
            known = [now]  # Each round trains another network.
        earlier = self._between
        self._between = {pair: earlier[pair] for pair in pairwise(known) if pair in earlier}
        states = known[:1]
        for pair in pairwise(known):
            if pair not in self._between:
                self._between[pair] = _replayed(snapshot, *pair, halt)
            states += [*self._between[pair], pair[1]]
        stretches = [states[:1]]
        for before, after in pairwise(states):
            if before.edits == after.edits:
                stretches[-1].append(after)
            elif len(before.parameters) != len(after.parameters) or not has_same_weights(
                before.experiment, after.experiment
            ):
                stretches = [[after]]
            elif _jumps(snapshot, before, after):
                if stretches[-1][0].number == before.number:
                    stretches.pop()  # A drag passes many places, and trains at none.
                stretches.append([after])
            else:
                stretches[-1].append(after)
        return stretches


def _jumps(snapshot: Snapshot, before: State, after: State) -> bool:
    if before.number == after.number:
        return not np.array_equal(before.parameters, after.parameters)
    return may_jump(snapshot, before, after)


def may_jump(snapshot: Snapshot, before: State, after: State) -> bool:
    """Whether any edit between two states can have moved the weights."""

    def moves(change: Change) -> bool:
        old, new = before.experiment, change.experiment
        return bool(
            change.needs_the_weights
            or change.moves
            or old.training.early_stopping  # Going on from a stop goes back to the best step.
            or (old.data, old.ensemble) != (new.data, new.ensemble)
        )

    return any(moves(change) for _, change in snapshot.log[before.edits : after.edits])


def _replayed(snapshot: Snapshot, before: State, after: State, halt: Halt) -> list[State]:
    """The states between two: all if that is cheap, and otherwise those on each side of a jump."""
    from playground.training.learners.single import SingleLearner

    edits = snapshot.log[before.edits : after.edits]
    is_full = is_fully_known(after, snapshot.setup.work)
    is_wanted = (is_full and after.number > before.number + 1) or may_jump(snapshot, before, after)
    if not is_wanted or after.experiment.ensemble.name != "single":
        return []
    learner = SingleLearner(snapshot.problem, halt, like=snapshot.setup, parameters=snapshot.parameters)
    learner.restore(before, Problem.of(before.experiment, like=snapshot.problem))
    states = []
    for number, change in edits:
        if is_full:
            states += every_step(learner, number)
        else:
            learner.advance(number)
            states.append(learner.state)
        learner.apply(change, Problem.of(change.experiment, like=learner.problem))
        states.append(learner.state)
    return states + (every_step(learner, after.number - 1) if is_full else [])
