"""What was measured along a run, at steps that thin out as it grows."""

from bisect import bisect_right
from collections.abc import Mapping
from math import nan

import numpy as np

ROLES = ("train", "validation", "test")

Curves = dict[str, np.ndarray]
"""Columns of equal length, with NaN where nothing was measured.

They are `step`, `evaluations`, `seconds`, `objective`, `loss.ROLE`, `error.ROLE`, `gradient.LAYER`
(the last is `gradient.output`) and `reading.KEY`.
"""

Points = dict[str, list[float]]
"""Some points of the history, as the same columns."""


def gradient_keys(layers: int) -> list[str]:
    """The columns for layers 1 to `layers`. The output keeps its column when layers come and go."""
    return [*(f"gradient.{layer}" for layer in range(1, layers)), "gradient.output"]


class History:
    def __init__(self, curves: Mapping[str, np.ndarray] | None = None) -> None:
        self._columns: dict[str, list[float]] = {"step": []}
        self._columns |= {key: column.tolist() for key, column in (curves or {}).items()}

    def add(self, points: Points) -> None:
        """Add points, in place of any from their first step on."""
        self.cut_after(int(points["step"][0]) - 1)
        for key in points.keys() - self._columns.keys():
            self._columns[key] = [nan] * len(self._columns["step"])
        for key, column in self._columns.items():
            column += points.get(key) or [nan] * len(points["step"])

    def cut_after(self, step: int) -> None:
        end = bisect_right(self._columns["step"], step)
        for column in self._columns.values():
            del column[end:]

    def curves(self, tip: Points | None = None) -> Curves:
        """A copy, which ends with the one point `tip` in place of any from its step on."""
        if tip is None:
            return {key: np.array(column) for key, column in self._columns.items()}
        end = bisect_right(self._columns["step"], tip["step"][0] - 1)
        keys = sorted(self._columns.keys() | tip.keys())
        return {
            key: np.array(self._columns.get(key, [nan] * end)[:end] + tip.get(key, [nan])) for key in keys
        }
