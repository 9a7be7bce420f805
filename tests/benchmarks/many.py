"""Two cores against one: python -m tests.benchmarks.many

It trains 100 restarts of the tiny workload, beside JAX's `vmap`, and one wide network, beside JAX.

Each side runs in a process of its own, on one processor and on two. Times are seconds on the clock.
It needs Linux and the `peers` extra.
"""

import os
import subprocess
import sys
from dataclasses import replace
from time import perf_counter

import numpy as np

import playground
from tests.benchmarks.peers import jax_job, jax_trainer
from tests.benchmarks.workloads import TINY, WIDE

WORKLOAD, STARTS, ROUNDS = replace(TINY, epochs=1000), 100, 2


def restarts():
    experiment = WORKLOAD.experiment().edit("ensemble", {"name": "restarts", "size": STARTS})
    return lambda: playground.train(experiment)


def vmapped():
    import jax

    starts = [WORKLOAD.start(draw)[2] for draw in range(STARTS)]
    stacked = jax.tree.map(lambda *arrays: np.stack(arrays), *starts)
    train = jax.jit(jax.vmap(jax_trainer(WORKLOAD)))
    return lambda: train(stacked).block_until_ready()


def wide():
    experiment = WIDE.experiment()
    return lambda: playground.train(experiment)


SIDES = {"restarts": restarts, "restarts, JAX": vmapped, "wide": wide, "wide, JAX": lambda: jax_job(WIDE)}


def timed(job):
    started = perf_counter()
    job()
    return perf_counter() - started


def launch(side, processors):
    os.sched_setaffinity(0, processors)
    return subprocess.Popen([sys.executable, "-m", __spec__.name, side], stdout=subprocess.PIPE)


def seconds(process):
    return float(process.communicate()[0])


def trial(side, processors):
    one, two = (seconds(launch(side, processors[:count])) for count in (1, 2))
    # Virtual processors often share a core. Two programs that share nothing show what there is to gain.
    apart = max(map(seconds, [launch(side, [processor]) for processor in processors]))
    return one, two, apart


def main():
    processors, sides = sorted(os.sched_getaffinity(0))[:2], [*SIDES]
    best = np.min([[trial(side, processors) for side in sides] for _ in range(ROUNDS)], axis=0)
    for side, (one, two, apart) in zip(sides, best, strict=True):
        print(f"{side}: {one:.2f} s on one processor, {two:.2f} s on two, which is {one / two:.2f}×")
        print(f"  two separate programs at once: {apart:.2f} s each, which is {2 * one / apart:.2f}×")


if __name__ == "__main__":
    if sys.argv[1:]:
        job = SIDES[sys.argv[1]]()
        print(min(timed(job) for _ in range(3)))  # The first run compiles.
    else:
        main()
