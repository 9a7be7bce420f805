"""A run's network without its weak links."""

from dataclasses import replace

import numpy as np

from playground.analysis.snapshot import Pruning
from playground.network.edits import weak_links
from playground.training.fit import NetworkFit
from playground.training.run import Run
from playground.training.scoring import judge


def pruned(run: Run, size: float, moving: bool) -> tuple[Pruning, NetworkFit]:
    """The run's network and fit with 0 for the weights below `size`.

    The member that is shown decides for all of an ensemble.
    """
    weak = weak_links(run.problem.graph, run.parameters, size)
    parameters = np.where(weak, 0.0, run.parameters)
    fit = replace(run.fit, members=np.where(weak, 0.0, run.fit.members))
    measures = run.setup.measure(parameters, run.halt, moving)
    if len(fit.members) > 1:
        measures = judge(fit, run.setup, measures, run.halt)
    return Pruning(parameters, measures), fit
