import numpy as np
import pytest

from playground.analysis.progress import progress_in_words
from playground.training.gauge import Gauge

T = np.linspace(0, 1, 200)
FALLING = 0.2 + 0.8 * np.exp(-8 * T)
NOISE = np.random.default_rng(0).uniform(0.85, 1.15, len(T))


@pytest.mark.parametrize(
    ("train", "test", "words"),
    [
        (FALLING, FALLING * NOISE, "no sign of overfitting"),
        (FALLING, FALLING + 0.2 * T, "an early sign of overfitting"),
        (FALLING, FALLING + 0.4, "The test loss, at 0.6, is far above the training loss, at 0.2."),
        (FALLING, FALLING, "is nearly level"),
        (1 - T / 2, 1 - T / 2, "is falling"),
        (FALLING, None, "Without test rows"),
        (FALLING, np.nan * T, "Without test rows"),
        (np.ones(2), np.ones(2), "no better than guessing"),
    ],
)
def test_a_run_without_findings_is_called_well_only_if_its_curves_are(train, test, words):
    curves = {"loss.train": train} | ({} if test is None else {"loss.test": test})
    assert words in progress_in_words(curves, Gauge(1.0))


def test_a_poor_fit_to_two_columns_points_to_the_others():
    for left, points in ((0.9, True), (0.1, False)):
        curves = dict.fromkeys(("loss.train", "loss.test"), np.full(9, left))
        assert ("All columns" in progress_in_words(curves, Gauge(1.0), has_more_columns=True)) == points
