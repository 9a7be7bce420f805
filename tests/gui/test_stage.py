"""What an audience sees in Present mode, and a student at home."""

import itertools
import random

import pytest
from PySide6.QtCore import QPoint, QPointF, QSize, Qt
from PySide6.QtGui import QCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidgetItem
from shiboken6 import Shiboken

from playground.gui.controls import FlowLayout
from playground.gui.placer import placer_of
from playground.gui.session.pacer import FULL_SPEED
from playground.gui.teaching.stage import controls
from playground.gui.theme import theme
from playground.lessons.files import load_lesson
from playground.view import INSPECTIONS
from tests.benchmarks.stage import axes_in, controls_in
from tests.gui.lengthening import longer_labels
from tests.gui.looking import faults, place
from tests.gui.painting import paint, pixels_of
from tests.gui.stage_lesson import FIVE_CARDS, LESSON, ONE_PLOT, QUESTION, THREE_CARDS, WORDS, project
from tests.gui.user import click, dialogs, drag, press, slide

SIZES = [(800, 600), (1024, 768), (1280, 800), (1366, 768), (1920, 1080), (3840, 2160)]
OF_TRAIN = ("data", "network", "loss", "gradients", "boundary")


def shown(window):
    return {card.name: place(card, window) for card in window.stage.shown_cards()}


def area(box):
    return box.width() * box.height()


def card_sets(seed):
    """All of Train's cards, some of them, and one of Inspect's among others."""
    choose = random.Random(seed)
    inspected = (choose.choice(INSPECTIONS), "network", "boundary", "loss")
    return [OF_TRAIN, ("network", "boundary", "loss"), choose.sample(OF_TRAIN[1:], 2), inspected]


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_every_card_of_a_step_is_shown_and_the_watched_one_is_the_largest(size, open_window, settle):
    window = open_window(size=size)
    for presents, names in itertools.product((False, True), card_sets(size[0])):
        watched = random.Random(size[0] + presents).choice([name for name in names if name != "data"])
        step = {"steps.3.show": names, "steps.3.point": watched, "steps.3.train": 5}
        if presents:
            window.classroom.presentation.start(QSize(*size))
        window.classroom.tutor.show_finished(LESSON.edit_all(step), FIVE_CARDS)
        settle(window)
        cards = shown(window)
        assert cards.keys() == {*names} and window.size() == QSize(*size)
        boxes = [*cards.values(), place(window.classroom.panel, window)]
        assert all(window.rect().contains(box) and min(box.width(), box.height()) >= 60 for box in boxes)
        assert not any(first.intersects(second) for first, second in itertools.combinations(boxes, 2))
        assert area(cards[watched]) == max(area(box) for name, box in cards.items() if name != "data")


def test_one_plot_gets_the_screen_beside_the_text_its_number_and_its_slider(open_window, settle):
    window = open_window()
    project(window, ONE_PLOT)
    error = settle(window).measures.error["test"]
    (axes,) = axes_in(window)
    assert axes.height() >= 0.8 * 768 and controls_in(window) == 1 and faults(window) == []
    texts = [text.text for text in paint(window).texts]
    assert f"{error:.1%}" in texts and "Decision boundary" not in texts
    assert not any(text.startswith("Epoch") for text in texts)


def test_three_cards_stand_over_the_text_and_the_boundary_stays_large(open_window, settle):
    window = open_window()
    project(window, THREE_CARDS)
    settle(window)
    assert window.cards["boundary"].plot.area.height() > 450 and window.cards["loss"].isVisible()
    assert place(window.classroom.panel, window).top() > max(box.bottom() for box in shown(window).values())
    assert faults(window) == []


def test_at_1080p_no_text_is_under_24_pixels(open_window, settle):
    window = open_window()
    for index in (ONE_PLOT, THREE_CARDS):
        project(window, index, (1920, 1080))
        settle(window)
        widgets = {text.widget for text in paint(window).texts}
        placed = [each for widget in widgets for each in placer_of(widget).placements if each.shown]
        assert min(each.block.face.font.pixelSize() for each in placed) >= 24
        assert window.classroom.panel.type_size >= 30 and theme.curve_width >= 3


def test_a_step_of_text_alone_has_no_card_and_keeps_the_presenters_notes_from_students(open_window, settle):
    window = open_window()
    window.classroom.tutor.open(LESSON, WORDS)
    settle(window)
    panel = window.classroom.panel
    assert shown(window) == {} and panel.width() > 0.9 * window.width() and faults(window) == []
    assert not panel.show_notes.isVisible() and "back row" not in panel.notes.plain_text()


def test_at_home_the_text_is_large_and_stands_beside_next(open_window, settle):
    window = open_window(size=(1366, 768))
    window.classroom.tutor.show_finished(load_lesson("01-reading"), 1)
    settle(window)
    panel = window.classroom.panel
    text, button = place(panel.text, window), place(panel.buttons.next, window)
    assert (
        panel.type_size >= 24 and 0 < button.top() - text.bottom() < 60 and button.right() < text.right() + 20
    )


def test_at_home_next_holds_still_from_step_to_step(open_window, settle):
    window, places = open_window(size=(1366, 768)), []
    for index in (WORDS, ONE_PLOT, THREE_CARDS):
        window.classroom.tutor.show_finished(LESSON, index)
        settle(window)
        places.append(place(window.classroom.panel.buttons.next, window).center())
    assert all((each - places[0]).manhattanLength() < 12 for each in places)


def test_a_click_on_the_stage_sends_the_controls_away_until_the_pointer_goes_to_them(
    open_window, settle, monkeypatch
):
    window = with_patient_bar(open_window, monkeypatch)
    project(window, ONE_PLOT)
    settle(window)
    bar, handle = window.classroom.dresser.bar, window.windowHandle()
    bar.wake()
    QTest.mouseClick(handle, Qt.MouseButton.LeftButton, pos=QPoint(200, 400))
    for x in (600, 620):
        QTest.mouseMove(handle, QPoint(x, 400))
    assert not bar.isVisible()
    QTest.mouseMove(handle, bar.geometry().center())
    assert bar.isVisible()


def test_undo_takes_back_ink_and_never_ends_a_presented_lesson(start, settle):
    window = start("circle")
    window.classroom.tutor.open(LESSON, ONE_PLOT)
    window.classroom.presentation.start(QSize(1366, 768))
    overlay = window.classroom.presentation.overlay
    window.document.edit("training.penalty.l2", 0.01)
    press(window, "W")
    drag(overlay, QPointF(500, 300), QPointF(600, 400))
    press(window, "Ctrl+Z")
    assert overlay.strokes == [] and window.document.experiment.training.penalty.l2 == 0.01
    for _ in range(3):
        press(window, "Ctrl+Z")
    settle(window)
    assert window.document.experiment.training.penalty.l2 == 0 and window.classroom.tutor.index == ONE_PLOT
    assert window.classroom.tutor.lesson and window.document.experiment.data.source.name == "moons"


def test_a_run_loses_its_label_when_its_slider_is_moved(open_window, settle):
    window = open_window()
    project(window, 1, lesson=load_lesson("37-weight-decay"))
    settle(window)
    assert "λ = 0.02" in [text.text for text in paint(window).texts]
    slide(window.classroom.panel.controls.fields["training.penalty.l2"].control, 0.7, 0.3)
    settle(window)
    texts = [text.text for text in paint(window).texts]
    assert "λ = 0.02" not in texts and "With your change" in texts


def test_f5_presents_the_lesson_in_the_editor_and_the_list_opens_at_the_open_lesson(start, settle):
    window = start("circle")
    press(window, "Ctrl+T")
    press(window, "F5")
    assert window.classroom.presentation.active and window.classroom.tutor.trial
    assert not window.stage.board.isAncestorOf(window.focusWidget())
    window.classroom.open_file("19-learning-rate")
    press(window, "Ctrl+L")
    assert window.focusWidget().listing.number == 19


def test_moving_the_text_leaves_no_wrapper_of_a_deleted_layout_item(open_window, settle):
    def wrappers():
        return {each for each in Shiboken.getAllValidWrappers() if isinstance(each, QWidgetItem)}

    window, before = open_window(), wrappers()
    for index in (ONE_PLOT, THREE_CARDS):
        project(window, index)
    in_flows = {item for flow in window.findChildren(FlowLayout) for item in flow._items}
    assert wrappers() - before - in_flows == set()


def with_patient_bar(open_window, monkeypatch):
    """A window whose controls neither go nor come back by the clock, however slowly it paints."""
    for name in ("LINGER_MILLISECONDS", "_WORKING_MILLISECONDS"):
        monkeypatch.setattr(controls, name, 10**6)
    return open_window()


def test_the_controls_come_with_the_pointer_move_nothing_and_go(open_window, settle, qtbot, monkeypatch):
    window = with_patient_bar(open_window, monkeypatch)
    project(window, THREE_CARDS)
    settle(window)
    bar, before = window.classroom.dresser.bar, shown(window)
    assert not bar.isVisible()
    QCursor.setPos(window.mapToGlobal(QPoint(600, 400)))
    for x in (600, 620):
        QTest.mouseMove(window.windowHandle(), QPoint(x, 400))
    assert bar.isVisible() and bar.buttons.next.isVisible() and shown(window) == before
    bar.pace.setFocus(Qt.FocusReason.MouseFocusReason)
    assert bar._timer.isActive()
    bar._timer.setInterval(1)
    qtbot.waitUntil(bar.isHidden)


def test_show_all_opens_a_drawer_and_adds_no_card(open_window, settle):
    window = open_window()
    project(window, ONE_PLOT)
    settle(window)
    before = pixels_of(window)
    press(window, "A")
    settle(window)
    drawer = window.classroom.dresser.drawer
    assert shown(window).keys() == {"data", "boundary"} and axes_in(window)[0].height() > 0.55 * 768
    for page in ("settings", "pictures"):
        click(drawer.tabs.buttons[page])
        settle(window)
        assert shown(window).keys() == {"boundary"} and faults(window) == []
    press(window, "Esc")
    window.setFocus()
    window.classroom.dresser.bar.hide()
    settle(window)
    assert window.classroom.presentation.active and (pixels_of(window) == before).all()


def test_free_play_has_the_stage_too_and_its_drawer_chooses_the_cards(open_window, settle):
    window = open_window()
    window.classroom.presentation.start(QSize(1366, 768))
    settle(window)
    assert shown(window).keys() == {"network", "loss", "boundary"} and controls_in(window) == 0
    press(window, "A")
    drawer = window.classroom.dresser.drawer
    click(drawer.tabs.buttons["pictures"])
    click(drawer.switches["network"])
    press(window, "A")
    settle(window)
    assert shown(window).keys() == {"loss", "boundary"} and faults(window) == []
    press(window, "Esc")
    window.resize(1366, 768)
    settle(window)
    assert shown(window).keys() == {*OF_TRAIN}


def test_labels_that_are_40_per_cent_longer_stay_apart_on_the_stage(open_window, settle):
    with longer_labels():
        window, found = open_window(), []
        for index, asks in ((WORDS, False), (ONE_PLOT, False), (THREE_CARDS, False), (QUESTION, True)):
            project(window, index, (1024, 768), asks=asks)
            settle(window)
            window.classroom.dresser.bar.wake()
            found += faults(window)
        window.classroom.tutor.reveal()
        window.player.set_pace(FULL_SPEED)
        for page in ("data", "settings", "pictures"):
            window.view.edit_all({"everything": True, "drawer": page})
            settle(window)
            found += faults(window)
    assert found == []


def test_a_notice_about_other_work_waits_until_the_audience_has_gone(open_window, settle):
    window = open_window()
    window.notice.tell("Your work, exam, was kept.", ("Recover", list), about_work=False, private=True)
    project(window, ONE_PLOT)
    press(window, "PgDown")
    assert not window.notice.isVisible()
    window.notice.tell("Your work, marks, was kept.", ("Recover", list), about_work=False, private=True)
    assert not window.notice.isVisible()
    window.classroom.presentation.stop()
    assert window.notice.isVisible() and "marks" in window.notice.label.text()


def test_with_two_screens_notices_dialogs_and_the_presenters_notes_are_on_the_laptop(start, settle):
    window = start("circle")
    project(window, WORDS)
    presentation = window.classroom.presentation
    presentation.arrange([QApplication.primaryScreen()] * 2)
    presenter = presentation.presenter
    window.document.refuse("That cannot be done.")
    assert window.notice.isVisible() and window.notice.window() is presenter
    assert presenter.notes.plain_text() == "Greet the back row."
    press(presenter, "Ctrl+O")
    (dialog,) = dialogs(presenter)
    assert dialogs(window) == []
    dialog.close()
    presentation.stop()
    assert window.notice.window() is window


def test_an_open_question_runs_no_comparison(open_window, settle):
    window = open_window()
    project(window, QUESTION, lesson=LESSON.edit("steps.4.show", ["compare"]), asks=True)
    settle(window)
    assert shown(window).keys() == {"boundary"}


def test_the_editor_and_the_drawer_take_turns(open_window, settle):
    window = open_window()
    window.classroom.presentation.start(QSize(800, 600))
    author = window.classroom.author
    press(window, "A")
    press(window, "Ctrl+T")
    assert author.isVisible() and not window.classroom.dresser.drawer.isVisible()
    window.classroom.dresser.show_everything(True)
    assert not author.isVisible() and window.classroom.dresser.drawer.isVisible()
