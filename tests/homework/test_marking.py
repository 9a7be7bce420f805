import json

import numpy as np
import pytest

from playground import InputError
from playground.exchange.saved import save_work
from playground.exchange.work import Work
from playground.homework.hand_in import fingerprint
from playground.homework.marking import Marker
from playground.lessons.files import course, load_lesson, parse_lesson
from playground.lessons.playing import Rehearsal
from playground.training.run import Run
from tests.homework.circle import LESSON, TEXT, copy_of, handed_in, marked, trained

FIVE = {"network.hidden.0.units": 5}
UNLOCKED = TEXT.replace('locked = ["data", "seed"]', "")
WITH_IDS = 'id = "week-1"\nsecret = "s"\n' + "".join(
    f'[[steps]]\nid = "step-{place}"{part}' if place else part
    for place, part in enumerate(TEXT.split("[[steps]]"))
)


@pytest.fixture(scope="module")
def five():
    return trained(FIVE)


def changed(text, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return parse_lesson(text)


def as_released(hand_in, lesson=LESSON):
    """The same hand-in as format 1 had it."""
    keys = hand_in.model_dump(mode="json", include={"name", "answers", "solutions"})
    for solution in keys["solutions"].values():
        for key in solution.keys() - {"experiment", "parameters"}:
            del solution[key]
    return json.dumps(keys | {"format": 1, "lesson": fingerprint(lesson)}).encode()


def points(lesson, content):
    mark = Marker(lesson).mark(content)
    return [each.points for each in mark.earned], mark


def test_each_part_earns_the_points_that_the_lecturer_chose(five):
    lesson = changed(
        TEXT,
        'answer = "No"',
        'answer = "No", points = 0',
        "0.08 }",
        "0.08, points = 2.5 }",
        "= 30 }",
        "= 9 }",
    )
    mark = marked(lesson, handed_in(five, copy_of(lesson), name=" Student\nOne ", student="s1@example.org"))
    assert (mark.points, Marker(lesson).out_of) == ([0, 1, 2.5, 0], 4.5)
    assert [each.met for each in mark.earned] == [True, True, True, False]
    assert (mark.name, mark.student, mark.flags, mark.problems) == ("Student One", "s1@example.org", [], [])


def test_a_file_that_is_damaged_scored_or_newer_earns_nothing(five):
    good = handed_in(five).model_dump(mode="json")
    for content, words in (
        (json.dumps(good)[:-40], "damaged"),
        (json.dumps(good | {"score": 4}), "damaged"),
        (json.dumps(good | {"sheet": "[1"}), "damaged"),
        (json.dumps(good | {"sheet": '{"steps": [{"id": {"#table": 3}}]}'}), "damaged"),
        (json.dumps(good | {"format": 3}), "newer"),
        ("PK and no zip", "damaged"),
    ):
        earned, mark = points(LESSON, content.encode())
        assert earned == [0] * 4 and words in mark.problems[0]


@pytest.mark.parametrize(
    "edits",
    [
        {"data.source": "blobs"},
        {"data.source.noise": 0},
        {"data.test": 0.02},
        {"data.validation": 0.2},
        {"data.drawn.removed": [1, 2]},
        {"seed": 3},
    ],
)
def test_a_challenge_locks_its_data_and_split_unasked_and_a_problem_voids_only_its_step(edits):
    lesson = parse_lesson(UNLOCKED)
    for given in (lesson, copy_of(lesson)):
        mark = marked(lesson, handed_in(trained(FIVE | edits), given))
        assert mark.points == [1, 1, 0, 0] and mark.problems[0].startswith("Step 3: The locked setting")


@pytest.mark.parametrize(
    "offer",
    [
        ('controls = ["network', 'controls = ["data.source.noise", "network'),
        ("= 5 }", '= 5, "data.source.noise" = 0 }'),
    ],
)
def test_a_slider_or_a_solution_frees_only_the_setting_that_it_changes(offer):
    lesson = changed(UNLOCKED, *offer)
    for given in (lesson, copy_of(lesson)):
        assert marked(lesson, handed_in(trained(FIVE | {"data.source.noise": 0.01}), given)).points[2] == 1
        for edits in ({"data.source": "blobs"}, {"data.source.points": 20}):
            assert marked(lesson, handed_in(trained(FIVE | edits), given)).problems


def test_a_goal_on_the_loss_is_not_met_by_choosing_another_loss():
    lesson = changed(TEXT, '"error.test", below = 0.08', '"loss.test", below = 0.3')
    for edits in ({"training.loss": "squared"}, {"network.output.function": "identity"}):
        run = trained(edits)
        assert run.measures().loss["test"] < 0.3 and not marked(LESSON, handed_in(run)).problems
        assert marked(lesson, handed_in(run, copy_of(lesson))).points[2] == 0


def test_a_network_that_trained_beyond_the_limit_earns_nothing(five, tmp_path):
    lesson = changed(TEXT, "hints =", "max_steps = 200\nhints =")
    assert marked(lesson, handed_in(five, copy_of(lesson))).points[2:] == [1, 1]
    long = trained(FIVE, steps=201)
    save_work(Work.of(long), path := tmp_path / "a.playground")
    for mark in (marked(lesson, handed_in(long, copy_of(lesson))), points(lesson, path.read_bytes())[1]):
        assert mark.problems == ["Step 3: It was trained for 201 epochs, and the limit is 200."]
    with pytest.raises(InputError, match="its limit is 50"):
        changed(TEXT, "hints =", "max_steps = 50\nhints =")


def test_saved_work_answers_the_last_challenge(five, tmp_path):
    save_work(Work.of(five), path := tmp_path / "a.playground")
    assert points(LESSON, path.read_bytes())[0] == [0, 0, 1, 1]
    save_work(Work.of(trained(FIVE | {"seed": 1})), path)
    assert "locked setting seed" in points(LESSON, path.read_bytes())[1].problems[0]


TYPOS = (
    *("Fencing in a circle", "Fencing in a ring", "Your turn", "Over to you", "One unit", "A unit"),
    *('"No"', '"No."', "one unit do?", "1 unit do?", "At most 8%", "Under 8%", "Three or more", "Four"),
)


@pytest.mark.parametrize("set_as_homework", [False, True])
def test_correcting_words_changes_no_mark_and_with_ids_raises_no_flag(five, set_as_homework):
    for text, flagged in ((WITH_IDS, False), (TEXT, True)):
        lesson = parse_lesson(text)
        given = copy_of(lesson) if set_as_homework else lesson
        for answer, first in (("No", 1), ("Yes", 0)):
            mark = marked(changed(text, *TYPOS), handed_in(five, given, answers={1: answer, 2: 0.35}))
            assert (mark.points, mark.problems, bool(mark.flags)) == ([first, 1, 1, 1], [], flagged)


@pytest.mark.parametrize("text", [WITH_IDS, TEXT])
def test_steps_choices_and_goals_are_found_after_they_have_moved(five, text):
    lesson = changed(text, "= 30 }", "= 9 }")
    hand_in, (first, second, third) = handed_in(five, copy_of(lesson)), lesson.steps
    first = first.edit("question.choices", ["Perhaps", "No", "Yes"])
    added = {"question": {"text": "New?", "choices": ["No", "Yes"], "answer": "No"}}
    moved = lesson.edit(
        "steps", [{"title": "Welcome"}, third.edit("goals", third.goals[::-1]), added, second, first]
    )
    mark = marked(moved, hand_in)
    assert mark.points == [0, 1, 0, 1, 1] and not mark.problems
    assert "Step 3: The student's lesson did not have this exercise." in mark.flags


@pytest.mark.parametrize(
    ("old", "new", "order"),
    [
        (["Yes", "No, a lien", "With luck"], ["No, a line.", "Yes.", "With luck."], [1, 0, 2]),
        (["Age", "Town", "Visit"], ["The town", "The visit", "The age"], [2, 0, 1]),
        (["Yes", "No", "Perhaps"], ["It cannot", "Yes", "Perhaps"], [1, 0, 2]),
        (["0.1", "0.01", "0.001"], ["0.2", "0.02", "0.002"], [0, 1, 2]),
        (["It rises", "It falls", "Yes, it will"], ["It goes up", "It goes down", "Yes"], [0, 1, 2]),
        (["Up", "Down", "Flat"], ["New", "Up!", "Down!", "Flat!"], [1, 2, 3]),
    ],
)
def test_a_choice_is_found_after_it_was_reworded_and_moved(five, old, new, order):
    def asking(choices, place):
        return LESSON.edit_all(
            {"steps.0.question.choices": choices, "steps.0.question.answer": choices[place]}
        )

    copy = copy_of(asking(old, 0))
    for was, now in enumerate(order):
        assert (
            marked(asking(new, now), handed_in(five, copy, answers={1: old[was]}, solutions={})).points[0]
            == 1
        )


def test_without_ids_a_question_is_found_after_it_was_reworded_and_moved(five):
    first, second, third = LESSON.steps
    first = first.edit_all({"title": "Predict", "question.text": "Can a single neuron solve this?"})
    assert (
        marked(LESSON.edit("steps", [third, second, first]), handed_in(five, copy_of(LESSON))).points
        == [1] * 4
    )


def test_a_corrected_answer_marks_the_class_anew(five):
    hand_in = handed_in(five, copy_of(LESSON))
    assert marked(changed(TEXT, 'answer = "No"', 'answer = "Yes"'), hand_in).points == [0, 1, 1, 1]


def test_a_hand_in_for_another_lesson_earns_nothing(five):
    other_id = changed(WITH_IDS, "week-1", "week-2")
    for lesson, given in ((other_id, parse_lesson(WITH_IDS)), (load_lesson("19-learning-rate"), LESSON)):
        mark = marked(lesson, handed_in(five, given, name="Student One"))
        assert not any(mark.points) and mark.problems == ["It answers another lesson."] and mark.name


SETTINGS = [
    ("[experiment]", "[experiment]\nseed = 5"),
    ("points = 300 }", "points = 300, noise = 0.4 }"),
    ('name = "circle"', 'name = "blobs"'),
    ("[experiment]", "[experiment]\ndata.test = 0.5"),
    ('"data", "seed"]', '"data", "seed", "method"]', "rate = 0.05", "rate = 1e-6"),
    ("below = 0.08", "below = 1e-9", "below = 30", "below = 5"),
    ('train = 200\ncontrols = ["network', 'train = 20\nmax_steps = 20\ncontrols = ["network'),
]


@pytest.mark.parametrize("change", SETTINGS)
@pytest.mark.parametrize("set_as_homework", [False, True])
def test_a_setting_that_the_lecturer_changed_is_not_blamed_on_the_student(five, change, set_as_homework):
    lesson = parse_lesson(WITH_IDS)
    mark = marked(changed(WITH_IDS, *change), handed_in(five, copy_of(lesson) if set_as_homework else lesson))
    assert (mark.points, mark.problems) == ([1, 1, 1, 1], []) and "as the student had it" in mark.flags[-1]


def test_a_student_who_edits_the_copy_is_marked_by_the_lecturers_lesson():
    from playground.homework.assigning import students_copy

    lesson = parse_lesson(WITH_IDS)
    for pair in (('name = "circle"', 'name = "blobs"'), ("below = 0.08", "below = 0.99")):
        edited = changed(students_copy(lesson), *pair)
        mark = marked(lesson, handed_in(trained({}, edited), edited))
        assert mark.points[2] == 0 and "copy was edited" in mark.flags[0]


def test_a_released_hand_in_is_marked_after_a_correction_but_not_for_another_lesson(five):
    content = as_released(handed_in(five))
    earned, mark = points(LESSON, content)
    assert (earned, mark.flags) == ([1, 1, 1, 1], [])
    for change in (TYPOS, SETTINGS[0]):
        earned, mark = points(changed(TEXT, *change), content)
        assert (earned[0], earned[3], mark.problems) == (1, 1, []) and mark.flags
    assert points(load_lesson("19-learning-rate"), content)[1].problems == ["It answers another lesson."]
    swapped = as_released(handed_in(trained({"data.source": "blobs"})))
    assert points(parse_lesson(UNLOCKED), swapped)[0] == [1, 1, 0, 0]


def test_a_hand_in_cannot_name_a_file_or_ask_for_endless_rows(five, tmp_path):
    lesson = changed(UNLOCKED, '["network.hidden.0.units"]', '["data.source"]')
    good = handed_in(five, lesson)
    for source in (
        {"name": "file", "path": str(tmp_path / "secret.csv")},
        {"name": "circle", "points": 10**6},
    ):
        experiment = good.solutions[3].experiment | {"data": {"source": source}}
        mark = marked(lesson, good.edit("solutions", {3: good.solutions[3].edit("experiment", experiment)}))
        assert mark.points[2:] == [0, 0] and "cannot be a file" in mark.problems[0]


def test_the_marker_rebuilds_the_students_own_network_also_on_a_growing_sample():
    growing = changed(TEXT, "[experiment]", "[experiment]\ndata.growth = { per_step = 0.2, drift = 0.001 }")
    for lesson in (LESSON, growing):
        run = trained(FIVE, lesson)
        (network,) = Marker(lesson).networks(handed_in(run, lesson).model_dump_json().encode()).values()
        rows = run.problem.dataset.points
        assert np.allclose(network.fit.predict(rows), run.fit.predict(rows), atol=1e-6)
        assert network.measures.loss == pytest.approx(run.measures().loss, rel=1e-5)


@pytest.mark.parametrize(
    "name", [each.name for each in course() if any(s.goals for s in load_lesson(each.name).steps)]
)
def test_each_solution_of_the_course_earns_its_points(name):
    lesson = load_lesson(name)
    for index, step in enumerate(lesson.steps):
        if step.goals:
            run = Run(lesson.solved(index))
            run.advance(lesson.steps_to_solve(index))
            mark = marked(lesson, handed_in(run, lesson, index, answers={}))
            parts = zip(Marker(lesson).parts, mark.earned, strict=True)
            assert all(earned.met for part, earned in parts if part.step == index and part.goal is not None)
            assert (mark.problems, mark.flags) == ([], [])


@pytest.mark.parametrize(
    ("old", "new", "false"),
    [
        ("", "", []),
        ("[{ units = 1 }]", "[{ units = 6 }]", ["As given, it misses a goal"]),
        ('units" = 5', 'units" = 9', ["The solution meets: Under 30 parameters"]),
    ],
)
def test_a_challenge_s_start_must_fail_and_its_solution_pass(old, new, false):
    verdicts = list(Rehearsal(parse_lesson(TEXT.replace(old, new))).verdicts())
    assert len(verdicts) == 3 and [each.claim.says for each in verdicts if not each.holds] == false


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('answer = "No"', 'answer = "Perhaps"', "one of them"),
        ('answer = "No", ', "", "one of them"),
        ('answer = "No"', 'answer = "No", points = -1', "greater than or equal to 0"),
        ("[[steps]]", '[[steps]]\nid = "a"', "Steps 1 and 2 have the same `id`"),
        (", within = 0.15", "", "needs `within`"),
        ('measure = "parameters"', 'measure = "steps"', "cannot be marked"),
        ('measure = "parameters"', 'measure = "1:parameters"', "cannot be marked"),
        ('"data", "seed"', '"dta"', "no such setting"),
        ('"data", "seed"', '"network"', "which is locked"),
        ("{{method.learning_rate}}", "{{method.rate}}", "no such setting"),
    ],
)
def test_a_faulty_exercise_is_refused_in_words(old, new, words):
    with pytest.raises(InputError, match=words):
        parse_lesson(TEXT.replace(old, new))


def test_a_solution_may_set_the_weights_by_hand():
    weights = '{ "network.init.weights" = { "0-1" = [[1], [2]] } }'
    lesson = parse_lesson(TEXT.replace('{ "network.hidden.0.units" = 5 }', weights))
    assert lesson.solved(2).network.init.weights == {"0-1": ((1,), (2,))}


def test_a_locked_activation_lets_a_student_name_units_but_not_give_them_their_own():
    lesson = changed(TEXT, '"seed"]', '"seed", "network.hidden.0.activation"]')
    for own, points in (({"name": "mine", "position": [0.5, 0.5]}, 1), ({"activation": "sine"}, 0)):
        run = trained(FIVE | {"network.units": [{"unit": [1, 0], **own}]})
        assert marked(lesson, handed_in(run, copy_of(lesson))).points[2] == points
