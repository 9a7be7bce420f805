"""The diagnosis and the advice under losses that are negative, have no scale, or do not aim at the mean."""

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import mean_pinball_loss, mean_poisson_deviance

from playground import Experiment
from playground.advice.own_scores import scorer_for
from playground.advice.search import advise
from playground.analysis.result import findings, finish
from playground.training.run import Run

KINDS = {
    "poisson": ("counts", {}),
    "normal": ("sine", {}),
    "quantile": ("sine", {"quantile": 0.9}),
    "hinge": ("moons", {}),
    "perceptron": ("moons", {}),
}


def finished(loss, source=None, **edits):
    usual, parameters = KINDS[loss]
    data = {"source": {"name": source or usual, "points": 200}}
    return finish(Run(Experiment(data=data, training={"loss": loss, **parameters}).edit_all(edits)))


@pytest.mark.parametrize("loss", KINDS)
def test_a_healthy_run_has_no_finding_and_one_that_cannot_move_is_stuck(loss):
    assert findings(finished(loss)) == []
    still = finished(loss, **{"method.learning_rate": 0, "network.init.bias": -3})
    assert "stuck_at_chance" in [finding.name for finding in findings(still)]


def test_a_poisson_run_is_judged_by_half_its_deviance():
    run = finished("poisson")
    dataset = run.problem.dataset
    deviance = mean_poisson_deviance(
        dataset.targets[dataset.test], run.fit.predict(dataset.points[dataset.test])
    )
    assert run.measures().loss["test"] < 0
    assert run.setup.gauge.now(run.measures(), "test") == pytest.approx(deviance / 2)


@pytest.mark.parametrize("loss", ["quantile", "normal"])
def test_trials_are_scored_by_a_loss_that_does_not_aim_at_the_mean(loss):
    run = finished(loss, **{"data.scale_targets": True})
    dataset, scorer, spread = run.problem.dataset, scorer_for(run.setup, ()), run.fit.scaling.target_spread[0]
    x, y = dataset.points[dataset.train], dataset.targets[dataset.train, 0]
    score = scorer.score(dataset, dataset.train, scorer.read(run.fit, dataset, dataset.train, run.halt), 0.5)
    centre = run.fit.predict(x)[:, 0]
    if loss == "quantile":
        expected = mean_pinball_loss(y, centre, alpha=0.9) / spread
    else:
        expected = -np.mean(stats.norm.logpdf(y, centre, run.fit.distribution(x).deviation)) - np.log(spread)
    assert scorer.reading("training", None, score).after == pytest.approx(expected)
    assert expected == pytest.approx(run.measures().loss["train"])


def test_one_normal_on_two_branches_is_offered_a_second_component():
    cure = advise(finished("normal", "fork", **{"training.steps": 200})).cures[0]
    assert cure.edits == {"training.components": 2} and cure.reading.after < 0 < cure.reading.before


@pytest.mark.parametrize(
    ("loss", "counts"), [("poisson", [0] * 20), ("normal", [3] * 20), ("poisson", range(20))]
)
def test_neither_a_constant_target_nor_large_counts_are_a_fault(loss, counts):
    text = "x,y\n" + "".join(f"{x},{10_000 * y}\n" for x, y in enumerate(counts))
    source = {"name": "table", "text": text, "target": "y", "task": "regression"}
    run = finished(loss, **{"data.source": source, "data.scale_targets": True, "training.steps": 60})
    names = {finding.name for finding in findings(run)}
    assert "exploding_gradients" not in names and (len(set(counts)) > 1 or "stuck_at_chance" not in names)
