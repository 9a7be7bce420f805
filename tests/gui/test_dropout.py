from itertools import pairwise
from time import perf_counter

import numpy as np
import pytest

from playground import Experiment
from playground.gui.session.pacer import FULL_SPEED
from playground.training.run import Run
from tests.gui.looking import faults
from tests.gui.painting import paint
from tests.gui.user import press

DROPPING = Experiment(
    data={"source": {"name": "moons", "points": 120}},
    network={"hidden": [{"units": 8, "dropout": 0.5}, {"units": 8}]},
    training={"steps": 1_000_000},
)


def rates_shown(window):
    """Each label about dropout in the headings, with the layer that it stands over."""
    card = window.cards["network"]
    return [
        (card.diagram.places.layer_near(text.ink.center().x()), text.text)
        for text in paint(window).texts
        if text.widget is card.heads and "drop" in text.text
    ]


@pytest.mark.parametrize("presenting", [False, True])
def test_a_heading_gives_the_rate_of_dropout_while_there_is_one(open_window, settle, presenting):
    window = open_window(DROPPING, size=(1366, 768))
    if presenting:
        press(window, "F5")
        settle(window)
    assert rates_shown(window) == [(1, "dropout 50%")] and faults(window) == []
    window.document.edit_all({"network.input_dropout": 0.1, "network.hidden.0.dropout": 0}, "Dropout")
    settle(window)
    assert rates_shown(window) == [(0, "dropout 10%")] and faults(window) == []
    window.document.edit("network.input_dropout", 0)
    settle(window)
    assert rates_shown(window) == []


def test_close_layers_share_one_label_for_their_dropout(open_window):
    window = open_window(DROPPING.edit("network.hidden", [{"units": 4, "dropout": 0.2}] * 12))
    assert [text for _, text in rates_shown(window)] == ["dropout 20% each"] and faults(window) == []


@pytest.mark.parametrize("pace", [10, 300, FULL_SPEED])
def test_real_masks_flicker_at_any_pace_but_under_three_times_a_second(open_window, settle, qtbot, pace):
    window = open_window(DROPPING)
    scene, changes = window.cards["network"].diagram.scene, []

    def note(snapshot):
        mask = scene.flagged("dropped")
        if mask.any() and not (changes and np.array_equal(mask, changes[-1][2])):
            changes.append((perf_counter(), snapshot.number, mask))

    window.player.shown.connect(note)
    window.player.set_pace(pace)
    press(window, "Space")
    qtbot.waitUntil(lambda: len(changes) >= 6, timeout=20_000)
    times, numbers, masks = zip(*changes, strict=True)
    assert np.median([later - earlier for earlier, later in pairwise(times)]) > 1 / 3
    assert not np.delete(masks, np.arange(2, 10), axis=1).any()
    press(window, "Space")
    assert (settle(window).dropped is not None) == (pace == 10)
    if pace == 10:
        run = Run(DROPPING)
        run.advance(numbers[2])
        np.testing.assert_array_equal(masks[2], run.state.step.dropped)


def test_units_can_be_added_while_the_masks_flicker(open_window, qtbot):
    window = open_window(DROPPING)
    player = window.player
    press(window, "Space")
    qtbot.waitUntil(lambda: player.snapshot.dropped is not None)
    window.document.edit("network.hidden.0.units", 40)
    qtbot.waitUntil(lambda: player.snapshot.graph.sizes[1] == 40 and player.snapshot.dropped is not None)
    assert len(player.snapshot.dropped) == player.snapshot.graph.first[-1]
    window.grab()
