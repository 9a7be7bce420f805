"""Experiments on arrays and data frames. pandas is never imported."""

import csv
import io
import warnings
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from playground.data.dataset import load_dataset
from playground.data.tables.arrays import table_of
from playground.data.tables.cells import listed, quoted
from playground.data.tables.table import Table
from playground.exchange.opening import suited_settings
from playground.experiment import Experiment
from playground.settings import InputError


def named_columns(data: Any) -> dict[Any, Any] | None:
    """The columns of a DataFrame, a dict or an array with fields. None for anything else."""
    if isinstance(data, Mapping):
        if flat := [name for name, column in data.items() if np.ndim(column) != 1]:
            raise InputError(f"The column {quoted(str(flat[0]))} must be a list, with a value for each row.")
        return dict(data)
    names = data.dtype.names if isinstance(data, np.ndarray) else getattr(data, "columns", None)
    if names is None:
        return None
    if len(set(names)) < len(names):
        raise InputError("Two columns have the same name. Rename one.")
    return {name: data[name] for name in names}


def from_data(
    X: Any, y: Any, *, task: str | None = None, categories: Collection[str | int] = (), missing: str = "drop"
) -> Experiment:
    """A default network that learns `y` from all the columns of `X`. The experiment holds the rows.

    `X` is an array or a DataFrame. `y` has a value or several for each row, or names a column of `X`.
    The other arguments are the settings of a table, and are otherwise worked out as for a file.
    """
    inputs, image = _columns(X, "X", "x")
    if isinstance(y, str):
        if y not in inputs:
            raise InputError(
                f"X has no column {quoted(y)}. Its columns are {listed(list(map(str, inputs)))}."
            )
        targets = {y: inputs.pop(y)}
    else:
        targets = _columns(y, "y", "y")[0]
    if not inputs or not targets:
        raise InputError("X needs a column of inputs, and y a column to learn.")
    rows, values = (len(next(iter(columns.values()))) for columns in (inputs, targets))
    if rows != values:
        raise InputError(f"X has {rows:,} rows, and y has {values:,}. They must be as many.")
    if shared := [name for name in targets if name in inputs]:
        if all(map(np.array_equal, (inputs[name] for name in shared), (targets[name] for name in shared))):
            raise InputError(f"The target {quoted(str(shared[0]))} is also a column of X. Leave it out of X.")
        targets = {f"{name} (target)" if name in inputs else name: column for name, column in targets.items()}
    columns = inputs | targets
    coded = [place for place, column in enumerate(columns.values(), 1) if _is_categorical(column)]
    source = {
        "name": "table",
        "text": _as_text(table_of("The data", columns)),
        "inputs": list(range(1, len(inputs) + 1)),
        "target": list(range(len(inputs) + 1, len(columns) + 1)),
        "task": task,
        "image": image,
        "categories": [*coded, *([categories] if isinstance(categories, str) else categories)],
        "missing": missing,
        "header": True,
        "separator": ",",
        "decimal": ".",
    }
    experiment = Experiment(data={"source": source})
    dataset = load_dataset(experiment.data, experiment.seed)
    if dataset.skipped:
        warnings.warn(f"Counting the column names as row 1: {' '.join(dataset.notes)}", stacklevel=2)
    task = "classification" if dataset.classes else "regression"
    return experiment.edit_all({"data.source.task": task, **suited_settings(dataset)})


def _columns(data: Any, argument: str, letter: str) -> tuple[dict[Any, Any], tuple[int, ...] | None]:
    """The columns of an array or a frame by name, and the height and width if each row is an image."""
    if (columns := named_columns(data)) is not None:
        return columns, None
    if getattr(data, "ndim", None) == 1 and hasattr(data, "name"):  # A Series.
        return {letter if data.name is None else data.name: data}, None
    if hasattr(data, "toarray"):
        data = data.toarray()
    array = data if isinstance(data, np.ndarray) else np.array(data, dtype=object)
    if not 1 <= array.ndim <= 3 or not array.size or isinstance(array.flat[0], list | tuple):
        raise InputError(f"{argument} must have a row for each observation, all of the same length.")
    flat = np.asarray(array).reshape(len(array), -1)
    names = (
        ["y"] if letter == "y" and flat.shape[1] == 1 else [f"{letter}{n + 1}" for n in range(flat.shape[1])]
    )
    return dict(zip(names, flat.T, strict=True)), array.shape[1:] if array.ndim == 3 else None


def _is_categorical(column: Any) -> bool:
    return str(getattr(column, "dtype", "")).casefold().startswith("categor")


def _as_text(table: Table) -> str:
    """A table as CSV.

    Quotes keep a label such as #1 from being taken for a comment, and NA a row of gaps from vanishing.
    """
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
    writer.writerow(table.names)
    writer.writerows(
        zip(*([cell or "NA" for cell in column.cells()] for column in table.columns), strict=True)
    )
    return text.getvalue()
