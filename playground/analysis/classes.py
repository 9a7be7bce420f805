"""How well a classifier tells each class: errors by class, and the ROC and calibration curves."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from playground.data.dataset import Dataset
from playground.network.halting import Halt
from playground.training.scoring import decide, judged_rows

if TYPE_CHECKING:
    from playground.training.fit import NetworkFit

_BINS = 10


class Roc(NamedTuple):
    """The ROC curve: the result of calling every row positive whose score reaches a threshold.

    It has a point for each score, from the highest down.
    """

    false_alarms: np.ndarray
    hits: np.ndarray
    """The false and true positives, as shares of the negative and of the positive rows.

    Both start at 0 and end at 1.
    """
    thresholds: np.ndarray

    @property
    def area(self) -> float:
        """The chance that a positive row scores higher than a negative one, with ties counting half."""
        return float(np.trapezoid(self.hits, self.false_alarms))


class Calibration(NamedTuple):
    """The calibration curve, with a point for each tenth of the range of probabilities that has rows."""

    predicted: np.ndarray
    observed: np.ndarray
    counts: np.ndarray


class ClassReport(NamedTuple):
    """A report on one class against the rest, on the judged rows."""

    classes: tuple[str, ...]
    positive: int
    role: str
    threshold: float
    scores: np.ndarray
    """Each row's score for the positive class, from `class_scores`."""
    is_positive: np.ndarray
    confusion: np.ndarray
    roc: Roc | None
    calibration: Calibration | None
    """The calibration curve, or None unless the scores are probabilities."""


def class_scores(fit: NetworkFit, points: np.ndarray, halt: Halt | None = None) -> np.ndarray:
    """How strongly each point is taken for each class, as (n, classes). The highest is predicted.

    It is the class's probability, or without those, by how much its score leads all the others.
    A lone output T gives −T and T.
    """
    if fit.gives_probabilities:
        return fit.predict(points, halt)
    sums = fit.scores(points, halt)
    if sums.shape[1] == 1:
        return np.hstack([-sums, sums])
    second, best = np.sort(sums, axis=1)[:, -2:].T[:, :, None]
    return sums - np.where(sums == best, second, best)


def class_report(fit: NetworkFit, dataset: Dataset, positive: int, halt: Halt | None = None) -> ClassReport:
    role, rows = judged_rows(dataset)
    with np.errstate(all="ignore"):
        by_class = np.nan_to_num(class_scores(fit, dataset.points[rows], halt).clip(-1e100, 1e100))
    scores, own = by_class[:, positive], dataset.targets[rows] == positive
    counts = count_pairs(dataset, rows, decide(by_class, fit.threshold))
    curves = roc(scores, own), calibration(scores, own) if fit.gives_probabilities else None
    return ClassReport(dataset.classes, positive, role, fit.threshold, scores, own, counts, *curves)


def count_pairs(dataset: Dataset, rows: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Counts by true class, then predicted class."""
    count = len(dataset.classes)
    return np.bincount(dataset.targets[rows] * count + predicted, minlength=count**2).reshape(count, count)


def roc(scores: np.ndarray, positive: np.ndarray) -> Roc | None:
    """The ROC curve, or None unless there are both positive and negative rows, all with finite scores."""
    if positive.all() or not positive.any() or not np.isfinite(scores).all():
        return None
    order = np.argsort(-scores, kind="stable")
    last_of_ties = np.append(np.diff(scores[order]) != 0, True)
    hits, false_alarms = (
        np.append(0, np.cumsum(kind[order])[last_of_ties]) for kind in (positive, ~positive)
    )
    return Roc(false_alarms / false_alarms[-1], hits / hits[-1], np.append(1, scores[order][last_of_ties]))


def calibration(scores: np.ndarray, positive: np.ndarray) -> Calibration:
    bins = np.searchsorted(np.linspace(0, 1, _BINS + 1)[1:-1], scores)
    counts, predicted, observed = (np.bincount(bins, weights, _BINS) for weights in (None, scores, positive))
    used = counts > 0
    return Calibration(predicted[used] / counts[used], observed[used] / counts[used], counts[used])
