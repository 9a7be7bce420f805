"""Inspect, Compare, the diagram and the digits under losses that give scores or distributions."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import playground
from playground.view import INSPECTIONS
from tests.gui.looking import faults
from tests.gui.user import choose, click
from tests.loss_cases import LOSS_CASES

NEGATIVE = LOSS_CASES["mixture"].edit_all(
    {"data.scale_targets": False, "data.source": {"name": "counts", "points": 60}, "training.loss": "poisson"}
    | {"training.steps": 40, "method.learning_rate": 0.1}
)


@pytest.fixture
def trained(open_window, settle):
    def opened(experiment, workspace="train"):
        window = open_window(experiment, (1366, 740))
        window.session.adviser.bar(True)
        click(window.bar.play)
        settle(window)
        window.view.edit("workspace", workspace)
        settle(window)
        return window

    return opened


@pytest.mark.parametrize("case", ["perceptron, three classes", "mixture"])
def test_every_tab_of_inspect_can_be_read(case, trained, settle):
    window = trained(LOSS_CASES[case].edit("network.hidden.0.activation", "relu"), "inspect")
    for stage in (3, 4):
        window.view.edit_all({"inspection": "backpropagation", "backpropagation.stage": stage})
        settle(window)
        assert faults(window) == []
    for view in set(INSPECTIONS) - {"backpropagation"}:
        window.view.edit("inspection", view)
        settle(window)
        assert faults(window) == [], view


def test_classes_ranks_by_scores_and_has_no_threshold_or_calibration(trained, settle):
    window = trained(LOSS_CASES["hinge"], "inspect")
    window.view.edit("inspection", "classes")
    snapshot, card = settle(window), window.cards["classes"]
    dataset = snapshot.problem.dataset
    scores = snapshot.fit.scores(dataset.points[dataset.test])[:, 0]
    assert card.report.roc.area == pytest.approx(roc_auc_score(dataset.targets[dataset.test], scores))
    assert card.scores.x_title[0] == "score for 1" and card.scores.shares.sum() == len(dataset.test)
    assert card.uncalibrated.isVisible() and not (card.calibration.isVisible() or card.threshold.isVisible())
    assert faults(window) == []


def test_the_diagram_names_the_outputs_after_each_change_of_the_loss(trained, settle):
    window = trained(NEGATIVE)
    scene = window.cards["network"].diagram.scene
    for changes, labels in (
        ({"loss": "poisson"}, ["ln ŷ"]),
        ({"loss": "huber"}, ["y"]),
        ({"loss": "normal", "components": 1}, ["μ", "ln σ"]),
        ({"components": 2}, ["μ₁", "ln σ₁", "a₁", "μ₂", "ln σ₂", "a₂"]),
    ):
        window.document.edit_all({f"training.{key}": value for key, value in changes.items()}, "Loss")
        settle(window)
        assert [scene.output_label(place) for place in range(scene.graph.outputs)] == labels
    assert faults(window) == []


def test_negative_losses_lie_inside_the_axes_of_compare(trained, settle):
    window = trained(NEGATIVE, "compare")
    compare = window.cards["compare"]
    chart = compare.page().overlay.chart
    assert not chart.log_y and chart.y_range[0] <= min(curve.y.min() for curve in chart.curves) < 0
    assert faults(window) == []
    choose(compare.page().sweep.setting, "training.loss")
    settle(window)
    assert compare.page().overlay.subject.shown_text() == "Test error"
    assert [curve.label for curve in chart.curves] == [
        "Squared",
        "Absolute",
        "Huber",
        "Quantile",
        "Poisson",
        "Normal",
    ]
    window.view.edit_all({"compare.page": "wall", "compare.wall": {"size": 4}})
    settle(window)
    assert compare.page().histogram.counts.sum() == 4 and compare.page().outcome.losses.max() < 0
    window.view.edit_all({"compare.page": "cross_validation", "compare.cross_validation": {"folds": 2}})
    settle(window)
    low, high = compare.page().plot.y_range
    assert all(low < score.mean - score.standard_error < high for score in compare.page().outcome.scores)
    assert faults(window) == []


def test_the_digits_show_scores_with_the_worst_first(trained, settle):
    window = trained(
        playground.load("digits-net-1").edit_all({"training.steps": 1, "training.loss": "hinge"})
    )
    card, snapshot = window.cards["digits"], window.player.snapshot
    dataset, rows = snapshot.problem.dataset, card._rows
    scores = snapshot.fit.scores(dataset.points[rows])
    own = np.arange(10) == dataset.targets[rows, None]
    assert (np.diff(scores[own] - np.where(own, -np.inf, scores).max(axis=1)) > -1e-9).all()
    window.view.edit_all({"digits.page": "pad", "digits.strokes": [[[0.5, 0.1], [0.5, 0.9]]]})
    settle(window)
    assert card.bars.values.min() < 0 and card.bars.accessibleName() == "Scores" and faults(window) == []
