"""Training speed beside the peers, on one processor.

    python -m tests.benchmarks.training [avx2] [sgd] [adam] [others] [cures] [short] [scaling] [alone]

It needs the `peers` extra. Times are microseconds of processor time for an epoch.
`avx2` holds our kernels and JAX to AVX2.
"""

import os
import sys
from dataclasses import replace
from unittest.mock import patch

if hasattr(os, "sched_setaffinity"):  # Before the peers size their thread pools.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false"
if "avx2" in sys.argv:
    sys.argv.remove("avx2")
    os.environ |= {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+fma"}
    # The first flag holds only the code that XLA compiles. Of its two libraries of matrix products,
    # YNNPACK would still choose AVX-512, and oneDNN can be held.
    os.environ["XLA_FLAGS"] += " --xla_cpu_max_isa=AVX2 --xla_cpu_experimental_ynn_fusion_type="
    os.environ["ONEDNN_MAX_CPU_ISA"] = "AVX2"

import playground
from playground.network import minibatches
from playground.studies import CrossValidation, Wall
from playground.training.run import Run
from tests.benchmarks import peers
from tests.benchmarks.workloads import MEDIUM, SHORT, STANDARD, TINY, WIDE, Workload, best_of

OTHERS = (
    replace(WIDE, name="wide, first 40 epochs", epochs=40),
    Workload("no hidden layer", (), "tanh", 1000, 20, 3000),
    Workload("16, online", (16,), "relu", 250, 1, 1000),
    Workload("32-32, online", (32, 32), "tanh", 250, 1, 400),
    Workload("32-32, batch 2", (32, 32), "tanh", 256, 2, 400),
    Workload("32-32, batch 4", (32, 32), "relu", 256, 4, 800),
    Workload("32-32, batch 8", (32, 32), "relu", 256, 8, 1000),
    Workload("8×32, online", (32,) * 8, "relu", 250, 1, 200),
    Workload("4-2, online", (4, 2), "tanh", 250, 1, 2000),
    Workload("3×17, batch 20", (17,) * 3, "sigmoid", 1000, 20, 1000),
    Workload("32-32, full batch", (32, 32), "relu", 1024, 1024, 1500),
    Workload("8×32, batch 128", (32,) * 8, "relu", 1024, 128, 400),
    Workload("20×5", (5,) * 20, "tanh", 250, 10, 1500),
)
CURES = tuple(
    Workload(f"10×16, residuals, {norm} norm", (16,) * 10, "relu", 256, 32, 1000, norm=norm, residual=True)
    for norm in ("none", "layer", "batch")
)
SHORT_RUNS = 2000


def ours(workload):
    experiment = workload.experiment()
    playground.train(experiment.edit("training.steps", 1))
    return lambda: playground.train(experiment).history["loss.train"][-1]


def compare(workloads, slow_peers=True):
    print("| Workload | Ours | JAX | PyTorch | scikit-learn | Lead | Loss, ours | Loss, JAX |")
    for workload in workloads:
        timed = best_of(3, ours(workload), peers.jax_job(workload))
        times = [seconds / workload.epochs * 1e6 for seconds, _ in timed]
        # These two are tens of times slower on small networks, so they are timed over fewer epochs.
        short = replace(workload, epochs=20)
        for seconds, _ in best_of(2, peers.torch_job(short), peers.sklearn_job(short)) if slow_peers else ():
            times.append(seconds / short.epochs * 1e6)
        cells = [f"{time:,.1f}" for time in times] + ["–"] * (4 - len(times))
        cells += [f"{min(times[1:]) / times[0]:.2f}×", *(f"{loss:.4f}" for _, loss in timed)]
        print(f"| {workload.name}, {workload.method} | {' | '.join(cells)} |", flush=True)


def epochs_alone(experiment):
    """A job that is one call of the kernel for all the epochs, from the start, with its arguments ready."""
    run, calls, descend = Run(experiment, detail=0), [], minibatches.descend

    def noted(*arguments):
        calls.append(arguments)
        return descend(*arguments)

    with patch.object(minibatches, "descend", noted):
        run.advance(experiment.training.steps)
    (arguments,) = calls
    # Finding the compiled code for the arguments' types is no part of the epochs.
    compiled = descend.dispatcher.get_overload(tuple(map(descend.dispatcher.typeof_pyval, arguments)))
    return lambda: compiled(*arguments)


def short():
    """Short runs against their epochs alone: singly with a history, and many as studies train them."""
    experiment = SHORT.experiment()
    unmet = iter([SHORT.experiment().edit("seed", 1 + seed) for seed in range(SHORT_RUNS)])
    restarts = experiment.edit("ensemble", {"name": "restarts", "size": 100})
    # Five folds of 125 rows leave 100 to train on.
    folded = experiment.edit("data.source.points", 125)
    rates = CrossValidation(over={"method.learning_rate": [0.03 + n / 10**6 for n in range(20)]})
    # By name: a job, and how many runs it trains.
    jobs = {
        "Through playground.train": (lambda: playground.train(experiment), 1),
        "The same, of a network and data not met before": (lambda: playground.train(next(unmet)), 1),
        "Walls of 100 starts": (lambda: Wall(size=100).outcome(experiment), 100),
        "Ensembles of 100 restarts": (lambda: Run(restarts, detail=0).advance(SHORT.epochs), 100),
        "Cross-validation of 20 rates": (lambda: rates.outcome(folded), 102),
    }
    bare = epochs_alone(experiment)
    for name, (job, runs) in jobs.items():
        (whole, _), (epochs, _) = best_of(SHORT_RUNS // runs, job, repeated(bare, runs))
        print(
            f"{name}: {whole / runs * 1e6:,.0f} µs a run, its epochs {epochs / runs * 1e6:,.0f} µs, "
            f"{whole / epochs:.2f}×",
            flush=True,
        )


def repeated(job, times):
    def turn():
        for _ in range(times):
            job()

    return turn


def scaling():
    tanh = Workload("", (8,) * 50, "tanh", 250, 10, 500)
    pairs = {
        "50 sigmoid layers against 50 tanh layers": (replace(tanh, activation="sigmoid"), tanh),
        **{
            f"{base.name} on ten times the rows": (
                replace(base, rows=10 * base.rows, epochs=500),
                replace(base, epochs=500),
            )
            for base in (TINY, MEDIUM)
        },
    }
    for name, pair in pairs.items():
        (first, _), (second, _) = best_of(3, *map(ours, pair))
        print(f"{name}: {first / second:.2f}× the time", flush=True)


def alone():
    """For comparing processors, through NUMBA_CPU_NAME and NUMBA_CPU_FEATURES."""
    for workload in STANDARD:
        print(f"{workload.name}: {best_of(2, ours(workload))[0][0] / workload.epochs * 1e6:,.1f}", flush=True)


PARTS = {
    "sgd": lambda: compare(STANDARD),
    "adam": lambda: compare([replace(workload, method="adam") for workload in STANDARD]),
    "others": lambda: compare(OTHERS, slow_peers=False),
    "cures": lambda: compare(CURES, slow_peers=False),
    "short": short,
    "scaling": scaling,
    "alone": alone,
}

if __name__ == "__main__":
    for part in sys.argv[1:] or ["sgd", "adam", "others", "cures", "short", "scaling"]:
        PARTS[part]()
