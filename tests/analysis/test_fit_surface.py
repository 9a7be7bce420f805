"""The sums, ridges, folds and cuts that three dimensions show, against passes in plain NumPy."""

import numpy as np
import pytest

from playground import Experiment
from playground.analysis.camera import Camera
from playground.analysis.fit_surface import cut_level, possible_height, shown_class
from playground.analysis.inspection.hidden import LayerView
from playground.analysis.inspection.hidden_solid import cuts, hidden_solid
from playground.analysis.snapshot import Framing
from playground.network.halting import Halt
from playground.training.run import Run

INTO = np.array([[1.0, -0.8, -0.3], [0.3, 0.6, -1.0]])
BIASES, OUT, LAST_BIAS = np.array([-0.3, 0.1, 0.2]), np.array([[2.0], [-1.0], [3.0]]), -0.5


def snapshot_of(height=None, steps=0, **changes):
    run = Run(Experiment(data={"source": "circle", "scaling": "none"}).edit_all(changes))
    run.advance(steps)
    return Camera().take(run, Framing(height=height), moving=True)


def by_hand(activation):
    start = {
        "weights": {"0-1": INTO.tolist(), "1-2": OUT.tolist()},
        "biases": {1: BIASES.tolist(), 2: [LAST_BIAS]},
    }
    network = {"hidden": [{"units": 3, "activation": activation}], "init": start}
    surface = snapshot_of("ridges", network=network).picture.surface
    return surface, surface.plane.points(surface.side)


def test_the_ridges_of_relu_units_are_added_one_at_a_time():
    surface, grid = by_hand("relu")
    terms = np.maximum(grid @ INTO + BIASES, 0) * OUT.T
    for count in (0, 1, 2, 3):
        assert surface.ridges.sums(count)[: len(grid), 0] == pytest.approx(
            LAST_BIAS + terms[:, :count].sum(axis=1)
        )
    assert surface.ridges.sums(1.5)[: len(grid), 0] == pytest.approx(LAST_BIAS + terms[:, :2] @ (1, 0.5))
    partial = LAST_BIAS + np.cumsum(terms, axis=1)
    assert surface.ridges.extremes(np.ones(1), np.arange(len(grid))) == pytest.approx(
        [partial.min(), partial.max()]
    )


def test_smooth_ridges_start_from_the_mean_and_end_at_the_fit():
    surface, grid = by_hand("tanh")
    sums = np.tanh(grid @ INTO + BIASES) @ OUT + LAST_BIAS
    assert surface.ridges.sums(0) == pytest.approx(sums.mean())
    assert surface.ridges.sums(3)[: len(grid)] == pytest.approx(sums)
    assert not surface.folds


def test_each_fold_is_the_line_where_its_unit_turns_on():
    surface, _ = by_hand("relu")
    assert len(surface.folds) == 3
    for place, line in enumerate(surface.folds.values()):
        line = line[np.isfinite(line[:, 0])]
        assert len(line) > 50 and line @ INTO[:, place] + BIASES[place] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("changes", "heights"),
    [
        ({}, ["prediction", "sum", "ridges"]),
        ({"training.loss": "hinge"}, ["sum", "sum", "ridges"]),
        ({"data.source": "ridge"}, ["prediction", "prediction", "ridges"]),
        ({"network.hidden": []}, ["prediction", "sum", "sum"]),
        ({"ensemble": "bagging"}, ["prediction", "sum", "sum"]),
    ],
)
def test_a_height_that_the_fit_lacks_gives_way_to_one_that_it_has(changes, heights):
    problem = Run(Experiment(data={"source": "circle"}).edit_all(changes)).problem
    assert [possible_height(problem, height) for height in ("prediction", "sum", "ridges")] == heights


def test_a_surrounded_class_is_the_hill_unless_another_is_chosen():
    circle, moons = (Run(Experiment(data={"source": name})).problem.dataset for name in ("circle", "moons"))
    assert [shown_class(circle, None), shown_class(circle, 7), shown_class(moons, None)] == [0, 1, 1]


@pytest.mark.parametrize("function", ["sigmoid", "softmax"])
def test_the_cut_lies_at_the_log_odds_of_the_threshold(function):
    snapshot = snapshot_of(**{"training.threshold": 0.8, "network.output.function": function})
    assert cut_level(snapshot.problem, snapshot.setup.scaling) == pytest.approx(np.log(4), abs=1e-5)


@pytest.mark.parametrize(
    ("source", "units", "directions"),
    [("circle", 3, "cut"), ("circle", 3, (2, 0)), ("moons", 6, "cut"), ("spirals", 3, "components")],
)
def test_the_planes_in_the_hidden_space_part_the_rows_as_the_network_does(source, units, directions):
    snapshot = snapshot_of(steps=100, **{"data.source": source, "network.hidden": [{"units": units}]})
    points = snapshot.problem.dataset.points
    solid = hidden_solid(LayerView(snapshot, np.arange(len(points)), 1, directions, None, Halt()), Halt())
    classes = (solid.points @ solid.scores[:3] + solid.scores[3]).argmax(axis=1)
    assert np.array_equal(classes, snapshot.fit.predict(points).argmax(axis=1))
    pieces = cuts(solid.scores, solid.points.min(axis=0), solid.points.max(axis=0))
    for places in (np.vstack(pieces), solid.boundary[np.isfinite(solid.boundary[:, 0])]):
        best = np.sort(places @ solid.scores[:3] + solid.scores[3], axis=1)
        assert np.median(best[:, -1] - best[:, -2]) < 0.01
    if directions == "cut":
        assert np.ptp(pieces[0][:, 2]) < 1e-9
        assert solid.points[classes == 1, 2].min() > pieces[0][0, 2] > solid.points[classes == 0, 2].max()


def test_a_plane_across_the_diagonal_of_a_cube_is_a_regular_hexagon():
    scores = np.array([[0, 1], [0, 1], [0, 1], [0, -1.5]])
    (corners,) = cuts(scores, np.zeros(3), np.ones(3))
    assert np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1) == pytest.approx([0.5**0.5] * 6)
