"""From the data's own units to what the network sees: features first, then their scaling."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from playground.data.dataset import Dataset
from playground.data.description import Data
from playground.data.source import PLANE


class _Derived(NamedTuple):
    compute: Callable[[np.ndarray], np.ndarray]
    symbol: str
    label: str
    """For columns with names of their own."""


_DERIVED = {
    "x1^2": _Derived(lambda x: x[:, 0] ** 2, "x₁²", "{0}²"),
    "x2^2": _Derived(lambda x: x[:, 1] ** 2, "x₂²", "{1}²"),
    "x1*x2": _Derived(lambda x: x[:, 0] * x[:, 1], "x₁x₂", "{0} × {1}"),
    "sin(x1)": _Derived(lambda x: np.sin(x[:, 0]), "sin x₁", "sin({0})"),
    "sin(x2)": _Derived(lambda x: np.sin(x[:, 1]), "sin x₂", "sin({1})"),
}


def input_keys(data: Data, dataset: Dataset) -> tuple[str, ...]:
    """A lasting name for each input of the network: a feature, or "x3", "x4", … for further columns."""
    columns = tuple(f"x{number + 1}" for number in range(len(dataset.input_names)))
    # Patch layers need the whole grid of pixels and nothing else.
    if data.features is None or dataset.image:
        return columns
    if len(columns) == 1:
        return tuple(feature for feature in data.features if "x2" not in feature) or columns
    return (*data.features, *columns[2:])


def input_labels(data: Data, dataset: Dataset) -> tuple[str, ...]:
    """What to call each input of the network on screen."""
    names = dataset.input_names

    def label(key: str) -> str:
        if key not in _DERIVED:
            return names[_column(key)]
        return _DERIVED[key].symbol if names[0] == PLANE[0] else _DERIVED[key].label.format(*names)

    return tuple(map(label, input_keys(data, dataset)))


@dataclass(frozen=True, eq=False)
class Scaling:
    """The network sees (feature − centre) / spread, and likewise for its targets."""

    features: tuple[str, ...]
    """The `input_keys`, one for each input of the network."""
    centre: np.ndarray
    spread: np.ndarray
    target_centre: np.ndarray
    target_spread: np.ndarray

    @classmethod
    def fit(cls, data: Data, dataset: Dataset, rows: np.ndarray) -> Self:
        features = input_keys(data, dataset)
        values = _expand(dataset.points[rows], features)
        centre, spread = _fit(values.reshape(-1, 1) if dataset.image else values, data.scaling)
        targets = dataset.targets[rows].reshape(len(values), -1)
        return cls(
            features,
            np.resize(centre, len(features)),
            np.resize(spread, len(features)),
            *_fit(targets, "standardize" if data.scale_targets and not dataset.classes else "none"),
        )

    def inputs(self, points: np.ndarray) -> np.ndarray:
        """(n, columns) points in their own units, as a new C-contiguous (n, inputs) array."""
        values = _expand(np.asarray(points, dtype=np.float64), self.features)
        values -= self.centre
        values /= self.spread
        return values

    def targets(self, y: np.ndarray) -> np.ndarray:
        """(n, k) targets as the network learns them. Class numbers, which are (n,), stay as they are."""
        return y.copy() if y.ndim == 1 else (y - self.target_centre) / self.target_spread

    def unscale_targets(self, f: np.ndarray) -> np.ndarray:
        return f * self.target_spread + self.target_centre


def _column(key: str) -> int:
    return int(key[1:]) - 1


def _expand(points: np.ndarray, features: tuple[str, ...]) -> np.ndarray:
    values = points.take([0 if key in _DERIVED else _column(key) for key in features], axis=1)
    for place, key in enumerate(features):
        if key in _DERIVED:
            values[:, place] = _DERIVED[key].compute(points)
    return values


def _fit(values: np.ndarray, kind: str) -> tuple[np.ndarray, np.ndarray]:
    if kind == "none":
        return np.zeros(values.shape[1]), np.ones(values.shape[1])
    low, high = values.min(axis=0), values.max(axis=0)
    centre, spread = (low, high - low) if kind == "normalize" else (values.mean(axis=0), values.std(axis=0))
    # Rounding gives a constant column a tiny deviation, so it is known by its range.
    constant = (low == high) | (spread == 0)
    return np.where(constant, low, centre), np.where(constant, 1.0, spread)
