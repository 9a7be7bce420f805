"""Gets the kernels ready ahead of the first run. numba compiles one at a time, so other processes help."""

import atexit
import gc
import os
import subprocess
import sys
from typing import TYPE_CHECKING

from playground.experiment import Experiment
from playground.processes import COMPILE_FLAG, own_command

if TYPE_CHECKING:
    from playground.training.run import Run

_SMALL = {"source": {"name": "xor", "points": 8}}
_children: list[subprocess.Popen[bytes]] = []


def warm_up() -> None:
    """Import numba, then compile the two kernels that every run needs, or load them from the cache."""
    from playground.network.kernels.descent import descend

    child = _start("descent") if descend.awaits_cache() else None
    run = _pictured_run()
    if child:
        child.wait()
    run.advance(1)
    if _lacks_any():
        _start("rest")


def _lacks_any() -> bool:
    """Whether some form of a kernel is still to be compiled."""
    from playground.network.kernels import raster
    from playground.network.kernels.descent import descend
    from playground.network.kernels.sweep import sweep

    lacks_training = descend.awaits_cache(forms=2) or sweep.awaits_cache(forms=2)
    return lacks_training or any(kernel.awaits_cache() for kernel in raster.KERNELS)


def _pictured_run() -> "Run":
    """A small run whose first picture has been taken, which needs the float64 sweep."""
    from playground.analysis.camera import Camera
    from playground.analysis.snapshot import Framing
    from playground.training.run import Run

    run = Run(Experiment(data=_SMALL))
    Camera().take(run, Framing(), moving=True)
    return run


def compile_all() -> None:
    """Put every form of the kernels in the cache, and load them all."""
    parts = ("descent", "rest")
    is_needed = _lacks_any()
    children = [_start(part) for part in parts if is_needed]
    _pictured_run()
    for child in children:
        child.wait()
    for part in parts:  # If another process failed, its fault is raised here.
        _use(part)


def _start(part: str) -> subprocess.Popen[bytes]:
    quiet = subprocess.DEVNULL
    command = [*own_command(), COMPILE_FLAG, part]
    _children.append(subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet))
    return _children[-1]


@atexit.register
def abandon() -> None:
    """End the other processes, if they are still compiling."""
    for child in _children:
        child.kill()
        child.wait()


def compile_part(part: str) -> None:
    """The work of a process that was started with `COMPILE_FLAG`. `part` is "descent", "rest" or "all"."""
    gc.set_threshold(200_000)  # Searching numba's objects for garbage would take a tenth of the time.
    if part == "rest" and sys.platform != "win32":
        os.nice(10)
    if part == "all":
        compile_all()
    else:
        _use(part)


def _use(part: str) -> None:
    """Call the usual descent, or the rest: the descent for batches of one, the float32 sweep and drawing."""
    from playground.network.kernels import raster
    from playground.training.run import Run

    run = Run(Experiment(data=_SMALL, method={"name": "sgd", "batch_size": 1 if part == "rest" else 8}))
    run.experiment.method.advance(run.objective, run.state.step, 1)
    if part == "rest":
        run.setup.measure(run.parameters, quickly=True)
        raster.load()
