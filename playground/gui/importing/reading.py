"""One attempt at reading a table for the import dialog. It runs off the window's thread."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from playground.data.dataset import Dataset, load_dataset
from playground.data.source import MOST_LEVELS, Progress
from playground.data.sources.imported import File, Imported
from playground.data.tables.cells import quoted
from playground.data.tables.choice import ALL, ColumnChoice
from playground.data.tables.files import encoding_samples
from playground.data.tables.guessing import IMAGES, is_data
from playground.data.tables.table import SettingNeeded, Table
from playground.exchange.opening import has_many_inputs, suited_settings
from playground.experiment import Experiment
from playground.gui.importing.fields import ENCODINGS
from playground.settings import InputError
from playground.training.problem import Problem
from playground.training.refitting import edited

PREVIEW_ROWS = 200
_TABLE_SHARE = 0.6
"""Of the time to load, the part that goes to dividing the text into cells."""


@dataclass
class ImportAttempt:
    """As far as it got. Either `dataset` and `changes` are there, or `fault` says why not."""

    encodings: dict[str, str | None] = field(default_factory=dict)
    """A sample of the file's text in each encoding."""
    table: Table | None = None
    cells: tuple[tuple[str, ...], ...] = ()
    learnable: tuple[str, ...] = ()
    """The columns that are no IDs, split flags, free text or constants."""
    numeric: tuple[str, ...] = ()
    codes: tuple[str, ...] = ()
    """Of those, the columns of numbers, and the ones whose numbers could stand for categories."""
    choice: ColumnChoice | None = None
    dataset: Dataset | None = None
    changes: dict[str, Any] | None = None
    """The edit that imports it."""
    fault: str = ""
    wanted: tuple[str, ...] = ()
    """The settings that could mend the fault."""

    @property
    def other_targets(self) -> tuple[str, ...]:
        return self.choice.other_targets if self.choice else ()

    def all_columns(self, targets: Sequence[str]) -> dict[str, Any]:
        """The edits that take every column, and keep the rows that have gaps in some of them."""
        shadowed = self.table is not None and self.table.named(ALL) is not None
        inputs = [name for name in self.learnable if name not in targets] if shadowed else ALL
        return {"inputs": inputs, "target": list(targets) or None, "image": None, "missing": "fill"}

    def reasons(self, source: Imported) -> dict[str, str]:
        """By setting, why it wants the user's attention."""
        reasons = {}
        if self.choice and self.other_targets:
            others = " or ".join(map(quoted, self.other_targets))
            reasons["target"] = (
                f"Is {quoted(self.choice.targets[0])} the target? It could as well be {others}."
            )
        if (
            isinstance(source, File)
            and not source.encoding
            and self.table
            and self.table.encoding == "cp1252"
        ):
            reasons["encoding"] = "If any letters are garbled, choose the encoding that spells them rightly."
        return reasons | dict.fromkeys(self.wanted, self.fault)


def read(source: Imported, problem: Problem, progress: Progress) -> ImportAttempt:
    """Afterwards the rows are in the cache, where the document finds them without delay."""
    reading = ImportAttempt(samples_of(source))
    try:
        reading.table = table = source.table(lambda share: progress(share * _TABLE_SHARE))
        reading.cells = tuple(table.preview(PREVIEW_ROWS))
        _describe_columns(reading, table)
        reading.choice = source.choice()
        changes = {"data": _data(source, reading.choice, problem)}
        experiment = problem.experiment.edit_all(changes)
        dataset = load_dataset(
            experiment.data, experiment.seed, lambda share: progress(max(share, _TABLE_SHARE))
        )
        changes |= _default_network(problem, dataset)
        edited(problem, changes)
        reading.dataset, reading.changes = dataset, changes
    except InputError as error:
        reading.fault, reading.wanted = str(error), error.settings if isinstance(error, SettingNeeded) else ()
    return reading


def read_all_columns(source: Imported, problem: Problem, progress: Progress) -> ImportAttempt:
    reading = ImportAttempt(table=source.table(progress))
    _describe_columns(reading, source.table())
    return read(source.edit_all(reading.all_columns(problem.dataset.target_names)), problem, progress)


def samples_of(source: Imported) -> dict[str, str | None]:
    with suppress(InputError):  # Reading the table will say what is wrong.
        for file in source.holding().held.files[:1]:
            return encoding_samples(file.name, file.content, ENCODINGS)
    return {}


def _describe_columns(reading: ImportAttempt, table: Table) -> None:
    if len(table.columns) >= min(IMAGES):
        table = table.head(PREVIEW_ROWS)
    learnable = [column for place, column in enumerate(table.columns) if is_data(table, place)]
    reading.learnable = tuple(column.name for column in learnable)
    reading.numeric = tuple(column.name for column in learnable if column.profile.numeric)
    reading.codes = tuple(
        column.name
        for column in learnable
        if column.profile.whole
        and 2 < column.profile.distinct <= min(MOST_LEVELS, column.profile.filled // 8 + 3)
    )


def _data(source: Imported, choice: ColumnChoice, problem: Problem) -> Any:
    """The columns are written out, so that saved work never depends on what would be proposed."""
    old, targets = problem.experiment.data, choice.targets
    columns = {"inputs": choice.inputs, "target": targets[0] if len(targets) == 1 else targets}
    if choice.categories:
        columns["categories"] = choice.categories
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
            return old
    return data


def suited_network(dataset: Dataset) -> dict[str, Any]:
    """The edits that give the network, method and training which a data file gets at launch."""
    suited = Experiment().edit_all(suited_settings(dataset))
    return {key: suited.get(key) for key in ("network", "method", "training")}


def has_suited_network(problem: Problem) -> bool:
    own = problem.experiment
    return all(
        own.get(key).model_dump() == part.model_dump()
        for key, part in suited_network(problem.dataset).items()
    )


def _default_network(problem: Problem, dataset: Dataset) -> dict[str, Any]:
    """The network that was made for a table follows its columns. Any other is the user's, and stays."""
    wanted = (
        dataset.title == problem.dataset.title or has_many_inputs(dataset) or has_many_inputs(problem.dataset)
    )
    follows = wanted and isinstance(problem.experiment.data.source, Imported) and has_suited_network(problem)
    return suited_network(dataset) if follows and dataset is not problem.dataset else {}
