"""The data and the input grid as a layer sees them."""

from dataclasses import dataclass

import numpy as np

from playground.analysis.plane import join_lines
from playground.analysis.snapshot import Snapshot
from playground.network.halting import Halt

_GRID_LINES, _POINTS_ON_A_LINE = 13, 48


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
    """Of the variance, along each principal component. Empty for chosen units."""


def hidden_view(
    snapshot: Snapshot,
    rows: np.ndarray,
    layer: int,
    units: tuple[int, int] | None,
    before: np.ndarray | None,
    halt: Halt,
) -> HiddenSpace:
    """Two `units` of a layer, or else its principal components, pointing as did the basis `before`."""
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

    values = seen(snapshot.problem.dataset.points[rows])
    shares: tuple[float, ...] = ()
    if units or size == 1:
        centre, basis = 0.0, np.eye(values.shape[1])[list(units or (0, 1))]
    else:
        centre = values.mean(axis=0)
        variances, vectors = np.linalg.eigh((values - centre).T @ (values - centre))
        basis, shares = (
            vectors.T[:-3:-1],
            tuple((variances[:-3:-1].clip(0) / (variances.sum() or 1)).tolist()),
        )
        if before is not None and before.shape == basis.shape:
            basis = basis * np.where((basis * before).sum(axis=1) < 0, -1, 1)[:, None]
    grid = np.empty((0, 2))
    if snapshot.picture:
        plane = snapshot.plane
        along, across = plane.ticks(_POINTS_ON_A_LINE), plane.ticks(_GRID_LINES)
        lines = [along[0][:, None]]
        if len(along) == 2:
            lines = [np.column_stack(np.broadcast_arrays(x, along[1])) for x in across[0]]
            lines += [np.column_stack(np.broadcast_arrays(along[0], y)) for y in across[1]]
        grid = join_lines(np.split((seen(plane.lift(np.vstack(lines))) - centre) @ basis.T, len(lines)))
    return HiddenSpace(rows, (values - centre) @ basis.T, grid, basis, shares)
