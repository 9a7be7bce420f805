"""A problem made ready for the kernels: rows scaled, graph laid out. It measures any parameters."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from playground.data.scaling import Scaling
from playground.network.halting import Halt
from playground.network.kernels.sweep import ACTIVITY, LOSS, MISTAKES, SQUARES, UNWEIGHTED_LOSS
from playground.network.layout import Layout, Trace
from playground.network.objective import Objective, Strengths
from playground.training.history import gradient_keys
from playground.training.problem import Problem, chance_loss

_FLOAT32_RANGE = 1e20


class Sample(NamedTuple):
    """Rows as the network sees them."""

    inputs: np.ndarray
    targets: np.ndarray


@dataclass(frozen=True, eq=False)
class Measures:
    objective: float
    loss: dict[str, float]
    """The mean loss without penalty, dropout or class weights, for each role that has rows."""
    error: dict[str, float]
    """The share misclassified, or the root mean squared error in the data's own units.

    Bagging adds the role "out_of_bag".
    """
    gradient: np.ndarray
    """Of the mean training loss as training sees it, with class weights and in batches; by parameter."""
    gradient_sizes: np.ndarray
    """Its root mean square over the links into each layer, biases apart."""

    def columns(self) -> dict[str, float]:
        """As a point of the history."""
        return {
            "objective": self.objective,
            **{f"loss.{role}": value for role, value in self.loss.items()},
            **{f"error.{role}": value for role, value in self.error.items()},
            **dict(zip(gradient_keys(len(self.gradient_sizes)), self.gradient_sizes.tolist(), strict=True)),
        }


class Setup:
    def __init__(
        self, problem: Problem, scaling: Scaling, rows: np.ndarray, like: "Setup | None" = None
    ) -> None:
        """`rows` are the training rows that have arrived. What is unchanged is taken from `like`."""
        self.problem, self.scaling, self.rows = problem, scaling, rows
        graph, training = problem.graph, problem.experiment.training
        shape = (graph, problem.output_function, problem.loss, problem.class_weights, problem.threshold)
        same_layout = like and like.layout.settings == shape
        self.layout: Layout = like.layout if like and same_layout else Layout(*shape)
        self.strengths = Strengths.of(graph, training.penalty, training.penalize_biases)
        self.samples: dict[str, Sample]
        if like and like._encoding() == self._encoding() and np.array_equal(like.rows, rows):
            self.samples = like.samples
        else:
            self.samples = {role: self.sample(chosen) for role, chosen in self.roles.items()}

    @property
    def roles(self) -> dict[str, np.ndarray]:
        """The rows of each role that has any."""
        dataset = self.problem.dataset
        roles = {"train": self.rows, "validation": dataset.validation, "test": dataset.test}
        return {role: rows for role, rows in roles.items() if len(rows)}

    def _encoding(self) -> tuple[object, ...]:
        problem = self.problem
        return (problem.dataset, self.scaling, problem.output_function)

    def sample(self, rows: np.ndarray) -> Sample:
        points = self.problem.dataset.points[rows]
        return Sample(self.scaling.inputs(points), self.problem.targets(rows, self.scaling))

    def objective(self, parameters: np.ndarray, halt: Halt) -> Objective:
        summed = self.problem.experiment.training.reduction == "sum"
        return Objective(self.layout, *self.samples["train"], self.strengths, summed, parameters, halt)

    @cached_property
    def chance(self) -> float:
        return chance_loss(self.problem, self.samples["train"].targets, self.rows)

    @cached_property
    def plain_layout(self) -> Layout:
        """The layout without activity penalties, whose errors and gradient are those of the loss alone."""
        return self.layout.without_activity_penalty()

    @cached_property
    def batches(self) -> Sample:
        """The training rows; if batches are normalised, in an order that makes any 64 a fair batch."""
        sample = self.samples["train"]
        if not self.problem.graph.network.normalises_batches:
            return sample
        order = np.random.default_rng(0).permutation(len(sample.inputs))
        return Sample(sample.inputs[order], sample.targets[order])

    def trace_batches(
        self, parameters: np.ndarray, rows: slice, halt: Halt | None = None, backward: bool = False
    ) -> Trace:
        """What the units do in training, on a stretch of `batches`."""
        inputs, targets = (part[rows] for part in self.batches)
        return self.plain_layout.trace(
            parameters, inputs, targets if backward else None, halt, as_batches=True
        )

    def loss(self, parameters: np.ndarray, role: str, halt: Halt | None = None) -> float:
        """With class weights, so that early stopping watches what is being minimised."""
        sample = self.samples[role]
        return float(self.layout.sweep(parameters[None], *sample, halt=halt).totals[0, LOSS]) / len(
            sample.inputs
        )

    def measure(self, parameters: np.ndarray, halt: Halt | None = None, quickly: bool = False) -> Measures:
        """`quickly` is in float32, to four digits or more, unless the numbers are beyond its range."""
        if quickly:
            found = self._measure(parameters, halt, np.float32)
            sizes = np.array([*found.gradient_sizes, *found.loss.values()])
            if ((sizes > 1 / _FLOAT32_RANGE) & (sizes < _FLOAT32_RANGE)).all():
                return found
        return self._measure(parameters, halt, np.float64)

    def _measure(self, parameters: np.ndarray, halt: Halt | None, dtype: type) -> Measures:
        members, train, loss, error = parameters[None], self.samples["train"], {}, {}
        sweep, plain = (
            partial(layout.sweep, members, halt=halt, dtype=dtype)
            for layout in (self.layout, self.plain_layout)
        )
        found = plain(*train, gradients=True)
        for role, sample in self.samples.items():
            totals = (found if role == "train" else sweep(*sample)).totals[0]
            rows = len(sample.inputs)
            loss[role] = float(totals[UNWEIGHTED_LOSS]) / rows
            if self.problem.dataset.classes:
                error[role] = float(totals[MISTAKES]) / rows
            else:
                error[role] = float(np.sqrt((totals[SQUARES:] * self.scaling.target_spread**2).mean() / rows))
        objective = float(found.totals[0, LOSS])
        if self.plain_layout is not self.layout:
            objective += float(sweep(*train).totals[0, ACTIVITY])
        if self.problem.experiment.training.reduction == "mean":
            objective /= len(train.inputs)
        if self.batches is not train:
            found = plain(*self.batches, gradients=True, as_batches=True)
        gradient = found.gradients[0] / len(train.inputs)
        with np.errstate(over="ignore", invalid="ignore"):
            objective += float(self.strengths.value(parameters)) if self._penalised else 0.0
        return Measures(objective, loss, error, gradient, self.layer_sizes(gradient))

    def layer_sizes(self, gradient: np.ndarray) -> np.ndarray:
        groups, counts = self._weight_groups
        with np.errstate(over="ignore", invalid="ignore"):
            return np.sqrt(np.bincount(groups, gradient * gradient, len(counts)) / counts)[1:]

    @cached_property
    def _penalised(self) -> bool:
        return any(strength.any() for strength in self.strengths)

    @cached_property
    def _weight_groups(self) -> tuple[np.ndarray, np.ndarray]:
        """Each weight's layer, with all other parameters put in group 0, and the size of each group."""
        graph = self.problem.graph
        groups = np.where(graph.is_weight, graph.parameter_layers, 0)
        return groups, np.bincount(groups, minlength=len(graph.sizes)).clip(1)
