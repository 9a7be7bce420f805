"""Gets the kernels ready ahead of the first run."""


def warm_up() -> None:
    """Import numba, then compile the kernels or load them from the cache."""
    from playground.experiment import Experiment
    from playground.training.camera import Camera
    from playground.training.run import Run
    from playground.training.snapshot import Framing

    run = Run(Experiment(data={"source": {"name": "xor", "points": 8}}))
    run.advance(1)
    Camera().take(run, Framing(), moving=True)
