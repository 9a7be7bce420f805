"""What the checks look at, and what they answer with."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from playground.analysis.units import Census
from playground.network.graph import Graph
from playground.network.starts import starting_parameters
from playground.network.unit_activations import activation_names, by_unit
from playground.training.gauge import Gauge
from playground.training.history import Curves
from playground.training.run import Run
from playground.training.setup import Measures


class Sign(NamedTuple):
    sentence: str
    explains: tuple[str, ...] = ()
    """Other findings that are only its symptoms."""


_starts: WeakKeyDictionary[Graph, np.ndarray] = WeakKeyDictionary()


@dataclass(frozen=True)
class Evidence:
    run: Run
    measures: Measures
    census: Census
    curves: Curves

    @property
    def gauge(self) -> Gauge:
        return self.run.setup.gauge

    @cached_property
    def learned(self) -> float:
        """The share of the chance-level loss that training has removed."""
        chance, problem = self.gauge.chance, self.run.problem
        # Such a loss only comes near to a constant target, of which there is nothing to learn.
        if problem.loss.can_be_negative and not np.ptp(self.run.setup.samples["train"].targets, axis=0).any():
            return 1.0
        return 1 - self.gauge.now(self.measures) / chance if chance > 0 else 1.0

    @cached_property
    def live_sizes(self) -> dict[int, float]:
        """Gradient sizes of the layers that have links in and a path out."""
        graph = self.run.problem.graph
        useful = graph.is_weight & graph.reaches_output[graph.parameter_links.target]
        layers = np.flatnonzero(np.bincount(graph.parameter_layers[useful])).tolist()
        return {layer: float(self.measures.gradient_sizes[layer - 1]) for layer in layers}

    @property
    def rate(self) -> float | None:
        return getattr(self.run.experiment.method, "learning_rate", None)

    @property
    def usual_gradient(self) -> float:
        """The size of gradient that is normal for this problem.

        The gradient of a squared or Poisson loss grows with the targets, which is no fault of the network.
        """
        if self.run.problem.loss.decoding == "rate":
            return max(1.0, float(self.run.setup.samples["train"].targets.mean()))
        return max(1.0, abs(self.gauge.chance) ** 0.5)

    def since_last_edit(self, key: str) -> np.ndarray:
        """A curve up to now, over the steps that the present settings have trained."""
        run, steps = self.run, self.curves["step"]
        start = run.log[run.state.edits - 1][0] + 1 if run.state.edits else 0
        return self.curves[key][(steps >= start) & (steps <= run.number)]

    def layers_with(self, activations: tuple[str, ...]) -> list[int]:
        """The hidden layers in which any unit has one of these."""
        graph = self.run.problem.graph
        hidden = range(1, len(graph.sizes) - 1)
        return [layer for layer in hidden if set(activation_names(graph, layer)) & set(activations)]

    def worst_layer(self, marked: np.ndarray, among: tuple[str, ...]) -> tuple[int, float, float]:
        """Find the layer with the largest share of marked units, among those with these activations.

        Returns that layer, its share, and the share over all those layers. In a mixed layer, a unit with
        another activation counts as not marked.
        """
        graph = self.run.problem.graph
        layers = self.layers_with(among)
        if not layers:
            return 0, 0.0, 0.0
        if graph.network.units:
            marked = marked & np.isin(graph.activations, among)
        worst = max(layers, key=lambda layer: marked[graph.units(layer)].mean())
        overall = np.concatenate([marked[graph.units(layer)] for layer in layers]).mean()
        return worst, float(marked[graph.units(worst)].mean()), float(overall)

    @cached_property
    def start_gain(self) -> float:
        """The mean factor by which a hidden layer's starting weights multiply the size of the signal."""
        graph = self.run.problem.graph
        links = graph.links.take(graph.is_weight[graph.links.parameter])
        squares = np.bincount(links.target, self._start[links.parameter] ** 2, graph.first[-1])
        squares = squares / (1 + by_unit(graph, lambda activation, _: activation.rectifies))
        gains = [
            squares[graph.units(number)].mean()
            for number, layer in enumerate(graph.network.hidden, 1)
            if layer.norm == "none" and squares[graph.units(number)].any()
        ]
        # The first layer has few links in, so Glorot's weights make it look weak.
        if len(gains) > 1:
            gains = gains[1:]
        return float(np.exp(np.mean(np.log(gains)) / 2)) if gains else 1.0

    @property
    def weights_left(self) -> float:
        """The length of the vector of weights, as a share of its length at the start."""
        graph = self.run.problem.graph
        start = np.linalg.norm(self._start[graph.is_weight])
        return float(np.linalg.norm(self.run.parameters[graph.is_weight]) / start)

    @property
    def _start(self) -> np.ndarray:
        graph = self.run.problem.graph
        if graph not in _starts:
            _starts[graph] = starting_parameters(graph, self.run.experiment.seed)
        return _starts[graph]
