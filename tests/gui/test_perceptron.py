"""Choosing a loss or the perceptron rule in the window, and what a step of the rule shows."""

import numpy as np
import pytest
from PySide6.QtCore import QSize

from playground import Experiment
from playground.gui.bar.loss import LossSettings
from playground.gui.feature_pills import FeaturePills
from playground.lessons.files import load_lesson
from tests.gui.looking import faults
from tests.gui.user import choose, click, type_into


def quiet(window):
    window.session.adviser.bar(True)
    return window


def as_array(pixel):
    return np.array([pixel.x(), pixel.y()])


def test_one_choice_sets_the_rule_up_and_each_step_adds_a_mistake_s_arrow(open_window, settle):
    before = Experiment(data={"source": {"name": "blobs", "points": 30, "noise": 0.35}})
    window = quiet(open_window(before))
    choose(window.bar.fields["method.name"].control, "perceptron")
    snapshot, card = settle(window), window.cards["boundary"]
    assert snapshot.graph.sizes == (2, 1) and "plain perceptron" in window.notice.label.text()
    dataset, marks, plot = snapshot.problem.dataset, card.mistake, card.plot
    while not snapshot.stopped:
        old = snapshot.parameters
        click(window.bar.step)
        snapshot = settle(window)
        assert faults(window) == []
        if marks.row is not None:
            x, y = dataset.points[marks.row], 2 * dataset.targets[marks.row] - 1
            assert y * (old[:2] @ x + old[2]) <= 0 and f"point {marks.row + 1}" in marks.sentence.text()
            origin, tail, tip = (as_array(marks.tips[name]) for name in ("origin", "before", "after"))
            drawn = np.array([tail - origin, tip - tail])
            expected = np.array(
                [as_array(plot.to_pixel(*way) - plot.to_pixel(0, 0)) for way in (old[:2], y * x)]
            )
            np.testing.assert_allclose(drawn, expected * np.linalg.norm(drawn) / np.linalg.norm(expected))
    assert snapshot.number > 0 and marks.row is None and "whole pass had no mistake" in marks.sentence.text()
    window.document.undo()
    assert settle(window).problem.experiment == before and not marks.sentence.isVisible() and not marks.arrows


@pytest.mark.parametrize(
    "edits",
    [{"data.source": "spirals"}, {"data.source": "penguins"}, {"network.hidden": [{"units": 3}]}],
    ids=["three classes", "far from 0", "hidden layer"],
)
def test_the_mistake_is_shown_on_any_classes_and_any_network(open_window, settle, edits):
    rule = Experiment(data={"source": "moons"}, network={"hidden": []}, method="perceptron")
    window = quiet(open_window(rule.edit_all(edits)))
    click(window.bar.step)
    snapshot, marks = settle(window), window.cards["boundary"].mistake
    assert marks.row in snapshot.setup.rows and faults(window) == []
    assert bool(marks.tips) == ("network.hidden" not in edits)


def test_weights_that_reach_beyond_the_plot_move_before_they_shrink(open_window, settle):
    start = {"weights": {"0-1": [[0], [-3]]}, "biases": {1: [0]}}
    data = {"source": "blobs", "scaling": "none"}
    window = quiet(
        open_window(Experiment(data=data, network={"hidden": [], "init": start}, method="perceptron"))
    )
    settle(window)
    card = window.cards["boundary"]
    assert faults(window) == [] and not card.plot.area.contains(card.plot.to_pixel(0, -3))
    way = card.mistake.tips["after"] - card.mistake.tips["origin"]
    np.testing.assert_allclose(as_array(way), as_array(card.plot.to_pixel(0, -3) - card.plot.to_pixel(0, 0)))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"data": {"source": "moons"}, "method": "perceptron"}, "The method is now Adam"),
        ({"data": {"source": "counts"}, "training": {"loss": "poisson"}}, "The loss is now Auto"),
    ],
)
def test_other_data_say_what_they_had_to_change(open_window, settings, words):
    window = quiet(open_window(Experiment(**settings)))
    window.rail.gallery.chosen.emit("fan")
    assert window.notice.isVisible() and words in window.notice.label.text()


def test_a_loss_with_a_parameter_offers_it_and_the_others_say_why_not(open_window, settle):
    window = quiet(open_window(Experiment(data={"source": "sine"})))
    window.resize(1366, 768)
    choose(window.bar.fields["training.loss"].control, "normal")
    own = window.bar.settings.findChild(LossSettings)
    assert [name for name, field in own.fields.items() if field.isVisible()] == ["components"]
    type_into(own.fields["components"].control.box, "3")
    assert settle(window).graph.outputs == 9 and faults(window) == []
    assert "cannot be negative" in window.document.objection("training.loss", "poisson")
    assert "is for classes" in window.document.objection("training.loss", "hinge")


def test_the_lesson_s_challenge_is_solved_with_the_switches_beside_its_text(open_window, settle):
    window = quiet(open_window())
    window.classroom.tutor.show_finished(load_lesson("15-perceptron"), 4, "15-perceptron")
    assert settle(window).measures.error["train"] > 0
    for key in ("x1^2", "x2^2"):
        click(window.classroom.panel.controls.findChildren(FeaturePills)[-1].pills[key])
    snapshot = settle(window)
    assert (snapshot.stopped, snapshot.measures.error["train"]) == ("converged", 0) and faults(window) == []


def test_words_too_long_for_a_strip_keep_the_buttons_under_their_column(open_window, settle):
    window = quiet(open_window())
    window.resize(QSize(1366, 768))
    window.classroom.tutor.show_finished(load_lesson("17-distributions"), 4, "17-distributions")
    settle(window)
    assert window.classroom.panel.foot.isVisible()
