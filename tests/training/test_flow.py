import runpy

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import make_moons

import playground
from playground import Experiment, InputError
from playground.advice.search import advise
from playground.analysis.making.generating import judged
from playground.analysis.result import finish
from playground.cli import main
from playground.data.dataset import load_dataset
from playground.data.learning import learned_rows
from playground.training.problem import Problem
from playground.training.refitting import edited
from playground.training.resampling import folds
from playground.training.run import Run

FLOW = playground.load("flow")
SMALL = Experiment(
    data={"source": {"name": "moons", "points": 100}, "learn": "distribution"},
    network={"hidden": [{"units": 8, "activation": "silu"}] * 2},
    training={"steps": 20},
    method={"batch_size": 128},
)


def of_points(points, **data):
    text = "a,b,c\n" + "\n".join(f"{a},{b},{number % 2}" for number, (a, b) in enumerate(points))
    source = {"name": "table", "text": text, "inputs": ["a", "b"], "target": "c"}
    return SMALL.edit("data", {"source": source, "learn": "distribution", "test": 0, **data})


@pytest.fixture(scope="module")
def trained():
    return playground.train(FLOW)


def test_the_example_puts_nine_in_ten_samples_near_fresh_points_and_covers_both_moons(trained):
    fresh, moons = make_moons(2000, noise=FLOW.data.source.noise, random_state=0)
    fresh -= (0.5, 0.25)
    near = cdist(trained.generate(2000, seed=1) / fresh.std(axis=0), fresh / fresh.std(axis=0)) < 0.1
    assert near.any(axis=1).mean() > 0.9
    for moon in (0, 1):
        assert near[:, moons == moon].any(axis=0).mean() > 0.9
        assert 0.42 < near[:, moons == moon].any(axis=1).mean() < 0.55


def test_a_loss_far_above_0_is_called_healthy(trained):
    report = trained.report
    assert 2.5 < report["least_loss"] < report["loss"]["train"] < 1.05 * report["least_loss"]
    assert report["diagnosis"] == [] and report["generated"]["copies"] < 0.1
    advice = advise(trained.work.run())
    assert (advice.findings, advice.cures, advice.sentence) == ((), (), "")


def test_a_flow_that_cannot_learn_is_still_found_and_cured():
    advice = advise(finish(Run(SMALL.edit_all({"method.learning_rate": 1e-6, "training.steps": 50}))))
    assert "rate_too_low" in advice.findings and advice.cures[0].measures.loss["train"] < 3.3


def test_the_velocities_and_the_least_loss_of_normal_data_are_those_of_the_closed_form():
    centre, spread = np.array([500.0, -3.0]), np.array([40.0, 0.02])
    rows = centre + spread * np.random.default_rng(0).normal(size=(1500, 2))
    schedule = {"name": "cosine", "length": 150}
    result = playground.train(of_points(rows).edit_all({"training.steps": 150, "method.schedule": schedule}))
    places, t = np.random.default_rng(1).uniform(-1, 1, (200, 2)), np.linspace(0.05, 0.95, 200)[:, None]
    velocities = result.predict(np.hstack([centre + spread * places, t])) / spread
    assert np.abs(velocities - places * (2 * t - 1) / (t**2 + (1 - t) ** 2)).mean() < 0.07
    # The best loss is π/2 for each column. Copying 1,500 rows gains a little on that.
    assert result.report["loss"]["train"] == pytest.approx(np.pi, rel=0.05)
    assert 0.9 * np.pi < result.report["least_loss"] < np.pi
    made = result.generate(3000)
    assert np.abs((made.mean(axis=0) - centre) / spread).max() < 0.1
    assert made.std(axis=0) == pytest.approx(spread, rel=0.1)


def test_few_rows_are_copied_by_a_large_network_and_not_by_a_small_one():
    few = FLOW.edit("data.source.points", 12)
    large, small = playground.train(few), playground.train(few.edit("network.hidden", [{"units": 2}]))
    dataset = load_dataset(few.data, few.seed).given
    gaps = [
        np.median(cdist(each.generate(300), dataset.points[dataset.train]).min(axis=1))
        for each in (large, small)
    ]
    assert gaps[0] < gaps[1] / 5
    assert large.report["generated"]["copies"] > 0.6 > 0.25 > small.report["generated"]["copies"]
    assert "overfitting" in large.report["diagnosis"]


def test_the_figures_tell_new_points_from_copies_and_from_one_spot():
    given = load_dataset(FLOW.data, 0).given
    new, copies = (
        judged(load_dataset(FLOW.data, 1).given.points, given),
        judged(given.points[given.train], given),
    )
    assert new["on_data"] > 0.95 and new["covered"] > 0.9 and new["copies"] == pytest.approx(0.04, abs=0.02)
    assert copies["copies"] == 1
    assert judged(np.tile(given.points[:1], (50, 1)), given)["covered"] < 0.05
    assert np.isnan(judged(np.full((5, 2), np.nan), given)["on_data"])


def test_each_epoch_has_fresh_normal_noise_and_uniform_times_on_the_way_to_its_rows():
    dataset = load_dataset(SMALL.data.edit("scaling", "none"), 0)
    points, targets = dataset.pairs.fresh(dataset.train, 0, 20)
    t, noise = points[:, 2], points[:, :2] - points[:, 2:] * targets
    assert np.unique(t).size == t.size and np.histogram(t, 4, (0, 1))[0] == pytest.approx(
        len(t) / 4, rel=0.05
    )
    assert np.cov(noise.T) == pytest.approx(np.eye(2), abs=0.03) and np.mean(noise**4) == pytest.approx(
        3, rel=0.1
    )
    assert cdist(noise + targets, dataset.given.points[dataset.given.train]).min(axis=1).max() < 1e-9


@pytest.mark.parametrize("batch_size", [1, 128])
def test_the_kernel_learns_from_each_epochs_own_pairs(batch_size):
    method = {"name": "sgd", "learning_rate": 0.001, "batch_size": batch_size, "shuffle": False}
    run = Run(SMALL.edit_all({"network.hidden": [], "method": method}))
    graph, setup = run.problem.graph, run.setup
    w = np.vstack([graph.weights(run.parameters)[0, 1], graph.biases(run.parameters)[1]])
    for epoch in range(3):
        points, velocities = run.problem.dataset.pairs.fresh(setup.rows, epoch, 1)
        x = np.column_stack([setup.scaling.inputs(points), np.ones(len(points))])
        y = setup.scaling.targets(velocities)
        for first in range(0, len(x), batch_size):
            rows = slice(first, first + batch_size)
            w -= 0.001 * 2 * x[rows].T @ (x[rows] @ w - y[rows]) / len(x[rows])
    run.advance(3)
    assert graph.weights(run.parameters)[0, 1] == pytest.approx(w[:3], abs=1e-4)


def test_pauses_rewinding_and_saving_change_no_bit(tmp_path):
    whole, paused = Run(SMALL), Run(SMALL)
    whole.advance(70)
    for count in (1, 6, 63):
        paused.advance(count)
    assert np.array_equal(whole.parameters, paused.parameters)
    whole.rewind(20)
    result = playground.train(SMALL)
    result.save(tmp_path / "flow.playground")
    again = playground.load_result(tmp_path / "flow.playground")
    assert np.array_equal(again.work.run().parameters, whole.parameters)
    assert np.array_equal(again.generate(9, seed=3), result.generate(20, seed=3)[:9])
    assert not np.array_equal(result.generate(9, seed=3), result.generate(9))


def test_no_row_has_pairs_on_both_sides_of_a_split_or_of_a_fold():
    dataset = load_dataset(SMALL.data, 0)
    for part in (dataset, *folds(dataset, 0, 3)):
        assert set(part.origins[part.train]).isdisjoint(part.origins[part.test])
    assert all(len(part.train) + len(part.test) == len(dataset.train) for part in folds(dataset, 0, 3))


def test_a_curve_is_learned_as_its_cloud_and_so_are_fresh_rows():
    data = SMALL.data.edit("source", "sine")
    cloud, flow = load_dataset(data.edit("learn", "inputs"), 0), load_dataset(data, 0)
    given = cloud.given
    assert np.array_equal(cloud.targets, np.hstack([given.points, given.targets]))
    assert np.array_equal(learned_rows(cloud, given.points, given.targets)[1], cloud.points)
    points, velocities = learned_rows(flow, given.points, given.targets)
    assert points[:, :2] + (1 - points[:, 2:]) * velocities == pytest.approx(cloud.points)


@pytest.mark.parametrize("rows", [[(1, 2), (1, 2)], [(1, 2), (1, 3)], [(0, 0), (1e30, 1e-30)]])
def test_rows_without_spread_give_finite_points(rows):
    assert np.isfinite(playground.train(of_points(rows)).generate(20)).all()


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ({"method": "lbfgs"}, "minibatch"),
        ({"training.loss": "absolute"}, "squared"),
        ({"network.output.function": "tanh"}, "identity"),
        ({"ensemble": "boosting"}, "fresh noise"),
        ({"data.growth": {}}, "cannot grow"),
        ({"data.source": "digits"}, "256 inputs"),
        ({"data.source": "picture"}, "photograph"),
    ],
)
def test_what_a_flow_cannot_take_is_refused_with_the_reason(edits, words):
    with pytest.raises(InputError, match=words):
        playground.train(SMALL.edit_all(edits))


def test_the_windows_edits_drop_what_no_longer_suits():
    plain = Problem.of(Experiment(method="lbfgs", training={"loss": "hinge"}))
    flow = edited(plain, {"data.learn": "distribution"})[0]
    assert (flow.experiment.method.name, flow.loss.name, flow.graph.inputs) == ("adam", "squared", 3)
    assert edited(flow, {"data.source": "circle"})[0].dataset.learn == "distribution"
    assert len(edited(flow, {"data.source": "digits"})[0].dataset.classes) == 10


def test_generate_and_hidden_check_their_arguments(trained):
    points = np.random.default_rng(0).normal(size=(7, 3))
    sums = trained.hidden(points, 0) @ trained.weights[0, 1] + trained.biases[1]
    assert trained.hidden(points, 1) == pytest.approx(sums / (1 + np.exp(-sums)))
    assert trained.generate(0).shape == (0, 2)
    for call in (
        lambda: trained.generate(-1),
        lambda: trained.generate(10**9),
        lambda: trained.hidden(points, 5),
    ):
        with pytest.raises(InputError, match="whole number"):
            call()
    with pytest.raises(InputError, match="Only a flow"):
        playground.train(Experiment(training={"steps": 1})).generate(5)


@pytest.mark.parametrize("kind", ["numpy", "torch"])
def test_an_exported_script_generates_like_the_network(trained, tmp_path, kind):
    pytest.importorskip(kind)
    trained.save(work := tmp_path / "flow.playground")
    assert main(["export", str(work), "-o", str(tmp_path / "flow.py"), "--as", kind]) == 0
    script = runpy.run_path(str(tmp_path / "flow.py"))
    assert judged(script["generate"](300), trained.work.dataset.given)["on_data"] > 0.85
    if kind == "torch":
        losses = [script["train"](script["POINTS"], epochs=epochs) for epochs in (0, 0, 2)]
        assert losses[0] != losses[1] and losses == pytest.approx(
            [trained.report["loss"]["train"]] * 3, rel=0.2
        )


def test_a_table_of_a_flow_holds_its_points_and_predictions_are_refused(trained, tmp_path, capsys):
    trained.save(work := tmp_path / "flow.playground")
    assert main(["export", str(work), "-o", str(table := tmp_path / "new.csv")]) == 0
    assert np.loadtxt(table, delimiter=",", skiprows=1, encoding="utf-8") == pytest.approx(
        trained.generate(2000)
    )
    assert main(["export", str(work), "-o", str(table), "--as", "predictions"]) != 0
    assert main(["predict", str(work), str(table)]) != 0
    assert capsys.readouterr().err.count("predicts nothing about") == 2
