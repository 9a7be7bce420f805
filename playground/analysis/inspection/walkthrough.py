"""Backpropagation for one observation, stage by stage, in ESL's notation and with the kernel's numbers."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from playground.network.activations import ACTIVATIONS
from playground.network.graph import BIAS, BORDER

if TYPE_CHECKING:
    from playground.training.setup import Setup

MOST_LINES = 24
MOST_TERMS = 16
DIGITS = 5
DEFAULT_RATE = 0.1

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


def number(value: float, digits: int = DIGITS) -> str:
    return f"{value + 0.0:.{digits}g}".replace("-", "−")


def _factor(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)


def _sum_of(weights: np.ndarray, values: np.ndarray, first: float | None = None) -> str:
    """Such as "0.1 + 0.5×2 − 1.2×(−3)". A long sum ends with the total of the terms that are left out."""
    terms = [] if first is None else [(first, number(abs(first)))]
    pairs = zip(weights[:MOST_TERMS].tolist(), values[:MOST_TERMS].tolist(), strict=True)
    terms += [(weight, f"{number(abs(weight))}×{_factor(value)}") for weight, value in pairs]
    if len(weights) > MOST_TERMS:
        rest = float(weights[MOST_TERMS:] @ values[MOST_TERMS:])
        terms.append((rest, f"{number(abs(rest))} [{len(weights) - MOST_TERMS:,} more terms]"))
    text = "".join(f" {'−' if sign < 0 else '+'} {term}" for sign, term in terms)
    return text.removeprefix(" + ").replace(" − ", "−", text.startswith(" − ")) or "0"


class Walkthrough:
    """R is the loss of this one observation, without penalty or dropout."""

    def __init__(self, setup: Setup, parameters: np.ndarray, row: int) -> None:
        self.setup, self.parameters, self.row = setup, parameters, row
        self.graph, self.last = setup.problem.graph, len(setup.problem.graph.sizes) - 1
        self.sample = setup.sample(np.array([row]))
        trace = setup.plain_layout.trace(parameters, *self.sample)
        assert trace.errors is not None
        self.outputs, self.sums = trace.outputs[:, 0], trace.sums[:, 0]
        self.slopes, self.errors = trace.slopes[:, 0], trace.errors[:, 0]
        self.rate: float = getattr(setup.problem.experiment.method, "learning_rate", DEFAULT_RATE)

    def __len__(self) -> int:
        return 2 * self.last + 3

    @cached_property
    def loss(self) -> float:
        return self.loss_at(self.parameters)

    def loss_at(self, parameters: np.ndarray) -> float:
        return float(self.setup.plain_layout.sweep(parameters[None], *self.sample).totals[0, 0])

    @cached_property
    def link_inputs(self) -> np.ndarray:
        source = self.graph.links.source
        return np.select([source == BIAS, source == BORDER], [1.0, -1.0], self.outputs[source.clip(0)])

    @cached_property
    def gradient(self) -> np.ndarray:
        """Error × input, summed over the links that share a parameter."""
        _, target, parameter = self.graph.links
        return np.bincount(parameter, self.errors[target] * self.link_inputs)

    @cached_property
    def updated(self) -> np.ndarray:
        parameters = self.parameters.copy()
        parameters[self.graph.free] -= self.rate * self.gradient[self.graph.free]
        return parameters

    def symbol(self, unit: int, error: bool = False) -> str:
        if unit < 0:
            return "1" if unit == BIAS else "edge"
        layer = int(self.graph.layer_of(np.array(unit)))
        place = str(unit - self.graph.first[layer] + 1).translate(_BELOW)
        if layer in (0, self.last):
            return ("X" if layer == 0 else "δ" if error else "f") + place
        return (
            ("s" if error else "Z") + place + (f"⁽{str(layer).translate(_ABOVE)}⁾" if self.last > 2 else "")
        )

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
        names = f"{self.symbol(target[links[0]], error=True)} × {self.symbol(source[links[0]])}"
        names = names if len(links) == 1 else f"Σ over the {len(links)} links that share it"
        worked = _sum_of(self.errors[target[links]], self.link_inputs[links])
        lines = (
            f"∂R/∂w = error × input = {names} = {worked} = {number(gradient, 8)}",
            f"[R(w + h) − R(w − h)] / 2h = {number(estimate, 8)} for h = {number(step, 2)}. "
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
            worked = f"({number(value * spread + centre)} − {_factor(centre)}) / {number(spread)} = "
            lines.append(
                f"{self.symbol(unit)} = {worked if (centre, spread) != (0, 1) else ''}{number(value)}"
            )
        meaning = "The observation's values are scaled by the centre m and spread d of the training rows."
        formula = r"X_j = (x_j - m_j) \, / \, d_j"
        known = self._known(self.outputs, 0, 0)
        return WorkedStage(
            "The inputs", (formula,), meaning, self._finish(lines, 0), 0, np.empty(0, int), known
        )

    def _weighted_sum(self, unit: int) -> str:
        source, target, parameter = self.graph.links
        into, bias = (
            np.flatnonzero((target == unit) & ((source == BIAS) == wanted)) for wanted in (False, True)
        )
        return _sum_of(
            self.parameters[parameter[into]], self.link_inputs[into], self.parameters[parameter[bias[0]]]
        )

    def _forward(self, layer: int) -> WorkedStage:
        graph, function = self.graph, self.setup.problem.output_function
        units, lines = self._listed(layer), []
        links = np.flatnonzero(graph.layer_of(graph.links.target) == layer)
        known, before = self._known(self.outputs, 0, layer), "X" if layer == 1 else "Z"
        if layer < self.last:
            settings = graph.network.hidden[layer - 1]
            activation = ACTIVATIONS[settings.activation]
            for unit in units:
                result = f"σ({number(self.sums[unit])}) = {number(self.outputs[unit])}"
                lines.append(f"{self.symbol(unit)} = σ({self._weighted_sum(unit)}) = {result}")
            meaning = (
                f"Each unit adds its bias to its weighted inputs, then applies σ(x) = {activation.formula}"
            )
            meaning += f", with a = {number(settings.a)}." if activation.leak else "."
            formulas: tuple[str, ...] = (rf"Z_m = \sigma(\alpha_{{0m}} + \Sigma_j \alpha_{{jm}} {before}_j)",)
            return WorkedStage(
                f"Forward: layer {layer}", formulas, meaning, self._finish(lines, layer), layer, links, known
            )
        for unit in units:
            lines.append(f"T{self.symbol(unit)[1:]} = {self._weighted_sum(unit)} = {number(self.sums[unit])}")
        for unit in units:
            worked = f"g({number(self.sums[unit])})"
            if function == "softmax":
                worked = (
                    f"exp({number(self.sums[unit])}) / {number(np.exp(self.sums[graph.units(layer)]).sum())}"
                )
            lines.append(f"{self.symbol(unit)} = {worked} = {number(self.outputs[unit])}")
        formulas = (
            rf"T_k = \beta_{{0k}} + \Sigma_m \beta_{{mk}} {before}_m",
            r"f_k = e^{T_k} / \Sigma_l e^{T_l}" if function == "softmax" else "f_k = g(T_k)",
        )
        g = "softmax" if function == "softmax" else f"g(x) = {ACTIVATIONS[function].formula}"
        meaning = f"The outputs are weighted sums T, passed through {g}."
        return WorkedStage(
            "Forward: outputs", formulas, meaning, self._finish(lines, layer), layer, links, known
        )

    def _loss(self) -> WorkedStage:
        problem, y, f = self.setup.problem, self.sample.targets[0], self.outputs[self.graph.units(self.last)]
        pairs = list(zip(y.tolist(), f.tolist(), strict=True))[:MOST_LINES]
        if problem.loss == "squared":
            formula, terms = (
                r"R = \Sigma_k (y_k - f_k)^2",
                [f"({number(a)} − {_factor(b)})²" for a, b in pairs],
            )
        elif problem.loss == "absolute":
            formula, terms = r"R = \Sigma_k |y_k - f_k|", [f"|{number(a)} − {_factor(b)}|" for a, b in pairs]
        elif problem.output_function == "softmax":
            formula, terms = r"R = -\Sigma_k y_k \ln f_k", [f"−ln({number(b)})" for a, b in pairs if a]
        else:
            formula = r"R = -\Sigma_k [\, y_k \ln f_k + (1 - y_k) \ln(1 - f_k) \,]"
            terms = [f"−ln({'' if a else '1 − '}{number(b)})" for a, b in pairs]
        worked = " + ".join(terms + ["…"] * (len(y) > MOST_LINES)).replace("+ −", "− ")
        lines = (f"y = ({', '.join(number(a) for a, _ in pairs)})", f"R = {worked} = {number(self.loss)}")
        meaning = "The loss says how far the outputs f are from this observation's targets y."
        known = self._known(self.outputs, 0, self.last)
        return WorkedStage("The loss", (formula,), meaning, lines, self.last, np.empty(0, int), known)

    def _output_errors(self) -> WorkedStage:
        problem, units = self.setup.problem, self.graph.units(self.last)
        y, f, lines = self.sample.targets[0], self.outputs[units], []
        squared = problem.loss == "squared"
        d_loss, d_loss_formula = (
            (2 * (f - y), "2(f_k - y_k)") if squared else (np.sign(f - y), r"\mathrm{sign}(f_k - y_k)")
        )
        formula = rf"{d_loss_formula} \, g'(T_k)"
        if problem.loss == "cross_entropy":
            formula = "f_k - y_k"
        elif problem.output_function == "softmax":
            formula = rf"f_k (r_k - \Sigma_l r_l f_l), \quad r_k = {d_loss_formula}"
        for unit in self._listed(self.last):
            k = unit - units.start
            worked = f"{number(f[k])} − {_factor(y[k])}"
            if problem.loss != "cross_entropy":
                worked = f"{'2×' if squared else 'sign'}({worked})"
                if problem.output_function == "softmax":
                    worked = f"{number(f[k])}×({worked} − {_factor(d_loss @ f)})"
                else:
                    worked += f"×{_factor(self.slopes[unit])}"
            lines.append(f"{self.symbol(unit, error=True)} = {worked} = {number(self.errors[unit])}")
        meaning = "An output's error δ is how fast the loss changes with its sum T."
        formulas = (rf"\delta_k = \partial R / \partial T_k = {formula}",)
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
        lines = []
        for unit in self._listed(layer):
            out = source == unit
            worked = _sum_of(self.parameters[parameter[out]], self.errors[target[out]])
            lines.append(
                f"{self.symbol(unit, error=True)} = {number(self.slopes[unit])}×({worked}) = "
                f"{number(self.errors[unit])}"
            )
        later = r"\beta_{mk} \delta_k" if layer == self.last - 1 else r"\alpha_{mk} s_k"
        formula = rf"s_m = \sigma'(\mathrm{{sum}}_m) \, \Sigma_k {later}"
        meaning = (
            "A hidden unit's error s is its slope times the weighted errors of all the units that it feeds."
        )
        links, known = (
            np.flatnonzero(self.graph.layer_of(source) == layer),
            self._known(self.errors, layer, self.last),
        )
        return WorkedStage(
            f"Backward: layer {layer}", (formula,), meaning, self._finish(lines, layer), layer, links, known
        )

    def _update(self) -> WorkedStage:
        source, target, _ = self.graph.parameter_links
        free = self.graph.free
        mine = (target[free] == self._focus) | (source[free] == self._focus)
        lines = [f"This takes R from {number(self.loss)} to {number(self.loss_at(self.updated))}."]
        for parameter in np.concatenate([free[mine], free[~mine]])[: 2 * MOST_LINES].tolist():
            to = self.symbol(target[parameter]).replace("f", "T")
            name = (
                f"bias of {to}" if source[parameter] == BIAS else f"{self.symbol(source[parameter])} → {to}"
            )
            step = f"{number(self.rate)}×{_factor(self.gradient[parameter])}"
            worked = f"{number(self.parameters[parameter])} − {step}"
            lines.append(f"{name}:  {worked} = {number(self.updated[parameter])}")
        if len(free) > 2 * MOST_LINES:
            lines.append(f"… and {len(free) - 2 * MOST_LINES:,} more. Click a unit to see its own first.")
        formulas = (
            r"\partial R / \partial \beta_{mk} = \delta_k Z_m, \;\; "
            r"\partial R / \partial \alpha_{jm} = s_m X_j",
            r"w \leftarrow w - \gamma \, \partial R / \partial w",
        )
        meaning = (
            "A link's gradient is the error at its end times the input at its start. This is plain gradient "
            f"descent on the one observation, with γ = {number(self.rate)}."
        )
        known = self._known(self.errors, 1, self.last)
        return WorkedStage("The update", formulas, meaning, tuple(lines), None, np.empty(0, int), known)
