"""Many independent fits on all cores. Each has its own seed, so the number of threads changes nothing."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

from playground.network.cores import core_count, taking_cores
from playground.network.halting import Halt

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

_STACK_BYTES = 8 * 2**20
"""macOS gives a thread half a megabyte, which LAPACK overruns."""


def as_they_finish(
    work: Callable[[Job], Outcome], jobs: Iterable[Job], halt: Halt, cores: int | None = None
) -> Iterator[tuple[int, Outcome]]:
    """Yield each job's index and outcome as it finishes. Raises `Interrupted` once `halt` is set."""

    def attempt(job: Job) -> Outcome:
        halt.check()
        return work(job)

    threading.stack_size(_STACK_BYTES)
    cores = cores or core_count()
    pool = ThreadPoolExecutor(cores)
    try:
        with taking_cores(cores):
            places = {pool.submit(attempt, job): place for place, job in enumerate(jobs)}
            for future in as_completed(places):
                yield places[future], future.result()
    except KeyboardInterrupt:
        halt.set()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def on_all_cores(
    work: Callable[[Job], Outcome], jobs: Iterable[Job], halt: Halt, cores: int | None = None
) -> list[Outcome]:
    """`work` of each job, in the jobs' order. `cores` makes it use fewer than all."""
    waiting, outcomes = deque(enumerate(jobs)), {}

    # A future for each job would cost as much as a short job does.
    def take_jobs(_: int) -> None:
        try:
            for place, job in iter(next_job, None):
                halt.check()
                outcomes[place] = work(job)
        finally:
            waiting.clear()

    def next_job() -> tuple[int, Job] | None:
        try:
            return waiting.popleft()
        except IndexError:
            return None

    list(as_they_finish(take_jobs, range(min(len(waiting), cores or core_count())), halt, cores))
    return [outcomes[place] for place in sorted(outcomes)]
