"""Restarts and bagging: networks that train side by side, and whose predictions are averaged."""

from collections.abc import Iterable
from dataclasses import replace
from time import perf_counter

import numpy as np

from playground.methods.method import Stop
from playground.network.halting import Halt
from playground.network.objective import Objective
from playground.network.starts import members_parameters
from playground.training.change import Change
from playground.training.fit import NetworkFit
from playground.training.learners.protocol import steps_to_first
from playground.training.learners.single import SingleLearner
from playground.training.learners.together import advance_together
from playground.training.problem import Problem
from playground.training.scoring import error_of, judge
from playground.training.setup import Measures, Setup
from playground.training.state import State


class Committee:
    """All members share one scaling. One that has stopped waits, and one that diverged is left out."""

    state: State
    setup: Setup
    objective: Objective

    def __init__(self, problem: Problem, halt: Halt) -> None:
        self.halt = halt
        size = problem.experiment.ensemble.side_by_side
        starts = members_parameters(problem.graph, problem.experiment.seed, range(size))
        first = SingleLearner(problem, halt, parameters=next(starts))
        others = (SingleLearner(problem, halt, n, first.setup, start) for n, start in enumerate(starts, 1))
        self.members = [first, *others]
        self.setup = first.setup
        self._gather(0, 0.0)

    @property
    def problem(self) -> Problem:
        return self.setup.problem

    @property
    def shown(self) -> SingleLearner:
        return self.members[
            min(self.members[0].state.experiment.get("ensemble.member"), len(self.members)) - 1
        ]

    @property
    def parameters(self) -> np.ndarray:
        return self.shown.parameters

    @property
    def work(self) -> int:
        return len(self.members) * self.shown.work

    def fit(self, final: bool = True) -> NetworkFit:
        states = [member.state for member in self._voters()]
        members = np.array([state.result if final or state.stopped else state.parameters for state in states])
        return NetworkFit(self.problem, self.setup.layout, self.setup.scaling, members)

    def measure(self, final: bool, halt: Halt | None, quickly: bool = False) -> Measures:
        fit = self.fit(final)
        measures = judge(fit, self.setup, self.shown.measure(final, halt), halt)
        if not self.state.experiment.ensemble.resamples:
            return measures
        return replace(measures, error=measures.error | {"out_of_bag": self._out_of_bag_error(fit, halt)})

    def restore(self, state: State, problem: Problem) -> None:
        for member, own in zip(self.members, state.members, strict=True):
            member.restore(own, problem)
        self._gather(state.number, state.seconds)
        self.state = state

    def take(self, count: int, points: Iterable[int] = ()) -> list[State]:
        before, started = self.state, perf_counter()
        count = steps_to_first(points, before.number, count)
        try:
            advance_together(self.members, before.number + count, self.halt)
        except BaseException:
            self.restore(before, self.problem)
            raise
        number = max(before.number, *(member.state.number for member in self.members))
        self._gather(number, before.seconds + perf_counter() - started)
        return []

    def apply(self, change: Change, problem: Problem) -> Change:
        """Weights that are typed, or that undo brings back, are the shown member's."""
        state, shown = self.state, self.shown
        plain = replace(change, links=change.links[:0], values=change.values[:0])
        for member in self.members:
            if not change.leaves_training_alone(state.experiment):
                member.state = replace(member.state, number=state.number)
        undos = [member.apply(change if member is shown else plain, problem) for member in self.members]
        self._gather(state.number, state.seconds)
        return undos[self.members.index(shown)]

    def _voters(self) -> list[SingleLearner]:
        return [member for member in self.members if member.state.stopped != "diverged"] or self.members

    def _gather(self, number: int, seconds: float) -> None:
        shown, voters = self.shown, self._voters()
        problem = shown.problem
        self.setup = self.setup.adapted(problem, voters[0].setup.scaling, problem.dataset.arrived(number))
        stopped: Stop | None = None
        if all(member.state.stopped for member in voters):
            stopped = max(voters, key=lambda member: member.state.number).state.stopped
        states = tuple(member.state for member in self.members)
        self.objective = shown.objective
        self.state = replace(
            shown.state,
            number=number,
            evaluations=sum(state.evaluations for state in states),
            seconds=seconds,
            best=None,
            stopped=stopped,
            members=states,
        )

    def _out_of_bag_error(self, fit: NetworkFit, halt: Halt | None) -> float:
        """The error when each training row is predicted by the members whose samples lack it."""
        dataset, rows = self.problem.dataset, self.setup.rows
        unseen = np.ones((len(fit.members), len(dataset.points)), bool)
        for marks, member in zip(unseen, self._voters(), strict=True):
            marks[member.setup.rows] = False
        rows = rows[unseen[:, rows].any(axis=0)]
        if not len(rows):
            return np.nan
        with np.errstate(all="ignore"):
            predictions = [
                self.problem.head.together(
                    fit.outputs(fit.scaling.inputs(dataset.points[part]), halt),
                    fit.scaling,
                    unseen[:, part, None],
                )
                for part in fit.parts(rows)
            ]
            return error_of(dataset, rows, np.concatenate(predictions), fit.threshold)
