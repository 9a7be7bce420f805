"""Names the signs of trouble that can be measured in a run. What would help is for `advice` to find out."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from playground.analysis.diagnosis import of_data, of_progress, of_units
from playground.analysis.diagnosis.evidence import Evidence, Sign
from playground.analysis.units import Census
from playground.training.history import Curves
from playground.training.run import Run


class Finding(NamedTuple):
    name: str
    sentence: str


# Causes come before their symptoms, since the window shows the first finding.
_CHECKS: tuple[tuple[str, Callable[[Evidence], Sign | None]], ...] = (
    ("diverged", of_progress.diverged),
    ("unreachable_targets", of_data.unreachable_targets),
    ("unseen_labels", of_data.unseen_labels),
    ("unscaled_targets", of_data.unscaled_targets),
    ("unscaled_inputs", of_data.unscaled_inputs),
    ("penalty_too_strong", of_units.shrunk_weights),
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
_OF_UNITS = (
    "identical_units",
    "no_slope",
    "vanishing_gradients",
    "exploding_gradients",
    "dead_units",
    "saturated_units",
)


def _excused(evidence: Evidence) -> tuple[str, ...]:
    """The names of the findings that are not reported for this run.

    A network with steps is not blamed for being unable to learn, unless it is wrong and was trained.
    """
    if not evidence.run.problem.has_steps:
        return ()
    if evidence.measures.error["train"] == 0:
        return (*_OF_UNITS, "stuck_at_chance")
    return () if evidence.run.number or evidence.run.state.stopped else _OF_UNITS


def diagnose(run: Run, census: Census, curves: Curves, passing: bool = False) -> list[Finding]:
    """The findings on a run. A healthy one has none. `passing` is as in `Run.measures`."""
    evidence, found = Evidence(run, run.measures(passing), census, curves), dict[str, Sign]()
    excused = _excused(evidence)
    with np.errstate(all="ignore"):
        for name, check in _CHECKS:
            if name not in found and name not in excused and (sign := check(evidence)):
                found[name] = sign
    explained = {symptom for sign in found.values() for symptom in sign.explains}
    return [Finding(name, sign.sentence) for name, sign in found.items() if name not in explained]
