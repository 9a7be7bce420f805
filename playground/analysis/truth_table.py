"""What every unit puts out for each row of a logic gate."""

from dataclasses import dataclass

import numpy as np

from playground.analysis.probing import pictured_predictions
from playground.analysis.snapshot import Snapshot
from playground.data.dataset import Dataset
from playground.training.scoring import decide

MOST_INPUTS = 4
MOST_ROWS = 2**MOST_INPUTS


def is_gate(dataset: Dataset) -> bool:
    """Whether the data are a handful of rows with classes, whose inputs are all 0 or 1."""
    rows, inputs = dataset.points.shape
    is_small = rows <= MOST_ROWS and inputs <= MOST_INPUTS and not dataset.categories
    return is_small and bool(dataset.classes) and bool(np.isin(dataset.points, (0, 1)).all())


@dataclass(frozen=True, eq=False)
class TruthTable:
    """The outputs of every unit for each row of a logic gate. The rows count upward in binary."""

    points: np.ndarray
    outputs: np.ndarray
    """The units' outputs, indexed by row and then by unit number."""
    wanted: np.ndarray
    """Each row's class."""
    wrong: np.ndarray
    """Whether the fit predicts the wrong class, for each row."""


def truth_table(snapshot: Snapshot) -> TruthTable:
    setup, dataset = snapshot.setup, snapshot.problem.dataset
    order = np.lexsort(dataset.points.T[::-1])
    points, wanted = dataset.points[order], dataset.targets[order]
    with np.errstate(all="ignore"):
        trace = setup.plain_layout.trace(snapshot.pictured_parameters, setup.scaling.inputs(points))
        predicted = decide(pictured_predictions(snapshot, points), snapshot.fit.threshold)
    return TruthTable(points, trace.outputs.T, wanted, predicted != wanted)
