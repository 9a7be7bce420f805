"""How well a fit does on each row: its loss, and the margin or the residual that the loss depends on."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from playground.analysis.loss_figures import gives_distribution
from playground.analysis.margins import by_class, margins
from playground.analysis.shown import shown_rows
from playground.network.halting import Halt
from playground.training.heads import Head

if TYPE_CHECKING:
    from playground.training.fit import NetworkFit
    from playground.training.setup import Setup

_TINY = 1e-300


@dataclass(frozen=True, eq=False)
class RowFits:
    """The loss of each row, and its margin or residual. Each array has an entry for each of `rows`."""

    rows: np.ndarray
    """The rows that are drawn: the training rows that have arrived, and then the held-out ones."""
    held_out: np.ndarray
    losses: np.ndarray
    """Each row's loss, without class weights, so that their mean is the loss that is reported."""
    places: np.ndarray
    """The margin of a class, or else the residual in the units in which the loss takes the target.

    Of several targets it is the largest residual. Of several components it is that from the one
    which is most likely to have given the row.
    """
    predictions: np.ndarray | None = None
    """The predictions of a regression, as (rows, targets) in the targets' own units."""
    deviations: np.ndarray | None = None
    """The σ that goes with each residual under the normal loss, in the same units."""


def undecided_sum(head: Head) -> float:
    """The sum T at which an output is halfway between its two targets."""
    return 0.5 if head.gives_probabilities and head.function in ("identity", "relu") else 0.0


@np.errstate(all="ignore")
def fit_rows(fit: NetworkFit, setup: Setup, halt: Halt | None = None) -> RowFits:
    dataset = fit.problem.dataset
    training = shown_rows(dataset, setup.rows)
    rows = np.concatenate([training, shown_rows(dataset, np.concatenate([dataset.validation, dataset.test]))])
    points, targets = dataset.points[rows], dataset.targets[rows]
    known = (rows, np.arange(len(rows)) >= len(training), fit.row_losses(points, targets, halt))
    if dataset.classes:
        return RowFits(*known, margins(by_class(_deciding_sums(fit, points, halt)), targets))
    predictions, spread = fit.predict(points, halt), fit.scaling.target_spread
    if not gives_distribution(fit.problem):
        residuals = (targets - predictions) / spread
        return RowFits(*known, residuals[np.arange(len(rows)), np.abs(residuals).argmax(axis=1)], predictions)
    mixture, y = fit.distribution(points, halt), targets[:, 0]
    means, deviations = mixture.mean, mixture.deviation
    if fit.problem.graph.outputs > 2:
        likeliest = (np.arange(len(rows)), mixture.responsibilities(y).argmax(axis=1))
        means, deviations = mixture.means[likeliest], mixture.deviations[likeliest]
    return RowFits(*known, (y - means) / spread, predictions, deviations / spread)


def _deciding_sums(fit: NetworkFit, points: np.ndarray, halt: Halt | None) -> np.ndarray:
    """The sums T, less that of an undecided output.

    An ensemble averages its members' outputs, and so gets the sums that would give that average.
    """
    head = fit.problem.head
    if not (fit.is_mean and head.function in ("softmax", "sigmoid", "tanh")):
        return fit.scores(points, halt) - undecided_sum(head)
    parts = fit.parts(points)
    f = np.concatenate([fit.pooled(fit.outputs(fit.scaling.inputs(part), halt)) for part in parts])
    if head.function == "softmax":
        return np.log(f.clip(_TINY))
    if head.function == "tanh":
        return np.arctanh(f.clip(-1 + 1e-16, 1 - 1e-16))
    return np.log(f.clip(_TINY)) - np.log((1 - f).clip(1e-16))
