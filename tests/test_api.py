import json
import subprocess
import sys

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import log_loss

import playground
from playground import Experiment, InputError
from playground.data.dataset import load_dataset
from playground.exchange.exports import export
from playground.exchange.opening import examples
from playground.experiment import experiment_text, parse_experiment

WRITTEN = """
format = 1
seed = 3

[data]
source = { name = "spirals", points = 300, noise = 0.05, classes = 3 }
validation = 0.1
test = 0.3
scaling = "standardize"

[network]
hidden = [
  { units = 8, activation = "tanh" },
  { units = 4, activation = "relu", dropout = 0.2, weight_penalty = { l2 = 0.001 } },
]
output = { function = "softmax" }
init = { name = "uniform", scale = 0.7 }
cut = [[0, 1, 1, 3]]
skip = [[0, 0, 3, 1]]

[training]
loss = "cross_entropy"
reduction = "mean"
steps = 20
penalty = { l1 = 0.0, l2 = 0.0, elimination = 0.0 }
penalize_biases = false

[method]
name = "adam"
learning_rate = 0.01
batch_size = 32
shuffle = true

[ensemble]
name = "single"
"""


def test_importing_the_package_loads_neither_qt_nor_numba():
    program = (
        "import sys; from playground import *; "
        "print([m for m in ('PySide6', 'numba', 'sklearn') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


def test_a_file_gives_the_network_that_it_describes(tmp_path):
    path = tmp_path / "drawn.toml"
    path.write_text(WRITTEN, encoding="utf-8-sig", newline="\r\n")
    result = playground.train(playground.load(path))
    assert {pair: matrix.shape for pair, matrix in result.weights.items()} == {
        (0, 1): (2, 8),
        (1, 2): (8, 4),
        (2, 3): (4, 3),
        (0, 3): (2, 3),
    }
    assert result.weights[0, 1][1, 3] == 0 and np.count_nonzero(result.weights[0, 3]) == 1
    assert result.report["parameters"] == result.report["links"] == 24 + 36 + 15
    assert json.loads(json.dumps(result.report, allow_nan=False)) == result.report


@pytest.mark.parametrize("text", [WRITTEN, "", *examples().values()])
def test_an_experiment_survives_being_written_out(text):
    experiment = parse_experiment(text)
    assert parse_experiment(experiment_text(experiment)).model_dump() == experiment.model_dump()


def test_the_reported_loss_and_error_are_those_of_the_predictions():
    experiment = parse_experiment(WRITTEN)
    result, dataset = playground.train(experiment), load_dataset(experiment.data, experiment.seed)
    for role in ("train", "validation", "test"):
        rows = getattr(dataset, role)
        probabilities, truth = result.predict(dataset.points[rows]), dataset.targets[rows]
        assert result.report["loss"][role] == pytest.approx(log_loss(truth, probabilities))
        assert result.report["error"][role] == pytest.approx(np.mean(probabilities.argmax(axis=1) != truth))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("function", ["sigmoid", "softmax", "identity", "tanh", "relu"])
def test_every_output_function_gives_probabilities_that_agree_with_the_error(function, classes):
    experiment = Experiment(
        data={"source": {"name": "blobs", "classes": classes}, "test": 0},
        network={"output": {"function": function}},
        training={"steps": 2},
    )
    result, dataset = playground.train(experiment), load_dataset(experiment.data, 0)
    probabilities = result.predict(dataset.points)
    assert probabilities.shape == (len(dataset.points), classes) and probabilities.min() >= 0
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    assert result.report["error"] == {
        "train": pytest.approx(np.mean(probabilities.argmax(axis=1) != dataset.targets)),
        "validation": None,
        "test": None,
    }


def test_predictions_follow_from_the_weights_by_hand():
    result = playground.train(
        Experiment(
            data={"source": "xor", "scaling": "none"},
            network={"hidden": [{"units": 3}]},
            training={"steps": 5},
        )
    )
    x = np.array([[0.3, -2.0]])
    t = np.tanh(x @ result.weights[0, 1] + result.biases[1]) @ result.weights[1, 2] + result.biases[2]
    np.testing.assert_allclose(result.predict(x), np.hstack([expit(-t), expit(t)]))
    assert not result.spread(x).any()


def test_linear_regression_on_scaled_targets_reaches_least_squares_in_the_data_s_units():
    experiment = Experiment(
        data={"source": {"name": "plane", "stretch": 500, "shift": 40}, "scale_targets": True, "test": 0},
        network={"hidden": []},
        method={"name": "sgd", "learning_rate": 0.2, "batch_size": 10**6},
    )
    result, dataset = playground.train(experiment), load_dataset(experiment.data, 0)
    design = np.column_stack([dataset.points, np.ones(len(dataset.points))])
    fitted = design @ np.linalg.lstsq(design, dataset.targets)[0]
    np.testing.assert_allclose(result.predict(dataset.points), fitted, atol=1e-5)
    assert result.report["error"]["train"] == pytest.approx(np.sqrt(np.mean((fitted - dataset.targets) ** 2)))


def test_changing_a_method_s_name_keeps_the_settings_that_both_have():
    experiment = Experiment(method={"name": "adam", "learning_rate": 0.3, "beta1": 0.5})
    assert (
        experiment.edit("method.name", "sgd").method
        == Experiment(method={"name": "sgd", "learning_rate": 0.3}).method
    )
    assert experiment.method.name == "adam"


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        ("method.learning_rat", 0.1, "no setting 'learning_rat'. Did you mean 'learning_rate'"),
        ("method.name", "adamz", "no 'adamz'"),
        ("method.learning_rate", float("nan"), "learning_rate"),
        ("method.learning_rate", 1e40, r"^method\.learning_rate: .* equal to 1e\+30,"),
        ("method.batch_size", 0, r"^method\.batch_size: "),
        ("ensemble.members", 3, "^ensemble: There is no setting 'members'"),
        ("data.source", "file", r"^data\.source\.path: A value is needed"),
        ("data.source.points", 1e40, r"^data\.source\.points: This number is too large"),
        ("network.hidden.0.units", 513, "512"),
        ("network.hidden.0.units", True, "must be a number"),
        ("network.hidden.5.units", 3, "list of 2"),
        ("network.hidden", [{}] * 65, "64"),
        ("network.hidden", [{"units": 512}] * 9, "2,000,000"),
        ("network.cut", [[1, 0, 0, 0]], "must go forward"),
        ("network.cut", [[0, 7, 1, 0]], "unit 7 of layer 0"),
        ("network.skip", [[0, 0, 1, 0]], "linked already"),
        ("training.early_stopping", {}, "validation"),
        ("seed.x", 1, "no setting 'x'"),
        ("format", 2, "newer"),
    ],
)
def test_a_bad_setting_is_refused_in_words_that_name_it(path, value, words):
    with pytest.raises(InputError, match=words):
        playground.train(Experiment().edit(path, value))


def test_points_of_the_wrong_shape_are_refused():
    with pytest.raises(InputError, match=r"\(n, 2\)"):
        playground.train(Experiment(training={"steps": 0})).predict(np.zeros((4, 3)))


def test_a_reading_has_one_name_in_the_report_and_in_both_histories(tmp_path):
    result = playground.train(playground.Experiment(training={"steps": 2}))
    export(result.work.run(), "history", tmp_path / "history.csv")
    columns = (tmp_path / "history.csv").read_text("utf-8-sig").splitlines()[0].split(",")
    assert list(result.report["readings"]) == ["learning_rate"]
    assert "reading.learning_rate" in result.history and "reading.learning_rate" in columns
