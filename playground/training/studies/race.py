"""One start under several settings, and one setting from many starts."""

import math
from typing import Any, Literal

import numpy as np
from pydantic import Field

from playground.experiment import Experiment
from playground.network.halting import Halt
from playground.settings import setting
from playground.training.pool import on_all_cores
from playground.training.studies.study import Study, trained, varied

_EVERY_STEP = 2**62


class Race(Study):
    name: Literal["race"] = "race"
    setting: str = "method.name"
    values: tuple[Any, ...] = Field(("sgd", "adam"), min_length=1, max_length=6)
    goal: float | None = None
    """A training loss to reach."""

    def figures(self, experiment: Experiment, halt: Halt) -> dict[str, float]:
        entries = [varied(experiment, {self.setting: value}) for value in self.values]
        finishes = on_all_cores(lambda entry: self._finish(entry, halt), entries, halt)
        return {
            f"{place}.{key}": value for place, found in enumerate(finishes, 1) for key, value in found.items()
        }

    def _finish(self, entry: Experiment, halt: Halt) -> dict[str, float]:
        from playground.training.posterior import losses_and_errors

        run = trained(entry, halt, detail=0 if self.goal is None else _EVERY_STEP)
        loss, error = losses_and_errors(run)
        found = {"steps": run.number, "evaluations": run.state.evaluations, "seconds": run.state.seconds}
        found |= {f"loss.{role}": value for role, value in loss.items()}
        found |= {f"error.{role}": value for role, value in error.items()}
        if self.goal is not None:
            curves = run.curves()
            found["steps_to_goal"] = float(
                min(curves["step"][curves["loss.train"] <= self.goal], default=math.inf)
            )
        return found


class Restarts(Study):
    name: Literal["restarts"] = "restarts"
    size: int = setting(100, "Starts", "How many networks, each from its own starting weights.", ge=1, le=100)

    def figures(self, experiment: Experiment, halt: Halt) -> dict[str, float]:
        from playground.training.posterior import losses_and_errors

        def last_loss(member: int) -> float:
            return losses_and_errors(trained(experiment, halt, member))[0]["train"]

        losses = on_all_cores(last_loss, range(self.size), halt)
        return {
            "lowest_loss": min(losses),
            "highest_loss": max(losses),
            "median_loss": float(np.median(losses)),
        }
