"""The fit and the hidden space in three dimensions, in the window."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from playground.data.dataset import load_dataset
from playground.data.description import Data
from playground.gui.exporting.pictures import image_of, write_picture
from playground.gui.plots.plane import value_text
from playground.gui.workspaces.targets import find_target, pointer_at
from playground.lessons.pointers import Pointer
from playground.rounding import short_number
from playground.view.places import Pose
from tests.gui.looking import faults
from tests.gui.painting import pixels_of, rgb
from tests.gui.user import choose, click, drag, press


@pytest.fixture
def trained(open_window, settle):
    def opened(source, units=3, **settings):
        window = open_window(data={"source": source}, network={"hidden": [{"units": units}]}, **settings)
        window.session.adviser.bar(True)
        window.player.play(300)
        settle(window)
        return window, window.cards["boundary"].surface

    return opened


def on_sheet(relief):
    """Some places of the first sheet: their inputs, and their heights."""
    xyz = relief.scene.sheets[0].xyz[::17, ::13].reshape(-1, 3)
    return xyz[:, :2], xyz[:, 2]


def test_the_boundary_rises_to_the_probability_the_sum_and_the_ridges(trained, settle):
    window, surface = trained("moons")
    relief, dataset = surface.relief, window.document.dataset
    click(relief.switch)
    fit = settle(window).fit
    points, heights = on_sheet(relief)
    assert relief.isVisible() and heights == pytest.approx(fit.predict(points)[:, 1])
    markers = relief.scene.markers[0]
    assert np.array_equal(markers.xyz, np.column_stack([dataset.points, dataset.targets])[markers.rows])
    assert markers.feet[:, 2] == pytest.approx(fit.predict(dataset.points[markers.rows])[:, 1])
    assert "P(1) over x₁ and x₂" in relief.accessibleDescription() and faults(window) == []

    click(surface.heights.buttons["sum"])
    window.view.edit("probe", (0.5, 0.25))
    settle(window)
    assert (
        relief.scene.tags[0].wordings == f"sum T = {short_number(fit.scores(np.array([[0.5, 0.25]]))[0, 0])}"
    )
    points, heights = on_sheet(relief)
    assert heights == pytest.approx(fit.scores(points)[:, 0])

    click(surface.heights.buttons["ridges"])
    settle(window)
    span, sums = relief.scene.height.range, fit.scores(on_sheet(relief)[0])[:, 0]
    for count in (1, 2):
        assert surface.counted.text() == f"{count} of 3" and relief.scene.inset.wordings == f"+ unit {count}"
        assert np.abs(on_sheet(relief)[1] - sums).max() > 0.1 and faults(window) == []
        click(surface.add_one)
        settle(window)
    assert on_sheet(relief)[1] == pytest.approx(sums) and relief.scene.height.range == span


def test_a_drag_and_the_arrows_turn_it_and_the_picture_follows_from_the_view_alone(trained, settle, qtbot):
    window, surface = trained("circle")
    relief, flat = surface.relief, pixels_of(window.cards["boundary"])
    window.classroom.dresser.set_motion(True)
    press(window, "U")
    qtbot.waitUntil(lambda: relief.isVisible())
    assert relief.angles.lift < 1
    window.classroom.dresser.set_motion(False)
    middle = QPointF(relief.rect().center())
    drag(relief, middle, middle + QPointF(-60, -30))
    settle(window)
    dragged = window.view.value.boundary.pose
    assert dragged.turn > 45 and dragged.tilt > 60 and relief.angles == (dragged.turn, dragged.tilt, 1)
    seen = pixels_of(relief)
    for key in ("Left", "Down"):
        press(window, key)
    turned = window.view.value.boundary.pose
    assert (turned.turn, turned.tilt) == pytest.approx((dragged.turn + 5, dragged.tilt - 4))
    press(window, "Home")
    assert window.view.value.boundary.pose == Pose(raised=True)
    press(window, "U")
    settle(window)
    assert not relief.isVisible() and np.array_equal(pixels_of(window.cards["boundary"]), flat)
    window.view.edit("boundary.pose", dragged)
    settle(window)
    assert np.array_equal(pixels_of(relief), seen)


def test_a_regression_is_pointed_at_and_exported_with_its_residuals(trained, settle, tmp_path):
    window, surface = trained("ridge")
    relief, card, dataset = surface.relief, window.cards["boundary"], window.document.dataset
    click(relief.switch)
    fit = settle(window).fit
    markers = relief.scene.markers[0]
    residuals = (dataset.targets - fit.predict(dataset.points))[markers.rows, 0]
    assert (markers.xyz - markers.feet)[:, 2] == pytest.approx(residuals)
    highest = int(markers.rows[markers.xyz[:, 2].argmax()])
    target = find_target([card], Pointer.of_callout(f"point:{highest + 1}"))
    assert target.canvas is relief
    assert (
        pointer_at([card], card, target.tip + QPointF(relief.mapTo(card, relief.rect().topLeft())))
        == f"point:{highest + 1}"
    )
    assert np.abs(rgb(image_of(card.plot)).astype(int) - pixels_of(relief)).mean() < 0.5
    write_picture(card, tmp_path / "surface.svg")
    svg = (tmp_path / "surface.svg").read_text()
    assert svg.count("<image") >= 1 and svg.count(">x₁</text>") == 1


def test_other_data_lay_it_flat_with_the_reason_and_it_comes_back(trained, settle):
    window, surface = trained("spirals")
    relief = surface.relief
    click(relief.switch)
    choose(surface.of_class, 0)
    fit = settle(window).fit
    points, heights = on_sheet(relief)
    assert heights == pytest.approx(fit.predict(points)[:, 0])
    window.document.edit("data.source", "sine")
    settle(window)
    press(window, "U")
    assert not relief.isVisible() and "two inputs" in window.notice.label.text() and faults(window) == []
    window.document.undo()
    settle(window)
    assert relief.isVisible() and faults(window) == []


def test_the_hidden_space_rises_with_its_cut_and_flattens_towards_the_inputs(trained, settle):
    window, _ = trained("circle")
    window.view.edit_all({"workspace": "inspect", "inspection": "hidden"})
    settle(window)
    card = window.cards["hidden"]
    click(card.relief.switch)
    fit, dataset = settle(window).fit, window.document.dataset
    (markers,), (_, cut) = card.relief.scene.markers, card.relief.scene.sheets
    is_above = markers.xyz[:, 2] > cut.xyz[0, 0, 2]
    assert np.array_equal(is_above, fit.predict(dataset.points[markers.rows])[:, 1] > 0.5)
    assert card.relief.isVisible() and faults(window) == []
    spreads = []
    for stage in (10, 0):
        card.journey.setValue(stage)
        settle(window)
        spreads.append(np.ptp(card.relief.scene.markers[0].xyz[:, 2]))
    assert spreads[0] > 0.1 and spreads[1] == 0 and faults(window) == []


def test_a_place_is_read_out_with_the_digits_that_its_axis_needs():
    text = "year,rate,y\n" + "\n".join(f"{2000 + n},{n % 7 / 1000},{n % 5 + 0.5}" for n in range(20))
    dataset = load_dataset(
        Data.checked({"source": {"name": "table", "text": text, "inputs": ["year", "rate"], "target": "y"}}),
        0,
    )
    assert [value_text(dataset, 0, 2014), value_text(dataset, 1, 0.0058512)] == ["2,014", "0.00585"]
