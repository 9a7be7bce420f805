"""A problem made ready for the kernels: rows scaled, graph laid out. It measures any parameters."""

from collections import deque
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from playground.data.scaling import Scaling
from playground.network.halting import Halt
from playground.network.kernels.sweep import ACTIVITY, LOSS, MISTAKES, SQUARES, UNWEIGHTED_LOSS
from playground.network.layout import Layout, Trace, layout_of
from playground.network.minibatches import Workspace
from playground.network.objective import Objective, Strengths
from playground.training.gauge import Gauge
from playground.training.history import Points, gradient_keys
from playground.training.problem import Problem, chance_loss

_FLOAT32_RANGE = 1e20
_FEW_VALUES = 30_000
"""The most values in the scaled rows of a set-up that is kept for later runs."""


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
    """The gradient of the mean training loss, by parameter.

    The loss is as training sees it, with class weights and in batches.
    """
    gradient_sizes: np.ndarray
    """The gradient's root mean square over the links into each layer, without the biases."""

    def columns(self) -> dict[str, float]:
        """The measures by their keys, as a point of the history."""
        return {
            "objective": self.objective,
            **{f"loss.{role}": value for role, value in self.loss.items()},
            **{f"error.{role}": value for role, value in self.error.items()},
            **dict(zip(gradient_keys(len(self.gradient_sizes)), self.gradient_sizes.tolist(), strict=True)),
        }


class MeasuresOfMany(NamedTuple):
    """`Measures` of several sets of parameters. Every array has one more axis in front, for the sets."""

    objective: np.ndarray
    loss: dict[str, np.ndarray]
    error: dict[str, np.ndarray]
    gradient: np.ndarray
    gradient_sizes: np.ndarray

    def one(self, row: int) -> Measures:
        loss = {role: values.item(row) for role, values in self.loss.items()}
        error = {role: values.item(row) for role, values in self.error.items()}
        return Measures(self.objective.item(row), loss, error, self.gradient[row], self.gradient_sizes[row])

    def columns(self) -> Points:
        sizes = self.gradient_sizes.T.tolist()
        return {
            "objective": self.objective.tolist(),
            **{f"loss.{role}": values.tolist() for role, values in self.loss.items()},
            **{f"error.{role}": values.tolist() for role, values in self.error.items()},
            **dict(zip(gradient_keys(len(sizes)), sizes, strict=True)),
        }

    def arrays(self) -> list[np.ndarray]:
        return [self.objective, *self.loss.values(), *self.error.values(), self.gradient, self.gradient_sizes]


class Setup:
    def __init__(
        self, problem: Problem, scaling: Scaling, rows: np.ndarray, like: "Setup | None" = None
    ) -> None:
        """`rows` are the training rows that have arrived. What is unchanged is taken from `like`."""
        self.problem, self.scaling, self.rows = problem, scaling, rows
        graph, training = problem.graph, problem.experiment.training
        shape = (graph, problem.output_function, problem.loss, problem.class_weights, problem.threshold)
        same_layout = like and like.layout.settings == shape
        self.layout: Layout = like.layout if like and same_layout else layout_of(*shape)
        self.strengths: Strengths
        if like and like._penalties() == self._penalties():
            self.strengths = like.strengths
        else:
            self.strengths = Strengths.of(graph, training.penalty, training.penalize_biases)
        self.samples: dict[str, Sample]
        if like and like._encoding() == self._encoding() and _same(like.rows, rows):
            self.samples = like.samples
        else:
            self.samples = {role: self.sample(chosen) for role, chosen in self.roles.items()}
        same_objective = (
            like and same_layout and like.strengths is self.strengths and like.samples is self.samples
        )
        same_objective = same_objective and like and like.problem.left_out == problem.left_out
        self._workspaces: list[Workspace] = like._workspaces if like and same_objective else []

    def adapted(self, problem: Problem, scaling: Scaling, rows: np.ndarray) -> "Setup":
        """The set-up of another problem or other rows, which is this very one if nothing differs."""
        if problem is self.problem and scaling is self.scaling and _same(rows, self.rows):
            return self
        return Setup(problem, scaling, rows, self)

    @property
    def roles(self) -> dict[str, np.ndarray]:
        """The rows of each role that has any."""
        dataset = self.problem.dataset
        roles = {"train": self.rows, "validation": dataset.validation, "test": dataset.test}
        return {role: rows for role, rows in roles.items() if len(rows)}

    def _penalties(self) -> tuple[object, ...]:
        training = self.problem.experiment.training
        return (self.problem.graph, training.penalty, training.penalize_biases, training.reduction)

    def _encoding(self) -> tuple[object, ...]:
        problem = self.problem
        return (problem.dataset, self.scaling, type(problem.head), problem.output_function)

    def sample(self, rows: np.ndarray) -> Sample:
        points = self.problem.dataset.points[rows]
        return Sample(self.scaling.inputs(points), self.problem.targets(rows, self.scaling))

    def objective(self, parameters: np.ndarray, halt: Halt) -> Objective:
        summed = self.problem.experiment.training.reduction == "sum"
        objective = Objective(self.layout, *self.samples["train"], self.strengths, summed, parameters, halt)
        objective.workspaces = self._workspaces
        if self.problem.left_out is not None:
            objective.ignored = self.rows == self.problem.left_out
        if self.problem.dataset.pairs:
            objective.fresh = self._fresh_pairs
        return objective

    def _fresh_pairs(self, first: int, epochs: int) -> Sample:
        pairs = self.problem.dataset.pairs
        assert pairs
        points, velocities = pairs.fresh(self.rows, first, epochs)
        return Sample(self.scaling.inputs(points), self.scaling.targets(velocities))

    @cached_property
    def work(self) -> int:
        """Roughly, the multiplications in one pass over the training rows."""
        return len(self.rows) * (len(self.problem.graph.links.source) + 100)

    @cached_property
    def chance(self) -> float:
        return chance_loss(self.problem, self.samples["train"].targets, self.rows)

    @cached_property
    def gauge(self) -> Gauge:
        loss = self.problem.loss
        if not loss.has_scale:
            commonest = np.bincount(self.problem.dataset.targets[self.rows]).max()
            return Gauge(float(1 - commonest / len(self.rows)), "error")
        if pairs := self.problem.dataset.pairs:
            # Points that are drawn in the middle of a run change the noise, but not the targets' scale.
            rescaled = float(np.mean((pairs.spread / self.scaling.target_spread) ** 2))
            return Gauge(self.chance, floor=pairs.least_loss * rescaled)
        return Gauge(self.chance, "loss", loss, {role: each.targets for role, each in self.samples.items()})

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

    def losses(self, members: np.ndarray, role: str, halt: Halt | None = None) -> np.ndarray:
        """The mean loss of each row of parameters. It has class weights, as what is being minimised has."""
        sample = self.samples[role]
        return self.layout.sweep(members, *sample, halt=halt).totals[:, LOSS] / len(sample.inputs)

    def loss(self, parameters: np.ndarray, role: str, halt: Halt | None = None) -> float:
        return float(self.losses(parameters[None], role, halt)[0])

    def unweighted_loss(self, parameters: np.ndarray, role: str, halt: Halt | None = None) -> float:
        """The mean loss on the rows of one role, as `measure` gives it."""
        sample = self.samples[role]
        totals = self.layout.sweep(parameters[None], *sample, halt=halt).totals
        return float(totals[0, UNWEIGHTED_LOSS]) / len(sample.inputs)

    def measure(self, parameters: np.ndarray, halt: Halt | None = None, quickly: bool = False) -> Measures:
        """`quickly` is in float32, to four digits or more, unless the numbers are beyond its range."""
        return self.measure_many(parameters[None], halt, quickly).one(0)

    def measure_many(
        self, members: np.ndarray, halt: Halt | None = None, quickly: bool = False
    ) -> MeasuresOfMany:
        """Measure each row of parameters, to the same bits as if it were alone."""
        found = self._measure(members, halt, np.float32 if quickly else np.float64)
        if quickly:
            sizes = np.abs(np.column_stack([found.gradient_sizes, *found.loss.values()]))
            beyond = ~((sizes > 1 / _FLOAT32_RANGE) & (sizes < _FLOAT32_RANGE)).all(axis=1)
            if beyond.any():
                exact = self._measure(members[beyond], halt, np.float64)
                for array, values in zip(found.arrays(), exact.arrays(), strict=True):
                    array[beyond] = values
        return found

    @np.errstate(over="ignore", invalid="ignore")
    def _measure(self, members: np.ndarray, halt: Halt | None, dtype: type) -> MeasuresOfMany:
        train, loss, error = self.samples["train"], {}, {}
        sweep = partial(self.layout.sweep, members, halt=halt, dtype=dtype)
        plain = partial(self.plain_layout.sweep, members, halt=halt, dtype=dtype)
        found = plain(*train, gradients=self.batches is train)
        for role, sample in self.samples.items():
            totals = (found if role == "train" else sweep(*sample)).totals
            rows = len(sample.inputs)
            loss[role] = totals[:, UNWEIGHTED_LOSS] / rows
            if self.problem.dataset.classes:
                error[role] = totals[:, MISTAKES] / rows
            else:
                squares = totals[:, SQUARES:] * self.scaling.target_spread**2
                error[role] = np.sqrt(squares.mean(axis=1) / rows)
        objective = found.totals[:, LOSS]
        if self.plain_layout is not self.layout:
            objective = objective + sweep(*train).totals[:, ACTIVITY]
        if self.problem.experiment.training.reduction == "mean":
            objective = objective / len(train.inputs)
        if self._penalised:
            objective = objective + self.strengths.value(members)
        if self.batches is not train:
            found = plain(*self.batches, gradients=True, as_batches=True)
        gradients = found.gradients / len(train.inputs)
        return MeasuresOfMany(objective, loss, error, gradients, self.layer_sizes(gradients))

    @np.errstate(over="ignore", invalid="ignore")
    def layer_sizes(self, gradients: np.ndarray) -> np.ndarray:
        """The root mean square over the links into each layer, for each row of gradients."""
        groups, counts = self._weight_groups
        cells = len(gradients) * len(counts)
        groups = groups + np.arange(0, cells, len(counts))[:, None]
        squares = np.bincount(groups.ravel(), (gradients * gradients).ravel(), cells)
        return np.sqrt(squares.reshape(-1, len(counts)) / counts)[:, 1:]

    @cached_property
    def _penalised(self) -> bool:
        return self.strengths.penalise_anything()

    @cached_property
    def _weight_groups(self) -> tuple[np.ndarray, np.ndarray]:
        """Each weight's layer, with all other parameters put in group 0, and the size of each group."""
        graph = self.problem.graph
        groups = np.where(graph.is_weight, graph.parameter_layers, 0).astype(np.intp)
        return groups, np.maximum(np.bincount(groups, minlength=len(graph.sizes)), 1)


_first_setups: deque[Setup] = deque(maxlen=12)
"""The set-ups of the latest small runs, kept since studies and advice start many on the same rows."""


def first_setup(problem: Problem, rows: np.ndarray) -> Setup:
    """The set-up that a run starts with. It takes what it can from a recent one on the same data."""
    data, dataset = problem.experiment.data, problem.dataset
    for like in _first_setups.copy():
        same_rows = like.problem.dataset is dataset and like.problem.experiment.data is data
        if same_rows and like.problem.head.scales_targets == problem.head.scales_targets:
            setup = like.adapted(problem, like.scaling, rows)
            break
    else:
        setup = Setup(problem, problem.scaling(dataset.arrived(0)), rows)
    values = len(dataset.points) * max(dataset.points.shape[1], problem.graph.inputs, problem.graph.outputs)
    if problem.graph.is_small and values <= _FEW_VALUES:
        _first_setups.appendleft(setup)
    return setup


def _same(rows: np.ndarray, others: np.ndarray) -> bool:
    return rows is others or np.array_equal(rows, others)
