"""Naming or moving a unit leaves all training, advice and studies alone."""

import numpy as np
import pytest

import playground
from playground.gui.session.location import Revision
from playground.network.own import with_own
from tests.gui.looking import faults
from tests.gui.test_advice import DECAYED
from tests.gui.test_compare import MOONS
from tests.gui.user import click, press


def rename(window, name="OR"):
    units = with_own(window.document.experiment.network, {(1, 0): {"name": name}})
    assert window.document.edit_all({"network.units": units}, "Rename")


def name_in(window):
    return window.document.graph.name_of((1, 0))


def test_a_run_that_is_renamed_as_it_plays_ends_as_it_would_have(open_window, settle, qtbot):
    window = open_window(MOONS)
    window.player.set_pace(40)
    window.player.play(20)
    qtbot.waitUntil(lambda: window.player.snapshot.number > 2)
    rename(window)
    press(window, "Ctrl+Z")
    rename(window, "AND")
    assert window.player.snapshot.number < 20
    snapshot = settle(window)
    expected = playground.train(MOONS.edit("training.steps", 20)).weights[0, 1]
    np.testing.assert_array_equal(snapshot.graph.weights(snapshot.parameters)[0, 1], expected)
    assert not snapshot.marks and snapshot.graph.name_of((1, 0)) == "AND"


def test_a_rewound_run_keeps_its_future_and_its_new_name(open_window, settle):
    window = open_window(MOONS)
    press(window, "Space")
    end = settle(window).parameters
    window.player.rewind(10)
    settle(window)
    saved = Revision(window.player.version, window.document.experiment)
    rename(window)
    settle(window)
    assert Revision(window.player.version, window.document.experiment) != saved
    press(window, "Ctrl+Z")
    settle(window)
    assert Revision(window.player.version, window.document.experiment) == saved
    window.document.redo()
    for number in (2, 30):
        window.player.rewind(number)
        assert (settle(window).number, name_in(window)) == (number, "OR")
    np.testing.assert_array_equal(window.player.snapshot.parameters, end)


def test_instant_mode_does_not_train_again(open_window, settle):
    window = open_window(MOONS)
    window.player.set_instant(True)
    before = settle(window)
    rename(window)
    after = settle(window)
    assert after.number == 30 and after.parameters is before.parameters


@pytest.mark.advice
def test_advice_stays_and_its_cure_keeps_the_new_name(open_window, settle):
    window = open_window(DECAYED)
    press(window, "Space")
    settle(window)
    adviser, stages = window.session.adviser, []
    tried = adviser.tried
    adviser.changed.connect(lambda: stages.append(adviser.stage))
    rename(window)
    settle(window)
    assert adviser.tried is tried and not stages
    adviser.apply(tried.advice.cures[0])
    assert name_in(window) == "OR" and window.document.experiment.training.penalty.l2 < 0.3


def test_a_study_stays_and_its_networks_open_with_the_new_name(open_window, settle):
    window = open_window(MOONS)
    press(window, "Ctrl+3")
    click(window.stage.board.tabs["compare.page"].buttons["race"])
    settle(window)
    page = window.cards["compare"].page()
    outcome = page.outcome
    rename(window)
    settle(window)
    assert page.outcome is outcome
    page.opened.emit(outcome.entries[0])
    assert (settle(window).number, name_in(window)) == (30, "OR")


def test_inspect_calls_a_unit_by_its_name_and_shows_its_own_activation(open_window, settle):
    name = "<b>x & y</b>"
    units = [{"unit": (1, 0), "name": name, "activation": "gaussian"}]
    window = open_window(MOONS.edit_all({"network.hidden.0.units": 2, "network.units": units}))
    press(window, "Ctrl+2")
    window.session.view.edit("landscape.plane", "pair")
    for key in ("unit", "hidden", "landscape"):
        click(window.stage.board.tabs["inspection"].buttons[key])
        settle(window)
        assert not faults(window)
    unit, hidden, landscape = (window.cards[key] for key in ("unit", "hidden", "landscape"))
    assert (unit.accessibleName(), unit.subtitle.text()) == (name, "Gaussian")
    assert hidden.plot.x_title == name and name in str(landscape.plot.x_title)
