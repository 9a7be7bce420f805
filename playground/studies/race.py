"""One start under several values of a setting."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from playground.analysis.snapshot import WINDOW_DETAIL
from playground.experiment import Experiment
from playground.studies.knobs import setting_label, varied
from playground.studies.study import Entry, Outcome, Study, Watch, advance_run, stages
from playground.training.pool import on_all_cores
from playground.training.scoring import scores

if TYPE_CHECKING:
    from playground.training.run import Run

MOST_ENTRIES = 6
_SPENT = {"step": "number", "evaluations": "evaluations", "seconds": "seconds"}


class Race(Study):
    name: Literal["race"] = "race"
    setting: str = "method.name"
    values: tuple[Any, ...] = Field(
        default=("sgd", "rmsprop", "adam", "lbfgs"), min_length=1, max_length=MOST_ENTRIES
    )
    by: Literal["step", "evaluations", "seconds"] = "step"
    """What the entries are given equally much of, as they go."""

    def outcomes(self, experiment: Experiment, watch: Watch) -> Iterator[Outcome]:
        from playground.training.run import Run

        entries = [varied(experiment, {self.setting: value}) for value in self.values]
        labels = [setting_label(experiment, self.setting, value) for value in self.values]
        runs = [Run(entry, detail=WINDOW_DETAIL // 2, halt=watch.halt) for entry in entries]

        def advance(budget: float) -> float:
            if self.by == "seconds":  # Side by side, each would be timed with the others' work.
                return sum(self._spend(run, budget) for run in runs) / len(runs)
            return sum(on_all_cores(lambda run: self._spend(run, budget), runs, watch.halt)) / len(runs)

        for done in stages(advance, watch, 1e-4 if self.by == "seconds" else 1):
            shown = [_entry(label, run, watch, done) for label, run in zip(labels, runs, strict=True)]
            figures = {
                f"{n}.{key}": v for n, entry in enumerate(shown, 1) for key, v in entry.figures.items()
            }
            yield Outcome(done, figures, tuple(shown))

    def _spend(self, run: Run, budget: float) -> float:
        share = advance_run(run, 0)
        while share < 1 and (spent := getattr(run.state, _SPENT[self.by])) < budget:
            affordable = (budget - spent) * run.number / spent if run.number and spent else 1
            share = advance_run(run, run.number + max(1, affordable if math.isfinite(budget) else budget))
        return share


def _entry(label: str, run: Run, watch: Watch, done: float) -> Entry:
    state, fit, dataset = run.state, run.fit, run.problem.dataset
    figures = scores(fit, dataset, watch.halt) | {
        "training_loss": run.measures().loss["train"],
        "steps": state.number,
        "evaluations": state.evaluations,
        "seconds": state.seconds,
        "diverged": state.stopped == "diverged",
    }
    return Entry(
        label, dataset, figures, watch.picture(fit, done < 1), run.curves(), run.experiment, run.record()
    )
