"""Deep networks in the window: their controls, their views, and the lecture on them."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from playground import Experiment
from playground.analysis.inspection.regions import regions_of
from playground.gui.cards.diagram import Selection
from playground.gui.cards.diagram.figures import written
from playground.gui.exporting.pictures import image_of
from playground.gui.forms import Field
from playground.network.graph import BIAS
from tests.gui.looking import faults
from tests.gui.painting import paint, rgb
from tests.gui.user import choose, click, drag, picture, press, slide, turn, type_into

RELU = Experiment(
    data={"source": "moons"},
    network={"hidden": [{"units": 4, "activation": "relu"}] * 3},
    training={"steps": 30},
)


def inspect(window, settle, name):
    press(window, "Ctrl+2")
    click(window.stage.board.tabs["inspection"].buttons[name])
    settle(window)
    return window.cards[name]


def all_layers(window):
    press(window, "Ctrl+1")
    card = window.cards["network"]
    if not card.shape.isChecked():
        click(card.shape)
    return card.panel.page.controls


@pytest.mark.advice
def test_ten_plain_layers_fail_the_signal_shows_why_and_each_cure_mends_them(open_window, settle):
    window = open_window(
        data={"source": "circle"},
        method={"name": "sgd", "learning_rate": 0.05, "batch_size": 32},
        training={"steps": 60},
    )

    def trained_error():
        click(window.bar.restart)
        settle(window)
        click(window.bar.play)
        return settle(window).measures.error["test"]

    controls = all_layers(window)
    slide(controls.units, 0.1, 0.255)
    slide(controls.layers, 0.1, 0.5)
    choose(controls.choices["activation"], "relu")
    assert window.document.graph.sizes == (2, *[8] * 10, 1) and faults(window) == []
    click(window.bar.more)
    click(window.bar.settings.tabs.buttons["Start"])
    (scale,) = (f for f in window.bar.settings.findChildren(Field) if f.path == "network.init.scale")
    type_into(scale.control.box, "0.3")
    click(window.bar.settings.dismiss)
    signal = inspect(window, settle, "signal")
    assert "shrink" in signal.forward.text() and "shrink" in signal.backward.text() and faults(window) == []
    assert trained_error() > 0.4
    failing = window.document.experiment

    for key, value in (("norm", "batch"), ("residual", 1)):
        choose(all_layers(window).choices[key], value)
        assert trained_error() < 0.2 and faults(window) == []
        while window.document.experiment != failing:
            press(window, "Ctrl+Z")
    assert trained_error() > 0.4
    click(window.cards["boundary"].verdict.cures.buttons[0])
    assert settle(window).measures.error["test"] < 0.2
    press(window, "Ctrl+Z")
    assert window.document.experiment == failing and settle(window).number == 60


def test_a_heading_dragged_onto_a_later_one_makes_a_residual_and_a_click_still_opens_it(open_window, settle):
    window = open_window(RELU.edit("network.hidden.1.units", 5), size=(1500, 800))
    card, refusals = window.cards["network"], []
    window.document.refused.connect(refusals.append)

    def drag_heading(source, layer):
        heading, by = card.heads.head(source).function, np.diff(card.diagram.places.x[[source, layer]])[0]
        drag(heading, QPointF(20, 10), QPointF(20 + by, 10))

    drag_heading(1, 3)
    assert window.document.graph.network.residuals == {3: 1} and not refusals
    drag_heading(1, 2)
    drag_heading(3, 1)
    assert len(refusals) == 2 and "later hidden layer" in refusals[1]
    settle(window)
    assert faults(window) == []
    click(heading := card.heads.head(1).function)
    assert heading.view().isVisible()
    heading.hidePopup()


def test_batch_normalisation_brings_a_batch_size_that_it_can_take_and_says_so(open_window):
    window = open_window(RELU.edit("method.batch_size", "all"))
    choose(all_layers(window).choices["norm"], "batch")
    assert window.document.experiment.method.batch_size == 32 and "now 32" in window.notice.label.text()
    press(window, "Ctrl+Z")
    assert window.document.experiment.method.batch_size == "all"


def test_a_layer_s_switches_apply_to_all_layers_in_one_step(open_window, settle):
    window = open_window(RELU)
    card = window.cards["network"]
    card.diagram.select(Selection(layer=1))
    assert not card.panel.page.switches["residual"].box.isEnabled()
    card.diagram.select(Selection(layer=2))
    for switch in card.panel.page.switches.values():
        click(switch.box)
    click(card.panel.page.apply)
    network = settle(window).graph.network
    assert {layer.norm for layer in network.hidden} == {"layer"} and network.residuals == {2: 1, 3: 2}
    press(window, "Ctrl+Z")
    assert [layer.norm for layer in window.document.graph.network.hidden] == ["none", "layer", "none"]


def test_a_number_on_a_link_fits_its_box_at_any_size():
    assert list(map(written, (1, -0.5, 0.501, 1.234))) == ["+1", "−0.5", "+0.50", "+1.23"]
    values = (0, -3e-4, 0.004, -3e-120, -12.34, -2e4, 2e100)
    assert list(map(written, values)) == ["0", "−3e−4", "4e−3", "≈ 0", "−12.3", "−2e4", "2e100"]


@pytest.mark.parametrize("link", [(0, 1, 1, 0), (BIAS, 0, 1, 1)])
def test_a_number_is_scrubbed_by_drag_wheel_and_keys_and_the_boundary_follows(link, open_window, settle):
    window = open_window(data={"source": "xor"}, network={"hidden": [{"units": 2}]})
    card, before = window.cards["network"], window.player.snapshot
    diagram, parameter = card.diagram, window.document.graph.parameter_of(link)

    def rise():
        return settle(window).parameters[parameter] - before.parameters[parameter]

    click(card.numbers)
    assert len(diagram.figures.boxes) == 9 and diagram.figures.role == "title" and faults(window) == []
    at = diagram.figures.boxes[link].center()
    drag(diagram, at, at + QPointF(40, 0))
    start = before.parameters[parameter]
    assert start + rise() == pytest.approx(round(start + 1, 1))
    assert not np.allclose(window.player.snapshot.picture.predictions, before.picture.predictions)
    press(window, "Ctrl+Z")
    assert rise() == 0
    turn(diagram, at, -3)
    assert rise() == pytest.approx(-0.3, abs=0.006) and diagram.places.viewpoint.zoom == 1
    click(diagram, at)
    (card.panel.page.boxes[link] if link[0] == BIAS else diagram).setFocus()
    press(window, "Up")
    press(window, "Shift+Up")
    assert rise() == pytest.approx(-0.19, abs=0.006)
    reached = start + rise()
    drag(card.panel.page.boxes[link], QPointF(30, 8), QPointF(70, 8))
    assert round(start + rise(), 6) in (round(reached + 1 + tie, 1) for tie in (-1e-6, 1e-6))


def test_a_unit_and_its_fold_light_each_other(open_window, settle):
    window = open_window(RELU.edit("network.hidden.2.activation", "tanh"))
    card = inspect(window, settle, "regions")
    assert "Layer 3 is tanh" in card.nothing.text() and faults(window) == []
    click(card.cure)
    regions = regions_of(settle(window))
    assert card.title.text() == f"{regions.count} linear regions" and faults(window) == []
    click(card.diagram, card.diagram.places.rect((1, 2)).center())
    settle(window)
    lit = card.plot._lit.xy
    assert np.array_equal(lit[np.isfinite(lit[:, 0])], regions.folds[regions.units == 4].reshape(-1, 2))
    longest = np.linalg.norm(np.diff(regions.folds, axis=1), axis=2).argmax()
    at = card.plot.to_pixel(*regions.folds[longest].mean(axis=0))
    drag(card.plot.viewport(), at, at)
    assert card.diagram.scene.lit.unit == card.diagram.scene.graph.unit(regions.units[longest])


def test_the_lasso_zeroes_weights_and_ridge_does_not(open_window, settle):
    window = open_window(RELU.edit("training.steps", 100))
    card = inspect(window, settle, "weights")
    left = {}
    for along in ("l1", "l2", "run"):
        click(card.along.buttons[along])
        settle(window)
        left[along] = card.paths.paths.nonzero[len(card.paths.paths.along) * 2 // 3]
        assert faults(window) == []
        counted = [text.text for text in paint(window).texts if text.text.startswith("weights left: ")]
        assert len(counted) == (along != "run")
    assert left["l1"] < 20 and left["l2"] == left["run"] == 44


def test_the_hidden_space_has_the_output_s_cut_and_moves_between_layers(open_window, settle):
    window = open_window(RELU)
    click(window.bar.play)
    settle(window)
    card = inspect(window, settle, "hidden")
    cut = card.cut.xy[np.isfinite(card.cut.xy[:, 0])]
    assert len(cut) and np.ptp(cut[:, 0]) < 1e-6 * np.ptp(card.plot.x_range) and faults(window) == []
    assert card.space.output[0] * cut[0, 0] + card.space.output[2] == pytest.approx(0, abs=1e-6)
    exported, shown = (rgb(image).astype(int) for image in (image_of(card.plot), picture(card.plot)))
    assert np.mean(np.abs(exported - shown) > 80) < 0.004
    card.journey.setValue(card.journey.value() - 10)
    settle(window)
    assert card.plot.x_title == "50% of the way from layer 2 to layer 3" and not len(card.cut.xy)


def test_bias_falls_with_width_and_a_bar_shows_its_fits(open_window, settle):
    window = open_window(data={"source": "sine"}, method="lbfgs", training={"steps": 60})
    window.view.edit("compare.samples", {"size": 4, "over": {"width": (1, 6)}})
    press(window, "Ctrl+3")
    click(window.stage.board.tabs["compare.page"].buttons["samples"])
    settle(window)
    page = window.cards["compare"].page()
    narrow, wide = page.outcome.splits
    assert narrow.bias2 > 10 * wide.bias2 and page.plot.chosen == 1 and faults(window) == []
    click(page.plot.viewport(), page.plot.to_pixel(0, narrow.noise))
    assert page.panels.panels[0].plot.picture is page.outcome.entries[0].picture
    assert page.panels.panels[0].name.text() == "Units in each layer: 1"


def test_a_gradient_of_0_is_not_taken_for_the_lowest_tick(open_window, settle):
    window = open_window(RELU.edit("network.hidden.1.activation", "step"))
    card = inspect(window, settle, "signal")
    assert faults(window) == []
    said = [text.widget for text in paint(window).texts if text.text == "0" and not text.spare]
    assert card.gradients in said and card.outputs not in said


@pytest.mark.parametrize("path", ["depth", "norm", "residual", "method.schedule.name"])
def test_a_race_varies_the_shape_and_the_schedule(path, open_window, settle):
    window = open_window(RELU)
    press(window, "Ctrl+3")
    page = window.cards["compare"].page()
    choose(page.sweep.setting, path)
    settle(window)
    losses = [entry.figures["loss"] for entry in page.outcome.entries]
    assert len(set(losses)) == len(losses) > 1 and faults(window) == []


def test_the_threshold_is_dragged_and_the_errors_by_class_follow(open_window, settle):
    window = open_window(RELU)
    click(window.bar.play)
    settle(window)
    card = inspect(window, settle, "classes")
    before = card.report.confusion[:, 1].sum()
    drag(card.scores.viewport(), card.scores.to_pixel(0.5, 0), card.scores.to_pixel(0.9, 0))
    snapshot = settle(window)
    dataset = snapshot.problem.dataset
    called = (snapshot.fit.predict(dataset.points[dataset.test])[:, 1] > 0.9).sum()
    assert card.report.confusion[:, 1].sum() == called < before and faults(window) == []
