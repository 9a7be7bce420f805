"""One network's training: a function of its experiment and of the live edits made along the way."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from time import perf_counter
from typing import NamedTuple

import numpy as np

from playground.data.dataset import Dataset
from playground.data.scaling import Scaling
from playground.experiment import Experiment
from playground.methods.method import Step, Stop
from playground.network.halting import Halt
from playground.network.starts import starting_parameters
from playground.settings import Stream
from playground.training.change import Change, carry_over, rescale
from playground.training.fit import NetworkFit
from playground.training.history import Curves, History
from playground.training.problem import Problem
from playground.training.setup import Measures, Setup

_WORK_PER_CALL = 10**9
"""Links times rows in one compiled call: a few hundredths of a second, so that Ctrl+C is heard."""
_COSTLY_STEP = 10**7
_CHECKPOINT_BYTES = 48_000_000


class Best(NamedTuple):
    """The lowest validation loss so far."""

    number: int
    loss: float
    parameters: np.ndarray


@dataclass(frozen=True, eq=False)
class State:
    """A run at one step, as plain data. It is enough to go on from."""

    experiment: Experiment
    scaling: Scaling
    parameters: np.ndarray
    step: Step
    number: int = 0
    edits: int = 0
    """How many edits of the log have been made."""
    evaluations: int = 0
    seconds: float = 0.0
    best: Best | None = None
    stopped: Stop | None = None


class Record(NamedTuple):
    """All that a run has been through, as plain data that other threads may read."""

    state: State
    ahead: State | None
    checkpoints: tuple[State, ...]
    log: tuple[tuple[int, Change], ...]
    history: Curves
    ghost: Curves | None
    next_point: int


class Run:
    """`advance` and `rewind` raise `Interrupted` when `halt` is set, and leave the run at a whole step."""

    _ahead: State | None
    """The end of the run, while it is rewound."""

    def __init__(
        self,
        experiment: Experiment,
        *,
        detail: int = 8,
        dataset: Dataset | None = None,
        member: int = 0,
        halt: Halt | None = None,
    ) -> None:
        """The history has a point whenever the run has grown by 1/`detail`; 0 keeps only the start.

        `dataset` takes the place of the experiment's own, for resampling. Each `member` has its own
        starting weights and shuffling.
        """
        self.detail, self.member, self.halt, self._dataset = detail, member, halt or Halt(), dataset
        self.ghost: Curves | None = None
        """The curves of the future that was left when the run branched."""
        self._start(Problem.of(experiment, dataset))

    # What the run is now.

    @property
    def problem(self) -> Problem:
        return self.setup.problem

    @property
    def experiment(self) -> Experiment:
        return self.state.experiment

    @property
    def number(self) -> int:
        return self.state.number

    @property
    def stopped(self) -> Stop | None:
        """Why it stopped. Only after "steps" can it go on without an edit."""
        return self.state.stopped or ("steps" if self.number == self.experiment.training.steps else None)

    @property
    def parameters(self) -> np.ndarray:
        """The result so far. With early stopping, a run that has stopped gives its best step."""
        state = self.state
        return state.best.parameters if state.best and self.stopped else state.parameters

    @property
    def fit(self) -> NetworkFit:
        return NetworkFit(self.problem, self.setup.layout, self.setup.scaling, self.parameters[None])

    def measures(self) -> Measures:
        """Of `parameters`."""
        return self._measure(self.parameters, self.halt)

    def curves(self) -> Curves:
        """The history up to this very step; after a rewind, the steps ahead too."""
        return self.history.curves(None if self.rewound else self._point(self.halt))

    @property
    def rewound(self) -> bool:
        return self._ahead is not None

    # Going on.

    def restart(self) -> None:
        """Back to the starting weights of the present experiment."""
        self._start(self.problem)
        self.ghost = None

    def advance(self, count: int) -> None:
        """Take `count` steps, or fewer if the run stops."""
        self._branch()
        end = self.number + count
        while self.number < end and not self.state.stopped:
            self._record_if_due()
            self._take(min(end, self._next_point) - self.number)
        self._record_if_due()

    def change(self, change: Change) -> Change:
        """Make a live edit, and return the one that undoes it, trained weights included."""
        before = self.experiment
        problem = Problem.of(change.experiment, self._dataset, self.problem)
        untouched = self.number == 0 and not self.rewound and not self.log and not len(change.values)
        if change.starts_over(before) or untouched or self.state.stopped == "diverged":
            self._start(problem)
            self.ghost = None
            return Change(before)
        self._branch()
        undo = self._apply(change, problem)
        self.log.append((self.number, change))
        return undo

    def rewind(self, number: int) -> None:
        """Go to any step of the run, edits made at that step included. Going on from there drops the rest."""
        if self._ahead is None:
            self.history.add_tip(self._point(self.halt))
            self._ahead = self.state
        number = max(0, min(number, self._ahead.number))
        known = [*self.checkpoints, self._ahead]
        nearest = known[bisect_right(known, number, key=lambda state: state.number) - 1]
        if not nearest.number < self.number <= number:
            self.restore(nearest)
        while True:
            pending = self.log[self.state.edits] if self.state.edits < len(self.log) else None
            if pending and pending[0] == self.number:
                self._apply(pending[1], Problem.of(pending[1].experiment, self._dataset, self.problem))
            elif self.number < number and not self.state.stopped:
                self._take(min(number, pending[0] if pending else number) - self.number)
            else:
                break

    def restore(self, state: State) -> None:
        problem = Problem.of(state.experiment, self._dataset, self.problem)
        self._set_up(problem, state.scaling, state.parameters, state.number)
        self.state = state

    def record(self) -> Record:
        past = (tuple(self.checkpoints), tuple(self.log), self.history.curves(), self.ghost)
        return Record(self.state, self._ahead, *past, self._next_point)

    def resume(self, record: Record) -> None:
        """Become the run that `record` was taken of."""
        self.restore(record.state)
        self.checkpoints, self.log = list(record.checkpoints), list(record.log)
        self.history, self.ghost = History(record.history), record.ghost
        self._ahead, self._next_point = record.ahead, record.next_point

    # The steps themselves.

    def _start(self, problem: Problem) -> None:
        experiment, rows = problem.experiment, problem.dataset.arrived(0)
        parameters = starting_parameters(problem.graph, experiment.seed, self.member)
        setup = Setup(problem, Scaling.fit(experiment.data, problem.dataset, rows), rows)
        objective = setup.objective(parameters, Halt())
        rng = Stream.METHOD.generator(experiment.seed, self.member, 0, 0)
        step = experiment.method.start(objective, parameters[problem.graph.free], rng)
        objective.halt = self.halt
        self.setup, self.objective = setup, objective
        self._measured: tuple[Setup, np.ndarray, Measures] | None = None
        state = State(
            experiment,
            setup.scaling,
            objective.complete(step.weights),
            step,
            evaluations=objective.evaluations,
        )
        self.state = self._watch_validation(state, None)
        self.log: list[tuple[int, Change]] = []
        self.history, self.checkpoints = History(), [self.state]
        self._ahead = None
        self._next_point = 0

    def _set_up(self, problem: Problem, scaling: Scaling, parameters: np.ndarray, number: int) -> None:
        self.setup = Setup(problem, scaling, problem.dataset.arrived(number), self.setup)
        self.objective = self.setup.objective(parameters, self.halt)

    def _take(self, count: int) -> None:
        """At least one step and at most `count`, in one call of the method."""
        state, objective = self.state, self.objective
        growing = len(self.setup.rows) < len(self.problem.dataset.train)
        count = 1 if growing or state.best else min(count, max(1, _WORK_PER_CALL // self.work))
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
            state = replace(state, number=self.number + 1, stopped=None, step=replace(step, stopped=None))
            if len(self.problem.dataset.arrived(state.number)) > len(self.setup.rows):
                state = self._adapt(state, self.problem, state.parameters)
        self.state = self._watch_validation(state, None if growing else self.halt)

    def _watch_validation(self, state: State, halt: Halt | None) -> State:
        stopping, best = state.experiment.training.early_stopping, state.best
        if stopping is None:
            return state
        loss = self.setup.loss(state.parameters, "validation", halt)
        if best is None or loss < best.loss:
            return replace(state, best=Best(state.number, loss, state.parameters))
        out_of_patience = state.number - best.number >= stopping.patience
        return replace(state, stopped="early_stopping") if out_of_patience else state

    def _apply(self, change: Change, problem: Problem) -> Change:
        state, graph = self.state, problem.graph
        state = replace(state, edits=state.edits + 1)
        steps_alone = (
            state.experiment.edit("training.steps", change.experiment.training.steps) == change.experiment
        )
        if steps_alone and change.moves is None and not len(change.values):
            self._set_up(problem, state.scaling, state.parameters, state.number)
            self.state, undo = replace(state, experiment=change.experiment), Change(state.experiment)
            return undo
        trained = self.parameters if state.stopped else state.parameters
        # A unit added in the place of a deleted one must not start as that one did.
        salt = self.member + 2**32 * state.edits
        fresh = (
            trained
            if graph is self.problem.graph
            else starting_parameters(graph, state.experiment.seed, salt)
        )
        parameters, undo = carry_over(state.experiment, self.problem.graph, trained, change, graph, fresh)
        self.state = self._watch_validation(self._adapt(replace(state, best=None), problem, parameters), None)
        return undo

    def _adapt(self, state: State, problem: Problem, parameters: np.ndarray) -> State:
        """Carry a state over to another problem, or to more rows."""
        experiment, dataset, scaling, best = problem.experiment, problem.dataset, state.scaling, state.best
        growth, old = experiment.data.growth, self.problem
        running = growth is not None and growth.scaling == "running"
        if running or dataset is not old.dataset or experiment.data != old.experiment.data:
            fitted = Scaling.fit(experiment.data, dataset, dataset.arrived(state.number if running else 0))
            fitted = replace(fitted, target_centre=scaling.target_centre, target_spread=scaling.target_spread)
            parameters = rescale(problem.graph, parameters, scaling, fitted)
            best = best and best._replace(parameters=rescale(problem.graph, best.parameters, scaling, fitted))
            scaling = fitted
        self._set_up(problem, scaling, parameters, state.number)
        method, objective, weights = experiment.method, self.objective, parameters[problem.graph.free]
        rng = Stream.METHOD.generator(experiment.seed, self.member, state.edits, state.number)
        objective.halt = Halt()  # An edit is made whole.
        if type(method) is type(state.experiment.method):
            step = method.resume(objective, state.step, weights, rng)
        else:
            step = method.start(objective, weights, rng)
        objective.halt = self.halt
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

    # The record.

    @property
    def work(self) -> int:
        """Roughly, the multiplications in one pass over the training rows."""
        return len(self.setup.rows) * (len(self.problem.graph.links.source) + 100)

    def _measure(self, parameters: np.ndarray, halt: Halt | None) -> Measures:
        known = self._measured
        if known is None or known[0] is not self.setup or known[1] is not parameters:
            known = self._measured = (self.setup, parameters, self.setup.measure(parameters, halt))
        return known[2]

    def _point(self, halt: Halt | None) -> dict[str, float]:
        state = self.state
        return {
            "step": state.number,
            "evaluations": state.evaluations,
            "seconds": state.seconds,
            **self._measure(state.parameters, halt).columns(),
            **{f"reading.{label}": value for label, value in state.step.readings.items()},
        }

    def _record_if_due(self) -> None:
        if self.number < self._next_point:
            return
        self.history.add_tip(self._point(self.halt))
        # Measuring costs about two epochs, so a large problem is measured more seldom.
        detail = min(self.detail, 2 + self.detail / 16) if self.work > _COSTLY_STEP else self.detail
        # An odd gap, lest a loss that bounces between two values look flat.
        self._next_point = self.number + (int(self.number / detail) | 1 if detail else 2**62)
        if self.number > self.checkpoints[-1].number:
            self.checkpoints.append(self.state)
            size = 2 * self.state.parameters.nbytes + sum(a.nbytes for a in self.state.step.memory.values())
            if len(self.checkpoints) > max(4, _CHECKPOINT_BYTES // size):
                del self.checkpoints[1::2]

    def _branch(self) -> None:
        """After a rewind, give up the future."""
        if self._ahead is None:
            return
        if self._ahead.number > self.number:
            self.ghost = self.history.curves()
        self.history.cut_after(self.number - 1)
        del self.log[self.state.edits :]
        self.checkpoints = [state for state in self.checkpoints if state.number <= self.number]
        self._ahead, self._next_point = None, self.number
