"""Gets the kernels ready ahead of the first run."""

import subprocess
import sys

from playground.experiment import Experiment

_SMALL = {"source": {"name": "xor", "points": 8}}
_children: list[subprocess.Popen[bytes]] = []


def warm_up() -> None:
    """Import numba, then compile the kernels or load them from the cache."""
    from playground.analysis.camera import Camera
    from playground.analysis.snapshot import Framing
    from playground.network.kernels.descent import descend
    from playground.training.run import Run

    # numba compiles one thing at a time, so another process puts one of the two kernels in the cache.
    if descend.awaits_cache and not getattr(sys, "frozen", False):
        quiet = subprocess.DEVNULL
        _children.append(subprocess.Popen([sys.executable, "-P", "-m", __name__], stdout=quiet, stderr=quiet))
    run = Run(Experiment(data=_SMALL))
    Camera().take(run, Framing(), moving=True)
    for child in _children:
        child.wait()
    run.advance(1)


def abandon() -> None:
    """End the other process, if it is still compiling."""
    for child in _children:
        child.kill()


if __name__ == "__main__":
    from playground.training.run import Run

    started = Run(Experiment(data=_SMALL))
    started.experiment.method.advance(started.objective, started.state.step, 1)
