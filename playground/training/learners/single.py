"""One network, taken from state to state by its method and by live edits."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from time import perf_counter

import numpy as np

from playground.data.scaling import Scaling, input_keys
from playground.methods.method import MethodState
from playground.methods.minibatch import Minibatch
from playground.network.halting import Halt
from playground.network.starts import starting_parameters
from playground.settings import Stream
from playground.training.change import Change, carry_over, rescale
from playground.training.fit import NetworkFit
from playground.training.learners.protocol import steps_to_first
from playground.training.problem import Problem
from playground.training.resampling import bootstrap
from playground.training.scoring import judge
from playground.training.setup import Measures, Setup, first_setup
from playground.training.state import Best, State

WORK_PER_CALL = 10**9
"""Links times rows in one compiled call: a few hundredths of a second, so that Ctrl+C is heard."""
COPIED_PARAMETERS = 200_000
"""The most parameters in all the copies that one compiled call leaves, unless one copy has more."""
_FRESH_ROWS = 50_000
"""The most that are drawn for one compiled call, if each epoch has its own."""


class SingleLearner:
    """The `Learner` of one network, which ensembles are made of."""

    setup: Setup

    def __init__(
        self,
        problem: Problem,
        halt: Halt,
        member: int = 0,
        like: Setup | None = None,
        parameters: np.ndarray | None = None,
    ) -> None:
        """Each `member` has its own shuffling and starting `parameters`. It shares what it can with `like`.

        Whoever starts many networks can draw their parameters together, which is far quicker.
        """
        self.halt, self.member = halt, member
        experiment, rows = problem.experiment, self._rows(problem, 0)
        self.setup = like.adapted(problem, like.scaling, rows) if like else first_setup(problem, rows)
        if parameters is None:
            parameters = starting_parameters(problem.graph, experiment.seed, member)
        self.objective = self.setup.objective(parameters, halt)
        self.state = self._watch_validation(self._first_state(parameters), None)

    @property
    def problem(self) -> Problem:
        return self.setup.problem

    @property
    def parameters(self) -> np.ndarray:
        return self.state.result

    @property
    def work(self) -> int:
        return self.setup.work

    @property
    def is_growing(self) -> bool:
        """Whether more training rows are still to arrive."""
        dataset = self.setup.problem.dataset
        return len(dataset.arrived(self.state.number)) < len(dataset.train)

    def fit(self, final: bool = True) -> NetworkFit:
        """What predicts: this network, or the mean of a sampler's draws. `final` heeds early stopping."""
        state, setup = self.state, self.setup
        members = (state.result if final else state.parameters)[None]
        if state.step.draws is not None:
            members = self.objective.complete(state.step.draws)
        return NetworkFit(self.problem, setup.layout, setup.scaling, members)

    def measure(self, final: bool, halt: Halt | None, quickly: bool = False) -> Measures:
        """Measure the losses and errors of `fit`."""
        measures = self.setup.measure(self.state.result if final else self.state.parameters, halt, quickly)
        return measures if self.state.step.draws is None else judge(self.fit(), self.setup, measures, halt)

    def restore(self, state: State, problem: Problem) -> None:
        self._set_up(problem, state.scaling, state.parameters, state.number)
        self.state = state
        if not state.experiment.method.can_resume(state.step):
            step = replace(self._first_step(state.step.weights), draws=state.step.draws)
            self.state = replace(state, step=step)

    def advance(self, number: int) -> None:
        """Go on to step `number`, unless it stops first."""
        while self.state.number < number and not self.state.stopped:
            self.take(number - self.state.number)

    def take(self, count: int, points: Iterable[int] = ()) -> list[State]:
        """Take at least one step and at most `count`, in one call of the method. See `Learner.take`."""
        state, growing = self.state, self.is_growing
        count = min(count, max(1, WORK_PER_CALL // self.work))
        if self.objective.fresh:
            count = min(count, max(1, _FRESH_ROWS // len(self.setup.rows)))
        if isinstance(state.experiment.method, Minibatch) and not growing:
            return self._take_epochs(state.experiment.method, count, points)
        self._take_steps(1 if growing or state.best else steps_to_first(points, state.number, count), growing)
        return []

    def _take_epochs(self, method: Minibatch, count: int, points: Iterable[int]) -> list[State]:
        """The kernel leaves a copy at each point, and with early stopping after every epoch."""
        start, objective, started = self.state, self.objective, perf_counter()
        count, wanted = _plan_copies(start, count, points)
        stretch = method.stretch(objective, [start.step], count, range(1, count) if start.best else wanted)
        if stretch is None:
            self.state = replace(start, step=replace(start.step, stopped="diverged"), stopped="diverged")
            return []
        epochs = stretch.progress.epochs
        epoch_seconds = (perf_counter() - started) / epochs[-1]
        bests = self._bests(objective.complete(stretch.progress.weights)) if start.best else None

        def state_at(row: int) -> State:
            step, best = stretch.step(row), bests[row] if bests else None
            return start.after_epochs(step, objective.complete(step.weights), epoch_seconds, best)

        passed = [state_at(bisect_left(epochs, done)) for done in wanted if done <= epochs[-1]]
        end = state_at(-1)
        if stretch.diverged:
            end = replace(end, step=replace(end.step, stopped="diverged"), stopped="diverged")
        self.state = _stopped_if_out_of_patience(end)
        return passed

    def _bests(self, members: np.ndarray) -> list[Best]:
        """The best step so far after each of the next epochs, whose parameters are the rows of `members`."""
        best, bests = self.state.best, []
        assert best
        for row, loss in enumerate(self.setup.losses(members, "validation", self.halt).tolist()):
            if loss < best.loss:
                best = Best(self.state.number + row + 1, loss, members[row].copy())
            bests.append(best)
        return bests

    def _take_steps(self, count: int, growing: bool) -> None:
        state, objective = self.state, self.objective
        present = len(self.problem.dataset.arrived(state.number))
        evaluations, started = objective.evaluations, perf_counter()
        step = state.experiment.method.advance(objective, state.step, count)
        state = replace(
            state,
            step=step,
            parameters=objective.complete(step.weights),
            number=state.number + step.number - state.step.number,
            evaluations=state.evaluations + objective.evaluations - evaluations,
            seconds=state.seconds + perf_counter() - started,
            stopped=step.stopped,
        )
        if growing and step.stopped != "diverged":
            # A method that has converged on the rows so far waits for the next.
            state = replace(
                state, number=self.state.number + 1, stopped=None, step=replace(step, stopped=None)
            )
            if len(self.problem.dataset.arrived(state.number)) > present:
                state = self._adapt(state, self.problem, state.parameters)
        self.state = self._watch_validation(state, None if growing else self.halt)

    def apply(self, change: Change, problem: Problem) -> Change:
        """Make a live edit, and return the one that undoes it, trained weights included."""
        state, graph = self.state, problem.graph
        idle = change.leaves_training_alone(state.experiment)
        state = replace(state, edits=state.edits + 1, branch=state.branch + (change.branches or not idle))
        if idle:
            self.restore(replace(state, experiment=change.experiment), problem)
            return Change(state.experiment)
        trained = state.result if state.stopped else state.parameters
        # A unit added in the place of a deleted one must not start as that one did.
        salt = self.member + 2**32 * state.branch
        fresh = (
            trained
            if graph is self.problem.graph
            else starting_parameters(graph, state.experiment.seed, salt)
        )
        parameters, undo = carry_over(state.experiment, self.problem.graph, trained, change, graph, fresh)
        self.state = self._watch_validation(self._adapt(replace(state, best=None), problem, parameters), None)
        return undo

    def _first_state(self, parameters: np.ndarray) -> State:
        step, objective = self._first_step(parameters[self.problem.graph.free]), self.objective
        parameters = objective.complete(step.weights)
        experiment, scaling = self.problem.experiment, self.setup.scaling
        return State(experiment, scaling, parameters, step, evaluations=objective.evaluations)

    def _first_step(self, weights: np.ndarray) -> MethodState:
        experiment = self.problem.experiment
        if isinstance(experiment.method, Minibatch):  # Making a generator takes as long as many epochs.
            return experiment.method.seeded(weights, Stream.METHOD.key(experiment.seed, self.member, 0, 0))
        rng = Stream.METHOD.generator(experiment.seed, self.member, 0, 0)
        with self._unhalted():
            return experiment.method.start(self.objective, weights, rng)

    @contextmanager
    def _unhalted(self) -> Iterator[None]:
        """Starting and editing cannot be left half done, so they do not heed the halt."""
        self.objective.halt = Halt()
        try:
            yield
        finally:
            self.objective.halt = self.halt

    def _rows(self, problem: Problem, number: int) -> np.ndarray:
        """The rows that this network trains on at step `number`."""
        experiment, rows = problem.experiment, problem.dataset.arrived(number)
        if not experiment.ensemble.resamples:
            return rows
        return bootstrap(rows, experiment.seed, self.member, problem.dataset.copies)

    def _set_up(self, problem: Problem, scaling: Scaling, parameters: np.ndarray, number: int) -> None:
        self.setup = self.setup.adapted(problem, scaling, self._rows(problem, number))
        self.objective = self.setup.objective(parameters, self.halt)

    def _watch_validation(self, state: State, halt: Halt | None) -> State:
        stopping, best = state.experiment.training.early_stopping, state.best
        if stopping is None:
            return state
        loss = self._validation_loss(state, halt)
        if best is None or loss < best.loss:
            return replace(state, best=Best(state.number, loss, state.parameters))
        return _stopped_if_out_of_patience(state)

    def _validation_loss(self, state: State, halt: Halt | None) -> float:
        return self.setup.loss(state.parameters, "validation", halt)

    def _adapt(self, state: State, problem: Problem, parameters: np.ndarray) -> State:
        """Carry a state over to another problem, or to more rows."""
        experiment, dataset, scaling, best = problem.experiment, problem.dataset, state.scaling, state.best
        growth, old = experiment.data.growth, self.problem
        running = growth is not None and growth.scaling == "running"
        # No change of the weights could make up for rescaling inputs that a residual passes on.
        pinned = (
            0 in experiment.network.residuals.values()
            and input_keys(experiment.data, dataset) == scaling.features
        )
        if problem.head.scales_targets != old.head.scales_targets:
            own = problem.scaling(dataset.arrived(0))
            scaling = replace(scaling, target_centre=own.target_centre, target_spread=own.target_spread)
        if not pinned and (running or dataset is not old.dataset or experiment.data != old.experiment.data):
            fitted = Scaling.fit(experiment.data, dataset, dataset.arrived(state.number if running else 0))
            fitted = replace(fitted, target_centre=scaling.target_centre, target_spread=scaling.target_spread)
            parameters = rescale(problem.graph, parameters, scaling, fitted)
            best = best and best._replace(parameters=rescale(problem.graph, best.parameters, scaling, fitted))
            scaling = fitted
        self._set_up(problem, scaling, parameters, state.number)
        method, objective, weights = experiment.method, self.objective, parameters[problem.graph.free]
        rng = Stream.METHOD.generator(experiment.seed, self.member, state.branch, state.number)
        with self._unhalted():
            if type(method) is type(state.experiment.method):
                step = method.resume(objective, state.step, weights, rng)
            else:
                step = method.start(objective, weights, rng)
        return replace(
            state,
            experiment=experiment,
            scaling=scaling,
            parameters=objective.complete(step.weights),
            step=step,
            evaluations=state.evaluations + objective.evaluations,
            best=best,
            stopped=None,
        )


def _patience_left(state: State) -> float:
    """The steps that early stopping still allows without a lower validation loss."""
    stopping, best = state.experiment.training.early_stopping, state.best
    return best.number + stopping.patience - state.number if stopping and best else math.inf


def _stopped_if_out_of_patience(state: State) -> State:
    return replace(state, stopped="early_stopping") if _patience_left(state) <= 0 else state


def _plan_copies(state: State, count: int, points: Iterable[int]) -> tuple[int, list[int]]:
    """How many of `count` epochs to run in one call, and after how many of them it passes each point."""
    room = max(1, COPIED_PARAMETERS // len(state.parameters))
    if state.best:
        count = int(max(1, min(count, room, _patience_left(state))))
    wanted: list[int] = []
    for point in points:
        if point - state.number >= count or len(wanted) + 1 == room:
            return min(count, point - state.number), wanted
        wanted.append(point - state.number)
    return count, wanted
