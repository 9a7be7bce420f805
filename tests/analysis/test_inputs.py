import numpy as np
import pytest
from sklearn.decomposition import PCA

from playground.analysis.inspection.inputs import components, importance
from playground.data.dataset import load_dataset
from playground.data.description import Data
from playground.network.halting import Halt
from tests.data.saving import as_csv

N = 4000
RNG = np.random.default_rng(0)
A, B, C = RNG.normal(size=(3, N)).round(4)
WORD = RNG.choice(["p", "q", "r"], N)
TABLE = {"a": A, "b": 100 * (A + B), "c": C, "word": WORD, "target": 3 * A + 2 * (WORD == "q")}
DATASET = load_dataset(Data(source={"name": "table", "text": as_csv(TABLE), "inputs": "all"}), 0)


def test_the_components_are_scikit_learns_on_the_training_rows():
    train, numbers = DATASET.train, DATASET.points[:, :3]
    inputs = np.hstack([numbers / numbers[train].std(axis=0), WORD[:, None] == ["p", "q", "r"]])
    expected, found = PCA(2).fit(inputs[train]), components(DATASET, np.arange(N))
    assert np.abs(found.places) == pytest.approx(np.abs(expected.transform(inputs)))
    assert found.shares == pytest.approx(expected.explained_variance_ratio_)
    assert (set(found.leading[0]), found.leading[1][0]) == ({"a", "b"}, "c")


def test_shuffling_a_term_of_an_exact_fit_raises_the_rmse_by_root_two_of_its_deviation():
    class Exact:
        threshold = 0.5

        def predict(self, points, halt=None):
            return 3 * points[:, :1] + 2 * (points[:, 3:] == 1)

    found = importance(Exact(), DATASET, Halt())
    assert found.role == "test"
    assert found.rises.mean(axis=1) == pytest.approx(
        np.sqrt(2) * np.array([3, 0, 0, 2 * np.sqrt(2 / 9)]), rel=0.05, abs=1e-9
    )
