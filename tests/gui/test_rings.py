import numpy as np
import pytest

from playground import Experiment
from playground.analysis.shown import MOST_POINTS
from playground.exchange.work import Work
from playground.gui.rendering import render
from playground.gui.theme import theme
from playground.lessons.files import parse_lesson
from playground.training.run import Run
from tests.gui.looking import faults
from tests.gui.user import click, press

MOONS = Experiment(data={"source": {"name": "moons", "points": 400, "noise": 0.22}}, training={"steps": 150})
LESSON = """
view = { switches = [] }
[experiment]
data.source = { name = "moons", points = 200, noise = 0.3 }
[[steps]]
show = ["boundary"]
train = 40
[[steps]]
question = { text = "Is any point still wrong?", choices = ["Yes", "No"], answer = "Yes", beside = 1 }
train = 60
"""


def pixels_of(plot):
    image = plot.grab().toImage()
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def ring_ink(plot):
    """For each pixel, how much the rings change it."""
    with_rings = pixels_of(plot)
    plot.rings.item.setOpacity(0)
    without = pixels_of(plot)
    plot.rings.item.setOpacity(1)
    return np.abs(with_rings - without).max(axis=2)


def wrong_places(window):
    plot, snapshot = window.cards["boundary"].plot, window.player.snapshot
    dataset = snapshot.problem.dataset
    wrong = snapshot.fit.predict(dataset.points[plot.rows]).argmax(axis=1) != dataset.targets[plot.rows]
    return plot.places(plot.rows[wrong])


@pytest.mark.parametrize("dark", [False, True])
def test_rings_are_faint_before_training_and_bold_around_the_last_mistakes(open_window, settle, dark):
    theme.set_dark(dark)
    window = open_window(MOONS.edit("network.init", "zero"))
    card = window.cards["boundary"]
    assert len(wrong_places(window)) > 150 and "misclassified" in card.legend.accessibleDescription()
    ink = ring_ink(card.plot)
    assert 15 < np.percentile(ink[ink > 0], 90) < 80
    window.document.edit("network.init", MOONS.network.init)
    press(window, "Space")
    settle(window)
    ink, wrong = ring_ink(card.plot), card.plot.axes.to_pixels(wrong_places(window))
    assert 0 < len(wrong) < 30
    distances = np.linalg.norm(np.argwhere(ink > 90)[:, None, ::-1] - wrong, axis=2)
    assert distances.min(axis=0).max() < 10, "A misclassified point has no ring."
    assert distances.min(axis=1).max() < 10, "A ring has no misclassified point."
    assert faults(window) == []


def test_rings_follow_a_run_while_it_plays(open_window, qtbot):
    window = open_window(MOONS.edit("training.steps", 10_000))
    rings, seen = window.cards["boundary"].plot.rings, []
    window.player.shown.connect(lambda _: seen.append((len(rings.xy), len(wrong_places(window)))))
    window.player.set_pace(30)
    press(window, "Space")
    qtbot.waitUntil(lambda: len(set(seen)) > 3)
    assert all(ringed == wrong for ringed, wrong in seen)


def test_rings_can_be_turned_off_and_their_key_goes_with_them(open_window, settle):
    window = open_window(MOONS)
    card = window.cards["boundary"]
    click(card.options)
    click(card.switches["rings"])
    settle(window)
    assert not ring_ink(card.plot).any() and "misclassified" not in card.legend.accessibleDescription()
    assert not window.view.value.kept().boundary.rings


def test_an_exported_picture_has_its_rings(qapp, tmp_path):
    render(Work.of(Run(MOONS)), path := tmp_path / "boundary.svg", "boundary", (600, 600))
    groups = path.read_text(encoding="utf-8").split("<g ")
    assert sum(group.count("<path") for group in groups if theme.colours.warning.name() in group) > 10


def test_a_regression_has_no_key_to_rings(open_window):
    window = open_window(data={"source": "sine"})
    assert "misclassified" not in window.cards["boundary"].legend.accessibleDescription()


def test_every_drawn_mistake_of_a_large_set_is_ringed(open_window):
    window = open_window(MOONS.edit("data.source.points", 3 * MOST_POINTS))
    np.testing.assert_array_equal(window.cards["boundary"].plot.rings.xy, wrong_places(window))
    assert len(wrong_places(window)) > 100


def test_a_lesson_has_rings_except_while_its_question_is_open(open_window, settle):
    window = open_window()
    tutor, card = window.classroom.tutor, window.cards["boundary"]
    tutor.open(parse_lesson(LESSON), 0)
    window.player.set_pace(np.inf)
    settle(window)
    assert ring_ink(card.plot).any()
    tutor.move(1)
    settle(window)
    assert tutor.waiting and len(wrong_places(window))
    assert not ring_ink(card.plot).any() and "misclassified" not in card.legend.accessibleDescription()
    assert window.view.value.kept().shows_rings
    tutor.move(1)
    window.player.set_pace(np.inf)
    settle(window)
    assert not tutor.waiting and ring_ink(card.plot).any()
