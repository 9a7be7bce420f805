"""Reading a million rows of three columns, beside numpy.loadtxt: python tests/benchmarks/loading.py

Each reader runs in a process of its own. Times and peak memory include starting Python.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter, sleep

import numpy as np
import psutil

ROWS, REPEATS = 1_000_000, 3
MOST_SECONDS, MOST_BYTES = 10, 10**9
READERS = {
    "playground data": ["-m", "playground", "data"],
    "numpy.loadtxt": ["-c", "import sys, numpy; numpy.loadtxt(sys.argv[1], delimiter=',', skiprows=1)"],
}


def measure(arguments):
    """Seconds, and the most resident bytes seen in samples 2 ms apart."""
    started, peak = perf_counter(), 0
    process = psutil.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        sleep(0.002)
    if process.returncode:
        sys.exit(f"{arguments} failed.")
    return perf_counter() - started, peak


def main():
    points = np.random.default_rng(0).normal(size=(ROWS, 2))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "million.csv")
        table = np.column_stack([points, points.prod(axis=1) > 0])
        np.savetxt(path, table, "%.17g", ",", header="x,y,label", comments="")
        print(f"{ROWS:,} rows, {path.stat().st_size / 1e6:.0f} MB; the median of {REPEATS} runs")
        found = {}
        for name, arguments in READERS.items():
            seconds, peak = found[name] = np.median([measure([*arguments, path]) for _ in range(REPEATS)], 0)
            print(f"{name:18}{seconds:6.2f} s{peak / 1e6:6.0f} MB")
    seconds, peak = found["playground data"]
    return int(seconds > MOST_SECONDS or peak > MOST_BYTES)


if __name__ == "__main__":
    sys.exit(main())
