import numpy as np
import pytest

from playground import Experiment, load
from playground.analysis.progress import progress_in_words
from playground.gui.placer import placer_of
from playground.network import edits
from playground.network.halting import Halt
from playground.view import INSPECTIONS
from tests.gui.looking import faults
from tests.gui.user import choose, click, picture, press, type_into

SMALL = Experiment(
    data={"source": "xor"}, network={"hidden": [{"units": 3}], "skip": [(0, 0, 2, 0)]}, training={"steps": 30}
)


@pytest.fixture
def inspecting(open_window, settle):
    def opened(view, experiment=SMALL):
        window = open_window(experiment)
        click(window.bar.play)
        settle(window)
        press(window, "Ctrl+2")
        click(window.stage.board.tabs["inspection"].buttons[view])
        settle(window)
        return window, window.cards["inspected_network"].diagram, window.cards[view]

    return opened


@pytest.mark.parametrize("hidden", [[{"units": 3}], [{"units": 12, "activation": "relu"}] * 2])
def test_each_view_can_be_read_when_its_card_is_dragged_to_its_narrowest(hidden, inspecting, settle):
    window, *_ = inspecting("unit", SMALL.edit_all({"network.skip": [], "network.hidden": hidden}))
    window.view.edit_all({"shares": {"inspect": [1000, 1]}, "hidden.across": 1})
    for view in INSPECTIONS:
        window.view.edit("inspection", view)
        settle(window)
        assert window.cards[view].width() < 340 and faults(window) == []


def test_paths_that_arrive_after_another_kind_was_chosen_keep_their_own_axis(inspecting):
    window, _, card = inspecting("weights")
    late = card.job(window.player.snapshot)(Halt())
    window.view.edit("workspace", "train")
    window.view.edit("weights.along", "l1")
    card.draw(late)
    assert (card.paths.x_title, card.paths.log_x) == ("epoch", False)


def test_a_clicked_point_goes_forward_and_back_and_its_update_lowers_its_loss(inspecting, settle):
    window, diagram, card = inspecting("backpropagation")
    plot = window.cards["picker"].plot
    click(plot.viewport(), plot.to_pixel(*window.document.dataset.points[11]))
    drawn = diagram.drawn
    click(diagram, drawn.paths[drawn.addresses.index((0, 1, 1, 2))].pointAtPercent(0.7))
    titles, lit = [], []
    for _ in range(7):
        settle(window)
        titles.append(card.title.text())
        lit.append(diagram.scene.lit.links)
        picture(window)
        if card.next.isEnabled():
            click(card.next)
    assert card.observation.text().startswith("Row 12 ")
    assert (
        titles[1:6:2] == ["Forward: layer 1", "The loss", "Backward: layer 1"] and titles[6] == "The update"
    )
    assert lit[1] == lit[6] == {(0, 1, 1, 2)} and lit[2] == lit[5] == {(1, 2, 2, 0)}
    click(card.back)
    settle(window)
    assert card.title.text() == titles[5]
    click(card.next)
    settle(window)
    before = card.worked.walk
    click(card.apply)
    np.testing.assert_array_equal(settle(window).parameters, before.updated)
    assert card.worked.walk.loss < before.loss


def test_a_clicked_link_shows_its_gradient_beside_a_finite_difference(inspecting, settle):
    window, diagram, card = inspecting("backpropagation")
    drawn = diagram.drawn
    click(diagram, drawn.paths[drawn.addresses.index((1, 0, 2, 0))].pointAtPercent(0.4))
    window.view.edit("backpropagation.stage", 6)
    settle(window)
    gradient, check, *_ = (line.arithmetic for line in card.lines.lines)
    assert "δ × Z(h₁)" in gradient and "/2ε" in check
    assert gradient.split()[-1] == check.split()[-1]
    found = card.worked.walk.check(card.worked.walk.graph.parameter_of((1, 0, 2, 0)))
    assert found.estimate == pytest.approx(found.gradient, abs=1e-9)
    assert float(check.split(" = ")[-1].replace("−", "-")) == pytest.approx(found.gradient, rel=5e-3)


def test_play_goes_forward_and_then_back_along_one_link_and_stops(inspecting, settle, qtbot):
    window, diagram, card = inspecting("backpropagation")
    card.stage_timer.setInterval(10**6)
    click(card.play)
    directions = []
    for _ in range(7):
        settle(window)
        assert card.play.isChecked() == (len(directions) < 6) and faults(window) == []
        assert diagram.scene.lit.links and len(card.lines.lines) <= 4
        directions.append(diagram.scene.backward)
        if card.stage_timer.isActive():
            card.stage_timer.timeout.emit()
    assert directions == [False] * 4 + [True] * 3
    card.stage_timer.setInterval(20)
    click(card.play)
    assert window.view.value.backpropagation.stage == 0
    qtbot.waitUntil(lambda: window.view.value.backpropagation.stage == 6 and not card.play.isChecked())


def test_a_view_can_leave_the_general_formulas_out_of_a_stage(inspecting, settle):
    window, _, card = inspecting("backpropagation")
    window.view.edit("backpropagation.stage", 6)
    settle(window)
    worked = card.lines.lines
    assert card.formula.lines
    window.view.edit("backpropagation.rules", False)
    settle(window)
    assert not card.formula.lines and card.lines.lines == worked and faults(window) == []


def test_buttons_and_keys_go_through_every_link_and_stage(inspecting, settle):
    window, diagram, card = inspecting("backpropagation")
    seen = []
    for _ in range(10):
        click(card.next_link)
        settle(window)
        seen.append(diagram.selection.link)
    assert set(seen) == set(diagram.drawn.addresses) and len(seen) == len(set(seen))
    press(window, "[")
    assert diagram.selection.link == seen[-2]
    click(card.lines)
    for keys in ("Up", "Right", "Right", "Left"):
        press(window, keys)
    assert (diagram.selection.link, window.view.value.backpropagation.stage) == (seen[-3], 1)


def test_a_unit_is_turned_by_its_slider_and_switched_off_without_harm(inspecting, settle):
    window, diagram, card = inspecting("unit")
    click(diagram, diagram.places.rect((1, 2)).center())
    type_into(card.sliders["angle"].box, "90")
    snapshot = settle(window)
    assert card.title.text() == "Layer 1, unit 3"
    assert snapshot.graph.weights(snapshot.parameters)[0, 1][0, 2] == pytest.approx(0, abs=1e-12)
    before = picture(card.plot)
    click(card.switch)
    assert settle(window).parameters is snapshot.parameters and picture(card.plot) != before


def test_the_slider_of_a_unit_that_has_just_been_removed_changes_nothing(inspecting, settle):
    window, diagram, card = inspecting("unit")
    click(diagram, diagram.places.rect((1, 2)).center())
    settle(window)
    removed = card.unit
    window.document.redraw("Delete", lambda graph: edits.remove(graph, [removed]))
    before = settle(window).parameters
    card.unit = removed  # As until the card's next picture is begun.
    type_into(card.sliders["angle"].box, "90")
    np.testing.assert_array_equal(settle(window).parameters, before)


def test_hidden_space_follows_training_and_the_chosen_units(inspecting, settle):
    window, _, card = inspecting("hidden")
    before = card.space.points
    press(window, "S")
    settle(window)
    assert card.plot.x_title.startswith("component 1") and (card.space.points != before).any()
    choose(card.across, 2)
    settle(window)
    assert (card.plot.x_title, card.plot.y_title) == ("unit 3", "unit 2")


def test_a_layer_can_be_chosen_while_a_lessons_step_waits_for_its_run(inspecting, settle):
    window, _, card = inspecting("hidden")
    window.document.edit("network.hidden", [{"units": 4}])
    window.view.edit("hidden.layer", 1)
    choose(card.layer, 0)
    settle(window)
    assert card.layer.value() == 0 and len(card.up.options) == 2


def test_a_click_on_the_landscape_moves_the_weights_there(inspecting, settle):
    window, _, card = inspecting("landscape")
    click(card.mode.buttons["pair"])
    before = settle(window).parameters
    assert "only projected" in card.note.text() and "eigenvalues" in card.verdict.text()
    assert card.plot.area.width() == pytest.approx(card.plot.area.height(), abs=1)
    target = card.plot.area.center()
    wanted = card.plot.to_data(target)
    click(card.plot.viewport(), target)
    after = settle(window).parameters
    np.testing.assert_allclose(after[:2], wanted, atol=0.03)
    np.testing.assert_array_equal(after[2:], before[2:])


@pytest.mark.parametrize("source", ["sine", "bumps", "digits"])
@pytest.mark.parametrize("hidden", [[], [{"units": 1}, {"units": 40, "activation": "relu"}]])
def test_every_view_copes_with_any_data_and_network(inspecting, settle, source, hidden):
    experiment = Experiment(data={"source": source}, network={"hidden": hidden}, training={"steps": 2})
    window, _, _ = inspecting("hidden", experiment)
    pictures = []
    for tab in window.stage.board.tabs["inspection"].buttons.values():
        click(tab)
        settle(window)
        pictures.append(picture(window))
    assert (
        not window.notice.isVisible()
        and window.cards["landscape"].surveyed
        and window.cards["backpropagation"].worked
    )


def test_a_spike_in_one_path_does_not_flatten_the_others(inspecting):
    *_, card = inspecting("weights")
    paths = card.paths.paths
    usual, paths.values[len(paths.along) // 2, 0] = card.paths.y_range, -165
    card.paths.show_paths(paths, 2)
    assert card.paths.y_range == usual and usual[1] < 10


def test_a_hand_edit_that_ruins_the_fit_is_not_called_healthy(open_window, settle):
    window = open_window(data={"source": "blobs"}, training={"steps": 100})
    click(window.bar.play)
    snapshot = settle(window)
    window.document.set_parameters("Zero", snapshot.graph, np.zeros_like(snapshot.parameters))
    snapshot = settle(window)
    assert "no better than guessing" in progress_in_words(snapshot.curves, snapshot.setup.gauge)


@pytest.mark.parametrize(("start", "arrow"), [("auto", True), ("zero", False)])
def test_the_landscape_has_an_arrow_only_on_a_slope(start, arrow, inspecting, settle):
    edits = {"network": {"hidden": [{"units": 3}], "init": start}, "training.steps": 1}
    window, _, card = inspecting("landscape", SMALL.edit_all(edits))
    click(card.mode.buttons["pair"])
    settle(window)
    assert bool(card.plot.sketch.arrows) == arrow


def test_a_delta_on_the_diagram_has_its_letter_and_an_output_has_none(inspecting, settle):
    window, diagram, _ = inspecting("backpropagation")
    for stage, letters in ((2, []), (5, ["s", "s", "s", "δ"])):
        window.view.edit("backpropagation.stage", stage)
        settle(window)
        diagram.grab()
        badges = [
            each.block.text for each in placer_of(diagram).placements if each.shown and each.words.ground
        ]
        assert sorted(text[0] for text in badges if text[0].isalpha()) == letters


def test_an_output_s_delta_leaves_the_unit_in_view_beside_the_classes_names(inspecting, settle):
    window, diagram, _ = inspecting("backpropagation", load("spirals").edit("training.steps", 30))
    window.view.edit("backpropagation.stage", 6)
    settle(window)
    diagram.grab()
    boxes = [each.box for each in placer_of(diagram).placements if each.shown and "δ" in each.block.text]
    middles = [diagram.places.rect((4, place)).center() for place in range(3)]
    assert boxes and not any(box.contains(middle) for box in boxes for middle in middles)


def test_the_diagram_writes_the_weights_if_train_does_or_the_network_was_drawn(inspecting, settle):
    window, diagram, _ = inspecting("backpropagation")
    assert not diagram.figures
    window.view.edit("network.numbers", True)
    assert diagram.figures
    window.view.edit("network.numbers", False)
    window.document.edit_all({"network.units": [{"unit": (1, 0), "name": "OR"}]}, "Name a unit")
    settle(window)
    assert diagram.scene.lit.links <= diagram.figures.boxes.keys() and faults(window) == []
    window.view.edit_all({"mode": "lesson", "cards": ["network", "backpropagation"]})
    assert not diagram.figures
