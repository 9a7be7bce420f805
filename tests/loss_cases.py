"""A small experiment for each way in which a loss shapes the outputs, the targets and the predictions."""

from playground import Experiment


def _case(source, loss, function="auto", scaled=False, **training):
    return Experiment(
        data={"source": {"name": source, "points": 60}, "scale_targets": scaled},
        network={"hidden": [{"units": 3}], "output": {"function": function}, "init": "uniform"},
        training={"loss": loss, "steps": 4, **training},
    )


LOSS_CASES = {
    "hinge": _case("moons", "hinge", class_weights={"1": 3}),
    "hinge, three classes": _case("spirals", "hinge", class_weights={"0": 2, "2": 0.5}),
    "perceptron": _case("moons", "perceptron", "step"),
    "perceptron, three classes": _case("spirals", "perceptron", "step"),
    "huber": _case("fan", "huber", "tanh", delta=0.3),
    "quantile": _case("fan", "quantile", scaled=True, quantile=0.8),
    "poisson": _case("counts", "poisson", scaled=True),
    "normal": _case("fan", "normal", scaled=True),
    "mixture": _case("fork", "normal", scaled=True, components=2),
    "wide mixture": _case("fork", "normal", components=5),
}
