"""Class weights, the threshold and the curves, against scikit-learn."""

import numpy as np
import pytest
from sklearn import calibration as sk_calibration
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

import playground
from playground import Experiment, InputError
from playground.analysis.camera import Camera
from playground.analysis.classes import calibration, roc
from playground.analysis.result import findings, finish, report
from playground.analysis.snapshot import Framing
from playground.training.change import Change
from playground.training.run import Run


def unbalanced(classes=2, **settings):
    rng = np.random.default_rng(1)
    labels = rng.choice(classes, 400, p=np.array([10, 1, 3][:classes]) / sum([10, 1, 3][:classes]))
    rows = (
        f"{x + k:.3f},{y - k % 2:.3f},{'abc'[k]}\n"
        for (x, y), k in zip(rng.normal(size=(400, 2)), labels, strict=True)
    )
    data = {"source": {"name": "table", "text": "x,y,kind\n" + "".join(rows)}}
    return Experiment(data=data, network={"hidden": []}, method="bfgs").edit_all(settings)


@pytest.mark.parametrize("method", ["bfgs", "newton", "fisher_scoring"])
@pytest.mark.parametrize(("classes", "weights"), [(2, "balanced"), (3, "balanced"), (3, {"b": 4, "c": 0.5})])
def test_class_weights_give_scikit_learn_s_weighted_logistic_regression(classes, weights, method):
    run = finish(Run(unbalanced(classes, **{"training.class_weights": weights, "method": method})))
    dataset = run.problem.dataset
    x, y = dataset.points[dataset.train], np.take(dataset.classes, dataset.targets[dataset.train])
    peer = LogisticRegression(C=np.inf, class_weight=weights, tol=1e-10).fit(x, y)
    np.testing.assert_allclose(run.fit.predict(x), peer.predict_proba(x), atol=1e-4)
    measures, row_weights = run.measures(), run.problem.row_weights(dataset.train)
    assert measures.loss["train"] == pytest.approx(metrics.log_loss(y, run.fit.predict(x)))
    weighted = metrics.log_loss(y, run.fit.predict(x), sample_weight=row_weights, normalize=False)
    assert measures.objective == pytest.approx(weighted / len(y))
    assert measures.error["train"] == pytest.approx(1 - peer.score(x, y), abs=0.005)
    guess = np.bincount(dataset.targets[dataset.train], row_weights) / row_weights.sum()
    assert run.setup.chance == pytest.approx(metrics.log_loss(y, np.tile(guess, (len(y), 1))))
    assert "stuck_at_chance" not in [finding.name for finding in findings(run)]


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"network.output.function": "softmax"},
        {"network.output.function": "tanh"},
        {"ensemble": {"name": "bagging", "size": 3}},
        {"ensemble": {"name": "boosting", "size": 3, "steps_each": 5}},
    ],
    ids=str,
)
def test_the_threshold_decides_every_error_and_the_boundary_and_moves_no_weight(settings):
    run = finish(Run(unbalanced(**settings)))
    dataset, before = run.problem.dataset, run.fit.members
    run.change(Change(run.experiment.edit("training.threshold", 0.15)))
    np.testing.assert_array_equal(run.fit.members, before)
    chances, truth = run.fit.predict(dataset.points[dataset.test])[:, 1], dataset.targets[dataset.test]
    found, counts = report(run), metrics.confusion_matrix(truth, chances > 0.15)
    assert found["error"]["test"] == pytest.approx(np.mean((chances > 0.15) != truth))
    assert [list(row.values()) for row in found["confusion"].values()] == counts.tolist()
    assert found["auc"] == pytest.approx(metrics.roc_auc_score(truth, chances))
    snapshot = Camera().take(run, Framing(guesses=True))
    line = snapshot.picture.boundary[np.isfinite(snapshot.picture.boundary[:, 0])]
    assert run.fit.predict(line)[:, 1] == pytest.approx(0.15, abs=2e-3)
    np.testing.assert_array_equal(snapshot.guesses.confusion, counts)


def test_the_curves_are_scikit_learn_s_ties_included():
    rng = np.random.default_rng(0)
    scores = rng.random(300).round(2)
    positive = rng.random(300) < scores**2
    curve = roc(scores, positive)
    np.testing.assert_allclose(curve[:2], metrics.roc_curve(positive, scores, drop_intermediate=False)[:2])
    found = calibration(scores, positive)
    np.testing.assert_allclose(
        (found.observed, found.predicted), sk_calibration.calibration_curve(positive, scores, n_bins=10)
    )
    assert roc(scores, scores > 2) is None


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ({"training.class_weights": {"z": 2}}, "no class 'z'"),
        ({"training.threshold": 0.2}, "between two classes"),
        ({"training.class_weights": "balanced", "data.source": "sine"}, "for classes"),
    ],
)
def test_settings_that_do_not_fit_the_classes_are_refused(edits, words):
    with pytest.raises(InputError, match=words):
        playground.train(unbalanced(3).edit_all(edits))


def test_the_defaulters_that_are_missed_are_diagnosed(public_data):
    experiment = playground.load(public_data / "tables" / "Default.xlsx")
    assert "rare_class" in playground.train(experiment.edit("training.steps", 30)).report["diagnosis"]
