import tomllib

import pytest

from playground import Experiment
from playground.experiment import experiment_text
from playground.lessons.files import lesson_text, parse_lesson
from playground.lessons.lesson import STEP_VIEW, Lesson
from playground.view import View


def recorded(*changes):
    """As the editor holds it, with a whole experiment in each step."""
    experiment, steps = Experiment(), []
    for number, change in enumerate(changes):
        experiment = experiment.edit_all(change)
        view = STEP_VIEW.edit_all({"boundary.zoom": 1 + number % 2, "unit.unit": (1, number % 2)})
        steps.append(
            {"title": f"Step {number}", "experiment": experiment, "train": 50 * number, "view": view}
        )
    return Lesson.checked({"title": "Mine", "steps": steps})


def assert_reads_back(lesson):
    again = parse_lesson(lesson_text(lesson))
    assert again.experiments == lesson.experiments
    for step, original in zip(again.steps, lesson.steps, strict=True):
        assert step.edit_all({"experiment": original.experiment, "set": original.set}) == original


def test_six_recorded_steps_hold_only_what_changes():
    lesson = recorded(
        {"data.source": "xor"},
        {"network.hidden.0.units": 7},
        {"method.learning_rate": 0.5},
        {"method.name": "sgd"},
        {"data.source": "moons"},
        {"training.penalty.l2": 0.01},
    )
    text = lesson_text(lesson)
    file = tomllib.loads(text)
    assert [sorted(step["set"]) for step in file["steps"][1:]] == [
        ["network.hidden.0.units"],
        ["method.learning_rate"],
        ["method"],
        ["data.source"],
        ["training.penalty.l2"],
    ]
    assert {key for step in file["steps"] for key in step} == {"title", "train", "view", "set"}
    assert file["experiment"] == tomllib.loads(experiment_text(lesson.experiments[0]))
    assert file["steps"][0] == {"title": "Step 0"}
    assert file["steps"][1]["set"] == {"network.hidden.0.units": 7}
    assert file["steps"][1]["view"] == {"boundary": {"zoom": 2}, "unit": {"unit": [1, 1]}}
    assert_reads_back(lesson)


@pytest.mark.parametrize(
    "change",
    [
        {"data.validation": 0.2, "training.early_stopping": {"patience": 3}},
        {"network.hidden": []},
        {"network.hidden": [{"units": 2}, {"units": 3}, {"units": 4}]},
        {"training.class_weights": {"a.b": 2, "name": 3}},
        {"training.steps": 7},
        {
            "network.hidden": [],
            "network.init.weights": {"0-1": [[1.5, 2]]},
            "network.init.biases": {1: [0.5]},
        },
        {"ensemble.name": "bagging"},
    ],
)
def test_a_change_and_its_undoing_read_back(change):
    there = Experiment().edit_all(change)
    steps = [{"experiment": each} for each in (Experiment(), there, Experiment(), there)]
    assert_reads_back(Lesson.checked({"steps": steps}))


def test_any_text_reads_back():
    text = 'A "quote", $\\sigma$\n\n"""and""" a return\r\n' * 5
    assert_reads_back(recorded({}).edit_all({"steps.0.text": text, "steps.0.notes": text.replace("\r", "")}))


def test_texts_without_a_carriage_return_keep_their_lines():
    lesson = recorded({}).edit("steps.0.text", 'One "line"\nand $\\rho$ another"')
    assert "\nand $" in lesson_text(lesson)
    assert_reads_back(lesson)


def test_questions_and_challenges_read_back():
    exercise = {
        "question": {"text": "Will it fit?", "choices": ["Yes", "No"], "answer": "No"},
        "goals": [{"says": "Fit it", "measure": "error.test", "below": 0.05}],
        "locked": ["data"],
        "hints": ["Wider"],
        "solution": {"network.hidden.0.units": 9},
    }
    assert_reads_back(
        recorded({}, {"seed": 1}).edit_all({f"steps.1.{key}": each for key, each in exercise.items()})
    )


def test_ids_points_and_limits_read_back_even_if_they_are_zero():
    bounds = {"says": "Small", "measure": "links", "below": 9}
    question = {"text": "Which?", "choices": ["A", "B"], "answer": "B", "points": 0}
    goals = [bounds | {"points": points} for points in (0, 0.5, 1)]
    step = {"id": "first", "question": question, "goals": goals, "claims": [bounds], "max_steps": 0}
    lesson = Lesson.checked({"id": "week-1", "secret": "hush", "steps": [step]})
    assert_reads_back(lesson)
    file = tomllib.loads(lesson_text(lesson))
    assert (file["id"], file["secret"], file["steps"][0]["claims"]) == ("week-1", "hush", [bounds])


def test_a_lesson_compares_training_losses_unless_it_names_another_curve():
    lesson = parse_lesson("[[steps]]\npinned = true")
    assert lesson.steps[0].view.compare.curve == "loss.train" and "curve" not in lesson_text(lesson)
    recorded = lesson.edit("steps.0.view", View())
    assert parse_lesson(lesson_text(recorded)).steps[0].view.compare.curve == "loss.held_out"
