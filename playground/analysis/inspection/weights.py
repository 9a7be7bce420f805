"""The weights together: their histogram, and their paths along a run or along a penalty."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import numpy as np

from playground.analysis.inspection.landscape.tracks import has_same_weights, may_jump
from playground.analysis.snapshot import Snapshot
from playground.experiment import Experiment
from playground.network.graph import Graph
from playground.network.halting import Halt
from playground.settings import InputError
from playground.training.change import Change

BINS, MOST_PATHS = 30, 120
_MOST_POINTS, _ITERATIONS = 200, 40
STRENGTHS = {"l1": np.logspace(-4, 0, 25), "l2": np.logspace(-4, 1, 26)}
"""The strengths along each penalty's path, for the mean loss.

Under the sum, they are multiplied by the number of rows.
"""


@dataclass(frozen=True, eq=False)
class Histogram:
    edges: np.ndarray
    counts: np.ndarray
    """The number of weights in each bin, leaving out those that are exactly 0."""
    zeros: int


@dataclass(frozen=True, eq=False)
class Paths:
    along: np.ndarray
    """Steps, or strengths of a penalty."""
    values: np.ndarray
    """(points, weights shown); NaN where a weight did not exist."""
    layers: np.ndarray
    total: int
    """The number of all weights.

    If there are too many, some are shown, from the largest evenly to the smallest.
    """
    nonzero: np.ndarray
    """How many of them all are not 0, at each point."""
    jumps: tuple[int, ...] = ()
    """The points that an edit, and not training, led to. No line joins them to the point before."""


def histogram(snapshot: Snapshot) -> Histogram:
    weights = snapshot.parameters[snapshot.graph.is_weight]
    weights = weights[np.abs(weights) < 1e100]
    reach = float(np.abs(weights).max(initial=0)) or 1.0
    counts, edges = np.histogram(weights[weights != 0], BINS, (-reach, reach))
    return Histogram(edges, counts, int(np.count_nonzero(weights == 0)))


def run_paths(snapshot: Snapshot) -> Paths:
    """Back to the last edit that numbered the weights otherwise."""
    graph, states = snapshot.graph, [state for state in snapshot.path if state.number < snapshot.number]
    kept, known = [], snapshot.problem.experiment
    for state in reversed(states[:: 1 + len(states) // _MOST_POINTS]):
        if state.experiment is not known and not _alike(snapshot, state.experiment, len(state.parameters)):
            break
        kept.append(state)
        known = state.experiment
    kept.reverse()
    steps = [*(state.number for state in kept), snapshot.number]
    weights = [*(state.parameters for state in kept), snapshot.parameters]
    jumps = [n for n, pair in enumerate(pairwise([*kept, snapshot.state]), 1) if may_jump(snapshot, *pair)]
    return replace(_paths(graph, np.array(steps, float), weights), jumps=tuple(jumps))


def _alike(snapshot: Snapshot, experiment: Experiment, parameters: int) -> bool:
    return parameters == snapshot.graph.parameters and has_same_weights(
        experiment, snapshot.problem.experiment
    )


def for_paths(experiment: Experiment) -> Experiment:
    """The experiment that is trained along a penalty's path.

    It uses L-BFGS where it can, since that settles, and reaches the zeros that Adam jitters about.
    """
    plain = experiment.edit_all(
        {"ensemble": "single", "training.early_stopping": None, "training.penalty": {}}
    )
    with suppress(InputError):
        return plain.edit_all({"method": "lbfgs", "training.steps": _ITERATIONS})
    return plain


def penalty_paths(experiment: Experiment, kind: Literal["l1", "l2"], halt: Halt) -> Paths:
    """One network is trained at the weakest strength, and then a fifth as long at each stronger one.

    Going on from the last fit keeps each unit in its role, which separate fits would not. The path ends
    early if the method diverges.
    """
    from playground.training.run import Run

    run = Run(experiment, detail=0, halt=halt)
    rows = len(run.problem.dataset.train) if experiment.training.reduction == "sum" else 1
    strengths = STRENGTHS[kind] * rows
    weights: list[np.ndarray] = []
    for strength in strengths.tolist():
        stronger = run.experiment.edit(f"training.penalty.{kind}", strength)
        parameters, graph = run.parameters, run.problem.graph
        run.restart(stronger)  # So that a schedule of rates begins again too.
        if weights:
            run.change(Change(stronger, links=graph.addresses(graph.parameter_links), values=parameters))
        run.advance(experiment.training.steps * (1 if weights else 5))
        if run.stopped == "diverged":
            break
        weights.append(run.parameters.copy())
    return _paths(run.problem.graph, strengths[: len(weights)], weights)


def _paths(graph: Graph, along: np.ndarray, parameters: list[np.ndarray]) -> Paths:
    weights = np.flatnonzero(graph.is_weight)
    largest = np.zeros(len(weights))
    for each in parameters:
        largest = np.fmax(largest, np.abs(each[weights]))
    shown = np.sort(weights[np.argsort(-largest, kind="stable")[:: max(1, -(-len(weights) // MOST_PATHS))]])
    values = np.array([each[shown] for each in parameters]).reshape(len(parameters), len(shown))
    nonzero = np.array([np.count_nonzero(each[weights]) for each in parameters])
    values[~(np.abs(values) < 1e100)] = np.nan
    return Paths(along, values, graph.parameter_layers[shown], len(weights), nonzero)
