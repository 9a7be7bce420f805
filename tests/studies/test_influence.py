"""Influence against closed forms, a plain loop, and separate runs."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

import playground
from playground import Experiment, InputError
from playground.data.drawing import add_points, move_point, remove_points
from playground.lessons.measures import check_name
from playground.methods import AnyMethod
from playground.network.halting import Halt, Interrupted
from playground.scripting.result import Result
from playground.settings import kinds
from playground.studies.influence import retraining
from playground.studies.influence.reading import RowInfluences
from playground.studies.influence.replay import Replay
from playground.training.change import Change
from playground.training.run import Run
from tests.loss_cases import LOSS_CASES

SMALL = Experiment(
    data={"source": {"name": "moons", "points": 20}, "scaling": "none"},
    network={"hidden": [{"units": 3, "activation": "tanh"}]},
    method={"name": "adam", "batch_size": 4, "learning_rate": 0.05},
    training={"steps": 5},
)
STOPPING = {"data.validation": 0.2, "training.early_stopping": {"patience": 2}, "training.steps": 60}
KINDS = {
    **{name: SMALL.edit("method", name) for name in kinds(AnyMethod) if name != "perceptron"},
    **LOSS_CASES,
    "perceptron rule": SMALL.edit_all({"network.hidden": [], "method": "perceptron", "training.steps": 40}),
    "batches of one": SMALL.edit("method.batch_size", 1),
    "halved batches": SMALL.edit_all(
        {"data.source.points": 200, "method.batch_size": "all", "network.hidden": [{"units": 90}] * 2}
    ),
    "dropout": SMALL.edit("network.hidden.0.dropout", 0.3),
    "batch normalisation": SMALL.edit("network.hidden.0.norm", "batch"),
    "early stopping": SMALL.edit_all(STOPPING),
    "growing": SMALL.edit_all({"data.growth": {"start": 1, "per_step": 5}, "method": "lbfgs"}),
    **{name: SMALL.edit("ensemble", {"name": name, "size": 3}) for name in ("restarts", "bagging")},
    "boosting": SMALL.edit("ensemble", {"name": "boosting", "size": 3, "steps_each": 4}),
}


def trained(experiment):
    run = Run(experiment)
    run.advance(experiment.training.steps)
    return run


def without(run, row):
    return Replay.of_run(run).without(row, Halt()).members


@pytest.mark.parametrize(
    ("method", "steps", "tolerance"),
    [
        ({"name": "lbfgs", "tolerance": 1e-12}, 100, 1e-6),
        ({"name": "newton"}, 100, 1e-9),
        ({"name": "sgd", "batch_size": "all", "learning_rate": 0.2}, 400, 1e-5),
    ],
)
def test_influence_in_ridge_regression_is_the_closed_form(method, steps, tolerance):
    rng = np.random.default_rng(0)
    x, strength, point = rng.normal(size=(16, 3)), 0.1, np.array([0.5, -1, 2])
    y = x @ [[1, 0], [-2, 1], [0.5, 3]] + rng.normal(size=(16, 2))
    settings = {"data.scaling": "none", "data.scale_targets": False, "data.test": 0.25, "data.validation": 0}
    settings |= {"network.hidden": [], "method": method, "training": {"steps": steps}}
    result = playground.train(
        playground.from_data(x, y, task="regression").edit_all(settings | {"training.penalty.l2": strength})
    )
    design, y = np.column_stack([x, np.ones(16)])[result.training_rows], y[result.training_rows]
    inverse = np.linalg.inv(design.T @ design + len(y) * strength * np.diag([1, 1, 1, 0]))
    residuals, leverage = y - design @ inverse @ design.T @ y, np.diag(design @ inverse @ design.T)
    expected = (design @ inverse @ np.append(point, 1) / (1 - leverage))[:, None] * residuals
    assert len(y) == 12 and result.influence(point) == pytest.approx(expected, abs=tolerance)


def split_mix(key, counter):
    z = (key + (counter + 1) * 0x9E3779B97F4A7C15) % 2**64
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        z = (z ^ z >> shift) * factor % 2**64
    return z ^ z >> 31


def shuffled(seed, epoch, count):
    key, order = split_mix(split_mix(seed, epoch), count), []
    for row in range(count):
        place = (split_mix(key, row) >> 32) * (row + 1) >> 32
        order.append(row)
        order[row], order[place] = order[place], row
    return order


@pytest.mark.parametrize(("size", "second_class", "activity"), [(1, 1, 0), (4, 3, 0.05)])
def test_influence_with_minibatches_is_that_of_a_plain_loop(size, second_class, activity):
    changes = {"method": {"name": "sgd", "batch_size": size, "learning_rate": 0.1, "momentum": 0.5}}
    changes |= {"training.penalty.l2": 0.01, "network.hidden.0.activity_penalty.l2": activity}
    experiment = SMALL.edit_all(changes | ({"training.class_weights": {"1": 3}} if activity else {}))
    start, point = Run(experiment), np.array([0.3, 0.2])
    dataset, first = start.problem.dataset, Result(start)
    x, y = dataset.points[dataset.train], dataset.targets[dataset.train]

    def prediction(weights):
        parts = [first.weights[0, 1], first.biases[1], first.weights[1, 2][:, 0], first.biases[2]]
        speeds = [0] * 4
        for epoch in range(5):
            order = shuffled(start.state.step.seed, epoch, len(x))
            for rows in (order[at : at + size] for at in range(0, len(x), size)):
                (a, a0, b, b0), share = parts, weights[rows] / len(rows)
                z = np.tanh(x[rows] @ a + a0)
                error = (expit(z @ b + b0) - y[rows]) * np.where(y[rows], second_class, 1) * share
                back = (np.outer(error, b) + 2 * activity * z * share[:, None]) * (1 - z * z)
                slopes = [x[rows].T @ back + 0.02 * a, back.sum(axis=0), error @ z + 0.02 * b, error.sum()]
                speeds = [0.5 * speed + slope for speed, slope in zip(speeds, slopes, strict=True)]
                parts = [part - 0.1 * speed for part, speed in zip(parts, speeds, strict=True)]
        return expit(np.tanh(point @ parts[0] + parts[1]) @ parts[2] + parts[3])

    expected = np.array([prediction(np.ones(len(x))) - prediction(1 - row) for row in np.eye(len(x))])
    assert playground.train(experiment).influence(point) == pytest.approx(expected * [-1, 1], abs=2e-6)


@pytest.mark.parametrize("kind", KINDS)
def test_a_row_of_weight_0_teaches_nothing_and_weight_1_changes_no_bit(kind):
    run = trained(KINDS[kind].edit("data.scale_targets", False))
    dataset = run.problem.dataset
    assert np.array_equal(without(run, int(dataset.test[0])), run.fit.members)
    row, members = next(
        (row, members)
        for row in dataset.arrivals.tolist()
        if not np.array_equal(members := without(run, row), run.fit.members)
    )
    targets = dataset.targets.copy()
    targets[row] = (targets[row] + 1) % len(dataset.classes) if dataset.classes else 1e200
    problem = replace(run.problem, dataset=replace(dataset, targets=targets))
    other = replace(Replay.of_run(run), fit=replace(run.fit, problem=problem))
    assert np.array_equal(other.without(row, Halt()).members, members)
    assert other.problems[0].dataset.targets is targets


def test_a_planted_wrong_label_matters_most_at_its_own_place():
    data = {"source": {"name": "moons", "points": 60, "noise": 0.1}, "drawn": {"added": [[-0.9, 0.45, 1]]}}
    result = playground.train(Experiment(data=data, method={"learning_rate": 0.03}, training={"steps": 400}))
    influence = result.influence([-0.9, 0.45])[:, 1]
    assert influence.argmax() == len(influence) - 1 and influence[-1] > 0.3


def test_live_edits_are_made_in_each_repeat_and_a_drawn_point_is_followed_through_them():
    """With the summed loss and one batch, weight 0 is the same as never having had the row."""
    method = {"name": "sgd", "batch_size": "all", "learning_rate": 0.02}

    def played(has_point):
        run = trained(SMALL.edit_all({"method": method, "training.reduction": "sum"}))

        def draw(how, *arguments):
            run.change(
                Change(run.experiment.edit("data", how(run.experiment.data, run.problem.dataset, *arguments)))
            )
            run.advance(3)

        count = 1 + has_point
        draw(add_points, [[1, 1], [0, 1]][:count], [0, 1][:count])
        draw(move_point, 21, [0.5, 0.9]) if has_point else run.advance(3)
        draw(remove_points, [0, 20])
        run.change(Change(run.experiment.edit("method.learning_rate", 0.05)))
        run.advance(4)
        return run

    run, point = played(True), [0.4, 0.8]
    expected = Result(run).predict(point) - Result(played(False)).predict(point)
    assert abs(expected[0, 0]) > 0.05
    assert Result(run).influence(point)[-1] == pytest.approx(expected[0], abs=1e-6)
    run.rewind(3)
    start = SMALL.edit_all({"method": method, "training.reduction": "sum", "training.steps": 3})
    assert np.array_equal(Result(run).influence(point), playground.train(start).influence(point))


def test_each_repeat_stops_early_by_itself():
    experiment = SMALL.edit_all(STOPPING | {"method.batch_size": "all", "training.reduction": "sum"})
    result, point = playground.train(experiment), [0.4, 0.3]
    rows = result.training_rows.tolist()
    others = [playground.train(experiment.edit("data.drawn.removed", [row])) for row in rows]
    steps = [other.report["steps"] for other in others]
    assert result.report["stopped"] == "early_stopping" and result.report["steps"] < max(steps)
    expected = np.concatenate([result.predict(point) - other.predict(point) for other in others])
    assert result.influence(point) == pytest.approx(expected, abs=1e-5)


def test_in_bagging_every_copy_of_the_row_has_weight_0():
    changes = {"method.batch_size": "all", "ensemble": {"name": "bagging", "size": 1}, "network.hidden": []}
    run = trained(SMALL.edit_all(changes))
    drawn, influence = run.learner.members[0].setup.rows, Result(run).influence([0, 0])[:, 0]
    assert len(set(drawn)) < len(drawn)
    assert np.array_equal(influence != 0, np.isin(run.problem.dataset.train, drawn))


def test_saved_work_has_the_same_influence_and_the_networks_are_trained_once(tmp_path, monkeypatch):
    result = playground.train(SMALL)
    result.save(tmp_path / "work.playground")
    influence = result.influence([0, 1])
    assert np.array_equal(playground.load_result(tmp_path / "work.playground").influence([0, 1]), influence)
    monkeypatch.delattr(Replay, "without")
    names = result._run.problem.dataset.input_names
    assert np.array_equal(result.influence(dict(zip(names[::-1], (1, 0), strict=True))), influence)
    assert not np.array_equal(result.influence([[1, 0]]), influence)


def test_a_repeat_that_diverges_gives_nan():
    """Two large targets cancel in one batch. Either alone takes a step beyond what float32 holds."""
    source = {"name": "table", "text": "x,y\n1,1e20\n1,-1e20\n0,0", "task": "regression"}
    experiment = Experiment(
        data={"source": source, "scaling": "none", "test": 0},
        network={"hidden": [], "init": "zero"},
        method={"name": "sgd", "learning_rate": 1e20},
        training={"steps": 1},
    )
    assert np.isnan(playground.train(experiment).influence(1)[:, 0]).tolist() == [True, True, False]


def test_what_cannot_be_repeated_is_refused(monkeypatch):
    run = trained(SMALL)
    replay, result = Replay.of_run(run), Result(run)
    with pytest.raises(InputError, match="at one point, and these are 2"):
        result.influence([[0, 1], [1, 0]])
    with pytest.raises(InputError, match="start of this run was not saved"):
        retraining.retrain(replace(replay, first=run.state))
    with pytest.raises(InputError, match="gives other weights"):
        retraining.retrain(replace(replay, fit=replace(run.fit, members=run.fit.members + 0.1)))
    assert retraining.retrain(replace(replay, fit=replace(run.fit, members=run.fit.members + 1e-7))).without
    steep = SMALL.edit_all({"data.source": "sine", "method": {"name": "sgd", "learning_rate": 1e9}})
    with pytest.raises(InputError, match="diverged"):
        playground.train(steep).influence(0.5)
    halt = Halt()
    with pytest.raises(Interrupted):
        retraining.retrain(replay, halt, lambda done: halt.set())
    monkeypatch.setattr(retraining, "MOST_WORK", 14 * 5 * replay.work / 2)
    with pytest.raises(InputError, match="14 times is 2 times the limit"):
        retraining.retrain_within_limits(replay)
    monkeypatch.setattr(retraining, "MOST_WEIGHTS", 100)
    with pytest.raises(InputError, match="182 weights here"):
        result.influence([0, 1])


def test_a_run_is_erratic_only_if_no_row_stands_out():
    noise, rows = np.random.default_rng(0).uniform(-0.1, 0.1, 60), np.arange(60)
    assert RowInfluences(rows, 0, noise, 0 * noise).is_erratic
    assert not RowInfluences(rows, 0, noise + (rows == 7), 0 * noise).is_erratic


def test_a_lesson_names_a_row_from_1_or_a_known_measure_of_influence():
    check_name("influence.1")
    for name in ("influence.0", "influence.most"):
        with pytest.raises(ValueError, match="write a row from 1"):
            check_name(name)


def test_rows_are_named_by_their_place_in_the_table_whatever_was_left_out_or_erased(tmp_path):
    cells = [f"{'' if x in (2, 7) else x},{x + 100 * (x == 15)}" for x in range(20)]
    (path := tmp_path / "gaps.csv").write_text("\n".join(["x,y", *cells]))
    source = {"name": "file", "path": str(path), "target": "y", "task": "regression"}
    data = {"source": source, "test": 0, "drawn": {"removed": [0], "added": [[3, 3]]}}
    result = playground.train(Experiment(data=data, network={"hidden": []}, method="lbfgs"))
    result.save(tmp_path / "gaps.playground")
    path.unlink()
    for each in (result, playground.load_result(tmp_path / "gaps.playground")):
        strongest, dataset = abs(each.influence([15])[:, 0]).argmax(), each._run.problem.dataset
        assert each.training_rows[strongest] == 15 and each.training_rows[-1] == 20
        assert dataset.row_number(strongest) == 17  # As in a spreadsheet, under the header.
    with pytest.raises(InputError, match="no prediction"):
        result.influence([np.nan])
