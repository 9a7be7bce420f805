"""The user's own tables: a file, or text held in the experiment."""

import csv
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, PositiveInt

from playground.data.source import Progress, Rows, Source
from playground.settings import InputError

ColumnKey = str | Annotated[int, Field(strict=True)]


class File(Source):
    label = "File"
    name: Literal["file"] = "file"
    path: str
    inputs: tuple[ColumnKey, ...] | None = None
    target: ColumnKey | tuple[ColumnKey, ...] | None = None
    task: Literal["classification", "regression"] | None = None
    test_path: str | None = None
    encoding: str | None = None
    sheet: ColumnKey | None = None
    image: tuple[PositiveInt, PositiveInt] | None = None

    def rows(self, seed: int, progress: Progress | None = None) -> Rows:
        try:
            names, *body = csv.reader(Path(self.path).read_text().splitlines())
            points = np.array([row[:-1] for row in body], dtype=float)
        except (OSError, ValueError) as error:
            raise InputError(f"{self.path}: {error}") from None
        classes, targets = np.unique([row[-1] for row in body], return_inverse=True)
        return Rows(
            points=points,
            targets=targets,
            input_names=tuple(names[:-1]),
            target_names=(names[-1],),
            classes=tuple(classes.tolist()),
            title=Path(self.path).name,
        )
