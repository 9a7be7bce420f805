import json
import time

import numpy as np
import pytest
from pydantic import TypeAdapter
from scipy.stats import sem
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import playground
from playground import Experiment
from playground.analysis.plane import Plane
from playground.cli import main
from playground.data.dataset import load_dataset
from playground.network.halting import Halt
from playground.studies import AnyStudy, Averaging, Baselines, Bayesian, CrossValidation, Race, Wall
from playground.studies.bayesian import sampler_for
from playground.studies.cross_validation import Score, choices
from playground.studies.knobs import differences, knobs, setting_label, varied
from playground.studies.pursuit import fit_pursuit
from playground.studies.rivals import fit_rival
from playground.studies.samples import Samples
from playground.studies.study import Watch
from playground.training.resampling import folds

SHORT = playground.Experiment(training={"steps": 20})


def figures(experiment, **study):
    return TypeAdapter(AnyStudy).validate_python(study).outcome(experiment).figures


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
    assert figures(experiment, name="bayesian", sampler=experiment.method, draws=800)[
        "mean.error"
    ] == pytest.approx(result.report["error"]["test"])


def test_on_the_mixture_bagging_and_decay_beat_a_plain_network():
    experiment = playground.Experiment(
        data={"source": {"name": "esl_mixture", "points": 2000}, "test": 0.9},
        network={"hidden": [{"units": 10, "activation": "sigmoid"}]},
        method={"name": "bfgs"},
        training={"steps": 200, "reduction": "sum"},
    )
    bagged = figures(experiment, name="averaging", kind="bagging", size=15, mean_weights=True)
    single = figures(experiment, name="averaging", kind="restarts", size=5)
    assert bagged["ensemble.error"] < single["member.error"]
    assert bagged["ensemble.brier"] < bagged["mean_weights.brier"]
    assert "out_of_bag_error" in bagged.keys() - single.keys()
    tuned = figures(experiment, name="cross_validation", over={"training.penalty.l2": [0, 0.02]}, folds=3)
    assert tuned["best.value"] == 0.02


def test_folds_share_no_row_and_leave_the_test_rows_out():
    dataset = load_dataset(SHORT.data, 0)
    parts = folds(dataset, 0, 4)
    assert sorted(np.concatenate([part.test for part in parts])) == list(dataset.train)
    assert all(sorted([*part.train, *part.test]) == list(dataset.train) for part in parts)


@pytest.mark.parametrize("name", ["wall", "averaging", "cross_validation"])
def test_the_number_of_threads_changes_nothing(name, monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    alone = figures(SHORT, name=name)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    assert figures(SHORT, name=name) == alone


def test_an_entry_of_a_race_is_the_run_that_train_gives():
    found = figures(SHORT, name="race", setting="method.learning_rate", values=[1e-6, 0.05])
    alone = playground.train(SHORT.edit("method.learning_rate", 0.05))
    assert found["2.training_loss"] == pytest.approx(alone.report["loss"]["train"])
    assert found["2.error"] == alone.report["error"]["test"]


@pytest.mark.parametrize(
    "study",
    [
        Race(by="evaluations"),
        Race(by="seconds"),
        Wall(size=3),
        Averaging(size=3),
        Bayesian(sampler={"warm_up": 10}, draws=9),
    ],
    ids=repr,
)
def test_watching_a_study_shows_its_stages_and_changes_none_of_its_numbers(study):
    outcomes = list(study.outcomes(SHORT, Watch(live=True, plane=Plane.around(load_dataset(SHORT.data, 0)))))
    assert len(outcomes) > 3 and [outcome.done == 1 for outcome in outcomes[-2:]] == [False, True]
    assert untimed(outcomes[-1].figures) == untimed(study.outcome(SHORT).figures)


@pytest.mark.parametrize(
    "study",
    [
        Race(setting="data.source.shift", values=(0, 8)),
        Samples(over={"data.source.shift": (0, 8)}, size=2),
    ],
    ids=repr,
)
def test_data_that_a_study_has_moved_are_still_in_their_picture(study):
    *_, last = study.outcomes(SHORT, Watch(live=True, plane=Plane.around(load_dataset(SHORT.data, 0))))
    assert last.entries[-1].dataset.points[:, 0].mean() > 7
    for entry in last.entries:
        points, plane = entry.dataset.points, entry.picture.plane
        assert (points > plane.low).all() and (points < plane.high).all()


def untimed(figures):
    return {key: value for key, value in figures.items() if "seconds" not in key}


def test_cross_validation_matches_scikit_learn_on_the_same_folds():
    experiment = playground.Experiment(
        data={"source": {"name": "ridge"}},
        network={"hidden": []},
        method="newton",
        training={"reduction": "sum"},
    )
    dataset, strengths = load_dataset(experiment.data, 0), (0.0, 30.0)
    splits = [(part.train, part.test) for part in folds(dataset, 0, 5)]
    found = CrossValidation(over={"training.penalty.l2": strengths}).outcome(experiment)
    for score, strength in zip(found.scores, strengths, strict=True):
        model = make_pipeline(StandardScaler(), Ridge(strength))
        losses = -cross_val_score(
            model, dataset.points, dataset.targets, cv=splits, scoring="neg_mean_squared_error"
        )
        assert (score.mean, score.standard_error) == pytest.approx((losses.mean(), sem(losses)), rel=1e-5)


def test_the_one_standard_error_choice_is_the_simplest_that_is_nearly_best():
    def chosen(path):
        means = {1: 0.9, 2: 0.55, 4: 0.5, 8: 0.58, 16: 0.7, 32: np.inf}
        scores = [Score({path: v}, mean, 0.1 if mean < 1 else np.nan) for v, mean in means.items()]
        return [score.values[path] for score in choices(scores, Experiment())]

    assert chosen("width") == [4, 2]
    assert chosen("training.penalty.l2") == [4, 8]
    assert chosen("method.batch_size") == [4, 4]


def test_no_test_row_steers_a_choice_or_a_baseline(tmp_path):
    rng = np.random.default_rng(0)
    for name in ("train", "test", "other"):
        x = rng.normal(size=(60, 2)) * (50 if name == "other" else 1)
        np.savetxt(tmp_path / name, np.column_stack([x, np.sin(x[:, 0]) + x[:, 1]]), delimiter=",")
    found = []
    for name in ("test", "other"):
        source = {"name": "file", "path": str(tmp_path / "train"), "test_path": str(tmp_path / name)}
        experiment = SHORT.edit("data.source", source)
        dataset = load_dataset(experiment.data, 0)
        fits = [fit_rival(name, dataset, 0, 2, Halt()) for name in ("neighbours", "boosted_trees", "pursuit")]
        predictions = [fit.predict(dataset.points[:5]).tolist() for fit in fits]
        found.append(
            (CrossValidation().outcome(experiment).scores, sampler_for(experiment, dataset), predictions)
        )
    assert found[0] == found[1]


def test_projection_pursuit_finds_the_directions_of_two_ridges_among_five_inputs():
    rng = np.random.default_rng(1)
    x, directions = rng.normal(size=(800, 5)), np.array([[0.6, 0.8, 0, 0, 0], [0, 0, 1, 0, 0]])
    truth = np.sin(1.5 * x @ directions[0]) + (x @ directions[1]) ** 2 / 2
    fit = fit_pursuit(x, (truth + 0.1 * rng.normal(size=800))[:, None], False, 5, Halt())
    found = np.array([ridge.direction for ridge in fit.ridges])
    assert len(found) == 2 and np.linalg.norm(found, axis=1) == pytest.approx(1)
    assert np.abs(found @ directions.T).max(axis=0).min() > 0.995
    assert np.std(fit.predict(x)[:, 0] - truth) < 0.05


@pytest.mark.parametrize("source", ["circle", "ridge"])
def test_the_baselines_are_ranked_and_all_beat_the_linear_model_on_curved_data(source):
    experiment = playground.Experiment(data={"source": {"name": source}}, training={"steps": 300})
    found = Baselines(sampler={"warm_up": 60, "leapfrog_steps": 20}).outcome(experiment)
    errors = [entry.figures["error"] for entry in found.entries]
    assert len(errors) == 10 and errors == sorted(errors) and found.figures["linear.error"] == errors[-1]
    assert errors[-2] < 0.8 * errors[-1]
    assert found.figures["network.error"] == pytest.approx(
        playground.train(experiment).report["error"]["test"]
    )


def test_the_support_vector_machine_has_no_loss_and_fits_a_large_table_with_a_rare_class():
    found = Baselines(models=("svm",)).outcome(SHORT).figures
    assert found["svm.error"] < 0.02 and not {"svm.loss", "svm.brier"} & found.keys()
    data = {"source": {"name": "blobs", "points": 9000}, "drawn": {"added": [[3, 3, 1]]}, "test": 0}
    data["drawn"]["removed"] = list(range(1, 9000, 2))
    dataset = load_dataset(Experiment(data=data).data, 0)
    machine = fit_rival("svm", dataset, 0, 1, Halt())
    assert machine.models[0].shape_fit_ == (2000, 2)
    assert machine.predict(np.array([[3, 3], [-0.7, -0.7]])).tolist() == [[0, 1], [1, 0]]


def test_pinned_runs_are_told_apart_by_the_settings_that_differ():
    other = SHORT.edit_all({"method.learning_rate": 0.1, "network.hidden.1.dropout": 0.5})
    assert differences([SHORT, other]) == [
        "Layer 2: Dropout: 0 · Learning rate: 0.01",
        "Layer 2: Dropout: 0.5 · Learning rate: 0.1",
    ]


def test_every_setting_that_is_offered_has_values_that_work():
    even = varied(SHORT, {"width": 4})
    for path, knob in knobs(even).items():
        assert len({varied(even, {path: value}).model_dump_json() for value in knob.values[:2]}) == 2, path


def test_tune_rejects_a_crushing_decay(tmp_path, capsys):
    (tmp_path / "short.toml").write_text("[training]\nsteps = 100")
    assert main(["tune", str(tmp_path / "short.toml"), "--over", "training.penalty.l2=1,0", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["best"] == {"training.penalty.l2": 0}


def test_no_two_of_scikit_learn_s_models_are_fitted_at_once(monkeypatch):
    from playground.studies import rivals

    busy, most = [], []

    def watched(*arguments):
        busy.append(None)
        time.sleep(0.05)
        most.append(len(busy))
        busy.pop()
        return fit_rival(*arguments)

    monkeypatch.setattr(rivals, "fit_rival", watched)
    Baselines(models=("linear", "neighbours", "forest")).outcome(SHORT)
    assert most == [1, 1, 1]


def test_a_value_has_a_label_even_after_its_setting_has_gone_with_the_method():
    assert setting_label(Experiment(), "network.output.function", "relu") == "ReLU"
    assert setting_label(Experiment(method="bfgs"), "method.schedule.name", "cosine") == "cosine"
    assert setting_label(Experiment(), "method", {"name": "rmsprop", "learning_rate": 0.1}) == "RMSProp"
