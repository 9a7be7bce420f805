"""Tab, Enter and typed keys must not destroy anything on their way to a box."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from playground.gui.cards.diagram import Selection
from playground.gui.cards.diagram.panel.pages import ROWS_AT_ONCE


@pytest.fixture
def window(open_window):
    return open_window(network={"hidden": [{"units": ROWS_AT_ONCE + 2}, {"units": 3}]})


def keys(text):
    """Each goes to whatever has the focus by then."""
    for letter in text:
        QTest.keyClicks(QApplication.focusWidget(), letter)


def select(window, selection):
    card = window.cards["network"]
    card.diagram.setFocus()
    card.diagram.select(selection)
    return card.panel.page


def test_tab_or_enter_leads_from_the_bias_through_the_weights(window, settle):
    page = select(window, Selection.of_unit((1, 0)))
    before = window.document.graph.sizes
    keys("\r2\t5\r1/4\r")
    assert window.document.graph.sizes == before
    settle(window)
    assert [box.text() for box in page.boxes.values()] == ["2", "5", "0.25"]


def test_asking_for_more_weights_leads_to_the_first_of_them(window):
    page = select(window, Selection.of_unit((2, 0)))
    keys("\r" + "\t" * (ROWS_AT_ONCE + 1) + "\r")
    assert QApplication.focusWidget() is list(page.boxes.values())[ROWS_AT_ONCE + 1]


@pytest.mark.parametrize(
    "selection",
    [Selection.of_unit((1, 0)), Selection(links=frozenset({(0, 0, 1, 0)})), Selection(layer=2)],
    ids=["unit", "link", "layer"],
)
def test_a_number_that_is_typed_at_a_button_does_not_press_it(window, selection):
    page = select(window, selection)
    before = window.document.experiment, window.view.value
    buttons = [button for button in page.findChildren(QAbstractButton) if button.isVisible()]
    assert buttons
    for button in (*buttons, window.cards["network"].clear, window.cards["network"].heads.heads[1].fewer):
        button.setFocus()
        keys("-1.5e-33\b\r")
        assert (window.document.experiment, window.view.value) == before
    assert "not in a box" in window.notice.label.text()


def test_enter_alone_still_presses_a_button(window):
    select(window, Selection.of_unit((1, 0)))
    before = window.document.graph.sizes[1]
    keys("\r\t\t\t\t5\r\r")
    assert window.document.graph.sizes[1] == before - 1


@pytest.mark.parametrize("text", ["-0.5\r", "55\b\r"])
def test_a_number_that_is_typed_at_the_diagram_removes_nothing(window, text):
    select(window, Selection(links=frozenset({(0, 0, 1, 0)})))
    before = window.document.experiment
    keys(text)
    assert window.document.experiment == before


def test_enter_twice_on_several_units_removes_nothing(window):
    select(window, Selection(frozenset({(1, 0), (1, 1)})))
    before = window.document.experiment
    keys("\r\r")
    assert window.document.experiment == before


def test_a_held_enter_does_not_press_the_button_that_it_comes_to(window):
    before = window.document.experiment
    window.cards["network"].clear.setFocus()
    held = QKeyEvent(QKeyEvent.Type.KeyPress, Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier, "\r", True)
    QApplication.sendEvent(QApplication.focusWidget(), held)
    assert window.document.experiment == before


def test_the_enter_that_ends_typing_does_not_press_the_button_that_inherits_the_focus(window):
    card = window.cards["network"]
    card.heads.heads[2].count.setFocus(Qt.FocusReason.TabFocusReason)
    keys("0\r")
    assert len(window.document.experiment.network.hidden) == 1 and not card.diagram.selection
