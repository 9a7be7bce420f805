"""The objective over a plane through the present weights, and its curvature there."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from playground.analysis.plane import Plane, join_lines
from playground.analysis.snapshot import Snapshot
from playground.network.halting import Halt
from playground.rounding import short_number

MOST_FOR_HESSIAN = 400
_WORK = 1.5e9
"""Links times rows times grid points: a few tenths of a second."""
_LEAST_SIDE, _MOST_SIDE = 21, 61
_MOST_PATH = 400


class Curvature(NamedTuple):
    eigenvalues: np.ndarray
    verdict: str


@dataclass(frozen=True, eq=False)
class Landscape:
    plane: Plane
    values: np.ndarray
    """(rows, columns) of the objective."""
    heights: np.ndarray
    """The same from 0 to 1, on a scale that spreads out the low ground."""
    contours: np.ndarray
    path: np.ndarray
    """(n, 2), projected onto the plane."""
    here: np.ndarray
    downhill: np.ndarray
    """Minus the gradient, projected onto the plane."""
    parameters: np.ndarray
    directions: np.ndarray
    """(2, parameters), orthonormal."""
    held: float | None
    """The share of the path's movement that lies in the plane, if it was fitted to the path."""
    rows: int
    """How many training rows were used."""

    def parameters_at(self, x: float, y: float) -> np.ndarray:
        return self.parameters + (np.array([x, y]) - self.here) @ self.directions


class ObjectiveCurve(NamedTuple):
    """The objective along one parameter. Each array has rows of (parameter, objective)."""

    curve: np.ndarray
    path: np.ndarray
    """It ends at the present weights."""
    slope: float


def profile_of(snapshot: Snapshot, landscape: Landscape, halt: Halt) -> ObjectiveCurve:
    """Along the landscape's first direction, through the present weights."""
    objective = snapshot.setup.objective(snapshot.parameters, halt)
    stride = 1 + len(objective.inputs) // (landscape.rows + 1)
    sampled = replace(
        objective, inputs=objective.inputs[::stride].copy(), targets=objective.targets[::stride].copy()
    )
    share = objective.share * len(objective.inputs) / len(sampled.inputs)

    def along(places: np.ndarray) -> np.ndarray:
        moves = np.outer(places - landscape.here[0], landscape.directions[0])
        values = [sampled.values_of_all(landscape.parameters + move[None], share)[0] for move in moves]
        return np.column_stack([places, values])

    places = np.linspace(landscape.plane.low[0], landscape.plane.high[0], 4 * len(landscape.values))
    return ObjectiveCurve(along(places), along(landscape.path[:, 0]), -float(landscape.downhill[0]))


def survey(
    snapshot: Snapshot,
    pair: tuple[int, int] | None,
    reach: float,
    halt: Halt,
    frame: tuple[float, float, float] | None = None,
    shape: float = 1,
) -> Landscape:
    """Over a `pair` of parameters, or else the plane that best holds the path.

    It covers a `frame` (x, y, half a side), or else the path. `reach` widens either. That square is then
    extended to a `shape`, its width over its height.
    """
    graph, parameters = snapshot.graph, snapshot.parameters
    states = [
        s for s in snapshot.path if s.number < snapshot.number and s.experiment.network == graph.network
    ]
    states = [state for state in states if len(state.parameters) == len(parameters)]
    if snapshot.state.experiment.ensemble.in_rounds:
        states = []  # Each round trains another network.
    gap = 1 + len(states) * max(1, len(parameters) // 10_000) // _MOST_PATH
    moves = np.array([*(state.parameters for state in states[::gap]), parameters]) - parameters
    objective = snapshot.setup.objective(parameters, halt)
    slope = np.zeros(len(parameters))
    slope[graph.free] = objective.value_and_gradient(parameters[graph.free])[1]
    if pair:
        directions = (np.arange(len(parameters)) == np.array(pair)[:, None]).astype(float)
        here, held = parameters[list(pair)], None
    else:
        directions, here = _main_directions(moves, slope, graph.free), np.zeros(2)
        held = float(((moves @ directions.T) ** 2).sum() / (moves**2).sum()) if moves.any() else None
    path = here + moves @ directions.T
    plane = _square(np.array(frame[:2]), reach * frame[2]) if frame else _plane_around(path, reach)
    if shape != 1:
        extra = (plane.high[0] - plane.low[0]) / 2 * (np.maximum((shape, 1 / shape), 1) - 1)
        plane = replace(
            plane, low=tuple((plane.low - extra).tolist()), high=tuple((plane.high + extra).tolist())
        )

    work = len(graph.links.source) + 20 * int(graph.first[-1])
    side = int(np.clip(np.sqrt(_WORK / work / len(objective.inputs)), _LEAST_SIDE, _MOST_SIDE))
    gap = int(np.ceil(len(objective.inputs) / max(100, _WORK / work / side**2)))
    sampled = replace(
        objective, inputs=objective.inputs[::gap].copy(), targets=objective.targets[::gap].copy()
    )
    values = []
    for line in plane.fold(plane.points(side), side):
        members = parameters + (line - here) @ directions
        # The sample's sum stands for that over all rows.
        values.append(
            sampled.values_of_all(members, objective.share * len(objective.inputs) / len(sampled.inputs))
        )
    heights = _heights(np.array(values))
    contours = join_lines([plane.contour(heights, level) for level in np.linspace(0, 1, 16)[1:-1]])
    return Landscape(
        plane,
        np.array(values),
        heights,
        contours,
        path,
        here,
        -directions @ slope,
        parameters,
        directions,
        held,
        len(sampled.inputs),
    )


def _main_directions(moves: np.ndarray, slope: np.ndarray, free: np.ndarray) -> np.ndarray:
    """The first two right singular vectors. The gradient and chance fill in for too short a path."""
    spare = np.zeros((2, len(slope)))
    spare[:, free] = np.random.default_rng(0).normal(size=(2, len(free)))
    size = np.linalg.norm(moves) or 1.0
    fillers = [1e-4 * slope / (np.linalg.norm(slope) or 1.0), *(1e-5 * spare / np.sqrt(len(slope)))]
    directions = np.linalg.svd(np.nan_to_num(np.vstack([moves / size, *fillers])), full_matrices=False)[2][:2]
    # The signs are arbitrary. These keep the picture from flipping: the run comes from the left and below.
    return directions * np.where(directions @ (moves[0] + spare[0] + spare[1]) > 0, -1, 1)[:, None]


def _plane_around(path: np.ndarray, reach: float) -> Plane:
    """A square, whose size and place move in steps so that it holds still while the run goes on."""
    low, high = path.min(axis=0), path.max(axis=0)
    half = 2 ** (np.ceil(2 * np.log2(max(1.0, 0.72 * (high - low).max()))) / 2)
    centre = np.round((low + high) / 2 / (half / 4)) * (half / 4)
    return _square(centre, reach * half)


def _square(centre: np.ndarray, half: float) -> Plane:
    return Plane((0, 1), tuple((centre - half).tolist()), tuple((centre + half).tolist()), (0.0, 0.0))


def _heights(values: np.ndarray) -> np.ndarray:
    finite = values[np.isfinite(values)]
    if not len(finite) or not np.ptp(finite):
        return np.zeros_like(values)
    above = np.minimum(values, finite.max()) - finite.min()
    heights = np.log1p(above / (np.median(above) / 8 or above.max()))
    return heights / heights.max()


def curvature(snapshot: Snapshot, halt: Halt) -> Curvature:
    from playground.network.curvature import hessian

    objective, weights = (
        snapshot.setup.objective(snapshot.parameters, halt),
        snapshot.parameters[snapshot.graph.free],
    )
    if not 0 < objective.size <= MOST_FOR_HESSIAN:
        return Curvature(
            np.empty(0), f"The Hessian is shown for networks of 1 to {MOST_FOR_HESSIAN} free parameters."
        )
    matrix = hessian(objective, weights)
    if not np.isfinite(matrix).all():
        return Curvature(np.empty(0), "The Hessian has overflowed.")
    values = np.linalg.eigvalsh(matrix)
    size, rows = max(np.abs(values).max(), 1e-300), objective.share * len(objective.inputs)
    down, up = (int(np.count_nonzero(sign * values > 1e-7 * size)) for sign in (-1, 1))
    flat, slope = len(values) - up - down, float(np.linalg.norm(objective.value_and_gradient(weights)[1]))
    counts = (
        f"Of the Hessian's {len(values)} eigenvalues, {up} are positive, {down} negative and {flat} nearly 0."
    )
    if slope > 1e-4 * rows:
        verdict = f"Still on a slope, of steepness {short_number(slope, 2)}."
    elif down:
        verdict = "A saddle: it is level here, but some directions curve down." if up else "A maximum."
    else:
        verdict = "A minimum, with flat directions." if flat else "A minimum: every direction curves up."
    return Curvature(values, f"{verdict} {counts}")
