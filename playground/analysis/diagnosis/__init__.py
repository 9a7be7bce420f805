"""Names what is going wrong with a run, with the evidence, what to try, and often a cure to click."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from playground.analysis.diagnosis import of_data, of_progress, of_units
from playground.analysis.diagnosis.evidence import Advice, Cure, Evidence
from playground.analysis.units import Census
from playground.training.history import Curves
from playground.training.run import Run


class Finding(NamedTuple):
    name: str
    sentence: str
    cure: Cure | None = None


# Causes come before their symptoms, since the window shows the first finding.
_CHECKS: tuple[tuple[str, Callable[[Evidence], Advice | None]], ...] = (
    ("diverged", of_progress.diverged),
    ("unreachable_targets", of_data.unreachable_targets),
    ("unseen_labels", of_data.unseen_labels),
    ("unscaled_targets", of_data.unscaled_targets),
    ("unscaled_inputs", of_data.unscaled_inputs),
    ("identical_units", of_units.identical_units),
    ("no_slope", of_units.no_slope),
    ("vanishing_gradients", of_units.small_start),
    ("dead_units", of_units.dead_units),
    ("rate_too_high", of_progress.rate_too_high),
    ("exploding_gradients", of_units.exploding_gradients),
    ("saturated_units", of_units.saturated_units),
    ("vanishing_gradients", of_units.vanishing_gradients),
    ("overfitting", of_progress.overfitting),
    ("rare_class", of_data.rare_class),
    ("stuck_at_chance", of_progress.stuck_at_chance),
)


def diagnose(run: Run, census: Census, curves: Curves, passing: bool = False) -> list[Finding]:
    """Nothing for a healthy run. `passing` is as in `Run.measures`."""
    evidence, found = Evidence(run, run.measures(passing), census, curves), dict[str, Advice]()
    with np.errstate(all="ignore"):
        for name, check in _CHECKS:
            if name not in found and (advice := check(evidence)):
                found[name] = advice
    explained = {symptom for advice in found.values() for symptom in advice.explains}
    return [Finding(name, *advice[:2]) for name, advice in found.items() if name not in explained]
