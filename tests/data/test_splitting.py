"""Which rows are held out: by chance, in order, as a column marks them, and with their copies."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import playground
from playground.data.dataset import load_dataset
from playground.data.description import Data
from playground.settings import InputError
from playground.training.resampling import folds
from tests.data.saving import as_csv

N = 40
RNG = np.random.default_rng(4)
U, V = RNG.normal(size=(2, N)).round(3)
PLAIN = {"u": U, "v": V, "class": RNG.integers(2, size=N)}
MARKS = RNG.choice(["Train", "train", "test", "val"], N)
COPIED = {name: np.tile(column, 4) for name, column in PLAIN.items()}


def split(columns, source=(), seed=0, **data):
    return load_dataset(Data(source={"name": "table", "text": as_csv(columns), **dict(source)}, **data), seed)


def marked(word):
    return np.flatnonzero(word == MARKS).tolist()


def test_a_column_of_train_and_test_is_the_split_unless_that_is_turned_off():
    dataset = split(PLAIN | {"set": MARKS}, {"inputs": "all"})
    assert (dataset.test.tolist(), dataset.validation.tolist()) == (marked("test"), marked("val"))
    assert dataset.input_names == ("u", "v")
    assert split(PLAIN | {"set": MARKS}, {"split_column": ""}).test.tolist() == split(PLAIN).test.tolist()


@pytest.mark.parametrize(
    ("name", "test", "train"), [("set", 1, 0), ("is_test", True, False), ("train", "F", "T")]
)
def test_a_column_of_flags_can_be_the_split(name, test, train):
    columns = PLAIN | {name: [test if mark == "test" else train for mark in MARKS]}
    assert split(columns, {"split_column": name}).test.tolist() == marked("test")


def test_another_word_in_a_split_column_is_refused():
    with pytest.raises(InputError, match="Row 2 has 'tset' in column 'set'"):
        split(PLAIN | {"set": ["tset", *MARKS[1:]]})


def test_a_share_that_is_set_counts_and_takes_the_marked_rows_first():
    dataset = split(PLAIN | {"set": MARKS}, test=0.5)
    assert len(dataset.test) == 20 and set(dataset.test) > set(marked("test"))
    assert not len(split(PLAIN | {"set": MARKS}, test=0).test)


def test_marked_validation_rows_steer_early_stopping():
    source = {"name": "table", "text": as_csv(PLAIN | {"set": MARKS})}
    experiment = playground.Experiment(data={"source": source}, training={"early_stopping": {"patience": 3}})
    assert playground.train(experiment).report["steps"] < 500
    with pytest.raises(InputError, match="Hold some out"):
        playground.train(experiment.edit("data.source.text", as_csv(PLAIN)))


def test_ten_rows_or_fewer_hold_none_out_unless_a_share_is_set():
    ten, eleven = ({name: column[:count] for name, column in PLAIN.items()} for count in (10, 11))
    assert [len(each.test) for each in (split(ten), split(eleven), split(ten, test=0.3))] == [0, 3, 3]
    table = {"name": "table", "text": as_csv(ten)}
    assert not len(load_dataset(Data().edit("source", table), 0).test)
    assert Data(source=table).edit("source", {"name": "xor", "points": 10}).test == 0.3


def test_in_order_the_last_rows_are_tested_and_those_before_validate():
    dataset = split(PLAIN, split="ordered", test=0.25, validation=0.1)
    assert (dataset.test.tolist(), dataset.validation.tolist()) == ([*range(30, 40)], [26, 27, 28, 29])


def sides(dataset, *parts):
    return [{tuple(point) for point in dataset.points[part].tolist()} for part in parts]


@given(seed=st.integers(0, 999), order=st.sampled_from(["random", "ordered"]), with_marks=st.booleans())
def test_copies_stay_on_one_side_of_every_split_and_fold(seed, order, with_marks):
    marks = {"set": np.random.default_rng(seed).choice(["train"] * 9 + ["test"], 4 * N)} if with_marks else {}
    dataset = split({"id": range(4 * N)} | COPIED | marks, seed=seed, validation=0.2, split=order)
    assert sum(map(len, sides(dataset, dataset.train, dataset.validation, dataset.test))) == N
    assert len(dataset.validation) == 32 and (with_marks or len(dataset.test) == 48)
    parts = folds(dataset, seed, 4)
    assert all(set.isdisjoint(*sides(dataset, part.train, part.test)) for part in parts)
    assert np.array_equal(np.sort(np.concatenate([part.test for part in parts])), dataset.train)


def test_copied_rows_with_random_labels_are_not_predicted():
    columns = dict(zip("abcdefgh", np.tile(RNG.normal(size=(8, 100)).round(3), 4), strict=True))
    source = {"name": "table", "text": as_csv(columns | {"class": np.tile(RNG.integers(2, size=100), 4)})}
    experiment = playground.Experiment(
        data={"source": source | {"inputs": "all"}},
        network={"hidden": [{"units": 32}]},
        training={"steps": 200},
        ensemble={"name": "bagging", "size": 6},
    )
    report = playground.train(experiment).report
    assert report["error"]["train"] < 0.1 and min(report["error"]["test"], report["out_of_bag_error"]) > 0.3


@pytest.mark.parametrize(
    "columns",
    [
        {"deck": RNG.integers(3, size=400), "sex": RNG.choice(["f", "m"], 400)},
        {"age": RNG.integers(18, 70, 400), "sex": RNG.choice(["f", "m"], 400)},
        {"u": RNG.integers(20, size=400), "v": RNG.integers(20, size=400), "w": RNG.normal(size=400)},
    ],
)
def test_rows_that_repeat_by_chance_are_left_alone(columns):
    columns = columns | {"class": np.arange(400) % 2}
    chosen = {"inputs": list(columns)[:2]}
    dataset = split(columns, chosen)
    assert dataset.notes == () and np.array_equal(
        dataset.test, split(columns, chosen | {"group_copies": False}).test
    )


def test_bagged_members_converge_though_their_samples_of_copied_rows_differ_in_size():
    uneven = {name: np.append(column, column[:10].repeat(5)) for name, column in PLAIN.items()}
    experiment = playground.Experiment(
        data={"source": {"name": "table", "text": as_csv(uneven)}},
        network={"hidden": []},
        method={"name": "bfgs"},
        ensemble={"name": "bagging", "size": 6},
    )
    assert playground.train(experiment).report["stopped"] == "converged"


def test_a_test_file_that_repeats_training_rows_is_told(load, tmp_path):
    def notes(train, test):
        (tmp_path / "test.csv").write_text(as_csv(test))
        return load(as_csv(train), test_path=str(tmp_path / "test.csv")).notes

    assert notes(PLAIN, PLAIN | {"u": [*U[:8], *(U[8:] + 0.0005)]})[0].startswith(
        "8 of the 40 rows of the test"
    )
    assert notes(PLAIN, PLAIN | {"u": U + 0.0005}) == ()
    ages = {"age": np.arange(200) % 50 + 18, "sex": np.arange(200) // 50 % 2, "class": np.arange(200) // 100}
    assert notes(ages, ages) == ()
