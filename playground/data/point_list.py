"""The points that a user has drawn."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from threading import Lock
from typing import Annotated, Any, overload

import numpy as np
from pydantic import Field, GetCoreSchemaHandler
from pydantic_core import core_schema

from playground.data.source import LARGEST_VALUE, MOST_ROWS

Values = tuple[Annotated[float, Field(ge=-LARGEST_VALUE, le=LARGEST_VALUE)], ...]


@dataclass(eq=False)
class _Store:
    """Points end to end. What is in it never changes; it only grows."""

    values: np.ndarray = field(default_factory=lambda: np.empty(0))
    starts: np.ndarray = field(default_factory=lambda: np.zeros(1, np.int64))
    """The index in `values` at which each point starts, and then the one at which the last point ends."""
    count: int = 0

    def __sizeof__(self) -> int:
        return self.values.nbytes + self.starts.nbytes


_growing = Lock()


class PointList(Sequence[Values]):
    """Reads as a tuple of tuples, but shares its memory with the list that it was extended from.

    Each dab of the brush is an edit, which the run's log and undo both keep, so copies would be quadratic.
    """

    def __init__(self, store: _Store | None = None, count: int = 0) -> None:
        self.store, self._count = store or _Store(), count

    def extended(self, points: Iterable[Sequence[float]]) -> PointList:
        points = list(points)
        ends = np.cumsum([len(point) for point in points], dtype=np.int64)
        with _growing:
            store, count = self.store, self._count
            if not count or store.count != count:
                store = _Store(self._values().copy(), store.starts[: count + 1].copy(), count)
            used = int(store.starts[count])
            store.values = _put(store.values, used, np.array([v for point in points for v in point]))
            store.starts = _put(store.starts, count + 1, used + ends)
            store.count += len(points)
            return PointList(store, store.count)

    def first(self, count: int) -> PointList:
        return PointList(self.store, min(count, self._count))

    def shared(self, other: PointList) -> int:
        """How many first points the two have in common."""
        count = min(len(self), len(other))
        if self.store is other.store:
            return count
        starts = self.store.starts[: count + 1]
        count = int(np.cumprod(starts == other.store.starts[: count + 1]).sum()) - 1
        alike = np.cumprod(self.first(count)._values() == other.first(count)._values()).sum()
        return int(np.searchsorted(starts[: count + 1], alike, side="right")) - 1

    def of_width(self, width: int) -> tuple[np.ndarray, np.ndarray]:
        """The places of the points that have so many values, and those points as rows."""
        starts = self.store.starts[: self._count + 1]
        places = np.flatnonzero(np.diff(starts) == width)
        return places, self.store.values[starts[places, None] + np.arange(width)]

    def _values(self) -> np.ndarray:
        return self.store.values[: self.store.starts[self._count]]

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, place: int) -> Values: ...
    @overload
    def __getitem__(self, place: slice) -> tuple[Values, ...]: ...
    def __getitem__(self, place: int | slice) -> Values | tuple[Values, ...]:
        chosen = range(self._count)[place]
        if isinstance(chosen, range):
            return tuple(self[each] for each in chosen)
        return tuple(self.store.values[slice(*self.store.starts[chosen : chosen + 2])].tolist())

    def __add__(self, points: tuple[Values, ...]) -> tuple[Values, ...]:
        return self[:] + points

    def __eq__(self, other: object) -> bool:
        if isinstance(other, PointList):
            return len(self) == len(other) == self.shared(other)
        return self[:] == other

    def __hash__(self) -> int:
        return hash((self._count, self[-1:]))

    def __repr__(self) -> str:
        return repr(self[:])

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> Any:
        def validated(given: Any, check: Any) -> PointList:
            whole = isinstance(given, PointList) and len(given) <= MOST_ROWS
            return given if whole else cls().extended(check(given))

        return core_schema.no_info_wrap_validator_function(
            validated,
            handler.generate_schema(Annotated[tuple[Values, ...], Field(max_length=MOST_ROWS)]),
            serialization=core_schema.plain_serializer_function_ser_schema(tuple),
        )


def _put(array: np.ndarray, start: int, values: np.ndarray) -> np.ndarray:
    """`array` with `values` from `start` on, doubled in length if it is too short."""
    end = start + len(values)
    if end > len(array):
        array = np.resize(array, 2 * end)
    array[start:end] = values
    return array
