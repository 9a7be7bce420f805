import json
import math
import pickle
from urllib.parse import parse_qsl

import numpy as np
import pytest
from scipy.stats import norm

from playground.data.dataset import load_dataset
from playground.data.description import GALLERY, SOURCES, Data
from playground.data.sources.tensorflow import TensorFlow
from playground.settings import InputError


def load(name, seed=0, **settings):
    return load_dataset(Data.checked({"source": {"name": name, **settings}}), seed)


@pytest.mark.parametrize("name", GALLERY)
def test_every_gallery_set_is_well_formed(name):
    dataset = load(name)
    count = len(dataset.points)
    assert dataset.title == SOURCES[name].label
    assert dataset.points.shape == (count, len(dataset.input_names))
    assert np.isfinite(dataset.points).all()
    assert sorted([*dataset.train, *dataset.validation, *dataset.test]) == list(range(count))
    if dataset.classes:
        assert set(dataset.targets[dataset.train]) == set(range(len(dataset.classes)))
    else:
        assert dataset.targets.shape == (count, 1)


def test_the_seed_alone_decides_the_points():
    first, again, other = (SOURCES["moons"]().rows(seed).points for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_too_many_points_are_refused():
    with pytest.raises(InputError, match="1000000"):
        load("moons", points=1_000_001)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("blobs", {"classes": 5, "noise": 1, "correlation": -0.6}),
        ("xor", {"noise": 0.2}),
        ("checkerboard", {"noise": 0.1, "squares": 3}),
        ("circle", {"noise": 0.3, "classes": 3, "stretch": 1000, "shift": 5000}),
        ("moons", {"noise": 0.35}),
        ("spirals", {"noise": 0.1}),
        ("ripley", {}),
        ("esl_mixture", {}),
    ],
)
def test_a_law_is_calibrated_on_its_own_points_and_errs_at_the_bayes_rate(name, settings):
    dataset = load(name, points=20_000, **settings)
    chances = dataset.law.probabilities(dataset.points)
    right = chances.argmax(axis=1) == dataset.targets
    assert 1 - right.mean() == pytest.approx(dataset.law.bayes_error, abs=0.01)
    unsure = chances.max(axis=1) < 0.8
    assert right[unsure].mean() == pytest.approx(chances.max(axis=1)[unsure].mean(), abs=0.03)


def test_two_blobs_have_the_textbook_bayes_error():
    dataset = load("blobs", noise=1, points=20_000, correlation=0.5)
    second = dataset.points[dataset.targets == 1]
    assert second.mean(axis=0) == pytest.approx([0.7, 0.7], abs=0.04)
    assert np.cov(second.T) == pytest.approx(np.array([[1, 0.5], [0.5, 1]]), abs=0.05)
    assert dataset.law.bayes_error == pytest.approx(norm.cdf(-math.sqrt(0.98 / 1.5)), abs=3e-4)


def test_the_mixtures_agree_with_their_published_data(public_data):
    lattice, ripley = (
        np.loadtxt(public_data / "benchmarks" / name, delimiter=",", skiprows=1)
        for name in ("esl_mixture_lattice.csv", "ripley_synth_test.csv")
    )
    chances = load("esl_mixture").law.probabilities(lattice[:, :2])
    assert chances[:, 1] == pytest.approx(lattice[:, 2], abs=1e-5)
    wrong = load("ripley").law.probabilities(ripley[:, :2]).argmax(axis=1) != ripley[:, 2]
    assert wrong.sum() == 80


@pytest.mark.parametrize("name", ["sine", "gap", "step", "plane", "ridge", "bumps"])
def test_regression_targets_scatter_about_their_law(name):
    dataset = load(name, points=5000, noise=0.2, stretch=3, shift=-1)
    residuals = dataset.targets - dataset.law.mean(dataset.points)
    assert (residuals.mean(), residuals.std()) == pytest.approx((0, 0.2), abs=0.01)


@pytest.mark.parametrize("name", ["sine", "fan", "fork", "counts"])
def test_a_law_gives_the_mean_and_the_variance_in_each_part_of_the_range(name):
    dataset = load(name, points=40_000, stretch=3, shift=-1)
    law, points = dataset.law, dataset.points
    standardised = (dataset.targets - law.mean(points)) / np.sqrt(law.variance(points))
    for part in np.split(standardised[np.argsort(points[:, 0])], 4):
        assert (part.mean(), part.std()) == pytest.approx((0, 1), abs=0.035)


def test_the_fan_widens_and_the_fork_is_empty_at_its_mean():
    assert np.sqrt(load("fan").law.variance([[-1], [1]]))[:, 0] == pytest.approx([0.15, 0.75])
    fork = load("fork")
    assert np.abs(fork.targets[fork.points[:, 0] > -0.4]).min() > 0.25
    assert np.abs(fork.targets - fork.law.branches(fork.points)).min(axis=1).max() < 0.3


def test_counts_are_whole_and_not_negative_even_where_drawn():
    drawn = {"added": [[0.5, -0.7], [0.1, 2.6]], "moved": [[0, [0.2, 4.4]]]}
    targets = load_dataset(Data.checked({"source": "counts", "drawn": drawn}), 0).targets[:, 0]
    assert targets[[-2, -1, 0]].tolist() == [0, 3, 4]
    assert np.array_equal(targets, targets.round())
    assert np.count_nonzero(targets == 0) > 20


def test_the_plane_has_its_share_of_outliers_and_the_gap_is_empty():
    plane = load("plane", outliers=0.1)
    assert (plane.targets - plane.law.mean(plane.points) > 4).mean() == 0.1
    assert np.abs(load("gap").points).min() >= 0.35


def test_penguins_and_digits_are_the_known_ones():
    penguins = load("penguins")
    assert penguins.classes == ("Adelie", "Chinstrap", "Gentoo")
    assert penguins.points.mean(axis=0) == pytest.approx([43.92193, 17.15117])
    from sklearn.datasets import load_digits

    shrunk = load("digits").points.reshape(-1, 8, 2, 8, 2).mean(axis=(2, 4))
    assert np.corrcoef(shrunk.ravel(), load_digits().images.ravel())[0, 1] > 0.97


def test_tensorflow_links_give_the_starting_losses_that_the_site_shows(public_data):
    defaults = {"problem": "classification", "x": "true", "y": "true", "percTrainData": "50"}
    defaults |= {"networkShape": "4,2", "activation": "tanh", "dataset": "circle", "noise": "0"}
    activations = {
        "tanh": np.tanh,
        "relu": lambda z: np.maximum(z, 0),
        "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
        "linear": lambda z: z,
    }
    for case in json.loads((public_data / "links.json").read_bytes()):
        link = dict(parse_qsl(case["link"].partition("#")[2].replace("&amp;", "&"), keep_blank_values=True))
        link = defaults | link
        regression = link["problem"] == "regression"
        source = TensorFlow(
            set=link["regDataset" if regression else "dataset"],
            noise=float(link["noise"]) / 100,
            seed=link["seed"],
            share=float(link["percTrainData"]) / 100,
        )
        dataset, random = load_dataset(Data(source=source), 0), source.random_after_shuffle()
        x, y = dataset.points.T
        features = {"x": x, "y": y, "xSquared": x * x, "ySquared": y * y, "xTimesY": x * y}
        features |= {"sinX": np.sin(x), "sinY": np.sin(y)}
        z = np.column_stack(
            [
                value
                for key, value in features.items()
                if link.get(key, "false") != "false" and link.get(f"{key}_hide") != "true"
            ]
        )
        for units in [*map(int, filter(None, link["networkShape"].split(","))), 1]:
            weights = np.array([[random.uniform() - 0.5 for _ in z.T] for _ in range(units)])
            sums = (z @ weights.T + 0.1) * (link.get("initZero", "false") == "false")
            z = activations[link["activation"]](sums)
        errors = (
            sums[:, 0] - dataset.targets[:, 0]
            if regression
            else np.tanh(sums[:, 0]) + 1 - 2 * dataset.targets
        )
        losses = [np.mean(errors[rows] ** 2) / 2 for rows in (dataset.train, dataset.test)]
        assert losses == pytest.approx(case["epoch_0"], abs=6e-4), case["link"]


@pytest.mark.parametrize(
    "source",
    [*GALLERY, *({"name": "formula", "rule": rule} for rule in ("sin(3*x1) + x2", "x1^2 > x2"))],
)
def test_a_law_can_be_sent_to_another_process(source):
    dataset = load_dataset(Data.checked({"source": source}), 0)
    sent = pickle.loads(pickle.dumps(dataset.law))
    name = "probabilities" if dataset.classes else "variance"
    if dataset.law:
        assert np.array_equal(getattr(sent, name)(dataset.points), getattr(dataset.law, name)(dataset.points))
