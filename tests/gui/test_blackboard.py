"""Drawing a network unit by unit, in the whole window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from playground.lessons.files import load_lesson
from playground.network.graph import BIAS
from tests.gui.lecturer import Lecturer
from tests.gui.looking import faults
from tests.gui.user import choose, click, double_click, drag, picture


def test_xor_is_drawn_from_an_empty_canvas_by_mouse_alone(lecturer):
    user = lecturer(6, 4, source="spirals")
    click(user.window.stage.rail.gallery.thumbnails["gate"])
    user.push("Clear")
    user.put(0.45, 0.25)
    user.put(0.5, 0.74)
    assert user.graph.sizes == (2, 2, 1)
    assert [user.at(1, place).toPoint() for place in (0, 1)] == [
        user.spot(*shares).toPoint() for shares in ((0.45, 0.25), (0.5, 0.74))
    ]
    user.drag(QPointF(1, 1), user.spot(0.995, 0.99))
    choose(user.card.panel.page.activation, "step")
    user.push("Link them")
    user.push("Numbers")
    weights = {(0, i, 1, j): 1 for i in (0, 1) for j in (0, 1)} | {(1, 0, 2, 0): 1, (1, 1, 2, 0): -1}
    weights |= {(BIAS, 0, 1, 0): -0.5, (BIAS, 0, 1, 1): -1.5, (BIAS, 0, 2, 0): -0.5}
    for link, value in weights.items():
        user.scrub(link, value)
    for unit, name in (((1, 0), "OR"), ((1, 1), "AND"), ((2, 0), "XOR")):
        user.right_click(user.at(*unit))
        user.pick(f"Name it {name}")
    click(user.diagram, QPointF(1, 1))
    snapshot = user.settle()
    assert {link: user.weight(*link) for link in weights} == weights
    assert snapshot.measures.error["train"] == 0 and snapshot.problem.output_function == "step"
    assert {"OR", "AND", "XOR", "+1", "−1", "−1.5"} <= set(user.texts())
    assert len(user.diagram.captions.graphs) == 3 and user.refusals == [] and faults(user.window) == []


@pytest.mark.parametrize("width", [3, 6, 9])
def test_a_unit_is_dragged_while_the_others_stay_and_tidy_lays_them_out_again(lecturer, width):
    user = lecturer(width, 2)
    tidy, weights = user.spots(), user.settle().parameters
    assert not user.card.tidy.isVisible()
    top = tidy[2][1]
    user.drag(user.at(2, 0), QPointF(user.at(2, 0).x() + 40, top + 4))  # Nearly in line, so it snaps.
    wanted = [[x + 40, top] if n == 2 + width else [x, y] for n, (x, y) in enumerate(tidy)]
    assert np.abs(np.subtract(user.spots(), wanted)).max() <= 1
    assert np.array_equal(user.settle().parameters, weights) and not user.settle().log
    user.push("Tidy")
    assert user.spots() == tidy and user.graph.network.units == ()
    user.keys("Ctrl+Z")
    assert user.spots() != tidy and faults(user.window) == []


@pytest.mark.parametrize(("width", "has_headings"), [(2, False), (12, True)])
def test_an_audience_sees_headings_only_where_the_units_do_not_show_their_activations(
    lecturer, width, has_headings
):
    user = lecturer(width, units=[{"unit": (1, 0), "name": "first"}])
    user.window.view.edit("mode", "present")
    user.settle()
    assert user.card.heads.isVisible() == has_headings != bool(user.diagram.captions.graphs)


def test_escape_puts_a_dragged_unit_back(lecturer):
    user = lecturer(2)
    before = user.spots()

    def escape_halfway(widget, *arguments):
        QTest.mousePress(widget, *arguments)
        QTest.mouseMove(widget, (user.at(1, 0) + QPointF(60, 0)).toPoint())
        assert user.spots() != before
        QTest.keyClick(widget, Qt.Key.Key_Escape)

    drag(user.diagram, user.at(1, 0), user.at(1, 0) + QPointF(60, 0), begin=escape_halfway)
    assert user.spots() == before and not user.document.undo_stack.done


def test_a_unit_that_is_dropped_in_another_column_joins_it_if_its_links_allow(lecturer):
    user = lecturer(2, 1, cut=[(1, 1, 2, 0)])
    user.drag(user.at(1, 0), user.at(2, 0) + QPointF(0, -85))
    assert user.graph.sizes == (2, 2, 1, 1)
    user.keys("Ctrl+Z")
    user.drag(user.at(1, 1), user.at(2, 0) + QPointF(0, 85))
    assert user.graph.sizes == (2, 1, 2, 1) and len(user.graph.network.skip) == 2


def test_units_of_one_column_are_linked_and_a_cycle_is_refused(lecturer):
    user = lecturer()
    user.push("Clear")
    user.put(0.5, 0.25)
    user.put(0.5, 0.75)
    spots = user.spots()
    user.drag(user.handle(1, 1), user.at(1, 0))
    assert user.graph.sizes == (2, 1, 1, 1) and user.diagram.drawn.addresses == [(1, 0, 2, 0)]
    assert user.spots() == [spots[n] for n in (0, 1, 3, 2, 4)]
    user.drag(user.handle(2, 0), user.at(1, 0))
    assert "cycle" in user.refusals[0] and len(user.diagram.drawn.addresses) == 1


def test_links_go_around_units_and_those_that_run_leftward_join_the_facing_sides(lecturer):
    user = lecturer()
    user.push("Clear")
    user.put(0.35, 0.3)
    user.put(0.68, 0.4)
    side, places = user.diagram.places.side, user.diagram.places
    left, right = places.rect((1, 0)), places.rect((2, 0))
    user.drag(user.handle(0, 0), right.center())
    user.drag(user.handle(2, 0), left.center())
    passing, backward = user.diagram.drawn.paths
    assert not any(left.contains(passing.pointAtPercent(n / 99)) for n in range(100))
    ends = [backward.pointAtPercent(share).x() for share in (0, 1)]
    assert ends == pytest.approx([right.left(), left.right()], abs=1) and user.diagram.places.has_strays
    for across in (0.2, 0.5, 0.8):
        user.put(across, 0.85)
    assert user.diagram.places.side == side and {"h₁", "h₂"} <= set(user.texts())


def test_a_link_into_empty_space_makes_a_unit_there_for_all_the_selected(lecturer):
    user = lecturer()
    user.push("Clear")
    user.select((0, 0), (0, 1))
    user.drag(user.handle(0, 0), user.spot(0.4, 0.3))
    user.drag(user.handle(0, 1), user.spot(0.42, 0.75))
    assert user.diagram.drawn.addresses == [(0, 0, 1, 0), (0, 0, 1, 1), (0, 1, 1, 0), (0, 1, 1, 1)]
    assert user.at(1, 1).toPoint() == user.spot(0.42, 0.75).toPoint()
    user.select((1, 0), (1, 1))
    user.drag(user.at(1, 0), user.at(2, 0))
    assert user.diagram.drawn.addresses[4:] == [(1, 0, 2, 0), (1, 1, 2, 0)]
    assert len(user.document.undo_stack.done) == 4


def test_one_drag_links_the_selected_units_of_two_layers(lecturer):
    user = lecturer(3, cut=[(0, i, 1, j) for i in range(2) for j in range(3)])
    user.select((0, 0), (0, 1), (1, 0), (1, 2))
    user.drag(user.handle(0, 1), user.at(1, 2))
    assert user.graph.network.cut == ((0, 0, 1, 1), (0, 1, 1, 1))


@pytest.mark.parametrize("steps", [0, 3])
@pytest.mark.parametrize("keys", [("Ctrl+D",), ("Ctrl+C", "Ctrl+V")])
def test_a_copy_of_a_unit_has_its_weights_and_links(lecturer, steps, keys):
    user = lecturer(2, units=[{"unit": (1, 1), "name": "edge", "activation": "relu"}])
    user.keys(*["S"] * steps)
    before = user.graph.weights(user.settle().parameters)
    user.select((1, 1))
    user.keys(*keys)
    after = user.graph.weights(user.settle().parameters)
    assert np.array_equal(after[0, 1], before[0, 1][:, [0, 1, 1]])
    assert np.array_equal(after[1, 2], before[1, 2][[0, 1, 1]])
    assert user.diagram.selection.unit == (1, 2) and "edge2" in user.texts()
    assert user.graph.activations[4] == "relu" and not user.diagram.places.rect((1, 2)).intersects(
        user.diagram.places.rect((1, 1))
    )
    assert user.settle().number == steps and len(user.settle().log) == bool(steps)


def test_a_unit_is_named_in_place(lecturer):
    user = lecturer(2)

    def name(unit, text, key=Qt.Key.Key_Return):
        double_click(user.diagram, user.at(*unit))
        assert QApplication.focusWidget() is user.diagram.name_box
        QTest.keyClicks(user.diagram.name_box, text)
        QTest.keyClick(user.diagram.name_box, key)
        user.settle()

    name((1, 0), "<b>Left & up")
    name((1, 1), "dropped", Qt.Key.Key_Escape)
    name((1, 1), "<b>Left  & up ")
    assert user.diagram.name_box.text() == "<b>Left  & up " and user.diagram.name_box.hasFocus()
    QTest.keyClicks(user.diagram.name_box, "x" * 40 + "\r")
    QTest.keyClick(user.diagram.name_box, Qt.Key.Key_Escape)
    assert [own.name for own in user.graph.network.units] == [
        "<b>Left & up"
    ] and "<b>Left & up" in user.texts()
    assert "already called" in user.refusals[0] and "40 characters" in user.refusals[1]
    user.select((2, 0))
    assert user.card.panel.page.boxes[1, 0, 2, 0].accessibleName() == "<b>Left & up"
    name((1, 0), "\b")
    assert user.graph.network.units == ()


def test_a_unit_gets_an_activation_of_its_own_and_the_heading_sets_them_all_again(lecturer):
    user = lecturer(2)
    weights = user.settle().parameters
    user.select((1, 1))
    choose(user.card.panel.page.activation, "relu")
    assert np.array_equal(user.settle().parameters, weights)
    assert user.settle().unit_maps[3].min() == 0 > user.settle().unit_maps[2].min()
    assert user.card.heads.head(1).function.shown_text() == "mixed"
    click(user.diagram, user.diagram.captions.graphs[1, 0].center())
    user.pick("ReLU")
    assert (user.graph.network.hidden[0].activation, user.graph.network.units) == ("relu", ())
    user.keys("Ctrl+Z")
    choose(user.card.heads.head(1).function, "tanh")
    assert list(user.graph.activations[2:4]) == ["tanh", "tanh"]


@pytest.mark.parametrize("size", [(800, 600), (1366, 740)])
@pytest.mark.parametrize("mode", ["free", "present"])
def test_a_panel_never_covers_its_unit(lecturer, size, mode):
    user = lecturer(7, 5, 4, size=size)
    user.window.view.edit_all({"mode": mode, "everything": mode == "present"})
    user.settle()
    for number in range(user.graph.first[-1]):
        unit, panel = user.graph.unit(number), user.card.panel
        user.select(unit)
        user.settle()
        box = user.diagram.places.rect(unit).toRect().translated(user.diagram.mapTo(user.window, QPoint()))
        assert panel.isVisible() and user.window.rect().contains(panel.geometry())
        assert not QRect(panel.mapTo(user.window, QPoint()), panel.size()).intersects(box), unit
    user.keys("Ctrl+2")
    assert not user.card.panel.isVisible()


def test_a_panel_makes_way_for_the_formula_that_opens_under_it(lecturer, qtbot):
    user = lecturer(2, source="sine", units=[{"unit": (1, 1), "position": (0.6, 0.8)}])
    user.select((1, 1))
    qtbot.wait(50)  # A new panel places itself again once its page is laid out.
    before = user.card.panel.geometry()
    user.push("Formula")
    card = user.window.cards["formula"]
    box = QRect(card.mapTo(user.window, QPoint()), card.size())
    assert before.intersects(box)
    qtbot.waitUntil(lambda: not user.card.panel.geometry().intersects(box))


def test_weights_are_typed_one_after_another(lecturer):
    user = lecturer(2)
    user.select((1, 1))
    user.keys("Return")
    for text in ("3", "oops", "5", "-2"):
        QTest.keyClicks(QApplication.focusWidget(), text)
        user.keys("Return")
    assert [user.weight(*link) for link in ((BIAS, 0, 1, 1), (0, 0, 1, 1), (0, 1, 1, 1))] == [3, 5, -2]
    assert len(user.refusals) == 1 and user.diagram.hasFocus()


def test_a_layer_with_a_residual_takes_no_copy(lecturer):
    user = lecturer(2, 2)
    user.document.edit("network.hidden.1.residual", 1)
    user.settle()
    user.select((2, 0))
    user.keys("Ctrl+D")
    assert user.graph.sizes == (2, 2, 2, 1) and "residual" in user.refusals[0]


def test_the_keyboard_alone_draws_on_the_blackboard(lecturer, qtbot):
    user = lecturer()
    user.push("Clear")
    user.diagram.setFocus()
    user.keys("Down", "Shift+Down", "L", "+")
    assert user.diagram.drawn.addresses == [(0, 0, 1, 0), (0, 1, 1, 0)] and user.diagram.selection.unit == (
        1,
        0,
    )
    before = user.at(1, 0)
    user.keys("Alt+Up", "Alt+Right", "F2")
    QTest.keyClicks(QApplication.focusWidget(), "first\r")
    assert (user.at(1, 0) - before).toPoint() == QPoint(16, -16) and user.graph.name_of((1, 0)) == "first"
    user.keys("Ctrl+D", "G")
    menu = QApplication.activePopupWidget()
    QTest.keyClick(menu, Qt.Key.Key_Down)
    QTest.keyClick(menu, Qt.Key.Key_Return)
    assert list(user.graph.activations[2:4]) == ["tanh", "relu"]
    with qtbot.waitActive(user.window):
        user.window.activateWindow()
    user.diagram.setFocus()
    user.keys("L", "Left", "Down", "Return")
    assert user.graph.sizes == (2, 1, 1, 1) and user.graph.name_of((2, 0)) == "first"
    user.keys("T")
    assert not user.diagram.places.by_hand and user.refusals == []


def test_drawing_goes_on_while_it_trains_and_all_of_it_is_undone(lecturer, qtbot):
    user = lecturer(3)
    user.document.edit("training.steps", 10**9)
    original, player = user.document.experiment, user.window.player
    player.play()
    user.settle = lambda: qtbot.waitUntil(
        lambda: player.is_current and user.diagram.scene.snapshot is not None
    )
    qtbot.waitUntil(lambda: player.snapshot.number > 2)
    user.drag(user.at(1, 1), user.at(1, 1) + QPointF(30, 0))
    user.drag(user.handle(1, 0), user.at(1, 2))
    user.drag(user.handle(0, 0), user.spot(0.3, 0.9))
    user.select((1, 0))
    user.keys("Ctrl+D")
    reached = player.snapshot.number
    qtbot.waitUntil(lambda: player.snapshot.number > reached)
    assert player.playing and len(player.snapshot.log) == 3 and user.refusals == []
    user.keys(*["Ctrl+Z"] * 4)
    assert user.document.experiment == original
    player.pause()


def test_the_probe_writes_each_units_sum_and_output_and_fades_the_links_that_carry_nothing(
    open_window, settle
):
    user = Lecturer(open_window(load_lesson("03-gates").experiments[5], (1366, 740)), settle)
    link = user.diagram.drawn.addresses.index((0, 1, 1, 1))

    def badges(*point):
        user.window.view.edit("probe", point)
        user.settle()
        middle = user.diagram.drawn.paths[link].pointAtPercent(0.5).toPoint()
        return [text for text in user.texts() if text[0] in "Σ01"], picture(user.diagram).pixelColor(middle)

    texts, pale = badges(1, 0)
    assert sorted(texts) == sorted(["1", "0", "1", "0", "1", "1", "Σ 0.5", "Σ −0.5", "Σ 0.5"])  # And class 1.
    texts, strong = badges(1, 1)
    assert sorted(texts) == sorted(["1", "1", "1", "1", "0", "1", "Σ 1.5", "Σ 0.5", "Σ −0.5"])
    assert strong.lightness() < pale.lightness() - 30 and faults(user.window) == []


def test_a_student_builds_xor_in_the_lesson(start, settle):
    window = start("03-gates")
    tutor = window.classroom.tutor
    tutor.open(load_lesson("03-gates"), 4)
    user = Lecturer(window, settle)
    assert user.settle().measures.error["train"] == 0.5
    user.drag(user.at(1, 0), user.at(2, 0))
    user.drag(user.handle(1, 1), user.at(2, 0))
    user.drag(user.at(2, 0), user.at(2, 0) + QPointF(0, -30))
    user.scrub((1, 0, 2, 0), 1)
    user.scrub((1, 1, 2, 0), -1)
    assert user.settle().measures.error["train"] == 0 and user.refusals == []
    assert any("✓" in label.text() for label in window.findChildren(QLabel))
