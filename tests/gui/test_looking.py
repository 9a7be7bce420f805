"""The checks on the painted window can fail: each fault is put back, and must be named."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QRectF

from playground import Experiment
from playground.gui.placer import Plan, placer_of
from playground.gui.plots import chart, drawings, plane
from playground.gui.plots.axes import Axes
from tests.gui.looking import faults

pytestmark = pytest.mark.advice

CIRCLE = Experiment(data={"source": "circle"}, training={"steps": 20})
DEEP = CIRCLE.edit_all(
    {
        "network.hidden": [{"units": 8, "activation": "relu"}] * 10,
        "network.init.name": "he",
        "method": {"name": "sgd", "learning_rate": 0.1},
        "data.scaling": "none",
    }
)


@pytest.fixture
def trained(open_window, settle):
    window = open_window(CIRCLE)
    window.player.play()
    settle(window)
    assert faults(window) == []
    return window


def named(window, words):
    return any(words in fault for fault in faults(window))


def test_they_find_data_that_another_geometry_has_placed_over_the_axis(trained, monkeypatch):
    plot, place = trained.cards["boundary"].plot, drawings.Drawing.place
    taller = plot.area.adjusted(0, 0, 0, 60)
    monkeypatch.setattr(
        drawings.Drawing, "place", lambda self, axes, ratio: place(self, replace(axes, area=taller), ratio)
    )
    plot._clip.setRect(taller)
    assert named(trained, "Decision boundary: its points are not where its ticks put them")
    assert named(trained, "Decision boundary: something is painted outside its axes")


@pytest.mark.parametrize(("shift", "words"), [(12, "is not where its ticks put it"), (500, "shows no curve")])
def test_they_find_curves_that_are_shifted_or_gone(shift, words, trained, monkeypatch):
    place = drawings.Drawing.place
    monkeypatch.setattr(
        drawings.Drawing,
        "place",
        lambda self, axes, ratio: place(self, replace(axes, area=axes.area.translated(0, shift)), ratio),
    )
    assert named(trained, words)


def test_they_find_an_ellipse_and_data_outside_the_axes(trained, monkeypatch):
    plot = trained.cards["boundary"].plot
    trained.view.edit("enlarged", "boundary")
    assert faults(trained) == []
    monkeypatch.setattr(Axes, "widened", lambda axes: axes)
    plot.lay_out()
    assert named(trained, "a circle is an ellipse")
    monkeypatch.setattr(plane.PlanePlot, "axes_in", lambda self, room: Axes(QRectF(room), (-1, 0), (-1, 0)))
    plot.lay_out()
    assert named(trained, "some data lie outside its axes")


def test_they_find_a_title_that_is_cut_and_texts_that_overlap(trained):
    card = trained.cards["gradients"]
    card.resize(130, card.height())
    assert named(trained, "of gradients: 'Gr") and named(trained, "…' is cut")
    card.move(trained.cards["loss"].pos())
    assert named(trained, "overlaps")


def test_they_find_a_title_a_curve_s_name_or_a_score_that_is_only_a_tooltip(trained):
    trained.cards["loss"].title.setFixedWidth(8)
    trained.cards["loss"].chart.setFixedWidth(60)
    trained.cards["boundary"].scores.figures["error", "test"].value.setFixedWidth(30)
    for words in ("'Loss' is only a tooltip", "'training' is only a tooltip", "%' is only a tooltip"):
        assert named(trained, words)


def test_a_spike_leaves_a_race_s_chart_by_the_edge_and_they_find_it_if_not(open_window, settle, monkeypatch):
    window = open_window(DEEP)
    race = {"setting": "network.init.scale", "values": [0.3, 1, 3]}
    window.view.edit_all({"workspace": "compare", "compare.page": "race", "compare.race": race})
    settle(window)
    card = window.cards["compare"]
    overlay = card.page().overlay
    assert max(curve.y.max() for curve in overlay.chart.curves) > 1e4 and overlay.chart.y_range[1] < 2.5
    assert [(up, curve.label) for _, up, curve in overlay.chart.departures()][:1] == [(True, "3")]
    assert card.title.text() == "A race over scale of the starting weights" and faults(window) == []

    def from_the_highest_point(curves, log, decades, *_):
        top = np.log10(max(np.nanmax(y) for _, y in curves))
        return top - decades, top

    monkeypatch.setattr(chart, "readable_range", from_the_highest_point)
    card.page().redraw()
    assert named(window, "a spike has pushed")


def test_backpropagation_s_numbers_keep_apart_and_they_find_it_if_not(open_window, settle, monkeypatch):
    window = open_window(DEEP.edit("network.hidden", DEEP.network.hidden * 2), size=(1600, 900))
    window.view.edit_all({"workspace": "inspect", "backpropagation.stage": 21})
    settle(window)
    diagram = window.cards["inspected_network"].diagram
    tags = [each for each in placer_of(diagram).placements if each.shown and each.words.ground]
    assert len(tags) >= 16 and faults(window) == []
    monkeypatch.setattr(Plan, "_is_free", lambda *_: True)
    window.resize(1020, 768)
    assert named(window, "overlaps")
