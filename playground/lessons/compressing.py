"""The measures of an autoencoder: the size of its code, and how it does beside principal components."""

import math
from collections.abc import Callable

import numpy as np

from playground.analysis.making.autoencoder.coding import code_units, decoding_objection
from playground.analysis.making.autoencoder.components import principal_components, squared_error
from playground.analysis.snapshot import Snapshot

_MOST_ROWS = 5000


def code_size(snapshot: Snapshot) -> float:
    """The units of the code. It is NaN unless all that is reconstructed passes through them."""
    return math.nan if decoding_objection(snapshot.problem) else code_units(snapshot.graph)


def _by_components(snapshot: Snapshot, role: str) -> tuple[np.ndarray, np.ndarray] | None:
    """The rows of a role, and what as many principal components as the code has units make of them."""
    rows = snapshot.setup.roles.get(role)
    if rows is None or decoding_objection(snapshot.problem):
        return None
    points = snapshot.problem.dataset.points[rows[:: -(-len(rows) // _MOST_ROWS)]]
    return points, principal_components(snapshot.setup, code_units(snapshot.graph)).reconstruct(points)


def _components_error(snapshot: Snapshot, role: str) -> float:
    """The principal components' root mean squared error in the data's units, like `error.ROLE`."""
    found = _by_components(snapshot, role)
    return math.nan if found is None else float(np.sqrt(np.mean((found[1] - found[0]) ** 2)))


def _against_components(snapshot: Snapshot, role: str) -> float:
    """The network's squared error over theirs, in the units of the loss."""
    if (found := _by_components(snapshot, role)) is None:
        return math.nan
    (points, rival), scaling = found, snapshot.setup.scaling
    own = squared_error(scaling, points, snapshot.fit.predict(points))
    return float(np.divide(own, squared_error(scaling, points, rival)))


OF_COMPRESSING: dict[str, Callable[[Snapshot, str], float]] = {
    "components_rmse": _components_error,
    "against_components": _against_components,
}
"""The measures of an autoencoder, by name. Each takes a role after its name."""
