"""Things that predict."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from playground.data.scaling import Scaling
from playground.network.halting import Halt
from playground.network.layout import Layout
from playground.training.problem import Problem


class Fit(Protocol):
    def predict(self, points: np.ndarray, halt: Halt | None = None) -> np.ndarray:
        """From points in the data's own units to (n, classes) probabilities or (n, targets)."""

    def spread(self, points: np.ndarray, halt: Halt | None = None) -> np.ndarray:
        """The standard deviation of the predictions over the fit's members."""


@dataclass(frozen=True, eq=False)
class NetworkFit:
    """One network, or the mean of several that share a graph and a scaling."""

    problem: Problem
    layout: Layout
    scaling: Scaling
    members: np.ndarray
    """A row of parameters for each network."""

    def each(self, points: np.ndarray, halt: Halt | None = None) -> np.ndarray:
        """Every member's predictions, along the first axis."""
        outputs = self.layout.outputs(self.members, self.scaling.inputs(points), halt)
        return self.problem.predictions(outputs, self.scaling)

    def predict(self, points: np.ndarray, halt: Halt | None = None) -> np.ndarray:
        return self.each(points, halt).mean(axis=0)

    def spread(self, points: np.ndarray, halt: Halt | None = None) -> np.ndarray:
        return self.each(points, halt).std(axis=0)
