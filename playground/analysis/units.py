"""Which units have stopped learning."""

from typing import NamedTuple

import numpy as np

from playground.network.activations import Activation
from playground.network.halting import Halt
from playground.network.unit_activations import by_unit
from playground.training.setup import Setup

_VALUES_AT_ONCE = 500_000


class Census(NamedTuple):
    """Masks of the dead and the saturated units, by unit number. Only hidden units are ever marked."""

    dead: np.ndarray
    """The slope is 0 on every training row, although inputs reach the unit."""
    saturated: np.ndarray
    """The slope is under a twentieth of its peak on nine rows in ten, and the unit is not dead."""


def _peak_slope(activation: Activation, a: float) -> float:
    return max(activation.peak_slope, a) if activation.leak else activation.peak_slope


def take_census(setup: Setup, parameters: np.ndarray, halt: Halt | None = None) -> Census:
    graph, inputs = setup.problem.graph, setup.samples["train"].inputs
    hidden = slice(graph.inputs, int(graph.first[-2]))
    low = by_unit(graph, _peak_slope)[hidden, None] / 20
    alive, flat = np.zeros(len(low), bool), np.zeros(len(low))
    rows = 64 * max(1, _VALUES_AT_ONCE // int(graph.first[-1]) // 64)
    for start in range(0, len(inputs) if len(low) else 0, rows):
        slopes = np.abs(setup.trace_batches(parameters, slice(start, start + rows), halt).slopes[hidden])
        alive |= slopes.any(axis=1)
        flat += np.count_nonzero(slopes < low, axis=1)
    census = Census(*np.zeros((2, graph.first[-1]), bool))
    # A step has no slope by design, and a unit that no input reaches is only waiting for its links.
    fed = graph.reached_by_input[hidden]
    alive, flat = alive | ~fed | (low[:, 0] == 0), flat * fed
    census.dead[hidden] = ~alive
    census.saturated[hidden] = alive & (10 * flat >= 9 * len(inputs))
    return census
