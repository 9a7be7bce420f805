"""One number for each training row: how much it changes one prediction."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.analysis.margins import margins
from playground.network.halting import Halt
from playground.studies.influence.retraining import Retrained, values_of
from playground.training.scoring import decide

_MANY_ROWS, _ERRATIC = 50, 0.25


@dataclass(frozen=True, eq=False)
class RowInfluences:
    """The number is a class's probability, or its score if the loss gives scores, or a target."""

    rows: np.ndarray
    column: int | None
    """The class or the target. It is None where each row is read for its own class."""
    present: np.ndarray
    without: np.ndarray
    """The number for each of `rows`: `present` with all the rows, and `without` with that one left out."""

    @cached_property
    def changes(self) -> np.ndarray:
        """How much each row changes the number. It is NaN for a row without which training diverges."""
        with np.errstate(invalid="ignore"):
            changes = self.present - self.without
        return np.where(np.isfinite(changes), changes, np.nan)

    @cached_property
    def ranking(self) -> np.ndarray:
        """Places in `rows`, from the largest change to the smallest, and then any that are not known."""
        return np.argsort(-np.abs(self.changes), kind="stable")

    @property
    def usual_change(self) -> float:
        """The median of the changes' sizes."""
        return float(np.median(np.abs(self.changes)))

    @property
    def is_erratic(self) -> bool:
        """Whether no row stands out among many, as when any nudge sends training elsewhere."""
        largest = abs(self.changes[self.ranking[0]])
        return bool(len(self.rows) >= _MANY_ROWS and self.usual_change > _ERRATIC * largest)

    def place_of(self, row: int | None) -> int | None:
        """The index in `rows` of a row of the data set, or None if it is no training row."""
        found = np.flatnonzero(self.rows == row)
        return int(found[0]) if len(found) else None


def read_influence(
    retrained: Retrained, point: np.ndarray | None, target: int = 0, halt: Halt | None = None
) -> RowInfluences:
    """Each training row's influence at a point, or without a point at the row's own place."""
    if point is None:
        return _at_own_places(retrained, target, halt)
    fit = retrained.fit
    classes, scores = fit.problem.dataset.classes, fit.problem.loss.gives_scores
    values = retrained.values(point[None], scores, halt)[:, 0]
    # Of two classes, the second is the one that a single output stands for, as on the probe's label.
    column = 1 if len(classes) == 2 else int(decide(values[0], fit.threshold)) if classes else target
    return RowInfluences(
        retrained.rows, column, np.full(len(retrained.rows), values[0, column]), values[1:, column]
    )


@np.errstate(all="ignore")
def _at_own_places(retrained: Retrained, target: int, halt: Halt | None) -> RowInfluences:
    rows, problem = retrained.rows, retrained.fit.problem
    dataset, scores = problem.dataset, problem.loss.gives_scores
    present = values_of(retrained.fit, dataset.points[rows], scores, halt)
    without = np.full_like(present, np.nan)
    for place, (row, fit) in enumerate(zip(rows.tolist(), retrained.without, strict=True)):
        if fit:
            without[place] = values_of(fit, dataset.points[[row]], scores, halt)[0]
    if not dataset.classes:
        return RowInfluences(rows, target, present[:, target], without[:, target])
    own = dataset.targets[rows]
    if scores:
        return RowInfluences(rows, None, margins(present, own), margins(without, own))
    places = np.arange(len(rows))
    return RowInfluences(rows, None, present[places, own], without[places, own])
