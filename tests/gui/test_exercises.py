import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QInputDialog

from playground.gui.teaching.marks import MarksDialog
from tests.gui.launching import command
from tests.gui.looking import faults
from tests.gui.user import click, dialogs, name_file, press, type_into
from tests.lessons.homework import TEXT


@pytest.fixture
def homework(tmp_path):
    (path := tmp_path / "circle.lesson").write_text(TEXT)
    return path


def hand_in_and_mark(window, folder, settle):
    folder.mkdir()
    command(window, "Hand in…")
    (dialog,) = dialogs(window, QInputDialog)
    dialog.setTextValue("Student A")
    dialog.accept()
    name_file(window, folder / "a.answers")
    command(window, "Mark…")
    name_file(window, folder)
    settle(window)
    (marks,) = dialogs(window, MarksDialog)
    assert marks.plot.picture is not None
    return [marks.table.item(0, place).text() for place in range(3)]


def test_a_student_predicts_solves_a_challenge_hands_in_and_is_marked(start, settle, homework, tmp_path):
    window = start(homework)
    panel, document = window.classroom.panel, window.document
    assert settle(window).number == 0 and not panel.text.isVisible() and faults(window) == []
    click(panel.predict.choices[1])
    assert settle(window).number == 200 and panel.predict.verdict.text() == "Right. Answer: No"
    assert panel.predict.why.isVisible() and faults(window) == []
    press(window, "PgDown")
    type_into(panel.predict.guess, "90")
    settle(window)
    assert panel.predict.verdict.text().startswith("You said “90.0%”. Answer: ")
    press(window, "PgDown")
    settle(window)
    goals, before = panel.challenge.goals, document.experiment
    assert [goal.text()[0] for goal in goals] == ["○", "✓"]
    assert not document.edit("data.source", "blobs") and not document.open(before.edit("seed", 4), "Open")
    assert document.experiment == before and "locks" in document.objection("data.test", 0.5)
    click(panel.challenge.hint)
    assert panel.challenge.hints.plain_text() == "How many lines fence in a circle?"
    type_into(panel.controls.fields["network.hidden.0.units"].control.box, "5")
    assert settle(window).number == 200 and panel.challenge.state.text().startswith("Solved.")
    assert faults(window) == []
    type_into(panel.controls.fields["network.hidden.0.units"].control.box, "1")
    settle(window)
    assert hand_in_and_mark(window, tmp_path / "in", settle) == ["Student A", "3 of 4", ""]


def test_a_clicker_reveals_then_moves_on_and_a_revealed_question_stays_so_after_a_relaunch(
    start, settle, homework
):
    window = start(homework)
    tutor, panel = window.classroom.tutor, window.classroom.panel
    press(window, "PgDown")
    assert (tutor.index, settle(window).number, panel.predict.verdict.text()) == (0, 200, "Answer: No")
    type_into(panel.controls.fields["method.learning_rate"].control.box, "0.5")
    assert settle(window).number == 200 and "At a rate of 0.5," in panel.text.plain_text()
    assert panel.changed.isVisible()
    press(window, "PgDown")
    assert tutor.index == 1 and tutor.waiting and not panel.changed.isVisible()
    press(window, "PgUp")
    assert not tutor.waiting
    tutor.go_to(2)
    click(panel.challenge.solution)
    settle(window)
    assert panel.challenge.goals[0].text()[0] == "✓" and not tutor.workbook.page.solutions

    again = start(homework)
    assert not again.classroom.tutor.waiting
    click(again.notice.action, QPointF(9, 9))
    assert again.classroom.tutor.index == 2
