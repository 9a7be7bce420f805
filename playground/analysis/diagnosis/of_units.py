"""Faults in how the signal and the gradient pass through the layers."""

import numpy as np

from playground.analysis.diagnosis.evidence import Advice, Evidence
from playground.network.activations import ACTIVATIONS
from playground.rounding import short_number

_SQUASHING = ("sigmoid", "tanh")
_RECTIFYING = tuple(name for name, activation in ACTIVATIONS.items() if activation.rectifies)


def identical_units(evidence: Evidence) -> Advice | None:
    graph, parameters = evidence.run.problem.graph, evidence.run.parameters
    biases = graph.biases(parameters)
    for layer in range(1, len(graph.sizes) - 1):
        if graph.sizes[layer] < 2 or np.ptp(biases[layer]) or layer not in evidence.live_sizes:
            continue
        incoming = [matrix for (_, target), matrix in graph.weights(parameters).items() if target == layer]
        if not np.ptp(np.vstack(incoming), axis=1).any():
            words, cure = "Try a new start.", None
            if evidence.run.number and evidence.run.setup.strengths.l1.any():
                words = "Weaken the L1 penalty."
            elif graph.network.init.name == "zero" or graph.network.init.scale == 0:
                words, cure = "Start from random weights.", evidence.usual_start
            return Advice(
                f"Identical units: all {graph.sizes[layer]} units of layer {layer} have the same weights, "
                f"so they act as one. {words}",
                cure,
            )
    return None


def dead_units(evidence: Evidence) -> Advice | None:
    layer, share, overall = evidence.worst_layer(evidence.census.dead, _RECTIFYING)
    if (overall < 0.4 and share < 1) or evidence.learned > 0.95:
        return None
    return Advice(
        f"Dead units: {share:.0%} of layer {layer} has slope 0 on every training row and cannot learn. "
        f"Use leaky ReLU, or restart with {evidence.gentler}.",
        evidence.cure("Use leaky ReLU", evidence.in_layers(("relu",), activation="leaky_relu"))
        or evidence.lower_rate,
    )


def saturated_units(evidence: Evidence) -> Advice | None:
    census = evidence.census
    layer, share, overall = evidence.worst_layer(census.saturated | census.dead, _SQUASHING)
    if (overall < 0.5 and share < 0.9) or evidence.learned > 0.6:
        return None
    return Advice(
        f"Saturated units: {share:.0%} of layer {layer} sits on the flat ends of its activation. "
        f"Start from smaller weights, or restart with {evidence.gentler}.",
        evidence.smaller_start or evidence.lower_rate,
    )


def exploding_gradients(evidence: Evidence) -> Advice | None:
    sizes = list(evidence.live_sizes.values())
    if len(sizes) < 3 or evidence.learned > 0.1:
        return None
    usual = evidence.usual_gradient
    if max(sizes) < 100 * usual and not sizes[0] > max(usual, 30 * sizes[-1]):
        return None
    return Advice(
        f"Exploding gradients: their size reaches {short_number(max(sizes), 2)}, "
        "as each layer multiplies them. "
        "Start from smaller weights, normalise the layers, or clip the gradient.",
        evidence.smaller_start or evidence.normalisation,
    )


def vanishing_gradients(evidence: Evidence) -> Advice | None:
    sizes = list(evidence.live_sizes.values())
    if (
        len(sizes) < 3
        or evidence.learned > 0.1
        or not sizes[0] < 2e-3 * max(sizes)
        or evidence.census.dead.any()
    ):
        return None
    to_relu = evidence.cure("Use ReLU", evidence.in_layers(_SQUASHING, activation="relu"))
    return Advice(
        f"Vanishing gradients: layer {min(evidence.live_sizes)} gets {short_number(sizes[0], 2)} "
        f"against {short_number(max(sizes), 2)} "
        f"further on, so it barely learns. "
        f"{'Use ReLU' if to_relu else 'Normalise the layers'}, or use fewer layers.",
        to_relu or evidence.normalisation,
    )


def no_slope(evidence: Evidence) -> Advice | None:
    network, sizes = evidence.run.experiment.network, evidence.live_sizes
    steps = [
        n
        for n, layer in enumerate(network.hidden, 1)
        if layer.activation == "step" and sizes.get(n) == 0 and not layer.frozen
    ]
    if not steps or not evidence.run.experiment.method.uses_gradient or evidence.learned > 0.95:
        return None
    return Advice(
        f"No gradient: a step has slope 0 everywhere, so nothing tells layer {steps[-1]} how to change. "
        "Use the sigmoid, which is a smooth step, or a method without gradients.",
        evidence.cure("Use the sigmoid", evidence.in_layers(("step",), activation="sigmoid"), restarts=False),
        ("vanishing_gradients", "dead_units", "saturated_units", "stuck_at_chance"),
    )


def small_start(evidence: Evidence) -> Advice | None:
    sizes = list(evidence.live_sizes.values())
    if len(sizes) < 2 or evidence.learned > 0.1 or not sizes[0] < 2e-4 or evidence.start_gain > 0.65:
        return None
    if evidence.run.experiment.network.residuals and max(sizes) > 1e-3:  # Residuals want a small start.
        return None
    return Advice(
        f"Vanishing gradients, from too small a start: each layer multiplies the signal by about "
        f"{short_number(evidence.start_gain, 2)}, so layer {min(evidence.live_sizes)} gets a gradient of "
        f"{short_number(sizes[0], 2)}. "
        "Start from larger weights, or normalise the layers.",
        evidence.usual_start or evidence.normalisation,
        ("dead_units", "stuck_at_chance"),
    )
