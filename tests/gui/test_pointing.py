import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QCursor

from playground.gui.theme import theme
from playground.lessons.files import load_lesson
from tests.gui.user import drag, picture, press


def stroke_across_links(window):
    """Given to whatever is on top there, as a real mouse's would be."""
    diagram = window.cards["network"].diagram
    x = (diagram.places.x[0] + diagram.places.x[1]) / 2
    ends = [diagram.mapTo(window, QPointF(x, y)) for y in (8, diagram.height() - 8)]
    top = window.childAt(ends[0].toPoint())
    drag(top, *(top.mapFrom(window, end) for end in ends))
    return ((ends[0] + ends[1]) / 2).toPoint()


@pytest.mark.parametrize("key", ["O", "W", "Z"])
def test_pointing_edits_nothing_until_the_tool_is_put_away(open_window, key):
    window = open_window()
    before = window.document.experiment
    press(window, key)
    stroke_across_links(window)
    assert window.document.experiment == before
    assert window.childAt(window.menus.geometry().center()) is window.menus
    press(window, "Esc")
    stroke_across_links(window)
    assert window.document.experiment != before


def test_in_present_mode_a_stroke_cuts_only_with_show_all(open_window, settle):
    window = open_window()
    window.classroom.presentation.start(window.size())
    before = settle(window).problem.experiment
    stroke_across_links(window)
    assert window.document.experiment == before
    press(window, "A")
    settle(window)
    stroke_across_links(window)
    assert window.document.experiment != before


def test_ink_outlasts_the_pen_but_not_the_step(open_window):
    window = open_window()
    press(window, "W")
    middle = stroke_across_links(window)
    press(window, "W")
    assert picture(window).pixelColor(middle) == theme.colours.warning
    window.classroom.open(load_lesson("02-weights"))
    assert picture(window).pixelColor(middle) != theme.colours.warning


def test_the_magnifier_enlarges_what_is_under_the_pointer(open_window):
    window = open_window()
    press(window, "W")
    middle = stroke_across_links(window)
    QCursor.setPos(window.mapToGlobal(middle - QPoint(20, 0)))
    press(window, "Z")
    shown = picture(window)
    assert shown.pixelColor(middle + QPoint(30, 0)) == theme.colours.warning != shown.pixelColor(middle)
