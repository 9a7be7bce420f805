"""Where the probe stands, and what the pictured fit predicts there."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from playground.analysis.plane import Plane
from playground.analysis.shown import shown_rows
from playground.analysis.snapshot import Snapshot
from playground.data.dataset import Dataset

if TYPE_CHECKING:
    from playground.training.fit import NetworkFit

Probe = tuple[float, ...]
"""A value for each plotted input, in the data's units."""


def probe_on_row(dataset: Dataset, plane: Plane, row: int) -> Probe:
    return tuple(dataset.points[row, list(plane.axes)].tolist())


def first_probe(dataset: Dataset, plane: Plane) -> Probe:
    """A new probe, which stands on the middle training row."""
    return probe_on_row(dataset, plane, int(dataset.train[len(dataset.train) // 2]))


def hardest_probe(snapshot: Snapshot, dataset: Dataset, plane: Plane) -> Probe:
    """A probe on the training row with the largest loss, or before training where a new probe stands."""
    if snapshot.number == 0 or snapshot.problem.dataset is not dataset:
        return first_probe(dataset, plane)
    rows = shown_rows(dataset, dataset.train)
    with np.errstate(all="ignore"):
        losses = snapshot.fit.row_losses(dataset.points[rows], dataset.targets[rows])
    return probe_on_row(dataset, plane, int(rows[losses.argmax()]))


def lies_on(probe: Probe, plane: Plane) -> bool:
    return len(probe) == len(plane.axes) and all(
        low <= value <= high for value, low, high in zip(probe, plane.low, plane.high, strict=True)
    )


def pictured_fit(snapshot: Snapshot) -> "NetworkFit":
    """The fit that the boundary shows, which leaves out weak links while pruning is previewed."""
    fit = snapshot.fit
    return replace(fit, members=snapshot.pictured_parameters[None]) if snapshot.pruning else fit


def pictured_predictions(snapshot: Snapshot, points: np.ndarray) -> np.ndarray:
    with np.errstate(all="ignore"):
        return pictured_fit(snapshot).predict(points)
