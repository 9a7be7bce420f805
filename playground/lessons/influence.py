"""The measures of influence. They are taken at a step's probe, or without one at each row's own place."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from playground.analysis.snapshot import Snapshot
from playground.network.halting import Halt
from playground.settings import InputError
from playground.view import View
from playground.view.slices import slice_of

if TYPE_CHECKING:  # It imports numba, which takes longer than opening the window.
    from playground.studies.influence.reading import RowInfluences


def _size_at(reading: RowInfluences, rank: int) -> float:
    return abs(reading.changes[reading.ranking[rank]]) if rank < len(reading.rows) else math.nan


OF_INFLUENCE: dict[str, Callable[[RowInfluences], float]] = {
    "row": lambda reading: reading.rows[reading.ranking[0]] + 1,
    "largest": lambda reading: _size_at(reading, 0),
    "second": lambda reading: _size_at(reading, 1),
    "median": lambda reading: reading.usual_change,
}


def influence_measure(snapshot: Snapshot, view: View, name: str, halt: Halt | None = None) -> float:
    """`name` is one of `OF_INFLUENCE`, or a row from 1. It is NaN where the window would refuse."""
    from playground.studies.influence.reading import read_influence
    from playground.studies.influence.replay import Replay
    from playground.studies.influence.retraining import retrain_within_limits

    try:
        retrained = retrain_within_limits(Replay.of_snapshot(snapshot), halt)
    except InputError:
        return math.nan
    dataset, point = snapshot.problem.dataset, None
    plane = slice_of(dataset, view)
    if view.probe and len(view.probe) == len(plane.axes):
        point = plane.lift(np.array([view.probe]))[0]
    reading = read_influence(retrained, point, min(view.boundary.target, len(dataset.target_names) - 1), halt)
    if name in OF_INFLUENCE:
        return float(OF_INFLUENCE[name](reading))
    place = reading.place_of(int(name) - 1)
    return math.nan if place is None else float(reading.changes[place])
