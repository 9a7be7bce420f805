"""Healthy experiments, and faults to plant in them."""

from collections.abc import Callable
from typing import NamedTuple

from playground import Experiment


def layers(*units, activation="tanh"):
    return [{"units": each, "activation": activation} for each in units]


def _healthy(source, hidden, method, steps=300):
    return Experiment(
        data={"source": source}, network={"hidden": hidden}, method=method, training={"steps": steps}
    )


ADAM = {"name": "adam", "learning_rate": 0.01}
HEALTHY = {
    "moons": _healthy("moons", layers(6, 4), ADAM),
    "circle": _healthy("circle", layers(8, 8, activation="relu"), {"name": "sgd", "learning_rate": 0.1}),
    "xor": _healthy("xor", layers(8), {"name": "sgd", "learning_rate": 0.1, "momentum": 0.9}),
    "spirals": _healthy(
        {"name": "spirals", "classes": 3}, layers(7, 5, 4), ADAM | {"batch_size": "all"}, 500
    ),
    "sine": _healthy("sine", layers(10, 10), ADAM, 500),
    "bumps": _healthy("bumps", layers(12, 12), ADAM),
}
REGRESSIONS = ("sine", "bumps")


class Fault(NamedTuple):
    edits: Callable
    """From a healthy experiment to the edits that plant the fault."""
    findings: str
    """The names that would be right for it."""


def _each(experiment, **settings):
    return {
        f"network.hidden.{place}.{key}": value
        for place in range(len(experiment.network.hidden))
        for key, value in settings.items()
    }


FAULTS = {
    "weight decay": Fault(lambda e: {"training.penalty.l2": 0.3}, "penalty_too_strong"),
    "L1": Fault(lambda e: {"training.penalty.l1": 0.1}, "penalty_too_strong"),
    "activity penalty": Fault(lambda e: _each(e, activity_penalty={"l1": 3}), "penalty_too_strong"),
    "dropout": Fault(lambda e: _each(e, dropout=0.9), "dropout_too_high"),
    "low rate": Fault(lambda e: {"method.learning_rate": 1e-5}, "rate_too_low"),
    "high rate": Fault(lambda e: {"method.learning_rate": 30}, "rate_too_high"),
    "spent schedule": Fault(lambda e: {"method.schedule": {"name": "cosine", "length": 3}}, "rate_too_low"),
    "zero start": Fault(lambda e: {"network.init": "zero"}, "identical_units poor_start"),
    "huge start": Fault(
        lambda e: {"network.init.scale": 100},
        "saturated_units poor_start exploding_gradients dead_units",
    ),
    "dead units": Fault(
        lambda e: _each(e, activation="relu") | {"network.init.bias": -5},
        "dead_units poor_start",
    ),
    "linear": Fault(lambda e: _each(e, activation="identity"), "too_simple"),
    "steps": Fault(lambda e: _each(e, activation="step"), "no_slope"),
    "one unit": Fault(lambda e: _each(e, units=1), "too_simple"),
    "no hidden layer": Fault(lambda e: {"network.hidden": []}, "too_simple"),
    "deep sigmoids": Fault(
        lambda e: {"network.hidden": layers(*[6] * 10, activation="sigmoid")},
        "vanishing_gradients too_deep",
    ),
    "frozen": Fault(lambda e: _each(e, frozen=True), "frozen_weights"),
    "missing input": Fault(
        lambda e: {"data.features": ["x1^2" if e.data.source.name == "sine" else "x1"]},
        "missing_inputs",
    ),
    "unscaled": Fault(
        lambda e: {"data.source.stretch": 1000, "data.source.shift": 5000, "data.scaling": "none"},
        "unscaled_inputs",
    ),
    "overflow": Fault(lambda e: {"method": {"name": "sgd", "learning_rate": 1e4}}, "rate_too_high"),
    "few steps": Fault(lambda e: {"training.steps": 3}, "too_few_steps"),
    "decay and low rate": Fault(
        lambda e: {"training.penalty.l2": 0.3, "method.learning_rate": 1e-5},
        "penalty_too_strong",
    ),
    "zero start and dropout": Fault(
        lambda e: _each(e, dropout=0.9) | {"network.init": "zero"},
        "dropout_too_high",
    ),
}
