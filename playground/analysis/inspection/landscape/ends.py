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
_SAME = 0.1
"""Minima are called equally low within this share of that tolerance."""
_STEADY = 1e-3
"""A run that is not tried is at rest only if its objective lately changed by less than this share."""
_FURTHER, _LOWER = 0.1, 0.9
"""A run is still falling if L-BFGS goes this far from its end, and to this share of its objective."""
_MOST_TRIED = 24
_BETWEEN = (0.29, 0.5, 0.77)
"""The shares of the way between two ends at which the line between them is searched for a hill."""


class Minimum(NamedTuple):
    place: np.ndarray
    """The (x, y) of the lowest end that belongs to it."""
    objective: float
    level: int
    """The place of the first minimum that is as low. It is its own, if none comes before it."""


@dataclass(frozen=True, eq=False)
class EndMap:
    lattice: Lattice
    plane: Plane
    detail: int
    tolerance: float
    """Objectives that differ by less count as equal."""
    objectives: np.ndarray
    """The objective at the end of the run from each start of the lattice."""
    places: np.ndarray
    """The (x, y) of each end."""
    kinds: np.ndarray
    """Each start's outcome: the index of its minimum, or `UNFINISHED`, `DIVERGED` or `ELSEWHERE`."""
    minima: list[Minimum]
    """The minima that the runs reach, from the lowest up."""

    def share(self, kind: int) -> float:
        return float(np.mean(self.kinds == kind))


def map_ends(
    trainer: StartTrainer, square: Square, plane: Plane, detail: int, halt: Halt,
    report: Callable[[float], object] = bool,
) -> EndMap:  # fmt: skip
    """Map the ends of runs over the `plane` in view, with about `detail` starts along its shorter side.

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
        kinds, minima = _sorted(objective, ends, neighbours, fall, places)
    return EndMap(
        lattice, plane, detail, _TOLERANCE * fall, ends.last[:count], places[:count], kinds[:count], minima
    )


def _fall(ends: Ends, first: int) -> float:
    """The objective's fall from the median start to the lowest end, among the runs from `first` on."""
    starts = ends.first[first:][np.isfinite(ends.first[first:])]
    if not len(starts):
        return 1.0
    usual = float(np.median(starts))
    return max(usual - min(ends.last[first:].min(), starts.min()), 1e-6 * abs(usual), 1e-300)


def _sorted(
    objective: Objective, ends: Ends, neighbours: np.ndarray, fall: float, places: np.ndarray
) -> tuple[np.ndarray, list[Minimum]]:
    """The kind of each run, and the minima.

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
        if _is_minimum(objective, ends.weights[best], ends.last[best], tolerance):
            kinds[members] = ELSEWHERE
            groups.append((best, members))
    groups.sort(key=lambda group: -np.count_nonzero(group[1]))
    shown = sorted(groups[:MOST_MINIMA], key=lambda group: ends.last[group[0]])
    levels: dict[int, int] = {}
    first = 0
    for number, (best, _) in enumerate(shown):
        if ends.last[best] > ends.last[shown[first][0]] + _SAME * tolerance:
            first = number
        levels[best] = first
    # Equally low minima are in the order of their places, so that rounding does not swap their letters.
    shown.sort(key=lambda group: (levels[group[0]], *np.median(places[group[1]], axis=0).round(1)))
    for number, (_, members) in enumerate(shown):
        kinds[members] = number
    change = np.abs(ends.late - ends.last)
    kinds[waiting & (change <= _STEADY * np.abs(ends.last) + 1e-9 * fall)] = ELSEWHERE
    return kinds, [Minimum(places[best], float(ends.last[best]), levels[best]) for best, _ in shown]


def _joined(
    objective: Objective, ends: Ends, neighbours: np.ndarray, best: int, is_free: np.ndarray, tolerance: float
) -> np.ndarray:
    """Whether each run ends on the same low ground as the run `best`."""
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


def _is_minimum(objective: Objective, weights: np.ndarray, value: float, tolerance: float) -> bool:
    """Whether L-BFGS finds no lower ground from these weights, whose objective is `value`."""
    from scipy.optimize import minimize

    def descend(start: np.ndarray) -> tuple[float, np.ndarray]:
        options = {"maxiter": 40, "maxfun": 80, "gtol": 0, "ftol": 0}
        found = minimize(objective.value_and_gradient, start, jac=True, method="L-BFGS-B", options=options)
        return float(found.fun), found.x

    # A loss that is on its way to 0 has less than the tolerance left to fall, but a long way to go.
    floor, place = descend(weights)
    if floor < value - (1 - _LOWER) * abs(value) and np.linalg.norm(place - weights) > _FURTHER:
        return False
    # From exactly on a saddle it would not move.
    nudged = weights + 1e-2 * np.random.default_rng(0).normal(size=len(weights))
    return min(floor, descend(nudged)[0]) >= value - tolerance
