"""How good predictions are, whatever made them."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from playground.data.dataset import Dataset
from playground.network.halting import Halt

if TYPE_CHECKING:
    from playground.training.fit import Fit, NetworkFit
    from playground.training.setup import Measures, Setup

LEAST_CHANCE = 1e-3
"""The least probability that a true class counts as having.

Neighbours and trees give probabilities of exactly 0, where one mistake would make the loss infinite.
"""


def judged_rows(dataset: Dataset) -> tuple[str, np.ndarray]:
    """The test rows, or failing those the validation rows, or else the training rows; and that word."""
    roles = {"test": dataset.test, "validation": dataset.validation, "training": dataset.train}
    return next((role, rows) for role, rows in roles.items() if len(rows))


def tilted(probabilities: np.ndarray, threshold: float) -> np.ndarray:
    """Reweighted so that the largest, along the last axis, is that of the predicted class."""
    return probabilities if threshold == 0.5 else probabilities * [threshold, 1 - threshold]


def decide(probabilities: np.ndarray, threshold: float) -> np.ndarray:
    """The predicted class: the likeliest, or of two the second if it is above the threshold."""
    return tilted(probabilities, threshold).argmax(axis=-1)


def error_of(dataset: Dataset, rows: np.ndarray, predictions: np.ndarray, threshold: float) -> float:
    """The share misclassified, or the root mean squared error."""
    if dataset.classes:
        return float(np.mean(decide(predictions, threshold) != dataset.targets[rows]))
    return float(np.sqrt(np.mean((predictions - dataset.targets[rows]) ** 2)))


def scores(fit: Fit, dataset: Dataset, halt: Halt | None = None) -> dict[str, float]:
    """A fit's error and losses on the judged rows, measured alike for every kind of fit.

    `loss` is −log p of the true class, or the mean squared error. `brier` is ½ Σ (y − p)² over the classes.
    A classifier without probabilities has neither. A network with the normal loss also has `normal_loss`.
    """
    from playground.training.fit import NetworkFit

    rows = judged_rows(dataset)[1]
    with np.errstate(all="ignore"):
        predictions = fit.predict(dataset.points[rows], halt)
        error = error_of(dataset, rows, predictions, fit.threshold)
        if isinstance(fit, NetworkFit) and fit.problem.loss.decoding == "mixture":
            own = fit.row_losses(dataset.points[rows], dataset.targets[rows], halt)
            return {"error": error, "loss": error * error, "normal_loss": float(own.mean())}
        if not dataset.classes:
            return {"error": error, "loss": error * error}
        if not fit.gives_probabilities:
            return {"error": error}
        truth = np.eye(len(dataset.classes))[dataset.targets[rows]]
        return {
            "error": error,
            "loss": float(np.log(1 / (predictions * truth).sum(axis=1).clip(LEAST_CHANCE)).mean()),
            "brier": float(((predictions - truth) ** 2).sum(axis=1).mean() / 2),
        }


def rank(figures: dict[str, float]) -> tuple[float, float]:
    """A key that sorts fits by their `scores`: by error, then by loss, and those without a loss last."""
    return figures["error"], figures.get("loss", np.inf)


def judge(fit: NetworkFit, setup: Setup, member: Measures, halt: Halt | None) -> Measures:
    """One member's measures, with the losses and errors of all the members together."""
    problem, loss, error = setup.problem, {}, {}
    for role, rows in setup.roles.items():
        outputs, predictions = [], []
        with np.errstate(all="ignore"):
            for inputs in fit.parts(setup.samples[role].inputs):
                each = fit.outputs(inputs, halt)
                outputs.append(fit.pooled(each))
                predictions.append(fit.together(each))
            losses = problem.head.row_losses(np.concatenate(outputs), setup.samples[role].targets)
            loss[role] = float(losses.mean())
            error[role] = error_of(problem.dataset, rows, np.concatenate(predictions), fit.threshold)
    return replace(member, loss=loss, error=error)
