import numpy as np
import pytest

import playground
from playground import Experiment
from playground.analysis.result import findings, finish
from playground.analysis.units import take_census
from playground.exchange.opening import examples
from playground.training.run import Run


def layers(count, units, activation):
    return [{"units": units, "activation": activation}] * count


CIRCLE = Experiment(data={"source": "circle"}, training={"steps": 150})
SGD = CIRCLE.edit("method", {"name": "sgd", "learning_rate": 0.05, "batch_size": 20})

# For each name: an experiment that has the fault, and a small edit that removes it.
CASES = {
    "diverged": (
        SGD.edit_all({"data.source": "plane", "network.hidden": [], "method.learning_rate": 3}),
        {"method.learning_rate": 0.1},
    ),
    "unreachable_targets": (
        CIRCLE.edit_all({"data.source": "sine", "network.output.function": "relu"}),
        {"network.output.function": "identity"},
    ),
    "unscaled_inputs": (
        SGD.edit_all({"data.source.stretch": 1000, "data.source.shift": 5000, "data.scaling": "none"}),
        {"data.source.stretch": 2, "data.source.shift": 0},
    ),
    "identical_units": (SGD.edit("network.init", "zero"), {"network.init": {"scale": 0.3}}),
    "dead_units": (
        CIRCLE.edit_all({"network.hidden": layers(2, 16, "relu"), "network.init.bias": -3}),
        {"network.hidden": layers(2, 16, "leaky_relu")},
    ),
    "rate_too_high": (
        SGD.edit_all(
            {"data.source": {"name": "blobs", "noise": 1}, "network.hidden": [], "method.learning_rate": 30}
        ),
        {"method.learning_rate": 0.5},
    ),
    "exploding_gradients": (
        CIRCLE.edit_all(
            {"network.hidden": layers(10, 8, "relu"), "network.init.scale": 3, "training.steps": 0}
        ),
        {"network.init.scale": 1},
    ),
    "saturated_units": (
        CIRCLE.edit_all(
            {"network.hidden": layers(1, 8, "tanh"), "network.init.scale": 60, "training.steps": 0}
        ),
        {"network.init.scale": 3},
    ),
    "vanishing_gradients": (
        SGD.edit("network.hidden", layers(8, 8, "sigmoid")),
        {"network.hidden": layers(8, 8, "tanh")},
    ),
    "overfitting": (playground.load("overfitting"), {"training.penalty.l2": 0.01}),
    "stuck_at_chance": (
        CIRCLE.edit_all({"data.source": "xor", "network.hidden": layers(2, 8, "identity")}),
        {"data.features": ["x1", "x2", "x1*x2"]},
    ),
}


@pytest.mark.parametrize("seed", [0, 1, 2])
@pytest.mark.parametrize("name", CASES)
def test_each_fault_is_named_first_and_a_near_run_is_cleared_of_it(name, seed):
    faulty, cure = CASES[name]
    faulty = faulty.edit("seed", seed)
    assert playground.train(faulty).report["diagnosis"][:1] == [name]
    assert name not in playground.train(faulty.edit_all(cure)).report["diagnosis"]


def test_weights_that_a_penalty_has_shrunk_are_not_called_vanishing_gradients():
    faulty = playground.load("spirals").edit_all({"data.source": "moons", "training.penalty.l2": 0.1})
    assert playground.train(faulty).report["diagnosis"] == ["penalty_too_strong", "stuck_at_chance"]


def test_a_unit_that_no_input_reaches_is_not_dead():
    cut = [(0, i, 1, j) for i in range(2) for j in range(3)] + [(1, 3, 2, j) for j in range(3)]
    run = Run(CIRCLE.edit("network", {"hidden": layers(2, 4, "relu"), "cut": cut}))
    assert not take_census(run.setup, run.parameters).dead[[2, 3, 4, 6, 7, 8]].any()
    assert findings(run) == []


@pytest.mark.parametrize("name", ["spirals", "xor", "circle", "penguins", "sine"])
@pytest.mark.parametrize("steps", [0, 5, 100, None])
def test_healthy_examples_raise_nothing_at_any_stage(name, steps):
    assert name in examples()
    experiment = playground.load(name)
    experiment = experiment if steps is None else experiment.edit("training.steps", steps)
    assert playground.train(experiment).report["diagnosis"] == []


def test_gradients_that_are_small_because_the_run_has_converged_are_no_fault():
    apart = {"data.source": {"name": "blobs", "noise": 0.05}, "training.steps": 3000}
    report = playground.train(CIRCLE.edit_all({"network.hidden": layers(4, 6, "tanh"), **apart})).report
    assert max(report["gradient_rms"]) < 1e-6 and report["diagnosis"] == []


def test_the_census_follows_the_definitions_of_dead_and_saturated():
    init = {"weights": {"0-1": [[1, 1], [0, 0]], "1-2": [[0, 0], [0, 0]]}, "biases": {1: [-99, 0], 2: [3, 2]}}
    run = Run(
        CIRCLE.edit("network", {"hidden": [*layers(1, 2, "relu"), *layers(1, 2, "tanh")], "init": init})
    )
    census = take_census(run.setup, run.parameters)
    # The slope of tanh is 0.0099 at 3 and 0.071 at 2.
    assert (np.flatnonzero(census.dead).tolist(), np.flatnonzero(census.saturated).tolist()) == ([2], [4])


def test_a_rate_of_zero_is_named_before_a_penalty_is_blamed():
    still = CIRCLE.edit_all({"method.learning_rate": 0, "training.penalty.l2": 0.01})
    assert "The learning rate is 0" in findings(finish(Run(still)))[0].sentence
