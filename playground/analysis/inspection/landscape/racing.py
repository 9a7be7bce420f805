"""Several methods from one start, which can be asked for at any step."""

from bisect import bisect_right

import numpy as np

from playground.analysis.inspection.landscape.tracks import (
    SPARE_WORK,
    RunTrack,
    Trail,
    every_step,
    is_fully_known,
)
from playground.experiment import Experiment
from playground.network.halting import Halt
from playground.training.pool import on_all_cores
from playground.training.problem import Problem
from playground.training.state import State

Entries = tuple[tuple[str, Experiment], ...]
"""The name and the experiment of each racer."""
_MOST_AHEAD = 5000
_STRETCH = 50
"""The most steps that are taken at a time while each is kept."""
_KEPT_BYTES = 2_000_000
"""The memory for the states that a racer keeps while its run grows longer by the factor e."""


class Racer:
    """One run of a race.

    Past its first steps it keeps only some states, and trains again from the nearest.
    """

    def __init__(self, label: str, problem: Problem, start: np.ndarray, steps: int, halt: Halt) -> None:
        """Train up to `steps` ahead, so that the picture can be framed before the race begins."""
        from playground.training.learners.single import SingleLearner

        self.label = label
        self._learner = learner = SingleLearner(problem, halt, parameters=start)
        self.states = [learner.state]
        self._latest = learner.state
        last = min(steps, _MOST_AHEAD)
        while not (end := self.states[-1]).stopped and end.number < last:
            if end.evaluations * learner.work > SPARE_WORK:
                break
            self._extend(halt)
        self._ahead = [state for state in self.states if state.number <= last]
        first, final = self.objectives(np.array([start, self._ahead[-1].parameters]))
        self._runs_away = self._ahead[-1].stopped == "diverged" or not final <= first + abs(first)

    def track(self, number: int, halt: Halt) -> RunTrack:
        """The racer's track up to step `number`, or up to its last step if it stops before."""
        while self.states[-1].number < number and not self.states[-1].stopped:
            self._extend(halt)
        passed = self.states[: bisect_right(self.states, number, key=lambda state: state.number)]
        if passed[-1].number < number and not passed[-1].stopped:
            is_nearer = passed[-1].number < self._latest.number <= number
            self._go_to(self._latest if is_nearer else passed[-1], halt)
            self._learner.advance(number)
            self._latest = self._learner.state
            passed.append(self._latest)
        framed = passed[:1] if self._runs_away else max(passed, self._ahead, key=len)
        state = passed[-1]
        ball = state.result if state.stopped else state.parameters
        self._learner.objective.halt = halt
        now, final = self.objectives(np.array([ball, framed[-1].parameters])).tolist()
        now = np.inf if state.stopped == "diverged" else now
        to_frame = Trail.through(framed).parameters
        return RunTrack((Trail.through(passed),), state, ball, to_frame, self.label, now, final)

    def objectives(self, parameters: np.ndarray) -> np.ndarray:
        """The objective at each row of `parameters`."""
        objective = self._learner.objective
        return objective.values_of_all(parameters, objective.share)

    def _go_to(self, state: State, halt: Halt) -> None:
        learner = self._learner
        learner.halt = learner.objective.halt = halt
        if learner.state is not state:
            learner.restore(state, learner.problem)

    def _extend(self, halt: Halt) -> None:
        """Keep some more states. Which ones does not depend on what was asked for."""
        learner, end = self._learner, self.states[-1]
        self._go_to(end, halt)
        if is_fully_known(end, learner.work):
            self.states += every_step(learner, end.number + min(1 + end.number, _STRETCH))
        else:
            detail = min(max(_KEPT_BYTES // end.size, 1), 64)
            learner.advance(end.number + (end.number // detail | 1))  # An odd gap shows a bounce.
            self.states.append(learner.state)


def best_ends(tracks: list[RunTrack]) -> np.ndarray:
    """Rows of parameters: where the two racers that get lowest are bound."""
    moved = [track for track in tracks if len(track.to_frame) > 1 and np.isfinite(track.final)]
    ends = [track.to_frame[-1] for track in sorted(moved, key=lambda track: track.final)[:2]]
    return np.reshape(ends, (-1, len(tracks[0].parameters)))


class RacerGroup:
    """Racers that leave one place together."""

    def __init__(self, entries: Entries, like: Problem, start: np.ndarray, steps: int, halt: Halt) -> None:
        def enter(entry: tuple[str, Experiment]) -> Racer:
            return Racer(entry[0], Problem.of(entry[1], like=like), start, steps, halt)

        self.racers = on_all_cores(enter, entries, halt)

    def tracks(self, number: int, halt: Halt) -> list[RunTrack]:
        return [racer.track(number, halt) for racer in self.racers]

    def share(self, number: int) -> float:
        """How much of the way to that step has been trained. Any thread may ask."""
        ends = [racer.states[-1] for racer in self.racers]
        return float(np.mean([1 if end.stopped else min(1, end.number / max(1, number)) for end in ends]))
