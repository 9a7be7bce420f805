import ast
import csv
import runpy
import subprocess
import sys

import numpy as np
import pytest

from playground import Experiment, InputError
from playground.analysis.result import finish
from playground.exchange.exports import export
from playground.network.activations import ACTIVATIONS
from playground.scripting.result import Result
from playground.training.run import Run

RNG = np.random.default_rng(0)


def table(header, rows, **settings):
    text = "\n".join(",".join(map(str, row)) for row in [header, *rows])
    return {"name": "table", "text": text, **settings}


MEASURES = table("abcde", (RNG.normal(size=(40, 5)) * 30 + 100).round(2), inputs=[1, 2, 3], target=[4, 5])
IMAGES = table(range(43), [[n % 3, *RNG.integers(256, size=42)] for n in range(30)], image=[6, 7], target=1)
CASES = {
    "cuts and skips": {
        "data": {"source": {"name": "spirals", "points": 60, "stretch": 50, "shift": 300}},
        "network": {"cut": [[0, 1, 1, 3], [1, 0, 2, 0]], "skip": [[0, 0, 3, 1], [1, 2, 3, 0]]},
        "training": {"penalty": {"l1": 0.01, "l2": 0.02, "elimination": 0.03}, "penalize_biases": True},
    },
    "a deep network on every feature": {
        "data": {
            "source": "moons",
            "scaling": "normalize",
            "features": ["x2", "x1^2", "x2^2", "x1*x2", "sin(x1)", "sin(x2)"],
        },
        "network": {
            "hidden": [
                {"activation": name, "dropout": 0.1}
                for name in ACTIVATIONS
                if name not in ("mish", "gaussian", "step")
            ]
        },
        "method": {"name": "rmsprop", "schedule": {"name": "cosine"}},
    },
    "three inputs and two targets": {
        "data": {"source": MEASURES, "scale_targets": True, "features": ["x1", "x1*x2"]},
        "network": {"hidden": [{"activation": "step"}, {"activity_penalty": {"l1": 0.01}}]},
        "training": {"loss": "absolute", "reduction": "sum"},
        "method": {"name": "adagrad"},
    },
    "patches": {
        "data": {"source": IMAGES},
        "network": {
            "hidden": [{"patch": {"maps": 2, "shared": True, "stride": 1}}, {"patch": {"maps": 3, "size": 4}}]
        },
    },
    "a convolution with one bias for each map": {
        "data": {"source": IMAGES},
        "network": {"hidden": [{"patch": {"maps": 2, "shared": True, "shared_bias": True}}]},
    },
    "tanh output and no hidden layer": {
        "data": {"source": "blobs", "scaling": "none"},
        "network": {"hidden": [], "output": {"function": "tanh"}},
        "method": {"name": "sgd", "momentum": 0.5, "nesterov": True},
    },
    "residuals, normalisation and class weights": {
        "data": {"source": {"name": "moons", "points": 47}},
        "network": {
            "hidden": [
                {"units": 2, "residual": 1, "norm": "batch"},
                {"units": 5, "norm": "layer", "frozen": True},
                {"units": 2, "residual": 2, "activation": "silu"},
            ],
            "cut": [[0, 0, 1, 1]],
        },
        "training": {"class_weights": {"1": 3}, "threshold": 0.3},
        "method": {"name": "adamw", "weight_decay": 0.5, "clip": 0.2, "schedule": {"warm_up": 4}},
    },
    "a sigmoid for each class": {"network": {"output": {"function": "sigmoid"}}, "method": "bfgs"},
    "typed formulas": {
        "data": {
            "source": {"name": "formula", "rule": "x1 x2 > 0.1"},
            "features": [
                "x1",
                "-x1^3/2",
                "sqrt(x2 + 1)",
                "not x1 < x2 < 0.5 or x1 % 0.5 > 0.2",
                "max(x1, pi x2)",
            ],
        }
    },
    "one input": {"data": {"source": "sine"}, "method": "lbfgs"},
    "an activation for each unit": {
        "network": {
            "hidden": [{"units": 16, "norm": "layer"}, {"units": 16, "residual": 1, "activation": "mish"}],
            "units": [
                *({"unit": [1, place], "activation": name} for place, name in enumerate(ACTIVATIONS, 1)),
                {"unit": [2, 0], "activation": "leaky_relu", "leak": 0.4},
                {"unit": [2, 15], "activation": "gaussian"},
            ],
            "skip": [[0, 0, 2, 0]],
        }
    },
}
NAMES = ['"""', "it's \\", "# {x}\n+ 1", "=1+1", "é\\N{x}"]
NAMED = {"units": [{"unit": [1, place], "name": name} for place, name in enumerate(NAMES)]}


def trained(settings, steps=3):
    return finish(Run(Experiment(**settings).edit("training.steps", steps)))


def script(run, kind, folder):
    export(run, kind, folder / "network.py")
    return runpy.run_path(folder / "network.py")


def rows_of(run, kind, folder):
    export(run, kind, folder / "table.csv")
    with open(folder / "table.csv", encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


@pytest.mark.parametrize("kind", ["numpy", "torch"])
@pytest.mark.parametrize("case", [*CASES, "draws"])
def test_a_script_predicts_as_the_network_does(kind, case, tmp_path):
    pytest.importorskip(kind)
    run = trained(CASES[case]) if case in CASES else trained({"method": {"name": "hmc", "warm_up": 10}}, 16)
    points = run.problem.dataset.points * 1.1
    predicted = script(run, kind, tmp_path)["predict"](points)
    np.testing.assert_allclose(predicted, Result(run).predict(points), rtol=0, atol=1e-5)


@pytest.mark.parametrize("case", CASES)
def test_the_pytorch_script_has_the_same_objective_and_lowers_it_without_mending_a_cut(case, tmp_path):
    pytest.importorskip("torch").manual_seed(0)
    run = trained(CASES[case])
    names = script(run, "torch", tmp_path)
    before = names["train"](names["POINTS"], names["TARGETS"], 0)
    assert before == pytest.approx(run.measures().objective, rel=1e-5)
    assert names["train"](names["POINTS"], names["TARGETS"], 3) < before
    for name, weights in names["WEIGHTS"][0].items():
        assert name.startswith("b") or not names["NETWORKS"][0].w[name].detach().numpy()[weights == 0].any()


def test_the_numpy_script_runs_alone_whatever_the_columns_are_called(tmp_path):
    labels = ["it's", "\\N{x} é"]
    source = table(["a'''b", "{x}\\", "kind"], [[n / 3, n % 4 / 3, labels[n % 2]] for n in range(12)])
    run = trained({"data": {"source": source}})
    export(run, "numpy", tmp_path / "network.py")
    printed = subprocess.check_output([sys.executable, "network.py", "1", "-2"], cwd=tmp_path, text=True)
    expected = dict(zip(run.problem.dataset.classes, Result(run).predict([1, -2])[0], strict=True))
    assert ast.literal_eval(printed) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("kind", ["numpy", "torch"])
@pytest.mark.parametrize("source", ["moons", "spirals"])
def test_a_script_with_a_step_output_predicts_alike(kind, source, tmp_path):
    pytest.importorskip(kind)
    run = trained(
        {
            "data": {"source": source},
            "network": {"output": {"function": "step"}},
            "training": {"loss": "squared"},
        }
    )
    names, points = script(run, kind, tmp_path), run.problem.dataset.points
    expected = Result(run).predict(points)
    assert len(np.unique(expected, axis=0)) > 1
    np.testing.assert_allclose(names["predict"](points), expected, atol=1e-12)
    if kind == "torch":
        assert names["train"](names["POINTS"], names["TARGETS"], 2) == pytest.approx(run.measures().objective)


@pytest.mark.parametrize("kind", ["numpy", "torch"])
def test_the_names_of_units_stay_text_in_a_script(kind, tmp_path):
    pytest.importorskip(kind)
    names = script(trained({"network": NAMED}), kind, tmp_path)["UNIT_NAMES"]
    assert names == {(1, place): name.replace("\n", " ") for place, name in enumerate(NAMES)}


def test_the_table_of_weights_names_the_units_without_making_formulas(tmp_path):
    rows = rows_of(trained({"network": NAMED}), "weights", tmp_path)
    ends = {tuple(row.values())[:4]: (row["from name"], row["to name"]) for row in rows}
    assert ends["0", "0", "1", "0"] == ends["bias", "", "1", "0"] == ("", '"""')
    assert ends["1", "3", "2", "0"] == ("'=1+1", "")


def test_a_diverged_network_is_not_exported(tmp_path):
    run = trained({"data": {"source": MEASURES}, "method": {"name": "sgd", "learning_rate": 1000}}, 200)
    assert run.stopped == "diverged"
    with pytest.raises(InputError, match="diverged"):
        export(run, "numpy", tmp_path / "network.py")
    assert not list(tmp_path.iterdir())


def test_labels_and_names_that_look_like_formulas_stay_text(tmp_path):
    labels = ["=1+1", "@SUM(A1)", "-2+x", "plain"]
    source = table(["=x", "y", "+kind"], [[n / 3, -n % 5 / 3, labels[n % 4]] for n in range(20)], target=3)
    rows = rows_of(trained({"data": {"source": source}}), "predictions", tmp_path)
    assert [row["'+kind"] for row in rows[:4]] == ["'=1+1", "'@SUM(A1)", "'-2+x", "plain"]
    assert not any(cell.startswith(("=", "@", "+", "-")) for row in rows for cell in (*row, *row.values()))


def test_the_tables_hold_the_predictions_the_history_and_the_weights(tmp_path):
    run = trained(CASES["cuts and skips"])
    result, dataset = Result(run), run.problem.dataset
    rows = rows_of(run, "predictions", tmp_path)
    chances = [[float(row[f"P({label})"]) for label in dataset.classes] for row in rows]
    np.testing.assert_allclose(chances, result.predict(dataset.points), atol=1e-6)
    assert [place for place, row in enumerate(rows) if row["role"] == "test"] == dataset.test.tolist()
    losses = [float(row["loss.train"]) for row in rows_of(run, "history", tmp_path)]
    assert losses == result.history["loss.train"].tolist()
    links = {tuple(row.values())[:4]: float(row["weight"]) for row in rows_of(run, "weights", tmp_path)}
    assert len(links) == result.report["links"] and ("0", "1", "1", "3") not in links
    assert links["0", "0", "3", "1"] == result.weights[0, 3][0, 1]
    assert links["bias", "", "2", "1"] == result.biases[2][1]
