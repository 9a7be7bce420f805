"""Weights that are set before training become the experiment's starting weights."""

import numpy as np

from playground.experiment import Experiment
from playground.network.given import with_given
from playground.network.starts import starting_parameters
from playground.training.problem import Problem


def with_typed_start(
    problem: Problem, links: np.ndarray, values: np.ndarray, others: np.ndarray | None = None
) -> Experiment | None:
    """The experiment that starts with these values on these links, and elsewhere as `others`, if given.

    None if a start cannot hold them, as with the gains of normalisation.
    """
    graph, places = problem.graph, problem.graph.find(links)
    if others is not None:
        # A run may hold its weights in float32, which is no change.
        same = np.isclose(others, starting_parameters(graph, problem.experiment.seed), rtol=1e-6, atol=0)
        changed = np.setdiff1d(np.flatnonzero(~same), places)
        places = np.concatenate([changed, places])
        values = np.concatenate([others[changed], values])
    start = with_given(graph, places, values)
    return None if start is None else problem.experiment.edit("network.init", start)
