"""A trained network as a script that needs only NumPy."""

from __future__ import annotations

from typing import TYPE_CHECKING

from playground.exchange import listing

if TYPE_CHECKING:
    from playground.training.fit import NetworkFit

_OPENING = '''"""A network trained in Network Playground.

Import it and call predict(points), or run it with a value for each of INPUTS.
"""

{math}import sys

import numpy as np

{constants}'''

_CALLS = {"identity": "{}", "tanh": "np.tanh({})", "leaky_relu": "leaky_relu({}, {a})", "elu": "elu({}, {a})"}
_FUNCTIONS = {
    "sigmoid": "def sigmoid(t):\n    return (1 + np.tanh(t / 2)) / 2  # 1 / (1 + exp(-t)), without overflow.",
    "relu": "def relu(t):\n    return np.maximum(t, 0)",
    "leaky_relu": "def leaky_relu(t, a):\n    return np.where(t > 0, t, a * t)",
    "elu": "def elu(t, a):\n    return np.where(t > 0, t, a * np.expm1(np.minimum(t, 0)))",
    "gelu": "def gelu(t):\n    return t * (1 + np.vectorize(math.erf, [float])(t / math.sqrt(2))) / 2",
    "softmax": (
        "def softmax(t):\n"
        "    e = np.exp(t - t.max(axis=1, keepdims=True))\n"
        "    return e / e.sum(axis=1, keepdims=True)"
    ),
}

_PATCHES = '''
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
    functions = [
        *((layer.activation, layer.a) for layer in graph.network.hidden),
        (fit.problem.output_function, 0),
    ]
    lines, outputs = ["def forward(z0, w):"], "[forward(x, w) for w in WEIGHTS]"
    for layer, (name, a) in enumerate(functions, 1):
        sums, call = listing.unit_sums(graph, layer), _CALLS.get(name, name + "({})")
        if layer < len(functions):
            lines.append(f"z{layer} = {call.format(sums, a=a)}")
        elif listing.is_boosted(fit):
            lines.append(f"return {sums}")
            outputs = f"[{call.format(f'sum({outputs[1:-1]})')}]"
        else:
            lines.append(f"return {call.format(sums)}")
    used = dict(functions)
    return listing.script(
        _OPENING.format(math="import math\n" if "gelu" in used else "", constants=listing.constants(fit)),
        listing.inputs_function(fit),
        *(_FUNCTIONS[name] for name in used if name not in ("identity", "tanh")),
        _PATCHES if listing.has_patches(graph) else "",
        "\n    ".join(lines),
        listing.predict_function(fit, outputs),
        listing.weights(fit),
        _MAIN,
    )
