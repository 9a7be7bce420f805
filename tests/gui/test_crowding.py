"""Names and numbers stay whole and apart where there is little room."""

import pytest
from PySide6.QtCore import QPoint, QSize
from PySide6.QtWidgets import QLabel

from playground.gui.cards.boundary.scores import Scores
from playground.gui.cards.diagram import Selection
from playground.gui.controls import Popover
from playground.gui.measuring import width_of
from playground.gui.plots.legend import Legend
from tests.gui.looking import faults
from tests.gui.painting import paint
from tests.gui.user import click, press

pytestmark = pytest.mark.advice


def test_a_narrow_card_keeps_the_name_of_a_class_and_of_an_axis_whole(open_window, settle):
    window = open_window(data={"source": "penguins"}, size=(1024, 768))
    window.view.edit_all({"workspace": "inspect", "inspection": "classes"})
    press(window, "M")
    settle(window)
    errors = window.cards["classes"].errors
    errors.x_title = "x" * int(0.95 * errors.width() / width_of("x"))
    assert faults(window) == []


def test_shortened_names_in_the_diagram_still_differ(open_window, settle):
    window = open_window(data={"source": "penguins"}, network={"hidden": [{}] * 10}, size=(1024, 768))
    press(window, "M")
    settle(window)
    names = [text.text for text in paint(window).texts if text.text.startswith("bill") and "…" in text.text]
    assert len(set(names)) == len(names) == 2


def test_the_numbers_on_a_crowded_network_keep_off_the_names(open_window, settle):
    hidden = [{"units": units} for units in (7, 4, 3, 4, 4)]
    data = {"source": "ridge", "features": ["x1", "x2", "x1^2", "x1*x2"]}
    window = open_window(data=data, network={"hidden": hidden}, size=(760, 776))
    window.view.edit("network.numbers", True)
    settle(window)
    diagram = window.cards["network"].diagram
    assert diagram.figures.boxes and faults(window) == []
    assert min(box.left() for box in diagram.figures.boxes.values()) >= diagram.places.column(0).left()


def test_a_unit_s_panel_keeps_long_names_whole(open_window, settle):
    window = open_window(
        data={
            "source": {"name": "penguins", "inputs": ["flipper_length_mm", "body_mass_g"]},
            "features": ["x1", "x2", "x1*x2"],
        }
    )
    window.cards["network"].diagram.select(Selection(frozenset({(1, 0)})))
    settle(window)
    assert window.cards["network"].panel.isVisible() and faults(window) == []


def test_names_of_any_length_stay_whole_in_a_unit_s_panel_and_leave_no_axis_untitled(open_window, settle):
    name = "concentration_of_dissolved_oxygen_at_the_surface_in_milligrams_per_litre"
    text = f"{name},b,y\n" + "\n".join(f"{n % 7},{n % 5},{'pq'[n % 2]}" for n in range(40))
    window = open_window(data={"source": {"name": "table", "text": text}}, size=(800, 600))
    network = window.cards["network"]
    network.diagram.select(Selection(frozenset({(1, 0)})))
    settle(window)
    assert name in [label.text().replace("\u200b", "") for label in network.panel.findChildren(QLabel)]
    assert [fault for fault in faults(window) if "Label of" in fault] == []
    window.view.edit_all({"workspace": "inspect", "inspection": "landscape", "landscape.plane": "pair"})
    settle(window)
    plot = window.cards["landscape"].plot
    titles = [text.text for text in paint(window).texts if text.widget is plot and not text.spare]
    assert len(set(titles)) == 2


@pytest.mark.parametrize("size", [(760, 520), (800, 800), (1400, 560)])
def test_a_small_window_cuts_no_name_of_a_weight_and_no_layer_s_panel(size, open_window, settle):
    window = open_window(network={"hidden": [{"units": 3}] * 2}, size=size)
    press(window, "M")
    window.cards["network"].diagram.select(Selection(layer=1))
    settle(window)
    found = faults(window)
    landscape = {"landscape.plane": "pair", "landscape.pair": (10, 11)}
    window.view.edit_all({"workspace": "inspect", "inspection": "landscape"} | landscape)
    settle(window)
    assert found + faults(window) == []


def test_a_loss_in_the_millions_is_not_cut_to_a_smaller_number(open_window):
    network = {"hidden": [], "init": {"name": "uniform", "scale": 1}}
    data = {"source": {"name": "formula", "rule": "2000 + x1"}}
    window = open_window(data=data, network=network, size=(1100, 768))
    (scores,) = window.findChildren(Scores)
    assert scores.figures["loss", "test"].value.text() == "4.0e6" and faults(window) == []


def test_a_title_that_just_fills_its_axis_is_whole(open_window, settle):
    window = open_window(data={"source": "ridge"}, network={"hidden": [{"units": 6}]}, size=(1280, 640))
    landscape = {"landscape.plane": "pair", "landscape.pair": (0, 23)}
    window.view.edit_all({"workspace": "inspect", "inspection": "landscape"} | landscape)
    settle(window)
    plot = window.cards["landscape"].plot
    length = round(width_of("weight Layer 1, unit 6 → Output y"))
    for height in range(length - 1, length + 25, 2):
        plot.setFixedSize(158, height)
        (title,) = [each for each in paint(window).texts if each.widget is plot and each.ink.height() > 40]
        assert title.text.endswith("Output y") and faults(window) == []


def test_a_popover_stays_in_the_window_when_its_button_is_scrolled_out_of_it(open_window, settle):
    window = open_window(data={"source": "blobs"}, size=(800, 600))
    click(window.rail.typed)
    settle(window)
    assert window.rail.typed_box.isVisible() and faults(window) == []
    popover = next(each for each in window.findChildren(Popover) if each.isVisible())
    window.notice.tell("Short.")
    window.notice.tell("A long message, which goes to the foot of the window. " * 5)
    settle(window)
    foot = popover.geometry().bottomLeft() + QPoint(30, -12)
    assert window.notice.geometry().contains(foot) and popover.isAncestorOf(window.childAt(foot))


def test_a_notice_makes_way_when_the_window_narrows_over_the_list_of_lessons(open_window, qtbot):
    window = open_window(size=(1280, 720))
    press(window, "Ctrl+L")
    qtbot.wait(20)
    window.notice.tell("Writing 62.pdf…", ("Cancel", print))
    qtbot.wait(20)
    window.resize(870, 720)
    qtbot.wait(20)
    assert window.notice.isVisible() and faults(window) == []


def test_a_legend_wraps_its_notes_and_gives_a_few_long_classes_a_line_each(qtbot):
    qtbot.addWidget(legend := Legend())
    legend.resize(220, 20)
    classes = ("Pygoscelis antarcticus, adult", "Pygoscelis antarcticus, chick")
    legend.show_key(classes, note := "across: mostly flipper_length_mm, body_mass_g · up: mostly sex")
    legend.show()
    painted = " ".join(text.text for text in paint(legend).texts)
    assert painted == " ".join([*classes, note])


def test_a_narrow_chart_keeps_the_name_of_a_reading_whole(open_window, settle):
    window = open_window(method="annealing")
    window.player.play(3)
    window.view.edit("gradients.reading", "current_objective")
    settle(window)
    (card := window.cards["gradients"]).setFixedWidth(200)
    assert card.title.text() == "Current objective" and faults(window) == []


def test_a_popover_closes_with_its_card(open_window):
    window = open_window()
    click((boundary := window.cards["boundary"]).options)
    assert boundary.popover.isVisible()
    press(window, "Ctrl+3")
    assert not boundary.popover.isVisible()


def test_rings_hide_no_point_of_a_crowd(open_window, settle):
    window = open_window(data={"source": {"name": "spirals", "points": 600}}, network={"init": "zero"})
    window.view.edit_all({"boundary.rings": True, "boundary.zoom": 0.3})
    settle(window)
    assert faults(window) == []


def test_the_run_beside_the_pins_is_whole_straight_after_a_zoom(open_window, settle):
    window = open_window()
    window.view.edit("boundary.zoom", 8)
    settle(window)
    window.view.edit_all({"workspace": "compare", "compare.page": "pins"})
    assert faults(window) == []


def test_gradients_in_the_millions_stay_whole(open_window):
    hidden = [{"units": 3, "activation": "relu"}] * 3
    network = {"hidden": hidden, "init": {"name": "normal", "scale": 100}}
    window = open_window(data={"source": "xor"}, network=network)
    assert 1e6 < max(window.player.snapshot.gradient_sizes) < 1e7 and faults(window) == []


def test_a_crowded_card_does_not_press_the_boundary_flat_and_a_low_plot_keeps_its_titles(open_window, settle):
    window = open_window(data={"source": "penguins"}, size=(800, 500))
    window.view.edit_all({"boundary.drawing": True, "boundary.confusion": True})
    settle(window)
    plot = window.cards["boundary"].plot
    assert plot.area.height() > 80
    plot.setFixedHeight(80)
    assert "bill_depth_mm" in [text.text for text in paint(window).texts if text.widget is plot]


def test_the_landscape_is_no_stamp_on_a_projector(open_window, settle):
    window = open_window(data={"source": "penguins"})
    window.classroom.presentation.start(QSize(1920, 1080))
    window.view.edit_all(
        {"everything": True, "workspace": "inspect", "inspection": "landscape", "landscape.plane": "pair"}
    )
    settle(window)
    assert window.cards["landscape"].plot.area.height() > 180 and faults(window) == []
