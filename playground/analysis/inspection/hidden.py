"""The data and the input grid as a layer sees them."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from playground.analysis.plane import Plane, join_lines
from playground.analysis.snapshot import Picture, Snapshot
from playground.network.activations import ACTIVATIONS
from playground.network.halting import Halt
from playground.training.scoring import decide, tilted

_GRID_LINES, _POINTS_ON_A_LINE = 13, 48
_CUT_SIDE = 90

Directions = tuple[int, int] | Literal["components", "cut"]
"""Two units, the principal components, or the directions that the output layer reads."""


@dataclass(frozen=True, eq=False)
class HiddenSpace:
    rows: np.ndarray
    points: np.ndarray
    """(rows, 2). A layer of one unit has its sum as the second coordinate."""
    grid: np.ndarray
    """(n, 2), with NaN between lines."""
    basis: np.ndarray
    """(2, units of the layer)."""
    shares: tuple[float, ...]
    """Of the variance, along each principal component. Empty for other directions."""
    output: np.ndarray | None = None
    """(3, outputs): the output layer's sums are (across, up, 1) times this, if the picture tells them."""

    def toward(self, other: "HiddenSpace", share: float) -> "HiddenSpace":
        """On the straight way to another picture of the same rows, with both fitted to one square."""
        (points, grid), (other_points, other_grid) = self._fitted(), other._fitted()
        points, grid = points + share * (other_points - points), grid + share * (other_grid - grid)
        return replace(self, points=points, grid=grid, shares=(), output=None)

    def _fitted(self) -> tuple[np.ndarray, np.ndarray]:
        low, size = self.points.min(axis=0), np.ptp(self.points, axis=0)
        size = np.where(size > 0, size, 1)
        return (self.points - low) / size, (self.grid - low) / size


def _read_by_output(snapshot: Snapshot, layer: int) -> np.ndarray | None:
    """The weights from this layer into a classifier's outputs, if those read no other layer."""
    graph, last = snapshot.graph, len(snapshot.graph.sizes) - 1
    if not snapshot.problem.dataset.classes or [a for a, b in graph.masks if b == last] != [layer]:
        return None
    source, target, parameter = graph.links
    into, weights = (target >= graph.first[last]) & (source >= 0), np.zeros(graph.sizes[layer:])
    places = source[into] - graph.first[layer], target[into] - graph.first[last]
    weights[places] = np.nan_to_num(snapshot.parameters[parameter[into]].clip(-1e100, 1e100))
    return weights


def reads_differences(snapshot: Snapshot) -> bool:
    """Whether adding one number to all the outputs' sums would change no prediction."""
    head = snapshot.problem.head
    return head.function == "softmax" or (head.loss.gives_scores and head.outputs > 1)


def faces_cut(snapshot: Snapshot, layer: int) -> bool:
    """Whether the layer has more than two units, and yet two directions in it decide the class."""
    few = snapshot.graph.outputs - reads_differences(snapshot) <= 2 < snapshot.graph.sizes[layer]
    return few and _read_by_output(snapshot, layer) is not None


def cut_picture(
    snapshot: Snapshot, output: np.ndarray, low: tuple[float, ...], high: tuple[float, ...]
) -> Picture:
    """What the output layer makes of a rectangle of the hidden space."""
    plane, problem = Plane((0, 1), low, high, (0.0, 0.0)), snapshot.problem

    def predict(points: np.ndarray) -> np.ndarray:
        sums = points @ output[:2] + output[2]
        if problem.loss.gives_scores:
            outputs = sums
        elif problem.output_function == "softmax":
            outputs = np.exp(sums - np.logaddexp.reduce(sums, axis=1, keepdims=True))
        else:
            outputs = ACTIVATIONS[problem.output_function].curve(sums, 0)[0]
        return problem.head.predictions(outputs, snapshot.setup.scaling)

    with np.errstate(all="ignore"):
        shares = plane.fold(predict(plane.points(_CUT_SIDE)), _CUT_SIDE)
        cut = plane.boundary(tilted(shares, problem.threshold))
        if problem.output_function == "step" or problem.loss.gives_scores:
            cut = plane.sharpened(cut, _CUT_SIDE, lambda points: decide(predict(points), problem.threshold))
    return Picture(plane, shares, cut, np.empty((0, 2)))


def _components(centred: np.ndarray, leading: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Two directions, and their variances: those that span `leading`, and then the principal components."""
    given = np.linalg.svd(leading, full_matrices=False)[0][:, :2].T if leading.size else leading.T
    rest = centred - centred @ given.T @ given
    variances, vectors = np.linalg.eigh(rest.T @ rest - given.T @ given)
    return np.vstack([given, vectors.T[::-1]])[:2], variances[::-1].clip(0)


def _upright(basis: np.ndarray, centred: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The signs under which the picture is most like that of the first two inputs."""
    likeness = (centred @ basis.T).T @ (points - points.mean(axis=0))[:, [0, min(1, points.shape[1] - 1)]]
    return basis * np.where(likeness.diagonal() < 0, -1, 1)[:, None]


def hidden_view(
    snapshot: Snapshot,
    rows: np.ndarray,
    layer: int,
    directions: Directions,
    before: np.ndarray | None,
    halt: Halt,
) -> HiddenSpace:
    """Directions that are not units point as did the basis `before`."""
    setup, size = snapshot.setup, snapshot.graph.sizes[layer]

    def seen(points: np.ndarray) -> np.ndarray:
        found = setup.layout.sweep(
            snapshot.parameters[None],
            setup.scaling.inputs(points),
            units=snapshot.graph.units(layer),
            quantities=2,
            halt=halt,
        )
        outputs, sums = np.nan_to_num(found.traces[0, :, :, : len(points)].clip(-1e100, 1e100))
        return (outputs if size > 1 else np.vstack([outputs, sums * (layer > 0)])).T

    points = snapshot.problem.dataset.points[rows]
    values, read = seen(points), _read_by_output(snapshot, layer)
    shares: tuple[float, ...] = ()
    if isinstance(directions, tuple) or size == 1:
        pair = directions if isinstance(directions, tuple) else (0, 1)
        centre, basis = np.zeros(values.shape[1]), np.eye(values.shape[1])[list(pair)]
        told = size == 1 or (size == 2 and pair[0] != pair[1])
    else:
        centre, told, leading = values.mean(axis=0), directions == "cut", np.empty((size, 0))
        if told and read is not None:
            leading = read[:, 1:] - read[:, :1] if reads_differences(snapshot) else read
        basis, variances = _components(values - centre, leading)
        basis = _upright(basis, values - centre, points)
        shares = () if told else tuple((variances[:2] / (variances.sum() or 1)).tolist())
        if before is not None and before.shape == basis.shape:
            basis = basis * np.where((basis * before).sum(axis=1) < 0, -1, 1)[:, None]
    output = None
    if told and read is not None:
        read = read if size > 1 else np.vstack([read, np.zeros_like(read)])
        biases = np.nan_to_num(snapshot.graph.biases(snapshot.parameters)[layer + 1].clip(-1e100, 1e100))
        output = np.vstack([basis @ read, centre @ read + biases])
    grid = np.empty((0, 2))
    if snapshot.picture:
        plane = snapshot.plane
        along, across = plane.ticks(_POINTS_ON_A_LINE), plane.ticks(_GRID_LINES)
        lines = [along[0][:, None]]
        if len(along) == 2:
            lines = [np.column_stack(np.broadcast_arrays(x, along[1])) for x in across[0]]
            lines += [np.column_stack(np.broadcast_arrays(along[0], y)) for y in across[1]]
        grid = join_lines(np.split((seen(plane.lift(np.vstack(lines))) - centre) @ basis.T, len(lines)))
    return HiddenSpace(rows, (values - centre) @ basis.T, grid, basis, shares, output)
