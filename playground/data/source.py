"""What every source of data has in common."""

from abc import abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from playground.data.laws import ClassLaw, RegressionLaw
from playground.settings import Settings

MOST_BYTES = 200_000_000
MOST_ROWS = 1_000_000
MOST_INPUTS = 1_024
MOST_CLASSES = 12
LARGEST_VALUE = 1e50
"""Beyond this, the variance of a squared input would come close to overflowing."""

PLANE = ("x₁", "x₂")

Progress = Callable[[float], None]
"""Hears the share of the work that is done, and may raise to cancel it."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Rows:
    """Observations in their own units, before any split."""

    points: np.ndarray
    """(n, d) float64."""
    targets: np.ndarray
    """(n,) places in `classes`, or (n, k) float64 for regression."""
    input_names: tuple[str, ...]
    target_names: tuple[str, ...]
    classes: tuple[str, ...] = ()
    image: tuple[int, int] | None = None
    """Height and width, if the inputs are pixels, row by row."""
    title: str
    credit: str = ""
    notes: tuple[str, ...] = ()
    skipped: int = 0
    law: ClassLaw | RegressionLaw | None = None
    fixed_test: int = 0
    """How many of the last rows the source itself sets aside for testing."""
    originals: tuple[bytes, ...] = field(default=(), repr=False)
    """The data file and any test file as they were read. By the time work is saved, they may be gone."""


class Source(Settings):
    label: ClassVar[str]

    @abstractmethod
    def rows(self, seed: int, progress: Progress | None = None) -> Rows: ...

    def version(self, seed: int) -> Hashable:
        """Whatever else the rows depend on. They are made again when it changes."""
        return None

    @property
    def fixes_test(self) -> bool:
        """Whether the source chooses the test rows, so that the test share is not used."""
        return False

    def bounds(self, points: np.ndarray) -> np.ndarray:
        """The lowest and highest value to show of each column, as a (2, d) array."""
        return np.array([points.min(axis=0), points.max(axis=0)])


def numbered(classes: int) -> tuple[str, ...]:
    return tuple(str(number) for number in range(classes))
