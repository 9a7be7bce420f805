"""Backpropagation in plain NumPy, as a textbook has it. The kernels are tested against this.

Rows are observations. Layer l has the sums a = z₍ₗ₋₁₎·W + b and the outputs z = σ(a). The last layer's sums T
give the probabilities f = softmax(T), and the loss is the cross-entropy R = −Σ y ln f.
"""

from collections.abc import Callable

import numpy as np

Activation = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]
"""A function from a to σ(a) and σ′(a)."""


def forward(
    x: np.ndarray, weights: list[np.ndarray], biases: list[np.ndarray], activation: Activation
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """The outputs of every layer, from x to f; and the slopes σ′ of the hidden layers."""
    outputs, slopes = [x], []
    for w, b in zip(weights[:-1], biases[:-1], strict=True):
        z, slope = activation(outputs[-1] @ w + b)
        outputs.append(z)
        slopes.append(slope)
    t = outputs[-1] @ weights[-1] + biases[-1]
    e = np.exp(t - t.max(axis=1, keepdims=True))
    return [*outputs, e / e.sum(axis=1, keepdims=True)], slopes


def backward(
    y: np.ndarray, weights: list[np.ndarray], outputs: list[np.ndarray], slopes: list[np.ndarray]
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """∂R/∂W and ∂R/∂b for every layer. A layer's error is ∂R/∂a."""
    d_weights: list[np.ndarray] = []
    d_biases: list[np.ndarray] = []
    error = outputs[-1] - y
    for layer in reversed(range(len(weights))):
        d_weights.insert(0, outputs[layer].T @ error)  # A link's gradient is its input times its error.
        d_biases.insert(0, error.sum(axis=0))
        if layer:
            error = slopes[layer - 1] * (error @ weights[layer].T)
    return d_weights, d_biases
