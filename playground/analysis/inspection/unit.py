"""One hidden unit: what reaches it, where it switches, and what the network does without it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from playground.analysis.plane import join_lines
from playground.analysis.snapshot import Picture, Snapshot
from playground.network.description import Unit
from playground.network.graph import BIAS, Graph
from playground.network.halting import Halt
from playground.training.problem import Problem

_MOST_ROWS = 5000
_SIDE = 72
_MOST_PARTS = 64


class UnitRidge(NamedTuple):
    """A first-layer unit as σ(‖α‖·(ω·X − shift)), where the unit vector ω lies at `angle` degrees."""

    length: float
    angle: float
    shift: float


def _incoming(graph: Graph, unit: Unit) -> tuple[np.ndarray, np.ndarray]:
    """The addresses and parameters of the links from the inputs to a first-layer unit, then its bias."""
    links = np.array([*((0, i, *unit) for i in range(graph.inputs)), (BIAS, 0, *unit)])
    found = graph.find(links)
    return links[found >= 0], found[found >= 0]


def ridge_of(graph: Graph, parameters: np.ndarray, unit: Unit) -> UnitRidge | None:
    """The ridge of a unit in a dense first layer, or None for any other unit.

    With more than two inputs, the angle is that of the first two weights.
    """
    if unit[0] != 1 or graph.patch(1):
        return None
    *alpha, bias = parameters[_incoming(graph, unit)[1]].tolist()
    if not alpha:
        return None
    length, angle = float(np.linalg.norm(alpha)), float(np.degrees(np.arctan2([*alpha, 0][1], alpha[0])))
    return UnitRidge(length, angle, -bias / length if length else 0.0)


def weights_for(
    graph: Graph, parameters: np.ndarray, unit: Unit, ridge: UnitRidge
) -> dict[tuple[int, int, int, int], float]:
    """The weights and bias that make the unit this ridge."""
    links, found = _incoming(graph, unit)
    alpha = parameters[found[:-1]].copy()
    turned = np.array([np.cos(np.radians(ridge.angle)), np.sin(np.radians(ridge.angle))])
    alpha[:2] = np.copysign(1, turned[0]) if len(alpha) == 1 else turned * (np.linalg.norm(alpha[:2]) or 1.0)
    values = ridge.length * np.append(alpha / np.linalg.norm(alpha), -ridge.shift)
    return {(a, i, b, j): value for (a, i, b, j), value in zip(links.tolist(), values.tolist(), strict=True)}


@dataclass(frozen=True, eq=False)
class UnitResponse:
    unit: Unit
    sums: np.ndarray
    """What reaches the activation, on the training rows."""
    loss_without: float
    picture: Picture | None
    """The fit; with the unit switched off, the fit without it and the true one as a faint line."""
    response: np.ndarray | None
    """The unit's output over the plane."""
    threshold: np.ndarray
    """The lines on which the unit's sum is 0: (n, 2), with NaN between lines."""
    arrow: np.ndarray | None
    """A point on a first-layer unit's threshold, and the direction in which its sum rises."""
    own_part: np.ndarray
    """This unit's term of the fit, in a regression on one input. The others' are in `picture.others`."""


def without(graph: Graph, parameters: np.ndarray, unit: Unit) -> np.ndarray:
    """Parameters under which no link carries the unit's output. Shared weights and residuals still do."""
    source, _, parameter = graph.links
    leaving = parameter[source == graph.first[unit[0]] + unit[1]]
    silenced = parameters.copy()
    silenced[leaving[np.bincount(parameter)[leaving] == 1]] = 0
    return silenced


def unit_view(snapshot: Snapshot, unit: Unit, switched_off: bool, target: int, halt: Halt) -> UnitResponse:
    from playground.analysis.camera import prediction_grid
    from playground.training.fit import NetworkFit

    setup, graph, parameters = snapshot.setup, snapshot.graph, snapshot.parameters
    watched, nothing = np.array([graph.first[unit[0]] + unit[1]]), np.empty((0, 2))

    def traced(inputs: np.ndarray) -> np.ndarray:
        found = setup.layout.sweep(parameters[None], inputs, units=watched, quantities=2, halt=halt)
        return np.nan_to_num(found.traces[0, :, 0, : len(inputs)].clip(-1e30, 1e30))

    inputs, silenced = setup.samples["train"].inputs, without(graph, parameters, unit)
    sums, loss = traced(inputs[:: 1 + len(inputs) // _MOST_ROWS])[1], setup.loss(silenced, "train", halt)
    shown = snapshot.picture
    if shown is None:
        return UnitResponse(unit, sums, loss, None, None, nothing, None, nothing)
    plane, classes = shown.plane, bool(snapshot.problem.dataset.classes)
    grid = setup.scaling.inputs(plane.points(_SIDE if len(plane.axes) == 2 else 300))
    response, levels = traced(grid)
    threshold, arrow, own, others = nothing, None, nothing, nothing
    if len(plane.axes) == 2:
        response, levels = plane.fold(response, _SIDE), plane.fold(levels, _SIDE)
        threshold, others = plane.contour(levels, 0.0), shown.boundary
        arrow = _arrow(threshold, levels, plane.low, plane.high) if unit[0] == 1 else None
    else:
        x = plane.ticks(len(grid))[0]
        crossings = x[:-1][np.diff(levels > 0)]
        threshold = join_lines([np.array([[at, -1e300], [at, 1e300]]) for at in crossings[:8]])
        curve = shown.heights[0, :, -1 if classes else target]
        others = np.column_stack([plane.ticks(len(curve))[0], curve])
        if not (classes or switched_off or is_sum_of_parts(snapshot.problem)):
            others = nothing
        elif not classes and not switched_off:
            parts = parts_of_fit(snapshot, grid, target, halt)
            others = join_lines([np.column_stack([x, part]) for part in list(parts.values())[:_MOST_PARTS]])
            own = np.column_stack([x, parts[int(watched[0])]]) if int(watched[0]) in parts else nothing
    if switched_off:
        shown = prediction_grid(
            NetworkFit(snapshot.problem, setup.layout, setup.scaling, silenced[None]),
            plane,
            100,
            classes,
            halt,
        )
    shown = replace(shown, others=others, spread=None)
    return UnitResponse(
        unit, sums, loss, shown, response if len(plane.axes) == 2 else None, threshold, arrow, own
    )


def is_sum_of_parts(problem: Problem) -> bool:
    """Whether a regression's prediction is an output, and not its exponential or a mixture of several."""
    decoding = problem.loss.decoding
    is_one_normal = decoding == "mixture" and problem.graph.outputs == 2
    return not problem.dataset.classes and (decoding == "outputs" or is_one_normal)


def parts_of_fit(snapshot: Snapshot, inputs: np.ndarray, target: int, halt: Halt) -> dict[int, np.ndarray]:
    """βₘZₘ in the target's units, for each unit that feeds the output. With the bias they sum to T."""
    graph, setup = snapshot.graph, snapshot.setup
    source, to, parameter = graph.links
    feeding = (to == graph.first[-2] + target) & (source >= 0)
    activity = setup.layout.activity(snapshot.parameters, inputs, halt)[source[feeding]]
    parts = snapshot.parameters[parameter[feeding], None] * activity * setup.scaling.target_spread[target]
    return dict(zip(source[feeding].tolist(), parts, strict=True))


def _arrow(
    threshold: np.ndarray, levels: np.ndarray, low: tuple[float, ...], high: tuple[float, ...]
) -> np.ndarray:
    """The foot and the direction of the arrow on a unit's threshold.

    Both are in shares of the plane's sides, so that the arrow stays perpendicular to the line however the
    plot is stretched.
    """
    corner, size = np.array(low), np.subtract(high, low)
    on_line = (threshold[np.isfinite(threshold[:, 0])] - corner) / size
    foot = on_line[np.hypot(*(on_line - 0.5).T).argmin()] if len(on_line) else np.full(2, 0.5)
    column, row = np.rint(foot * (len(levels) - 1)).astype(int).clip(1, len(levels) - 2)
    rise = (
        levels[row, column + 1] - levels[row, column - 1],
        levels[row + 1, column] - levels[row - 1, column],
    )
    return np.array([foot, rise])
