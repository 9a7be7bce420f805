"""Reading a million rows, also with a category, beside numpy.loadtxt: python tests/benchmarks/loading.py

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
DATA = ["-m", "playground", "data"]
LOADTXT = ["-c", "import sys, numpy; numpy.loadtxt(sys.argv[1], delimiter=',', skiprows=1)"]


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
    rng = np.random.default_rng(0)
    points = rng.normal(size=(ROWS, 2))
    table = np.column_stack([points, points.prod(axis=1) > 0])
    regions = rng.choice(["north", "south", "east", "west", "centre", "NA"], ROWS)
    with tempfile.TemporaryDirectory() as folder:
        numbers, mixed = Path(folder, "numbers.csv"), Path(folder, "mixed.csv")
        np.savetxt(numbers, table, "%.17g", ",", header="x,y,label", comments="")
        lines = zip(["region", *regions], numbers.read_text().splitlines(), strict=True)
        mixed.write_text("".join(f"{region},{line}\n" for region, line in lines))
        sizes = " and ".join(f"{path.stat().st_size / 1e6:.0f}" for path in (numbers, mixed))
        print(f"{ROWS:,} rows, {sizes} MB; the median of {REPEATS} runs")
        readers = {
            "playground data": [*DATA, numbers],
            "with a category and gaps": [
                *DATA,
                mixed,
                "--inputs",
                "all",
                "--set",
                "data.source.missing=fill",
            ],
            "numpy.loadtxt": [*LOADTXT, numbers],
        }
        missed = False
        for name, arguments in readers.items():
            seconds, peak = np.median([measure(arguments) for _ in range(REPEATS)], 0)
            print(f"{name:26}{seconds:6.2f} s{peak / 1e6:6.0f} MB")
            missed |= seconds > MOST_SECONDS or peak > MOST_BYTES
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
