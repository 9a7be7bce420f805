import numpy as np
import pytest
from PySide6.QtCore import QPointF, QSize
from PySide6.QtWidgets import QApplication

from playground import Experiment
from playground.cli import main
from playground.gui.placer import placer_of
from playground.lessons.files import load_lesson, parse_lesson
from playground.lessons.writing import as_toml
from tests.analysis.test_equations import HARD_NAMES, SKETCH
from tests.gui.looking import faults
from tests.gui.user import choose, click, drag, press

LESSON = """
format = 3
[experiment]
data = { source = { name = "table", task = "classification", text = "x₁,x₂,c\\n0,0,0\\n0,1,1\\n1,0,1\\n1,1,0" }, test = 0 }
network.hidden = [{ units = 2 }]

[[steps]]
text = "Drag [the ring](probe)."
show = ["network", "formula", "boundary", "truth_table"]
view = { probe = [1, 0] }
callouts = [{ at = "probe", text = "drag the probe" }]

[[steps]]
question = { text = "Which class?", choices = ["0", "1"], answer = "1" }
show = ["network", "boundary", "truth_table"]
"""  # noqa: E501


def painted(widget):
    widget.grab()
    return [each.block.text for each in placer_of(widget).placements if each.shown]


@pytest.fixture
def probing(open_window, settle):
    def opened(experiment=SKETCH, size=(1366, 768), formula=False):
        window = open_window(experiment, size)
        assert window.view.value.probe is None
        click(window.cards["boundary"].probe.switch)
        if formula:
            window.menus.commands["Formula"].trigger()
        settle(window)
        return window, window.cards["boundary"].plot

    return opened


def test_the_probe_is_dragged_anywhere_and_snaps_to_a_point_without_a_new_snapshot(probing, settle):
    window, plot = probing()
    snapshot, data = window.player.snapshot, window.document.experiment.data
    drag(plot.viewport(), plot.probe_pixel, plot.to_pixel(0.1, 0.2))
    assert window.view.value.probe == pytest.approx((0.1, 0.2), abs=0.02)
    assert "the prediction is class 0" in plot.accessibleDescription()
    drag(plot.viewport(), plot.probe_pixel, plot.to_pixel(0, 1) + QPointF(4, -3))
    assert window.view.value.probe == (0, 1)
    assert any(text.startswith("(0, 1)\nclass 1, T = ") for text in painted(plot))
    assert settle(window) is snapshot and window.document.experiment.data == data
    assert window.view.value.boundary.pan == (0, 0) and faults(window) == []


def test_a_click_puts_the_probe_there_and_a_drag_elsewhere_pans(probing):
    window, plot = probing()
    click(plot.viewport(), plot.to_pixel(0.5, 0.6))
    probe = window.view.value.probe
    assert probe == pytest.approx((0.5, 0.6), abs=0.02)
    drag(plot.viewport(), plot.to_pixel(0.3, 0.2), plot.to_pixel(0.6, 0.2))
    assert window.view.value.probe == probe and window.view.value.boundary.pan[0] < -0.1
    click(window.cards["boundary"].probe.switch)
    assert window.view.value.probe is None and plot.probe_pixel is None


def test_the_arrow_keys_take_the_probe_from_one_point_to_the_next(probing):
    window, plot = probing()
    click(plot.viewport(), plot.to_pixel(0, 0))
    places = []
    for _ in range(40):
        press(window, "Right")
        places.append(window.view.value.probe)
    assert (1, 0) in places and places == sorted(places) and window.view.value.boundary.pan == (0, 0)
    press(window, "Shift+Up")
    assert window.view.value.probe == places[-1] and window.view.value.boundary.pan != (0, 0)


def test_the_switch_has_room_beside_the_shadings_in_the_narrowest_header(probing, settle):
    window, plot = probing(size=(1600, 900))
    card = window.cards["boundary"]
    plot.zoom_by(2)
    rest = window.stage.board.width() - 10 - 540
    window.view.edit("shares", {"train": [rest, 540]})
    settle(window)
    assert card.width() == 540 and card.shadings.isVisible() and card.fit.isVisible()
    assert faults(window) == []


def test_over_one_input_the_probe_rides_on_the_fitted_curve(probing, settle):
    window, plot = probing(Experiment(data={"source": "sine"}, training={"steps": 50}))
    drag(plot.viewport(), plot.probe_pixel, QPointF(plot.to_pixel(0.4, 0).x(), plot.area.top() + 3))
    click(window.bar.play)
    fit, (x,) = settle(window).fit, window.view.value.probe
    assert x == pytest.approx(0.4, abs=0.03)
    assert plot.to_data(plot.probe_pixel)[1] == pytest.approx(fit.predict(np.array([[x]]))[0, 0])


def test_the_probe_follows_the_data_onto_a_slice_and_is_dropped_for_images(probing, settle):
    window, plot = probing()
    text = "a,b,c,k\n" + "\n".join(f"{50.5 + n % 11},{n % 7 / 2},{900.5 - n % 13},{n % 2}" for n in range(30))
    source = {"name": "table", "text": text, "inputs": ["a", "b", "c"], "target": "k"}
    window.document.edit_all({"data": {"source": source}, "network": {}}, "Other data")
    settle(window)
    assert plot.probe_pixel is not None and window.view.value.probe[0] >= 50
    before = window.session.framer.probe_point
    choose(window.cards["boundary"].slice_controls.axes[1], 2)
    assert window.view.value.probe == (before[0], before[2]) and plot.probe_pixel is not None
    window.document.edit_all({"data": {"source": "digits"}}, "Images")
    assert window.view.value.probe is None


@pytest.mark.parametrize("size", [(800, 600), (1366, 768), (1920, 1080)])
def test_the_formula_stands_under_the_diagram_and_substitutes_the_probe(probing, size):
    window, plot = probing(size=size, formula=True)
    card, network = window.cards["formula"], window.cards["network"]
    click(plot.viewport(), plot.to_pixel(1, 1))
    total = "−0.5" if size[0] == 800 else "1 − 1 − 0.5"
    assert " ".join(painted(card.sheet)).startswith(f"XOR = step(OR − AND − 0.5) = step({total}) = 0 OR =")
    assert card.y() > network.y() and card.x() == network.x() and network.height() > 1.8 * card.height()
    assert window.cards["loss"].isVisible() == (size[1] > 1000) and faults(window) == []
    click(card.copy)
    assert r"\text{AND} = \operatorname{step}(x_{1} + x_{2} - 1.5)" in QApplication.clipboard().text()
    click(card.dismiss)
    assert not card.isVisible() and not window.menus.commands["Formula"].isChecked()


@pytest.mark.parametrize("hidden", [[7], [7, 4], [8, 8, 8], [7] * 30, [300, 300]])
def test_the_formula_of_any_network_fits_and_follows_training(probing, settle, hidden):
    units = [{"unit": (1, place), "name": name} for place, name in enumerate(HARD_NAMES)]
    network = {"hidden": [{"units": count} for count in hidden], "units": units}
    window, _ = probing(Experiment(network=network, training={"steps": 3}), formula=True)
    window.session.adviser.bar(True)  # Its trials would train these networks many times over.
    sheet = window.cards["formula"].sheet
    before = sheet.accessibleDescription()
    click(window.bar.play)
    settle(window)
    assert sheet.accessibleDescription() != before
    assert not [fault for fault in faults(window) if "formula" in fault]
    click(window.cards["formula"].copy)
    assert ("too large" in QApplication.clipboard().text()) == (hidden[0] == 300)
    window.view.edit("enlarged", "formula")
    settle(window)
    assert faults(window) == []
    assert ("中文" in " ".join(painted(sheet))) == (hidden[0] < 12)


def test_the_truth_table_comes_with_a_gate_and_its_rows_move_the_probe(open_window, settle):
    window = open_window(SKETCH, (1366, 768))
    card = window.cards["truth_table"]
    table = card.table
    assert card.isVisible() and card.y() > window.cards["boundary"].y()
    assert {column.head: "".join(column.cells) for column in table.columns} == {
        "x₁": "0011", "x₂": "0101", "OR": "0111", "AND": "0001", "XOR": "0110", "wanted": "0110",
    }  # fmt: skip
    click(table, table.row_box(2).center())
    assert (window.view.value.probe, table.current) == ((1, 0), 2)
    press(window, "Down")
    assert (window.view.value.probe, table.current) == ((1, 1), 3) and not any(table.wrong)
    graph, parameters = window.document.graph, window.player.snapshot.parameters.copy()
    parameters[graph.parameter_of((1, 1, 2, 0))] = 0
    window.document.set_parameters("Set a weight", graph, parameters)
    settle(window)
    assert table.wrong == [False, False, False, True] and faults(window) == []
    window.document.edit_all({"data": {"source": "xor"}}, "Other data")
    assert not card.isVisible()


def test_the_truth_table_counts_the_hidden_units_that_have_no_room(open_window):
    window = open_window(SKETCH.edit("network", {"hidden": [{"units": 40}] * 2}), (1366, 768))
    texts = painted(window.cards["truth_table"].table)
    shown = [text for text in texts if text.startswith("h")]
    assert shown and f"+{80 - len(shown)}" in texts and "wanted" in texts and faults(window) == []


@pytest.mark.parametrize("present", [False, True])
def test_a_lesson_places_the_probe_points_at_it_and_lets_it_be_dragged(start, lesson_file, settle, present):
    window = start(lesson_file(LESSON), present=present)
    settle(window)
    assert faults(window) == []
    names = ("network", "formula", "boundary", "truth_table")
    network, formula, boundary, table = (window.cards[name].geometry() for name in names)
    assert network.bottom() < formula.top() and network.right() == formula.right() < boundary.left()
    assert boundary.bottom() < table.top() and network.width() > boundary.width() == table.width()
    plot = window.cards["boundary"].plot
    (callout,) = window.stage.board.callouts.drawn
    assert callout.target.tip == plot.to_pixel(1, 0) and plot.is_probe_stressed
    drag(plot.viewport(), plot.probe_pixel, plot.to_pixel(0, 1))
    assert window.cards["truth_table"].table.current == 1


def test_an_open_question_holds_back_the_probe_the_formula_and_the_marks(start, lesson_file, settle):
    window = start(lesson_file(LESSON))
    press(window, "PgDown")
    settle(window)
    table = window.cards["truth_table"].table
    assert window.player.snapshot.measures.error["train"] > 0 and not any(table.wrong)
    click(window.cards["boundary"].probe.switch)
    click(table, table.row_box(1).center())
    window.menus.commands["Formula"].trigger()
    assert window.view.value.probe is None and not window.cards["formula"].isVisible()
    assert not window.cards["boundary"].probe.switch.isChecked() and table.current is None


def test_a_lesson_keeps_its_probe_when_it_is_written_again():
    assert parse_lesson(as_toml(parse_lesson(LESSON))).steps[0].view.probe == (1, 0)


@pytest.mark.parametrize(("view", "text"), [("formula", "tanh"), ("truth_table", "A truth table needs")])
def test_the_new_cards_are_rendered_alone(qapp, tmp_path, view, text):
    path = tmp_path / "out.svg"
    assert not main(
        ["render", "xor", "-o", str(path), "--view", view, "--figure", "--set", "training.steps=2"]
    )
    assert text in path.read_text("utf-8") and "Copy as" not in path.read_text("utf-8")


@pytest.mark.parametrize(
    ("size", "present"),
    [((800, 560), False), ((800, 600), True), ((1024, 768), False), ((1366, 768), True)],
    ids=str,
)
def test_the_diagram_is_the_largest_card_in_every_step_of_the_gates_lesson(
    open_window, settle, size, present
):
    window, lesson = open_window(size=size), load_lesson("03-gates")
    if present:
        window.classroom.presentation.start(QSize(*size))
    for index in range(len(lesson.steps)):
        window.classroom.tutor.show_finished(lesson, index, asks=False)
        settle(window)
        largest = max(window.stage.shown_cards(), key=lambda card: card.width() * card.height())
        assert largest.name == "network" and faults(window) == [], index
        table = window.cards["truth_table"]
        assert not table.isVisible() or "…" not in painted(table.table), index
