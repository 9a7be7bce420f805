"""How good predictions are, whatever made them."""

import numpy as np

from playground.data.dataset import Dataset
from playground.training.problem import Problem

_TINY = 1e-300


def judged_rows(dataset: Dataset) -> np.ndarray:
    """The test rows, or failing those the validation rows, or else the training rows."""
    return next(rows for rows in (dataset.test, dataset.validation, dataset.train) if len(rows))


def scores(dataset: Dataset, rows: np.ndarray, predictions: np.ndarray) -> dict[str, float]:
    """`error`, and for classes `brier`: ½ Σ (y − p)², which for two classes is the usual (y − p)²."""
    targets = dataset.targets[rows]
    if not dataset.classes:
        return {"error": float(np.sqrt(np.mean((predictions - targets) ** 2)))}
    misses = predictions - np.eye(len(dataset.classes))[targets]
    return {
        "error": float(np.mean(predictions.argmax(axis=1) != targets)),
        "brier": float((misses**2).sum(axis=1).mean() / 2),
    }


def mean_loss(problem: Problem, outputs: np.ndarray, targets: np.ndarray) -> float:
    """The loss of outputs f that no one network gave, so that there are no sums T to take it from."""
    if problem.loss == "cross_entropy":
        losses = -targets * np.log(outputs.clip(_TINY))
        if problem.output_function == "sigmoid":
            losses -= (1 - targets) * np.log((1 - outputs).clip(_TINY))
    else:
        losses = np.abs(outputs - targets) ** (2 if problem.loss == "squared" else 1)
    return float(losses.sum(axis=1).mean())
