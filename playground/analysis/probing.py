"""Where the probe stands, and what the pictured fit predicts there."""

from dataclasses import replace

import numpy as np

from playground.analysis.plane import Plane
from playground.analysis.snapshot import Snapshot
from playground.data.dataset import Dataset

Probe = tuple[float, ...]
"""A value for each plotted input, in the data's units."""


def probe_on_row(dataset: Dataset, plane: Plane, row: int) -> Probe:
    return tuple(dataset.points[row, list(plane.axes)].tolist())


def first_probe(dataset: Dataset, plane: Plane) -> Probe:
    """Where a new probe stands: on the middle training row."""
    return probe_on_row(dataset, plane, int(dataset.train[len(dataset.train) // 2]))


def lies_on(probe: Probe, plane: Plane) -> bool:
    return len(probe) == len(plane.axes) and all(
        low <= value <= high for value, low, high in zip(probe, plane.low, plane.high, strict=True)
    )


def pictured_predictions(snapshot: Snapshot, points: np.ndarray) -> np.ndarray:
    """The predictions that the boundary shows, which leave out weak links while pruning is previewed."""
    fit = snapshot.fit
    if snapshot.pruning:
        fit = replace(fit, members=snapshot.pictured_parameters[None])
    with np.errstate(all="ignore"):
        return fit.predict(points)
