"""Faults that show in the curves."""

import numpy as np

from playground.analysis.diagnosis.evidence import Evidence, Sign
from playground.rounding import short_number


def diverged(evidence: Evidence) -> Sign | None:
    run = evidence.run
    lost = sum(member.stopped == "diverged" for member in run.state.members)
    if run.stopped != "diverged" and not lost:
        return None
    if run.stopped != "diverged":
        return Sign(f"Diverged: {lost} of {len(run.state.members)} networks overflowed and are left out.")
    return Sign(f"Diverged: the numbers overflowed after {run.experiment.step_name} {run.number:,}.")


def rate_too_high(evidence: Evidence) -> Sign | None:
    """The perceptron rule jumps about at any rate, since a rate only scales its weights."""
    gauge, losses = evidence.gauge, evidence.since_last_edit("loss.train")
    if not evidence.rate or len(losses) < 6 or gauge.kind != "loss" or not (chance := gauge.chance) > 0:
        return None
    reported = losses[-max(6, len(losses) // 4) :]
    recent = gauge.of(reported)
    rises = np.diff(recent).clip(0)
    bounces = np.count_nonzero(rises > 0.08 * chance) >= max(2, len(rises) // 4)
    if not bounces and not recent.min() > 1.5 * max(gauge.of(losses[0]), chance):
        return None
    return Sign(
        f"Overshooting: the training loss jumps about between {short_number(reported.min())} "
        f"and {short_number(reported.max())}."
    )


def overfitting(evidence: Evidence) -> Sign | None:
    gauge, measures, curves = evidence.gauge, evidence.measures, evidence.curves
    role = next((role for role in ("validation", "test") if role in measures.loss), None)
    if role is None:
        return None
    held_out, train = evidence.since_last_edit(gauge.key(role)), evidence.since_last_edit(gauge.key())
    if not len(held_out) or not np.isfinite(held_out).all():
        return None
    best = int(held_out.argmin())
    lowest, now, fitted = gauge.of(held_out[best], role), gauge.now(measures, role), gauge.now(measures)
    risen = now > max(1.25 * lowest, lowest + 0.15 * gauge.chance)
    if not (risen and fitted < gauge.of(train[best]) and now > 1.5 * fitted):
        return None
    steps = curves["step"][curves["step"] <= evidence.run.number]
    when = f"{evidence.run.experiment.step_name} {int(steps[best - len(held_out)]):,}"
    sentence = (
        f"Overfitting: the {role} {gauge.kind} has risen from {gauge.written(held_out[best])} at {when} to "
        f"{gauge.written(gauge.reported(measures, role))} while the training {gauge.kind} fell."
    )
    copying = " The flow is learning to copy its training rows."
    return Sign(sentence + copying if evidence.run.problem.dataset.pairs else sentence)


def stuck_at_chance(evidence: Evidence) -> Sign | None:
    run, graph = evidence.run, evidence.run.problem.graph
    if not graph.reaches_output[: graph.inputs].any():
        return Sign(
            "No path leads from an input to an output yet. Drag from unit to unit to link them.",
            explains=("dead_units", "identical_units", "vanishing_gradients"),
        )
    waited = run.number - (run.log[run.state.edits - 1][0] if run.state.edits else 0)
    if evidence.learned > 0.05 or (waited < 50 and run.stopped != "converged") or run.stopped == "diverged":
        return None
    still = " The learning rate is 0, so the weights cannot move." if evidence.rate == 0 else ""
    gauge = evidence.gauge
    return Sign(
        f"Stuck at chance: the {gauge.kind} is {gauge.written(gauge.reported(evidence.measures))}, "
        f"and guessing gives {gauge.written(gauge.guess)}.{still}"
    )
