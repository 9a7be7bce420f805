"""What training minimises: the reduced loss plus the penalties, as a function of the free parameters."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from playground.network.description import Penalty
from playground.network.graph import GAIN, Graph
from playground.network.halting import Halt
from playground.network.kernels.sweep import ACTIVITY, LOSS
from playground.network.layout import Layout

if TYPE_CHECKING:
    from playground.network.minibatches import Workspace


class Strengths(NamedTuple):
    """The λ of each penalty, by parameter."""

    l1: np.ndarray
    l2: np.ndarray
    elimination: np.ndarray

    @classmethod
    def of(cls, graph: Graph, penalty: Penalty, penalize_biases: bool) -> "Strengths":
        layers = graph.network.layers
        if not (penalty or any(layer.weight_penalty or layer.bias_penalty for layer in layers)):
            return cls(*[np.zeros(graph.parameters)] * len(cls._fields))
        columns = []
        for name in cls._fields:
            overall = getattr(penalty, name)
            by_layer = np.array(
                [(getattr(layer.weight_penalty, name), getattr(layer.bias_penalty, name)) for layer in layers]
            ) + np.array([overall, overall * penalize_biases])
            columns.append(by_layer[graph.parameter_layers - 1, graph.is_bias.astype(int)])
            columns[-1][graph.norm_values.parameter] = 0
        return cls(*columns)

    def penalise_anything(self) -> bool:
        return bool(
            np.count_nonzero(self.l1) or np.count_nonzero(self.l2) or np.count_nonzero(self.elimination)
        )

    def value(self, w: np.ndarray) -> np.ndarray:
        """Σ λ₁|w| + λ₂w² + λₑw²/(1+w²), over the last axis."""
        square = w * w
        return (self.l1 * np.abs(w) + (self.l2 + self.elimination / (1 + square)) * square).sum(axis=-1)

    def gradient(self, w: np.ndarray) -> np.ndarray:
        return self.l1 * np.sign(w) + 2 * w * (self.l2 + self.elimination / (1 + w * w) ** 2)

    def curvature(self, w: np.ndarray) -> np.ndarray:
        """The diagonal of the Hessian, which has nothing off it."""
        return 2 * self.l2 + self.elimination * (2 - 6 * w * w) / (1 + w * w) ** 3


@dataclass(eq=False)
class Objective:
    """Methods see only the free parameters, so none of them can move a frozen or absent link.

    Every evaluation is in float64 and without dropout, and raises `Interrupted` once `halt` is set.
    """

    layout: Layout
    inputs: np.ndarray
    targets: np.ndarray
    strengths: Strengths
    summed: bool
    """Whether the losses of the rows are summed, and not averaged."""
    held: np.ndarray
    """All parameters. The frozen ones keep these values."""
    halt: Halt
    evaluations: int = 0
    """Passes over the training rows so far."""
    descending: np.ndarray | None = None
    """The kernel's own weights while it runs epochs. Another thread may read them, for display only."""
    ignored: np.ndarray | None = None
    """Whether each row has weight 0. Such a row still has its place in a batch, and counts in `share`."""
    fresh: Callable[[int, int], tuple[np.ndarray, np.ndarray]] | None = None
    """Gives the inputs and targets of several epochs in turn, if each epoch has rows of its own.

    It takes the first epoch and the number of epochs.
    """
    workspaces: "list[Workspace]" = field(default_factory=list, init=False)
    """The workspaces that no descent is using.

    Objectives that differ only in `held` and `halt` may share the list.
    """

    @property
    def graph(self) -> Graph:
        return self.layout.graph

    @property
    def size(self) -> int:
        return len(self.graph.free)

    @property
    def share(self) -> float:
        """The factor on each row's loss."""
        return 1.0 if self.summed else 1 / len(self.inputs)

    @cached_property
    def counted(self) -> tuple[np.ndarray, np.ndarray]:
        """The inputs and the targets of the rows that are not `ignored`."""
        if self.ignored is None:
            return self.inputs, self.targets
        return self.inputs[~self.ignored], self.targets[~self.ignored]

    @cached_property
    def penalised(self) -> bool:
        return self.strengths.penalise_anything()

    @cached_property
    def neutral(self) -> np.ndarray:
        """The centre of the prior for each free parameter: 1 for a gain γ, and otherwise 0."""
        return (self.graph.parameter_links.source[self.graph.free] == GAIN).astype(np.float64)

    def complete(self, weights: np.ndarray) -> np.ndarray:
        """All parameters from the free ones, along the last axis."""
        if self.size == len(self.held):
            return weights
        parameters = np.tile(self.held, (*weights.shape[:-1], 1))
        parameters[..., self.graph.free] = weights
        return parameters

    def values(self, population: np.ndarray) -> np.ndarray:
        """The objective at each row, in one compiled call. What is not finite counts as infinity."""
        return self._evaluate(self.complete(population), False, self.share)[0]

    def values_of_all(self, members: np.ndarray, share: float) -> np.ndarray:
        """The objective for each row of all the parameters, with `share` as the factor on each row's loss."""
        return self._evaluate(members, False, share)[0]

    def value(self, weights: np.ndarray) -> float:
        return float(self.values(weights[None])[0])

    def value_and_gradient(self, weights: np.ndarray) -> tuple[float, np.ndarray]:
        """The objective and its gradient. At a kink of L1 or of the absolute loss, the slope counts as 0."""
        values, gradients = self._evaluate(self.complete(weights)[None], True, self.share)
        return float(values[0]), gradients[0, self.graph.free]

    def _evaluate(self, members: np.ndarray, gradients: bool, share: float) -> tuple[np.ndarray, np.ndarray]:
        inputs, targets = self.counted
        found = self.layout.sweep(members, inputs, targets, gradients=gradients, halt=self.halt)
        if not len(inputs):  # The kernel has left the gradient of its last call.
            found.gradients.fill(0)
        self.evaluations += len(members)
        values = (found.totals[:, LOSS] + found.totals[:, ACTIVITY]) * share
        slopes = found.gradients * share
        if self.penalised:
            with np.errstate(over="ignore", invalid="ignore"):
                values += self.strengths.value(members)
                if gradients:
                    slopes += self.strengths.gradient(members)
        values[np.isnan(values)] = np.inf
        return values, slopes
