"""What is opened and saved: an experiment, and how far its run has come."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from playground.data.dataset import Dataset, load_dataset
from playground.experiment import Experiment
from playground.training.change import Change
from playground.training.record import Record
from playground.view import View

if TYPE_CHECKING:  # Importing a run imports numba, which takes longer than opening the window.
    from playground.training.run import Run


@dataclass(frozen=True, eq=False)
class Work:
    experiment: Experiment
    dataset: Dataset
    record: Record | None = None
    """The run so far. If its experiment is another, the difference is a live edit still to be made."""
    notes: tuple[str, ...] = ()
    """What to tell whoever opens it."""
    view: View | None = None
    digest: str | None = None
    """The digest of the saved work that this was read from."""

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls(run.experiment, run.problem.dataset, run.record())

    @classmethod
    def opened(cls, experiment: Experiment, dataset: Dataset, record: Record, notes: Sequence[str]) -> Self:
        """The work for a record that was read.

        If only the end of a rewound run could be kept, the work has the settings of that step.
        """
        if notes:
            experiment = record.state.experiment
            dataset = load_dataset(experiment.data, experiment.seed)
        return cls(experiment, dataset, record, tuple(notes))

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
