"""Names what is going wrong with a run, with the evidence and what to try."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from playground.analysis.units import Census
from playground.data.tables.cells import listed
from playground.training.history import Curves
from playground.training.run import Run
from playground.training.setup import Measures


class Finding(NamedTuple):
    name: str
    sentence: str


@dataclass(frozen=True)
class _Evidence:
    run: Run
    measures: Measures
    census: Census
    curves: Curves

    @cached_property
    def learned(self) -> float:
        """The share of the chance-level loss that training has removed."""
        chance = self.run.setup.chance
        return 1 - self.measures.loss["train"] / chance if chance else 1.0

    @cached_property
    def live_sizes(self) -> dict[int, float]:
        """Gradient sizes of the layers that have links in and a path out."""
        graph = self.run.problem.graph
        useful = ~graph.is_bias & graph.reaches_output[graph.parameter_links.target]
        layers = np.flatnonzero(np.bincount(graph.parameter_layers[useful])).tolist()
        return {layer: float(self.measures.gradient_sizes[layer - 1]) for layer in layers}

    @property
    def rate(self) -> float | None:
        return getattr(self.run.experiment.method, "learning_rate", None)

    @property
    def gentler(self) -> str:
        return "a lower learning rate" if self.rate else "some weight decay"

    def since_last_edit(self, key: str) -> np.ndarray:
        """A curve up to now, over the steps that the present settings have trained."""
        run, steps = self.run, self.curves["step"]
        start = run.log[run.state.edits - 1][0] + 1 if run.state.edits else 0
        return self.curves[key][(steps >= start) & (steps <= run.number)]

    def worst_layer(self, marked: np.ndarray, among: tuple[str, ...]) -> tuple[int, float, float]:
        """Of the layers with these activations: the most marked, its share, and the share over them all."""
        graph = self.run.problem.graph
        layers = [n for n, layer in enumerate(graph.network.hidden, 1) if layer.activation in among]
        if not layers:
            return 0, 0.0, 0.0
        worst = max(layers, key=lambda layer: marked[graph.units(layer)].mean())
        overall = np.concatenate([marked[graph.units(layer)] for layer in layers]).mean()
        return worst, float(marked[graph.units(worst)].mean()), float(overall)


def _diverged(evidence: _Evidence) -> str | None:
    run = evidence.run
    lost = sum(member.stopped == "diverged" for member in run.state.members)
    if run.stopped != "diverged" and not lost:
        return None
    cures = []
    if rate := evidence.rate:
        cures.append(f"lower the learning rate from {rate:g}")
    if run.experiment.data.scaling == "none":
        cures.append("standardise the inputs")
    if not run.problem.dataset.classes and not run.experiment.data.scale_targets:
        cures.append("scale the targets")
    if run.experiment.training.reduction == "sum":
        cures.append("use the mean loss")
    cure = " or ".join(cures or ["start from smaller weights"])
    if run.stopped != "diverged":
        count = f"{lost} of {len(run.state.members)} networks"
        return f"Diverged: {count} overflowed and are left out. To mend it, {cure}."
    when = f"{run.experiment.step_name} {run.number:,}"
    return f"Diverged: the numbers overflowed after {when}. To mend it, {cure}."


def _unreachable_targets(evidence: _Evidence) -> str | None:
    return evidence.run.problem.unreachable


def _unscaled_targets(evidence: _Evidence) -> str | None:
    run, dataset = evidence.run, evidence.run.problem.dataset
    if dataset.classes or run.experiment.data.scale_targets or evidence.learned > 0.5:
        return None
    targets = run.setup.samples["train"].targets
    for name, values in zip(dataset.target_names, targets.T, strict=True):
        if np.sqrt((values**2).mean()) > 10 or 0 < values.std() < 0.01:
            return (
                f"Unscaled target: {name} runs from {values.min():.6g} to {values.max():.6g}, but the "
                "starting weights and the steps suit values near 1. Scale the targets."
            )
    return None


def _unseen_labels(evidence: _Evidence) -> str | None:
    dataset = evidence.run.problem.dataset
    if not dataset.classes or not len(dataset.test):
        return None
    trained, tested = (
        np.bincount(dataset.targets[rows], minlength=len(dataset.classes))
        for rows in (dataset.train, dataset.test)
    )
    unseen = np.flatnonzero((trained == 0) & (tested > 0))
    if not len(unseen):
        return None
    labels, known = ([dataset.classes[k] for k in places] for places in (unseen, np.flatnonzero(trained)))
    return (
        f"Unseen labels: {tested[unseen].sum():,} of the {len(dataset.test):,} test rows are labelled "
        f"{listed(labels, 3)}, and no training row is, so they cannot be got right. "
        f"The training rows have {listed(known, 3)}. Check the spelling, or train on such rows too."
    )


def _unscaled_inputs(evidence: _Evidence) -> str | None:
    if evidence.run.experiment.data.scaling != "none" or evidence.learned > 0.5:
        return None
    inputs = evidence.run.setup.samples["train"].inputs
    size = np.sqrt((inputs**2).mean(axis=0))
    worst = int(size.argmax())
    if 0.01 < size[worst] < 25 or not size[worst]:
        return None
    return (
        f"Unscaled inputs: input {worst + 1} runs from {inputs[:, worst].min():.4g} to "
        f"{inputs[:, worst].max():.4g}, "
        "but the starting weights suit values near 1. Standardise the inputs."
    )


def _identical_units(evidence: _Evidence) -> str | None:
    graph, parameters = evidence.run.problem.graph, evidence.run.parameters
    biases = graph.biases(parameters)
    for layer in range(1, len(graph.sizes) - 1):
        if graph.sizes[layer] < 2 or np.ptp(biases[layer]) or layer not in evidence.live_sizes:
            continue
        incoming = [matrix for (_, target), matrix in graph.weights(parameters).items() if target == layer]
        if not np.ptp(np.vstack(incoming), axis=1).any():
            cure = "Start from random weights." if graph.network.init.name == "zero" else "Try a new start."
            if evidence.run.number and evidence.run.setup.strengths.l1.any():
                cure = "Weaken the L1 penalty."
            return (
                f"Identical units: all {graph.sizes[layer]} units of layer {layer} have the same weights, "
                f"so they act as one. {cure}"
            )
    return None


def _dead_units(evidence: _Evidence) -> str | None:
    layer, share, overall = evidence.worst_layer(evidence.census.dead, ("relu", "leaky_relu", "elu", "gelu"))
    if (overall < 0.4 and share < 1) or evidence.learned > 0.95:
        return None
    return (
        f"Dead units: {share:.0%} of layer {layer} has slope 0 on every training row and cannot learn. "
        f"Use leaky ReLU, or restart with {evidence.gentler}."
    )


def _saturated_units(evidence: _Evidence) -> str | None:
    census = evidence.census
    layer, share, overall = evidence.worst_layer(census.saturated | census.dead, ("sigmoid", "tanh"))
    if (overall < 0.5 and share < 0.9) or evidence.learned > 0.6:
        return None
    return (
        f"Saturated units: {share:.0%} of layer {layer} sits on the flat ends of its activation. "
        f"Start from smaller weights, or restart with {evidence.gentler}."
    )


def _exploding_gradients(evidence: _Evidence) -> str | None:
    sizes = list(evidence.live_sizes.values())
    if len(sizes) < 3 or evidence.learned > 0.1:
        return None
    # The gradient of a squared loss grows with the targets, which is no fault of the network.
    usual = max(1.0, evidence.run.setup.chance**0.5)
    if max(sizes) < 100 * usual and not sizes[0] > max(usual, 30 * sizes[-1]):
        return None
    return (
        f"Exploding gradients: their size reaches {max(sizes):.2g}, as each layer multiplies them. "
        "Start from smaller weights, or use fewer layers."
    )


def _vanishing_gradients(evidence: _Evidence) -> str | None:
    sizes = list(evidence.live_sizes.values())
    if (
        len(sizes) < 3
        or evidence.learned > 0.1
        or not sizes[0] < 2e-3 * max(sizes)
        or evidence.census.dead.any()
    ):
        return None
    return (
        f"Vanishing gradients: layer {min(evidence.live_sizes)} gets {sizes[0]:.1e} against {max(sizes):.1e} "
        "further on, so it barely learns. Use ReLU or fewer layers."
    )


def _rate_too_high(evidence: _Evidence) -> str | None:
    rate, chance = evidence.rate, evidence.run.setup.chance
    losses = evidence.since_last_edit("loss.train")
    if not rate or len(losses) < 6 or not chance:
        return None
    recent = losses[-max(6, len(losses) // 4) :]
    rises = np.diff(recent).clip(0)
    bounces = np.count_nonzero(rises > 0.08 * chance) >= max(2, len(rises) // 4)
    if not bounces and not recent.min() > 1.5 * max(losses[0], chance):
        return None
    return (
        f"The learning rate is too high: the training loss jumps about between {recent.min():.3g} "
        f"and {recent.max():.3g}. Try {rate / 10:.2g}."
    )


def _overfitting(evidence: _Evidence) -> str | None:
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
    return (
        f"Overfitting: the {role} loss has risen from {held_out[best]:.3g} at {when} to {loss[role]:.3g} "
        "while the training loss fell. Try weight decay or early stopping."
    )


def _stuck_at_chance(evidence: _Evidence) -> str | None:
    run, graph = evidence.run, evidence.run.problem.graph
    if not graph.reaches_output[: graph.inputs].any():
        return "No path leads from an input to an output yet. Drag from unit to unit to link them."
    waited = run.number - (run.log[run.state.edits - 1][0] if run.state.edits else 0)
    if evidence.learned > 0.05 or (waited < 50 and run.stopped != "converged") or run.stopped == "diverged":
        return None
    if all(layer.activation == "identity" for layer in graph.network.hidden):
        cure = (
            "This network is linear: add a hidden layer with a curved activation, or an input such as x₁x₂."
        )
    elif run.objective.penalised:
        cure = "Weaken the penalty, or try more units."
    else:
        cure = f"Try more units, a new start or another {'learning rate' if evidence.rate else 'method'}."
    return (
        f"Stuck at chance: the loss is {evidence.measures.loss['train']:.3g}, and guessing gives "
        f"{run.setup.chance:.3g}. {cure}"
    )


# Causes come before their symptoms, since the window shows the first finding.
_CHECKS: dict[str, Callable[[_Evidence], str | None]] = {
    "diverged": _diverged,
    "unreachable_targets": _unreachable_targets,
    "unseen_labels": _unseen_labels,
    "unscaled_targets": _unscaled_targets,
    "unscaled_inputs": _unscaled_inputs,
    "identical_units": _identical_units,
    "dead_units": _dead_units,
    "rate_too_high": _rate_too_high,
    "exploding_gradients": _exploding_gradients,
    "saturated_units": _saturated_units,
    "vanishing_gradients": _vanishing_gradients,
    "overfitting": _overfitting,
    "stuck_at_chance": _stuck_at_chance,
}
# Where one of these is found, the advice for its symptoms would lead astray.
_SYMPTOMS = {
    "unseen_labels": ("overfitting",),
    "unscaled_targets": (
        *("dead_units", "rate_too_high", "exploding_gradients"),
        *("saturated_units", "vanishing_gradients", "stuck_at_chance"),
    ),
}


def diagnose(run: Run, census: Census, curves: Curves) -> list[Finding]:
    """Nothing for a healthy run."""
    evidence = _Evidence(run, run.measures(), census, curves)
    with np.errstate(all="ignore"):
        found = [Finding(name, sentence) for name, check in _CHECKS.items() if (sentence := check(evidence))]
    explained = {symptom for finding in found for symptom in _SYMPTOMS.get(finding.name, ())}
    return [finding for finding in found if finding.name not in explained]
