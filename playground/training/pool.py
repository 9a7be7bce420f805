"""Many independent fits on all cores. Each has its own seed, so the number of threads changes nothing."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from playground.network.halting import Halt

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

_STACK_BYTES = 8 * 2**20
"""macOS gives a thread half a megabyte, which LAPACK overruns."""


def on_all_cores(work: Callable[[Job], Outcome], jobs: Iterable[Job], halt: Halt) -> list[Outcome]:
    """`work` of each job, in the jobs' order. Raises `Interrupted` once `halt` is set."""

    def attempt(job: Job) -> Outcome:
        halt.check()
        return work(job)

    threading.stack_size(_STACK_BYTES)
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        return list(pool.map(attempt, jobs))
    except KeyboardInterrupt:
        halt.set()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
