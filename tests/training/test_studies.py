import json

import numpy as np
import pytest
from pydantic import TypeAdapter

import playground
from playground.cli import main
from playground.data.dataset import load_dataset
from playground.network.halting import Halt
from playground.training.resampling import folds
from playground.training.studies import AnyStudy

SHORT = playground.Experiment(training={"steps": 20})


def figures(experiment, **study):
    return TypeAdapter(AnyStudy).validate_python(study).figures(experiment, Halt())


def test_hmc_gives_the_exact_posterior_of_a_linear_model():
    experiment = playground.Experiment(
        data={"source": {"name": "sine", "points": 30}, "scaling": "none"},
        network={"hidden": []},
        method={"name": "hmc", "noise_scale": 0.5, "prior_scale": 1.0, "leapfrog_steps": 8},
        training={"steps": 1000},
    )
    dataset, result = load_dataset(experiment.data, 0), playground.train(experiment)
    design = np.column_stack([dataset.points, np.ones(30)])
    seen, asked = design[dataset.train], design[dataset.test]
    covariance = np.linalg.inv(seen.T @ seen / 0.25 + np.eye(2))
    mean = asked @ covariance @ seen.T @ dataset.targets[dataset.train] / 0.25
    spread = np.sqrt(((asked @ covariance) * asked).sum(axis=1, keepdims=True))
    predicted = result.predict(asked[:, :1])
    assert (abs(predicted - mean) < 0.25 * spread).all()
    assert result.spread(asked[:, :1]) == pytest.approx(spread, rel=0.2)
    assert result.report["loss"]["test"] == pytest.approx(
        np.mean((predicted - dataset.targets[dataset.test]) ** 2)
    )
    assert figures(experiment, name="bayesian")["average.error"] == pytest.approx(
        result.report["error"]["test"]
    )


def test_on_the_mixture_bagging_and_decay_beat_a_plain_network():
    experiment = playground.Experiment(
        data={"source": {"name": "esl_mixture", "points": 2000}, "test": 0.9},
        network={"hidden": [{"units": 10, "activation": "sigmoid"}]},
        method={"name": "bfgs"},
        training={"steps": 200, "reduction": "sum"},
    )
    bagged = figures(experiment, name="averaging", kind="bagging", size=15, mean_weights=True)
    single = figures(experiment, name="averaging", kind="restarts", size=5)
    assert bagged["average.error"] < single["median_member.error"]
    assert bagged["average.brier"] < bagged["mean_weights.brier"]
    assert "out_of_bag_error" in bagged.keys() - single.keys()
    tuned = figures(experiment, name="cross_validation", over={"training.penalty.l2": [0, 0.02]}, folds=3)
    assert tuned["best"] == 0.02


def test_folds_share_no_row_and_leave_the_test_rows_out():
    dataset = load_dataset(SHORT.data, 0)
    parts = folds(dataset, 0, 4)
    assert sorted(np.concatenate([part.test for part in parts])) == list(dataset.train)
    assert all(sorted([*part.train, *part.test]) == list(dataset.train) for part in parts)


@pytest.mark.parametrize("name", ["restarts", "averaging", "cross_validation"])
def test_the_number_of_threads_changes_nothing(name, monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    alone = figures(SHORT, name=name)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    assert figures(SHORT, name=name) == alone


def test_an_entry_of_a_race_is_the_run_that_train_gives():
    found = figures(SHORT, name="race", setting="method.learning_rate", values=[1e-6, 0.05], goal=0.0)
    alone = playground.train(SHORT.edit("method.learning_rate", 0.05))
    assert found["2.loss.train"] == pytest.approx(alone.report["loss"]["train"])
    assert found["1.steps_to_goal"] == np.inf


def test_tune_rejects_a_crushing_decay(tmp_path, capsys):
    (tmp_path / "short.toml").write_text("[training]\nsteps = 100")
    assert main(["tune", str(tmp_path / "short.toml"), "--over", "training.penalty.l2=1,0", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["best"] == {"training.penalty.l2": 0}
