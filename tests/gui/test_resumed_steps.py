import threading

import numpy as np
import pytest

from playground.exchange.saved import read_work, save_work
from playground.exchange.work import Work
from playground.gui.rendering import render_handout
from playground.gui.session.pacer import FULL_SPEED
from playground.gui.teaching.stage.presenter import PresenterView
from playground.lessons.files import parse_lesson
from playground.lessons.playing import Rehearsal
from playground.lessons.runs import StepRun
from tests.gui.test_handouts import pages
from tests.gui.user import click, press, type_into

CHAIN = """
format = 3
experiment = { data.source = "circle", network.hidden = [{ units = 3 }] }
[[steps]]
train = 20
pace = 1e6
[[steps]]
resume = true
train = 10
pace = 1e6
set = { "method.learning_rate" = 0.1 }
controls = ["method.learning_rate", "data.source.noise"]
[[steps]]
resume = true
train = 5
pace = 1e6
set = { "network.hidden.0.units" = 5 }
text = "From {{2:loss.train}} to {{loss.train}}."
"""
ASKED = CHAIN.replace(
    "train = 20",
    """train = 20
notes = "For all"
presenter_notes = "For me"
question = { text = "So?", choices = ["Yes", "No"], answer = "No", feedback = { Yes = "Think again." } }""",
)


def shows(window, settle, text, index):
    expected = Rehearsal(parse_lesson(text)).snapshot(index)
    snapshot = settle(window)
    return snapshot.number == expected.number and np.array_equal(snapshot.parameters, expected.parameters)


def test_a_resumed_step_is_the_same_by_next_back_jump_restore_and_restart(start, settle, lesson_file):
    window = start(lesson_file(CHAIN))
    tutor = window.classroom.tutor
    tutor.jump_to(2)
    assert shows(window, settle, CHAIN, 2) and "…" not in window.classroom.panel.text.plain_text()
    for way, index in ((-1, 1), (-1, 0), (1, 1), (1, 2)):
        tutor.move(way)
        assert shows(window, settle, CHAIN, index) and not tutor.changed_step
        assert not window.files.open_file.modified
    window.document.edit("method.learning_rate", 0.5)
    click(window.classroom.panel.buttons.restore)
    assert shows(window, settle, CHAIN, 2)
    window.player.restart()
    assert settle(window).number == 30
    window.player.play()
    assert shows(window, settle, CHAIN, 2)
    tutor.leave()
    window.player.restart()
    assert settle(window).number == 0


def test_a_run_that_is_rewound_into_an_earlier_step_restarts_as_that_step(start, settle, lesson_file):
    window = start(lesson_file(CHAIN))
    window.classroom.tutor.jump_to(2)
    settle(window)
    window.player.rewind(25)
    settle(window)
    window.player.restart()
    window.player.play()
    assert shows(window, settle, CHAIN, 1)


def test_a_resumed_run_is_saved_as_work_and_printed_in_a_handout(tmp_path, qapp):
    lesson = parse_lesson(CHAIN + 'show = ["loss"]')
    rehearsal = Rehearsal(lesson)
    save_work(Work.of(rehearsal.runs[2].played()), path := tmp_path / "on.playground")
    assert np.array_equal(read_work(path).run().parameters, rehearsal.snapshot(2).parameters)
    render_handout(lesson, path := tmp_path / "on.pdf")
    words = pages(path)[2]
    assert f"to{rehearsal.value('loss.train', 2):.3g}." in words
    assert "Hiddenunits" in words, "The curve has the mark of the edit."


def test_a_slider_retrains_from_the_earlier_weights(start, settle, lesson_file):
    window = start(lesson_file(CHAIN))
    window.classroom.tutor.jump_to(1)
    given = settle(window).problem.experiment.data.source.noise
    rate, noise = (field.control.box for field in window.classroom.panel.controls.fields.values())
    type_into(rate, "0.3")
    assert shows(window, settle, CHAIN.replace("= 0.1", "= 0.3"), 1)
    type_into(rate, "0.1")
    assert shows(window, settle, CHAIN, 1)
    type_into(noise, "0.4")
    noisier = CHAIN.replace('data.source = "circle"', 'data.source = { name = "circle", noise = 0.4 }')
    assert shows(window, settle, noisier, 1)
    type_into(noise, str(given))
    assert shows(window, settle, CHAIN, 1)


def test_a_step_after_a_run_that_stopped_is_not_taken_for_changed(start, settle, lesson_file):
    text = (
        'experiment = { method = "lbfgs", network.hidden = [] }\n[[steps]]\ntrain = 5000\npace = 1e6\n'
        "[[steps]]\nresume = true\ntrain = 3\n"
        '[[steps]]\nresume = true\ntrain = 7\npace = 1e6\nset = { "method.name" = "sgd" }'
    )
    window = start(lesson_file(text))
    for index in (1, 2):
        window.classroom.tutor.jump_to(index)
        assert shows(window, settle, text, index) and not window.classroom.tutor.changed_step


def test_a_long_earlier_run_is_given_up_when_the_user_moves_on(start, settle, lesson_file, monkeypatch):
    text = CHAIN.replace("train = 10", "train = 1000000000")
    window, threads, finished = start(lesson_file(text)), set(), StepRun.finished

    def watched(self, halt=None):
        threads.add(threading.current_thread())
        return finished(self, halt)

    monkeypatch.setattr(StepRun, "finished", watched)
    window.classroom.tutor.jump_to(2)
    window.classroom.tutor.jump_to(0)
    assert shows(window, settle, CHAIN, 0) and threading.main_thread() not in threads


@pytest.mark.parametrize("as_homework", [False, True])
def test_a_step_does_not_go_on_from_an_open_question(start, settle, lesson_file, as_homework):
    window = start(lesson_file(ASKED, as_homework=as_homework))
    tutor = window.classroom.tutor
    for index in (1, 2):
        tutor.jump_to(index)
        window.player.play()
        window.player.restart()
        assert settle(window).number == 0 and not window.player.version.trained
    assert window.classroom.panel.text.plain_text() == "From (hidden) to (hidden)."
    if not as_homework:
        assert window.classroom.panel.hidden.isVisible()
        tutor.jump_to(0)
        tutor.answer("No")
        tutor.jump_to(2)
        assert shows(window, settle, CHAIN, 2)


def test_feedback_follows_its_choice_and_only_the_presenter_sees_their_notes(start, settle, lesson_file):
    window = start(lesson_file(ASKED))
    panel, presenter = window.classroom.panel, PresenterView(window.classroom.tutor, [])
    assert not panel.predict.why.plain_text() and "Think again." in presenter.asked.plain_text()
    click(panel.predict.choices[0])
    settle(window)
    click(panel.show_notes)
    assert (panel.predict.why.plain_text(), panel.notes.plain_text()) == ("Think again.", "For all")
    assert presenter.notes.plain_text().split() == ["For", "me", "For", "all"]
    presenter.retire()


def test_a_step_without_a_pace_follows_its_timetable_to_the_same_result(start, settle, lesson_file, qtbot):
    text = CHAIN.replace("pace = 1e6", "").replace("train = 10", "train = 1000")
    window = start(lesson_file(text))
    pacer = window.player._worker.pacer
    window.classroom.tutor.jump_to(1)
    qtbot.waitUntil(lambda: pacer.timetable is not None)
    assert (pacer.timetable.steps[0], pacer.timetable.steps[-1]) == (20, 1020)
    window.player.set_pace(FULL_SPEED)
    assert shows(window, settle, text, 1)
    press(window, "R")
    assert pacer.timetable
    window.document.edit("method.learning_rate", 0.2)
    assert pacer.timetable is None
