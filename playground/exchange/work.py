"""What is opened and saved: an experiment, and how far its run has come."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from playground.experiment import Experiment
from playground.training.change import Change

if TYPE_CHECKING:  # Importing a run imports numba, which takes longer than opening the window.
    from playground.data.dataset import Dataset
    from playground.training.run import Record, Run


@dataclass(frozen=True, eq=False)
class Work:
    experiment: Experiment
    dataset: Dataset
    record: Record | None = None
    """The run so far. If its experiment is another, the difference is a live edit still to be made."""
    notes: tuple[str, ...] = ()
    """What to tell whoever opens it."""

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls(run.experiment, run.problem.dataset, run.record())

    @property
    def continued(self) -> Record | None:
        """The record, unless the experiment has since changed in a way that starts a new run."""
        record = self.record
        return (
            None if record is None or Change(self.experiment).starts_over(record.state.experiment) else record
        )

    def resume(self, run: Run) -> None:
        """Bring a new run of the experiment to where this work left off."""
        if (record := self.continued) is None:
            return
        run.resume(record)
        steps = self.experiment.training.steps
        if steps != run.experiment.training.steps and steps < run.number:
            run.rewind(steps)
        if run.experiment != self.experiment:
            run.change(Change(self.experiment))

    def run(self) -> Run:
        from playground.training.run import Run

        run = Run(self.experiment)
        self.resume(run)
        return run
