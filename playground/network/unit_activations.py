"""The activations of a graph's units. A layer is mixed if some of its units have their own."""

from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

import numpy as np

from playground.network.activations import ACTIVATIONS, Activation
from playground.network.graph import Graph


class Stretch(NamedTuple):
    """Neighbouring units of one layer that have the same activation."""

    activation: str
    a: float
    first: int
    end: int
    """The index after that of the stretch's last unit."""


def stretches(graph: Graph, layer: int) -> list[Stretch]:
    """A hidden layer's units in order. There is one stretch unless the layer is mixed."""
    if not any(own.activation for own in graph.network.units):
        settings = graph.network.hidden[layer - 1]
        return [Stretch(settings.activation, settings.a, 0, graph.sizes[layer])]
    units, found, first = graph.units(layer), [], 0
    for (name, a), alike in groupby(zip(graph.activations[units], graph.leaks[units].tolist(), strict=True)):
        found.append(Stretch(name, a, first, first + len(list(alike))))
        first = found[-1].end
    return found


def activation_names(graph: Graph, layer: int) -> list[str]:
    """The activations that a hidden layer's units use, each once."""
    return list(dict.fromkeys(stretch.activation for stretch in stretches(graph, layer)))


def by_unit(graph: Graph, value: Callable[[Activation, float], float]) -> np.ndarray:
    """Apply `value` to each unit's activation and its a. Inputs and outputs count as the identity."""
    values = np.full(graph.first[-1], value(ACTIVATIONS["identity"], 0.0))
    for layer in range(1, len(graph.sizes) - 1):
        for name, a, first, end in stretches(graph, layer):
            values[graph.units(layer)][first:end] = value(ACTIVATIONS[name], a)
    return values


def layer_curves(graph: Graph, layer: int, sums: np.ndarray) -> np.ndarray:
    """The values, slopes and second derivatives of a hidden layer, from sums with a row for each unit."""
    parts = [ACTIVATIONS[name].curve(sums[first:end], a) for name, a, first, end in stretches(graph, layer)]
    return np.concatenate(parts, axis=1)
