"""Training speed beside the peers, on one processor.

    python -m tests.benchmarks.training [avx2] [sgd] [adam] [others] [cures] [scaling] [alone]

It needs the `peers` extra. Times are microseconds of processor time for an epoch.
`avx2` holds our kernels and JAX to AVX2.
"""

import os
import sys
from dataclasses import replace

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
from tests.benchmarks import peers
from tests.benchmarks.workloads import MEDIUM, STANDARD, TINY, WIDE, Workload, best_of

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
    "scaling": scaling,
    "alone": alone,
}

if __name__ == "__main__":
    for part in sys.argv[1:] or ["sgd", "adam", "others", "cures", "scaling"]:
        PARTS[part]()
