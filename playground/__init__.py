"""Network Playground from Python: load or describe an experiment, train it, and use the result.

Importing this package loads no Qt, and loads numba only when something is trained.
"""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

# For methods/one_thread.py on macOS, where the limit must be set before NumPy loads.
os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")

if TYPE_CHECKING:
    from playground.exchange.opening import load
    from playground.experiment import Experiment
    from playground.scripting.frames import from_data
    from playground.scripting.result import Result
    from playground.settings import InputError

__all__ = ["Experiment", "InputError", "from_data", "load", "load_result", "show", "train"]


def __getattr__(name: str) -> object:
    """The names from other modules. They are imported at first use, so that the command can prepare first."""
    if name not in __all__:
        raise AttributeError(f"module 'playground' has no attribute {name!r}")
    from playground.exchange.opening import load
    from playground.experiment import Experiment
    from playground.scripting.frames import from_data
    from playground.settings import InputError

    globals().update(load=load, Experiment=Experiment, from_data=from_data, InputError=InputError)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def train(experiment: Experiment) -> Result:
    """Train from the starting weights for `training.steps` steps, or until the method stops."""
    from playground.analysis.result import finish
    from playground.scripting.result import Result
    from playground.training.run import Run

    return Result(finish(Run(experiment)), experiment)


def load_result(file: str | os.PathLike[str]) -> Result:
    """Saved work as it was saved, without training."""
    from playground.exchange.saved import read_trained
    from playground.scripting.result import Result

    return Result(read_trained(Path(file)).run())


def show(subject: Result | Experiment) -> None:
    """Open the window on a result or an experiment, and return at once."""
    from playground.exchange.work import Work
    from playground.experiment import Experiment
    from playground.scripting.windows import open_window
    from playground.settings import InputError
    from playground.training.problem import Problem

    if isinstance(subject, Experiment):
        problem = Problem.of(subject)
        open_window(Work(problem.experiment, problem.dataset))
    elif isinstance(work := getattr(subject, "work", None), Work):
        open_window(work)
    else:
        raise InputError(f"show takes a result or an experiment, not {type(subject).__name__}.")
