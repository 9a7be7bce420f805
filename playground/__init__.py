"""Network Playground from Python: load or describe an experiment, train it, and use the result.

Importing this package loads no Qt, and loads numba only when something is trained.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from playground.exchange.opening import load
from playground.experiment import Experiment
from playground.settings import InputError

if TYPE_CHECKING:
    from playground.analysis.result import Result

__all__ = ["Experiment", "InputError", "load", "train"]


def train(experiment: Experiment) -> Result:
    """Train from the starting weights for `training.steps` steps, or until the method stops."""
    from playground.analysis.result import Result, finish
    from playground.training.run import Run

    return Result(finish(Run(experiment)), experiment)
