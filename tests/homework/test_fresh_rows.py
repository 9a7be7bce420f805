import re
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from scipy.stats import binom

from playground.analysis.camera import Camera
from playground.analysis.snapshot import Framing
from playground.data.dataset import load_dataset
from playground.experiment import Experiment
from playground.homework.fresh_rows import Fresh, doubt, from_table, generated
from playground.homework.review import review
from playground.homework.withheld import fresh_for, withhold
from playground.lessons.exercises import Goal
from playground.lessons.files import parse_lesson
from playground.lessons.lesson import Lesson
from playground.lessons.measures import measure
from playground.training.run import Run
from tests.homework.circle import LESSON, copy_of, handed_in, marked, trained
from tests.homework.tables import GOAL, noisy_table, on_table

NOISY = {"data.source": {"name": "moons", "points": 300, "noise": 0.35}, "network.hidden": [{"units": 4}]}

SCREENING = """
[experiment]
data = { source = { name = "formula", rule = "x1 + x2 > 2", points = 30000, noise = 0.5 }, test = 0.8 }
network.hidden = []
method = { name = "lbfgs" }

[[steps]]
controls = ["training.threshold"]
train = 50
goals = [
  { says = "Catch over 85%", measure = "hits", above = 0.85 },
  { says = "False alarms under 27%", measure = "false_alarms", below = 0.27 },
]
"""

FORK = {
    "data.source": "fork",
    "training.loss": "normal",
    "training.components": 2,
    "data.scale_targets": True,
}


def pictured(edits, steps=60):
    run = Run(Experiment().edit_all(edits))
    run.advance(steps)
    return Camera().take(run, Framing())


def rows_of(snapshot, role):
    dataset = snapshot.problem.dataset
    return Fresh(dataset.points[getattr(dataset, role)], dataset.targets[getattr(dataset, role)])


@pytest.mark.parametrize(
    ("edits", "name"),
    [
        *(
            (NOISY, name)
            for name in ("error.test", "accuracy.test", "loss.test", "brier", "auc", "hits", "false_alarms")
        ),
        ({"data.source": {"name": "blobs", "classes": 3, "noise": 0.5}}, "loss.test"),
        *(
            ({"data.source": "sine", "data.scale_targets": True}, name)
            for name in ("error.test", "loss.test")
        ),
        *((NOISY | {"training.loss": "hinge"}, name) for name in ("loss.test", "error.test", "auc")),
        ({"data.source": "counts", "training.loss": "poisson", "data.scale_targets": True}, "error.test"),
        ({"data.source": "fan", "training.loss": "quantile", "training.quantile": 0.8}, "below_curve.test"),
        *((FORK, name) for name in ("loss.test", "inside_band", "inside_band.test")),
    ],
)
def test_a_measure_on_fresh_rows_is_the_windows_measure(edits, name):
    snapshot = pictured(edits)
    found = doubt(Goal(says="", measure=name, below=-100), snapshot, lambda: rows_of(snapshot, "test"))
    assert found.value == pytest.approx(measure(snapshot, name), rel=1e-6)


@pytest.mark.parametrize("flipped", [400, 600, 800])
def test_the_chance_of_an_error_rate_is_the_binomial_one(flipped):
    snapshot = pictured(NOISY)
    points, targets = generated(snapshot.problem.experiment.data.source, 1, 90)
    fresh = Fresh(
        points, np.where(np.random.default_rng(0).permutation(4000) < flipped, 1 - targets, targets)
    )
    error, count = measure(snapshot, "error.test"), len(snapshot.problem.dataset.test)
    rate = np.mean(snapshot.fit.predict(points).argmax(axis=1) != fresh.targets)
    expected = binom.cdf(round(error * count), count, rate)
    for goal in (
        Goal(says="", measure="error.test", below=rate - 1e-9),
        Goal(says="", measure="accuracy.test", above=1 - rate + 1e-9),
    ):
        assert rate > error
        assert doubt(goal, snapshot, lambda: fresh).chance == pytest.approx(
            expected, abs=4 * np.sqrt(expected / 1e4)
        )


def test_goals_that_fresh_rows_meet_or_cannot_judge_are_not_doubted():
    snapshot = pictured(NOISY)
    fresh = generated(snapshot.problem.experiment.data.source, 1, 90)
    for name in ("error.test", "error.train", "parameters"):
        goal = Goal(says="", measure=name, below=0.9 if name == "error.test" else 0)
        assert doubt(goal, snapshot, lambda: fresh) is None


def test_a_tick_on_few_rare_rows_earns_its_points_whatever_the_fresh_rows():
    lesson, index = parse_lesson(SCREENING), 0
    run = Run(lesson.solved(index).edit("training.threshold", 0.038))
    run.advance(lesson.steps_to_solve(index))
    marks = [marked(lesson, handed_in(run, lesson, index, answers={}), seed) for seed in range(4)]
    assert {sum(mark.points) for mark in marks} == {2}
    assert any("on fresh rows" in each.found for mark in marks for each in mark.earned)


def test_an_honest_tick_is_seldom_doubted_although_a_table_withholds_few_rows():
    chances = []
    for seed in range(100):
        withheld = withhold(on_table(noisy_table(300, seed), GOAL))
        own = withheld.lesson.experiments[0]
        network = Camera().take(trained({}, withheld.lesson, 0, 50), Framing(), moving=True)
        goal = Goal(says="", measure="error.test", below=network.measures.error["test"] + 1e-6)
        found = doubt(goal, network, partial(fresh_for, own, network, 0, withheld))
        chances += [found.chance] if found else []
    assert len(chances) > 30 and sum(chance < 0.01 for chance in chances) <= 2


def memorising(lesson):
    """A run whose weights were trained on the test rows."""
    edits = {"network.hidden": [{"units": 32}, {"units": 32}], "method.learning_rate": 0.01}
    experiment = lesson.experiments[0].edit_all(edits)
    dataset = load_dataset(experiment.data, experiment.seed)
    unscaled = experiment.edit("data.scaling", "none")
    cheat, run = (
        Run(unscaled, dataset=replace(dataset, train=dataset.test, arrivals=dataset.test)),
        Run(unscaled),
    )
    cheat.advance(2500)
    run.restore(replace(run.state, parameters=cheat.state.parameters))
    assert run.measures().error["test"] < 0.03
    return run


@pytest.mark.parametrize("own_table", [False, True])
def test_weights_trained_on_the_test_rows_lose_to_honest_ones(own_table):
    lesson = on_table(noisy_table(400), GOAL)
    if not own_table:
        source = {"name": "moons", "noise": 0.5}
        lesson = lesson.edit_all({"experiment.data.source": source, "steps.0.goals.0.below": 0.25})
    copy = copy_of(lesson)
    honest, cheat = (
        marked(lesson, handed_in(run, copy, 0, answers={}))
        for run in (trained({}, copy, 0), memorising(copy))
    )
    assert (honest.points, honest.flags, cheat.points) == ([1], [], [0])
    assert "chance under 1%" in cheat.flags[0]


def test_a_correction_of_the_table_costs_no_tick_and_an_unchanged_table_is_measured():
    small = {"says": "Tiny", "measure": "parameters", "below": 2}
    lesson = on_table(table := noisy_table(400), GOAL | {"goals": [*GOAL["goals"], small]})
    copy = copy_of(lesson)
    hand_in = review(copy, handed_in(trained({}, copy, 0), copy, 0, answers={})).hand_in
    renamed = lesson.edit("experiment.data.source.text", table.replace(",p", ",z"))
    mark = marked(renamed, hand_in)
    assert mark.points == [1, 0] and "not measured again" in mark.flags[-1]
    claiming = hand_in.edit("solutions", {1: hand_in.solutions[1].edit("ticks", [True, True])})
    assert marked(lesson, claiming).points == [1, 0]
    other_digest = claiming.edit("sheet", re.sub("[0-9a-f]{64}", "0", claiming.sheet))
    assert marked(lesson, other_digest).points == [1, 0]


def test_fresh_rows_follow_from_the_secret_or_the_seed_and_are_never_the_students_own():
    lesson = LESSON.edit(
        "steps.2.goals", [{"says": "Close", "measure": "loss.test", "over": "loss.train", "above": 0}]
    )
    run = trained({"network.hidden.0.units": 5})
    ratio = run.measures().loss["test"] / run.measures().loss["train"]
    lesson = lesson.edit_all({"steps.2.goals.0.above": ratio - 1e-6, "steps.2.goals.0.below": ratio + 1e-6})

    def found(secret, seed=None):
        return marked(lesson.edit("secret", secret), handed_in(run, lesson), seed).earned[2].found

    assert found("") == found("") != found("a") == found("a") != found("b")
    assert found("a", 0) == found("b", 0) != found("a", 1)


def test_withheld_rows_are_coded_as_the_students_table_is():
    lines = noisy_table(80).splitlines()
    cells = ["town", *(f"t{place // 2}" if place % 9 else "" for place in range(80))]
    gapped = [line if place % 7 != 3 else "," + line.partition(",")[2] for place, line in enumerate(lines)]
    cells[41:43] = ["a-rare", "t20"]
    text = "\n".join(f"{line},{cell}" for line, cell in zip(gapped, cells, strict=True))
    source = {"name": "table", "text": text, "inputs": ["u", "town"], "target": "kind", "missing": "fill"}
    withheld = withhold(Lesson.checked({"experiment": {"data": {"source": source}}, "steps": [GOAL]}))
    own = withheld.lesson.experiments[0]
    dataset, (rows, chosen) = load_dataset(own.data, own.seed), withheld.rows(own)
    points, targets = from_table(rows, chosen, dataset)
    towns = [rows.categories[1][int(code)] for code in rows.points[chosen, 1]]
    known = dataset.categories[1]
    assert points[:, 1].tolist() == [known.index(town) if town in known else -1 for town in towns]
    assert -1 in points[:, 1] and np.isnan(rows.points[chosen]).any() and np.isfinite(points).all()
    assert [dataset.classes[code] for code in targets] == [
        rows.classes[code] for code in rows.targets[chosen]
    ]
