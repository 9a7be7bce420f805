import numpy as np
import pytest
from scipy.linalg import subspace_angles
from sklearn.decomposition import PCA

import playground
from playground.advice.search import advise
from playground.analysis.camera import Camera
from playground.analysis.making.autoencoder.components import principal_components
from playground.analysis.snapshot import Framing
from playground.lessons.measures import measure
from playground.settings import InputError

MEASURES = ["sepal_length_cm", "sepal_width_cm", "petal_length_cm", "petal_width_cm"]
IRIS = {"data.source": {"name": "iris", "inputs": MEASURES}, "training.steps": 2}
WIRINGS = {
    "scaled": {"data.scale_targets": True, "network.output.function": "tanh"},
    "softmax": {"network.output.function": "softmax"},
    "own activation": {"network.units": [{"unit": [3, 1], "activation": "relu"}]},
    "deep": {
        "network.hidden": [
            {"units": 5},
            {"units": 2, "norm": "batch"},
            {"units": 3, "norm": "layer"},
            {"units": 3, "norm": "batch", "residual": 1},
        ],
        "network.skip": [[0, 0, 2, 1], [2, 0, 5, 3]],
    },
    "patches": {
        "data.source": {"name": "digits"},
        "network.hidden": [{"patch": {"size": 3}}, {"patch": {"maps": 2, "size": 3, "stride": 1}}],
    },
}


def trained(changes):
    return playground.train(playground.load("autoencoder-curve").edit_all(changes))


def test_the_example_has_under_0_8_of_the_squared_error_of_two_principal_components():
    result = playground.train(playground.load("autoencoder"))
    dataset, snapshot = result._run.problem.dataset, Camera().take(result._run, Framing())
    flat = PCA(2, svd_solver="full").fit(dataset.points[dataset.train])
    for role in ("train", "test"):
        digits = dataset.points[getattr(dataset, role)]
        theirs = np.mean((flat.inverse_transform(flat.transform(digits)) - digits) ** 2)
        ratio = np.mean((result.predict(digits) - digits) ** 2) / theirs
        assert ratio < 0.8 and measure(snapshot, f"against_components.{role}") == pytest.approx(ratio)
        assert measure(snapshot, f"components_rmse.{role}") == pytest.approx(theirs**0.5)


@pytest.mark.parametrize("scaled", [False, True])
def test_a_linear_autoencoder_finds_the_subspace_of_the_principal_components(scaled):
    linear = {"network.hidden": [{"units": 2, "activation": "identity"}], "method": "lbfgs"}
    result = trained(IRIS | linear | {"training.steps": 300, "data.scale_targets": scaled})
    dataset = result._run.problem.dataset
    rows = dataset.points[dataset.train]
    spread = rows.std(axis=0) if scaled else 1
    expected = PCA(2).fit(rows / spread).components_.T
    found = (result.decode(np.eye(2)) - result.decode([0, 0])) / spread
    assert subspace_angles(found.T, expected).max() < 1e-3
    assert subspace_angles(principal_components(result._run.setup, 2).basis.T, expected).max() < 1e-8


@pytest.mark.parametrize("wiring", WIRINGS)
def test_decoding_a_row_s_code_gives_its_reconstruction(wiring):
    result = trained(IRIS | WIRINGS[wiring])
    rows = result._run.problem.dataset.points[:20]
    np.testing.assert_allclose(result.decode(result.encode(rows)), result.predict(rows), atol=1e-9)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"network.skip": [[1, 0, 3, 0]]}, "skip the code"),
        ({"network.hidden.2.residual": 2}, "skip the code"),
        ({"network.hidden": []}, "no code"),
        ({"data.learn": "target"}, "Only an autoencoder"),
        ({"ensemble": {"name": "boosting", "size": 2, "steps_each": 1}}, "boosted"),
    ],
)
def test_a_code_that_is_not_the_whole_story_is_not_decoded(changes, words):
    result = trained(IRIS | changes)
    with pytest.raises(InputError, match=words):
        result.decode([[0]])
    assert np.isnan(measure(Camera().take(result._run, Framing()), "code_units"))


def test_advice_widens_the_layers_around_the_code_and_never_the_code():
    narrow = [{"units": 2}, {"units": 1, "activation": "identity"}, {"units": 2}]
    run = trained({"network.hidden": narrow, "training.steps": 100, "data.source.points": 100}).work.run()
    cures = advise(run).cures
    assert "around the code" in cures[0].label
    assert {min(layer.units for layer in cure.experiment.network.hidden) for cure in cures} == {1}
