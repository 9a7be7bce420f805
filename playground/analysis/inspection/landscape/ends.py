"""The map of ends: the runs from a lattice of starts, sorted by the minimum that each reaches."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from playground.analysis.inspection.landscape.slices import Square, in_view
from playground.analysis.inspection.landscape.starts import Ends, Lattice, StartTrainer
from playground.analysis.plane import Plane
from playground.network.halting import Halt

if TYPE_CHECKING:
    from playground.network.objective import Objective

USUAL_SQUARE: Square = (0.0, 0.0, 4.0)
"""What a map covers unless it is given a frame. It cannot follow the run, which a click on it replaces."""
COARSEST = 8
MOST_MINIMA = 7
UNFINISHED, DIVERGED, ELSEWHERE = -1, -2, -3
"""What a run comes to, if not to one of the map's minima."""
_TOLERANCE = 0.01
"""Objectives count as equal within this share of the fall from the median start to the lowest end."""
_BLOWN_UP = 1e3
"""A run has diverged if it ends this many such falls above its start."""
_MOST_TRIED = 24
_BETWEEN = (0.29, 0.5, 0.77)
"""Where the line between two ends is searched for a hill."""


class Minimum(NamedTuple):
    place: np.ndarray
    """The (x, y) of the lowest end that belongs to it."""
    objective: float


@dataclass(frozen=True, eq=False)
class EndMap:
    lattice: Lattice
    plane: Plane
    detail: int
    tolerance: float
    """Objectives that differ by less count as equal."""
    objectives: np.ndarray
    """For each start of the lattice, at its run's end."""
    places: np.ndarray
    """The (x, y) of each end."""
    kinds: np.ndarray
    """For each start, the place of its minimum, or one of `UNFINISHED`, `DIVERGED` and `ELSEWHERE`."""
    minima: list[Minimum]
    """From the lowest up."""

    def share(self, kind: int) -> float:
        return float(np.mean(self.kinds == kind))


def map_ends(
    trainer: StartTrainer, square: Square, plane: Plane, detail: int, halt: Halt,
    report: Callable[[float], object] = bool,
) -> EndMap:  # fmt: skip
    """Over the `plane` in view, with about `detail` starts along its shorter side.

    A coarse lattice over the whole `square` is sorted too, so that minima keep their numbers during a zoom.
    """
    side, whole = min(np.subtract(plane.high, plane.low)), 2 * square[2]
    lattice = Lattice.over(plane, whole / detail * 2.0 ** np.floor(np.log2(side / whole) + 0.25))
    overview = Lattice.over(in_view(square), whole / min(detail, 2 * COARSEST))
    count = len(lattice.places)
    ends = trainer.ends(np.vstack([lattice.places, overview.places]), halt, report)
    objective = trainer.first.setup.objective(trainer.slice.origin, halt)
    places = trainer.slice.places(objective.complete(np.nan_to_num(ends.weights)))
    neighbours = np.vstack([lattice.neighbours, count + overview.neighbours])
    fall = _fall(ends, count)
    with np.errstate(all="ignore"):
        kinds, lowest = _sorted(objective, ends, neighbours, fall, places)
    minima = [Minimum(places[run], float(ends.last[run])) for run in lowest]
    return EndMap(
        lattice, plane, detail, _TOLERANCE * fall, ends.last[:count], places[:count], kinds[:count], minima
    )


def _fall(ends: Ends, first: int) -> float:
    """From the median start to the lowest end, among the runs from `first` on."""
    starts = ends.first[first:][np.isfinite(ends.first[first:])]
    if not len(starts):
        return 1.0
    usual = float(np.median(starts))
    return max(usual - min(ends.last[first:].min(), starts.min()), 1e-6 * abs(usual), 1e-300)


def _sorted(
    objective: Objective, ends: Ends, neighbours: np.ndarray, fall: float, places: np.ndarray
) -> tuple[np.ndarray, list[int]]:
    """The kind of each run, and the lowest run of each minimum.

    Two ends share a minimum if they are equally low with no hill between them, or are joined by a chain of
    neighbours that are, as along a curved valley. It is a minimum only if L-BFGS cannot get lower from there.
    """
    tolerance = _TOLERANCE * fall
    kinds = np.where(ends.last <= ends.first + _BLOWN_UP * fall, UNFINISHED, DIVERGED)
    kinds[~np.isfinite(ends.last)] = DIVERGED
    waiting = (kinds == UNFINISHED) & (np.abs(ends.late - ends.last) <= tolerance)
    groups: list[tuple[int, np.ndarray]] = []
    for _ in range(_MOST_TRIED):
        if not waiting.any():
            break
        best = int(np.where(waiting, ends.last, np.inf).argmin())
        # Runs that are still on their way down join a minimum once they are as low as it.
        is_free = (kinds == UNFINISHED) & (ends.last >= ends.last[best] - tolerance)
        members = _joined(objective, ends, neighbours, best, is_free, tolerance)
        waiting &= ~members
        if _floor(objective, ends.weights[best]) >= ends.last[best] - tolerance:
            kinds[members] = ELSEWHERE
            groups.append((best, members))
    groups.sort(key=lambda group: -np.count_nonzero(group[1]))
    lowest = min((ends.last[best] for best, _ in groups), default=0)

    def rank(group: tuple[int, np.ndarray]) -> tuple[float, ...]:
        return (
            np.rint((ends.last[group[0]] - lowest) / tolerance),
            *np.median(places[group[1]], axis=0).round(1),
        )

    shown = sorted(groups[:MOST_MINIMA], key=rank)
    for number, (_, members) in enumerate(shown):
        kinds[members] = number
    kinds[waiting] = ELSEWHERE
    return kinds, [best for best, _ in shown]


def _joined(
    objective: Objective, ends: Ends, neighbours: np.ndarray, best: int, is_free: np.ndarray, tolerance: float
) -> np.ndarray:
    """For each run, whether it ends on the same low ground as the run `best`."""
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import connected_components

    ceiling = ends.last[best] + tolerance
    is_low = is_free & (ends.last <= ceiling)

    def without_hill(pairs: np.ndarray) -> np.ndarray:
        for share in _BETWEEN:
            if len(pairs):
                between = (1 - share) * ends.weights[pairs[:, 0]] + share * ends.weights[pairs[:, 1]]
                pairs = pairs[objective.values(between) <= ceiling + tolerance]
        return pairs

    low = np.flatnonzero(is_low)
    direct = without_hill(np.column_stack([np.full_like(low, best), low]))
    is_direct = np.isin(np.arange(len(is_low)), direct)
    beside = neighbours[is_low[neighbours].all(axis=1) & ~is_direct[neighbours].all(axis=1)]
    links = np.vstack([direct, without_hill(beside)])
    graph = coo_matrix((np.ones(len(links)), tuple(links.T)), shape=(len(is_low),) * 2)
    parts = connected_components(graph, directed=False)[1]
    return parts == parts[best]


def _floor(objective: Objective, weights: np.ndarray) -> float:
    """How low L-BFGS gets from beside these weights. From exactly on a saddle it would not move."""
    from scipy.optimize import minimize

    nudged = weights + 1e-2 * np.random.default_rng(0).normal(size=len(weights))
    options = {"maxiter": 40, "maxfun": 80}
    return float(
        minimize(objective.value_and_gradient, nudged, jac=True, method="L-BFGS-B", options=options).fun
    )
