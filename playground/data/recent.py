"""A small cache that threads share."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from threading import Lock
from typing import Generic, TypeVar

Value = TypeVar("Value")


@dataclass
class _Entry(Generic[Value]):
    lock: Lock = field(default_factory=Lock)
    value: Value | None = None


class Recent(Generic[Value]):
    """Unlike `lru_cache`, it makes a value once however many threads ask, and `make` is not in the key."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._entries: dict[Hashable, _Entry[Value]] = {}
        self._lock = Lock()

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        with self._lock:
            entry = self._entries[key] = self._entries.pop(key, _Entry())
            if len(self._entries) > self._size:
                del self._entries[next(iter(self._entries))]
        # A lock of its own, so that reading a long file holds up nobody who wants other data.
        with entry.lock:
            if entry.value is None:
                entry.value = make()
            return entry.value
