"""The studies under the losses that give scores or distributions, or that have parameters."""

import numpy as np
import pytest
from sklearn.metrics import mean_poisson_deviance

from playground import InputError
from playground.analysis.camera import Camera
from playground.analysis.result import finish
from playground.analysis.snapshot import Framing
from playground.data.dataset import load_dataset
from playground.network.halting import Halt
from playground.studies import Averaging, Baselines, Bayesian, CrossValidation, Race, Wall
from playground.studies.knobs import knobs, varied
from playground.studies.samples import Samples
from playground.studies.study import Watch, trained
from playground.training.resampling import folds
from playground.training.run import Run
from tests.loss_cases import LOSS_CASES

SAMPLER = {"warm_up": 10, "leapfrog_steps": 2}


@pytest.mark.parametrize("case", ["hinge, three classes", "perceptron", "quantile", "poisson", "mixture"])
def test_every_study_runs_and_gives_no_log_loss_without_probabilities(case):
    experiment = LOSS_CASES[case]
    has_loss = not experiment.training.chosen_loss.gives_scores
    for study, name in (
        (Race(setting="width", values=(1, 2)), "2"),
        (Averaging(size=2, mean_weights=True), "ensemble"),
        (Baselines(models=("network",)), "network"),
        (CrossValidation(over={"width": (1, 2)}, folds=2), "best"),
    ):
        figures = study.outcome(experiment).figures
        assert np.isfinite(list(figures.values())).all()
        assert (f"{name}.loss" in figures) == has_loss and f"{name}.brier" not in figures
    assert Wall(size=2).outcome(experiment).losses[0] == pytest.approx(
        trained(experiment, Halt()).measures().loss["train"], rel=1e-4
    )
    sampled = Bayesian(sampler=SAMPLER, draws=4).outcome(experiment).entries[1].experiment.training
    assert sampled.chosen_loss == (
        experiment.training.chosen_loss if case in ("poisson", "mixture") else None
    )


def test_cross_validation_finds_the_fork_s_two_branches_but_cannot_rank_quantiles():
    fork = LOSS_CASES["mixture"].edit_all({"data.source.points": 300, "training.steps": 150})
    found = CrossValidation(over={"training.components": (1, 2)}, folds=2).outcome(fork)
    assert found.one_se.values == {"training.components": 2}
    for case, path in (("quantile", "training.quantile"), ("huber", "training.delta")):
        with pytest.raises(InputError, match="the same one"):
            CrossValidation(over={path: (0.2, 0.5)}).outcome(LOSS_CASES[case])


def test_the_wall_pictures_each_component_and_a_race_gives_the_normal_loss():
    experiment = LOSS_CASES["mixture"]
    run = trained(experiment, Halt())
    plane = Camera().take(run, Framing()).plane
    *_, wall = Wall(size=2).outcomes(experiment, Watch(plane=plane))
    means = run.fit.distribution(plane.points(wall.predictions.shape[2])).means
    np.testing.assert_allclose(wall.predictions[0, 0], means, atol=1e-5)
    figures = Race(setting="training.components", values=(2,)).outcome(experiment).figures
    assert figures["1.normal_loss"] == pytest.approx(run.measures().loss["test"])


def test_cross_validation_judges_the_perceptron_by_its_errors():
    experiment = LOSS_CASES["perceptron"]
    found = CrossValidation(over={"width": (3,)}, folds=3).outcome(experiment)
    parts = folds(load_dataset(experiment.data, 0), 0, 3)
    errors = [trained(experiment, Halt(), part).measures().error["test"] for part in parts]
    assert found.by_error and found.best.mean == pytest.approx(np.mean(errors))


@pytest.mark.parametrize("case", ["hinge", "poisson", "normal", "mixture"])
def test_bias_variance_and_noise_add_up_to_the_error_on_fresh_rows(case):
    experiment = LOSS_CASES[case].edit_all({"data.source.points": 400, "training.steps": 30})
    total = Samples(size=4).outcome(experiment).figures["total"]
    fresh = experiment.data.source.edit("points", 20_000).rows(99)
    predicted = trained(experiment, Halt()).fit.predict(fresh.points)
    errors = predicted.argmax(axis=1) != fresh.targets if fresh.classes else (predicted - fresh.targets) ** 2
    assert total == pytest.approx(errors.mean(), rel=0.2)


def test_a_loss_s_parameter_is_offered_only_with_that_loss():
    paths = {"training.delta", "training.quantile", "training.components"}
    assert paths & knobs(LOSS_CASES["hinge"]).keys() == set()
    assert paths & knobs(LOSS_CASES["quantile"]).keys() == {"training.quantile"}


def test_the_standard_error_of_poisson_folds_is_that_of_half_their_deviance():
    experiment = LOSS_CASES["poisson"]
    *_, outcome = CrossValidation(over={"width": (2,)}, folds=3).scored(experiment, Watch(Halt()))
    halves = []
    for part in folds(load_dataset(experiment.data, experiment.seed), experiment.seed, 3):
        fit = finish(Run(varied(experiment, {"width": 2}), dataset=part)).fit
        halves.append(mean_poisson_deviance(part.targets[part.test], fit.predict(part.points[part.test])) / 2)
    assert outcome.best.standard_error == pytest.approx(np.std(halves, ddof=1) / 3**0.5)
