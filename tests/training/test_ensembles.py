import re

import numpy as np
import pytest
from scipy.special import softmax

import playground
from playground import Experiment, InputError
from playground.exchange.exports import export
from playground.exchange.opening import open_work
from playground.exchange.saved import save_work
from playground.exchange.work import Work
from playground.network.halting import Interrupted
from playground.training.change import Change
from playground.training.learners.single import SingleLearner
from playground.training.problem import Problem
from playground.training.run import Run

KINDS = ["restarts", "bagging", "boosting"]
POINTS = np.random.default_rng(0).uniform(-1, 1, (20, 2))
MAPS = {"data": {"source": {"name": "digits"}}, "network": {"hidden": [{"patch": {"shared": True}}]}}


def ensemble(kind, size=4, steps=12, **settings):
    short = {"steps_each": 5} if kind == "boosting" else {}
    return Experiment(ensemble={"name": kind, "size": size, **short}, training={"steps": steps}, **settings)


def test_restarts_average_the_predictions_of_networks_that_trained_alone():
    experiment = ensemble("restarts")
    result, alone = playground.train(experiment), Run(experiment.edit("ensemble", "single"))
    learners = [SingleLearner(alone.problem, alone.halt, member) for member in range(4)]
    for learner in learners:
        learner.advance(12)
    each = np.array([learner.fit().predict(POINTS) for learner in learners])
    assert result.predict(POINTS) == pytest.approx(each.mean(axis=0))
    assert result.spread(POINTS) == pytest.approx(each.std(axis=0))
    third = playground.train(experiment.edit("ensemble.member", 3))
    assert np.array_equal(third.weights[0, 1], alone.problem.graph.weights(learners[2].parameters)[0, 1])
    assert not np.array_equal(third.weights[0, 1], result.weights[0, 1])


@pytest.mark.parametrize("kind", KINDS)
def test_the_report_is_of_the_whole_ensemble(kind):
    run = Run(ensemble(kind))
    run.advance(12)
    dataset = run.problem.dataset
    chances, truth = run.fit.predict(dataset.points[dataset.test]), dataset.targets[dataset.test]
    report = playground.train(run.experiment).report
    assert report["error"]["test"] == np.mean(chances.argmax(axis=1) != truth)
    assert report["loss"]["test"] == pytest.approx(-np.log(chances[np.arange(len(truth)), truth]).mean())


def test_the_out_of_bag_error_asks_only_the_networks_that_never_saw_a_row():
    run = Run(ensemble("bagging", size=3))
    run.advance(12)
    dataset, wrong = run.problem.dataset, []
    for row in dataset.train:
        judges = [member for member in run.learner.members if row not in member.setup.rows]
        if judges:
            votes = sum(member.fit().predict(dataset.points[[row]])[0] for member in judges)
            wrong.append(votes.argmax() != dataset.targets[row])
    assert 0.6 < len(wrong) / len(dataset.train) < 0.9  # 1 − 0.632³
    assert run.measures().error["out_of_bag"] == pytest.approx(np.mean(wrong))
    assert all(set(member.setup.rows) < set(dataset.train) for member in run.learner.members)


def test_boosting_linear_networks_closes_the_gap_to_least_squares_by_the_shrinkage():
    experiment = Experiment(
        data={"source": {"name": "plane"}},
        network={"hidden": []},
        method={"name": "newton"},
        ensemble={"name": "boosting", "size": 3, "shrinkage": 0.5},
    )
    dataset = Run(experiment).problem.dataset
    x, y = dataset.points[dataset.train], dataset.targets[dataset.train]
    design = np.column_stack([x, np.ones(len(x))])
    best, result = design @ np.linalg.lstsq(design, y)[0], playground.train(experiment)
    assert result.predict(x) == pytest.approx(best - 0.5**3 * (best - y.mean()), abs=1e-4)
    assert (result.report["steps"], result.report["stopped"]) == (3, "steps")


def test_boosting_adds_the_sums_before_the_softmax_and_beats_one_member():
    data, network = {"source": {"name": "spirals", "classes": 3}}, {"hidden": [{"units": 3}]}
    experiment = Experiment(data=data, network=network, method={"name": "lbfgs"}, training={"steps": 50})
    run = Run(experiment.edit("ensemble", {"name": "boosting", "size": 40}))
    run.advance(40)
    graph, inputs, total = run.problem.graph, run.setup.scaling.inputs(POINTS), 0
    for member in run.fit.members:
        w, b = graph.weights(member), graph.biases(member)
        total = total + np.tanh(inputs @ w[0, 1] + b[1]) @ w[1, 2] + b[2]
    assert run.fit.predict(POINTS) == pytest.approx(softmax(total, axis=1))
    assert (np.diff(run.curves()["loss.train"]) < 0).all()
    assert run.measures().error["test"] < 0.6 * playground.train(experiment).report["error"]["test"]


@pytest.mark.parametrize("kind", KINDS)
def test_neither_threads_nor_pauses_nor_interruptions_change_the_result(kind, monkeypatch):
    experiment = ensemble(kind, steps=40, method={"name": "bfgs"}, data={"source": {"name": "blobs"}})
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    whole = Run(experiment, detail=0)
    whole.advance(40)
    monkeypatch.setattr("os.cpu_count", lambda: 3)
    cut = Run(experiment)
    cut.advance(2)
    cut.halt.set()
    with pytest.raises(Interrupted):
        cut.advance(5)
    cut.halt.clear()
    for _ in range(38):
        cut.advance(1)
    assert cut.number == whole.number and np.array_equal(cut.fit.members, whole.fit.members)


def test_an_edit_reaches_every_member_and_a_rewind_replays_it():
    run = Run(ensemble("bagging"))
    run.advance(4)
    run.change(Change(run.experiment.edit("network.hidden.0.units", 9)))
    run.advance(5)
    at_nine = run.fit.members
    run.advance(3)
    run.rewind(1)
    assert run.fit.members.shape[1] < at_nine.shape[1]
    run.rewind(9)
    assert np.array_equal(run.fit.members, at_nine)


@pytest.mark.parametrize("kind", KINDS)
def test_choosing_another_member_to_show_keeps_the_run(kind):
    run = Run(ensemble(kind))
    run.advance(3)
    members, shown = run.fit.members, run.parameters
    run.change(Change(run.experiment.edit("ensemble.member", 2)))
    assert np.array_equal(run.fit.members, members) and not np.array_equal(run.parameters, shown)


def test_boosting_stops_early_at_its_best_round():
    experiment = ensemble(
        "boosting", 60, 60, data={"source": {"name": "moons", "noise": 0.5}, "validation": 0.3}
    )
    changes = {"training.early_stopping.patience": 3, "ensemble.shrinkage": 1.0, "ensemble.steps_each": 200}
    result = playground.train(experiment.edit_all(changes))
    assert result.report["stopped"] == "early_stopping"
    assert result.report["loss"]["validation"] == pytest.approx(result.history["loss.validation"].min())


@pytest.mark.parametrize("settings", [{}, MAPS], ids=["plane", "maps"])
@pytest.mark.parametrize("kind", KINDS)
def test_an_ensemble_is_saved_and_exported_whole(kind, settings, tmp_path):
    run = Run(ensemble(kind, **settings))
    run.advance(2)
    save_work(Work.of(run), tmp_path / "a.playground")
    reopened = open_work(str(tmp_path / "a.playground")).run()
    for each in (run, reopened):
        each.advance(1)
    assert np.array_equal(reopened.fit.members, run.fit.members)
    export(run, "numpy", tmp_path / "a.py")
    exec((tmp_path / "a.py").read_text(encoding="utf-8"), script := {"__name__": "a"})
    points = run.problem.dataset.points[:9]
    assert script["predict"](points) == pytest.approx(run.fit.predict(points), abs=1e-9)


def test_boosted_networks_predict_and_train_in_pytorch(tmp_path):
    pytest.importorskip("torch")
    run = Run(ensemble("boosting"))
    run.advance(4)
    export(run, "torch", tmp_path / "a.py")
    exec((tmp_path / "a.py").read_text(encoding="utf-8"), script := {"__name__": "a"})
    assert script["predict"](POINTS) == pytest.approx(run.fit.predict(POINTS), abs=1e-9)
    rows = script["POINTS"], script["TARGETS"]
    assert script["train"](*rows, 0) == pytest.approx(run.measures().loss["train"])
    assert script["train"](*rows, 20) < run.measures().loss["train"]


def test_what_cannot_work_is_refused_in_words():
    with pytest.raises(InputError, match="200"):
        ensemble("bagging", size=201)
    with pytest.raises(InputError, match="already averages"):
        ensemble("bagging", method="hmc")
    with pytest.raises(InputError, match="limit"):
        Run(ensemble("bagging", size=200, network={"hidden": [{"units": 512}] * 2}))


@pytest.mark.parametrize(
    ("method", "units", "size"),
    [({"name": "bfgs"}, 490, 200), ({"name": "particle_swarm", "population": 1000}, 490, 100)],
)
def test_what_the_methods_of_all_members_would_hold_counts_against_the_limit(method, units, size):
    experiment = Experiment(data={"source": "xor"}, network={"hidden": [{"units": units}]}, method=method)
    with pytest.raises(InputError, match=r"the limit is 4 GB\. Use (\d+) networks or fewer") as refusal:
        Run(experiment.edit("ensemble", {"name": "restarts", "size": size}))
    fitting = int(re.search(r"Use (\d+)", str(refusal.value))[1])
    assert (
        Problem.of(experiment.edit("ensemble", {"name": "restarts", "size": fitting})).graph.parameters > 1900
    )
    assert Problem.of(experiment.edit_all({"method": "adam", "ensemble": {"name": "restarts", "size": size}}))
