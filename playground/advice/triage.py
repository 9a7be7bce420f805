"""Whether a run is worth any trials, and how long they would take. It is quick, and trains nothing."""

from __future__ import annotations

import math
from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple, Self

from playground.advice.scores import margin_of
from playground.analysis.making.autoencoder.coding import code_units
from playground.analysis.making.autoencoder.components import principal_components
from playground.analysis.progress import is_far_above
from playground.methods.minibatch import Minibatch
from playground.training.resampling import some_training_rows

if TYPE_CHECKING:
    from playground.training.setup import Measures, Setup
    from playground.training.state import State

_CLEAR_GAIN = 1.5
_POOR_FLOW = 0.3
"""The share of the way from a flow's least loss to chance, from which its loss is suspect."""
_GOOD_CODE = 0.8
"""The share of the squared error of principal components, below which an autoencoder is not suspect."""
_MOST_ROWS = 2000
_RUNS_IN_A_SEARCH = 50
"""Some thirty changes, a few of them larger or longer, and cross-validation of the best."""
_SECONDS_PER_MULTIPLICATION = 2e-10
_OF_HELD_OUT_ROWS = ("overfitting", "unseen_labels")


class Suspicion(NamedTuple):
    shows_trouble: bool
    """Whether there is a sign that training itself has gone wrong."""
    may_fit_poorly: bool
    may_overfit: bool
    """The run's held-out rows may raise this question, though they have no say in the answer."""

    @classmethod
    def of(cls, setup: Setup, measures: Measures, signs: Collection[str]) -> Self:
        """`signs` are the names of the run's findings."""
        trouble = any(sign not in _OF_HELD_OUT_ROWS for sign in signs)
        errs = not measures.error["train"] < _CLEAR_GAIN * margin_of(setup.problem.dataset)
        gauge, role = (
            setup.gauge,
            next(role for role in ("validation", "test", "train") if role in measures.loss),
        )
        if gauge.floor:
            errs = not gauge.now(measures) < _POOR_FLOW * gauge.chance
        elif setup.problem.dataset.learn == "inputs":
            errs = errs and not _beats_components(setup, measures)
        gap = (
            is_far_above(gauge.now(measures, role), gauge.now(measures), gauge.chance)
            and "unseen_labels" not in signs
        )
        return cls(trouble, trouble or errs, "diverged" not in signs and (gap or "overfitting" in signs))

    @property
    def least_gain(self) -> float:
        """The margins by which a cure must lower the training error."""
        return 1.0 if self.shows_trouble else _CLEAR_GAIN


def _beats_components(setup: Setup, measures: Measures) -> bool:
    """Whether an autoencoder clearly beats principal components.

    No narrow code is exact, so it does well if it beats a flat one of its size.
    """
    points = setup.problem.dataset.points[some_training_rows(setup.problem.dataset, _MOST_ROWS)]
    flat = principal_components(setup, code_units(setup.problem.graph)).reconstruct(points)
    return bool(measures.error["train"] ** 2 < _GOOD_CODE * ((flat - points) ** 2).mean())


def seconds_for_a_step(setup: Setup, state: State) -> float:
    """Roughly, for a run that has taken at least one."""
    method, ensemble = state.experiment.method, state.experiment.ensemble
    if not isinstance(method, Minibatch) or ensemble.in_rounds:
        return state.seconds / max(1, state.number)
    # At a slow pace the run's own clock counts mostly Python, which trials do without.
    batch = len(setup.rows) if method.batch_size == "all" else method.batch_size
    work = setup.work * ensemble.side_by_side
    return work * _SECONDS_PER_MULTIPLICATION * min(4, max(1, 16 / batch))


def seconds_needed(setup: Setup, state: State) -> float:
    """Roughly, for all the trials."""
    experiment = state.experiment
    steps = max(state.number, min(experiment.training.steps, experiment.ensemble.rounds or math.inf))
    steps = state.number if state.stopped == "converged" else steps
    return _RUNS_IN_A_SEARCH * steps * seconds_for_a_step(setup, state)
