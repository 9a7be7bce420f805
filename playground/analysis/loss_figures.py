"""The figures by which the hinge, normal, quantile and Poisson losses are judged."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from playground.analysis.margins import has_margin, margin_width, support_rows
from playground.network.halting import Halt
from playground.training.problem import Problem

if TYPE_CHECKING:
    from playground.training.fit import NetworkFit

BAND = (0.05, 0.95)
"""The quantiles between which the central 90% of a distribution lie."""


@dataclass(frozen=True, eq=False)
class LossFigures:
    """The figures of particular losses. Each is NaN, None or empty where it does not apply."""

    margin_width: float = math.nan
    support: np.ndarray | None = None
    """The training rows whose margin is 1 or less."""
    inside_band: dict[str, float] = field(default_factory=dict)
    """The share of the rows whose target lies in the central 90% of its distribution, by role."""
    below_curve: dict[str, float] = field(default_factory=dict)
    """The share of the targets that are below their prediction, by role."""
    deviance: dict[str, float] = field(default_factory=dict)
    """The mean Poisson deviance, by role. Unlike the loss, it can be compared between sets of counts."""


def gives_distribution(problem: Problem) -> bool:
    return problem.loss.decoding == "mixture"


def has_figures(problem: Problem) -> bool:
    return has_margin(problem) or gives_distribution(problem) or problem.loss.name in ("quantile", "poisson")


@np.errstate(all="ignore")
def loss_figures(fit: NetworkFit, roles: Mapping[str, np.ndarray], halt: Halt | None = None) -> LossFigures:
    """`roles` holds the rows of "train", and of "validation" and "test" if there are any."""
    if not has_figures(fit.problem):
        return LossFigures()
    if has_margin(fit.problem):
        return LossFigures(margin_width(fit, halt), support_rows(fit, roles["train"], halt))
    if gives_distribution(fit.problem):
        return LossFigures(inside_band={role: _inside(fit, rows, halt) for role, rows in roles.items()})
    if fit.problem.loss.decoding == "rate":
        return LossFigures(deviance={role: _deviance(fit, rows, halt) for role, rows in roles.items()})
    return LossFigures(below_curve={role: _below(fit, rows, halt) for role, rows in roles.items()})


def is_in_band(below: np.ndarray) -> np.ndarray:
    """Whether each target lies in the central 90%, given the probability of a value below it."""
    return (below >= BAND[0]) & (below <= BAND[1])


def judged_role(shares: Mapping[str, float]) -> str:
    """The test rows, or failing those the validation rows, or else the training rows."""
    return next((role for role in ("test", "validation") if role in shares), "train")


def _inside(fit: NetworkFit, rows: np.ndarray, halt: Halt | None) -> float:
    dataset = fit.problem.dataset
    below = np.concatenate(
        [
            fit.distribution(dataset.points[part], halt).below(dataset.targets[part, 0])
            for part in fit.parts(rows)
        ]
    )
    return math.nan if np.isnan(below).any() else float(is_in_band(below).mean())


def _deviance(fit: NetworkFit, rows: np.ndarray, halt: Halt | None) -> float:
    points, counts = fit.problem.dataset.points[rows], fit.problem.dataset.targets[rows]
    halves = fit.row_losses(points, counts, halt) - fit.problem.loss.floors(counts)
    return 2 * float(halves.sum()) / counts.size


def _below(fit: NetworkFit, rows: np.ndarray, halt: Halt | None) -> float:
    dataset = fit.problem.dataset
    predictions = fit.predict(dataset.points[rows], halt)
    return math.nan if np.isnan(predictions).any() else float(np.mean(dataset.targets[rows] < predictions))
