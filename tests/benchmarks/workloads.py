"""The networks and data that the speed benchmarks share."""

import time
from dataclasses import dataclass

import numpy as np

from playground import Experiment
from playground.training.run import Run


@dataclass(frozen=True)
class Workload:
    """Two classes, cross-entropy, float32. SGD goes in fixed order, and Adam shuffles."""

    name: str
    hidden: tuple[int, ...]
    activation: str
    rows: int
    batch: int
    epochs: int
    method: str = "sgd"
    norm: str = "none"
    residual: bool = False
    """From the second hidden layer on, each adds the one before. The start is then small."""

    @property
    def rate(self):
        return 0.03 if self.method == "sgd" else 0.001

    def experiment(self):
        hidden = [
            {"units": units, "activation": self.activation, "norm": self.norm}
            | {"residual": int(self.residual and number > 0)}
            for number, units in enumerate(self.hidden)
        ]
        return Experiment(
            data={"source": {"name": "circle", "points": self.rows, "noise": 0.25}, "test": 0},
            network={"hidden": hidden, "init": {"scale": 0.3 if self.residual else 1.0}},
            training={"steps": self.epochs},
            method={
                "name": self.method,
                "learning_rate": self.rate,
                "batch_size": self.batch,
                "shuffle": self.method == "adam",
            },
        )

    def start(self, draw=0):
        """The scaled rows, their targets and the starting layers, for a peer to train from."""
        run = Run(self.experiment().edit("network.init.draw", draw))
        graph = run.problem.graph
        layers = zip(
            graph.weights(run.parameters).values(), graph.biases(run.parameters).values(), strict=True
        )
        inputs, targets = (array.astype(np.float32) for array in run.setup.samples["train"])
        return inputs, targets, [(w.astype(np.float32), b.astype(np.float32)) for w, b in layers]


TINY = Workload("tiny", (4, 2), "tanh", 250, 10, 10_000)
DEEP = Workload("deep", (8,) * 6, "tanh", 250, 10, 4_000)
MEDIUM = Workload("medium", (32, 32), "tanh", 1024, 32, 1_000)
WIDE = Workload("wide", (128,) * 3, "relu", 4096, 128, 200)
SHORT = Workload("short", (4,), "tanh", 100, 100, 200)
STANDARD = (TINY, DEEP, MEDIUM, WIDE)


def best_of(repeats, *jobs):
    """The least processor time of each job, and its result. They take turns, so noise hits all alike."""
    best = [(np.inf, None)] * len(jobs)
    for _ in range(repeats):
        for place, job in enumerate(jobs):
            started = time.process_time()
            result = job()
            best[place] = (min(best[place][0], time.process_time() - started), result)
    return best
