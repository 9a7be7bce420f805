"""Training from start to end, and what a script gets back."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from playground.analysis.diagnosis import Finding, diagnose
from playground.analysis.units import take_census
from playground.experiment import Experiment
from playground.methods.readings import reading_name, with_reading_names
from playground.settings import InputError
from playground.training.history import ROLES, Curves
from playground.training.run import Run


def finish(run: Run, progress: Callable[[int], object] | None = None) -> Run:
    """Advance to `training.steps`, telling `progress` the step now and then."""
    steps = run.experiment.training.steps
    while True:
        run.advance(max(0, min(steps - run.number, max(1, steps // 100) if progress else steps)))
        if progress:
            progress(run.number)
        if run.stopped or run.number > steps:
            return run


def findings(run: Run) -> list[Finding]:
    return diagnose(run, take_census(run.setup, run.parameters), run.curves())


def report(run: Run) -> dict[str, Any]:
    """What `playground train --json` prints. A number that is not finite is None."""
    measures, graph = run.measures(), run.problem.graph
    loss, error = measures.loss, measures.error
    return {
        "steps": run.number,
        "stopped": run.stopped or "steps",
        "best_step": run.state.best.number if run.state.best else None,
        "evaluations": run.state.evaluations,
        "parameters": graph.parameters,
        "links": len(graph.links.source),
        "objective": _finite(measures.objective),
        "loss": {role: _finite(loss.get(role)) for role in ROLES},
        "error": {role: _finite(error.get(role)) for role in ROLES},
        "out_of_bag_error": _finite(error.get("out_of_bag")),
        "gradient_rms": [_finite(size) for size in measures.gradient_sizes.tolist()],
        "readings": {reading_name(key): _finite(value) for key, value in run.state.step.readings.items()},
        "diagnosis": [finding.name for finding in findings(run)],
    }


def _finite(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None


class Result:
    """A trained experiment."""

    def __init__(self, run: Run, experiment: Experiment | None = None) -> None:
        self._run = run
        self.experiment = experiment or run.experiment
        self.classes: tuple[str, ...] = run.problem.dataset.classes
        """The label of each column of `predict`. Empty for regression."""
        self.history: Curves = with_reading_names(run.curves())

    def predict(self, points: ArrayLike) -> np.ndarray:
        """From points in the data's own units to (n, classes) probabilities or (n, targets)."""
        return self._run.fit.predict(self._table(points))

    def spread(self, points: ArrayLike) -> np.ndarray:
        """The standard deviation of `predict` over members or draws; 0 for one network, or boosting."""
        return self._run.fit.spread(self._table(points))

    @cached_property
    def weights(self) -> dict[tuple[int, int], np.ndarray]:
        """By pair of layers, a matrix of (units of the first, units of the second). An absent link is 0."""
        return self._run.problem.graph.weights(self._run.parameters)

    @cached_property
    def biases(self) -> dict[int, np.ndarray]:
        return self._run.problem.graph.biases(self._run.parameters)

    @cached_property
    def report(self) -> dict[str, Any]:
        return report(self._run)

    def _table(self, points: ArrayLike) -> np.ndarray:
        columns = len(self._run.problem.dataset.input_names)
        try:
            table = np.asarray(points, dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise InputError(f"The points must be a table of numbers: {error}.") from None
        if table.ndim == 1 and (columns == 1 or len(table) in (0, columns)):
            table = table.reshape(-1, columns)
        if table.ndim != 2 or table.shape[1] != columns:
            raise InputError(f"The points must have the shape (n, {columns}), not {table.shape}.")
        return table
