"""Gradient boosting: T = T₀ + Σ ν ρₘ hₘ(x), where each network hₘ is fitted to −∂loss/∂T."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Self

import numpy as np

from playground.ensembles import Boosting
from playground.methods.method import MethodState
from playground.network.description import Network
from playground.network.graph import Graph
from playground.network.halting import Halt
from playground.network.kernels.sweep import LOSS
from playground.network.layout import Layout
from playground.network.losses.residuals import Squared
from playground.network.starts import starting_parameters
from playground.settings import Stream
from playground.training.fit import NetworkFit
from playground.training.learners.single import SingleLearner
from playground.training.problem import Problem, best_constant
from playground.training.scoring import judge
from playground.training.setup import Measures
from playground.training.state import State

_LONGEST_STEP = 8
"""The longest step in T, as a multiple of the targets' size.

On separable classes the best step would be infinite.
"""


class OutputStage:
    """The output function and the loss as functions of the sums T: a network that only copies its inputs."""

    def __init__(self, problem: Problem) -> None:
        count = problem.graph.outputs
        network = Network.checked({"hidden": [], "init": {"weights": {"0-1": np.eye(count).tolist()}}})
        graph = Graph(network, count, count, None)
        self._layout = Layout(graph, problem.output_function, problem.loss, problem.class_weights)
        self._copying = starting_parameters(graph, 0)

    def outputs(self, sums: np.ndarray) -> np.ndarray:
        return self._layout.outputs(self._copying[None], sums.reshape(-1, sums.shape[-1])).reshape(sums.shape)

    def loss(self, sums: np.ndarray, targets: np.ndarray) -> float:
        return float(self._layout.sweep(self._copying[None], sums, targets).totals[0, LOSS]) / len(sums)

    def slopes(self, sums: np.ndarray, targets: np.ndarray) -> np.ndarray:
        errors = self._layout.trace(self._copying, sums, targets).errors
        assert errors is not None
        return errors[sums.shape[1] :].T


@dataclass(frozen=True, eq=False)
class BoostedFit(NetworkFit):
    """`layout` has no output function. `each` gives the predictions after each round."""

    head: OutputStage

    def outputs(self, inputs: np.ndarray, halt: Halt | None = None) -> np.ndarray:
        return self.head.outputs(self.layout.outputs(self.members, inputs, halt).cumsum(axis=0))

    def scores(self, points: np.ndarray, halt: Halt | None = None) -> np.ndarray:
        return self.sums(self.scaling.inputs(points), halt)

    @property
    def is_mean(self) -> bool:
        return False

    def thinned(self, most: int) -> Self:
        return self

    def sums(self, inputs: np.ndarray, halt: Halt | None) -> np.ndarray:
        parts = self.parts(inputs)
        return np.concatenate([self.layout.outputs(self.members, part, halt).sum(axis=0) for part in parts])


class Booster(SingleLearner):
    """The learner of boosting.

    Its state holds the rounds: the constant T₀, then each network with νρ put into its last layer.
    """

    def __init__(self, problem: Problem, halt: Halt) -> None:
        self._head, self._linear = OutputStage(problem), Layout(problem.graph, "identity", Squared())
        self._last_layer = problem.graph.parameter_layers == len(problem.graph.sizes) - 1
        super().__init__(problem, halt)

    @property
    def parameters(self) -> np.ndarray:
        members = self.fit().members
        shown = min(self.state.experiment.get("ensemble.member"), len(members) - 1)
        return members[shown] if shown else self.objective.held

    @property
    def work(self) -> int:
        return super().work * self.state.experiment.get("ensemble.steps_each")

    def fit(self, final: bool = True) -> BoostedFit:
        state = self.state
        return self._fit_of(state, state.best.number if final and state.best and state.why_stopped else None)

    def measure(self, final: bool, halt: Halt | None, quickly: bool = False) -> Measures:
        """Measure the boosted sum. The gradient is that of its loss, by the shown member's parameters."""
        fit, shown, (inputs, targets) = self.fit(final), self.parameters[None], self.setup.samples["train"]
        # The squared loss has the slope 2(h − y), so these targets hand the sum's slopes to the member.
        residuals = self._linear.outputs(shown, inputs, halt)[0]
        sums = fit.sums(inputs, halt)
        residuals = residuals - self._head.slopes(sums, targets) / 2
        found = self._linear.without_activity_penalty().sweep(
            shown, inputs, residuals, gradients=True, halt=halt
        )
        gradients = found.gradients / len(inputs)
        member = Measures(0, {}, {}, gradients[0], self.setup.layer_sizes(gradients)[0])
        measures = judge(fit, self.setup, member, halt)
        return replace(
            measures, objective=self._head.loss(sums, targets) * len(inputs) * self.objective.share
        )

    def restore(self, state: State, problem: Problem) -> None:
        start = starting_parameters(problem.graph, state.experiment.seed)
        self._set_up(problem, state.scaling, start, state.number)
        self.state = state

    def take(self, count: int, points: Iterable[int] = ()) -> list[State]:
        """Take one round of boosting, whatever `count` is."""
        state, started, graph = self.state, perf_counter(), self.problem.graph
        experiment, (inputs, targets), head = state.experiment, self.setup.samples["train"], self._head
        settings, method = experiment.ensemble, experiment.method
        assert isinstance(settings, Boosting)
        sums = self.fit(final=False).sums(inputs, self.halt)
        slopes, counted = head.slopes(sums, targets), self._counted()
        if self.objective.ignored is not None:
            slopes[self.objective.ignored] = 0
        # Of size 1, which suits the starting weights however small the residuals have become.
        residuals = -slopes / (np.sqrt(np.mean(slopes**2)) or 1)
        start = starting_parameters(graph, experiment.seed, state.number)
        objective = replace(self.objective, layout=self._linear, targets=residuals, held=start, evaluations=0)
        step = method.start(
            objective, start[graph.free], Stream.METHOD.generator(experiment.seed, state.number)
        )
        step = method.advance(objective, step, settings.steps_each)
        member = objective.complete(step.weights).copy()
        direction = self._linear.outputs(member[None], inputs, self.halt)[0]
        if step.stopped == "diverged" or not np.isfinite(direction).all():
            self.state = replace(state, stopped="diverged")
            return []
        member[self._last_layer] *= self._step_length(
            sums[counted], direction[counted], targets[counted], settings.shrinkage
        )
        number, members = state.number + 1, np.vstack([self._fit_of(state).members, member])
        state = replace(
            state,
            parameters=member,
            step=MethodState(member[graph.free], number=number),
            rounds=members,
            number=number,
            evaluations=state.evaluations + objective.evaluations,
            seconds=state.seconds + perf_counter() - started,
            stopped="steps" if number == settings.size else None,
        )
        self.state = self._watch_validation(state, self.halt)
        return []

    def _counted(self) -> slice | np.ndarray:
        """Picks the training rows that have a weight, unless none has."""
        ignored = self.objective.ignored
        return slice(None) if ignored is None or ignored.all() else ~ignored

    def _step_length(
        self, sums: np.ndarray, direction: np.ndarray, targets: np.ndarray, shrinkage: float
    ) -> float:
        """νρ, where ρ is the multiple of `direction` that gives the least loss."""
        from scipy.optimize import minimize_scalar

        problem, head = self.problem, self._head
        size = np.sqrt(np.mean(direction**2)) or 1
        if not problem.loss.has_scale:  # The least loss would be that of never leaving 0.
            return float(shrinkage / size)
        are_targets = not problem.dataset.classes and problem.loss.decoding == "outputs"
        reach = np.sqrt(np.mean((targets - head.outputs(sums)) ** 2)) if are_targets else 1
        longest = _LONGEST_STEP * reach / size
        with np.errstate(all="ignore"):
            share = minimize_scalar(
                lambda t: head.loss(sums + t * longest * direction, targets), bounds=(0, 1)
            ).x
        return float(shrinkage * share * longest)

    def _first_state(self, parameters: np.ndarray) -> State:
        """T₀ is the best constant, as nearly as a formula gives it."""
        problem, counted = self.problem, self._counted()
        targets = self.setup.samples["train"].targets[counted]
        centre = best_constant(problem, targets, self.setup.rows[counted])
        if shifts := problem.head.output_shifts:
            centre = centre + np.array(shifts) * np.tile([targets.std(), 1, 1], len(shifts) // 3)
        share = ((1 + centre) / 2 if problem.output_function == "tanh" else centre).clip(1e-3, 1 - 1e-3)
        odds = np.log(share / (1 - share))
        inverses = {"sigmoid": odds, "tanh": odds / 2, "softmax": np.log(share)}
        constant = np.zeros(problem.graph.parameters)
        constant[self._last_layer & problem.graph.is_bias] = inverses.get(problem.output_function, centre)
        step = MethodState(parameters[problem.graph.free])
        return State(problem.experiment, self.setup.scaling, parameters, step, rounds=constant[None])

    def _fit_of(self, state: State, rounds: int | None = None) -> BoostedFit:
        assert state.rounds is not None
        members = state.rounds[: None if rounds is None else rounds + 1]
        return BoostedFit(self.problem, self._linear, self.setup.scaling, members, self._head)

    def _validation_loss(self, state: State, halt: Halt | None) -> float:
        inputs, targets = self.setup.samples["validation"]
        return self._head.loss(self._fit_of(state).sums(inputs, halt), targets)
