"""The symbol of each column, unit and activation in a network's equations."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from playground.analysis.equations.typography import (
    Math,
    Parts,
    centre_number,
    enclosed,
    function,
    hat,
    letter,
    name_symbol,
    number,
    root,
    signed_sum,
    signs,
    words,
)
from playground.data.formula import VARIABLES, Formula, parse
from playground.data.fourier import Wave, wave_of
from playground.data.scaling import Scaling, column_of
from playground.network.activations import ACTIVATIONS
from playground.training.heads import Mixtures, Rates
from playground.training.problem import Problem

_FUNCTIONS = {"relu": "ReLU", "leaky_relu": "leakyReLU", "elu": "ELU", "gelu": "GELU", "silu": "SiLU"}
_FUNCTIONS |= {"sine": "sin"}
_OPERATORS = {
    "-": " − ",
    "+": " + ",
    "*": " × ",
    "/": " / ",
    "<=": " ≤ ",
    ">=": " ≥ ",
    "!=": " ≠ ",
    "==": " = ",
}
_WORD_OPERATORS = {"and": "and", "or": "or", "%": "mod"}


def activation_symbol(name: str) -> Math:
    return letter("σ") if name == "sigmoid" else function(_FUNCTIONS.get(name, name))


def applied(name: str, leak: float, argument: Parts, digits: int) -> Parts:
    """An activation of an expression. One that has a factor a on its negative side takes that second."""
    if name == "identity":
        return argument
    has_leak = name in ACTIVATIONS and ACTIVATIONS[name].leak
    return enclosed(
        activation_symbol(name) + "(", argument, ", " + number(leak, digits) + ")" if has_leak else ")"
    )


class Ending(NamedTuple):
    """The map from an output's sum t to what its symbol stands for: spread·function(t) + centre."""

    function: str
    spread: float = 1.0
    centre: float = 0.0

    def of(self, total: Parts, digits: int) -> Parts:
        parts = applied(self.function, 0, total, digits)
        if self.spread != 1:
            is_bare = self.function == "identity"
            parts = enclosed(number(self.spread, digits) + ("(" if is_bare else "·"), parts, ")" * is_bare)
        if self.centre:
            parts = [*parts, signed_sum([Math(), centre_number(self.centre, self.spread, digits)])[-1]]
        return parts

    def value(self, output: float) -> float:
        """The symbol's value, given the unit's output, which has been through any function but exp."""
        with np.errstate(over="ignore"):
            return self.spread * float(np.exp(output) if self.function == "exp" else output) + self.centre


def _endings(problem: Problem, scaling: Scaling) -> list[Ending]:
    head = problem.head
    if problem.dataset.classes:
        return [Ending(head.function)] * head.outputs
    scales = list(zip(scaling.target_spread.tolist(), scaling.target_centre.tolist(), strict=True))
    if isinstance(head, Mixtures):
        component = [Ending("identity", *scales[0]), Ending("exp", scales[0][0]), Ending("identity")]
        return [component[place % 3] for place in range(head.outputs)]
    return [Ending("exp" if isinstance(head, Rates) else head.function, *scale) for scale in scales]


class Symbols:
    """No two things share a symbol: where names are equal, each gets a subscript or primes."""

    def __init__(self, problem: Problem, scaling: Scaling) -> None:
        self.problem = problem
        self.scaling = scaling
        graph, dataset = problem.graph, problem.dataset
        columns = [name_symbol(name) for name in dataset.input_names]
        self.is_scaled: list[bool] = scaling.is_scaled.tolist()
        """Whether each input of the network is scaled."""
        own: dict[int, Math] = {}
        for place, key in enumerate(scaling.features):
            name = graph.name_of((0, place))
            found = column_of(key)
            is_own_name = found is not None and name == dataset.input_names[found[0]]
            if name and (self.is_scaled[place] or not is_own_name):
                own[place] = name_symbol(name)
            elif self.is_scaled[place] or wave_of(key) or not (found or _is_factor(parse(key))):
                own[place] = letter("u").sub(place + 1)
        for layer in range(1, len(graph.sizes)):
            for place in range(graph.sizes[layer]):
                own[graph.number((layer, place))] = self._unit_symbol(layer, place)
        sums = [letter("t").sub(place + 1) for place in range(graph.outputs)]
        is_mixture = isinstance(problem.head, Mixtures)
        sums = sums if problem.output_function == "softmax" or is_mixture else []
        shares = [letter("π").sub(place + 1) for place in range(graph.outputs // 3 * is_mixture)]
        apart = iter(_told_apart([*columns, *own.values(), *shares, *sums], kept=len(columns)))
        self.columns = [next(apart) for _ in columns]
        own = {unit: next(apart) for unit in own}
        self.shares = [next(apart) for _ in shares]
        """The weights of a mixture's components, if it has several."""
        self.output_sums = list(apart)
        """The symbols of the outputs' sums. Only softmax and mixtures need them."""
        self.endings = _endings(problem, scaling)
        """The `Ending` of each output."""
        self.features = [self._feature(key) for key in scaling.features]
        """Each input before it is scaled, in terms of the columns."""
        self.units = [own.get(unit) or self.features[unit] for unit in range(graph.first[-1])]
        """Each unit's symbol, by unit number.

        An input that needs no line of its own is written as its feature.
        """

    def _unit_symbol(self, layer: int, place: int) -> Math:
        graph, dataset = self.problem.graph, self.problem.dataset
        if name := graph.name_of((layer, place)):
            return name_symbol(name)
        if layer < len(graph.sizes) - 1:
            return letter("h").sub(graph.number((layer, place)) - graph.inputs + 1)
        if dataset.classes and self.problem.output_function == "softmax":
            return letter("P") + "(" + words(str(dataset.classes[place])) + ")"
        if self.problem.loss.gives_scores and self.problem.output_function == "identity":
            return (
                letter("T") + "(" + words(dataset.classes[place]) + ")" if graph.outputs > 1 else letter("T")
            )
        if isinstance(self.problem.head, Mixtures):
            symbol = letter("μσa"[place % 3])
            return symbol.sub(place // 3 + 1) if graph.outputs > 2 else symbol
        return hat(letter("y")) if graph.outputs == 1 else hat(letter("y")).sub(place + 1)

    def _feature(self, key: str) -> Math:
        if wave := wave_of(key):
            return _written_wave(wave, self.columns)
        if (found := column_of(key)) is None:
            return _written(parse(key), self.columns)
        column, value = found
        if value is None:
            return self.columns[column]
        return (
            "[" + self.columns[column] + " = " + words(self.problem.dataset.categories[column][value]) + "]"
        )


def _told_apart(symbols: list[Math], kept: int) -> list[Math]:
    """The first `kept` change only if they repeat one another."""
    looks = [unicodedata.normalize("NFKC", symbol.shown) for symbol in symbols]
    counts, taken, result = Counter(looks), set(looks), []
    marks: Counter[str] = Counter()
    for place, (symbol, look) in enumerate(zip(symbols, looks, strict=True)):
        unique = symbol
        is_repeated = counts[look] > 1 and (place >= kept or looks.index(look) < place)
        while is_repeated and unicodedata.normalize("NFKC", unique.shown) in taken:
            marks[look] += 1
            # A second subscript would run into the first.
            primes = Math("′" * marks[look], "{}" + "'" * marks[look])
            unique = symbol + primes if look[-1].isdigit() else symbol.sub(marks[look])
        taken.add(unicodedata.normalize("NFKC", unique.shown))
        result.append(unique)
    return result


def _written_wave(wave: Wave, columns: Sequence[Math]) -> Math:
    """A wave as a formula, such as sin(π(2.1x₁ − 0.4x₂)), with all the digits that its frequencies have."""
    total = Math()
    for place, (column, frequency) in enumerate(zip(wave.columns, wave.frequencies, strict=True)):
        sign = signs(" − " if frequency < 0 else " + ") if place else signs("−" * (frequency < 0))
        total = total + sign + number(abs(frequency), 6) + "·" + columns[column]
    return function(wave.function) + "(" + letter("π") + "(" + total + "))"


def _is_factor(formula: Formula) -> bool:
    """Whether it can follow a weight without brackets."""
    if formula.kind == "operator" and formula.name in ("*", "^"):
        first, second = formula.parts
        return first.kind == "variable" and (second.kind == "variable" or formula.name == "^")
    return formula.kind in ("variable", "function")


def _written(formula: Formula, columns: Sequence[Math]) -> Math:
    """A feature, with brackets around every part that is not a single factor. A comparison is 1 or 0."""
    name = formula.name
    if formula.kind == "variable":
        return columns[VARIABLES.index(name)]
    if formula.kind == "number":
        return letter("π") if name == "pi" else letter("e") if name == "e" else number(float(name), 15)
    bare = [_written(part, columns) for part in formula.parts]
    if formula.kind == "function":
        arguments = bare[0] if len(bare) == 1 else bare[0] + ", " + bare[1]
        return root(arguments) if name == "sqrt" else function(name) + "(" + arguments + ")"
    parts = [
        each if _is_factor(part) or part.kind == "number" or part.is_comparison else "(" + each + ")"
        for part, each in zip(formula.parts, bare, strict=True)
    ]
    if formula.kind != "operator":
        return "−" + parts[0] if formula.kind == "minus" else "[" + function("not") + parts[0] + "]"
    if name == "^":
        base = bare[0] if formula.parts[0].kind == "variable" else "(" + bare[0] + ")"
        if bare[1].shown.isdecimal():
            return base.power(int(bare[1].shown))
        return Math(f"{base.shown}^({bare[1].shown})", f"{base.latex}^{{{bare[1].latex}}}")
    if name == "*" and _is_factor(formula):
        return parts[0] + ("·" if parts[0].latex.startswith(r"\text") else "") + parts[1]
    if name in ("/", "%") and formula.parts[1].name == "*":
        parts[1] = "(" + bare[1] + ")"
    sign = signs(_OPERATORS.get(name, f" {name} "))
    if word := _WORD_OPERATORS.get(name):
        sign = Math(f" {word} ", rf"\;\operatorname{{{word}}}\;")
    whole = parts[0] + sign + parts[1]
    return "[" + whole + "]" if formula.is_comparison else whole
