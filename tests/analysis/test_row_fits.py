import math

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import kl_div
from scipy.stats import norm

from playground import Experiment
from playground.analysis.camera import Camera, prediction_grid
from playground.analysis.loss_graphs import loss_graphs
from playground.analysis.margins import measuring_line
from playground.analysis.plane import Plane
from playground.analysis.result import finish, report
from playground.analysis.snapshot import Framing
from playground.lessons.measures import measure, written
from playground.training.fit import OtherFit
from playground.training.run import Run

THREE = {"name": "restarts", "size": 3}
FIGURES = ("margin_width", "support_points", "inside_band", "below_curve")


def trained(source, loss, edits=None, hidden=(5,), steps=15):
    experiment = Experiment(
        data={"source": {"name": source, "points": 120}},
        network={"hidden": [{"units": units} for units in hidden]},
        training={"loss": loss, "steps": steps},
    )
    run = finish(Run(experiment.edit_all(edits or {})))
    return run, Camera().take(run, Framing(rows=True, population=True))


def graphs_of(snapshot):
    return loss_graphs(snapshot.problem, snapshot.setup.scaling, snapshot.row_fits)


def finite(line):
    return line[np.isfinite(line[:, 0])]


@pytest.mark.parametrize("ensemble", [{"name": "single"}, THREE, {"name": "boosting", "size": 2}], ids=str)
@pytest.mark.parametrize(
    ("source", "loss", "edits"),
    [
        ("moons", "cross_entropy", {}),
        ("moons", "cross_entropy", {"network.output.function": "softmax"}),
        ("moons", "hinge", {}),
        ("moons", "perceptron", {}),
        ("moons", "squared", {"network.output.function": "identity"}),
        ("moons", "absolute", {"network.output.function": "tanh"}),
        ("sine", "huber", {"training.delta": 0.3, "data.scale_targets": True}),
        ("sine", "quantile", {"training.quantile": 0.8}),
    ],
)
def test_every_row_lies_on_the_graph_of_its_loss(source, loss, edits, ensemble):
    _, snapshot = trained(source, loss, edits | {"ensemble": ensemble}, steps=4)
    found, graphs = snapshot.row_fits, graphs_of(snapshot)
    assert found.losses[~found.held_out].mean() == pytest.approx(snapshot.measures.loss["train"])
    assert found.losses[found.held_out].mean() == pytest.approx(snapshot.measures.loss["test"])
    assert graphs.own[0].at(found.places) == pytest.approx(found.losses, abs=1e-9)
    assert not graphs.caveat
    if snapshot.problem.dataset.classes:
        assert np.mean(found.places[found.held_out] < 0) == pytest.approx(snapshot.measures.error["test"])


@pytest.mark.parametrize("loss", ["cross_entropy", "hinge"])
def test_with_three_classes_the_rows_lie_on_or_above_a_graph_that_says_so(loss):
    _, snapshot = trained("spirals", loss)
    found, graphs = snapshot.row_fits, graphs_of(snapshot)
    above = found.losses - graphs.own[0].at(found.places)
    assert above.min() > -1e-9 and above.max() > 0.05 and "one rival" in graphs.caveat


def test_the_other_graphs_are_the_losses_that_suit_the_task():
    x = np.array([-2.0, 0.5, 3.0])
    others = {graph.label: graph.at(x) for graph in graphs_of(trained("moons", "squared")[1]).others}
    assert others.keys() == {"Cross-entropy", "Hinge", "Perceptron", "Absolute"}
    assert others["Cross-entropy"] == pytest.approx(np.logaddexp(0, -x))
    assert others["Hinge"] == pytest.approx([3, 0.5, 0]) and others["Perceptron"] == pytest.approx([2, 0, 0])
    others = {graph.label: graph.at(x) for graph in graphs_of(trained("sine", "squared")[1]).others}
    assert others.keys() == {"Absolute", "Huber", "Quantile"}
    assert others["Huber"] == pytest.approx([1.5, 0.125, 2.5])


def test_a_count_lies_on_the_graph_of_that_count():
    _, snapshot = trained("counts", "poisson")
    found, graphs = snapshot.row_fits, graphs_of(snapshot).own
    counts = snapshot.problem.dataset.targets[found.rows, 0]
    assert len(graphs) > 2
    for graph in graphs:
        own = counts == float(graph.label.removeprefix("y = "))
        halves = kl_div(counts[own], counts[own] - found.places[own])
        assert own.any() and graph.at(found.places[own]) == pytest.approx(halves)
    dataset = snapshot.problem.dataset
    halves = kl_div(dataset.targets[dataset.test], snapshot.fit.predict(dataset.points[dataset.test]))
    assert snapshot.figures.deviance["test"] == pytest.approx(2 * halves.mean())


def test_the_graphs_of_the_normal_loss_are_in_the_units_of_its_rows():
    _, snapshot = trained("fan", "normal", {"data.scale_targets": True})
    found = snapshot.row_fits
    assert found.losses == pytest.approx(-norm.logpdf(found.places, scale=found.deviations))
    for graph in graphs_of(snapshot).own:
        deviation = float(graph.label.removeprefix("σ = "))
        assert graph.at(found.places) == pytest.approx(-norm.logpdf(found.places, scale=deviation))


@pytest.mark.parametrize("ensemble", [{"name": "single"}, THREE], ids=str)
def test_a_linear_margin_is_straight_and_as_wide_as_its_figure(ensemble):
    run, snapshot = trained("blobs", "hinge", {"ensemble": ensemble, "method.learning_rate": 0.1}, hidden=())
    picture, fit, dataset = snapshot.picture, snapshot.fit, snapshot.problem.dataset
    assert np.abs(fit.scores(finite(picture.boundary))).max() < 1e-9
    edges = finite(picture.margin)
    sums = fit.scores(edges)[:, 0]
    assert np.abs(sums) == pytest.approx(1)
    width = measure(snapshot, "margin_width")
    assert cdist(edges[sums > 0], edges[sums < 0]).min() == pytest.approx(width, rel=1e-3)
    ends = measuring_line(picture.plane, picture.scores[..., 1])[:2]
    assert fit.scores(ends)[:, 0] == pytest.approx([-1, 1]) and math.dist(*ends) == pytest.approx(width)
    signed = (2 * dataset.targets[dataset.train] - 1) * fit.scores(dataset.points[dataset.train])[:, 0]
    assert 0 < measure(snapshot, "support_points") == (signed <= 1).sum() < len(signed)
    assert (report(run)["margin_width"], report(run)["support_points"]) == (width, (signed <= 1).sum())
    if fit.is_mean:
        each = fit.outputs(fit.scaling.inputs(finite(picture.others)))[..., 0]
        assert np.abs(each).min(axis=0).max() < 1e-9, "A member's line is a staircase."


def test_a_curved_margin_has_edges_but_no_width():
    _, snapshot = trained("spirals", "hinge", {"method.learning_rate": 0.1})
    best, second = np.sort(snapshot.fit.scores(finite(snapshot.picture.margin))).T[:0:-1]
    assert np.median(np.abs(best - second - 1)) < 1e-3
    assert math.isnan(measure(snapshot, "margin_width")) and measure(snapshot, "support_points") > 0
    _, snapshot = trained("blobs", "hinge", {"data.features": ["x1", "x2", "x1*x2"]}, hidden=())
    assert math.isnan(measure(snapshot, "margin_width"))


def test_a_model_that_only_chooses_has_a_smooth_boundary():
    class Diagonal:
        def predict(self, points, halt=None):
            return np.eye(2)[1 * (points[:, 1] > 0.3 * points[:, 0])]

    plane = Plane((0, 1), (-1, -1), (1, 1), (0.0, 0.0))
    picture = prediction_grid(OtherFit(Diagonal(), 0.5, gives_probabilities=False), plane, 20, True)
    x, y = finite(picture.boundary).T
    assert picture.only_chooses and np.abs(y - 0.3 * x).max() < 1e-3


@pytest.mark.parametrize(("components", "ensemble"), [(1, {"name": "single"}), (2, THREE)])
def test_the_share_inside_the_band_counts_the_rows_between_the_drawn_edges(components, ensemble):
    edits = {"training.components": components, "ensemble": ensemble, "data.scale_targets": True}
    run, snapshot = trained("fan", "normal", edits, steps=40)
    picture, dataset = snapshot.picture, snapshot.problem.dataset
    mixture, x = picture.distribution, picture.plane.ticks(picture.band.shape[1])[0]
    below = (mixture.weights * norm.cdf(picture.band[..., None], mixture.means, mixture.deviations)).sum(
        axis=-1
    )
    assert np.abs(below - [[0.05], [0.95]]).max() < 1e-6
    for name, rows in (("inside_band", dataset.test), ("inside_band.train", dataset.train)):
        low, high = (np.interp(dataset.points[rows, 0], x, edge) for edge in picture.band)
        inside = (low <= dataset.targets[rows, 0]) & (dataset.targets[rows, 0] <= high)
        assert 0.5 < measure(snapshot, name) == inside.mean() < 1
    assert report(run)["inside_band"]["test"] == measure(snapshot, "inside_band")
    assert written("inside_band", 0.9, False) == "90.0%"


def test_the_share_below_the_curve_comes_to_the_quantile():
    run, snapshot = trained("fan", "quantile", {"training.quantile": 0.8}, steps=150)
    assert measure(snapshot, "below_curve") == pytest.approx(0.8, abs=0.06)
    shares = {role: measure(snapshot, f"below_curve.{role}") for role in ("train", "test")}
    assert report(run)["below_curve"] == shares | {"validation": None}


@pytest.mark.parametrize(("source", "loss"), [("moons", "perceptron"), ("sine", "squared")])
def test_other_losses_have_none_of_these_figures(source, loss):
    run, snapshot = trained(source, loss, hidden=())
    assert all(math.isnan(measure(snapshot, name)) and report(run)[name] is None for name in FIGURES)
    assert snapshot.picture.margin is None and snapshot.picture.distribution is None
