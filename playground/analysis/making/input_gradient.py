"""The gradient of a classifier's loss with respect to its inputs, where training takes it by the weights."""

from functools import lru_cache

import numpy as np

from playground.analysis.margins import by_class
from playground.network.activations import ACTIVATIONS
from playground.network.graph import Graph
from playground.network.halting import Halt
from playground.network.layout import Layout
from playground.network.losses.residuals import Squared
from playground.network.mixtures import log_sum_exp
from playground.training.fit import NetworkFit


def input_gradient(
    fit: NetworkFit, points: np.ndarray, labels: np.ndarray, halt: Halt | None = None
) -> np.ndarray:
    """∂loss/∂x for each row, as (n, inputs). The network must see the columns, and no features of them.

    The loss is that of the whole ensemble, without class weights. The hinge and perceptron losses are
    flat where a row is safely right. There it is the gradient of the best other score less the label's.
    """
    layout, inputs = _without_output_function(fit.problem.graph), fit.scaling.inputs(points)
    sums = layout.outputs(fit.members, inputs, halt)
    if fit.problem.experiment.ensemble.in_rounds:
        errors = np.broadcast_to(_output_errors(fit, sums.sum(axis=0, keepdims=True), labels), sums.shape)
    else:
        errors = _output_errors(fit, sums, labels)
    gradient = np.zeros_like(inputs)
    for parameters, own_sums, own_errors in zip(fit.members, sums, errors, strict=True):
        # A sure network's errors are so small that they would be lost in a difference with the sums.
        size = np.abs(own_errors).max(axis=1, keepdims=True)
        targets = own_sums - own_errors / np.where(size > 0, size, 1) / 2
        gradient += size * _backpropagated(layout, parameters, inputs, targets, halt)
    return gradient / fit.scaling.spread


@lru_cache(maxsize=2)
def _without_output_function(graph: Graph) -> Layout:
    """A layout whose outputs are the sums T.

    Their errors are 2(T − target), so a target can set any error.
    """
    return Layout(graph, "identity", Squared()).without_activity_penalty()


def _backpropagated(
    layout: Layout, parameters: np.ndarray, inputs: np.ndarray, targets: np.ndarray, halt: Halt | None
) -> np.ndarray:
    """The kernel stops at the first layer's errors. One more step along the links reaches the inputs."""
    graph, residuals = layout.graph, layout.graph.network.residuals
    errors = layout.trace(parameters, inputs, targets, halt).errors
    assert errors is not None
    back = np.zeros_like(errors)
    for (source, target), weights in graph.weights(parameters).items():
        if source == 0 or source in residuals:
            back[graph.units(source)] += weights @ errors[graph.units(target)]
    for layer in sorted(residuals, reverse=True):
        back[graph.units(residuals[layer])] += back[graph.units(layer)]
    return back[: graph.inputs].T


def _output_errors(fit: NetworkFit, sums: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """∂loss/∂T for the (members, rows, outputs) sums T of members whose outputs are averaged."""
    head, members = fit.problem.head, len(sums)
    y = head.targets(labels, fit.scaling)
    if head.loss.gives_scores:
        scores = sums.mean(axis=0)
        slopes = head.loss.slope(scores, y)
        slopes = np.where(slopes.any(axis=1, keepdims=True), slopes, _toward_rival(scores, labels))
        return np.broadcast_to(slopes / members, sums.shape)
    if head.function == "softmax":
        logs = sums - log_sum_exp(sums, axis=-1)
        f = np.exp(logs)
        if head.loss.name == "cross_entropy":
            others = f * (1 - y)
            own = (logs * y).sum(axis=-1, keepdims=True)
            return _shares(own) * (others - y * others.sum(axis=-1, keepdims=True))
        slopes = head.loss.slope(f.mean(axis=0), y) / members
        return f * (slopes - (f * slopes).sum(axis=-1, keepdims=True))
    if head.loss.name == "cross_entropy":
        signs = 2 * y - 1
        return -signs * _shares(-np.logaddexp(0, -signs * sums)) * np.exp(-np.logaddexp(0, signs * sums))
    f, rises, _ = ACTIVATIONS[head.function].curve(sums, 0.0)
    return rises * head.loss.slope(f.mean(axis=0), y) / members


def _shares(logs: np.ndarray) -> np.ndarray:
    """Each member's share of the probability that all give to the truth, from the logarithms."""
    return np.exp(logs - log_sum_exp(logs, axis=0))


def _toward_rival(sums: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The slopes of the best other class's score less the label's."""
    scores = by_class(sums)
    one_hot = np.eye(scores.shape[1])
    rivals = np.where(one_hot[labels] > 0, -np.inf, scores).argmax(axis=1)
    return (one_hot[rivals] - one_hot[labels])[:, -sums.shape[1] :]
