"""Linear regions, the signal through depth, the weights' paths, the output's cut, and bias and variance."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.spatial import ConvexHull
from sklearn.linear_model import Lasso, LinearRegression, Ridge

from playground import Experiment, InputError
from playground.analysis.camera import Camera
from playground.analysis.inspection.hidden import LayerView
from playground.analysis.inspection.regions import _Mesh, objection, regions_of
from playground.analysis.inspection.signal import signal_of
from playground.analysis.inspection.weights import for_paths, histogram, penalty_paths, run_paths
from playground.analysis.result import finish
from playground.analysis.snapshot import Framing
from playground.lessons.measures import measure
from playground.network.halting import Halt
from playground.studies.samples import Samples
from playground.training.change import Change
from playground.training.run import Run
from tests.reference import seeds


def snapshot_of(hidden, source="moons", steps=0, seed=0, **network):
    experiment = Experiment(
        seed=seed, data={"source": source}, network={"hidden": hidden, **network}, training={"steps": steps}
    )
    return Camera().take(finish(Run(experiment, detail=32)), Framing())


def relu(units, **more):
    return {"units": units, "activation": "relu", **more}


def with_random_weights(hidden, seed, source="moons", **network):
    run = Run(Experiment(data={"source": source}, network={"hidden": hidden, **network}))
    graph, rng = run.problem.graph, np.random.default_rng(seed)
    values = np.where(graph.is_statistic, 1, rng.normal(size=graph.parameters))
    run.change(Change(run.experiment, links=graph.addresses(graph.parameter_links), values=values))
    return Camera().take(run, Framing())


def patterns_at(snapshot, points):
    trace = snapshot.setup.layout.trace(snapshot.parameters, snapshot.setup.scaling.inputs(points))
    return trace.sums[snapshot.graph.inputs : snapshot.graph.first[-2]] > 0


@settings(max_examples=15)
@given(seeds)
def test_one_layer_makes_a_region_for_each_line_and_each_crossing_and_one_more(seed):
    snapshot = with_random_weights([relu(9)], seed)
    inputs = snapshot.setup.scaling.inputs(snapshot.problem.dataset.points)
    low, high = inputs.min(axis=0), inputs.max(axis=0)
    w, b = snapshot.graph.weights(snapshot.parameters)[0, 1], snapshot.graph.biases(snapshot.parameters)[1]
    at_corners = np.array([low, high, (low[0], high[1]), (high[0], low[1])]) @ w + b
    lines = np.count_nonzero(np.ptp(np.sign(at_corners), axis=0))
    meetings = [np.linalg.solve(w[:, pair].T, -b[list(pair)]) for pair in combinations(range(9), 2)]
    crossings = sum(((low < point) & (point < high)).all() for point in meetings)
    assert measure(snapshot, "regions") == 1 + lines + crossings


def test_folds_through_one_point_make_sectors_and_no_slivers():
    assert measure(snapshot_of([relu(7)]), "regions") == 14


@pytest.mark.parametrize(
    ("hidden", "network"),
    [
        ([relu(4), relu(3), relu(3)], {}),
        ([relu(3, activation="leaky_relu"), relu(3, residual=1), relu(2)], {"skip": [(0, 0, 3, 1)]}),
        ([relu(7, norm="batch"), relu(3)], {"cut": [(0, 0, 1, 0)]}),
    ],
)
def test_several_layers_make_the_activation_patterns_of_a_fine_grid(hidden, network):
    snapshot = with_random_weights(hidden, 1, **network)
    regions = regions_of(snapshot)
    codes = 2 ** np.arange(sum(layer["units"] for layer in hidden))
    assert len(np.unique(codes @ patterns_at(snapshot, regions.box.points(700)))) == regions.count > 10
    sums = snapshot.setup.layout.trace(
        snapshot.parameters, snapshot.setup.scaling.inputs(regions.folds.mean(axis=1))
    ).sums
    assert sums[regions.units, np.arange(len(regions.units))] == pytest.approx(0, abs=1e-9)


def test_the_polygons_tile_the_box_and_each_has_a_pattern_of_its_own():
    rng, mesh = np.random.default_rng(0), _Mesh((-1, -1), (1, 1))
    w, b = rng.normal(size=(2, 30)), rng.normal(size=30)
    mesh.carry(mesh.places @ w + b)
    for unit in range(30):
        mesh.cut(unit)
    polygons = np.split(mesh.places[mesh._corners], mesh.sizes.cumsum()[:-1])
    assert sum(ConvexHull(polygon).volume for polygon in polygons) == pytest.approx(4)
    assert len({tuple(polygon.mean(axis=0) @ w + b > 0) for polygon in polygons}) == len(polygons)


def test_one_input_has_joints_and_too_many_regions_are_not_counted():
    snapshot = with_random_weights([relu(6), relu(5)], 2, "sine")
    regions = regions_of(snapshot)
    x = regions.box.points(100_000)
    changes = x[1:, 0][np.diff(patterns_at(snapshot, x), axis=1).any(axis=0)]
    assert np.sort(regions.folds[:, 0, 0]) == pytest.approx(changes, abs=1e-4)
    assert regions.count == len(changes) + 1 and not regions_of(snapshot, most=3).complete


@pytest.mark.parametrize(
    ("layer", "words"), [({"activation": "tanh"}, "is tanh"), (relu(3, norm="layer"), "bends")]
)
def test_a_curved_network_has_no_regions(layer, words):
    snapshot = snapshot_of([layer])
    assert words in objection(snapshot).reason and np.isnan(measure(snapshot, "regions"))


def test_the_signal_is_the_spread_of_a_plain_numpy_pass():
    snapshot = snapshot_of([relu(5), relu(4)], "bumps")
    weights, biases = (of(snapshot.parameters) for of in (snapshot.graph.weights, snapshot.graph.biases))
    z, y = ([part] for part in snapshot.setup.samples["train"])
    for layer in (1, 2):
        z.append(np.maximum(z[-1] @ weights[layer - 1, layer] + biases[layer], 0))
    errors = [2 * (z[-1] @ weights[2, 3] + biases[3] - y[0])]
    for layer in (2, 1):
        errors.insert(0, (z[layer] > 0) * (errors[0] @ weights[layer, layer + 1].T))
    signal = signal_of(snapshot)
    assert signal.outputs.spreads == pytest.approx([each.std() for each in z])
    assert signal.gradients.spreads == pytest.approx([each.std() for each in errors])
    assert signal.outputs.histograms.sum(axis=1).tolist() == [each.size for each in z]


def test_each_layer_multiplies_the_signal_by_the_scale_of_the_start():
    small, right, large = (
        signal_of(snapshot_of([relu(8)] * 10, "circle", init={"scale": scale})).outputs.spreads
        for scale in (0.3, 1, 3)
    )
    assert small / right == pytest.approx(0.3 ** np.arange(11))
    assert large / right == pytest.approx(3.0 ** np.arange(11))


@pytest.mark.parametrize("kind", ["l1", "l2"])
def test_the_paths_of_a_linear_model_are_those_of_the_lasso_and_of_ridge_regression(kind):
    experiment = Experiment(
        data={"source": "plane", "features": ["x1", "x2", "x1*x2"]},
        network={"hidden": []},
    )
    paths = penalty_paths(for_paths(experiment), kind, Halt())
    x, y = Run(experiment).setup.samples["train"]
    models = (Lasso(each / 2, tol=1e-9) if kind == "l1" else Ridge(each * len(x)) for each in paths.along)
    assert paths.values == pytest.approx(
        np.array([model.fit(x, y[:, 0]).coef_ for model in models]), abs=1e-5
    )
    assert (paths.nonzero[0], paths.nonzero[-1]) == (3, 1 if kind == "l1" else 3)


def test_paths_along_a_run_go_back_to_the_last_change_of_wiring():
    run = Run(Experiment(), detail=32)
    start = run.parameters[run.problem.graph.is_weight]
    run.advance(20)
    snapshot = Camera().take(run, Framing())
    paths = run_paths(snapshot)
    assert np.array_equal(paths.values[0], start) and paths.along[-1] == 20
    assert histogram(snapshot).counts.sum() == len(start)
    run.change(Change(run.experiment.edit("network.hidden.0.norm", "layer")))
    run.advance(20)
    assert run_paths(Camera().take(run, Framing())).along[0] >= 20


@pytest.mark.parametrize(
    ("source", "units", "directions"), [("moons", 5, "cut"), ("spirals", 6, "cut"), ("spirals", 2, (1, 0))]
)
def test_the_cut_in_the_hidden_space_parts_the_rows_as_the_network_does(source, units, directions):
    snapshot = snapshot_of([{"units": 4}, {"units": units}], source, steps=30)
    points = snapshot.problem.dataset.points
    space = LayerView(snapshot, np.arange(len(points)), 2, directions, None, Halt()).flat()
    sums, shares = space.points @ space.output[:2] + space.output[2], snapshot.fit.predict(points)
    odds = sums[:, -1] - (sums[:, 0] if sums.shape[1] > 1 else 0)
    assert odds == pytest.approx(np.log(shares[:, -1] / shares[:, 0]), abs=1e-7)
    assert space.basis[:2] @ space.basis[:2].T == pytest.approx(np.eye(2))
    assert LayerView(snapshot, np.arange(9), 1, "components", None, Halt()).flat().output is None


def test_a_linear_fit_of_a_plane_has_no_bias_and_the_variance_of_least_squares():
    experiment = Experiment(
        data={"source": {"name": "plane", "points": 100, "noise": 0.5}, "test": 0.5},
        network={"hidden": []},
        method="lbfgs",
    )
    figures = Samples(size=150).outcome(experiment).figures
    assert figures["noise"] == 0.25 and figures["bias2"] < 5e-4
    assert figures["variance"] == pytest.approx(0.25 * 3 / 50, rel=0.2)


def test_the_three_parts_add_up_to_the_error_on_new_rows():
    source = {"name": "sine", "noise": 0.3, "outliers": 0.02}
    experiment = Experiment(data={"source": source}, network={"hidden": []}, method="lbfgs")
    figures = Samples(size=60, over={"data.source.points": (50, 500)}).outcome(experiment).figures
    large = Run(experiment.edit_all({"data.source.points": 100_000, "data.test": 0})).problem.dataset
    best = LinearRegression().fit(large.points, large.targets)
    least = np.mean((best.predict(large.points) - large.targets) ** 2)
    assert figures["bias2.2"] + figures["noise.2"] == pytest.approx(least, rel=0.03)
    assert figures["variance"] == figures["variance.1"] > 4 * figures["variance.2"]


def test_the_noise_of_classes_is_the_brier_score_of_the_truth_and_other_data_are_refused():
    experiment = Experiment(data={"source": "ripley"}, training={"steps": 5})
    large = Run(experiment.edit("data.source.points", 40_000)).problem.dataset
    brier = np.mean((large.law.probabilities(large.points)[:, 1] - large.targets) ** 2)
    assert Samples(size=2).outcome(experiment).figures["noise"] == pytest.approx(brier, rel=0.1)
    with pytest.raises(InputError, match="whose distribution is known"):
        Samples().outcome(experiment.edit("data.drawn.added", [(0.0, 0.0, 1.0)]))
