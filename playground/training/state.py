"""A run at one step, as plain data."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from playground.data.scaling import Scaling
from playground.experiment import Experiment
from playground.methods.method import MethodState, Stop


class Best(NamedTuple):
    """The lowest validation loss so far."""

    number: int
    loss: float
    parameters: np.ndarray


@dataclass(frozen=True, eq=False)
class State:
    """It is enough to go on from. In an ensemble, `parameters` and `step` are the shown member's."""

    experiment: Experiment
    scaling: Scaling
    parameters: np.ndarray
    step: MethodState
    number: int = 0
    edits: int = 0
    """How many edits of the log have been made."""
    evaluations: int = 0
    seconds: float = 0.0
    best: Best | None = None
    stopped: Stop | None = None
    members: "tuple[State, ...]" = ()
    """Of restarts or bagging."""

    @property
    def why_stopped(self) -> Stop | None:
        """It also stands still at `training.steps`, from where it can go on."""
        return self.stopped or ("steps" if self.number == self.experiment.training.steps else None)

    @property
    def result(self) -> np.ndarray:
        """The parameters so far. With early stopping, a run that has stopped gives its best step."""
        return self.best.parameters if self.best and self.why_stopped else self.parameters

    @property
    def size(self) -> int:
        """Roughly, in bytes."""
        own = 2 * self.parameters.nbytes + sum(array.nbytes for array in self.step.memory.values())
        return own * max(1, len(self.members))
