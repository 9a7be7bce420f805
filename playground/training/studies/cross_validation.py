"""Choosing settings by the loss on training rows that are held out in turn."""

from itertools import product
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import Field

from playground.data.dataset import Dataset, load_dataset
from playground.experiment import Experiment
from playground.network.halting import Halt
from playground.settings import InputError, setting
from playground.training.pool import on_all_cores
from playground.training.resampling import folds
from playground.training.studies.study import Study, trained, varied

_Values = Annotated[tuple[Any, ...], Field(min_length=1, max_length=50)]
_RESTRAINTS = ("penalty", "dropout")
_CAPACITIES = ("units", "width", "steps", "prior_scale")


class Score(NamedTuple):
    values: dict[str, Any]
    mean: float
    """Of the folds' held-out losses. It is infinite if a fold diverged."""
    standard_error: float


class CrossValidation(Study):
    name: Literal["cross_validation"] = "cross_validation"
    over: dict[str, _Values] = Field(
        {"training.penalty.l2": (0.0, 1e-5, 1e-4, 1e-3, 1e-2, 0.1)}, min_length=1, max_length=2
    )
    folds: int = setting(5, "Folds", "The training rows are held out in this many parts.", ge=2, le=100)

    def scores(self, experiment: Experiment, halt: Halt) -> list[Score]:
        """A score for each combination of values, with the last setting changing fastest."""
        from playground.training.posterior import losses_and_errors

        for path in self.over:
            if path == "seed" or (
                path.split(".")[0] == "data" and path not in ("data.scaling", "data.features")
            ):
                raise InputError(f"Every candidate must see the same rows, and {path} could change them.")
            if path == "training.loss":
                raise InputError("Candidates are ranked by their loss, so they must all have the same one.")

        def held_out_loss(job: tuple[Experiment, Dataset]) -> float:
            run = trained(job[0], halt, dataset=job[1])
            return np.inf if run.stopped == "diverged" else losses_and_errors(run)[0]["test"]

        grid = [dict(zip(self.over, values, strict=True)) for values in product(*self.over.values())]
        parts = folds(load_dataset(experiment.data, experiment.seed), experiment.seed, self.folds)
        jobs = product([varied(experiment, values) for values in grid], parts)
        losses = np.reshape(on_all_cores(held_out_loss, jobs, halt), (len(grid), self.folds))
        with np.errstate(invalid="ignore", over="ignore"):
            return [
                Score(values, float(row.mean()), float(row.std(ddof=1) / np.sqrt(self.folds)))
                for values, row in zip(grid, losses, strict=True)
            ]

    def figures(self, experiment: Experiment, halt: Halt) -> dict[str, float]:
        scores = self.scores(experiment, halt)
        best, simplest = choices(scores)
        found = {"best_score": best.mean, "first_score": scores[0].mean}
        for suffix, (path, values) in zip(("", ".2"), self.over.items(), strict=False):
            for name, score in (("best", best), ("one_se", simplest)):
                value = score.values[path]
                found[name + suffix] = value if isinstance(value, int | float) else values.index(value) + 1
        return found


def choices(scores: list[Score]) -> tuple[Score, Score]:
    """The best, and the simplest within one standard error of it. Failing an order, the first is simplest."""
    finite = [score for score in scores if np.isfinite(score.mean)]
    if not finite:
        raise InputError("Every candidate diverged. Lower the learning rate.")
    best = min(finite, key=lambda score: score.mean)
    return best, min(
        (score for score in finite if score.mean <= best.mean + best.standard_error), key=_complexity
    )


def _complexity(score: Score) -> list[float]:
    def sign(path: str) -> int:
        return -1 if any(word in path for word in _RESTRAINTS) else int(path.endswith(_CAPACITIES))

    return [
        sign(path) * value if isinstance(value, int | float) else 0 for path, value in score.values.items()
    ]
