"""What is said about networks whose units have their own activations, or are steps."""

import numpy as np

from playground import Experiment
from playground.advice.search import advise
from playground.analysis.camera import Camera
from playground.analysis.inspection.regions import objection, regions_of
from playground.analysis.result import findings, finish
from playground.analysis.snapshot import Framing
from playground.analysis.units import take_census
from playground.studies.knobs import differences, varied
from playground.training.run import Run
from tests.training.test_step_output import OR, XOR


def layer_of(*activations, layer="tanh", **settings):
    """One hidden layer, in which each unit has the activation given, or else the layer's."""
    units = [{"unit": (1, place), "activation": name} for place, name in enumerate(activations) if name]
    network = {"hidden": [{"units": len(activations), "activation": layer}], "units": units}
    return Experiment(data={"source": "circle"}, network=network).edit_all(settings)


def signs(experiment, steps=0):
    run = Run(experiment)
    run.advance(steps)
    return [finding.name for finding in findings(run)]


def test_each_unit_is_judged_by_its_own_activation():
    # A sum of 3.2 is flat for tanh and not yet for the sigmoid.
    start = {"weights": {"0-1": [[0] * 4] * 2}, "biases": {1: [-1, -1, 3.2, 3.2]}}
    run = Run(layer_of("relu", "step", "sigmoid", None, **{"network.init": start}))
    census = take_census(run.setup, run.parameters)
    assert census.dead[2:6].tolist() == [True, False, False, False]
    assert census.saturated[2:6].tolist() == [False, False, False, True]


def test_units_that_are_dead_by_their_own_activation_are_found():
    assert "dead_units" in signs(layer_of("relu", "relu", None, **{"network.init.bias": -9}))


def test_equal_weights_are_no_fault_under_different_activations():
    alike = {"network.init.weights": {"0-1": [[1, 1], [1, 1]]}}
    assert "identical_units" in signs(layer_of(None, None, **alike))
    assert "identical_units" not in signs(layer_of("sine", None, **alike))


def test_steps_that_get_every_row_right_are_not_told_off():
    for output in ("step", "sigmoid"):
        right = XOR.edit_all(
            {"network.output.function": output, "training.steps": 60, "method.learning_rate": 0}
        )
        assert signs(right) == signs(right, 60) == []
        advice = advise(finish(Run(right)))
        assert not (advice.cures or advice.sentence)


def test_steps_that_are_wrong_hear_why_only_once_they_are_trained():
    half_drawn = OR.edit("network.init.biases", {1: [0, 0], 2: [0]})
    assert signs(half_drawn) == []
    assert signs(half_drawn, 1) == ["no_slope"]
    for method in ("bfgs", "newton"):
        assert signs(half_drawn.edit("method", method), 5) == ["no_slope"]


def test_steps_among_other_units_are_named_if_the_layer_learns_little():
    assert "no_slope" in signs(layer_of("step", None), 100)
    assert signs(layer_of("step", None, None, None, None, None), 300) == []


def test_the_cure_for_steps_reaches_each_unit_and_the_output():
    stepped = layer_of(*["step"] * 5, **{"network.output.function": "step", "training.steps": 150})
    cure = advise(finish(Run(stepped))).cures[0]
    cured = Run(cure.experiment).problem
    assert "step" not in (*cured.graph.activations, cured.output_function)
    assert cure.measures.error["train"] < 0.1


def test_only_the_units_with_a_kink_fold_the_plane():
    snapshot = Camera().take(Run(layer_of("relu", None, "leaky_relu", layer="identity")), Framing())
    regions = regions_of(snapshot)
    assert objection(snapshot) is None
    assert (regions.count, np.unique(regions.units).tolist()) == (4, [2, 4])


def test_one_curved_unit_is_named_as_the_reason_for_no_linear_regions():
    experiment = layer_of(None, "gaussian", layer="relu")
    for name, words in (("", "Unit 2 of layer 1 is Gaussian."), ("bump", "The unit bump is Gaussian.")):
        snapshot = Camera().take(Run(experiment.edit("network.units.0.name", name)), Framing())
        assert objection(snapshot).reason.endswith(words)


def test_a_sweep_over_activations_reaches_every_unit_and_keeps_its_name():
    mixed = layer_of("step", "step", None, **{"network.units.0.name": "OR"})
    swept = varied(mixed, {"activation": "relu"})
    graph = Run(swept).problem.graph
    assert (set(graph.activations[graph.units(1)]), graph.name_of((1, 0))) == ({"relu"}, "OR")
    assert differences([mixed, swept]) == ["Activation: tanh, step in 2 units", "Activation: ReLU"]


def test_a_lucky_start_is_not_offered_as_a_cure_for_a_step_output():
    wrong = XOR.edit_all({"data.source": {"name": "gate", "gate": "or"}, "training.steps": 500})
    wrong = wrong.edit("network.init.weights.0-1", [[1, 0.8], [1, 1.3]])
    assert [cure.label for cure in advise(finish(Run(wrong))).cures] == ["No steps"]
