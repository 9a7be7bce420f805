"""The forms in which a network can be written, from the fullest to the briefest."""

from collections.abc import Iterator

import numpy as np

from playground.analysis.equations.by_layer import ByLayer
from playground.analysis.equations.by_unit import ByUnit
from playground.analysis.equations.symbols import Symbols
from playground.analysis.equations.typography import DIGITS, Equations
from playground.analysis.flow import Flow

MOST_TERMS = 80
"""A network with more weights and biases is not written unit by unit."""
WIDEST_MATRIX = 12
MOST_ENTRIES = 1000
"""Past either of these, matrices are given by their shapes."""
MOST_PRINTED = 10_000
"""The most parameters, or entries of matrices, that are written out on paper."""


def forms(
    symbols: Symbols, parameters: np.ndarray, flow: Flow | None = None, digits: int = DIGITS
) -> Iterator[Equations]:
    """Unit by unit, in matrices of numbers, and in matrices of symbols, as far as each suits the network."""
    problem = symbols.problem
    graph = problem.graph
    has_convolution = any(layer.patch for layer in graph.network.hidden)
    normalises = any(layer.norm != "none" for layer in graph.network.hidden)
    scales_softmax = problem.output_function == "softmax" and not problem.dataset.classes
    if graph.parameters <= MOST_TERMS and not (has_convolution or normalises or scales_softmax):
        by_unit = ByUnit(symbols, parameters, digits)
        yield (fullest := by_unit.equations(flow))
        if fullest.detail == "terms":
            yield by_unit.equations(flow, every_term=False)
    by_layer = ByLayer(symbols, digits)
    entries = sum(mask.size for mask in graph.masks.values())
    if max(graph.sizes) <= WIDEST_MATRIX and entries <= MOST_ENTRIES and not has_convolution:
        yield by_layer.equations(parameters, flow)
    yield by_layer.equations(None, flow)


def printed_form(
    symbols: Symbols, parameters: np.ndarray, flow: Flow | None = None, digits: int = DIGITS
) -> Equations:
    """The fullest form for paper, where a matrix may run over several pages."""
    graph = symbols.problem.graph
    fullest = next(forms(symbols, parameters, flow, digits))
    entries = sum(mask.size for mask in graph.masks.values())
    if fullest.detail != "shapes" or max(entries, graph.parameters) > MOST_PRINTED:
        return fullest
    return ByLayer(symbols, digits, most_listed=MOST_PRINTED).equations(parameters, flow)
