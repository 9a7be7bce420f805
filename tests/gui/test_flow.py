import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QApplication

import playground
from playground.cli import main
from playground.gui.cards.data.making import MAKING
from playground.lessons.files import parse_lesson
from tests.gui.looking import faults
from tests.gui.user import choose, click, drag, press, slide
from tests.training.test_flow import SMALL

QUESTION = """
[experiment]
data = { source = "moons", learn = "distribution" }

[[steps]]
question = { text = "Will one step do?", choices = ["Yes", "No"], answer = "No" }
train = 1
"""


def test_the_sliders_move_the_points_through_time_and_set_their_steps(open_window, settle):
    window, result = open_window(SMALL, (1366, 768)), playground.train(SMALL)
    window.player.play(SMALL.training.steps)
    snapshot, card = settle(window), window.cards["flow"]
    plot, sliders = card.plot, card.clock.sliders
    assert plot.samples._xy == pytest.approx(result.generate(600))
    assert card.figures["covered"].value.text() == f"{result.report['generated']['covered']:.1%}"
    assert "never nears 0" in card.verdict.label.text() and faults(window) == []

    slide(sliders["time"], 1, 0)
    settle(window)
    assert plot.samples._xy == pytest.approx(snapshot.problem.dataset.pairs.noise(600, 0))
    tails, tips = plot.arrows.xy[0::7], plot.arrows.xy[1::7]
    velocities = result.predict(np.column_stack([(tails + tips) / 2, np.zeros(len(tips))]))
    assert np.angle((tips - tails) @ (1, 1j) / (velocities @ (1, 1j))) == pytest.approx(0, abs=1e-6)

    slide(sliders["steps"], 0.7, 0)
    slide(sliders["time"], 0, 1)
    settle(window)
    assert plot.samples._xy == pytest.approx(result.generate(600, steps=1))

    window.view.edit_all({"workspace": "inspect", "inspection": "classes"})
    tab = window.stage.board.tabs["inspection"].buttons["classes"]
    assert not tab.isEnabled() and "predicts no class" in tab.toolTip()
    assert window.cards["unsuited"].isVisible() and "no class" in window.cards["unsuited"].reason.text()
    window.files.exports.aboutToShow.emit()
    disabled = [command.text() for command in window.files.exports.actions() if not command.isEnabled()]
    assert disabled == ["&Data with predictions (CSV)…"]

    race = {"setting": "seed", "values": [1, 2]}
    window.view.edit_all({"workspace": "compare", "compare.page": "race", "compare.race": race})
    settle(window)
    panels = window.cards["compare"].page("race").panels.panels
    assert [panel.flow.isVisible() for panel in panels] == [True, True] and faults(window) == []


def test_drawn_points_are_learned_and_undo_goes_back_to_predicting(open_window, settle):
    window = open_window(SMALL.edit_all({"data.source": "blank", "data.learn": "target"}))
    assert not window.rail.learn.isVisible()
    click(window.rail.gallery.links["making"])
    choose(window.rail.learn.control, "distribution")
    press(window, "D")
    settle(window)
    plot = window.cards["flow"].plot
    drag(plot.viewport(), plot.to_pixel(-0.8, 0.8), plot.to_pixel(0.8, 0.8), moves=12)
    window.player.play(60)
    ends = settle(window).generated.paths[-1]
    assert len(plot.rows) > 6 and np.mean(np.abs(ends[:, 1] - 0.8) < 0.2) > 0.6
    for _ in range(2):
        press(window, "Ctrl+Z")
    settle(window)
    assert window.cards["boundary"].isVisible() and len(window.document.dataset.points) == 2


def test_each_tile_of_the_second_page_opens_its_example(open_window, settle):
    window = open_window(size=(1366, 768))
    gallery = window.rail.gallery
    click(gallery.links["making"])
    for name in MAKING:
        click(gallery.examples[name])
        settle(window)
        assert window.document.experiment == playground.load(name) and faults(window) == []
        assert [each for each, tile in gallery.examples.items() if tile.isChecked()] == [name]
    click(gallery.links["data"])
    assert gallery.thumbnails["moons"].isVisible() and not gallery.examples["flow"].isVisible()


def test_a_gif_shows_the_points_changing_as_the_network_trains(qapp, tmp_path):
    playground.train(SMALL.edit("training.steps", 3)).save(work := tmp_path / "flow.playground")
    gif = tmp_path / "flow.gif"
    assert main(["render", str(work), "-o", str(gif), "--view", "flow", "--size", "400x400"]) == 0
    with Image.open(gif) as film:
        assert film.n_frames >= 3


def test_an_open_question_holds_back_the_settings_that_would_answer_it(open_window, settle):
    window = open_window(SMALL)
    window.classroom.tutor.open(parse_lesson(QUESTION), 0)
    settle(window)
    before = window.view.value
    for path, value in {"flow.steps": 1, "digits.page": "fool", "code.plane": "decoded"}.items():
        window.view.edit(path, value)
        assert window.view.value == before and window.classroom.tutor.waiting
    window.view.edit("flow.time", 0.5)
    assert window.view.value.flow.time == 0.5


def test_a_table_keeps_what_is_learned_and_gets_the_offer_of_a_network(open_window, settle, qtbot):
    window = open_window(SMALL)
    rows = np.random.default_rng(0).normal((170, 7e4), (9, 9e3), (40, 2))
    QApplication.clipboard().setText("height,weight\n" + "\n".join(f"{a:.1f},{b:.0f}" for a, b in rows))
    window.files.opener.paste()
    dialog = window.files.opener.dialog
    qtbot.waitUntil(lambda: window.idle and dialog.confirm.isEnabled())
    click(dialog.confirm)
    QApplication.clipboard().clear()
    assert window.document.input_labels == ("height", "weight", "t")
    choose(window.rail.learn.control, "inputs")
    assert window.document.experiment.data.scale_targets and "narrow layer" in window.notice.label.text()
    click(window.notice.action)
    assert window.document.graph.sizes == (2, 16, 1, 16, 2)
    window.document.edit("data.learn", "distribution")
    click(window.rail.gallery.thumbnails["digits"])
    assert "have 256 inputs" in window.notice.label.text() and window.document.dataset.classes
