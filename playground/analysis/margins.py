"""The margins of a classifier: by how much the score of a row's own class leads the others."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from playground.analysis.plane import Plane, join_lines
from playground.data.scaling import column_keys
from playground.network.halting import Halt
from playground.training.problem import Problem

if TYPE_CHECKING:
    from playground.training.fit import NetworkFit

_ON_THE_LINE = 0.01


def has_margin(problem: Problem) -> bool:
    """Whether the loss asks every row for a margin of 1."""
    return problem.loss.name == "hinge"


def by_class(sums: np.ndarray) -> np.ndarray:
    """A score for each class, along the last axis. One output T scores the second class, against 0."""
    return np.concatenate([np.zeros_like(sums), sums], axis=-1) if sums.shape[-1] == 1 else sums


def margins(scores: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Each row's margin: the score of its own class less the best of the others.

    `scores` is (rows, classes). With one output the margin is yT.
    """
    is_own = np.arange(scores.shape[1]) == classes[:, None]
    return scores[is_own] - np.where(is_own, -np.inf, scores).max(axis=1)


def margin_edges(plane: Plane, scores: np.ndarray) -> np.ndarray:
    """The lines on which a class leads by exactly 1, given (rows, columns, classes) scores.

    With one output they are T = ±1.
    """
    leads = (scores[..., k] - np.delete(scores, k, axis=-1).max(axis=-1) for k in range(scores.shape[-1]))
    return join_lines([plane.contour(lead, 1.0) for lead in leads])


def measuring_line(plane: Plane, sums: np.ndarray) -> np.ndarray:
    """A line from T = −1 to T = +1 with an arrowhead at each end, given a linear T over a plane's grid.

    It stands towards one end of the boundary, where there are few points. It is empty if it has no room.
    """
    low, size = np.array(plane.low), np.subtract(plane.high, plane.low)
    slope = np.array([sums[0, -1] - sums[0, 0], sums[-1, 0] - sums[0, 0]]) / size
    with np.errstate(all="ignore"):
        half = slope / (slope @ slope)
        normal = slope / np.linalg.norm(slope)
        along = np.array([-normal[1], normal[0]]) * np.copysign(1, normal[0])
        nearest = low + size / 2 - half * (sums[0, 0] + slope @ size / 2)
        middles = nearest + np.linspace(-1, 1, 401)[:, None] * size.max() * along
        has_room = (np.abs(middles - low - size / 2) + np.abs(half) < 0.45 * size).all(axis=1)
    if not has_room.any():
        return np.empty((0, 2))
    middle, barb = middles[has_room][-1], min(size.min() / 50, float(np.linalg.norm(half)) / 2)
    heads = [
        middle + side * (half - barb * np.array([normal + 0.6 * along, 0 * normal, normal - 0.6 * along]))
        for side in (-1, 1)
    ]
    return join_lines([np.array([middle - half, middle + half]), *heads])


def support_rows(fit: NetworkFit, training: np.ndarray, halt: Halt | None = None) -> np.ndarray:
    """The training rows whose margin is 1 or less. Training leaves those on the line just beside it."""
    dataset = fit.problem.dataset
    scores = by_class(fit.scores(dataset.points[training], halt))
    return training[margins(scores, dataset.targets[training]) <= 1 + _ON_THE_LINE]


def margin_width(fit: NetworkFit, halt: Halt | None = None) -> float:
    """The distance from T = −1 to T = +1 in the data's units, 2/‖w‖.

    It is NaN unless there are two classes and T is a weighted sum of columns of numbers, since only then
    is the distance the same everywhere.
    """
    dataset, graph = fit.problem.dataset, fit.problem.graph
    is_linear = len(graph.sizes) == 2 and set(fit.scaling.features) <= set(column_keys(dataset))
    if not is_linear or len(dataset.classes) != 2 or dataset.categories:
        return math.nan
    low, high = dataset.bounds
    steps = np.where(high > low, high - low, 1.0)
    sums = fit.scores(np.vstack([low, low + np.diag(steps)]), halt)[:, 0]
    slope = float(np.linalg.norm((sums[1:] - sums[0]) / steps))
    return 2 / slope if slope else math.nan
