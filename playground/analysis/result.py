"""Training from start to end, and the report on it."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from playground.analysis.classes import class_scores, count_pairs, roc
from playground.analysis.diagnosis import Finding, diagnose
from playground.analysis.loss_figures import loss_figures
from playground.analysis.making.generating import generated
from playground.analysis.units import take_census
from playground.training.history import ROLES
from playground.training.run import Run
from playground.training.scoring import decide
from playground.training.setup import Measures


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
    return {
        "steps": run.number,
        "stopped": run.stopped or "steps",
        "best_step": run.state.best.number if run.state.best else None,
        "evaluations": run.state.evaluations,
        "parameters": graph.parameter_count,
        "links": len(graph.links.source),
        "objective": _finite(measures.objective),
        **losses_and_errors(measures),
        "out_of_bag_error": _finite(measures.error.get("out_of_bag")),
        "gradient_rms": [_finite(size) for size in measures.gradient_sizes.tolist()],
        "readings": {key: _finite(value) for key, value in run.state.step.readings.items()},
        "diagnosis": [finding.name for finding in findings(run)],
        **_on_classes(run),
        **_of_loss(run),
        **_of_flow(run),
    }


def losses_and_errors(measures: Measures) -> dict[str, dict[str, float | None]]:
    """The losses and the errors by role, as the report on a run gives them."""
    return {
        "loss": {role: _finite(measures.loss.get(role)) for role in ROLES},
        "error": {role: _finite(measures.error.get(role)) for role in ROLES},
    }


def _on_classes(run: Run) -> dict[str, Any]:
    dataset, fit = run.problem.dataset, run.fit
    labels, rows = dataset.classes, dataset.test
    if not labels or not len(rows):
        return {"confusion": None, "auc": None}
    with np.errstate(all="ignore"):
        scores = class_scores(fit, dataset.points[rows])
    counts = count_pairs(dataset, rows, decide(scores, fit.threshold)).tolist()
    curve = roc(scores[:, 1], dataset.targets[rows] == 1) if len(labels) == 2 else None
    return {
        "confusion": {
            true: dict(zip(labels, row, strict=True)) for true, row in zip(labels, counts, strict=True)
        },
        "auc": curve and curve.area,
    }


def _of_loss(run: Run) -> dict[str, Any]:
    """The figures of the hinge, the normal and the quantile loss. Each is None with any other."""
    figures = loss_figures(run.fit, run.setup.roles)

    def by_role(shares: dict[str, float]) -> dict[str, float | None] | None:
        return {role: _finite(shares.get(role)) for role in ROLES} if shares else None

    return {
        "margin_width": _finite(figures.margin_width),
        "support_points": None if figures.support is None else len(figures.support),
        "inside_band": by_role(figures.inside_band),
        "below_curve": by_role(figures.below_curve),
    }


def _of_flow(run: Run) -> dict[str, Any]:
    if not run.problem.dataset.pairs:
        return {"least_loss": None, "generated": None}
    figures = generated(run.fit).figures
    return {"least_loss": run.setup.gauge.floor, "generated": {key: _finite(figures[key]) for key in figures}}


def _finite(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None
