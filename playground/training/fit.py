"""Things that predict."""

from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np

from playground.data.scaling import Scaling
from playground.network.halting import Halt
from playground.network.layout import Layout
from playground.training.problem import Problem

_VALUES_AT_ONCE = 2_000_000


class Predictor(Protocol):
    def predict(self, points: np.ndarray, halt: Halt | None = None) -> np.ndarray:
        """From points in the data's own units to (n, classes) probabilities or (n, targets)."""


class Fit(Predictor, Protocol):
    @property
    def threshold(self) -> float:
        """Of two classes, the second is predicted above this probability."""

    @property
    def gives_probabilities(self) -> bool:
        """False if, on classes, `predict` only marks the class that is chosen."""


@dataclass(frozen=True, eq=False)
class OtherFit:
    """A model that is no network, judged by the same threshold."""

    model: Predictor
    threshold: float
    gives_probabilities: bool = True

    def predict(self, points: np.ndarray, halt: Halt | None = None) -> np.ndarray:
        return self.model.predict(points, halt)


@dataclass(frozen=True, eq=False)
class NetworkFit:
    """One network, or the mean of several that share a graph and a scaling."""

    problem: Problem
    layout: Layout
    scaling: Scaling
    members: np.ndarray
    """A row of parameters for each network."""

    @property
    def threshold(self) -> float:
        return self.problem.threshold

    @property
    def gives_probabilities(self) -> bool:
        return True

    def outputs(self, inputs: np.ndarray, halt: Halt | None = None) -> np.ndarray:
        """f for scaled inputs, as (members, rows, outputs)."""
        return self.layout.outputs(self.members, inputs, halt)

    def each(self, points: np.ndarray, halt: Halt | None = None) -> np.ndarray:
        """Every member's predictions, along the first axis."""
        return self.problem.predictions(self.outputs(self.scaling.inputs(points), halt), self.scaling)

    def combine(self, each: np.ndarray) -> np.ndarray:
        """What the members make together."""
        return each.mean(axis=0) if len(each) > 1 else each[0]

    @property
    def is_mean(self) -> bool:
        """Whether there are several members that each predict, so that their spread means something."""
        return len(self.members) > 1

    def predict(self, points: np.ndarray, halt: Halt | None = None) -> np.ndarray:
        return np.concatenate([self.combine(self.each(part, halt)) for part in self.parts(points)])

    def spread(self, points: np.ndarray, halt: Halt | None = None) -> np.ndarray:
        """The standard deviation of the predictions over the members of a mean, or else 0."""
        if not self.is_mean:
            return np.zeros_like(self.predict(points, halt))
        return np.concatenate([self.each(part, halt).std(axis=0) for part in self.parts(points)])

    def thinned(self, most: int) -> Self:
        """Nearly the same fit, from no more than `most` members."""
        return replace(self, members=self.members[:: -(-len(self.members) // most)])

    def parts(self, rows: np.ndarray) -> list[np.ndarray]:
        """Few enough rows at a time that all members' outputs fit in memory."""
        size = max(1, _VALUES_AT_ONCE // (len(self.members) * self.problem.graph.outputs))
        return [rows[first : first + size] for first in range(0, max(1, len(rows)), size)]
