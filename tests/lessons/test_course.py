"""The shipped course. COURSE_SEED plays it with that seed in place of the lessons' own."""

import math
import re
from functools import partial
from importlib.resources import files

from playground.cli import main
from playground.lessons.exercises import setting_at
from playground.lessons.files import course, is_lesson, load_lesson, routes
from playground.lessons.lesson import PIECE
from playground.lessons.playing import Rehearsal
from tests.lessons.reading import SEED, each_lesson

RELEASED = """
    01-features 02-weights 03-approximation 04-pursuit 05-depth 06-softmax 07-cross-entropy 08-losses
    09-backpropagation 10-learning-rate 11-batches 12-adam 13-curvature 14-minima 15-search 16-vanishing
    17-dying-relu 18-scaling 19-growing 20-early-stopping 21-weight-decay 22-penalties 23-dropout 24-averaging
    25-bayes 26-trees 27-digits
"""
SPOILERS = {
    ("double-descent", 2): [{"data.source.noise": 1, "training.penalty.l2": 0.3}],
    ("activations", 2): [{"network.init.biases": {1: [-9, -9, -9]}}],
    ("activations", 3): [{"network.hidden.0.activation": "tanh"}],
    ("pursuit", 2): [{"data.source.name": "bumps"}],
    ("identification", 1): [{"network.init": "zero"}],
    ("learning-rate", 3): [{"data.source.stretch": 1}],
    ("backpropagation", 3): [{"training.loss": "absolute"}],
    ("backpropagation", 6): [{"network.init.biases": {1: [-1, 0]}}],
    ("adam", 5): [
        {"network.init.weights": {"0-1": [[1.2]], "1-2": [[1]]}, "network.init.biases": {1: [0.6], 2: [0]}}
    ],
    ("minima", 3): [{"network.init.biases": {1: [0], 2: [3]}}],
    ("scaling", 2): [
        {
            "data.scaling": "standardize",
            "data.source": {"name": "blobs"},
            "method": {"name": "adam", "batch_size": 1},
            "network.hidden": [],
            "network.init": "zero",
        }
    ],
    ("residuals", 4): [{"network.hidden": [{"units": 8}] * 2, "network.init.scale": 2}],
    ("bias-variance", 3): [{"data.source.rule": "x1", "training.steps": 500}, {"data.source.noise": 0.01}],
    ("weight-decay", 3): [{"data.source.noise": 10, "training.steps": 200}],
    ("weight-decay", 4): [
        {"training.penalty.l2": 0, "data.source.noise": 0.5, "seed": 1},
        {"training.penalty.l2": 1},
    ],
    ("double-descent", 1): [{"data.source.noise": 3}],
    ("averaging", 2): [{"network.hidden": [], "data.source": {"name": "blobs"}, "network.init.scale": 1}],
    ("bayes", 4): [{"data.scaling": "none", "data.source.stretch": 100}],
    ("fooling", 2): [{"network.hidden.0.activation": "step"}],
    ("fooling", 3): [{"network.hidden.0.activation": "step"}],
    ("fooling", 4): [{"network.hidden": [{"units": 32, "activation": "step"}], "training.steps": 5}],
    ("rare-classes", 4): [{"data.features": ["x1"]}],
}
"""By lesson and step, edits under which the step's lesson is false, where no other step supplies them."""


def subject(name):
    return name.partition("-")[2]


def spoiled(name, rehearsal, number):
    """Ways to measure what is not this step: the other steps, a spoiler, or this one barely trained."""
    lesson = rehearsal.lesson
    step = lesson.steps[number]
    for other, rival in enumerate(lesson.steps):
        if other != number and bool(rival.study) == bool(step.study):
            yield partial(rehearsal.value, step=other)
    barely = [{"training.steps": 1}] if step.train else []
    for edits in (*SPOILERS.get((subject(name), number + 1), ()), *barely):
        train = edits.get("training.steps", step.train)
        changed = step.edit_all({"experiment": lesson.experiments[number].edit_all(edits), "train": train})
        steps = [*lesson.steps[:number], changed.edit("set", {}), *lesson.steps[number + 1 :]]
        own = Rehearsal(type(lesson)(experiment=lesson.experiment, steps=steps))
        yield lambda reference, own=own: (rehearsal if ":" in reference else own).value(reference, number)


def test_the_course_has_53_lessons_in_order_each_with_a_picture():
    assert [listing.number for listing in course()] == list(range(1, 54))
    pictures = {file.name for file in (files("playground.resources") / "lessons").iterdir()}
    assert {name for name in pictures if name.endswith(".png")} == {f"{each.name}.png" for each in course()}


@each_lesson
def test_every_claim_is_true_and_could_be_false_and_every_quoted_number_exists(name):
    from playground.gui.formula import typeset

    lesson = load_lesson(name)
    rehearsal = Rehearsal(lesson, SEED)
    verdicts = list(rehearsal.verdicts())
    assert verdicts and [str(verdict) for verdict in verdicts if not verdict.holds] == []
    unfailing = []
    for number, (step, experiment) in enumerate(zip(lesson.steps, lesson.experiments, strict=True)):
        assert all(math.isfinite(rehearsal.value(reference, number)) for reference in step.references)
        assert all(
            typeset(match[1], "#000000") for match in PIECE.finditer("\n".join(step.texts)) if match[1]
        )
        assert all(setting_at(experiment, path) is not ... for path in step.controls)
        standing = list(step.claims) if SEED is None else []  # The spoilers are for the lessons' own seeds.
        for measured in spoiled(name, rehearsal, number) if standing else ():
            values = [(claim, claim.value(measured)) for claim in standing]
            if not (
                standing := [claim for claim, value in values if math.isnan(value) or claim.allows(value)]
            ):
                break
        unfailing += [f"step {number + 1}: {claim.says}" for claim in standing]
    assert unfailing == []


@each_lesson
def test_a_lesson_opens_with_a_question_sets_a_task_and_ends_with_a_sentence_to_remember(name):
    lesson = load_lesson(name)
    assert lesson.steps[0].title.endswith("?") and lesson.has_exercises
    assert [bool(step.remember) for step in lesson.steps] == [False] * (len(lesson.steps) - 1) + [True]
    for step in lesson.steps:
        assert len(re.sub(r"\$[^$]*\$|\]\([^)]*\)", "", step.text).split()) <= 50, step.title
        assert not step.goals or ({"data", "data.source"} & {*step.locked} and step.hints), step.title
        if step.question and not step.train and not step.study:
            assert step.question.beside, f"{step.title} needs no training, so its picture is the answer"


def test_there_are_at_least_12_challenges():
    assert sum(bool(step.goals) for each in course() for step in load_lesson(each.name).steps) >= 12


def test_the_names_of_the_first_release_still_open_their_lessons(capsys):
    names = RELEASED.split()
    assert len(names) == 27 and all(map(is_lesson, names)) and main(["lessons", *names]) == 0
    titles = {subject(listing.name): listing.title for listing in course()}
    printed = [line.split(maxsplit=1) for line in capsys.readouterr().out.splitlines()]
    assert printed == [[name, titles[subject(name)]] for name in names]


def test_three_routes_keep_the_order_of_the_course_and_between_them_cover_it():
    assert list(routes()) == ["hour", "statistics", "deep-learning"]
    for route in routes().values():
        assert route.lessons[0] == course()[0]
        assert list(route.lessons) == [listing for listing in course() if listing in route.lessons]
    assert {listing for route in routes().values() for listing in route.lessons} == set(course())


def test_the_command_lists_a_route_and_names_the_routes_when_given_another(capsys):
    assert main(["lessons", "--route", "hour"]) == 0
    printed = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert printed == [listing.name for listing in routes()["hour"].lessons]
    assert main(["lessons", "--route", "day"]) != 0
    assert "hour, statistics, deep-learning" in capsys.readouterr().err
