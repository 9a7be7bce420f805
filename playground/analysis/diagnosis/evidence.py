"""What the checks look at, and what they answer with."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from playground.analysis.units import Census
from playground.network.activations import ACTIVATIONS
from playground.network.graph import Graph
from playground.network.starts import starting_parameters
from playground.rounding import short_number
from playground.settings import InputError
from playground.training.history import Curves
from playground.training.run import Run
from playground.training.setup import Measures


class Cure(NamedTuple):
    """One click, which can be undone."""

    label: str
    edits: Mapping[str, Any]
    restarts: bool = True
    """Whether the weights are past saving."""


class Advice(NamedTuple):
    sentence: str
    cure: Cure | None = None
    explains: tuple[str, ...] = ()
    """Other findings, whose advice would then lead astray."""


_gains: WeakKeyDictionary[Graph, float] = WeakKeyDictionary()


@dataclass(frozen=True)
class Evidence:
    run: Run
    measures: Measures
    census: Census
    curves: Curves

    @cached_property
    def learned(self) -> float:
        """The share of the chance-level loss that training has removed."""
        chance, loss = self.run.setup.chance, self.measures.loss["train"]
        return 1 - loss / chance if chance else 1.0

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
        """That of a squared loss grows with the targets, which is no fault of the network."""
        return max(1.0, self.run.setup.chance**0.5)

    @property
    def gentler(self) -> str:
        return "a lower learning rate" if self.rate else "some weight decay"

    def since_last_edit(self, key: str) -> np.ndarray:
        """A curve up to now, over the steps that the present settings have trained."""
        run, steps = self.run, self.curves["step"]
        start = run.log[run.state.edits - 1][0] + 1 if run.state.edits else 0
        return self.curves[key][(steps >= start) & (steps <= run.number)]

    def worst_layer(self, marked: np.ndarray, among: tuple[str, ...]) -> tuple[int, float, float]:
        """Of the layers with these activations: the most marked, its share, and the share over them all."""
        graph = self.run.problem.graph
        layers = [n for n, layer in enumerate(graph.network.hidden, 1) if layer.activation in among]
        if not layers:
            return 0, 0.0, 0.0
        worst = max(layers, key=lambda layer: marked[graph.units(layer)].mean())
        overall = np.concatenate([marked[graph.units(layer)] for layer in layers]).mean()
        return worst, float(marked[graph.units(worst)].mean()), float(overall)

    @property
    def start_gain(self) -> float:
        """The mean factor by which a hidden layer's starting weights multiply the size of the signal."""
        graph = self.run.problem.graph
        if graph not in _gains:
            start = starting_parameters(graph, self.run.experiment.seed)
            links = graph.links.take(graph.is_weight[graph.links.parameter])
            squares = np.bincount(links.target, start[links.parameter] ** 2, graph.first[-1])
            gains = [
                squares[graph.units(number)].mean() / (1 + ACTIVATIONS[layer.activation].rectifies)
                for number, layer in enumerate(graph.network.hidden, 1)
                if layer.norm == "none" and squares[graph.units(number)].any()
            ]
            # The first layer has few links in, so Glorot's weights make it look weak.
            _gains[graph] = float(np.exp(np.mean(np.log(gains[len(gains) > 1 :])) / 2)) if gains else 1.0
        return _gains[graph]

    def cure(self, label: str, edits: Mapping[str, Any], restarts: bool = True) -> Cure | None:
        """None if the edits would be refused, or would change nothing."""
        experiment = self.run.experiment
        try:
            cured = experiment.edit_all(edits)
        except InputError:
            return None
        dataset, loss = self.run.problem.dataset, self.run.problem.loss
        refused = cured.objection(loss, bool(dataset.classes), len(dataset.train))
        return None if refused or cured == experiment else Cure(label, edits, restarts)

    def in_layers(self, among: tuple[str, ...] | None = None, **settings: Any) -> dict[str, Any]:
        """Edits that give these settings to the hidden layers with one of those activations, or to all."""
        return {
            f"network.hidden.{place}.{key}": value
            for place, layer in enumerate(self.run.experiment.network.hidden)
            if among is None or layer.activation in among
            for key, value in settings.items()
        }

    @property
    def usual_start(self) -> Cure | None:
        return self.cure(
            "Use the usual start", {"network.init": {"draw": self.run.experiment.network.init.draw}}
        )

    @property
    def smaller_start(self) -> Cure | None:
        """If the start is what makes the signal grow. Each of many residuals adds to it as well."""
        if len(self.run.experiment.network.residuals) > 3 and self.start_gain > 0.5:
            return self.cure("Start smaller", {"network.init.name": "auto", "network.init.scale": 0.3})
        return self.usual_start if self.start_gain > 1.4 else None

    @property
    def lower_rate(self) -> Cure | None:
        rate = float(f"{(self.rate or 0) / 10:.2g}")
        says = f"Lower the rate to {short_number(rate)}"
        return self.cure(says, {"method.learning_rate": rate}) if rate else None

    @property
    def normalisation(self) -> Cure | None:
        by_batch = self.cure("Normalise the layers", self.in_layers(norm="batch"))
        return by_batch or self.cure("Normalise the layers", self.in_layers(norm="layer"))
