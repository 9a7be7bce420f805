"""Whole runs with the losses of margins, residuals and distributions."""

import numpy as np
import pytest
from scipy import stats
from sklearn import linear_model, svm

import playground
from playground import Experiment, InputError
from playground.methods import AnyMethod
from playground.settings import kinds
from playground.training.change import Change
from playground.training.problem import Problem
from playground.training.refitting import edited
from playground.training.run import Run

KINDS = {
    "hinge": ("moons", {}),
    "hinge of three": ("spirals", {}),
    "perceptron": ("blobs", {}),
    "huber": ("sine", {"delta": 0.3}),
    "quantile": ("fan", {"quantile": 0.8}),
    "poisson": ("counts", {}),
    "normal": ("fan", {}),
    "normal of two": ("fork", {"components": 2}),
}
every_kind = pytest.mark.parametrize("kind", KINDS)
REFUSALS = {
    "newton": ("hinge", "perceptron", "quantile"),
    "hmc": ("hinge", "perceptron", "quantile", "huber"),
    "perceptron": ("hinge", "huber", "quantile", "poisson", "normal"),
}


def small(kind, **edits):
    source, parameters = KINDS[kind]
    return Experiment(
        data={"source": {"name": source, "points": 90}, "scale_targets": True},
        network={"hidden": [{"units": 4}]},
        training={"loss": kind.split()[0], "steps": 8, **parameters},
    ).edit_all(edits)


def linear(kind, method, **edits):
    plain = {"network.hidden": [], "data.scaling": "none", "data.scale_targets": False, "training.steps": 500}
    result = playground.train(small(kind, method=method, **plain | edits))
    dataset = Problem.of(result.experiment).dataset
    found = np.append(result.weights[0, 1], result.biases[1])
    return result, found, dataset.points[dataset.train], dataset.targets[dataset.train].ravel()


@pytest.mark.parametrize("method", ["bfgs", "levenberg_marquardt"])
@pytest.mark.parametrize("weights", ["none", {"1": 3.0}])
def test_a_linear_hinge_fit_is_scikit_learn_s_support_vector_machine(method, weights):
    result, found, x, y = linear(
        "hinge", method, **{"training.penalty.l2": 0.02, "training.class_weights": weights}
    )
    peer = svm.SVC(kernel="linear", C=1 / (2 * 0.02 * len(x)), tol=1e-8)
    peer.set_params(class_weight=None if weights == "none" else {1: 3.0}).fit(x, y)
    np.testing.assert_allclose(found, np.append(peer.coef_, peer.intercept_), atol=5e-3)
    np.testing.assert_allclose(result.scores(x)[:, 0], peer.decision_function(x), atol=2e-2)
    np.testing.assert_array_equal(result.predict(x), np.eye(2)[peer.predict(x)])


@pytest.mark.parametrize("method", ["newton", "fisher_scoring", "lbfgs"])
def test_a_linear_poisson_fit_is_scikit_learn_s(method):
    result, found, x, y = linear(
        "poisson", method, **{"training.penalty.l2": 0.05, "data.scale_targets": True}
    )
    peer = linear_model.PoissonRegressor(alpha=0.1, tol=1e-10).fit(x, y)
    np.testing.assert_allclose(found, np.append(peer.coef_, peer.intercept_), atol=1e-4)
    np.testing.assert_allclose(result.predict(x)[:, 0], peer.predict(x), rtol=1e-3)


@pytest.mark.parametrize("method", ["bfgs", "levenberg_marquardt"])
def test_a_linear_quantile_fit_is_scikit_learn_s(method):
    _, found, x, y = linear("quantile", method)
    peer = linear_model.QuantileRegressor(quantile=0.8, alpha=0).fit(x, y)
    np.testing.assert_allclose(found, np.append(peer.coef_, peer.intercept_), atol=2e-3)


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_the_band_on_fan_holds_nine_tenths_of_fresh_rows(seed):
    result = playground.train(Experiment(seed=seed, data={"source": "fan"}, training={"loss": "normal"}))
    fresh = Problem.of(Experiment(seed=99, data={"source": {"name": "fan", "points": 20_000}})).dataset
    distance = abs(fresh.targets - result.predict(fresh.points)) / result.deviation(fresh.points)
    assert 0.87 <= np.mean(distance < stats.norm.ppf(0.95)) <= 0.93


def test_on_fork_least_squares_runs_between_the_branches_and_two_components_follow_both():
    fork, at = Experiment(data={"source": "fork"}), np.full((4000, 1), 0.8)
    dataset = Problem.of(fork).dataset
    near = dataset.targets[abs(dataset.points[:, 0] - 0.8) < 0.05, 0]
    low, high = near[near < near.mean()], near[near > near.mean()]
    assert low.max() < playground.train(fork).predict(at[:1])[0, 0] < high.min()
    mixed = playground.train(fork.edit_all({"training.loss": "normal", "training.components": 2}))
    draws = mixed.sample(at)[:, 0]
    for branch in (low, high):
        assert 0.3 < np.mean(abs(draws - branch.mean()) < 3 * branch.std()) < 0.7
    assert draws.std() == pytest.approx(mixed.deviation(at[:1])[0, 0], rel=0.05)
    assert (
        np.array_equal(draws, mixed.sample(at, seed=0)[:, 0]) and draws[0] != mixed.sample(at, seed=1)[0, 0]
    )


def test_deviations_and_draws_are_in_the_data_s_units():
    y = 500 + 40 * np.random.default_rng(0).normal(size=300)
    text = "x,y\n" + "\n".join(f"{n % 17},{value}" for n, value in enumerate(y))
    data = {"source": {"name": "table", "text": text, "target": "y"}, "test": 0, "scale_targets": True}
    result = playground.train(
        Experiment(data=data, network={"hidden": []}, training={"loss": "normal"}, method="bfgs")
    )
    assert (result.predict([8])[0, 0], result.deviation([8])[0, 0]) == pytest.approx(
        (y.mean(), y.std()), rel=0.01
    )
    assert result.sample([8] * 3000).std() == pytest.approx(y.std(), rel=0.05)
    assert result.scores({"x": [1, 2, 3]}).shape == (3, 2)


@every_kind
@pytest.mark.parametrize("method", kinds(AnyMethod))
def test_every_method_takes_every_loss_or_says_why_not(kind, method):
    if kind.split()[0] in REFUSALS.get(method, ()):
        with pytest.raises(InputError, match=f"(?i)the {kind.split()[0]} loss"):
            small(kind, method=method)
        return
    run = Run(small(kind, method=method))
    before = run.measures().objective
    run.advance(8)
    assert run.stopped != "diverged" and (
        run.measures().objective < before or method in ("hmc", "perceptron")
    )


@every_kind
@pytest.mark.parametrize("ensemble", ["single", "restarts", "bagging", "boosting"])
def test_the_reported_loss_and_error_are_those_of_the_predictions(kind, ensemble):
    settings = {"name": ensemble} | ({} if ensemble == "single" else {"size": 3})
    run = Run(small(kind, ensemble=settings | ({"steps_each": 10} if ensemble == "boosting" else {})))
    start = run.measures()
    run.advance(8)
    dataset, fit, measures = run.problem.dataset, run.fit, run.measures()
    x, y = dataset.points[dataset.test], dataset.targets[dataset.test]
    predictions, scores = fit.predict(x), fit.scores(x)
    if dataset.classes:
        chosen = scores.argmax(axis=1) if scores.shape[1] > 1 else 1 * (scores[:, 0] > 0)
        np.testing.assert_array_equal(predictions, np.eye(len(dataset.classes))[chosen])
        assert measures.error["test"] == pytest.approx(np.mean(chosen != y))
    else:
        assert measures.error["test"] == pytest.approx(np.sqrt(np.mean((predictions - y) ** 2)))
    assert measures.loss["test"] == pytest.approx(fit.row_losses(x, y).mean())
    if kind == "poisson":
        assert measures.loss["test"] == pytest.approx(np.mean(predictions - y * np.log(predictions)))
    assert run.setup.gauge.now(measures) < run.setup.gauge.now(start)


def test_an_ensemble_of_normals_is_their_mixture():
    fit = Run(small("normal", ensemble={"name": "restarts", "size": 3})).fit
    x, scaling = np.array([[0.3]]), fit.scaling
    mean, log_deviation = fit.outputs(scaling.inputs(x))[:, 0].T
    spread = scaling.target_spread[0]
    parts = stats.norm(scaling.target_centre[0] + spread * mean, spread * np.exp(log_deviation))
    assert fit.distribution(x).density(np.array([0.2])) == pytest.approx(parts.pdf(0.2).mean())


def test_a_live_change_to_the_normal_loss_keeps_the_curve_and_then_the_components():
    run, x = Run(small("normal", **{"training.loss": "squared"})), np.linspace(-1, 1, 5)[:, None]
    run.advance(5)
    curve = run.fit.predict(x)
    run.change(Change(run.experiment.edit("training.loss", "normal")))
    np.testing.assert_allclose(run.fit.predict(x), curve)
    first = run.fit.scores(x)
    run.change(Change(run.experiment.edit("training.components", 3)))
    np.testing.assert_allclose(run.fit.scores(x)[:, :2], first)


def test_counts_are_not_scaled_while_the_loss_is_poisson():
    run = Run(small("poisson", **{"training.loss": "squared"}))
    counts, scaled = run.problem.dataset.targets[run.setup.rows], run.setup.samples["train"].targets
    assert np.array_equal(
        Run(run.experiment.edit("training.loss", "poisson")).setup.samples["train"].targets, counts
    )
    run.advance(3)
    undo = run.change(Change(run.experiment.edit("training.loss", "poisson")))
    assert np.array_equal(run.setup.samples["train"].targets, counts) and not np.array_equal(counts, scaled)
    run.change(undo)
    assert np.array_equal(run.setup.samples["train"].targets, scaled)


FEW_COUNTS = {"name": "table", "text": "x,y\n" + "".join(f"{x / 7},{x % 3}\n" for x in range(60))}
TWO_TARGETS = {"name": "table", "text": "x,a,b\n1,2.5,3\n2,3.5,1\n3,1.5,2\n4,0.5,2\n", "target": ["a", "b"]}


@pytest.mark.parametrize(
    ("kind", "edits", "reason"),
    [
        ("poisson", {"data.source": "sine"}, "cannot be negative, and y goes down to -"),
        ("poisson", {"data.source": "moons"}, "is for regression"),
        ("poisson", {"data.source": FEW_COUNTS}, "set the task to regression"),
        ("hinge", {"data.source": "sine"}, "The hinge loss is for classes"),
        ("hinge", {"training.threshold": 0.3}, "gives scores"),
        ("hinge", {"network.output.function": "sigmoid"}, "identity or step"),
        ("normal", {"data.source": TWO_TARGETS}, "for one target, and these data have 2"),
        ("normal", {"training.components": 11}, "components"),
        ("quantile", {"training.quantile": 1}, "quantile"),
        ("huber", {"training.delta": 0}, "delta"),
        ("huber", {"training.loss": "cubic"}, "training.loss"),
    ],
)
def test_what_cannot_be_combined_is_refused_with_the_reason(kind, edits, reason):
    with pytest.raises(InputError, match=reason):
        playground.train(small(kind, **edits))


def test_only_the_normal_loss_has_a_deviation():
    with pytest.raises(InputError, match="Only the normal loss"):
        playground.train(small("huber")).deviation([0.5])
    with pytest.raises(InputError, match="The seed must be"):
        playground.train(small("normal")).sample([0.5], seed=-1)


def test_other_data_take_the_usual_loss_if_they_are_no_counts():
    assert edited(Problem.of(small("poisson")), {"data.source.name": "sine"})[0].loss.name == "squared"
    assert edited(Problem.of(small("normal")), {"data.source.name": "sine"})[0].loss.name == "normal"
