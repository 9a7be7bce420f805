import numpy as np
import pytest
from PySide6.QtCore import QPointF

from playground.gui.cards.inspect.landscape.plots.sketch import cut_to
from playground.gui.placer import placer_of
from playground.gui.theme import rgb, theme
from playground.lessons.files import parse_lesson
from tests.gui.looking import faults, near
from tests.gui.painting import pixels_of
from tests.gui.user import click, drag, press, turn
from tests.landscapes import chain, wave, wave_loss

FRAMED = {"plane": "pair", "frame": (2.6, 1.3, 2.5), "names": ("w", "b")}


@pytest.fixture
def landscape(open_window, settle):
    def opened(experiment, **chosen):
        window = open_window(experiment)
        window.session.adviser.bar(True)
        window.view.edit_all({"workspace": "inspect", "inspection": "landscape", "landscape": chosen})
        settle(window)
        return window, window.cards["landscape"]

    return opened


def has_ink(plot, at, colour):
    return (np.abs(near(pixels_of(plot), at.x(), at.y(), 3) - rgb(colour)).max(axis=1) < 60).any()


def words_on(widget):
    widget.grab()
    return [each.block.text for each in placer_of(widget).placements if each.shown]


def test_no_line_joins_the_end_of_a_trail_to_where_a_click_moved_the_run(landscape, settle):
    window, card = landscape(wave(3.5, 0.0, 20), plane="line", frame=(2.6, 1.3, 2.5))
    click(window.bar.play)
    end = settle(window).parameters[0]
    click(card.profile.viewport(), card.profile.to_pixel(1.2, 0.5))
    settle(window)
    window.player.play(30)
    settle(window)
    for plane in ("line", "pair", "path"):
        window.view.edit("landscape.plane", plane)
        settle(window)
        plot = card.profile if plane == "line" else card.plot
        earlier, present = (trace.places for trace in plot.sketch.traces)
        assert (len(earlier), len(present)) == (21, 11) and faults(window) == []
        assert not has_ink(plot, plot.to_pixel(*(0.7 * earlier[-1] + 0.3 * present[0])), theme.colours.text)
        assert not has_ink(plot, plot.to_pixel(*earlier[1]), theme.colours.text), "It is fainter."
        assert has_ink(plot, plot.to_pixel(*present[-1]), theme.colours.text)
        assert plane == "path" or earlier[-1, 0] == end
        assert "projected" not in card.note.text()


def test_racers_move_with_the_run_on_ground_that_stays_and_start_again_at_a_click(landscape, settle):
    window, card = landscape(wave(), **FRAMED)
    click(card.options.race)
    settle(window)
    ground = card.surveyed.terrain
    click(card.plot.viewport(), card.plot.to_pixel(2.2, 1.0))
    snapshot = settle(window)
    assert snapshot.number == 40 and card.surveyed.terrain is ground
    assert card.picture.key.names == ("Plain descent", "Momentum", "RMSProp", "Adam")
    assert np.array_equal(card.followed.tracks[0].parameters, snapshot.parameters)
    for entry, track in zip(card.picture.key.entries, card.followed.tracks, strict=True):
        assert entry.loss == pytest.approx(wave_loss(*track.parameters[:2]), abs=1e-9)
    assert "Momentum: learning rate 0.1" in card.picture.key.toolTip()
    window.player.rewind(3)
    settle(window)
    for trace in card.plot.sketch.traces:
        assert len(trace.places) == 4 and trace.places[0] == pytest.approx((2.2, 1.0), abs=0.03)
    assert has_ink(card.plot, card.plot.to_pixel(*trace.places[-1]), trace.colour)
    assert {"w", "b", "minimum"} <= set(words_on(card.plot)) and faults(window) == []
    for name in ("rmsprop", "lbfgs"):
        card.options.ticks[name].click()
        settle(window)
    assert card.picture.key.names == ("Plain descent", "Momentum", "Adam", "L-BFGS")


def test_a_racer_that_diverges_is_said_to_and_a_projection_is_on_the_stage_too(landscape, settle):
    experiment = chain(steps=20).edit("network.init", {"weights": {"0-1": [[3]], "1-2": [[1.5]]}})
    race = {"setting": "method.learning_rate", "values": (0.05, 3), "labels": ("Slow", "Fast")}
    window, card = landscape(experiment, plane="pair", race=race)
    click(window.bar.play)
    window.view.edit_all({"mode": "figure", "cards": ("landscape",)})
    settle(window)
    assert "Fast diverged" in words_on(card.plot) and "Diverged: Fast." in card.note.text()
    assert card.note.isVisible() and "is not its loss" in card.note.text() and faults(window) == []


def test_a_click_on_the_map_plays_the_run_that_its_pixel_stands_for(landscape, settle):
    window, card = landscape(wave(name="adam", learning_rate=0.05, batch_size=5), **FRAMED, detail=16)
    click(card.options.map)
    settle(window)
    found, colours = card.mapper.map, set()
    for place in ((1.0, -0.7), (3.6, 0.6)):
        at = card.plot.to_pixel(*place)
        colours.add(tuple(pixels_of(card.plot)[int(at.y()), int(at.x())]))
        click(card.plot.viewport(), at)
        (start,) = found.lattice.nearest(np.array([place]))
        assert np.array_equal(settle(window).parameters[:2], found.places[start])
    assert len(colours) == 2 and card.mapper.map is found and found.detail == 16 and faults(window) == []

    at = card.plot.to_pixel(3, 2)
    turn(card.plot, at, 4)
    settle(window)
    assert (*card.plot.x_range, *card.plot.y_range) == pytest.approx((1.55, 4.05, 0.4, 2.9), abs=0.04)
    at = card.plot.to_pixel(3, 2)
    assert card.mapper.map.lattice.spacing == found.lattice.spacing / 2
    (left, right), width = card.plot.x_range, card.plot.area.width()
    drag(card.plot.viewport(), at, at + QPointF(-40, 0))
    assert settle(window).number == 40
    assert card.plot.x_range[0] == pytest.approx(left + (right - left) * 40 / width, abs=0.02)


def test_a_slow_map_shows_its_progress_and_cancel_keeps_what_it_has(landscape, settle, qtbot):
    window, card = landscape(wave(steps=2000), **FRAMED, detail=256)
    click(card.options.map)
    qtbot.waitUntil(lambda: card.mapper.map is not None and card.waiting.isVisible(), timeout=60_000)
    assert "%" in card.waiting.label.text()
    click(card.waiting.cancel)
    settle(window)
    assert card.mapper.map.detail == window.view.value.landscape.detail < 256 and card.waiting.isHidden()


def test_in_three_dimensions_ticks_are_true_and_a_click_or_the_keys_choose_a_start(landscape, settle):
    window, card = landscape(wave(), **FRAMED)
    relief = card.picture.relief
    click(relief.switch)
    settle(window)
    heights, labels = zip(*relief.scene.height.names, strict=True)
    values = [float(label) for label in labels]
    w, b, z = relief.scene.sheets[0].xyz[::9, ::9].reshape(-1, 3).T
    assert len(values) > 2 and np.array_equal(np.digitize(z, heights), np.digitize(wave_loss(w, b), values))
    click(relief, relief.picture.pixel_over(3.4, -0.6))
    assert settle(window).parameters[:2] == pytest.approx((3.4, -0.6), abs=0.15) and faults(window) == []
    for raised in (True, False):
        window.view.edit("landscape.pose.raised", raised)
        before = settle(window).parameters[:2]
        card.plot.setFocus()
        for keys in ("Shift+Left", "Shift+Left", "Shift+Up", "Return"):
            press(window, keys)
        assert settle(window).parameters[:2] == pytest.approx(before + np.array([-0.25, 0.125]))


def test_a_map_gives_no_answer_away_and_trains_no_longer_than_a_challenge_allows(open_window, settle):
    lesson = parse_lesson("""
        title = "Ends"
        view = { pair = [0, 1], landscape = { ends = "loss", detail = 8 } }
        experiment = { data.source = "xor", network.hidden = [] }
        [[steps]]
        show = ["landscape"]
        train = 5
        question = { text = "One minimum?", choices = ["Yes", "No"], answer = "Yes" }
        [[steps]]
        show = ["landscape"]
        max_steps = 3
        goals = [{ says = "Fit it", measure = "loss.train", below = 0.1 }]
    """)
    window = open_window()
    window.classroom.open(lesson)
    settle(window)
    card = window.cards["landscape"]
    assert card.plot.ground.ends is None
    window.classroom.tutor.open(lesson, 1, "ends")
    settle(window)
    assert card.plot.ground.ends and "to epoch 3." in card.note.text()


def test_a_line_is_cut_to_the_picture_however_far_its_steps_go():
    places = np.array([[0, 0], [0.5, 0], [1e30, 1e30], [0, 0.5], [0, -3]])
    cut = cut_to(places, np.array([-1, -1]), np.array([1, 1]))
    gap = (np.nan, np.nan)
    np.testing.assert_allclose(
        cut, [(0, 0), (0.5, 0), (1, 0.5), gap, (0.5, 1), (0, 0.5), (0, -1), gap], atol=1e-9
    )
    assert np.nanmax(np.abs(np.diff(cut_to(places, -np.ones(2), np.ones(2), 0.1), axis=0))) <= 0.1 + 1e-9
