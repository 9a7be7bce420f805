"""One point's way forward through the network: what each unit sums and puts out."""

from dataclasses import dataclass

import numpy as np

from playground.analysis.snapshot import Snapshot
from playground.data.scaling import expand


@dataclass(frozen=True, eq=False)
class Flow:
    point: np.ndarray
    """The point that is traced, in the data's units, with a value for every column."""
    unscaled: np.ndarray
    """The network's inputs before they are scaled."""
    sums: np.ndarray
    """Each unit's sum, by unit number.

    An input's is 0, and in a layer that normalises it is what the activation sees.
    """
    outputs: np.ndarray
    """Each unit's output, by unit number. An input's is its scaled value."""


def flow_at(snapshot: Snapshot, point: np.ndarray) -> Flow:
    """The flow through the network that the snapshot pictures; of an ensemble, through the member shown."""
    setup, points = snapshot.setup, np.array([point], float)
    with np.errstate(all="ignore"):
        trace = setup.plain_layout.trace(snapshot.pictured_parameters, setup.scaling.inputs(points))
        unscaled = expand(points, setup.scaling.features)[0]
    return Flow(points[0], unscaled, trace.sums[:, 0], trace.outputs[:, 0])
