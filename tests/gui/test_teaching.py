import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor

from playground.gui.controls import Card
from playground.gui.session.pacer import FULL_SPEED
from playground.gui.teaching.exercises.challenge import ChallengeBox
from playground.gui.teaching.stage.present import present_scale
from playground.gui.teaching.stage.presenter import PresenterView
from playground.gui.theme import FONTS, theme
from playground.lessons.files import course, load_lesson, routes
from tests.gui.test_own_lessons import browse
from tests.gui.user import choose, click, picture, press, slide, type_into


def cards_shown(window):
    return {card.name for card in window.findChildren(Card) if card.isVisible()}


@pytest.fixture
def finish(settle):
    def hurry(window):
        window.player.set_pace(FULL_SPEED)
        return settle(window)

    return hurry


@pytest.fixture
def in_lesson(open_window, finish):
    window = open_window()
    press(window, "Ctrl+L")
    click(window.classroom.pages.browser.tiles["06-approximation"])
    finish(window)
    return window


def test_a_step_shows_its_cards_and_quotes_the_live_run(in_lesson):
    panel, snapshot = in_lesson.classroom.panel, in_lesson.player.snapshot
    assert cards_shown(in_lesson) == {"network", "boundary"} and snapshot.number == 300
    assert f"gets {snapshot.measures.error['test']:.1%} of the test rows" in panel.text.plain_text()
    press(in_lesson, "A")
    assert {"data", "loss"} < cards_shown(in_lesson) and in_lesson.bar.fields["method.name"].isVisible()


@pytest.mark.parametrize("key", ["Return", "Space"])
def test_a_lesson_can_be_chosen_by_keyboard(open_window, key):
    window = open_window()
    press(window, "Ctrl+L")
    press(window, "Ctrl+2")
    assert not window.classroom.pages.is_browsing
    press(window, "Ctrl+L")
    window.grab()  # Lays the tiles out.
    for keys in ("Down", "Right", key):
        press(window, keys)
    assert window.classroom.tutor.lesson == load_lesson("08-pursuit")


def test_a_clicker_goes_on_and_back_across_lessons_whatever_has_the_focus(in_lesson, finish):
    tutor, first = in_lesson.classroom.tutor, in_lesson.player.snapshot.parameters
    for _ in range(4):  # At the question, one warns and the next reveals.
        press(in_lesson, "PgDown")
    slider = in_lesson.classroom.panel.controls.fields["network.hidden.0.units"].control
    for focused in (slider.track, in_lesson.bar.pace.box):
        focused.setFocus()
        press(in_lesson, "PgUp")
    assert tutor.index == 0
    np.testing.assert_array_equal(finish(in_lesson).parameters, first)
    press(in_lesson, "PgUp")
    finish(in_lesson)
    assert (tutor.heading[:2], tutor.index, cards_shown(in_lesson)) == ("5.", 3, {"unit"})


def test_one_key_restores_a_step_after_any_change(in_lesson, finish):
    in_lesson.classroom.tutor.go_to(2)
    original = finish(in_lesson)
    slide(in_lesson.classroom.panel.controls.fields["network.hidden.0.units"].control, 0.2, 0.8)
    press(in_lesson, "A")
    click(in_lesson.rail.gallery.thumbnails["moons"])
    in_lesson.setFocus()
    press(in_lesson, "Backspace")
    np.testing.assert_array_equal(finish(in_lesson).parameters, original.parameters)
    assert cards_shown(in_lesson) == {"network", "boundary"}


def test_a_step_quotes_another_step_s_result_without_its_having_been_shown(open_window, finish):
    window = open_window()
    window.classroom.tutor.show_finished(load_lesson("19-learning-rate"), 3)
    finish(window)
    assert "this valley is 2.6" in window.classroom.panel.text.plain_text()


def test_present_mode_blanks_enlarges_and_never_quits_on_escape(in_lesson, qtbot):
    window, presentation = in_lesson, in_lesson.classroom.presentation
    press(window, "F5")
    assert window.isFullScreen() and not window.menus.isVisible()
    qtbot.waitUntil(window.isActiveWindow)
    for key in ("B", "."):
        press(window, key)
        assert picture(window).pixelColor(200, 200) == QColor("black")
        press(window, "PgDown")
        assert not presentation.overlay.isVisible() and window.classroom.tutor.index == 0
    press(window, "E")
    assert len(cards_shown(window)) == 1
    press(window, "O")
    for _ in range(2):
        press(window, "Esc")
    assert presentation.active and cards_shown(window) == {"network", "boundary"}
    for _ in range(3):
        press(window, "Esc")
    assert window.isVisible() and not window.isFullScreen() and theme.scale == 1


def test_at_1080p_the_smallest_text_is_24_pixels_and_curves_are_3(open_window):
    open_window()
    theme.set_scale(present_scale(1920, 1080))
    assert min(theme.font(role).pixelSize() for role in FONTS) >= 24 and theme.curve_width >= 3


TWO_SCREENS = """
import json
from playground import Experiment
from playground.gui.application import application
from playground.gui.rendering import settle
from playground.gui.window import Window
from playground.gui.theme import theme
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

app, seen = application(), []
window = Window(Experiment())
window.show()
window.classroom.open_file("20-backpropagation")
presentation = window.classroom.presentation

def look():
    settle(window)
    presenter = presentation.presenter
    second = presenter and [presenter.screen().name(), presenter.notes.text[:5], presenter.upcoming.text()]
    seen.append([window.screen().name(), theme.scale, window.classroom.tutor.index, second])

presentation.start()
look()
QTest.qWaitForWindowActive(presentation.presenter)
for _ in range(5):  # Two of them reveal an answer.
    QTest.keyClick(presentation.presenter, Qt.Key.Key_PageDown)
presentation.presenter.swap.click()
look()
presentation.arrange(app.screens()[:1])
look()
print(json.dumps(seen))
window.close()
"""


def test_a_second_screen_gets_the_plots_and_losing_it_loses_nothing(tmp_path, open_window):
    open_window()  # The other process then finds the kernels compiled.
    screens = [
        {
            "name": name,
            "x": x,
            "y": 0,
            "width": width,
            "height": height,
            "logicalDpi": 96,
            "logicalBaseDpi": 96,
            "dpr": 1,
        }
        for name, x, width, height in (("laptop", 0, 1440, 900), ("projector", 1440, 1920, 1080))
    ]
    (tmp_path / "screens.json").write_text(json.dumps({"screens": screens}))
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen:configfile=screens.json"}
    printed = subprocess.check_output(
        [sys.executable, "-c", TWO_SCREENS], env=environment, cwd=tmp_path, timeout=120
    )
    assert json.loads(printed) == [
        ["projector", 2, 0, ["laptop", "A is ", "Forward: the output"]],
        ["laptop", 1.5, 3, ["projector", "To a ", "Backward: the hidden units"]],
        ["laptop", 1.5, 3, None],
    ]


def test_recorded_steps_can_be_reordered_saved_and_played_without_the_data_file(
    open_window, settle, finish, tmp_path
):
    table = tmp_path / "flowers.csv"
    table.write_text(
        "a,b,kind\n"
        + "\n".join(
            f"{i % 7},{i * 0.37 % 3},{'<b>x' if i % 7 > 3 else 'y, z'!r}".replace("'", '"') for i in range(40)
        )
    )
    window = open_window(data={"source": {"name": "file", "path": str(table)}}, training={"steps": 20})
    author = window.classroom.author
    click(window.bar.play)
    plain = settle(window).parameters
    press(window, "Ctrl+T")
    type_into(author.form.words.title, "Trained")
    author.form.words.text.setPlainText("The error is {{error.train}} and $x^2$.")
    type_into(window.bar.fields["method.learning_rate"].control.box, "0.2")
    press(window, "S")
    edited = settle(window).parameters
    choose(window.cards["loss"].subject, "error")
    click(author.add)
    click(author.up)
    author.save_to(tmp_path / "mine.lesson")
    table.unlink()

    student = open_window()
    student.classroom.open_file(tmp_path / "mine.lesson")
    np.testing.assert_array_equal(finish(student).parameters, edited)
    assert student.cards["loss"].title.text() == "Error"
    press(student, "PgDown")
    np.testing.assert_array_equal(finish(student).parameters, plain)
    assert student.classroom.panel.title.text() == "Trained" and student.document.dataset.classes == (
        "<b>x",
        "y, z",
    )


def test_a_question_mark_lists_the_keys_and_hints_can_be_dismissed(open_window):
    window = open_window()
    press(window, "?")
    assert window.classroom.keys.isVisible()
    press(window, "Esc")
    hints = window.classroom.hints
    window.menus.commands["Hints on drawing"].trigger()
    click(hints.next)
    assert "Double-click" in hints.label.text() and not window.classroom.keys.isVisible()
    click(hints.dismiss)
    assert not hints.isVisible()


def test_the_hint_to_press_play_gives_way_once_it_is_followed(open_window, qtbot):
    window = open_window()
    hints = window.classroom.hints
    hints.show_hint()
    press(window, "Space")
    qtbot.waitUntil(lambda: "Double-click" in hints.label.text())


def test_a_route_lists_its_lessons_leads_the_clicker_through_them_and_is_remembered(start, qtbot):
    browser = browse(window := start(), qtbot)
    assert len(browser.tiles) == len(course())
    click(browser.routes.buttons["hour"])
    window.close()
    browser = browse(window := start(), qtbot)
    assert list(browser.tiles) == [listing.name for listing in routes()["hour"].lessons]
    click(browser.tiles["06-approximation"])
    press(window, "PgUp")
    assert window.classroom.tutor.lesson == load_lesson("02-features")


def test_a_question_waits_beside_another_step_when_its_own_picture_is_the_answer(open_window, settle):
    window, lesson = open_window(), load_lesson("31-starting-scale")
    window.classroom.open(lesson)
    press(window, "PgDown")
    assert settle(window).problem.experiment == lesson.experiments[0]
    assert not window.classroom.panel.changed.isVisible()
    window.classroom.tutor.reveal()
    assert settle(window).problem.experiment == lesson.experiments[1] != lesson.experiments[0]


def test_the_step_beside_a_question_is_shown_trained_and_only_the_users_play_reveals(open_window, settle):
    window, lesson = open_window(), load_lesson("19-learning-rate")
    window.classroom.tutor.open(lesson, 2)
    shown = settle(window)
    assert (shown.problem.experiment, shown.number) == (lesson.experiments[1], 20)
    assert window.classroom.tutor.waiting
    press(window, "Space")
    click(window.notice.action)
    assert not window.classroom.tutor.waiting and window.player.document.experiment == lesson.experiments[2]


def test_a_waiting_question_hides_the_gradients_that_would_answer_it(open_window, settle):
    window = open_window()
    window.classroom.open(load_lesson("26-minima"))
    settle(window)
    assert not window.cards["network"].bars.isVisible()
    window.classroom.tutor.reveal()
    assert window.cards["network"].bars.isVisible()


def test_a_challenge_names_its_locks_in_words(open_window):
    window = open_window()
    window.classroom.tutor.open(load_lesson("01-reading"), 3)
    state = window.classroom.panel.findChild(ChallengeBox).state
    assert state.text() == "Solve it by hand."
    press(window, "A")
    assert state.text() == "Locked: data, seed, layers, output, random start, links. Solve it by hand."


def test_the_presenter_sees_the_answer_and_the_numbers_that_the_audience_waits_for(
    open_window, settle, qtbot
):
    window = open_window()
    window.classroom.presentation.start(QSize(1280, 720))
    tutor = window.classroom.tutor
    qtbot.addWidget(presenter := PresenterView(tutor, []))
    tutor.open(load_lesson("06-approximation"), 1)
    settle(window)
    assert "with two hidden units?" in presenter.asked.plain_text()
    assert "Answer: A long" in presenter.asked.plain_text()
    qtbot.waitUntil(lambda: "%" in presenter.text.plain_text())
    assert tutor.waiting and not window.classroom.panel.text.plain_text()


def test_an_instrument_is_hidden_until_it_is_taught_or_all_is_shown(in_lesson):
    assert not in_lesson.cards["network"].bars.isVisible()
    press(in_lesson, "A")
    assert in_lesson.cards["network"].bars.isVisible()
