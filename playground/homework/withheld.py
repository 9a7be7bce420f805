"""The rows of a lesson's own tables that the students' copy leaves out, so that marking has rows unseen."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import compress

import numpy as np

from playground.analysis.snapshot import Snapshot
from playground.data.dataset import Dataset, rows_and_split
from playground.data.description import Data
from playground.data.learning import learned_rows
from playground.data.source import Rows
from playground.data.sources.generated import Generated
from playground.data.sources.imported import Pasted
from playground.data.splitting import split_rows
from playground.data.tables.table import Table
from playground.exchange.handing_on import with_only_rows
from playground.experiment import Experiment
from playground.homework.fresh_rows import Fresh, from_table, generated, held_out_role
from playground.lessons.lesson import Lesson
from playground.lessons.pointers import POINTER, Pointer
from playground.lessons.tables import tables_of, with_columns_in_use, with_experiments
from playground.view import Callout

SHARE, LEAST_ROWS = 0.25, 20
_SEED = 0
"""The seed for choosing the rows. It is not the lesson's, which may change after the homework is set."""


@dataclass(frozen=True, eq=False)
class Withheld:
    lesson: Lesson
    """The lesson with its answers, but with the tables that the students get."""
    wholes: dict[str, tuple[str, np.ndarray]]
    """Each whole table's text and which of its rows the students lack, by the text of the table they get."""

    @property
    def count(self) -> int:
        """The most rows that any one table lacks."""
        return max((int(lacking.sum()) for _, lacking in self.wholes.values()), default=0)

    def rows(self, experiment: Experiment) -> tuple[Rows, np.ndarray] | None:
        """The whole table as a student's experiment reads it, and which of those rows were withheld."""
        source = experiment.data.source
        if not (isinstance(source, Pasted) and source.text in self.wholes):
            return None
        text, lacking = self.wholes[source.text]
        rows = rows_and_split(Data(source=source.edit("text", text)), _SEED).rows
        return rows, lacking[rows.usable[0]]


def fresh_for(own: Experiment, network: Snapshot, seed: int, withheld: Withheld | None) -> Fresh | None:
    """The unseen rows for a student's experiment: new draws, or the rows that the copy left out."""
    dataset = network.problem.dataset
    rows = _unseen(own, dataset.given, seed, withheld)
    return rows and Fresh(*learned_rows(dataset, *rows))


def _unseen(own: Experiment, dataset: Dataset, seed: int, withheld: Withheld | None) -> Fresh | None:
    source = own.data.source
    if isinstance(source, Generated):
        drifts = own.data.growth and own.data.growth.drift
        return None if drifts else generated(source, seed, max(len(dataset.test), len(dataset.validation)))
    whole = withheld and withheld.rows(own)
    return from_table(*whole, dataset) if whole else None


def withhold(lesson: Lesson) -> Withheld:
    """Leave out some rows of each table on which a goal is judged by held-out rows, in every step."""
    lesson = with_columns_in_use(lesson)
    sources = tables_of(lesson)
    tables = {source.text: source.table() for source in sources}
    lacking = {text: np.zeros(len(table.lines), bool) for text, table in tables.items()}
    for step, experiment in zip(lesson.steps, lesson.experiments, strict=True):
        source = experiment.data.source
        if not (step.goals and isinstance(source, Pasted)) or lacking[source.text].any():
            continue
        split = rows_and_split(experiment.data, experiment.seed).split
        if any(held_out_role(name, split) for goal in step.goals for name in goal.references):
            chosen = _chosen(experiment)
            for text, table in tables.items():
                lacking[text] |= _same_rows(tables[source.text], chosen, table)
    lacking = {text: rows for text, rows in lacking.items() if rows.any()}
    wholes: dict[str, tuple[str, np.ndarray]] = {}

    def lacks(experiment: Experiment) -> np.ndarray | None:
        """Which of the experiment's own rows are withheld, or None if its table loses none."""
        source = experiment.data.source
        if not (isinstance(source, Pasted) and source.text in lacking):
            return None
        return lacking[source.text][rows_and_split(experiment.data, experiment.seed).rows.usable[0]]

    def reduced(experiment: Experiment) -> Experiment:
        source, gone = experiment.data.source, lacks(experiment)
        if gone is None:
            return experiment
        assert isinstance(source, Pasted)
        part, drawn = with_only_rows(source, ~lacking[source.text]), experiment.data.drawn
        wholes[part.text] = (source.text, lacking[source.text])
        numbers = _renumbered(gone)
        edits = {
            "data.source": part,
            "data.drawn.removed": [numbers[row] for row in drawn.removed if row in numbers],
            "data.drawn.moved": [(numbers[row], values) for row, values in drawn.moved if row in numbers],
        }
        return experiment.edit_all(edits)

    pointing: dict[str, object] = {}
    for index, step in enumerate(lesson.steps):
        if (gone := lacks(lesson.experiments[index])) is not None:
            numbers = _renumbered(gone)
            pointing[f"steps.{index}.text"] = POINTER.sub(partial(_repointed, numbers), step.text)
            pointing[f"steps.{index}.callouts"] = tuple(_repointed_callouts(numbers, step.callouts))
    return Withheld(with_experiments(lesson, reduced).edit_all(pointing), wholes)


def _chosen(experiment: Experiment) -> np.ndarray:
    """Which of the table's rows to withhold. They are like the test rows, and a row goes with its copies."""
    data = experiment.data
    found = rows_and_split(data, experiment.seed)
    rows = found.rows
    groups = np.arange(len(rows.points)) if rows.copies is None else rows.copies
    if len(rows.points) < LEAST_ROWS:
        chosen = groups[:0]
    elif rows.marks is not None or data.split == "ordered":
        tested = split_rows(rows, data.edit("growth", None), _SEED).test
        chosen = np.flatnonzero(np.isin(groups, np.unique(groups[tested])[1::2]))
    else:
        chosen = split_rows(rows, Data(source=data.source, test=SHARE), _SEED).test
    edited = [*data.drawn.removed, *(row for row, _ in data.drawn.moved)]
    lacking = np.zeros(len(rows.usable[0]), bool)
    lacking[np.flatnonzero(rows.usable[0])[np.setdiff1d(chosen, edited)]] = True
    return lacking


def _same_rows(table: Table, chosen: np.ndarray, other: Table) -> np.ndarray:
    """Which rows of another table are the chosen ones. It may hold other columns of the same data."""
    same_original = table.excerpt and other.excerpt and table.excerpt.original == other.excerpt.original
    if other is table or (same_original and len(table.lines) == len(other.lines)):
        return chosen
    shared = [name for name in table.names if name in other.names]
    if len(shared) < 2:
        return np.zeros(len(other.lines), bool)
    own, others = (
        list(zip(*(each.columns[each.names.index(name)].cells() for name in shared), strict=True))
        for each in (table, other)
    )
    unseen = set(compress(own, chosen)) - set(compress(own, ~chosen))
    return np.array([row in unseen for row in others], bool)


def _renumbered(gone: np.ndarray) -> dict[int, int]:
    """The new number of each row that stays, from 0."""
    return {old: new for new, old in enumerate(np.flatnonzero(~gone).tolist())}


def _repointed_callouts(numbers: dict[int, int], callouts: Iterable[Callout]) -> Iterator[Callout]:
    """The callouts with their rows' new numbers, less those whose rows are gone."""
    for callout in callouts:
        pointer = Pointer.of_callout(callout.at)
        if pointer.kind != "point":
            yield callout
        elif (new := numbers.get(pointer.numbers[0] - 1)) is not None:
            yield callout.edit("at", f"point:{new + 1}")


def _repointed(numbers: dict[int, int], pointer: re.Match[str]) -> str:
    """Words that point at a row, with its new number, or plain if it is gone."""
    kind, _, number = pointer[2].partition(":")
    if kind != "point":
        return pointer[0]
    new = numbers.get(int(number) - 1)
    return pointer[1] if new is None else f"[{pointer[1]}](point:{new + 1})"
