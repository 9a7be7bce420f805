"""A support vector machine with a Gaussian kernel, from scikit-learn, tuned on the training rows."""

from itertools import product
from typing import Any

import numpy as np
from sklearn.compose import TransformedTargetRegressor
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from playground.network.halting import Halt

MOST_ROWS = 2000
"""The most rows to fit. The work grows faster than their square, and a call cannot be cancelled."""
_MOST_TUNED_ROWS = 450
_FOLDS = 3
_COSTS = (1, 10, 100)
_SHARPNESSES = (0.25, 1, 4, 16)
"""The kernel's γ, times the total variance of the inputs. scikit-learn's default is 1."""


def fit_machine(inputs: np.ndarray, targets: np.ndarray, classes: bool, seed: int, halt: Halt) -> Any:
    """Fit a machine with the smoothest of the settings that do best in cross-validation."""
    rows = np.random.default_rng(seed).permutation(len(inputs))
    if classes:  # A row of each class comes first, so that no sample lacks a class.
        firsts = np.unique(targets[rows], return_index=True)[1]
        rows = np.concatenate([rows[firsts], np.delete(rows, firsts)])
    variance = float(inputs.var(axis=0).sum()) or 1.0
    machines = [
        _machine(cost, sharpness / variance, classes) for sharpness, cost in product(_SHARPNESSES, _COSTS)
    ]
    tuned, fitted = rows[:_MOST_TUNED_ROWS], rows[:MOST_ROWS]
    best = min(machines, key=lambda each: _held_out_error(each, inputs[tuned], targets[tuned], classes, halt))
    return best.fit(inputs[fitted], targets[fitted])


def _machine(cost: float, gamma: float, classes: bool) -> Any:
    if classes:
        return SVC(C=cost, gamma=gamma)
    return TransformedTargetRegressor(SVR(C=cost, gamma=gamma), transformer=StandardScaler())


def _held_out_error(
    machine: Any, inputs: np.ndarray, targets: np.ndarray, classes: bool, halt: Halt
) -> float:
    """The mistakes, or the squared errors, summed over the folds."""
    total = 0.0
    for fold in range(_FOLDS):
        halt.check()
        held = np.arange(len(inputs)) % _FOLDS == fold
        if classes and len(np.unique(targets[~held])) < 2:
            continue
        predicted = machine.fit(inputs[~held], targets[~held]).predict(inputs[held])
        total += float(np.sum(predicted != targets[held] if classes else (predicted - targets[held]) ** 2))
    return total
