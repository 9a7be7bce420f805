"""What every study is: settings that turn an experiment into named numbers."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from playground.data.dataset import Dataset
from playground.experiment import Experiment
from playground.network.halting import Halt
from playground.settings import Settings

if TYPE_CHECKING:
    from playground.training.run import Run


class Study(Settings):
    def figures(self, experiment: Experiment, halt: Halt) -> dict[str, float]:
        """Carry out the study. Raises `Interrupted` once `halt` is set."""
        raise NotImplementedError


def varied(experiment: Experiment, values: Mapping[str, Any]) -> Experiment:
    """The experiment with `values` at their paths. "activation" and "width" set all hidden layers."""
    changes = {}
    for path, value in values.items():
        key = {"activation": "activation", "width": "units"}.get(path)
        layers = range(len(experiment.network.hidden))
        changes |= {f"network.hidden.{layer}.{key}": value for layer in layers} if key else {path: value}
    return experiment.edit_all(changes)


def trained(
    experiment: Experiment, halt: Halt, member: int = 0, dataset: Dataset | None = None, detail: int = 0
) -> Run:
    from playground.training.result import finish
    from playground.training.run import Run

    return finish(Run(experiment, detail=detail, dataset=dataset, member=member, halt=halt))
