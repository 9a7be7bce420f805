"""Starting weights."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import isclose

import numpy as np

from playground.network.given import given_parameters
from playground.network.graph import GAIN, RUNNING_VARIANCE, Graph
from playground.network.unit_activations import by_unit
from playground.settings import Stream

_DRAWS_BIASES = ("uniform", "normal", "positive")
_ADDRESS_PLACES = np.array([2**48, 2**32, 2**16, 1], np.uint64)
_VALUES_AT_ONCE = 2**15


def starting_parameters(graph: Graph, seed: int, member: int = 0) -> np.ndarray:
    """Draw every parameter, then put in those that are given outright."""
    if graph.is_small:
        return _recent_start(graph, seed, member).copy()
    return next(members_parameters(graph, seed, [member]))


@lru_cache(maxsize=8)
def _recent_start(graph: Graph, seed: int, member: int) -> np.ndarray:
    return next(members_parameters(graph, seed, [member]))


def members_parameters(graph: Graph, seed: int, members: Sequence[int]) -> Iterator[np.ndarray]:
    """The `starting_parameters` of each of these members of an ensemble."""
    given, draw = given_parameters(graph), graph.network.init.draw
    kept = graph.network.init.kept
    for parameters in drawn_parameters(graph, seed, [(draw, member) for member in members]):
        if kept and len(kept.values) == len(parameters) and isclose(checksum(parameters), kept.instead_of):
            parameters[:] = kept.values
        for places, values in given:
            parameters[places] = values
        yield parameters


def checksum(drawn: np.ndarray) -> float:
    """A number that tells one draw from another, and that rounding on another machine barely moves."""
    return float((np.abs(drawn) + drawn / 2) @ np.sqrt(np.arange(2, len(drawn) + 2)))


def drawn_parameters(graph: Graph, seed: int, starts: Sequence[tuple[int, int]]) -> Iterator[np.ndarray]:
    """Parameters that are all drawn at random, for each pair of `Start.draw` and member.

    A link's random numbers depend on its two ends alone, so editing a network leaves the start of its
    other links as it was, but for the scale.
    """
    together = max(1, _VALUES_AT_ONCE // graph.parameters)
    for first in range(0, len(starts), together):
        keys = [Stream.START.key(seed, *start) for start in starts[first : first + together]]
        yield from map(np.copy, _draw(graph, np.array(keys, np.uint64)[:, None]))


def _draw(graph: Graph, keys: np.ndarray) -> np.ndarray:
    """A row of parameters for each key in a column of them."""
    start = graph.network.init
    u, gaussian = np.empty((2, len(keys), graph.parameters))
    for part in graph.parameter_links.in_parts():
        address = (graph.addresses(part) + 2).astype(np.uint64) @ _ADDRESS_PLACES
        # Links beyond an image's edge all have one source, so their number tells them apart.
        address = np.where(part.source < -1, ~part.parameter.astype(np.uint64), address)
        first, second = _uniform(np.array([keys, keys + np.uint64(1)]), address)
        u[:, part.parameter] = first
        gaussian[:, part.parameter] = np.sqrt(-2 * np.log1p(-first)) * np.cos(2 * np.pi * second)
    scale = start.scale if start.scale is not None else 0.7 if start.name in ("uniform", "positive") else 1.0

    match start.name:
        case "uniform":
            values = 2 * u - 1
        case "normal":
            values = gaussian
        case "positive":
            values = u
        case "zero":
            values = np.zeros_like(u)
        case _:
            fan_in, fan_out = _fans(graph)
            rectifies = by_unit(graph, lambda activation, _: activation.rectifies)
            he = rectifies[graph.parameter_links.target] if start.name == "auto" else start.name == "he"
            values = np.where(
                he, gaussian * np.sqrt(2 / fan_in), (2 * u - 1) * np.sqrt(6 / (fan_in + fan_out))
            )
    values = values * scale
    if start.bias is not None or start.name not in _DRAWS_BIASES:
        values[:, graph.is_bias] = start.bias or 0.0
    if graph.output_shifts:
        values[:, graph.is_bias & (graph.parameter_layers == len(graph.sizes) - 1)] += graph.output_shifts
    kinds, _, places = graph.norm_values
    values[:, places] = (kinds == GAIN) | (kinds == RUNNING_VARIANCE)
    return values


def _uniform(key: np.ndarray, counters: np.ndarray) -> np.ndarray:
    """Numbers in [0, 1): two rounds of SplitMix64's finaliser."""
    z = counters
    for _ in range(2):
        z = z + key
        z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        z ^= z >> np.uint64(31)
    return (z >> np.uint64(11)) * 2.0**-53


def _fans(graph: Graph) -> tuple[np.ndarray, np.ndarray]:
    """The fan-in and the fan-out of each parameter.

    They are the number of links into its unit, and the mean number that a feeding unit sends to its layer.
    """
    source, target, _ = graph.links
    source, target = source[source != -1], target[source != -1]
    fan_in = np.maximum(np.bincount(target, minlength=graph.first[-1]), 1)
    ends = np.searchsorted(graph.layer_of(target), np.arange(len(graph.sizes) + 1))
    fan_out = np.array(
        [(b - a) / max(1, np.count_nonzero(np.bincount(source[a:b] + 2))) for a, b in pairwise(ends)]
    )
    return fan_in[graph.parameter_links.target], fan_out[graph.parameter_layers]
