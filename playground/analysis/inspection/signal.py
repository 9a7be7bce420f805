"""How large the outputs and the gradients are in each layer, and how they are distributed."""

from dataclasses import dataclass

import numpy as np

from playground.analysis.snapshot import Snapshot
from playground.network.halting import Halt

BINS = 21
_MOST_ROWS, _MOST_VALUES = 512, 2_000_000


@dataclass(frozen=True, eq=False)
class LayerSpreads:
    """One quantity through the depth. All of a layer's units and rows are pooled."""

    layers: np.ndarray
    spreads: np.ndarray
    """Standard deviations; infinite where the values have overflowed."""
    reaches: np.ndarray
    """A layer's histogram runs from minus this to plus this."""
    histograms: np.ndarray
    """(layers, BINS) counts."""


@dataclass(frozen=True, eq=False)
class Signal:
    outputs: LayerSpreads
    """The distributions of the outputs of the inputs and of the hidden layers."""
    gradients: LayerSpreads
    """∂loss/∂sum for one row, in the hidden layers and the output layer."""
    rows: int


def signal_of(snapshot: Snapshot, halt: Halt | None = None) -> Signal:
    """Measure each layer's outputs and gradients on evenly spaced training rows.

    The rows go through in batches if the network normalises over those.
    """
    setup, graph = snapshot.setup, snapshot.graph
    most = max(64, min(_MOST_ROWS, _MOST_VALUES // int(graph.first[-1])))
    rows = slice(None, None, -(-len(setup.rows) // most))
    trace, last = setup.trace_batches(snapshot.parameters, rows, halt, backward=True), len(graph.sizes) - 1
    assert trace.errors is not None

    def profile(values: np.ndarray, layers: range) -> LayerSpreads:
        measured = [_measure(values[graph.units(layer)].ravel()) for layer in layers]
        return LayerSpreads(np.array(layers), *map(np.array, zip(*measured, strict=True)))

    return Signal(
        profile(trace.outputs, range(last)), profile(trace.errors, range(1, last + 1)), trace.outputs.shape[1]
    )


def _measure(values: np.ndarray) -> tuple[float, float, np.ndarray]:
    reach = float(np.abs(values).max())
    if not np.isfinite(reach):
        return np.inf, np.inf, np.zeros(BINS, int)
    shares = values / (reach or 1)  # Squares of the values themselves could overflow, or underflow.
    return float(shares.std()) * reach, reach, np.histogram(shares, BINS, (-1, 1))[0]
