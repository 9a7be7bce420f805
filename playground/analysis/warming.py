"""Gets the kernels ready ahead of the first run. numba compiles one at a time, so other processes help."""

import atexit
import os
import subprocess
import sys

from playground.experiment import Experiment
from playground.processes import own_command

FLAG = "--compile-kernels"
"""Makes the program such a helper. It is not for users."""

_SMALL = {"source": {"name": "xor", "points": 8}}
_children: list[subprocess.Popen[bytes]] = []


def warm_up() -> None:
    """Import numba, then compile the two kernels that every run needs, or load them from the cache."""
    from playground.analysis.camera import Camera
    from playground.analysis.snapshot import Framing
    from playground.network.kernels.descent import descend
    from playground.network.kernels.sweep import sweep
    from playground.training.run import Run

    child = _start("descent") if descend.awaits_cache() else None
    run = Run(Experiment(data=_SMALL))
    Camera().take(run, Framing(), moving=True)
    if child:
        child.wait()
    run.advance(1)
    if descend.awaits_cache(forms=2) or sweep.awaits_cache(forms=2):
        _start("rest")


def _start(part: str) -> subprocess.Popen[bytes]:
    quiet = subprocess.DEVNULL
    _children.append(subprocess.Popen([*own_command(), FLAG, part], stdin=quiet, stdout=quiet, stderr=quiet))
    return _children[-1]


@atexit.register
def abandon() -> None:
    """End the other processes, if they are still compiling."""
    for child in _children:
        child.kill()
        child.wait()


def compile_part(part: str) -> None:
    """Put the usual descent in the cache, or the rest: that for batches of one, and the float32 sweep."""
    from playground.training.run import Run

    if part == "rest" and sys.platform != "win32":
        os.nice(10)
    run = Run(Experiment(data=_SMALL, method={"name": "sgd", "batch_size": 1 if part == "rest" else 8}))
    run.experiment.method.advance(run.objective, run.state.step, 1)
    if part == "rest":
        run.setup.measure(run.parameters, quickly=True)
