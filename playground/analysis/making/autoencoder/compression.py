"""All that the card of an autoencoder shows of one snapshot."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from playground.analysis.making.autoencoder.coding import Decoder, code_units, decoding_objection, encode
from playground.analysis.making.autoencoder.components import Components, principal_components, squared_error
from playground.analysis.shown import shown_rows
from playground.analysis.snapshot import Snapshot
from playground.data.dataset import Dataset
from playground.network.halting import Halt

if TYPE_CHECKING:  # The window opens before numba is imported.
    from playground.training.fit import NetworkFit

MOST_CODES = 2500
MOST_LINES = 300
"""The most lines that are drawn from points to their reconstructions."""
_MOST_JUDGED = 5000
_MOST_EXAMPLES = 24
_CURVE_POINTS = 150


@dataclass(frozen=True, eq=False)
class Rebuilt:
    """Some rows, and what an autoencoder makes of them."""

    points: np.ndarray
    reconstructions: np.ndarray
    curve: np.ndarray
    """What a code of one unit decodes to, from its least value among the rows to its greatest."""


@dataclass(frozen=True, eq=False)
class Compression:
    snapshot: Snapshot
    fit: NetworkFit
    """The snapshot's, without any links that are being pruned."""
    rows: np.ndarray
    codes: np.ndarray
    """The rows' codes, as (rows, units)."""
    decoder: Decoder | None
    """The network's decoder, or None if a code alone cannot be decoded."""
    components: Components | None
    """The principal components, as many as the code has units. It is None without a code."""
    examples: np.ndarray
    """The rows whose reconstructions are shown."""
    example_codes: np.ndarray
    reconstructions: np.ndarray
    role: str
    """The rows that the errors are of: "test", "validation" or "training"."""
    error: float
    components_error: float
    """Root mean squared errors, in the units of the loss."""

    @property
    def dataset(self) -> Dataset:
        return self.snapshot.problem.dataset

    @property
    def units(self) -> int:
        return self.codes.shape[1]

    @property
    def rebuilt(self) -> Rebuilt:
        curve = _curve(self.decoder, self.codes)
        return Rebuilt(self.dataset.points[self.examples], self.reconstructions, curve)


def rebuild(fit: NetworkFit, halt: Halt | None = None) -> Rebuilt:
    """Some examples and their reconstructions, for a comparison of several autoencoders.

    An ensemble has no single curve.
    """
    dataset, parameters = fit.problem.dataset, fit.members[-1]
    points = dataset.points[example_rows(dataset, dataset.train, None)]
    has_curve = is_cloud(dataset) and len(fit.members) == 1 and not decoding_objection(fit.problem)
    with np.errstate(all="ignore"):
        curve = _curve(Decoder(fit, parameters) if has_curve else None, encode(fit, parameters, points, halt))
        return Rebuilt(points, fit.predict(points, halt), curve)


def _curve(decoder: Decoder | None, codes: np.ndarray) -> np.ndarray:
    if decoder is None or decoder.units != 1:
        return np.empty((0, 2))
    ordered = np.sort(codes[:, 0])
    even = np.linspace(ordered[0], ordered[-1], _CURVE_POINTS)
    return decoder(np.sort(np.r_[even, ordered[:: 1 + len(ordered) // _CURVE_POINTS]])[:, None])


def is_cloud(dataset: Dataset) -> bool:
    """Whether the rows are points of a plane, so that their reconstructions can be drawn among them."""
    return dataset.points.shape[1] == 2 and not dataset.image


def compress(snapshot: Snapshot, chosen: int | None = None, halt: Halt | None = None) -> Compression:
    """Compute all that an autoencoder's card shows.

    The `chosen` row is among the examples. An ensemble's codes are those of the member that is shown.
    """
    from playground.training.scoring import judged_rows

    setup, parameters, dataset = snapshot.setup, snapshot.pictured_parameters, snapshot.problem.dataset
    fit = replace(snapshot.fit, members=parameters[None]) if snapshot.pruning else snapshot.fit
    units = code_units(snapshot.graph)
    components = principal_components(setup, units) if units else None
    rows = _some(dataset, np.sort(np.r_[setup.rows, dataset.validation, dataset.test]), MOST_CODES)
    examples = example_rows(dataset, setup.rows, chosen)
    with np.errstate(all="ignore"):
        return Compression(
            snapshot,
            fit,
            rows,
            np.nan_to_num(encode(setup, parameters, dataset.points[rows], halt)).clip(-1e30, 1e30),
            None if decoding_objection(snapshot.problem) else Decoder(setup, parameters),
            components,
            examples,
            np.nan_to_num(encode(setup, parameters, dataset.points[examples], halt)).clip(-1e30, 1e30),
            fit.predict(dataset.points[examples], halt),
            judged_rows(dataset)[0],
            _network_error(snapshot, fit, halt),
            _components_error(components, dataset) if components else np.nan,
        )


def _judged_points(dataset: Dataset) -> np.ndarray:
    from playground.training.scoring import judged_rows

    rows = judged_rows(dataset)[1]
    return dataset.points[rows[:: -(-len(rows) // _MOST_JUDGED)]]


def _network_error(snapshot: Snapshot, fit: NetworkFit, halt: Halt | None) -> float:
    """The RMSE of the network's reconstructions.

    The snapshot has measured it already, if it is of the same rows and in the same units.
    """
    dataset, measured = snapshot.problem.dataset, (snapshot.pruning or snapshot).measures.error
    if 0 < len(dataset.test) <= _MOST_JUDGED and (fit.scaling.target_spread == 1).all():
        return measured["test"]
    points = _judged_points(dataset)
    return squared_error(fit.scaling, points, fit.predict(points, halt)) ** 0.5


@lru_cache(maxsize=1)
def _components_error(components: Components, dataset: Dataset) -> float:
    points = _judged_points(dataset)
    return squared_error(components.scaling, points, components.reconstruct(points)) ** 0.5


def _some(dataset: Dataset, rows: np.ndarray, most: int) -> np.ndarray:
    """About `most` of the rows, or all if they are few, and at least one."""
    some = shown_rows(dataset, rows, most * len(dataset.points) // len(rows))
    return some if len(some) else rows[:1]


def example_rows(dataset: Dataset, training: np.ndarray, chosen: int | None) -> np.ndarray:
    """The rows whose reconstructions are shown.

    For a cloud of points they are training rows. Otherwise they are the first judged row of each class, then
    the second, and so on, and a chosen row that is not among those comes first.
    """
    from playground.training.scoring import judged_rows

    if is_cloud(dataset):
        return _some(dataset, training, MOST_LINES)
    rows = judged_rows(dataset)[1]
    if dataset.given.classes:
        classes = dataset.given.targets[rows]
        by_class = np.argsort(classes, kind="stable")
        ranks = np.arange(len(rows)) - np.searchsorted(classes[by_class], classes[by_class])
        rows = rows[by_class[np.argsort(ranks, kind="stable")]]
    rows = rows[:_MOST_EXAMPLES]
    return rows if chosen is None or chosen in rows or chosen >= len(dataset.points) else np.r_[chosen, rows]
