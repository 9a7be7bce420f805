"""Backpropagation for one observation, written out stage by stage in either notation."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from playground.analysis.inspection.notation import NOTATIONS, NotationName, factor, number, sum_of
from playground.analysis.inspection.one_row import OneRowPass
from playground.network.activations import ACTIVATIONS
from playground.network.graph import BIAS, GAIN, SHIFT
from playground.network.losses import LOSSES

if TYPE_CHECKING:
    from playground.training.setup import Setup

MOST_LINES = 24

_BELOW = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_ABOVE = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, eq=False)
class WorkedStage:
    title: str
    formulas: tuple[str, ...]
    """LaTeX."""
    meaning: str
    lines: tuple[str, ...]
    """The formula with the numbers put in."""
    layer: int | None
    """The units that are worked out."""
    links: np.ndarray
    """The places in `graph.links` of the links that are used."""
    known: dict[int, float]
    """By unit number: its output, or on the way back its error."""


class LinkCheck(NamedTuple):
    gradient: float
    estimate: float
    """By central differences."""
    lines: tuple[str, ...]


class Walkthrough(OneRowPass):
    def __init__(
        self, setup: Setup, parameters: np.ndarray, row: int, notation: NotationName = "esl"
    ) -> None:
        super().__init__(setup, parameters, row)
        self.notation = NOTATIONS[notation]

    def __len__(self) -> int:
        return 2 * self.last + 3

    def symbol(self, unit: int, error: bool = False) -> str:
        if unit < 0:
            return "1" if unit == BIAS else "edge"
        layer = int(self.graph.layer_of(np.array(unit)))
        place = str(unit - self.graph.first[layer] + 1).translate(_BELOW)
        names = self.notation
        if layer == 0:
            return names.input + place
        letter = names.hidden_error if error else names.hidden
        if layer == self.last:
            letter = "δ" if error else names.output
            if not error or names.hidden_error != "δ":
                return letter + place
        numbered = self.last > 2 or (error and names.hidden_error == "δ")
        return letter + place + (f"⁽{str(layer).translate(_ABOVE)}⁾" if numbered else "")

    def _sum_symbol(self, unit: int) -> str:
        layer = int(self.graph.layer_of(np.array(unit)))
        letter = self.notation.output_sum if layer == self.last else self.notation.hidden_sum
        return letter + self.symbol(unit)[1:]

    def stage(self, index: int, focus: int | None = None) -> WorkedStage:
        """In a layer too wide to list, the unit `focus` is sure to be among those that are."""
        self._focus = focus
        with np.errstate(all="ignore"):
            if index == 0:
                return self._inputs()
            if index <= self.last:
                return self._forward(index)
            if index == self.last + 1:
                return self._loss()
            if index == self.last + 2:
                return self._output_errors()
            return self._update() if index == len(self) - 1 else self._hidden_errors(len(self) - 1 - index)

    def check(self, parameter: int) -> LinkCheck:
        source, target, shared = self.graph.links
        links = np.flatnonzero(shared == parameter)
        step = 1e-5 * max(1, abs(self.parameters[parameter]))
        nudge = np.where(np.arange(len(self.parameters)) == parameter, step, 0)
        estimate = (self.loss_at(self.parameters + nudge) - self.loss_at(self.parameters - nudge)) / (
            2 * step
        )
        gradient = float(self.gradient[parameter])
        loss, derivation = self.notation.loss, ""
        if len(links):
            names = f"{self.symbol(target[links[0]], error=True)} × {self.symbol(source[links[0]])}"
            names = names if len(links) == 1 else f"Σ over the {len(links)} links that share it"
            derivation = (
                f"delta × input = {names} = {sum_of(self.errors[target[links]], self.link_inputs[links])} = "
            )
        lines = (
            f"∂{loss}/∂w = {derivation}{number(gradient, 8)}",
            f"[{loss}(w + h) − {loss}(w − h)] / 2h = {number(estimate, 8)} for h = {number(step, 2)}. "
            f"They differ by {number(abs(gradient - estimate), 1)}.",
        )
        return LinkCheck(gradient, estimate, lines)

    def _listed(self, layer: int) -> list[int]:
        units = range(self.graph.first[layer], self.graph.first[layer + 1])
        listed = list(units[:MOST_LINES])
        return [self._focus, *listed[:-1]] if self._focus in units[MOST_LINES:] else listed  # type: ignore[list-item]

    def _finish(self, lines: list[str], layer: int) -> tuple[str, ...]:
        more = self.graph.sizes[layer] - MOST_LINES
        return (*lines, *([f"… and {more:,} more units. Click one to see it here."] if more > 0 else []))

    def _known(self, values: np.ndarray, first: int, last: int) -> dict[int, float]:
        start, end = self.graph.first[[first, last + 1]].tolist()
        return dict(enumerate(values[start:end].tolist(), start))

    def _inputs(self) -> WorkedStage:
        scaling, lines = self.setup.scaling, []
        for unit in self._listed(0):
            value, centre, spread = self.outputs[unit], scaling.centre[unit], scaling.spread[unit]
            worked = f"({number(value * spread + centre)} − {factor(centre)}) / {number(spread)} = "
            lines.append(
                f"{self.symbol(unit)} = {worked if (centre, spread) != (0, 1) else ''}{number(value)}"
            )
        meaning = "The observation's values are scaled by the centre m and spread d of the training rows."
        formula = self.notation.formulas["inputs"]
        known = self._known(self.outputs, 0, 0)
        return WorkedStage(
            "The inputs", (formula,), meaning, self._finish(lines, 0), 0, np.empty(0, int), known
        )

    def _weighted_sum(self, unit: int) -> str:
        source, target, parameter = self.graph.links
        into, bias = (
            np.flatnonzero((target == unit) & ((source == BIAS) == wanted)) for wanted in (False, True)
        )
        return sum_of(
            self.parameters[parameter[into]], self.link_inputs[into], self.parameters[parameter[bias[0]]]
        )

    def _forward_hidden(self, layer: int) -> tuple[tuple[str, ...], str, list[str]]:
        """The formulas, their meaning and the worked lines."""
        settings, norm, first = (
            self.graph.network.hidden[layer - 1],
            self._norm(layer),
            self.graph.first[layer],
        )
        activation, source, lines = ACTIVATIONS[settings.activation], self.residuals.get(layer), []
        if norm:
            lines = [
                f"{self._sum_symbol(unit)} = {self._weighted_sum(unit)} = {number(norm.sums[unit - first])}"
                for unit in self._listed(layer)
            ]
        for unit in self._listed(layer):
            k, added = unit - first, ""
            inner = self._weighted_sum(unit)
            if norm:
                centred = f"({number(norm.sums[k])} − {factor(norm.mean[k])})/{number(norm.spread[k])}"
                inner = f"{number(norm.gain[k])}×{centred} + {factor(norm.shift[k])}"
            if source is not None:
                added = f" + {factor(self.outputs[self.graph.first[source] + k])}"
            result = f"σ({number(self.sums[unit])}){added} = {number(self.outputs[unit])}"
            lines.append(f"{self.symbol(unit)} = σ({inner}){added} = {result}")
        over = {
            "none": "",
            "layer": "normalises that over the layer, ",
            "batch": "normalises that by its running mean and variance, ",
        }
        meaning = f"Each unit adds its bias to its weighted inputs, {over[settings.norm]}"
        meaning += f"then applies σ(x) = {activation.formula}"
        meaning += f", with a = {number(settings.a)}." if activation.leak else "."
        if source is not None:
            meaning += (
                f" The residual adds its counterpart in {f'layer {source}' if source else 'the inputs'}."
            )
        return self.notation.hidden_formulas(layer == 1, bool(norm), source is not None), meaning, lines

    def _forward(self, layer: int) -> WorkedStage:
        graph, function, names = self.graph, self.setup.problem.output_function, self.notation
        units, lines = self._listed(layer), list[str]()
        links = np.flatnonzero(graph.layer_of(graph.links.target) == layer)
        known = self._known(self.outputs, 0, layer)
        if layer < self.last:
            formulas, meaning, lines = self._forward_hidden(layer)
            return WorkedStage(
                f"Forward: layer {layer}", formulas, meaning, self._finish(lines, layer), layer, links, known
            )
        for unit in units:
            lines.append(f"{self._sum_symbol(unit)} = {self._weighted_sum(unit)} = {number(self.sums[unit])}")
        for unit in units:
            worked = f"g({number(self.sums[unit])})"
            if function == "softmax":
                worked = (
                    f"exp({number(self.sums[unit])}) / {number(np.exp(self.sums[graph.units(layer)]).sum())}"
                )
            lines.append(f"{self.symbol(unit)} = {worked} = {number(self.outputs[unit])}")
        formulas = (
            names.output_sums(layer == 1),
            names.formulas["softmax" if function == "softmax" else "output"],
        )
        g = "softmax" if function == "softmax" else f"g(x) = {ACTIVATIONS[function].formula}"
        meaning = f"The outputs are weighted sums {names.output_sum}, passed through {g}."
        return WorkedStage(
            "Forward: outputs", formulas, meaning, self._finish(lines, layer), layer, links, known
        )

    def _loss(self) -> WorkedStage:
        problem, y, f = self.setup.problem, self.sample.targets[0], self.outputs[self.graph.units(self.last)]
        pairs, names = list(zip(y.tolist(), f.tolist(), strict=True))[:MOST_LINES], self.notation
        kind = (
            "deviance"
            if LOSSES[problem.loss].needs_probabilities and problem.output_function == "softmax"
            else problem.loss
        )
        terms = {
            "squared": [f"({number(a)} − {factor(b)})²" for a, b in pairs],
            "absolute": [f"|{number(a)} − {factor(b)}|" for a, b in pairs],
            "deviance": [f"−ln({number(b)})" for a, b in pairs if a],
            "cross_entropy": [f"−ln({'' if a else '1 − '}{number(b)})" for a, b in pairs],
        }[kind]
        worked = self._weighted(" + ".join(terms + ["…"] * (len(y) > MOST_LINES)).replace("+ −", "− "))
        lines = (
            f"y = ({', '.join(number(a) for a, _ in pairs)})",
            f"{names.loss} = {worked} = {number(self.loss)}",
        )
        formula = names.formulas[kind]
        meaning = f"The loss says how far the outputs {names.output} are from this observation's targets y."
        if self.weight != 1:
            meaning += f" It is multiplied by the weight of the class, {number(self.weight)}."
        known = self._known(self.outputs, 0, self.last)
        return WorkedStage("The loss", (formula,), meaning, lines, self.last, np.empty(0, int), known)

    def _weighted(self, worked: str) -> str:
        return worked if self.weight == 1 else f"{number(self.weight)}×({worked})"

    def _output_errors(self) -> WorkedStage:
        problem, units = self.setup.problem, self.graph.units(self.last)
        y, f, lines = self.sample.targets[0], self.outputs[units], []
        loss, softmax = LOSSES[problem.loss], problem.output_function == "softmax"
        for unit in self._listed(self.last):
            k = unit - units.start
            worked = f"{number(f[k])} − {factor(y[k])}"
            if loss.slope:
                worked = f"{'2×' if loss.smooth else 'sign'}({worked})"
                if softmax:
                    worked = f"{number(f[k])}×({worked} − {factor(loss.slope(f, y) @ f)})"
                else:
                    worked += f"×{factor(self.slopes[unit])}"
            lines.append(
                f"{self.symbol(unit, error=True)} = {self._weighted(worked)} = {number(self.errors[unit])}"
            )
        meaning = f"An output's delta δ is how fast the loss changes with its sum {self.notation.output_sum}."
        formulas = (self.notation.output_error(problem.loss, softmax),)
        known = self._known(self.errors, self.last, self.last)
        return WorkedStage(
            "Backward: outputs",
            formulas,
            meaning,
            self._finish(lines, self.last),
            self.last,
            np.empty(0, int),
            known,
        )

    def _hidden_errors(self, layer: int) -> WorkedStage:
        source, target, parameter = self.graph.links
        norm, first, lines = self._norm(layer), self.graph.first[layer], []
        returning = [later for later, earlier in self.residuals.items() if earlier == layer]
        through = (self.slopes * self._d_outputs)[self.graph.units(layer)]
        for unit in self._listed(layer):
            out, k = source == unit, unit - first
            worked = sum_of(self.parameters[parameter[out]], self.errors[target[out]])
            worked += "".join(
                f" + {factor(self._d_outputs[self.graph.first[later] + k])}" for later in returning
            )
            worked = f"{number(self.slopes[unit])}×({worked})"
            if norm:
                worked, gained = f"{factor(norm.gain[k])}×{worked}", norm.gain * through
                if self.graph.network.hidden[layer - 1].norm == "layer":
                    along = f"{factor(norm.normalised[k])}×{factor(np.mean(gained * norm.normalised))}"
                    worked = f"({worked} − {factor(gained.mean())} − {along})"
                worked += f"/{number(norm.spread[k])}"
            lines.append(f"{self.symbol(unit, error=True)} = {worked} = {number(self.errors[unit])}")
        kind = self.graph.network.hidden[layer - 1].norm
        formulas = self.notation.hidden_errors(layer == self.last - 1, kind, bool(returning))
        meaning = (
            f"A hidden unit's delta {self.notation.hidden_error} is its slope times the weighted deltas of "
            "all the units that it feeds."
        )
        meaning += " A residual returns its share r unweighted." * bool(returning)
        meaning += " It then goes back through the normalisation." * bool(norm)
        links, known = (
            np.flatnonzero(self.graph.layer_of(source) == layer),
            self._known(self.errors, layer, self.last),
        )
        return WorkedStage(
            f"Backward: layer {layer}", formulas, meaning, self._finish(lines, layer), layer, links, known
        )

    def _update(self) -> WorkedStage:
        source, target, _ = self.graph.parameter_links
        free, names = self.graph.free[~self.graph.is_statistic[self.graph.free]], self.notation
        mine = (target[free] == self._focus) | (source[free] == self._focus)
        lines = [f"This takes {names.loss} from {number(self.loss)} to {number(self.loss_at(self.updated))}."]
        for parameter in np.concatenate([free[mine], free[~mine]])[: 2 * MOST_LINES].tolist():
            unit, origin = target[parameter], source[parameter]
            to = self._sum_symbol(unit) if unit >= self.graph.first[-2] else self.symbol(unit)
            own = {BIAS: "bias", GAIN: "gain", SHIFT: "shift"}.get(origin)
            name = f"{own} of {to}" if own else f"{self.symbol(origin)} → {to}"
            step = f"{number(self.rate)}×{factor(self.gradient[parameter])}"
            worked = f"{number(self.parameters[parameter])} − {step}"
            lines.append(f"{name}:  {worked} = {number(self.updated[parameter])}")
        if len(free) > 2 * MOST_LINES:
            lines.append(f"… and {len(free) - 2 * MOST_LINES:,} more. Click a unit to see its own first.")
        formulas = (names.formulas["gradients"], names.formulas["update"])
        meaning = (
            "A link's gradient is the delta at its end times the input at its start. This is plain gradient "
            f"descent on the one observation, with γ = {number(self.rate)}."
        )
        known = self._known(self.errors, 1, self.last)
        return WorkedStage("The update", formulas, meaning, tuple(lines), None, np.empty(0, int), known)
