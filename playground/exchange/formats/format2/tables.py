"""A lesson's table as format 2 read it, with no dates, one-hot classes, split column or grouped copies."""

from dataclasses import replace
from typing import Any

from playground.data.columns.choice import ColumnChoice
from playground.data.columns.copies import has_copies
from playground.data.columns.excerpt_text import excerpt_text
from playground.data.description import USUAL_TEST
from playground.data.source import MOST_LEVELS
from playground.data.sources.imported import Pasted
from playground.data.tables.column import FEW_CLASSES, SPLIT_NAME, Column
from playground.data.tables.excerpt import Identity
from playground.data.tables.table import Table
from playground.data.tables.text import read_text
from playground.experiment import Experiment
from playground.settings import InputError


class _Column(Column):
    """A column as format 2 judged it."""

    holds_dates = is_nearly_empty = False
    flags = None

    @property
    def like_classes(self) -> bool:
        profile = self.profile
        most = min(FEW_CLASSES, max(2, profile.filled // 2)) if profile.numeric else FEW_CLASSES
        return (profile.whole or not profile.numeric) and 2 <= profile.distinct <= most

    @property
    def is_named_as_split(self) -> bool:
        return bool(SPLIT_NAME.fullmatch(self.name))


def as_format_2_read_it(experiment: Experiment) -> Experiment:
    """The experiment with the settings that give the columns, rows and split that format 2 gave."""
    source = experiment.data.source
    if not isinstance(source, Pasted) or source.excerpts[0]:
        return experiment
    if experiment.data.test is None and not source.split_column:
        experiment = experiment.edit("data.test", USUAL_TEST)
    try:
        return experiment.edit("data.source", _pinned(source))
    except InputError:
        return experiment


def _pinned(source: Pasted) -> Pasted:
    """The source with the settings written out that would now come out otherwise than in format 2."""
    table = read_text(
        source.label, source.text, source.header, source.separator, lambda _: None, repair=False
    )
    former = replace(table, columns=tuple(_Column(each.name, each.text) for each in table.columns))
    choice = source.edit("split_column", source.split_column or "").choose(
        former.with_missing(source.missing_values)
    )
    if not _is_read_alike(source, table):
        original = Identity.of(source.contents()[0])
        source = source.edit(
            "text", excerpt_text(table, table.names, None, original, source.layout, source.decimal)
        )
    inputs = (table.columns[table.find(name)] for name in choice.inputs)
    dates = [each.name for each in inputs if each.holds_dates and each.profile.distinct <= MOST_LEVELS]
    edits: dict[str, Any] = {"categories": [*choice.categories, *dates]} if dates else {}
    if source.group_copies is None and has_copies(table):
        edits["group_copies"] = False
    if not edits and _is_chosen_alike(source, choice):
        return source
    edits = {"categories": choice.categories, "split_column": choice.split_column or ""} | edits
    return source.edit_all(edits | {"inputs": choice.inputs, "target": choice.targets, "task": choice.task})


def _is_read_alike(source: Pasted, table: Table) -> bool:
    now = source.table()
    return now.names == table.names and now.lines.tolist() == table.lines.tolist()


def _is_chosen_alike(source: Pasted, choice: ColumnChoice) -> bool:
    try:
        now = source.choice()
    except InputError:
        return False
    return replace(now, reasons={}, other_targets=()) == replace(choice, reasons={}, other_targets=())
