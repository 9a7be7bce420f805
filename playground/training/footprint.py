"""How much memory some immutable values take together, counting what they share once."""

import sys
from collections import deque
from collections.abc import Iterable
from dataclasses import is_dataclass

import numpy as np

from playground.data.point_list import PointList
from playground.settings import Settings

_NUMBER_BYTES = 32


class Footprint:
    """Adding or removing a value costs only as much as is not shared with the others.

    The counting waits until `bytes` is read, so that the owner can choose a moment when nobody is waiting.
    """

    def __init__(self) -> None:
        self._bytes = 0
        self._uncounted: deque[tuple[bool, object]] = deque()
        """The values that have come or gone since the last count, each as (whether it came, the value)."""
        self._held: dict[int, tuple[object, int, int]] = {}
        """Each object with its own bytes and the number of others that refer to it, by its id."""

    @property
    def bytes(self) -> int:
        while self._uncounted:
            came, value = self._uncounted.popleft()
            (self._count_in if came else self._count_out)(value)
        return self._bytes

    def add(self, value: object) -> None:
        self._uncounted.append((True, value))

    def remove(self, value: object) -> None:
        self._uncounted.append((False, value))

    def _count_in(self, value: object) -> None:
        waiting = [value]
        while waiting:
            value = waiting.pop()
            if known := self._held.get(id(value)):
                self._held[id(value)] = (*known[:2], known[2] + 1)
            else:
                size, parts = _opened(value)
                self._held[id(value)] = (value, size, 1)
                self._bytes += size
                waiting += parts

    def _count_out(self, value: object) -> None:
        waiting = [value]
        while waiting:
            value, size, count = self._held.pop(id(waiting.pop()))
            if count > 1:
                self._held[id(value)] = (value, size, count - 1)
            else:
                self._bytes -= size
                waiting += _opened(value)[1]


def _opened(value: object) -> tuple[int, list[object]]:
    """A value's own bytes, and those of its parts that could be large."""
    parts: Iterable[object] = ()
    if isinstance(value, np.ndarray):
        return sys.getsizeof(value), [] if value.base is None else [value.base]
    if isinstance(value, PointList):
        return sys.getsizeof(value), [value.store]
    if type(value) is tuple and value and (numbers := _numbers_in(value[0])) and _numbers_in(value[-1]):
        return _NUMBER_BYTES * numbers * len(value), []
    if isinstance(value, tuple):
        parts = value
    elif isinstance(value, dict):
        parts = value.values()
    elif isinstance(value, Settings):
        return 8 * _NUMBER_BYTES, _large(part for _, part in value)
    elif is_dataclass(value) and value.__dataclass_params__.frozen:  # type: ignore[union-attr]
        parts = vars(value).values()
    return sys.getsizeof(value), _large(parts)


def _large(parts: Iterable[object]) -> list[object]:
    return [part for part in parts if part is not None and not isinstance(part, int | float)]


def _numbers_in(item: object) -> int:
    """How many numbers an item holds, if it is a number or a row of them, and otherwise 0.

    Lists of links are far too long to open one by one.
    """
    if type(item) is tuple:
        return len(item) if all(isinstance(part, int | float) for part in item[:4]) else 0
    return isinstance(item, int | float)
