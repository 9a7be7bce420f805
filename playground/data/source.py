"""What every source of data has in common."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, ClassVar, NamedTuple, Self

import numpy as np
from pydantic import Field, GetPydanticSchema
from pydantic_core.core_schema import is_instance_schema

from playground.data.dates import date_text
from playground.data.file_copy import MOST_BYTES, FileCopy
from playground.data.laws import ClassLaw, RegressionLaw
from playground.settings import Settings

MOST_ROWS = 1_000_000
MOST_INPUTS = 1_024
MOST_CLASSES = 32
MOST_LEVELS = 64
"""The different values of a category."""
MOST_VALUES = MOST_BYTES // 2
"""Rows times inputs: as many as a text file can hold."""
LARGEST_VALUE = 1e50
"""The largest value allowed. Beyond it, the variance of a squared input would be close to overflowing."""
UNKNOWN = -1
"""The code for a category's value that the training rows lack. All its indicators are 0."""

TRAIN, VALIDATION, TEST = range(3)
"""The roles of rows."""

PLANE = ("x₁", "x₂")

Progress = Callable[[float], None]
"""Hears the share of the work that is done, and may raise to cancel it."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Rows:
    """Observations in their own units, before any split."""

    points: np.ndarray
    """The inputs, as (n, d) float64.

    A category holds places among its values, and a gap to be filled is NaN.
    """
    targets: np.ndarray
    """(n,) places in `classes`, or (n, k) float64 for regression."""
    input_names: tuple[str, ...]
    target_names: tuple[str, ...]
    classes: tuple[str, ...] = ()
    categories: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    """The names of the values of each categorical input, by the input's index."""
    fills: bool = False
    """Whether rows with gaps in their inputs are kept."""
    image: tuple[int, int] | None = None
    """Height and width, if the inputs are pixels, row by row."""
    photograph: tuple[int, int] | None = None
    """Height and width, if the rows are the pixels of a picture, row by row from the top."""
    title: str
    credit: str = ""
    notes: tuple[str, ...] = ()
    skipped: int = 0
    law: ClassLaw | RegressionLaw | None = None
    fixed_test: int = 0
    """How many of the last rows the source itself sets aside for testing."""
    encoding: str | None = None
    separator: str | None = None
    """How a table's text was read."""
    columns: tuple[str, ...] = ()
    """All of a table's columns, used or not. One that was not saved with the work has no name."""
    has_header: bool = True
    other_targets: tuple[str, ...] = ()
    """The other candidates for the target, if the target is a guess."""
    reasons: Mapping[str, str] = field(default_factory=dict)
    """Why each column that is no input or target is left out."""
    private_notes: tuple[str, ...] = ()
    """The `notes` that may quote any cell of the table, and so are not handed on."""
    usable: tuple[np.ndarray, ...] = ()
    """Which rows of the table, and of any test file, became these rows. It is not saved."""
    places: np.ndarray | None = None
    """Each row's place among all the rows of its table, from 0, if some of those could not be used."""
    lines: np.ndarray | None = None
    """Each row's number in an editor or a spreadsheet, if the table is a file."""
    one_hot: bool = False
    """Whether each class is a column of the table, and named after it."""
    dates: tuple[int, ...] = ()
    """The inputs that are dates, by place."""
    missing_values: tuple[str | float, ...] | None = None
    """What stands for a gap, if not the usual words."""
    suspected_codes: tuple[float, ...] = ()
    """Numbers such as −999 that are read as measurements, and look like codes for a gap."""
    split_column: str | None = None
    marks: np.ndarray | None = None
    """Each row's role, as the split column gives it."""
    copies: np.ndarray | None = None
    """The number of the first row that equals each row, if copies are kept on one side of a split."""

    @property
    def target_columns(self) -> tuple[str, ...]:
        return self.classes if self.one_hot else self.target_names

    @property
    def unused(self) -> tuple[str, ...]:
        used = {*self.input_names, *self.target_columns, ""}
        return tuple(name for name in self.columns if name not in used)

    def cells(self, points: np.ndarray) -> np.ndarray:
        """Points as a table of objects, with dates and the values of categories written out."""
        cells = points.astype(object)
        for column, names in self.categories.items():
            cells[:, column] = np.array(names, object)[points[:, column].astype(np.int64)]
        for column in self.dates:
            cells[:, column] = list(map(date_text, points[:, column].tolist()))
        return cells


class RowSplit(NamedTuple):
    """The role of each of a source's rows."""

    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray
    arrivals: np.ndarray
    """The training rows in the order in which they arrive."""
    drifted: np.ndarray | None = None
    """The points' positions, if they drift as they arrive."""


@dataclass(frozen=True, eq=False)
class SavedRows:
    """The rows and split that work was saved with. Each is used for as long as its settings stay."""

    recipe: Hashable
    rows: Rows
    split_recipe: Hashable
    split: RowSplit


@dataclass(frozen=True)
class Held:
    """What a source has loaded, and from then on carries with it."""

    files: tuple[FileCopy, ...] = ()
    saved: SavedRows | None = field(default=None, compare=False)
    folders: tuple[str, ...] = field(default=(), compare=False)
    """The folders in which the whole table may lie, if the source has only an excerpt."""


_AS_IT_IS = GetPydanticSchema(lambda kind, _: is_instance_schema(kind))
"""`InstanceOf` would describe all the fields as well, which slows the launch."""


class Source(Settings):
    label: ClassVar[str]
    has_columns: ClassVar[bool] = False
    """Whether its settings choose among named columns, so that a point drawn for some may not suit others."""
    has_counts: ClassVar[bool] = False
    """Whether its targets are counts, so that a drawn target goes to the nearest count."""

    held: Annotated[Held, _AS_IT_IS] = Field(default=Held(), exclude=True, repr=False)

    @abstractmethod
    def rows(self, seed: int, progress: Progress | None = None) -> Rows: ...

    def version(self, seed: int) -> Hashable:
        """A key for whatever else the rows depend on. They are made again when it changes."""
        return None

    def recipe(self, seed: int) -> Hashable:
        """A key that holds everything which determines the source's rows."""
        return tuple(item for item in self if item[0] != "held"), self.version(seed)

    def saved_rows(self, seed: int) -> SavedRows | None:
        saved = self.held.saved
        return saved if saved and saved.recipe == self.recipe(seed) else None

    @property
    def paths(self) -> dict[str, str]:
        """The files that it reads, by setting."""
        return {}

    def holding(self) -> Self:
        """The source with a copy of each of its files. One that it already holds is not read again."""
        known = {file.path: file for file in self.held.files}
        files = tuple(known.get(path) or FileCopy.read(path) for path in self.paths.values())
        return self if files == self.held.files else self.edit("held", replace(self.held, files=files))

    def released(self) -> Self:
        """The source without its copies of files that are on the disk, so that it reads those again."""
        saved = tuple(file for file in self.held.files if file.stamp is None)
        return (
            self
            if saved == self.held.files
            else self.edit("held", replace(self.held, files=saved, saved=None))
        )

    @property
    def fixes_test(self) -> bool:
        """Whether the source chooses the test rows, so that the test share is not used."""
        return False

    def bounds(self, points: np.ndarray) -> np.ndarray:
        """The lowest and highest value to show of each column, as a (2, d) array."""
        return np.array([points.min(axis=0), points.max(axis=0)])


def numbered(classes: int) -> tuple[str, ...]:
    return tuple(str(number) for number in range(classes))
