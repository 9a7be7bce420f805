import pytest
from PySide6.QtCore import QSize

from playground.gui.teaching.stage.presenter import PresenterView
from tests.gui.user import click, press, type_into

pytestmark = pytest.mark.advice

GUESS = """
[experiment]
data.source = "circle"
[[steps]]
train = 50
pace = 1000
question = { text = "Guess the test error.", measure = "error.test", within = 0.01 }
[[steps]]
text = "It was {{1:error.test}}."
keep = [1]
"""


def test_leaving_homework_at_a_question_takes_its_experiment_along_and_offers_the_way_back(
    start, settle, lesson_file
):
    window = start(lesson_file(GUESS, as_homework=True))
    click(window.classroom.panel.leave)
    assert window.document.experiment.data.source.name != "circle"
    click(window.notice.action)
    assert window.classroom.tutor.waiting and settle(window).problem.experiment.data.source.name == "circle"


@pytest.mark.parametrize("as_homework", [False, True])
def test_nothing_shows_an_open_questions_answer_unasked(start, settle, lesson_file, as_homework):
    window = start(lesson_file(GUESS, as_homework=as_homework))
    tutor, view = window.classroom.tutor, window.view.value
    for keys in ("Space", "S", "I", "Ctrl+2", "Ctrl+3", "A"):
        window.notice.label.clear()
        press(window, keys)
        assert settle(window).number == 0 and tutor.waiting and window.view.value == view, keys
        assert not (window.player.instant or tutor.workbook.page.answers)
        assert "show the answer" in window.notice.label.text()
        assert window.notice.action.isVisible() != as_homework
    if not as_homework:
        click(window.notice.action)
        assert settle(window).number == 50 and tutor.workbook.page.answers == {1: None}


def test_no_other_step_of_homework_plays_the_run_that_a_question_is_about(start, settle, lesson_file):
    again = '[[steps]]\ntrain = 50\ntext = "Now {{error.test}}."\n'
    earlier = "[[steps]]\ntrain = 5\npace = 1000\n"
    beside = '[[steps]]\nquestion = { text = "A?", choices = ["a", "b"], answer = "a", beside = 1 }\n'
    other = "[[steps]]\ntrain = 50\npace = 1000\nset = { seed = 1 }\n"
    window = start(lesson_file(GUESS + again + earlier + beside + other, as_homework=True))
    for number in (0, 0, 5, 0):
        press(window, "PgDown")
        assert settle(window).number == number
        for keys in ("Space", "I", "Ctrl+3"):
            press(window, keys)
        assert settle(window).number == number and window.view.value.workspace == "train"
    assert window.classroom.tutor.lesson.steps[2].text == "Now (hidden)."
    press(window, "PgDown")
    assert settle(window).number == 50


def test_another_step_neither_quotes_nor_keeps_the_run_of_an_open_question(start, settle, lesson_file):
    window = start(lesson_file(GUESS))
    tutor, panel = window.classroom.tutor, window.classroom.panel
    tutor.jump_to(1)
    settle(window)
    assert panel.text.plain_text() == "It was (hidden)." and window.view.value.workspace == "train"
    assert panel.hidden.isVisible()
    press(window, "PgUp")
    assert tutor.waiting
    type_into(panel.predict.guess, "5")
    press(window, "PgDown")
    settle(window)
    assert panel.text.plain_text().endswith("%.") and window.view.value.workspace == "compare"


def test_the_presenters_screen_and_the_clicker_reveal_nothing_of_homework(start, settle, lesson_file, qtbot):
    window = start(lesson_file(GUESS, as_homework=True))
    tutor = window.classroom.tutor
    qtbot.addWidget(presenter := PresenterView(tutor, []))
    window.classroom.presentation.start(QSize(1024, 768))
    press(window, "Space")
    press(window, "PgDown")
    press(window, "PgUp")
    assert (
        settle(window).number == 0
        and tutor.quotes.truth is None
        and "Answer" not in presenter.asked.plain_text()
    )
    window.classroom.presentation.stop()


def test_what_is_revealed_to_a_class_is_not_forfeited(start, settle, lesson_file):
    window = start(lesson := lesson_file(GUESS), present=True)
    press(window, "Space")
    assert settle(window).number == 50
    window.close()
    assert start(lesson).classroom.tutor.waiting
