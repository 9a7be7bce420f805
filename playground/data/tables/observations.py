"""From the chosen columns of a table to rows of numbers, with an account of what was left out."""

import math
from collections import Counter
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from playground.data.source import LARGEST_VALUE, MOST_CLASSES, Progress, Rows
from playground.data.tables.cells import Mark, folded, is_blank, is_missing, number, quoted
from playground.data.tables.choice import Choice
from playground.data.tables.layout import check_length, left_out
from playground.data.tables.table import Column, Table
from playground.settings import InputError

MOST_NOTES = 12

Label = float | str
"""What the spellings of one class have in common: 1 and 1.0e+00, or Yes and yes."""


def observe(
    table: Table, test: Table | None, choice: Choice, decimal: Mark | None, progress: Progress
) -> Rows:
    """The usable rows of `table`, followed by those of `test`."""
    tables = [table] if test is None else [table, test]
    check_length(" with ".join(each.title for each in tables), sum(len(each.lines) for each in tables))
    classify = choice.task == "classification"
    names = choice.inputs if classify else choice.inputs + choice.targets
    readings = [_Reading(each, table, decimal) for each in tables]
    values = np.empty((sum(len(each.lines) for each in tables), len(names)))
    for place, name in enumerate(names):
        progress(place / (len(names) + 1))
        values[:, place] = np.concatenate([reading.numbers(name) for reading in readings])
    labels = [reading.labels(choice.targets[0]) for reading in readings] if classify else []
    for reading in readings:
        if not reading.usable.any():
            raise InputError(f"No row of {reading.table.title} can be used. {reading.notes[-1]}")
    usable = np.concatenate([reading.usable for reading in readings])
    if not usable.all():
        values = values[usable]
    notes = [note for reading in readings for note in reading.notes]
    if len(notes) > MOST_NOTES:
        notes[MOST_NOTES:] = [f"There are {len(notes) - MOST_NOTES:,} more notes like these."]
    classes: tuple[str, ...] = ()
    if classify:
        classes, targets, remarks = _classes(readings, labels, choice.targets[0])
        notes += remarks
    else:
        targets = values[:, len(choice.inputs) :].copy()
    progress(1.0)
    return Rows(
        points=np.ascontiguousarray(values[:, : len(choice.inputs)]),
        targets=targets,
        input_names=choice.inputs,
        target_names=choice.targets,
        classes=classes,
        image=choice.image,
        title=table.title,
        notes=tuple(notes),
        skipped=int((~usable).sum()) + sum(each.skipped for each in tables),
        fixed_test=0 if test is None else int(readings[1].usable.sum()),
    )


@dataclass
class _Reading:
    """Reads the columns of `table` that match those of `model`, and tracks which rows are still usable."""

    table: Table
    model: Table
    decimal: Mark | None
    usable: np.ndarray = field(init=False)
    notes: list[str] = field(init=False)

    def __post_init__(self) -> None:
        self.usable = np.ones(len(self.table.lines), dtype=bool)
        self.notes = []
        for note in self.table.notes:
            self._note(note)

    def numbers(self, name: str) -> np.ndarray:
        column = self._column(name)
        values = column.numbers(self._mark(column))
        unread = np.isnan(values)
        if unread.any() and not column.profile.numeric and column.profile.distinct:
            cells = column.cells()
            row = max(np.flatnonzero(unread)[:1000].tolist(), key=lambda row: not is_blank(cells[row]))
            raise InputError(
                f"{self._cell(column, row)}, which is not a number. In {self.table.title}, choose columns of "
                "numbers as the inputs, and as the target of a regression."
            )
        if len(huge := np.flatnonzero(np.abs(values) > LARGEST_VALUE)):
            raise InputError(
                f"{self._cell(column, huge[0])}, and the limit is ±{LARGEST_VALUE:g}. "
                f"Use larger units in {self.table.title}, or write NA for a missing value."
            )
        self._leave_out(column, unread)
        return values

    def labels(self, name: str) -> tuple[list[str], dict[str, Label]]:
        """The cells of a column, and the label that each spelling stands for."""
        column = self._column(name)
        mark, cells = self._mark(column), column.cells()
        absent = is_blank if column.profile.numeric else is_missing
        meanings: dict[str, Label] = {}
        for cell in dict.fromkeys(cells):
            if not absent(cell):
                value = number(cell, mark)
                meanings[cell] = folded(cell) if math.isnan(value) else value + 0.0
        self._leave_out(column, ~np.fromiter(map(meanings.__contains__, cells), bool, len(cells)))
        return cells, meanings

    def _column(self, name: str) -> Column:
        table, model = self.table, self.model
        if table.has_header and model.has_header:
            return table.columns[table.find(name)]
        if len(table.columns) != len(model.columns):
            raise InputError(
                f"{table.title} has {len(table.columns)} columns and {model.title} has {len(model.columns)}. "
                "Give both the same columns, or a row of column names."
            )
        return table.columns[model.find(name)]

    def _mark(self, column: Column) -> Mark:
        mark, notes = self.table.decimal_mark(column, self.decimal)
        self.notes += notes
        return mark

    def _cell(self, column: Column, row: int) -> str:
        cell = column.head(row + 1)[row]
        content = quoted(cell) if cell else "nothing"
        return f"Row {self.table.lines[row]} has {content} in column {quoted(column.name)}"

    def _leave_out(self, column: Column, faulty: np.ndarray) -> None:
        if len(rows := np.flatnonzero(faulty & self.usable)):
            cells = column.cells()
            # A slip of the keyboard can be put right, so it must not hide among the missing values.
            for blank in (True, False):
                if alike := [row for row in rows.tolist() if is_blank(cells[row]) == blank]:
                    self._note(f"{self._cell(column, alike[0])}; {left_out(len(alike))}.")
            self.usable[rows] = False

    def _note(self, note: str) -> None:
        self.notes.append(note if self.table is self.model else f"In the test file: {note}")


def _classes(
    readings: list[_Reading], labels: list[tuple[list[str], dict[str, Label]]], name: str
) -> tuple[tuple[str, ...], np.ndarray, list[str]]:
    """The names of the classes in order, the class number of each usable row, and notes."""
    parts = [
        list(compress(cells, reading.usable.tolist()))
        for reading, (cells, _) in zip(readings, labels, strict=True)
    ]
    spellings: dict[Label, Counter[str]] = {}
    for part, (_, meanings) in zip(parts, labels, strict=True):
        for cell, count in Counter(part).items():
            spellings.setdefault(meanings[cell], Counter())[" ".join(cell.split())] += count
            if len(spellings) > MOST_CLASSES:
                raise InputError(
                    f"Column {quoted(name)} has more than {MOST_CLASSES} classes, which is the limit. "
                    "Choose another target, or set task to regression if it holds measurements."
                )
    shown = {
        label: written.most_common(1)[0][0] if isinstance(label, str) else repr(label).removesuffix(".0")
        for label, written in spellings.items()
    }
    if len(shown) < 2:
        raise InputError(
            f"Every usable row has {quoted(*shown.values())} in column {quoted(name)}. "
            "Choose a target with two classes or more."
        )
    any_words = any(isinstance(label, str) for label in shown)
    order = sorted(shown, key=lambda label: folded(shown[label]) if any_words else label)
    numbers = []
    for part, (_, meanings) in zip(parts, labels, strict=True):
        places = {cell: order.index(meanings[cell]) for cell in set(part)}
        numbers.append(np.fromiter(map(places.get, part), np.int64, len(part)))
    notes = []
    for place, label in enumerate(order):
        rows = np.flatnonzero(numbers[0] == place)
        if len(rows) == 0:
            notes.append(
                f"The class {quoted(shown[label])} is only in the test file, so it cannot be learned."
            )
        elif len(rows) == 1:
            line = readings[0].table.lines[readings[0].usable][rows[0]]
            notes.append(
                f"The class {quoted(parts[0][rows[0]])} has one row only, row {line}. Is it mistyped?"
            )
        if isinstance(label, str) and len(spellings[label]) > 1:
            notes.append(f"{' and '.join(map(quoted, list(spellings[label])[:4]))} were taken as one class.")
    return tuple(shown[label] for label in order), np.concatenate(numbers), notes
