"""A trained network as a script that needs only NumPy."""

from __future__ import annotations

from typing import TYPE_CHECKING

from playground.exchange import listing
from playground.exchange.decoding import predict_functions
from playground.exchange.flow_script import generate_function
from playground.network.activations import ACTIVATIONS
from playground.network.unit_activations import activation_names

if TYPE_CHECKING:
    from playground.training.fit import NetworkFit

_OPENING = '''"""A network trained in Network Playground.

Import it and call predict(points), or run it with a value for each of INPUTS.
"""

{math}import sys

import numpy as np

{constants}'''

_SOFTMAX = """
def softmax(t):
    e = np.exp(t - t.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)
"""

_NORMS = {
    "layer": """
def layer_norm(t, gain, shift):
    return gain * (t - t.mean(axis=1, keepdims=True)) / np.sqrt(t.var(axis=1, keepdims=True) + 1e-5) + shift
""",
    "batch": """
def batch_norm(t, gain, shift, mean, variance):
    return gain * (t - mean) / np.sqrt(variance + 1e-5) + shift
""",
}

_CONVOLUTION = '''
def patch_sums(z, grid, size, stride, w):
    """Each unit sees a square of every map before it, and -1 beyond the edge. A map may share its weights."""
    edge = ((size - 1) // 2, size // 2)
    maps = np.pad(z.reshape(-1, *grid), [(0, 0), (0, 0), edge, edge], constant_values=-1)
    squares = np.lib.stride_tricks.sliding_window_view(maps, (size, size), axis=(2, 3))
    squares = squares[:, :, ::stride, ::stride]
    seen = squares.transpose(0, 2, 3, 1, 4, 5).reshape(len(z), -1, w.shape[-1])
    return np.einsum("npk,mk->nmp" if w.ndim == 2 else "npk,mpk->nmp", seen, w).reshape(len(z), -1)
'''

_MAIN = """
if __name__ == "__main__":
    if len(sys.argv) == 1 + len(INPUTS):
        print(ascii(dict(zip(OUTPUTS, predict(sys.argv[1:])[0].tolist()))))
    else:
        print("Give a value for each of", ascii(INPUTS))
"""


def numpy_script(fit: NetworkFit) -> str:
    graph = fit.problem.graph
    output = "identity" if fit.problem.loss.gives_scores else fit.problem.output_function
    hidden = range(1, len(graph.sizes) - 1)
    lines, outputs = ["def forward(z0, w):"], "[forward(x, w) for w in WEIGHTS]"
    lines += [f"z{layer} = {listing.layer_outputs(graph, layer, _call)}" for layer in hidden]
    sums = listing.unit_sums(graph, len(graph.sizes) - 1)
    if listing.is_boosted(fit):
        lines.append(f"return {sums}")
        outputs = f"[{_call(output, f'sum({outputs[1:-1]})')}]"
    else:
        lines.append(f"return {_call(output, sums)}")
    functions = [*(name for layer in hidden for name in activation_names(graph, layer)), output]
    definitions = [_definition(name) for name in dict.fromkeys(functions) if name != "identity"]
    math = "import math\n" if any("math." in text for text in definitions) else ""
    return listing.script(
        _OPENING.format(math=math, constants=listing.constants(fit)),
        listing.inputs_function(fit),
        *definitions,
        *listing.mixed_layers(graph, _call, "np"),
        *(_NORMS[norm] for norm in listing.norms(graph)),
        _CONVOLUTION if listing.has_convolution(graph) else "",
        "\n    ".join(lines),
        predict_functions(fit, outputs),
        generate_function(fit.problem.dataset),
        listing.weights(fit),
        _MAIN,
    )


def _takes_a(name: str) -> bool:
    return name != "softmax" and "{a}" in ACTIVATIONS[name].torch


def _call(name: str, sums: str, a: float = 0) -> str:
    return sums if name == "identity" else f"{name}({sums}, {a})" if _takes_a(name) else f"{name}({sums})"


def _definition(name: str) -> str:
    if name == "softmax":
        return _SOFTMAX
    return f"def {name}({'t, a' if _takes_a(name) else 't'}):\n    return {ACTIVATIONS[name].numpy}"
