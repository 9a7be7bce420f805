"""What a run asks of whatever it trains."""

from collections.abc import Iterable
from typing import Protocol

import numpy as np

from playground.network.halting import Halt
from playground.network.objective import Objective
from playground.training.change import Change
from playground.training.fit import NetworkFit
from playground.training.problem import Problem
from playground.training.setup import Measures, Setup
from playground.training.state import State


def steps_to_first(points: Iterable[int], number: int, count: int) -> int:
    """How many of `count` steps from step `number` can be taken without passing any of `points`."""
    return min(count, next(iter(points), number + count) - number)


class Learner(Protocol):
    """One network or an ensemble, taken from one frozen state to the next."""

    state: State
    setup: Setup
    objective: Objective
    """The objective that is trained. In an ensemble, it is that of the member that is shown."""

    @property
    def parameters(self) -> np.ndarray:
        """The result so far; in an ensemble, of the member that is shown."""

    @property
    def work(self) -> int:
        """Roughly, the multiplications in one step."""

    def fit(self, final: bool = True) -> NetworkFit:
        """The fit that makes the learner's predictions. With `final`, it heeds early stopping."""

    def measure(self, final: bool, halt: Halt | None, quickly: bool = False) -> Measures:
        """Measure the losses and errors of `fit`. `quickly` allows float32."""

    def take(self, count: int, points: Iterable[int] = ()) -> list[State]:
        """Take at least one step and at most `count`. When halted it raises `Interrupted`, at a whole step.

        `points` are the rising numbers of later steps whose states are wanted. It stops at the first, or
        returns the states at those that it passed, which are of one network that `setup` can measure.
        """

    def apply(self, change: Change, problem: Problem) -> Change:
        """Make a live edit, and return the one that undoes it, trained weights included."""

    def restore(self, state: State, problem: Problem) -> None:
        """Go to a state of a learner of the same kind and size."""
