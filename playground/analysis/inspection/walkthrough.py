"""Backpropagation for one observation and one link, written out stage by stage in either notation."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from playground.analysis.equations.symbols import Symbols, activation_symbol
from playground.analysis.inspection.calculator import Function
from playground.analysis.inspection.lettering import Lettering
from playground.analysis.inspection.notation import DIGITS, NOTATIONS, Arithmetic, NotationName
from playground.analysis.inspection.one_row import OneRowPass
from playground.analysis.inspection.route import Route
from playground.network.activations import ACTIVATIONS
from playground.network.graph import BIAS

if TYPE_CHECKING:
    from playground.training.setup import Setup

_FEW_UNITS = 10
"""In a larger network, only the units of the route have their values written on them."""
_MOST_LOSS_TERMS = 4
_NORMALISES = {
    "none": "",
    "layer": " The sum is first normalised over the layer.",
    "batch": " The sum is first normalised by its running mean and variance.",
}


class Line(NamedTuple):
    caption: str
    arithmetic: str


@dataclass(frozen=True, eq=False)
class WorkedStage:
    title: str
    formulas: tuple[str, ...]
    """LaTeX."""
    meaning: str
    lines: list[Line]
    """The formula with the numbers put in."""
    unit: int
    """The number of the unit that is worked out."""
    links: list[int]
    """The places in `graph.links` of the links that the stage is about."""
    known: dict[int, float]
    """By unit number: its output, or on the way back its delta."""
    backward: bool = False


class Walkthrough(OneRowPass):
    def __init__(
        self,
        setup: Setup,
        parameters: np.ndarray,
        row: int,
        notation: NotationName = "esl",
        digits: int = DIGITS,
    ) -> None:
        super().__init__(setup, parameters, row)
        self.notation = NOTATIONS[notation]
        self.letters = Lettering(Symbols(setup.problem, setup.scaling), self.notation)
        self._write = Arithmetic(digits)

    def __len__(self) -> int:
        return 2 * self.last + 3

    def _equated(self, worked: str, result: float, unit: int, function: str) -> str:
        """As `Arithmetic.equated`, for arithmetic that holds a unit's activation or its slope."""
        curve, leak = ACTIVATIONS[function].curve, float(self.graph.leaks[unit])
        name = activation_symbol(function).plain
        functions: dict[str, Function] = {
            name: lambda x: curve(np.array([x]), leak)[0][0],
            f"{name}′": lambda x: curve(np.array([x]), leak)[1][0],
        }
        return self._write.equated(worked, result, functions)

    def stage(self, index: int, route: Route) -> WorkedStage:
        with np.errstate(all="ignore"):
            if index == 0:
                return self._input(route)
            if index < self.last:
                return self._forward_hidden(index, route)
            if index == len(self) - 1:
                return self._update(route)
            if index <= self.last + 2:
                return (self._forward_output, self._loss, self._output_delta)[index - self.last](route)
            return self._hidden_delta(len(self) - 1 - index, route)

    def _known(self, values: np.ndarray, first: int, last: int, route: Route) -> dict[int, float]:
        """The values to write on the diagram, for the layers from `first` to `last`."""
        units = range(self.graph.first[first], self.graph.first[last + 1])
        shown = units if self.graph.first[-1] <= _FEW_UNITS else route.units[first : last + 1]
        return {unit: float(values[unit]) for unit in shown}

    def _input(self, route: Route) -> WorkedStage:
        unit, write, scaling = route.units[0], self._write, self.setup.scaling
        value, centre, spread = self.outputs[unit], scaling.centre[unit], scaling.spread[unit]
        line = Line("The row's value", f"{self.letters.output(unit)} = {write.number(value)}")
        formulas: tuple[str, ...] = ()
        meaning = "The way forward starts with the values of one row."
        if (centre, spread) != (0, 1):
            worked = write.standardised(value * spread + centre, centre, spread)
            line = Line(
                "The row's value, scaled", f"{self.letters.output(unit)} = {write.equated(worked, value)}"
            )
            formulas = (self.notation.formulas["inputs"],)
            meaning = "The row's values are scaled by the centre m and spread d of the training rows."
        known = self._known(self.outputs, 0, 0, route)
        return WorkedStage("The inputs", formulas, meaning, [line], unit, route.links[:1], known)

    def _summing(self, unit: int, route: Route, total: float) -> list[Line]:
        """What the route's link carries into a unit, and the unit's sum with that term first."""
        source, target, parameter = self.graph.links
        write, link, lines = self._write, route.into.get(unit), []
        into = np.flatnonzero((target == unit) & (source != BIAS))
        if link is not None and source[link] != BIAS:
            into = np.r_[link, into[into != link]]
            weight, value = self.parameters[parameter[link]], self.link_inputs[link]
            product = write.product(weight, value)
            worked = f"{self.letters.weight(link)} × {self.letters.output(source[link])} = {product}"
            lines.append(Line(f"The link {self.letters.link_name(link)} carries", worked))
        bias = self.parameters[parameter[(target == unit) & (source == BIAS)][0]]
        worked = write.sum_of(self.parameters[parameter[into]], self.link_inputs[into], bias)
        caption = "The sum of all links, and the bias"
        return [*lines, Line(caption, f"{self.letters.sum(unit)} = {write.equated(worked, total)}")]

    def _output_line(self, unit: int, worked: str) -> Line:
        return Line(f"The output of {self.letters.name(unit)}", f"{self.letters.output(unit)} = {worked}")

    def _forward_hidden(self, layer: int, route: Route) -> WorkedStage:
        graph, write, unit = self.graph, self._write, route.units[layer]
        norm, place, residual = self._norm(layer), unit - graph.first[layer], self.residuals.get(layer)
        lines = self._summing(unit, route, norm.sums[place] if norm else self.sums[unit])
        if norm:
            centred = write.standardised(norm.sums[place], norm.mean[place], norm.spread[place])
            worked = f"{write.number(norm.gain[place])}×{centred} + {write.factor(norm.shift[place])}"
            lines.append(Line("The sum, normalised", write.equated(worked, self.sums[unit])))
        name = graph.activations[unit]
        worked = f"{activation_symbol(name).plain}({write.number(self.sums[unit])})"
        if residual is not None:
            worked += f" + {write.factor(self.outputs[graph.first[residual] + place])}"
        lines.append(self._output_line(unit, self._equated(worked, self.outputs[unit], unit, name)))
        meaning = (
            f"A unit adds its bias to its weighted inputs, then applies σ(x) = {ACTIVATIONS[name].formula}."
        )
        meaning += f" Here a = {write.number(graph.leaks[unit])}." * bool(ACTIVATIONS[name].leak)
        meaning += _NORMALISES[graph.network.hidden[layer - 1].norm]
        meaning += " A residual adds the output r of the unit's counterpart." * (residual is not None)
        formulas = self.notation.hidden_formulas(layer == 1, bool(norm), residual is not None)
        links = [route.into[unit]] if unit in route.into else []
        known = self._known(self.outputs, 0, layer, route)
        return WorkedStage(f"Forward: layer {layer}", formulas, meaning, lines, unit, links, known)

    def _forward_output(self, route: Route) -> WorkedStage:
        function, names, write = self.setup.problem.output_function, self.notation, self._write
        unit, total = route.units[-1], write.number(self.sums[route.units[-1]])
        if function == "softmax":
            worked = f"exp({total})/{write.number(np.exp(self.sums[self.graph.units(self.last)]).sum())}"
            worked = write.equated(worked, self.outputs[unit])
            meaning = "An output is the exponential of its sum, divided by the total over all outputs."
        else:
            worked = f"{activation_symbol(function).plain}({total})"
            worked = (
                total if function == "identity" else self._equated(worked, self.outputs[unit], unit, function)
            )
            meaning = f"An output is a weighted sum, passed through g(x) = {ACTIVATIONS[function].formula}."
        lines = self._summing(unit, route, self.sums[unit])
        lines.append(self._output_line(unit, worked))
        formulas = (
            names.output_sums(self.last == 1),
            names.formulas["softmax" if function == "softmax" else "output"],
        )
        links = [route.into[unit]] if unit in route.into else []
        known = self._known(self.outputs, 0, self.last, route)
        return WorkedStage("Forward: outputs", formulas, meaning, lines, unit, links, known)

    def _loss(self, route: Route) -> WorkedStage:
        problem, names, write, unit = self.setup.problem, self.notation, self._write, route.units[-1]
        y, f = self.sample.targets[0], self.outputs[self.graph.units(self.last)]
        is_deviance = problem.loss.name == "cross_entropy" and problem.output_function == "softmax"
        kind = "deviance" if is_deviance else problem.loss.name
        pairs = list(zip(y, f, strict=True))
        terms = {
            "squared": [(f"({write.difference(a, b)})²", (a - b) ** 2) for a, b in pairs],
            "absolute": [(f"|{write.difference(a, b)}|", abs(a - b)) for a, b in pairs],
            "deviance": [(f"−ln({write.number(b)})", 0) for a, b in pairs if a],
            "cross_entropy": [
                (f"−ln({'' if a else '1 − '}{write.number(b)})", -np.log(b if a else 1 - b)) for a, b in pairs
            ],
        }[kind]
        count = len(terms) if len(terms) <= _MOST_LOSS_TERMS else _MOST_LOSS_TERMS - 1
        written = [text for text, _ in terms[:count]]
        if rest := terms[count:]:
            written.append(
                f"{write.number(sum(value for _, value in rest))} (from {len(rest):,} other outputs)"
            )
        worked = self._weighted(" + ".join(written).replace("+ −", "− "))
        target = write.number(y[unit - self.graph.first[-2]])
        lines = [
            Line(
                "The output, and its target",
                f"{self.letters.output(unit)} = {write.number(self.outputs[unit])},  y = {target}",
            ),
            Line("The loss of this row", f"{names.loss} = {write.equated(worked, self.loss)}"),
        ]
        meaning = f"The loss says how far the outputs {names.output} are from this row's targets y."
        if self.weight != 1:
            meaning += f" It is multiplied by the weight of the class, {write.number(self.weight)}."
        known = self._known(self.outputs, 0, self.last, route)
        return WorkedStage("The loss", (names.formulas[kind],), meaning, lines, unit, route.links, known)

    def _weighted(self, worked: str) -> str:
        return worked if self.weight == 1 else f"{self._write.number(self.weight)}×({worked})"

    def _output_delta(self, route: Route) -> WorkedStage:
        problem, write, unit = self.setup.problem, self._write, route.units[-1]
        y, f = self.sample.targets[0], self.outputs[self.graph.units(self.last)]
        loss, softmax = problem.loss, problem.output_function == "softmax"
        place = unit - self.graph.first[-2]
        worked = write.difference(f[place], y[place])
        if not loss.along_sums:
            worked = f"{'2×' if loss.smooth else 'sign'}({worked})"
            if softmax:
                worked = f"{write.number(f[place])}×({worked} − {write.factor(loss.slope(f, y) @ f)})"
            else:
                worked += f"×{write.factor(self.slopes[unit])}"
        worked = f"{self.letters.delta(unit)} = {write.equated(self._weighted(worked), self.errors[unit])}"
        lines = [Line(f"The delta of {self.letters.name(unit)}", worked)]
        meaning = f"An output's delta δ is how fast the loss changes with its sum {self.notation.output_sum}."
        formulas = (self.notation.output_error(loss.name, softmax),)
        known = self._known(self.errors, self.last, self.last, route)
        return WorkedStage("Backward: outputs", formulas, meaning, lines, unit, route.links[-1:], known, True)

    def _returning(self, unit: int, route: Route, residuals: list[int]) -> list[Line]:
        """What the route's link brings back to a unit, and what all do if there are others."""
        source, target, parameter = self.graph.links
        write, link, lines = self._write, route.out_of.get(unit), []
        out = np.flatnonzero(source == unit)
        if link is not None:
            out = np.r_[link, out[out != link]]
            product = write.product(self.parameters[parameter[link]], self.errors[target[link]])
            worked = f"{self.letters.weight(link)} × {self.letters.delta(target[link])} = {product}"
            lines.append(Line(f"The link {self.letters.link_name(link)} brings back", worked))
        if len(out) > len(lines) or residuals:
            worked = write.sum_of(self.parameters[parameter[out]], self.errors[target[out]])
            for later in residuals:
                counterpart = self.graph.number((later, self.graph.unit(unit)[1]))
                worked += f" + {write.factor(self._d_outputs[counterpart])}"
            lines.append(Line("All that comes back", write.equated(worked, self._d_outputs[unit])))
        return lines

    def _hidden_delta(self, layer: int, route: Route) -> WorkedStage:
        graph, write, unit = self.graph, self._write, route.units[layer]
        norm, kind, place = self._norm(layer), graph.network.hidden[layer - 1].norm, unit - graph.first[layer]
        residuals = [later for later, earlier in self.residuals.items() if earlier == layer]
        lines = self._returning(unit, route, residuals)
        slope = f"{activation_symbol(graph.activations[unit]).plain}′({write.number(self.sums[unit])})"
        slope = self._equated(slope, self.slopes[unit], unit, graph.activations[unit])
        lines.append(Line("The slope of the activation", slope))
        worked = f"{write.factor(self.slopes[unit])}×{write.factor(self._d_outputs[unit])}"
        if norm:
            worked = f"{write.factor(norm.gain[place])}×{worked}"
            if kind == "layer":
                gained = norm.gain * (self.slopes * self._d_outputs)[graph.units(layer)]
                along = (norm.normalised[place], np.mean(gained * norm.normalised))
                worked = f"({worked} − {write.factor(gained.mean())} − {'×'.join(map(write.factor, along))})"
            worked += f"/{write.number(norm.spread[place])}"
        worked = f"{self.letters.delta(unit)} = {write.equated(worked, self.errors[unit])}"
        lines.append(Line(f"The delta of {self.letters.name(unit)}", worked))
        formulas = self.notation.hidden_errors(layer == self.last - 1, kind, bool(residuals))
        meaning = (
            "A hidden unit's delta is its slope times the weighted deltas of all the units that it feeds."
        )
        meaning += " A residual returns its share r unweighted." * bool(residuals)
        meaning += " It then goes back through the normalisation." * bool(norm)
        links = [route.out_of[unit]] if unit in route.out_of else []
        known = self._known(self.errors, layer, self.last, route)
        return WorkedStage(f"Backward: layer {layer}", formulas, meaning, lines, unit, links, known, True)

    def _stepping(self, letter: str, parameter: int) -> list[Line]:
        """The change of a weight, and its new value."""
        write, weight, gradient = self._write, self.parameters[parameter], self.gradient[parameter]
        if parameter not in self.graph.free:
            return [Line("This weight is frozen", f"{letter} = {write.number(weight)}")]
        return [
            Line("Change = −rate × gradient", f"Δ{letter} = {write.product(-self.rate, gradient)}"),
            Line("The new weight", f"{letter} ← {write.changed(weight, -self.rate * gradient)}"),
        ]

    def _update(self, route: Route) -> WorkedStage:
        source, target, shared = self.graph.links
        names, write, link = self.notation, self._write, route.link
        parameter, unit, loss = int(shared[link]), int(target[link]), names.loss
        sharing = np.flatnonzero(shared == parameter)
        sharing = np.r_[link, sharing[sharing != link]]
        gradient, check = self.gradient[parameter], self.check(parameter)
        worked = write.sum_of(self.errors[target[sharing]], self.link_inputs[sharing])
        worked = write.equated(worked, gradient)
        caption = f"Gradient = delta × input, over the {len(sharing):,} links that share this weight"
        if len(sharing) == 1:
            caption = "Gradient = delta × input"
            worked = f"{self.letters.delta(unit)} × {self.letters.output(source[link])} = {worked}"
        w = self.letters.weight(link)
        gap = Arithmetic(1).number(abs(gradient - check.estimate))
        lines = [
            Line(caption, f"∂{loss}/∂{w} = {worked}"),
            Line(
                f"A check by nudging {w}, which differs by {gap}",
                f"[{loss}({w}+ε) − {loss}({w}−ε)]/2ε = {write.number(check.estimate)}",
            ),
            *self._stepping(w, parameter),
        ]
        after = self.loss_at(self.updated)
        long = write.showing(self.loss, after - self.loss)
        meaning = (
            f"With every weight updated at the rate γ = {write.number(self.rate)}, this row's loss goes from "
            f"{long.number(self.loss)} to {long.number(after)}."
        )
        formulas = names.update(self.graph.unit(unit)[0] == self.last, int(source[link]) < self.graph.inputs)
        known = self._known(self.errors, 1, self.last, route)
        return WorkedStage("The update", formulas, meaning, lines, unit, [link], known, True)
