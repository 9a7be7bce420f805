"""Faults that show in the curves."""

import numpy as np

from playground.analysis.diagnosis.evidence import Advice, Evidence
from playground.rounding import short_number


def diverged(evidence: Evidence) -> Advice | None:
    run = evidence.run
    lost = sum(member.stopped == "diverged" for member in run.state.members)
    if run.stopped != "diverged" and not lost:
        return None
    cures, smaller = [], evidence.smaller_start
    if smaller:
        cures.append("start from smaller weights")
    if rate := evidence.rate:
        cures.append(f"lower the learning rate from {short_number(rate, 6)}")
    if run.experiment.data.scaling == "none":
        cures.append("standardise the inputs")
    if not run.problem.dataset.classes and not run.experiment.data.scale_targets:
        cures.append("scale the targets")
    if run.experiment.training.reduction == "sum":
        cures.append("use the mean loss")
    cure, click = " or ".join(cures or ["start from smaller weights"]), smaller or evidence.lower_rate
    if run.stopped != "diverged":
        count = f"{lost} of {len(run.state.members)} networks"
        return Advice(f"Diverged: {count} overflowed and are left out. To mend it, {cure}.", click)
    when = f"{run.experiment.step_name} {run.number:,}"
    return Advice(f"Diverged: the numbers overflowed after {when}. To mend it, {cure}.", click)


def rate_too_high(evidence: Evidence) -> Advice | None:
    rate, chance = evidence.rate, evidence.run.setup.chance
    losses = evidence.since_last_edit("loss.train")
    if not rate or len(losses) < 6 or not chance:
        return None
    recent = losses[-max(6, len(losses) // 4) :]
    rises = np.diff(recent).clip(0)
    bounces = np.count_nonzero(rises > 0.08 * chance) >= max(2, len(rises) // 4)
    if not bounces and not recent.min() > 1.5 * max(losses[0], chance):
        return None
    return Advice(
        f"The learning rate is too high: the training loss jumps about between {short_number(recent.min())} "
        f"and {short_number(recent.max())}. Try {short_number(rate / 10, 2)}.",
        evidence.lower_rate,
    )


def overfitting(evidence: Evidence) -> Advice | None:
    loss, curves = evidence.measures.loss, evidence.curves
    role = next((role for role in ("validation", "test") if role in loss), None)
    if role is None:
        return None
    held_out, train = evidence.since_last_edit(f"loss.{role}"), evidence.since_last_edit("loss.train")
    if not len(held_out) or not np.isfinite(held_out).all():
        return None
    best = int(held_out.argmin())
    risen = loss[role] > max(1.25 * held_out[best], held_out[best] + 0.15 * evidence.run.setup.chance)
    if not (risen and loss["train"] < train[best] and loss[role] > 1.5 * loss["train"]):
        return None
    steps = curves["step"][curves["step"] <= evidence.run.number]
    when = f"{evidence.run.experiment.step_name} {int(steps[best - len(held_out)]):,}"
    stopping = {
        "data.validation": evidence.run.experiment.data.validation or 0.2,
        "training.early_stopping": {},
    }
    return Advice(
        f"Overfitting: the {role} loss has risen from {short_number(held_out[best])} at {when} to "
        f"{short_number(loss[role])} while the training loss fell. Try weight decay or early stopping.",
        None if evidence.run.experiment.training.early_stopping else evidence.cure("Stop early", stopping),
    )


def stuck_at_chance(evidence: Evidence) -> Advice | None:
    run, graph = evidence.run, evidence.run.problem.graph
    if not graph.reaches_output[: graph.inputs].any():
        return Advice(
            "No path leads from an input to an output yet. Drag from unit to unit to link them.",
            explains=("dead_units", "identical_units", "vanishing_gradients"),
        )
    waited = run.number - (run.log[run.state.edits - 1][0] if run.state.edits else 0)
    if evidence.learned > 0.05 or (waited < 50 and run.stopped != "converged") or run.stopped == "diverged":
        return None
    deep = False
    if evidence.rate == 0:
        cure = "The learning rate is 0, so the weights cannot move."
    elif all(layer.activation == "identity" and layer.norm != "layer" for layer in graph.network.hidden):
        cure = (
            "This network is linear: add a hidden layer with a curved activation, or an input such as x₁x₂."
        )
    elif run.objective.penalised:
        cure = "Weaken the penalty, or try more units."
    elif deep := len(graph.network.hidden) > 5 and evidence.normalisation is not None:
        cure = "Little of the signal survives so many layers. Normalise them, or use fewer."
    else:
        cure = f"Try more units, a new start or another {'learning rate' if evidence.rate else 'method'}."
    return Advice(
        f"Stuck at chance: the loss is {short_number(evidence.measures.loss['train'])}, and guessing gives "
        f"{short_number(run.setup.chance)}. {cure}",
        evidence.normalisation if deep else None,
    )
