"""What a file that is made to be handed on holds of a table: the columns in use, and nothing else."""

import csv
import io
import math
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from playground.data.columns.choice import places_of
from playground.data.columns.excerpt_text import excerpt_text
from playground.data.dataset import rows_and_split
from playground.data.description import Data
from playground.data.file_copy import FileCopy
from playground.data.source import Rows
from playground.data.sources.imported import File, Imported, Pasted
from playground.data.sources.picture import Picture
from playground.data.tables.cells import GAP
from playground.data.tables.excerpt import Identity
from playground.data.tables.layout import distinct_names
from playground.experiment import Experiment, with_source
from playground.settings import InputError

_ROLE_NAMES = np.array(["train", "validation", "test"], object)
AnyImported = TypeVar("AnyImported", bound=Imported)


def with_only_pixels(experiment: Experiment) -> Experiment:
    """The experiment with the reduced pixels of any picture, and without that file's name or metadata."""
    source = experiment.data.source
    return with_source(experiment, source.with_only_pixels()) if isinstance(source, Picture) else experiment


def for_handing_on(experiment: Experiment) -> Experiment:
    """The experiment with only the columns or the pixels that it uses. It gives the same rows and split."""
    source = experiment.data.source
    if not isinstance(source, Imported):
        return with_only_pixels(experiment)
    try:
        return with_source(experiment, with_only(source, (source,)))
    except InputError:
        # Older work has its saved rows, even where its table is now read otherwise.
        rows = rows_and_split(experiment.data, experiment.seed).rows
        return with_source(experiment, table_of_rows(rows))


def has_same_rows(experiment: Experiment, source: Imported) -> bool:
    """Whether another source would give the experiment the same rows and split."""
    try:
        own, other = (
            rows_and_split(data, experiment.seed)
            for data in (experiment.data, experiment.data.edit("source", source))
        )
    except InputError:
        return False
    names = attrgetter("input_names", "classes", "categories", "fills", "image")
    arrays = attrgetter("rows.points", "rows.targets", "split.train", "split.test")
    pairs = zip(arrays(own), arrays(other), strict=True)
    return names(own.rows) == names(other.rows) and all(
        np.array_equal(*pair, equal_nan=True) for pair in pairs
    )


Uses = tuple[Imported, ...]
"""Sources on one table, each with its own choice of columns."""


def _columns_in_use(uses: Uses) -> set[str]:
    return {name for source in uses for name in source.choice().used}


@lru_cache(maxsize=2)
def _rows_in_use(uses: Uses) -> tuple[np.ndarray, ...] | None:
    """The rows of the table and of any test file that some use can take with gaps filled, or None for all.

    The others may hold anything, such as a list of names below the data.
    """
    if not all(rows_and_split(Data.checked({"source": source}), 0).rows.skipped for source in uses):
        return None
    each = [source.with_columns().edit("missing", "fill").rows(0).usable for source in uses]
    usable = tuple(np.any(parts, axis=0) for parts in zip(*each, strict=True))
    return None if all(part.all() for part in usable) else usable


def with_only(source: Imported, uses: Uses) -> Imported:
    """The source with its choice of columns written out, on an excerpt of what `uses` take from its table."""
    source = source.holding()
    if holds_only(source, uses):
        return source
    table, names = source.table(), _columns_in_use(uses)
    chosen = source.with_columns()
    if chosen.categories:
        coded = (table.names[place] for place in places_of(table, chosen.categories))
        chosen = chosen.edit("categories", [name for name in coded if name in names])
    if _rows_in_use(uses):
        chosen = _with_date_order(chosen, names)
    chosen.choose(table)  # It refuses columns that are no longer read under these names.
    texts = _excerpt_texts(source, uses)
    if not isinstance(chosen, File):
        return chosen.edit("text", texts[0])
    files = zip(chosen.held.files, texts, strict=True)
    chosen = chosen.edit("held", replace(chosen.held, folders=chosen.folders))
    return chosen.with_files(
        [FileCopy.saved(_csv_name(file), text.encode(errors="replace")) for file, text in files]
    )


def with_only_rows(source: Pasted, rows: np.ndarray) -> Pasted:
    """The source on an excerpt that has only the marked rows of its table, and reads them as before."""
    table = source.table()
    identity = Identity.of(source.contents()[0])
    text = excerpt_text(table, table.names, rows, identity, source.layout, source.decimal)
    return _with_date_order(source.with_columns(), table.names).edit("text", text)


def _with_date_order(source: AnyImported, names: Collection[str]) -> AnyImported:
    """The one date that settles the order of day and month may be in a row that is not handed on."""
    columns = source.table().columns
    orders = {each.day_first for each in columns if each.name in names and each.holds_dates} - {None}
    return source.edit("day_first", orders.pop()) if len(orders) == 1 and source.day_first is None else source


def holds_only(source: Imported, uses: Uses) -> bool:
    """Whether its tables have only what `uses` take, and no title, comment or other sheet beside that."""
    names = _columns_in_use(uses)
    for number, content in enumerate(source.contents()):
        table = source.table(number=number)
        lines = content.strip().count(b"\n") + 1
        bare = table.excerpt or (table.separator and lines == len(table.lines) + table.has_header)
        if not bare or len(_matched(source, number, names)) < len(table.names):
            return False
    return _rows_in_use(uses) is None


def _matched(source: Imported, number: int, names: Collection[str]) -> list[str]:
    """The names that these columns have in the source's table, or with `number` 1 in its test file."""
    first, table = source.table(), source.table(number=number)
    wanted = [(place, name) for place, name in enumerate(first.names) if name in names]
    found = [table.named(name) if table.has_header and first.has_header else place for place, name in wanted]
    return [table.names[place] for place in found if place is not None and place < len(table.names)]


@lru_cache(maxsize=2)
def _excerpt_texts(source: Imported, uses: Uses) -> list[str]:
    usable = _rows_in_use(uses)
    return [
        excerpt_text(
            source.table(number=number),
            _matched(source, number, _columns_in_use(uses)),
            usable[number] if usable else None,
            Identity.of(content),
            source.layout,
            source.decimal,
        )
        for number, content in enumerate(source.contents())
    ]


def _csv_name(file: FileCopy) -> str:
    return Path(file.name).with_suffix(".csv").name


def without_other_columns(rows: Rows) -> Rows:
    """The rows without the names of unused columns, and without notes that could quote their cells."""
    used = {*rows.input_names, *rows.target_columns, rows.split_column}
    return replace(
        rows,
        columns=tuple(name if name in used else "" for name in rows.columns),
        notes=tuple(note for note in rows.notes if note not in rows.private_notes),
        private_notes=(),
        other_targets=(),
        reasons={},
    )


def table_of_rows(rows: Rows) -> Pasted:
    """The usable rows as a table of their own, which is read as these same rows."""
    inputs, count = len(rows.input_names), len(rows.points)
    columns = [rows.cells(rows.points)]
    if rows.one_hot:
        columns.append(np.eye(len(rows.classes), dtype=int)[rows.targets].astype(object))
    else:
        columns.append(np.array(rows.classes, object)[rows.targets, None] if rows.classes else rows.targets)
    names = [*rows.input_names, *rows.target_columns]
    targets = list(range(inputs + 1, len(names) + 1))
    settings: dict[str, Any] = {}
    if rows.marks is not None:
        names = distinct_names([*names, rows.split_column or "set"])
        columns.append(_ROLE_NAMES[rows.marks].reshape(count, 1))
        settings["split_column"] = len(names)
    text = io.StringIO()
    # Quotes keep a label such as #1 or 'a' from being taken for a comment or a quotation.
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(names)
    writer.writerows(["" if _is_gap(cell) else cell for cell in row] for row in np.hstack(columns).tolist())
    if rows.categories:
        settings["categories"] = [column + 1 for column in rows.categories]
    return Pasted.checked(
        {
            "text": text.getvalue(),
            "inputs": list(range(1, inputs + 1)),
            "target": targets,
            "task": "classification" if rows.classes else "regression",
            "image": rows.image,
            "missing": "fill" if rows.fills else "drop",
            "missing_values": rows.missing_values,
            "group_copies": rows.copies is not None,
            "header": True,
            "separator": ",",
            "decimal": ".",
        }
        | settings
    )


def _is_gap(cell: object) -> bool:
    return cell == GAP or (isinstance(cell, float) and math.isnan(cell))
