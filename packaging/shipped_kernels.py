"""Compiles the kernels that a bundle ships, for the common processors of this architecture.

python packaging/shipped_kernels.py FOLDER

The kernels are first run here, to learn the types of their arguments. Another process then compiles them for
each processor without running them, so this machine need not have that processor's instructions.
"""

import os
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))  # The bundle is made of these sources, even if another copy is installed.

from playground.analysis.warming import compile_all
from playground.network.kernels import raster
from playground.network.kernels.compiling import COMMON_PROCESSORS, EntryPoint, Processor
from playground.network.kernels.descent import descend
from playground.network.kernels.sweep import sweep

_COMPILER = """
import importlib, pickle, sys

for module, name, signature in pickle.load(sys.stdin.buffer):
    kernel = getattr(importlib.import_module(module), name)
    kernel.dispatcher.compile(signature)
"""


def ship(kernels: list[EntryPoint], folder: Path) -> None:
    """Fill `folder` with the kernels, in each form that this process has called."""
    shutil.rmtree(folder, ignore_errors=True)
    forms = [
        (kernel.dispatcher.__module__, kernel.dispatcher.__name__, signature)
        for kernel in kernels
        for signature in kernel.dispatcher.signatures
    ]
    architecture = Processor.at_hand().architecture
    processors = [each for each in COMMON_PROCESSORS if each.architecture == architecture]
    folder.mkdir(parents=True)
    with ThreadPoolExecutor() as pool:
        list(pool.map(partial(_compile, pickle.dumps(forms), folder), processors))
    if len(list(folder.glob("*/*.kernel"))) != len(forms) * len(processors):
        sys.exit(f"Some of the compiled kernels could not be saved in {folder}.")


def _compile(forms: bytes, folder: Path, processor: Processor) -> None:
    environment = os.environ | {
        "NUMBA_CPU_NAME": processor.name,
        "NUMBA_CPU_FEATURES": processor.features,
        "PLAYGROUND_CACHE": str(folder),
    }
    subprocess.run([sys.executable, "-c", _COMPILER], input=forms, env=environment, cwd=ROOT, check=True)


if __name__ == "__main__":
    os.environ["PYTHONPATH"] = str(ROOT)  # For the processes that help to compile.
    compile_all()
    ship([descend, sweep, *raster.KERNELS], Path(sys.argv[1]).resolve())
