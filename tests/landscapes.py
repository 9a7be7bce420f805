"""Small problems whose landscapes are known in closed form."""

import numpy as np

from playground import Experiment

X = np.arange(-6, 7) / 2
WAVE_Y = np.sin(1.5 * X)


def _table(x, y):
    text = "x,y\n" + "\n".join(f"{a!r},{b!r}" for a, b in zip(x.tolist(), y.tolist(), strict=True))
    return {"source": {"name": "table", "task": "regression", "text": text}, "test": 0, "scaling": "none"}


def wave(w=1.0, b=0.8, steps=40, **method):
    """sin(wx + b), with exactly two free parameters. Its loss is 0 at (1.5, 0) and at (−1.5, ±π)."""
    return Experiment(
        data=_table(X, WAVE_Y),
        network={
            "hidden": [{"units": 1, "activation": "sine"}],
            "output": {"frozen": True},
            "init": {"weights": {"0-1": [[w]], "1-2": [[1]]}, "biases": {1: [b], 2: [0]}},
        },
        method=method or {"name": "sgd", "learning_rate": 0.1, "batch_size": "all"},
        training={"steps": steps},
    )


def wave_loss(w, b):
    return np.mean((np.sin(np.multiply.outer(w, X) + np.asarray(b)[..., None]) - WAVE_Y) ** 2, axis=-1)


def wave_gradient(w, b):
    common = 2 * (np.sin(w * X + b) - WAVE_Y) * np.cos(w * X + b)
    return np.array([np.mean(common * X), np.mean(common)])


def chain(rate=0.05, steps=100):
    """vwx fitted to 2x. The parameters 0 and 2 have a saddle at 0, and level valleys along vw = 2."""
    x = np.array([-1, -0.5, 0.5, 1])
    return Experiment(
        data=_table(x, 2 * x),
        network={"hidden": [{"units": 1, "activation": "identity"}], "init": "zero"},
        method={"name": "sgd", "learning_rate": rate, "batch_size": "all"},
        training={"steps": steps},
    )
