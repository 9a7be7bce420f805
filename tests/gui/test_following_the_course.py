"""A student alone at home: second tries, ticks, the end of a route, the glossary and the keyboard."""

import json
import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolTip

from playground.gui.plots.plot import Plot
from playground.gui.session.pacer import FULL_SPEED
from playground.homework.hand_in import fingerprint
from playground.homework.marking import Marker
from playground.homework.tally import Tally
from playground.lessons.files import load_lesson, parse_lesson, routes
from tests.gui.launching import command
from tests.gui.looking import faults
from tests.gui.students import set_units
from tests.gui.user import click, press, type_into

RELEASED = Path(__file__).parents[1] / "exchange" / "released" / "format-2" / "progress"
TEXT = """
title = "Fences"
[experiment]
data.source = { name = "circle", points = 200 }
network.hidden = [{ units = 1 }]
method.learning_rate = 0.05

[[steps]]
title = "One unit"
text = "A [unit](term) has a [bias](term), and an error of {{error.train}}."
train = 50
pace = 10000
[steps.question]
text = "What shape?"
choices = ["A circle", "A line", "A square", "A dot"]
answer = "A line"
feedback = { "A circle" = "Each edge is straight.", "A square" = "No, and its error is {{error.train}}." }

[[steps]]
title = "Your turn"
train = 200
pace = 10000
controls = ["network.hidden.0.units"]
goals = [{ says = "Error under 8%", measure = "error.train", below = 0.08 }]
solution = { "network.hidden.0.units" = 6 }
remember = "Three lines close a fence."
"""


def tally(window):
    tutor = window.classroom.tutor
    return Tally.of(tutor.lesson, tutor.workbook.page)


def ticked(window):
    press(window, "Ctrl+L")
    titles = [tile.listing.title for tile in window.classroom.pages.browser.tiles.values() if tile.finished]
    press(window, "Esc")
    return titles


def test_a_wrong_choice_gets_its_feedback_and_a_second_try_also_after_a_relaunch(start, settle, lesson_file):
    window = start(path := lesson_file(TEXT))
    click(window.classroom.panel.predict.choices[0])
    for each in (window, start(path)):
        panel = each.classroom.panel
        assert settle(each).number == 0 and not panel.text.isVisible() and faults(each) == []
        assert panel.predict.feedback.plain_text() == "Each edge is straight."
        assert [button.isEnabled() for button in panel.predict.choices] == [False, True, True, True]
    click(panel.predict.choices[1])
    assert settle(each).number == 50 and not panel.predict.feedback.isVisible()
    assert panel.predict.verdict.text() == "Right at the second try. Answer: A line"
    assert (tally(each).answered, tally(each).right) == (1, 0)


def test_feedback_keeps_a_result_back_until_the_second_wrong_choice_ends_the_question(
    start, settle, lesson_file
):
    window = start(lesson_file(TEXT))
    question = window.classroom.panel.predict
    click(question.choices[2])
    assert question.feedback.plain_text() == "That is not right."
    click(question.choices[0])
    assert settle(window).number == 50 and question.verdict.text() == "You said “A circle”. Answer: A line"
    assert window.classroom.tutor.workbook.page.answers == {1: "A square"}


def test_a_tick_is_earned_by_the_exercises_and_not_by_paging_through(start, settle, lesson_file):
    window = start(lesson_file(TEXT))
    panel = window.classroom.panel
    for _ in range(2):
        press(window, "PgDown")
    settle(window)
    click(panel.challenge.solution)
    settle(window)
    assert window.classroom.tutor.index == 1 and ticked(window) == []
    set_units(window, settle, 7)
    assert ticked(window) == [] and (tally(window).solved, tally(window).unaided) == (1, 0)
    press(window, "PgUp")
    click(panel.predict.again)
    click(panel.predict.choices[1])
    assert ticked(window) == ["Fences"] and tally(window).score == 0 and not panel.predict.again.isVisible()
    command(window, "Start this lesson afresh…")
    click(window.notice.action)
    assert ticked(window) == []


def test_a_guessed_number_counts_toward_the_score_if_it_is_near(start, settle, lesson_file):
    asked = 'question = {{ text = "How many?", measure = "parameters", within = {} }}'
    window = start(lesson_file("".join(f"[[steps]]\n{asked.format(within)}\n" for within in (1000, 0))))
    for _ in range(2):
        type_into(window.classroom.panel.predict.guess, "1")
        settle(window)
        press(window, "PgDown")
    assert (tally(window).answered, tally(window).right) == (2, 1)


def test_a_run_that_must_be_stopped_in_time_earns_nothing_by_passing_through_its_goal(start, settle, qtbot):
    window = start("35-early-stopping")
    tutor, player = window.classroom.tutor, window.player
    tutor.jump_to(next(index for index, step in enumerate(tutor.lesson.steps) if step.at_rest))
    player.set_pace(100)
    qtbot.waitUntil(lambda: bool(standing := tutor.attempt.standing()) and standing.values[0] < 0.28)
    tutor.measured.emit()
    player.set_pace(FULL_SPEED)
    assert settle(window).number == tutor.step.max_steps and tally(window).solved == 0
    player.rewind(70)
    settle(window)
    assert tally(window).unaided == 1 and window.classroom.panel.challenge.state.text().startswith("Solved.")


def test_the_first_launch_leads_into_one_hour_which_ends_with_sentences_a_score_and_a_way_on(start, settle):
    window, hour = start(), routes()["hour"].lessons
    tutor, pages = window.classroom.tutor, window.classroom.pages
    assert window.classroom.hints.course.isVisible() and faults(window) == []
    click(window.classroom.hints.course)
    assert (tutor.syllabus.here, tutor.syllabus.route) == (hour[0], "hour")
    tutor.jump_to(next(index for index, step in enumerate(tutor.lesson.steps) if step.question))
    tutor.answer(tutor.step.question.answer)
    lessons = [load_lesson(listing.name) for listing in hour]
    tutor.open(lessons[-1], -1, hour[-1].name)
    click(window.classroom.panel.buttons.next)
    page = pages.route_end
    exercises = sum(bool(step.question) + bool(step.goals) for lesson in lessons for step in lesson.steps)
    assert (
        page.isVisible()
        and not window.stage.isVisible()
        and page.score.text() == f"Your score: 1 of {exercises}"
    )
    assert [each.text for each in page.sentences] == [lesson.steps[-1].remember for lesson in lessons]
    assert {mark.text() for mark in page.marks} == {"Not finished"} and faults(window) == []
    window.classroom.presentation.start(QSize(1366, 768))
    assert not pages.route_end.score.isVisible() and not pages.route_end.marks
    press(window, "PgUp")
    assert pages.route_end is None and window.stage.isVisible()
    press(window, "PgDown")
    click(pages.route_end.onward[-1])
    assert tutor.syllabus.route == "deep-learning" and tutor.syllabus.here not in hour
    assert pages.route_end is None and window.stage.isVisible()


def test_help_has_the_glossary_which_can_be_searched(open_window):
    window = open_window()
    command(window, "Glossary")
    glossary = window.classroom.glossary

    def found(words):
        glossary.search.clear()
        QTest.keyClicks(window.focusWidget(), words)
        return [term for term, entry in glossary.entries.items() if entry.isVisible()]

    assert len(found("")) > 70 and found("Learning r") == ["learning rate"] and found("a neuron") == ["unit"]
    assert found("zzz") == [] and glossary.nothing.isVisible() and not window.player.playing
    press(window, "Esc")
    assert not glossary.isVisible()


def test_a_lesson_is_finished_and_its_terms_are_read_by_keyboard_alone(start, settle, lesson_file, qtbot):
    window = start(lesson_file(TEXT))
    panel = window.classroom.panel

    def keys(*pressed):
        for key in pressed:
            QTest.keyClick(window.focusWidget(), key)
        settle(window)

    keys(Qt.Key.Key_Tab)
    assert window.focusWidget() is panel.predict.choices[0]
    keys(Qt.Key.Key_Return)
    assert window.focusWidget() is panel.predict.choices[1]
    keys(Qt.Key.Key_Return)
    keys(Qt.Key.Key_Tab, Qt.Key.Key_Tab, Qt.Key.Key_Return)
    assert window.focusWidget() is panel.text and "constant that is added" in QToolTip.text()
    press(window, "PgDown")
    settle(window)
    units = panel.controls.fields["network.hidden.0.units"]
    for _ in range(4):
        if not units.isAncestorOf(window.focusWidget()):
            keys(Qt.Key.Key_Tab)
    QTest.keyClicks(window.focusWidget(), "6")
    keys(Qt.Key.Key_Return)
    assert tally(window).score == 1 and ticked(window) == ["Fences"]


def test_weights_are_typed_by_keyboard_in_a_panel_that_leaves_the_goal_in_sight(open_window, settle):
    window = open_window(size=(1366, 768))
    window.classroom.tutor.open(load_lesson("01-reading"), 3)
    settle(window)
    press(window, "F6")
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Return):
        QTest.keyClick(window.focusWidget(), key)
    for number in "022":
        QTest.keyClicks(window.focusWidget(), number)
        QTest.keyClick(window.focusWidget(), Qt.Key.Key_Return)
    settle(window)
    goal = window.classroom.panel.challenge
    assert tally(window).unaided == 1 and "Reading the screen" in window.windowTitle()
    assert window.cards["network"].panel.geometry().bottom() < goal.mapTo(window, goal.rect().topLeft()).y()


def test_the_next_stage_of_backpropagation_waits_for_the_answer_that_it_would_show(open_window, settle):
    window = open_window()
    window.classroom.tutor.open(load_lesson("20-backpropagation"), 1)
    stage = window.view.value.backpropagation.stage
    window.view.edit("backpropagation.stage", stage + 1)
    assert window.view.value.backpropagation.stage == stage and "Answer first" in window.notice.label.text()


def test_a_click_on_the_landscape_of_a_step_plays_from_there_unless_the_start_is_locked(open_window, settle):
    window = open_window()
    for name, index, place, is_solved in (
        ("18-slope", 3, (2, 1), 1),
        ("19-learning-rate", 4, (0.17, -0.5), 0),
    ):
        window.classroom.tutor.open(load_lesson(name), index)
        window.player.set_pace(FULL_SPEED)
        settle(window)
        (plot,) = (each for each in window.cards["landscape"].findChildren(Plot) if each.isVisible())
        click(plot.viewport(), plot.to_pixel(*place))
        assert (
            settle(window).number == window.classroom.tutor.step.max_steps
            and tally(window).solved == is_solved
        )


def test_page_down_warns_before_it_gives_up_a_question_and_the_next_launch_leads_back_to_it(start, settle):
    window = start()
    click(window.classroom.hints.course)
    tutor = window.classroom.tutor
    for _ in range(3):
        press(window, "PgDown")
    assert tutor.index == 2 and tutor.waiting and "Choose an answer" in window.notice.label.text()
    for _ in range(2):
        press(window, "PgDown")
    assert tutor.index == 3 and window.classroom.panel.heading.text() == "Lesson 1 of 8: Reading the screen"
    again = start()
    assert again.classroom.hints.course.text() == "Go on with your course"
    click(again.classroom.hints.course)
    assert again.classroom.tutor.index == 2 and again.classroom.panel.predict.again.isVisible()


def test_the_answer_is_repeated_while_the_run_plays_and_judged_at_its_end(start, settle, lesson_file):
    window = start(lesson_file(TEXT.replace("train = 50\npace = 10000", "train = 50\npace = 1")))
    question = window.classroom.panel.predict
    click(question.choices[1])
    assert question.verdict.text() == "You said “A line”. Now watch."
    window.player.set_pace(FULL_SPEED)
    settle(window)
    assert question.verdict.text() == "Right. Answer: A line"


def test_more_units_keep_the_fence_closed(open_window, settle):
    window = open_window()
    window.classroom.tutor.show_finished(load_lesson("06-approximation"), 2)
    assert [set_units(window, settle, units).measures.error["test"] < 0.03 for units in (5, 6)] == [
        True,
        True,
    ]


def test_progress_that_the_last_release_stored_follows_the_rewritten_lessons(start, folders):
    shutil.copytree(RELEASED, folders.autosave / "answers")
    window = start("05-approximation")
    tutor = window.classroom.tutor
    assert tutor.left_at == 2 and tally(window).right == 1 and ticked(window) == ["The learning rate"]
    window.classroom.open_file("15-learning-rate")
    tutor.jump_to(2)
    assert window.classroom.panel.predict.verdict.text().startswith("You said “Sooner”. ")
    assert ticked(window) == ["The learning rate"]


@pytest.mark.parametrize(("name", "points"), [("05-approximation", 1), ("15-learning-rate", 0)])
def test_a_hand_in_for_a_lesson_of_the_last_release_is_marked_by_the_answers_that_it_had(name, points):
    marker = Marker(load_lesson(name))
    (marked,) = (each for path in RELEASED.iterdir() if not (each := marker.mark(path.read_bytes())).problems)
    assert sum(part.points for part in marked.earned) == points and "0.2.0" in marked.flags[0]


def test_an_old_answer_that_is_no_choice_of_an_unchanged_question_is_flagged():
    lesson = parse_lesson(TEXT)
    handed = json.dumps({"format": 1, "lesson": fingerprint(lesson), "answers": {"1": "Zigzag"}})
    assert any("no longer possible" in flag for flag in Marker(lesson).mark(handed.encode()).flags)
