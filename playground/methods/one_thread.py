"""Keeps NumPy's linear algebra on one thread while a method runs.

Its sums are rounded differently on more threads, which would make a run depend on the computer's number
of cores. Many runs at once also use the cores better than one matrix does.

threadpoolctl cannot limit Apple's Accelerate, which NumPy uses from macOS 14. For that,
`playground/__init__.py` sets VECLIB_MAXIMUM_THREADS, which holds for the life of the process.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import Any

_lock, _limit = Lock(), ExitStack()
_users = 0


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    """Limit BLAS to one thread.

    The limit is the whole process's, so it is lifted only when its last user leaves.
    """
    global _users
    with _lock:
        if not _users:
            _limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()
