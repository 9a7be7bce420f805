"""What the NumPy and PyTorch scripts share: the network's layers as expressions, and its numbers as text.

Users' text reaches a script through `repr` alone, and never inside a comment or a docstring.
"""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING

import numpy as np

from playground.data.dataset import Dataset
from playground.data.features import FEATURES
from playground.data.formula import parse
from playground.data.fourier import Waves
from playground.data.scaling import column_of
from playground.data.tables.cells import GAP
from playground.network.graph import GAIN, RUNNING_MEAN, RUNNING_VARIANCE, SHIFT, Graph
from playground.network.unit_activations import stretches

if TYPE_CHECKING:
    from playground.training.fit import NetworkFit

Call = Callable[[str, str, float], str]
"""Writes the expression for an activation, given its name, the sums and its parameter a."""

_WIDTH = 110
NORM_NAMES = {GAIN: "gain", SHIFT: "shift", RUNNING_MEAN: "mean", RUNNING_VARIANCE: "variance"}
_LABEL = '''def label(cell):
    """Case, spacing and the spelling of a number do not matter."""
    try:
        return float(cell)
    except (TypeError, ValueError):
        return " ".join(str(cell).casefold().split())

'''
_GAP = '    gap = cell is None or str(cell).strip().casefold() in ("", "?", "na", "n/a", "nan", "null")'
_OWN_GAP = '    gap = cell is None or cell != cell or label(cell) in ["", *map(label, MISSING_VALUES)]'
_DATE = """    if place in DATES and not isinstance(cell, (int, float)){filled}:  # As days since 1970.
        return (np.datetime64(cell, "ms") - np.datetime64("1970")) / np.timedelta64(1, "D")"""
_CATEGORY = """    if place in CATEGORIES:  # An unknown value is -1, so all its indicators are 0.
        known, value = list(map(label, CATEGORIES[place])), label({cell})
        return known.index(value) if value in known else -1"""


def literal(array: np.ndarray, indent: int = 0) -> str:
    """Nested lists, with a line or more for each row. Every number is exact."""
    inner, flat = " " * (indent + 4), repr(array.tolist())
    if indent + len(flat) < _WIDTH - 20:
        return flat
    if array.ndim == 1 and array.dtype == object:
        return flat  # A line must not break inside a word's quotes.
    if array.ndim == 1:
        body = textwrap.fill(flat[1:-1] + ",", _WIDTH, initial_indent=inner, subsequent_indent=inner)
    else:
        body = "\n".join(f"{inner}{literal(row, indent + 4)}," for row in array)
    return f"[\n{body}\n{' ' * indent}]"


def arrays(graph: Graph, values: np.ndarray) -> dict[str, np.ndarray]:
    """A value for each parameter, arranged as the scripts hold them. An absent link is 0."""
    named, matrices, biases = {}, graph.weights(values), graph.biases(values)
    for layer in range(1, len(graph.sizes)):
        if patch := graph.patch(layer):
            owners = (patch.maps,) if patch.shared else (patch.maps, graph.sizes[layer] // patch.maps)
            own = values[(graph.parameter_layers == layer) & graph.is_weight]
            named[f"w{layer - 1}_{layer}"] = own.reshape(*owners, -1)
        named |= {f"w{a}_{b}": matrices[a, b] for a, b in graph.masks if b == layer}
        named[f"b{layer}"] = biases[layer][:: graph.units_per_bias(layer)]
        named |= {f"{NORM_NAMES[kind]}{layer}": values[at] for kind, at in graph.norm_places(layer).items()}
    return named


def table(named: Mapping[str, np.ndarray], indent: int = 0) -> str:
    """The Python source of a dict of arrays."""
    lines = (
        f'{" " * indent}    "{name}": np.array({literal(a, indent + 4)}),\n' for name, a in named.items()
    )
    return "{\n" + "".join(lines) + " " * indent + "}" if named else "{}"


def weights(fit: NetworkFit) -> str:
    members = "".join(f"    {table(arrays(fit.problem.graph, member), 4)},\n" for member in fit.members)
    averaged = (
        "their scores are averaged" if fit.problem.loss.gives_scores else "their predictions are averaged"
    )
    joined = "their output sums are added" if is_boosted(fit) else averaged
    return (
        f"# One entry for each network; {joined}. w0_1[i, j] is the weight from\n"
        "# unit i of layer 0 (the inputs) to unit j of layer 1, or 0 if they are not linked.\n"
        "# b1 is layer 1's biases.\n"
        f"WEIGHTS = [\n{members}]"
    )


def unit_sums(graph: Graph, layer: int) -> str:
    """What the units of a layer add up, from the outputs z0, z1, … of earlier layers and the weights w."""
    if patch := graph.patch(layer):
        seen = f"z{layer - 1}, {graph.grids[layer - 1]}, {patch.size}, {patch.stride}"
        terms = [f'patch_sums({seen}, w["w{layer - 1}_{layer}"])']
    else:
        terms = [f'z{a} @ w["w{a}_{b}"]' for a, b in graph.masks if b == layer]
    sharing = graph.units_per_bias(layer)
    spread = f"[np.arange({graph.sizes[layer]}) // {sharing}]" if sharing > 1 else ""
    return " + ".join([*terms, f'w["b{layer}"]{spread}'])


def layer_outputs(graph: Graph, layer: int, call: Call, training: str = "") -> str:
    """A hidden layer's outputs before dropout. `training` is a last argument for `batch_norm`."""
    sums, norm = unit_sums(graph, layer), graph.network.hidden[layer - 1].norm
    if norm != "none":
        values = ", ".join(f'w["{NORM_NAMES[kind]}{layer}"]' for kind in graph.norm_places(layer))
        sums = f"{norm}_norm({sums}, {values}{training if norm == 'batch' else ''})"
    source = graph.network.residuals.get(layer)
    first, *others = stretches(graph, layer)
    outputs = f"activate{layer}({sums})" if others else call(first.activation, sums, first.a)
    return outputs + ("" if source is None else f" + z{source}")


def mixed_layers(graph: Graph, call: Call, library: str) -> Iterator[str]:
    """A function for each layer whose units have different activations."""
    for layer in range(1, len(graph.sizes) - 1):
        parts = [call(name, f"t[:, {first}:{end}]", a) for name, a, first, end in stretches(graph, layer)]
        if len(parts) > 1:
            lines = [
                f"def activate{layer}(t):",
                f'"""The units of layer {layer} have different activations. Each column of t is one unit."""',
                "parts = [",
                *(f"    {part}," for part in parts),
                "]",
                f"return {library}.hstack(parts)",
            ]
            yield "\n    ".join(lines)


def norms(graph: Graph) -> list[str]:
    return sorted({layer.norm for layer in graph.network.hidden} - {"none"})


def is_boosted(fit: NetworkFit) -> bool:
    return fit.problem.experiment.ensemble.in_rounds


def has_convolution(graph: Graph) -> bool:
    return any(layer.patch for layer in graph.network.hidden)


def constants(fit: NetworkFit) -> str:
    dataset, scaling = fit.problem.dataset, fit.scaling
    names = f"INPUTS = {list(dataset.input_names)!r}"
    if dataset.image:
        names = f"INPUTS = [f'pixel {{n}}' for n in range({len(dataset.input_names)})]  # Row by row."
    # All the pixels of an image share one scale.
    scaled = slice(1 if dataset.image else None)
    numbers = {"CENTRE": scaling.centre[scaled], "SPREAD": scaling.spread[scaled]}
    if not dataset.classes:
        numbers |= {"TARGET_CENTRE": scaling.target_centre, "TARGET_SPREAD": scaling.target_spread}
    if waves := Waves.among(scaling.features):
        numbers["FREQUENCIES"] = waves.frequencies
    if dataset.medians is not None:
        numbers["MEDIANS"] = dataset.medians
    lines = [names, f"OUTPUTS = {list(dataset.classes or dataset.target_names)!r}"]
    if named := sorted((own.unit, own.name) for own in fit.problem.graph.network.units if own.name):
        entries = "".join(f"    {unit}: {name!r},\n" for unit, name in named)
        lines.append(f"UNIT_NAMES = {{  # By layer and place. Layer 0 is the inputs.\n{entries}}}")
    if fit.threshold != 0.5:
        lines.append(f"THRESHOLD = {fit.threshold}  # The second class is predicted above this probability.")
    if dataset.dates:
        lines.append(f"DATES = {list(dataset.dates)!r}  # By place in INPUTS. Write them as 2024-03-01.")
    if dataset.fills and dataset.missing_values is not None:
        lines.append(f"MISSING_VALUES = {[*dataset.missing_values, GAP]!r}")
    if dataset.categories:
        values = "".join(f"    {column}: {list(names)!r},\n" for column, names in dataset.categories.items())
        lines.append(f"CATEGORIES = {{  # By place in INPUTS.\n{values}}}")
    return "\n".join([*lines, *(f"{name} = np.array({literal(a)})" for name, a in numbers.items())])


def inputs_function(fit: NetworkFit) -> str:
    dataset, features = fit.problem.dataset, fit.scaling.features
    by_cell = bool(dataset.categories or dataset.dates) or dataset.fills
    lines = [
        "def inputs(points):",
        '    """From rows of INPUTS, in the data\'s own units, to what the network sees."""',
    ]
    if by_cell:
        lines += [
            "    rows = np.asarray(points, dtype=object).reshape(-1, len(INPUTS))",
            "    x = np.array([[number(cell, place) for place, cell in enumerate(row)] for row in rows])",
            "    x = x.reshape(rows.shape)",
        ]
    else:
        lines.append("    x = np.asarray(points, dtype=float).reshape(-1, len(INPUTS))")
    if waves := Waves.among(features):
        features = features[: waves.first]
        numbers = "x" if len(waves.columns) == len(dataset.input_names) else f"x[:, {list(waves.columns)}]"
        lines += [
            f"    angles = np.pi * {numbers} @ FREQUENCIES.T  # For the Fourier features.",
            "    waves = np.dstack([np.sin(angles), np.cos(angles)]).reshape(len(x), 2 * len(FREQUENCIES))",
        ]
    if waves or features != tuple(f"x{n}" for n in range(1, len(dataset.input_names) + 1)):
        columns = [*map(_input, features), *["waves"] * bool(waves)]
        if len(joined := ", ".join(columns)) > _WIDTH - 30:
            joined = "".join(f"\n        {column}," for column in columns) + "\n    "
        lines.append(f"    x = np.column_stack([{joined}])")
    if any(not column_of(key) and key not in FEATURES for key in features):
        lines.append("    x = np.nan_to_num(x, posinf=0, neginf=0)  # Where a formula is undefined.")
    inputs = "\n".join([*lines, "    return (x - CENTRE) / SPREAD"])
    return script(_number_function(dataset), inputs) if by_cell else inputs


def _input(key: str) -> str:
    if found := column_of(key):
        return f"x[:, {found[0]}]" + ("" if found[1] is None else f" == {found[1]}")
    return parse(key).as_numpy(("x[:, 0]", "x[:, 1]"))


def _number_function(dataset: Dataset) -> str:
    has_categories, fills = bool(dataset.categories), dataset.fills
    own_gaps = fills and dataset.missing_values is not None
    lines = [_LABEL] if has_categories or own_gaps else []
    lines += ["def number(cell, place):"]
    if fills:
        lines += [_OWN_GAP if own_gaps else _GAP]
    if dataset.dates:
        lines += [_DATE.format(filled=" and not gap" * fills)]
    if has_categories:
        cell = f"{GAP!r} if gap else cell" if fills else "cell"
        lines += [_CATEGORY.format(cell=cell)]
    lines += ["    return MEDIANS[place] if gap else float(cell)" if fills else "    return float(cell)"]
    return "\n".join(lines)


def script(*parts: str) -> str:
    return "\n\n\n".join(part.strip("\n") for part in parts if part) + "\n"
