"""Whether one network may train on two cores."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

_taken: list[int] = []


def core_count() -> int:
    """The number of cores that this process may use."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None
    return min(os.cpu_count() or 1, allowed or 2**16)


@contextmanager
def taking_cores(count: int) -> Iterator[None]:
    """Meanwhile, so many are needed for other work, such as painting or other networks."""
    _taken.append(count)
    try:
        yield
    finally:
        _taken.remove(count)


def has_spare_core() -> bool:
    return core_count() - sum(_taken) >= 2
