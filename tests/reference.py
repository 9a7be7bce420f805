"""Networks in plain NumPy and SciPy, written apart from the kernels to check them."""

import numpy as np
from hypothesis import strategies as st
from scipy import special

from playground.network.description import Network, Penalty
from playground.network.graph import Graph
from playground.network.halting import Halt
from playground.network.layout import Layout
from playground.network.losses import LOSSES
from playground.network.objective import Objective, Strengths

FUNCTIONS = {
    "identity": lambda x, a: x,
    "sigmoid": lambda x, a: special.expit(x),
    "tanh": lambda x, a: np.tanh(x),
    "relu": lambda x, a: np.maximum(x, 0),
    "leaky_relu": lambda x, a: np.where(x > 0, x, a * x),
    "elu": lambda x, a: np.where(x > 0, x, a * np.expm1(np.minimum(x, 0))),
    "gelu": lambda x, a: x * special.ndtr(x),
    "silu": lambda x, a: x * special.expit(x),
    "softplus": lambda x, a: -special.log_expit(-x),
    "sine": lambda x, a: np.sin(x),
    "gaussian": lambda x, a: np.exp(-(x**2)),
    "mish": lambda x, a: x * np.tanh(-special.log_expit(-x)),
    "step": lambda x, a: np.heaviside(x, 0),
    "softmax": lambda x, a: special.softmax(x, axis=1),
}
ACTIVATIONS = [name for name in FUNCTIONS if name != "softmax"]
OUTPUTS_AND_LOSSES = [
    (output, loss)
    for output in ("sigmoid", "softmax", "identity", "tanh", "relu")
    for loss in ("cross_entropy", "squared", "absolute")
    if loss != "cross_entropy" or output in ("sigmoid", "softmax")
]


def matrices(network, sizes, parameters):
    """Weights by pair of layers and biases by layer, from the settings and the order of the parameters alone.

    That order is by the layer that they lead into: links from the layer before, any skips, then biases.
    """
    values, weights, biases = iter(parameters), {}, {}
    skip, cut = set(network.skip), set(network.cut)
    for b in range(1, len(sizes)):
        for a in (b - 1, *range(b - 1)):
            pairs = [(i, j) for i in range(sizes[a]) for j in range(sizes[b])]
            linked = [
                (i, j) for i, j in pairs if (a, i, b, j) in skip or (a == b - 1 and (a, i, b, j) not in cut)
            ]
            if linked or a == b - 1:
                weights[a, b] = np.zeros((sizes[a], sizes[b]))
            for i, j in linked:
                weights[a, b][i, j] = next(values)
        biases[b] = np.array([next(values) for _ in range(sizes[b])])
    return weights, biases


def forward(graph, parameters, inputs, output, kept=None):
    """Each layer's outputs before dropout. `kept` holds dropout's factors by layer."""
    weights, biases = matrices(graph.network, graph.sizes, parameters)
    layers = [inputs]
    for layer in range(1, len(graph.sizes)):
        fed = [
            layers[s] * (kept or {}).get(s, 1) @ matrix for (s, t), matrix in weights.items() if t == layer
        ]
        sums = biases[layer] + sum(fed)
        if layer > len(graph.network.hidden):
            layers.append(FUNCTIONS[output](sums, 0))
        else:
            columns = zip(unit_functions(graph, layer), sums.T, strict=True)
            layers.append(np.column_stack([FUNCTIONS[name](x, a) for (name, a), x in columns]))
    return layers


def unit_functions(graph, layer):
    """The activation and the a of each unit of a hidden layer, from the settings alone."""
    settings = graph.network.hidden[layer - 1]
    functions = [(settings.activation, settings.a)] * graph.sizes[layer]
    for own in graph.network.units:
        if own.unit[0] == layer and own.activation:
            usual = {"leaky_relu": 0.01, "elu": 1.0}.get(own.activation, 0.0)
            functions[own.unit[1]] = (own.activation, usual if own.leak is None else own.leak)
    return functions


def with_own_activations(graph, seed, among=ACTIVATIONS):
    """The graph with an activation of their own for about half of its hidden units, the first included."""
    rng = np.random.default_rng(seed)
    units = [
        {"unit": (layer, place), "activation": str(rng.choice(among)), "leak": rng.choice([None, 0.3])}
        for layer in range(1, len(graph.sizes) - 1)
        for place in range(graph.sizes[layer])
        if (layer, place) == (1, 0) or rng.random() < 0.5
    ]
    return Graph(graph.network.edit("units", units), graph.inputs, graph.outputs, graph.image)


def losses(f, y, output, loss):
    if loss != "cross_entropy":
        return ((y - f) ** 2 if loss == "squared" else np.abs(y - f)).sum(axis=1)
    return -(special.xlogy(y, f) + (special.xlogy(1 - y, 1 - f) if output == "sigmoid" else 0)).sum(axis=1)


def penalty(strength, x):
    return (strength.l1 * np.abs(x) + strength.l2 * x**2 + strength.elimination * x**2 / (1 + x**2)).sum()


def finite_differences(function, point, step=1e-6):
    return np.array(
        [(function(point + e) - function(point - e)) / (2 * step) for e in step * np.eye(len(point))]
    )


def make_objective(
    graph, output="sigmoid", loss="cross_entropy", rows=21, seed=0, overall=None, summed=False
):
    """An objective on random rows, and random parameters for it."""
    rng = np.random.default_rng(seed)
    inputs, parameters = rng.normal(size=(rows, graph.inputs)), rng.normal(0, 0.6, graph.parameters)
    targets = np.eye(max(2, graph.outputs))[rng.integers(max(2, graph.outputs), size=rows), -graph.outputs :]
    strengths = Strengths.of(graph, overall or Penalty(), False)
    return Objective(
        Layout(graph, output, LOSSES[loss]()), inputs, targets, strengths, summed, parameters, Halt()
    ), parameters


def drawn_graph(seed, activation=None, outputs=3, widest=6, **layer_settings):
    """A random network with cut links and skip links."""
    rng = np.random.default_rng(seed)
    sizes = [int(rng.integers(1, 4)), *rng.integers(1, widest + 1, rng.integers(1, 4)).tolist(), outputs]
    pairs = [(a, b) for a in range(len(sizes)) for b in range(a + 1, len(sizes))]
    links = [
        (a, i, b, j)
        for a, b in pairs
        for i in range(sizes[a])
        for j in range(sizes[b])
        if rng.random() < 0.25
    ]
    network = Network(
        hidden=[
            {"units": n, "activation": activation or rng.choice(ACTIVATIONS), **layer_settings}
            for n in sizes[1:-1]
        ],
        cut=[link for link in links if link[2] == link[0] + 1],
        skip=[link for link in links if link[2] > link[0] + 1],
    )
    return Graph(network, sizes[0], outputs)


seeds = st.integers(0, 10**6)
