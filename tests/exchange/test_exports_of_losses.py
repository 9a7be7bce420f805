"""Scripts, tables and saved work under each loss, against the engine."""

import json

import numpy as np
import pytest

from playground import Experiment
from playground.analysis.result import finish
from playground.data.sources.imported import File
from playground.exchange.predicting import predict_file
from playground.scripting.result import Result
from playground.training.change import Change
from playground.training.run import Run
from tests.exchange.test_exports import rows_of, script
from tests.exchange.test_saved import reopened
from tests.loss_cases import LOSS_CASES

PENALTIES = {
    "training.penalty": {"elimination": 0.01, "l2": 0.02},
    "network.output.activity_penalty": {"l2": 0.03},
}
ENSEMBLES = [{"name": "bagging", "size": 3}, {"name": "boosting", "size": 2, "steps_each": 3}]


def assert_predicts_alike(names, run):
    result, points = Result(run), run.problem.dataset.points * 1.1
    functions = ["predict", *["scores"] * run.problem.loss.gives_scores]
    for name in functions + ["deviation"] * (run.problem.loss.name == "normal"):
        np.testing.assert_allclose(names[name](points), getattr(result, name)(points), atol=1e-9, strict=True)


@pytest.mark.parametrize("case", LOSS_CASES)
def test_the_numpy_script_predicts_as_one_network_or_an_ensemble_does(case, tmp_path):
    for ensemble in ("single", *ENSEMBLES):
        run = finish(Run(LOSS_CASES[case].edit("ensemble", ensemble)))
        assert_predicts_alike(script(run, "numpy", tmp_path), run)


@pytest.mark.parametrize("case", LOSS_CASES)
def test_the_pytorch_script_takes_the_engine_s_steps(case, tmp_path):
    pytest.importorskip("torch")
    descent = {"name": "sgd", "learning_rate": 0.05, "momentum": 0, "batch_size": "all"}
    run = finish(Run(LOSS_CASES[case].edit_all(PENALTIES | {"method": descent})))
    names = script(run, "torch", tmp_path)
    assert_predicts_alike(names, run)
    rows = names["POINTS"], names["TARGETS"]
    assert names["train"](*rows, 0) == pytest.approx(run.measures().objective, rel=1e-9)
    run.advance(3)
    assert names["train"](*rows, 3) == pytest.approx(run.measures().objective, rel=1e-5)


@pytest.mark.parametrize("case", ["perceptron, three classes", "poisson", "mixture"])
def test_the_pytorch_script_of_a_boosted_sum_has_its_loss(case, tmp_path):
    pytest.importorskip("torch")
    run = finish(Run(LOSS_CASES[case].edit("ensemble", ENSEMBLES[1])))
    names = script(run, "torch", tmp_path)
    assert_predicts_alike(names, run)
    assert names["train"](names["POINTS"], names["TARGETS"], 0) == pytest.approx(run.measures().loss["train"])


@pytest.mark.parametrize("case", ["perceptron", "perceptron, three classes"])
def test_the_pytorch_script_learns_from_a_tie(case, tmp_path):
    pytest.importorskip("torch")
    descent = {"name": "sgd", "learning_rate": 1, "momentum": 0, "batch_size": "all"}
    run = Run(LOSS_CASES[case].edit_all({"network.hidden": [], "network.init": "zero", "method": descent}))
    names = script(run, "torch", tmp_path)
    names["train"](names["POINTS"], names["TARGETS"], 1)
    run.advance(1)
    weights = names["NETWORKS"][0].w["w0_1"].detach().numpy()
    assert weights.all() and weights == pytest.approx(Result(run).weights[0, 1], abs=1e-6)


def test_the_pytorch_script_of_the_perceptron_rule_ends_at_the_engine_s_weights(tmp_path):
    pytest.importorskip("torch")
    blobs = {"name": "blobs", "points": 40, "noise": 0.4}
    run = Run(Experiment(data={"source": blobs}, network={"hidden": []}, method="perceptron"))
    names = script(run, "torch", tmp_path)
    run.advance(100)
    assert run.stopped == "converged" and run.number > 0
    names["train"](names["POINTS"], names["TARGETS"], int(run.state.step.readings["pass"]))
    assert_predicts_alike(names, run)


@pytest.mark.parametrize(
    ("case", "columns", "method", "key"),
    [
        ("perceptron", ["score(1)"], "scores", "scores"),
        ("hinge, three classes", ["score(0)", "score(1)", "score(2)"], "scores", "scores"),
        ("mixture", ["deviation y"], "deviation", "deviations"),
    ],
)
def test_rows_have_scores_or_a_deviation_and_no_probabilities(case, columns, method, key, tmp_path):
    run = finish(Run(LOSS_CASES[case]))
    expected = getattr(Result(run), method)(run.problem.dataset.points)
    rows = rows_of(run, "predictions", tmp_path)
    assert not any(name.startswith("P(") for name in rows[0])
    np.testing.assert_allclose([[float(row[name]) for name in columns] for row in rows], expected)
    again = predict_file(run.fit, File(path=str(tmp_path / "table.csv")))
    names, first, *_ = again.rows()
    assert [dict(zip(names, first, strict=True))[name] for name in columns] == pytest.approx(expected[0])
    assert again.summary()["probabilities"] is None
    np.testing.assert_allclose(np.reshape(again.summary()[key], expected.shape), expected)


def assert_same_run(one, other):
    points = one.problem.dataset.points
    assert one.problem.head == other.problem.head
    np.testing.assert_array_equal(one.fit.scores(points), other.fit.scores(points))
    np.testing.assert_array_equal(one.fit.predict(points), other.fit.predict(points))
    np.testing.assert_array_equal(one.curves()["loss.test"], other.curves()["loss.test"])


@pytest.mark.parametrize("case", LOSS_CASES)
def test_saved_work_trains_on_with_its_loss(case, tmp_path):
    for ensemble in ("single", *ENSEMBLES):
        run = Run(LOSS_CASES[case].edit("ensemble", ensemble))
        run.advance(1)
        copy = reopened(run, tmp_path)
        for each in (run, copy):
            each.advance(1)
        assert_same_run(run, copy)


@pytest.mark.parametrize("ensemble", ["single", ENSEMBLES[0]], ids=["single", "bagging"])
@pytest.mark.parametrize(
    ("case", "edits"),
    [
        ("poisson", [{"loss": "normal"}, {"components": 3}, {"loss": "poisson"}, {"loss": "quantile"}]),
        ("hinge", [{"loss": "cross_entropy"}, {"loss": "perceptron"}]),
    ],
)
def test_saved_work_rewinds_through_edits_that_change_the_outputs_or_the_scaling(
    case, edits, ensemble, tmp_path
):
    run = Run(LOSS_CASES[case].edit_all({"ensemble": ensemble, "training.steps": 100}))
    for edit in edits:
        run.advance(2)
        changed = run.experiment.edit_all({f"training.{key}": value for key, value in edit.items()})
        run.change(Change(changed, "Loss"))
    run.advance(2)
    end = run.number
    assert end == 2 * len(edits) + 2
    run.rewind(3)
    copy = reopened(run, tmp_path)
    for number in (3, *range(end, 0, -1)):
        for each in (run, copy):
            each.rewind(number)
        assert copy.number == number
        assert_same_run(run, copy)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("loss", "weights"), [("poisson", [[1]]), ("normal", [[1, 1]])])
def test_a_row_whose_prediction_overflows_is_left_out_with_a_note(loss, weights, tmp_path):
    network = {"hidden": [], "init": {"weights": {"0-1": weights}}}
    run = Run(Experiment(data={"source": "counts"}, network=network, training={"loss": loss}))
    (path := tmp_path / "new.csv").write_text("x₁\n0.5\n9999\n", encoding="utf-8")
    found = predict_file(run.fit, File(path=str(path)))
    json.dumps(found.summary(), allow_nan=False)
    assert found.answers()[1] is None and "row 3 the prediction overflows" in found.notes[-1]
