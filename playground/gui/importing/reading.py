"""One attempt at reading a table for the import dialog. It runs off the window's thread."""

from dataclasses import dataclass
from typing import Any

from playground.data.dataset import Dataset, load_dataset
from playground.data.source import Progress
from playground.data.sources.imported import Imported
from playground.data.tables.choice import Choice
from playground.data.tables.guessing import is_id
from playground.data.tables.table import Column, Table
from playground.settings import InputError
from playground.training.problem import Problem
from playground.training.refitting import edited

PREVIEW_ROWS = 200
_TABLE_SHARE = 0.6
"""Of the time to load, the part that goes to dividing the text into cells."""


@dataclass
class Reading:
    """As far as it got. Either `dataset` and `changes` are there, or `fault` says why not."""

    table: Table | None = None
    cells: tuple[tuple[str, ...], ...] = ()
    numeric: frozenset[str] = frozenset()
    """The columns whose first rows are mostly numbers, and that do not just name or count the rows."""
    choice: Choice | None = None
    dataset: Dataset | None = None
    changes: dict[str, Any] | None = None
    """The edit that imports it."""
    fault: str = ""


def read(source: Imported, problem: Problem, progress: Progress) -> Reading:
    """Afterwards the rows are in the cache, where the document finds them without delay."""
    reading = Reading()
    try:
        source = source.holding()
        reading.table = source.table(lambda share: progress(share * _TABLE_SHARE))
        reading.cells = tuple(reading.table.preview(PREVIEW_ROWS))
        reading.numeric = _numeric(reading.table)
        reading.choice = source.choice()
        changes = _changes(source, reading.choice, problem)
        experiment = problem.experiment.edit_all(changes)
        dataset = load_dataset(
            experiment.data, experiment.seed, lambda share: progress(max(share, _TABLE_SHARE))
        )
        edited(problem, changes)
        reading.dataset, reading.changes = dataset, changes
    except InputError as error:
        reading.fault = str(error)
    return reading


def _numeric(table: Table) -> frozenset[str]:
    heads = (Column(column.name, "\n".join(column.head(PREVIEW_ROWS))) for column in table.columns)
    return frozenset(
        head.name for place, head in enumerate(heads) if head.profile.numeric and not is_id(table, place)
    )


def _changes(source: Imported, choice: Choice, problem: Problem) -> dict[str, Any]:
    """The columns are written out, so that saved work never depends on what would be proposed."""
    old, targets = problem.experiment.data, choice.targets
    columns = {"inputs": choice.inputs, "target": targets[0] if len(targets) == 1 else targets}
    data: dict[str, Any] = {
        "source": source.edit_all({**columns, "task": choice.task, "image": choice.image}),
        "scale_targets": choice.task == "regression",
        "validation": old.validation,
    }
    if old.validation + old.test < 1:
        data["test"] = old.test
    same_table = all(getattr(old.source, key, None) == getattr(source, key, None) for key in ("path", "text"))
    if same_table:
        data |= {"scaling": old.scaling, "growth": old.growth}
        if data["source"] == old.source or (isinstance(old.source, Imported) and source == old.source):
            return {"data": old}
    return {"data": data}
