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
    """All that a learner needs to go on. In an ensemble, `parameters` and `step` are the shown member's."""

    experiment: Experiment
    scaling: Scaling
    parameters: np.ndarray
    step: MethodState
    number: int = 0
    edits: int = 0
    """How many edits of the log have been made."""
    branch: int = 0
    """How many of those changed the training. Each such edit brings other random numbers."""
    evaluations: int = 0
    seconds: float = 0.0
    best: Best | None = None
    stopped: Stop | None = None
    members: "tuple[State, ...]" = ()
    """The states of the members of restarts or bagging."""
    rounds: np.ndarray | None = None
    """The rounds of boosting: a row of parameters for the constant, and one for each network since."""

    def after_epochs(
        self, step: MethodState, parameters: np.ndarray, epoch_seconds: float, best: Best | None = None
    ) -> "State":
        """The state of one network once a minibatch method has taken it on to `step`."""
        epochs = step.number - self.step.number
        return State(
            self.experiment, self.scaling, parameters, step, self.number + epochs, self.edits, self.branch,
            self.evaluations + epochs, self.seconds + epochs * epoch_seconds, best,
        )  # fmt: skip

    @property
    def why_stopped(self) -> Stop | None:
        """The reason why the run has stopped, or None.

        It also stands still at `training.steps`, from where it can go on.
        """
        return self.stopped or ("steps" if self.number == self.experiment.training.steps else None)

    @property
    def result(self) -> np.ndarray:
        """The parameters so far. With early stopping, a run that has stopped gives its best step."""
        return self.best.parameters if self.best and self.why_stopped else self.parameters

    @property
    def size(self) -> int:
        """The state's rough size, in bytes."""
        if self.members:
            return sum(member.size for member in self.members)
        held = sum(array.nbytes for array in self.step.memory.values())
        return 2 * self.parameters.nbytes + held + (0 if self.rounds is None else self.rounds.nbytes)
