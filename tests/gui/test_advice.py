import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

import playground
from playground import Experiment
from playground.gui.session import adviser
from playground.gui.theme import theme
from tests.gui.looking import faults
from tests.gui.user import click, picture, press, slide, type_into

pytestmark = pytest.mark.advice

DECAYED = Experiment(data={"source": "moons"}, training={"steps": 120, "penalty": {"l2": 0.3}})
LESSON = """
title = "Too low"
[experiment]
data = { source = "circle" }
method = { name = "sgd", learning_rate = 0.00001 }
training = { steps = 200 }
[[steps]]
title = "Locked"
text = "Watch."
train = 200
pace = 100000
view = { diagnosis = true }
locked = ["method.learning_rate"]
[[steps]]
title = "Free"
text = "Watch."
train = 200
pace = 100000
view = { diagnosis = true }
locked = []
[[steps]]
title = "Challenge"
text = "Make it learn."
train = 200
pace = 100000
view = { diagnosis = true }
controls = ["method.learning_rate"]
goals = [{ says = "It learns", measure = "error.train", below = 0.1 }]
solution = { "method.learning_rate" = 0.3 }
"""


@pytest.fixture
def trained(open_window, settle):
    def train(experiment, **options):
        window = open_window(experiment, **options)
        click(window.bar.play)
        settle(window)
        return window, window.cards["boundary"].verdict

    return train


def test_a_click_gives_the_very_run_that_was_shown_and_undo_brings_back_the_old_one(trained, settle):
    window, verdict = trained(DECAYED)
    ill, (button,) = window.player.snapshot, verdict.cures.buttons
    assert verdict.label.text().startswith("The weight decay is too strong. Without weight decay, the")
    assert button.label.text() == "No weight decay" and "50%" in button.result.text() and faults(window) == []
    cure, plane, image = button.cure, button.thumbnail.picture.plane, picture(button.thumbnail)
    for x, y in ((0.1, 0.9), (0.9, 0.1)):
        point = np.add(plane.low, np.subtract(plane.high, plane.low) * (x, y))
        colour = image.pixelColor(int(x * image.width()), int((1 - y) * image.height()))
        assert (colour.red() > colour.blue()) == (cure.fit.predict(point[None])[0, 1] > 0.5)
    click(button)
    cured = settle(window)
    assert np.array_equal(cured.parameters, cure.fit.members[0]) and cured.number == 120
    assert window.document.experiment == DECAYED.edit("training.penalty.l2", 0) and not verdict.cures.buttons
    press(window, "Ctrl+Z")
    assert np.array_equal(settle(window).parameters, ill.parameters) and len(verdict.cures.buttons) == 1
    # A cure is for the settings that it was tried on.
    type_into(window.bar.fields["method.learning_rate"].control.box, "0.02")
    assert not verdict.cures.buttons
    settle(window)
    assert not verdict.cures.buttons
    click(window.bar.step)
    assert settle(window).number == 121 and verdict.cures.buttons
    # The plot holds still under the brush.
    press(window, "D")
    assert not verdict.cures.buttons


def test_the_plot_holds_still_while_a_point_is_dragged_away_from_under_the_cures(trained, settle):
    window, verdict = trained(DECAYED)
    plot = window.cards["boundary"].plot
    area, start = plot.area, plot.to_pixel(*window.document.dataset.points[0]).toPoint()
    QTest.mousePress(plot.viewport(), Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(plot.viewport(), start + QPoint(15, 15))
    settle(window)
    assert window.document.experiment.data.drawn and not verdict.cures.buttons and plot.area == area
    QTest.mouseRelease(plot.viewport(), Qt.MouseButton.LeftButton, pos=start + QPoint(15, 15))
    settle(window)
    assert plot.area.height() > area.height()


def test_three_cures_of_a_regression_fit_in_a_small_window_and_in_large_type(trained, settle):
    slow = playground.load("sine").edit_all({"network.hidden.0": {"units": 3}, "method.learning_rate": 0.003})
    window, verdict = trained(slow.edit("training.steps", 500), size=(1024, 740))
    assert len(verdict.cures.buttons) == 3 and faults(window) == []
    window.resize(1024, 600)
    settle(window)
    assert verdict.cures.buttons[0].isVisible() and not verdict.cures.buttons[2].isVisible()
    window.resize(1920, 1080)
    theme.set_scale(1.5)
    settle(window)
    assert faults(window) == []
    assert all(verdict.cures.rect().contains(button.geometry()) for button in verdict.cures.buttons)


def test_cures_come_while_a_slow_run_plays_but_wait_for_one_at_full_speed(open_window, settle, qtbot):
    window = open_window(DECAYED.edit("training.steps", 100))
    verdict = window.cards["boundary"].verdict
    window.player.set_pace(20)
    click(window.bar.play)
    qtbot.waitUntil(lambda: window.session.adviser.stage in ("trying", "done"), timeout=20_000)
    assert window.player.playing
    window.player.set_pace(float("inf"))
    settle(window)
    click(window.bar.play)
    qtbot.waitUntil(lambda: "Pause to try cures" in verdict.label.text(), timeout=20_000)
    assert not verdict.cures.buttons


def test_a_network_that_takes_long_gets_a_button_and_no_claim(trained, settle, monkeypatch):
    monkeypatch.setattr(adviser, "seconds_needed", lambda *_: 130)
    window, verdict = trained(DECAYED)
    request = verdict.request
    assert request.start.text() == "Try cures (about 2 min)" and request.start.isVisible()
    assert not verdict.cures.buttons and "too strong" not in verdict.label.text() and faults(window) == []
    click(request.start)
    assert request.bar.isVisible() and not request.start.isVisible()
    click(request.stop)
    settle(window)
    assert request.start.isVisible() and not verdict.cures.buttons
    click(request.start)
    settle(window)
    assert not request.isVisible() and verdict.cures.buttons[0].label.text() == "No weight decay"


def test_in_instant_mode_the_cures_are_for_the_last_value_of_a_drag(open_window, settle):
    window = open_window(DECAYED)
    click(window.bar.instant)
    slide(window.bar.fields["training.penalty.l2"].control, 0.3, 0.95)
    settle(window)
    button = window.cards["boundary"].verdict.cures.buttons[0]
    cure = button.cure
    assert cure.experiment == window.document.experiment.edit("training.penalty.l2", 0)
    click(button)
    assert np.array_equal(settle(window).parameters, cure.fit.members[0])


def test_a_locked_setting_is_not_offered_and_a_challenge_gets_no_cure(start, settle, lesson_file):
    window = start(lesson_file(LESSON))
    verdict, offered = window.cards["boundary"].verdict, []
    for _ in range(3):
        assert settle(window).number == 200 and verdict.isVisible()
        offered.append([button.cure.experiment.method.learning_rate for button in verdict.cures.buttons])
        text = verdict.label.text()
        press(window, "PgDown")
    assert set(offered[0]) <= {1e-5} and offered[1][0] > 1e-5 and offered[2] == []
    assert text.startswith("Stuck at chance") and "rate" not in text and not verdict.request.isVisible()
