"""A run's start and its live edits, from which it can be trained again with one row at weight 0."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from playground.analysis.snapshot import Snapshot
from playground.data.dataset import Dataset
from playground.network.halting import Halt
from playground.training.fit import NetworkFit
from playground.training.learners.protocol import Learner
from playground.training.problem import Problem
from playground.training.record import Edit
from playground.training.run import Run, new_learner
from playground.training.state import State


@dataclass(frozen=True, eq=False)
class Replay:
    first: State
    """The earliest state that the run has kept."""
    log: Sequence[Edit]
    """The live edits up to `state`."""
    state: State
    fit: NetworkFit
    work: int
    """Roughly, the multiplications in one pass over the training rows."""

    @classmethod
    def of_run(cls, run: Run) -> Self:
        return cls(run.checkpoints[0], run.log[: run.state.edits], run.state, run.fit, run.setup.work)

    @classmethod
    def of_snapshot(cls, snapshot: Snapshot) -> Self:
        state = snapshot.state
        return cls(snapshot.path[0], snapshot.log[: state.edits], state, snapshot.fit, snapshot.setup.work)

    @property
    def dataset(self) -> Dataset:
        return self.fit.problem.dataset

    @cached_property
    def key(self) -> tuple[Hashable, ...]:
        """A key that is equal for replays that train alike and lead to the same weights."""
        edits = tuple(change.original or change for _, change in self.log)
        ends = (self.state.number, self.state.stopped, hash(self.fit.members.tobytes()))
        return (*ends, self.dataset, edits, self.first.experiment.unlabelled())

    @property
    def last_step(self) -> int:
        """A run that stopped by itself was free to go on to `training.steps`, and so is each repeat."""
        state = self.state
        return max(state.number, state.experiment.training.steps) if state.stopped else state.number

    @cached_property
    def problems(self) -> list[Problem]:
        """The problem at the start, and the one after each edit."""
        problems = [Problem.of(self.first.experiment, like=self.fit.problem)]
        for _, change in self.log:
            problems.append(Problem.of(change.experiment, like=problems[-1]))
        return problems

    def without(self, row: int | None, halt: Halt) -> NetworkFit | None:
        """The fit that the run comes to if a row of `dataset` has weight 0, or None if it then diverges."""
        datasets = [problem.dataset for problem in self.problems]
        places = [None] * len(datasets) if row is None else _places_of(row, datasets)
        problems = (replace(each, left_out=at) for each, at in zip(self.problems, places, strict=True))
        learner = new_learner(next(problems), halt)
        for (number, change), problem in zip(self.log, problems, strict=True):
            if not _advance(learner, number, halt):
                return None
            learner.state = replace(learner.state, number=number)  # One that has stopped waits for the edit.
            learner.apply(change, problem)
        if not _advance(learner, self.last_step, halt):
            return None
        if self.state.stopped:  # With early stopping, a repeat that is cut short also gives its best step.
            learner.restore(_stopped(learner.state), learner.setup.problem)
        fit = learner.fit()
        return replace(self.fit, scaling=fit.scaling, members=fit.members)


def _advance(learner: Learner, number: int, halt: Halt) -> bool:
    """Go on to a step, unless it stops first. False if it diverged."""
    while learner.state.number < number and not learner.state.stopped:
        halt.check()
        learner.take(number - learner.state.number)
    return learner.state.stopped != "diverged"


def _stopped(state: State) -> State:
    return replace(state, stopped=state.stopped or "steps", members=tuple(map(_stopped, state.members)))


def _places_of(row: int, datasets: Sequence[Dataset]) -> list[int | None]:
    """The index in each data set of a row of the last one.

    It can differ, since points may be drawn, moved and erased in a run.
    """
    places: list[int | None] = [row]
    known = datasets[-1]
    for earlier, later in zip(datasets[-2::-1], datasets[:0:-1], strict=True):
        place = places[-1] if earlier is later else _same_row(row, known, earlier, places[-1] is not None)
        places.append(place)
        if place is not None:
            row, known = place, earlier
    return places[::-1]


def _same_row(row: int, known: Dataset, earlier: Dataset, are_adjacent: bool) -> int | None:
    """A row of `known` in an earlier data set. They `are_adjacent` if one edit lies between them."""
    by_origin = np.flatnonzero(earlier.origins == known.origins[row])
    if known.origins[row] < 0:  # An erasure renumbers the drawn points, so they go by their values.
        twins, old_twins = (_drawn_like(each, known, row) for each in (known, earlier))
        if len(old_twins) > (turn := int(np.searchsorted(twins, row))):
            return int(old_twins[turn])
        was_moved = are_adjacent and np.array_equal(earlier.origins, known.origins)
        by_origin = by_origin[: int(was_moved)]
    return int(by_origin[0]) if len(by_origin) else None


def _drawn_like(dataset: Dataset, known: Dataset, row: int) -> np.ndarray:
    """The drawn rows of `dataset` that have the values of a row of `known`."""
    drawn = np.flatnonzero(dataset.origins < 0)
    values = np.column_stack([dataset.points[drawn], dataset.targets[drawn]])
    return drawn[(values == np.append(known.points[row], known.targets[row])).all(axis=1)]
