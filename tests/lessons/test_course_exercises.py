"""The exercises of the shipped course: there are enough, and none can be passed without understanding."""

import re
from collections import Counter
from functools import partial

import pytest

from playground.analysis.camera import Camera
from playground.analysis.snapshot import Framing
from playground.data.dataset import load_dataset
from playground.lessons.files import course, routes
from playground.lessons.lesson import PIECE, by_path
from playground.lessons.locks import changed_lock
from playground.lessons.measures import measure
from playground.lessons.runs import StepRun
from tests.lessons.reading import SEED, each_lesson, prose, shipped

BY_HAND = ("network.init.weights", "network.init.biases", "network.cut", "network.skip", "data.drawn")
"""What a student sets in the diagram or on the plot."""


def steps_of(listings):
    return [step for listing in listings for step in shipped(listing.name).steps]


def share_with_a_task(steps):
    return sum(bool(step.question or step.goals or step.controls) for step in steps) / len(steps)


def choice_questions(steps):
    return [step.question for step in steps if step.question and step.question.choices]


@pytest.mark.parametrize("route", ["whole", *routes()])
def test_two_steps_in_three_have_a_question_a_challenge_or_a_slider(route):
    assert share_with_a_task(steps_of(course() if route == "whole" else routes()[route].lessons)) >= 2 / 3


@each_lesson
def test_no_lesson_is_mostly_for_paging_through(name):
    assert share_with_a_task(shipped(name).steps) >= 0.6


@each_lesson
def test_each_wrong_choice_has_feedback_of_its_own_that_leaves_a_second_try(name):
    for question in choice_questions(shipped(name).steps):
        wrong = [choice for choice in question.choices if choice != question.answer]
        told = [question.feedback.get(choice, "") for choice in wrong]
        assert len(wrong) >= 2 and all(told) and len(set(told)) == len(told), question.text
        for feedback in told:
            assert not re.search(rf"(?<!\w){re.escape(question.answer)}(?!\w)", prose(feedback), re.I), (
                feedback
            )
            assert not [piece for piece in PIECE.finditer(feedback) if piece[3]], feedback
        assert len(question.answer) <= 1.2 * max(map(len, wrong)) + 3, question.text


GUESSES = {
    "the first": lambda choices: choices[0],
    "the second": lambda choices: choices[1],
    "the last": lambda choices: choices[-1],
    "the longest": partial(max, key=len),
    "the shortest": partial(min, key=len),
}


@pytest.mark.parametrize("route", ["whole", *routes()])
def test_no_rule_of_thumb_guesses_the_answers_much_better_or_worse_than_chance(route):
    questions = choice_questions(steps_of(course() if route == "whole" else routes()[route].lessons))
    chance = sum(1 / len(question.choices) for question in questions)
    right = {
        rule: sum(guess(question.choices) == question.answer for question in questions)
        for rule, guess in GUESSES.items()
    }
    assert all(abs(count - chance) <= max(2, 0.25 * chance) for count in right.values()), (
        f"{chance:.1f} {right}"
    )


def test_no_opening_word_marks_a_choice_as_right_or_wrong():
    offered, right = Counter(), Counter()
    for question in choice_questions(steps_of(course())):
        words = [re.split(r"\W", choice)[0].lower() for choice in question.choices]
        offered.update(word for word in set(words) if words.count(word) == 1)
        right.update(
            [word] if words.count(word := words[question.choices.index(question.answer)]) == 1 else []
        )
    telling = {word: (right[word], count) for word, count in offered.items() if count >= 6}
    assert {word: each for word, each in telling.items() if not 0.12 <= each[0] / each[1] <= 0.6} == {}


def challenges(name):
    return [(index, step) for index, step in enumerate(shipped(name).steps) if step.goals]


each_challenge = pytest.mark.parametrize(
    ("name", "index"), [(each.name, index) for each in course() for index, _ in challenges(each.name)]
)


@each_challenge
def test_a_challenge_has_no_test_rows_to_tune_against(name, index):
    lesson = shipped(name)
    experiment = lesson.experiments[index]
    assert len(load_dataset(experiment.data, experiment.seed).given.test) == 0


@each_challenge
def test_a_challenge_is_solved_with_its_own_sliders_or_in_a_diagram_without_padlocks(name, index):
    lesson = shipped(name)
    step, network = lesson.steps[index], lesson.experiments[index].network
    needed = [path for path in by_path(step.solution) if not path.startswith(BY_HAND)]
    offered = [*step.controls, "training.steps", *["network.hidden"] * ("network" in step.show)]
    assert [path for path in needed if path not in offered] == []
    if "network" in step.show and not needed:
        assert not any(layer.frozen for layer in (*network.hidden, network.output))


@each_challenge
def test_a_challenge_cannot_be_won_by_drawing_new_starts(name, index):
    lesson = shipped(name)
    given = lesson.experiments[index]
    assert changed_lock(given, given.edit("network.init", given.network.init.redrawn()), lesson.locks(index))


@each_challenge
def test_a_challenge_does_not_yield_to_waiting(name, index):
    lesson = shipped(name)
    step, given = lesson.steps[index], lesson.experiments[index]
    given = given if SEED is None else given.edit("seed", SEED)
    assert step.max_steps is not None
    for steps in {step.max_steps * eighths // 8 for eighths in ((8,) if step.at_rest else (0, 1, 2, 4, 8))}:
        snapshot = Camera().take(StepRun(given, steps, index + 1).played(None), Framing(), moving=True)
        assert not all(goal.allows(goal.value(partial(measure, snapshot))) for goal in step.goals), steps
