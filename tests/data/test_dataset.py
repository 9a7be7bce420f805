from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from playground.data.dataset import load_dataset
from playground.data.description import Data
from playground.data.drawing import add_points, move_point, remove_points
from playground.data.features import FEATURES
from playground.data.point_list import PointList
from playground.data.scaling import Scaling, input_keys, input_labels
from playground.settings import InputError


def load(**settings):
    data = Data.checked(settings)
    return data, load_dataset(data, 0)


def roles(dataset):
    return {
        int(origin): role
        for role in ("train", "validation", "test")
        for origin in dataset.origins[getattr(dataset, role)]
    }


def test_each_class_is_split_in_the_given_shares():
    _, dataset = load(source="penguins", validation=0.2, test=0.3)
    sizes = np.bincount(dataset.targets)
    for rows, share in ((dataset.train, 0.5), (dataset.validation, 0.2), (dataset.test, 0.3)):
        assert np.bincount(dataset.targets[rows]) == pytest.approx(share * sizes, abs=1.5)
        assert (np.diff(rows) > 0).all()


def test_the_validation_share_leaves_the_test_rows_alone():
    assert np.array_equal(load(validation=0.25)[1].test, load()[1].test)


@given(st.integers(2, 30), st.floats(0, 0.99))
def test_every_class_keeps_a_training_row(points, test):
    _, dataset = load(source={"points": points}, test=test)
    assert set(dataset.targets[dataset.train]) == set(dataset.targets)


def test_shares_that_leave_nothing_are_refused():
    with pytest.raises(InputError, match="no rows to train on"):
        load(validation=0.5, test=0.5)


def test_threads_share_one_data_set():
    with ThreadPoolExecutor(4) as pool:
        loaded = list(pool.map(lambda _: load(source={"points": 50_001})[1], range(4)))
    assert all(dataset is loaded[0] for dataset in loaded)


@pytest.mark.parametrize(("kind", "oracle"), [("standardize", StandardScaler), ("normalize", MinMaxScaler)])
def test_scaling_agrees_with_scikit_learn_on_the_training_rows(kind, oracle):
    data, dataset = load(source="penguins", scaling=kind, features=list(FEATURES)[::-1])
    a, b = dataset.points.T
    features = np.column_stack([a, b, a * a, b * b, a * b, np.sin(a), np.sin(b)])
    inputs = Scaling.fit(data, dataset, dataset.train).inputs(np.asfortranarray(dataset.points))
    assert inputs == pytest.approx(oracle().fit(features[dataset.train]).transform(features))
    assert inputs.flags.c_contiguous and inputs.flags.writeable


def test_a_constant_column_becomes_zero():
    text = "a,b,y\n" + "".join(f"0.1,{row}.5,{row % 2}\n" for row in range(30))
    data, dataset = load(source={"name": "table", "text": text, "inputs": ["a", "b"]})
    scaling = Scaling.fit(data, dataset, dataset.train)
    assert scaling.spread[0] == 1
    assert not scaling.inputs(dataset.points)[:, 0].any()


def test_an_image_has_one_scale_and_no_features():
    data, dataset = load(source="digits", features=["x1*x2"])
    pixels = dataset.points[dataset.train]
    inputs = Scaling.fit(data, dataset, dataset.train).inputs(pixels)
    assert np.allclose(inputs, (pixels - pixels.mean()) / pixels.std())


def test_targets_are_scaled_only_when_asked():
    data, dataset = load(source={"name": "plane", "outliers": 0.3})
    targets = dataset.targets[dataset.train]
    assert np.array_equal(Scaling.fit(data, dataset, dataset.train).targets(targets), targets)
    scaling = Scaling.fit(data.edit("scale_targets", True), dataset, dataset.train)
    assert scaling.targets(targets) == pytest.approx(StandardScaler().fit_transform(targets))
    assert scaling.unscale_targets(scaling.targets(targets)) == pytest.approx(targets)


def test_features_follow_the_number_of_columns():
    assert input_labels(*load(features=["x1*x2", "x2"])) == ("x₂", "x₁x₂")
    assert input_keys(*load(source="sine", features=["x1^2", "x1*x2"])) == ("x1^2",)
    assert input_keys(*load(source="sine", features=["x2"])) == ("x1",)
    three = {"name": "penguins", "inputs": ["body_mass_g", "bill_depth_mm", "bill_length_mm"]}
    assert input_labels(*load(source=three, features=["x1^2"])) == ("body_mass_g²", "bill_length_mm")
    with pytest.raises(InputError, match="at least one input"):
        load(features=[])


def test_drawing_changes_no_other_row():
    data, dataset = load(validation=0.2)
    before, points = roles(dataset), dataset.points
    data = add_points(data, dataset, [(5, 5), (6, 6), (7, 7)], 2)
    data = remove_points(data, load_dataset(data, 0), [3, 360])
    data = move_point(data, load_dataset(data, 0), 3, (8, 8))
    data = move_point(data, load_dataset(data, 0), 360, (9, 9))
    drawn = load_dataset(data, 0)
    del before[3]
    assert roles(drawn) == before | {-1: "train", -2: "train"}
    assert drawn.points.tolist() == [*points[:3].tolist(), [8, 8], *points[5:].tolist(), [6, 6], [9, 9]]
    assert drawn.targets[-2:].tolist() == [2, 2]
    assert np.array_equal(drawn.bounds, dataset.bounds)
    assert drawn.law is None


def test_a_drawn_regression_point_has_its_value():
    data, dataset = load(source="sine")
    drawn = load_dataset(add_points(data, dataset, [[0.1], [0.2]], [3.0, 4.0]), 0)
    assert np.hstack([drawn.points, drawn.targets])[-2:].tolist() == [[0.1, 3.0], [0.2, 4.0]]


def test_the_eraser_spares_the_last_training_point():
    data, dataset = load(source="blank")
    assert len(load_dataset(remove_points(data, dataset, [0, 1]), 0).train) == 1


def test_edits_that_do_not_fit_new_data_are_passed_over_with_a_note():
    data, dataset = load()
    data = move_point(add_points(data, dataset, (0, 0), 2), dataset, 350, (1, 1))
    moons = load_dataset(data.edit("source", "moons"), 0)
    assert np.array_equal(moons.points, load(source="moons")[1].points)
    assert "left out: 1" in moons.notes[0]


def test_rows_arrive_and_stay():
    _, dataset = load(growth={"start": 5, "per_step": 2.5})
    early, later = dataset.arrived(0), dataset.arrived(10)
    assert (len(early), len(later)) == (5, 30)
    assert set(early) < set(later) < set(dataset.train)
    assert np.array_equal(dataset.arrived(10**9), load()[1].arrived(0))


def test_drift_grows_with_the_order_of_arrival():
    _, still = load()
    _, drifting = load(growth={"start": 1, "drift": 0.02})
    moved = (drifting.points - still.points) / still.points[still.train].std(axis=0)
    (hundredth,) = set(drifting.arrived(100)) - set(drifting.arrived(99))
    assert moved[hundredth] == pytest.approx([2, 0])
    assert moved[still.test, 0].max() == pytest.approx(moved[still.train, 0].max())


POINTS = st.lists(st.lists(st.sampled_from([0.0, 1.0, 2.5]), max_size=3).map(tuple), max_size=5).map(tuple)


@given(POINTS, POINTS, POINTS)
def test_lists_of_drawn_points_that_share_memory_read_as_tuples_would(start, one, other):
    base = PointList().extended(start)
    lists = {start: base, start + one: base.extended(one), start + other: base.extended(other)}
    for plain, shared in lists.items():
        assert shared == plain and tuple(shared) == plain and shared.first(2) == plain[:2]
        assert shared.of_width(2)[1].tolist() == [list(point) for point in plain if len(point) == 2]
        for plain_too, shared_too in lists.items():
            assert (shared == shared_too) == (plain == plain_too)
            assert shared.shared(shared_too) == max(
                n for n in range(min(len(plain), len(plain_too)) + 1) if plain[:n] == plain_too[:n]
            )
