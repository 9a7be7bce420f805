"""The numbers of backpropagation for one observation, from the kernel's trace."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from playground.network.description import NORM_EPSILON
from playground.network.graph import BIAS, BORDER, GAIN, RUNNING_MEAN, RUNNING_VARIANCE, SHIFT
from playground.network.normalisation import plain_sums

if TYPE_CHECKING:
    from playground.training.setup import Setup

DEFAULT_RATE = 0.1


class _Norm(NamedTuple):
    """One layer's normalisation of this observation, by unit."""

    sums: np.ndarray
    mean: np.ndarray
    spread: np.ndarray
    gain: np.ndarray
    shift: np.ndarray

    @property
    def normalised(self) -> np.ndarray:
        return (self.sums - self.mean) / self.spread


class GradientCheck(NamedTuple):
    gradient: float
    estimate: float
    """The gradient as estimated by central differences."""


class OneRowPass:
    """R is the loss of this one observation, with its class weight but without penalty or dropout."""

    def __init__(self, setup: Setup, parameters: np.ndarray, row: int) -> None:
        self.setup, self.parameters, self.row = setup, parameters, row
        self.residuals = setup.problem.graph.network.residuals
        self.weight = float(setup.problem.row_weights(np.array([row]))[0])
        self.graph, self.last = setup.problem.graph, len(setup.problem.graph.sizes) - 1
        self.sample = setup.sample(np.array([row]))
        trace = setup.plain_layout.trace(parameters, *self.sample)
        assert trace.errors is not None
        self.outputs, self.sums = trace.outputs[:, 0], trace.sums[:, 0]
        self.slopes, self.errors = trace.slopes[:, 0], trace.errors[:, 0]
        method = setup.problem.experiment.method
        self.rate: float = (
            1.0 if method.name == "perceptron" else getattr(method, "learning_rate", DEFAULT_RATE)
        )

    @cached_property
    def loss(self) -> float:
        return self.loss_at(self.parameters)

    def loss_at(self, parameters: np.ndarray) -> float:
        return float(self.setup.plain_layout.sweep(parameters[None], *self.sample).totals[0, 0])

    @cached_property
    def link_inputs(self) -> np.ndarray:
        source = self.graph.links.source
        return np.select([source == BIAS, source == BORDER], [1.0, -1.0], self.outputs[source.clip(0)])

    @cached_property
    def gradient(self) -> np.ndarray:
        """Error × input, summed over the links that share a parameter."""
        _, target, parameter = self.graph.links
        gradient = np.bincount(parameter, self.errors[target] * self.link_inputs, self.graph.parameters)
        for layer in range(1, self.last):
            if norm := self._norm(layer):
                places, error = (
                    self.graph.norm_places(layer),
                    (self.slopes * self._d_outputs)[self.graph.units(layer)],
                )
                gradient[places[GAIN]], gradient[places[SHIFT]] = error * norm.normalised, error
        return gradient

    def check(self, parameter: int) -> GradientCheck:
        step = 1e-5 * max(1, abs(self.parameters[parameter]))
        nudge = np.where(np.arange(len(self.parameters)) == parameter, step, 0)
        rise = self.loss_at(self.parameters + nudge) - self.loss_at(self.parameters - nudge)
        return GradientCheck(float(self.gradient[parameter]), rise / (2 * step))

    @cached_property
    def _d_outputs(self) -> np.ndarray:
        """∂R/∂Z for each hidden unit: the weighted errors that come back to it, and what residuals return."""
        source, target, parameter = self.graph.links.take(self.graph.links.source >= 0)
        back = np.bincount(source, self.parameters[parameter] * self.errors[target], len(self.errors))
        for layer in sorted(self.residuals, reverse=True):
            back[self.graph.units(self.residuals[layer])] += back[self.graph.units(layer)]
        return back

    def _norm(self, layer: int) -> _Norm | None:
        """The numbers of a layer's normalisation, or None if it has none.

        A lone observation is no batch, so batch normalisation uses its running statistics.
        """
        values = {kind: self.parameters[at] for kind, at in self.graph.norm_places(layer).items()}
        if not values:
            return None
        sums = plain_sums(self.graph, self.parameters, layer, np.append(self.outputs, [-1, 1])[:, None])[:, 0]
        mean = values.get(RUNNING_MEAN, np.full_like(sums, sums.mean()))
        spread = np.sqrt(values.get(RUNNING_VARIANCE, np.full_like(sums, sums.var())) + NORM_EPSILON)
        return _Norm(sums, mean, spread, values[GAIN], values[SHIFT])

    @cached_property
    def updated(self) -> np.ndarray:
        parameters = self.parameters.copy()
        parameters[self.graph.free] -= self.rate * self.gradient[self.graph.free]
        return parameters
