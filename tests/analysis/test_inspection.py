import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA

from playground import Experiment
from playground.analysis.camera import Camera
from playground.analysis.inspection.hidden import hidden_view
from playground.analysis.inspection.landscape import curvature, survey
from playground.analysis.inspection.unit import UnitRidge, parts_of_fit, ridge_of, unit_view, weights_for
from playground.analysis.inspection.walkthrough import Walkthrough
from playground.analysis.plane import Plane
from playground.analysis.result import finish
from playground.analysis.snapshot import Framing
from playground.data.description import Data
from playground.network.halting import Halt
from playground.scripting.result import Result
from playground.training.change import Change
from playground.training.run import Run
from playground.training.setup import Setup
from tests import reference
from tests.methods.test_deep_networks import mixed_graph
from tests.reference import drawn_graph, seeds

XOR = Experiment(data={"source": "xor"}, network={"hidden": [{"units": 4}]}, training={"steps": 60})


def snapshot_of(experiment):
    return Camera().take(finish(Run(experiment, detail=32)), Framing())


def drawn_run(seed, output, loss, widest=6):
    graph = drawn_graph(seed, widest=widest)
    features = ["x1", "x2", "x1*x2"][: graph.inputs]
    network = graph.network.edit_all({"output.function": output, "init": "uniform"})
    return Run(Experiment(data=Data(features=features), network=network, training={"loss": loss}))


def calculated(text, activation, output):
    """Type a worked expression into a calculator."""
    text = re.sub(r"\[[\d,]+ more terms\]", "", text)
    text = re.sub(r"\|([^|]*)\|", r"abs(\1)", text)
    for shown, typed in {"−": "-", "×": "*", "²": "**2"}.items():
        text = text.replace(shown, typed)
    keys = {"σ": activation, "g": output, "ln": np.log, "exp": np.exp, "sign": np.sign}
    return float(eval(text, keys))


@given(seeds, st.sampled_from(reference.OUTPUTS_AND_LOSSES))
def test_the_walkthrough_has_the_kernel_s_gradient_on_drawn_networks(seed, ending):
    run = drawn_run(seed, *ending)
    walk = Walkthrough(run.setup, run.parameters, seed % 300)
    found = run.setup.layout.sweep(run.parameters[None], *walk.sample, gradients=True)
    np.testing.assert_allclose(walk.gradient, found.gradients[0], atol=1e-14)
    layers = reference.forward(walk.graph, run.parameters, walk.sample.inputs, ending[0])
    np.testing.assert_allclose(walk.outputs, np.hstack(layers)[0], atol=1e-13)
    check = walk.check(seed % len(run.parameters))
    assert check.estimate == pytest.approx(check.gradient, abs=1e-7)


@pytest.mark.parametrize("ending", reference.OUTPUTS_AND_LOSSES)
@pytest.mark.parametrize(("seed", "widest"), [(1, 4), (2, 6), (5, 40)])
def test_every_line_can_be_followed_on_a_calculator(ending, seed, widest):
    run = drawn_run(seed, *ending, widest)
    follow_every_line(Walkthrough(run.setup, run.parameters, 7), ending)


@pytest.mark.parametrize("notation", ["esl", "matrix"])
@pytest.mark.parametrize("seed", range(1, 4))
def test_the_walkthrough_goes_through_residuals_normalisation_and_class_weights(seed, notation):
    network = mixed_graph(seed, ["layer", "batch", "none"]).network
    training = {"class_weights": {"0": 2, "1": 3, "2": 0.5}}
    run = Run(Experiment(data=Data(features=["x1", "x2", "x1*x2"]), network=network, training=training))
    run.advance(2)
    walk = Walkthrough(run.setup, run.parameters, 7, notation)
    follow_every_line(walk, ("softmax", "cross_entropy"))
    expected = reference.finite_differences(walk.loss_at, run.parameters)
    np.testing.assert_allclose(walk.gradient, np.where(walk.graph.is_statistic, 0, expected), atol=1e-6)
    assert all(
        typeset_width(formula) for stage in map(walk.stage, range(len(walk))) for formula in stage.formulas
    )


def typeset_width(formula):
    from ziamath import Latex

    return Latex(formula).getsize()[0]


def follow_every_line(walk, ending):
    checked = 0
    for stage in map(walk.stage, range(len(walk))):
        layer = walk.graph.network.hidden[min(max(stage.layer or 1, 1), walk.last - 1) - 1]

        def activation(x, layer=layer):
            return reference.FUNCTIONS[layer.activation](np.array(x), layer.a)

        for line in stage.lines:
            *sides, result = (
                line.partition(":  ")[2].split(" = ") if ":  " in line else line.split(" = ")[1:] or [""]
            )
            for side in sides:
                value = calculated(side, activation, lambda t: reference.FUNCTIONS[ending[0]](np.array(t), 0))
                assert value == pytest.approx(float(result.replace("−", "-")), rel=2e-3, abs=5e-4), line
                checked += 1
    assert checked > 15


def test_the_landscape_holds_the_objective_and_passes_through_the_path_s_end():
    snapshot = snapshot_of(XOR.edit_all({"training.penalty.l2": 0.01, "training.reduction": "sum"}))
    objective = snapshot.setup.objective(snapshot.parameters, Halt())
    for pair in (None, (1, 9)):
        landscape = survey(snapshot, pair, 1, Halt())
        x, y = landscape.plane.ticks(len(landscape.values))
        assert landscape.values[5, 11] == pytest.approx(objective.value(landscape.parameters_at(x[11], y[5])))
        np.testing.assert_allclose(landscape.parameters_at(*landscape.path[-1]), snapshot.parameters)
        slope = reference.finite_differences(
            lambda at, seen=landscape: objective.value(seen.parameters_at(*at)), landscape.here
        )
        np.testing.assert_allclose(landscape.downhill, -slope, rtol=1e-5)
    path = np.array([state.parameters for state in snapshot.path if state.number < 60]) - snapshot.parameters
    variances = np.linalg.eigvalsh(path.T @ path)
    assert survey(snapshot, None, 1, Halt()).held == pytest.approx(variances[-2:].sum() / variances.sum())


def test_the_hessian_tells_a_minimum_from_a_saddle_and_a_slope():
    blobs = XOR.edit_all({"data.source": {"name": "blobs", "noise": 1}, "data.test": 0})
    logistic = blobs.edit_all({"network.hidden": [], "method": {"name": "newton"}})
    assert curvature(snapshot_of(logistic), Halt()).verdict.startswith("A minimum: every")
    at_zero = blobs.edit_all({"network.init": "zero", "training.steps": 0})
    assert curvature(snapshot_of(at_zero), Halt()).verdict.startswith("A saddle")
    assert curvature(snapshot_of(XOR), Halt()).verdict.startswith("Still on a slope")


def test_hidden_space_is_the_layer_s_principal_components_or_two_of_its_units():
    snapshot, rows = snapshot_of(XOR), np.arange(200)
    inputs = snapshot.setup.sample(rows).inputs
    hidden = reference.forward(snapshot.graph, snapshot.parameters, inputs, "sigmoid")[1]
    view, components = hidden_view(snapshot, rows, 1, "components", None, Halt()), PCA(2).fit(hidden)
    np.testing.assert_allclose(np.abs(view.points), np.abs(components.transform(hidden)), atol=1e-9)
    np.testing.assert_allclose(view.shares, components.explained_variance_ratio_)
    np.testing.assert_allclose(
        hidden_view(snapshot, rows, 1, "components", -view.basis, Halt()).points, -view.points
    )
    np.testing.assert_allclose(hidden_view(snapshot, rows, 1, (3, 0), None, Halt()).points, hidden[:, [3, 0]])


def test_a_moving_snapshot_of_a_large_run_measures_it_once_and_quickly(monkeypatch):
    large = XOR.edit_all({"data.source.points": 10_000, "network.hidden": [{"units": 128}] * 2})
    run, asked, measure = Run(large, detail=0), [], Setup.measure
    run.advance(1)
    monkeypatch.setattr(Setup, "measure", lambda *given: asked.append(given[-1]) or measure(*given))
    Camera().take(run, Framing(), moving=True)
    assert asked == [True]


def test_a_unit_s_sliders_set_its_length_angle_and_threshold():
    run = Run(XOR.edit("data.scaling", "none"))
    weights = weights_for(run.problem.graph, run.parameters, (1, 2), UnitRidge(4, 120, 0.5))
    run.change(Change(run.experiment, "", None, np.array(list(weights)), np.array(list(weights.values()))))
    np.testing.assert_allclose(Result(run).weights[0, 1][:, 2], [-2, 12**0.5])
    np.testing.assert_allclose(ridge_of(run.problem.graph, run.parameters, (1, 2)), (4, 120, 0.5))
    threshold = unit_view(Camera().take(run, Framing()), (1, 2), False, 0, Halt()).threshold
    np.testing.assert_allclose(threshold @ [-0.5, 0.75**0.5], 0.5)


def test_a_curve_is_the_sum_of_its_units_parts_and_switching_one_off_removes_its_part():
    snapshot = snapshot_of(XOR.edit_all({"data.source": "sine", "data.scale_targets": True}))
    points = snapshot.picture.plane.points(400)
    parts = parts_of_fit(snapshot, snapshot.setup.scaling.inputs(points), 0, Halt())
    curve = snapshot.fit.predict(points)[:, 0]
    assert len(parts) == 4 and np.ptp(curve - sum(parts.values())) < 1e-12
    without = unit_view(snapshot, (1, 1), True, 0, Halt()).picture.predictions[0, :, 0]
    np.testing.assert_allclose(curve - without, parts[2], atol=1e-12)


def test_data_are_never_pictured_in_a_frame_that_was_made_for_others():
    small, run = Plane.around(Run(XOR).problem.dataset), Run(XOR.edit("data.source", "esl_mixture"))
    snapshot, points = Camera().take(run, Framing(small, in_view=small)), run.problem.dataset.points
    for plane in (snapshot.plane, snapshot.picture.plane):
        assert (points >= plane.low).all() and (points <= plane.high).all()
