"""How the walk-through of backpropagation writes its numbers and formulas."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

MOST_TERMS = 16
DIGITS = 5

NotationName = Literal["esl", "matrix"]


@dataclass(frozen=True)
class Notation:
    """The first letters are plain text. The weights and biases are LaTeX, of a link from i to o."""

    label: str
    input: str
    hidden_sum: str
    hidden: str
    hidden_error: str
    output_sum: str
    output: str
    loss: str
    weights: tuple[str, str]
    biases: tuple[str, str]
    """Into a hidden unit, and into an output."""

    @property
    def _f(self) -> str:
        return self.output.replace("ŷ", r"\hat{y}")

    @property
    def _s(self) -> str:
        return self.hidden_error.replace("δ", r"\delta")

    def _weight(self, into_output: bool, source: str, target: str) -> str:
        return self.weights[into_output].format(i=source, o=target)

    def _sum(self, into_output: bool, first: bool, source: str, target: str) -> str:
        bias, fed = self.biases[into_output].format(o=target), self.input if first else self.hidden
        return rf"{bias} + \Sigma_{source} {self._weight(into_output, source, target)} {fed}_{source}"

    @cached_property
    def formulas(self) -> dict[str, str]:
        """Those that do not depend on the layer."""
        f, t, r = self._f, self.output_sum, self.loss
        into_output, into_hidden = self._weight(True, "m", "k"), self._weight(False, "j", "m")
        return {
            "inputs": rf"{self.input}_j = ({'v' if self.input == 'x' else 'x'}_j - m_j) \, / \, d_j",
            "softmax": rf"{f}_k = e^{{{t}_k}} / \Sigma_l e^{{{t}_l}}",
            "output": f"{f}_k = g({t}_k)",
            "squared": rf"{r} = \Sigma_k (y_k - {f}_k)^2",
            "absolute": rf"{r} = \Sigma_k |y_k - {f}_k|",
            "deviance": rf"{r} = -\Sigma_k y_k \ln {f}_k",
            "cross_entropy": rf"{r} = -\Sigma_k [\, y_k \ln {f}_k + (1 - y_k) \ln(1 - {f}_k) \,]",
            "gradients": rf"\partial {r} / \partial {into_output} = \delta_k {self.hidden}_m, \;\; "
            rf"\partial {r} / \partial {into_hidden} = {self._s}_m {self.input}_j",
            "update": rf"w \leftarrow w - \gamma \, \partial {r} / \partial w",
        }

    def hidden_formulas(self, first: bool, normalises: bool, residual: bool) -> tuple[str, ...]:
        total, added, a = self._sum(False, first, "j", "m"), " + r_m" * residual, self.hidden_sum
        if not normalises:
            return (rf"{self.hidden}_m = \sigma({total}){added}",)
        normalised = rf"\gamma_m ({a}_m - \mu) / d + \beta_m"
        return f"{a}_m = {total}", rf"{self.hidden}_m = \sigma({normalised}){added}"

    def output_sums(self, first: bool) -> str:
        return f"{self.output_sum}_k = {self._sum(True, first, 'm', 'k')}"

    def output_error(self, loss: str, softmax: bool) -> str:
        f, t = self._f, self.output_sum
        slope = {"squared": f"2({f}_k - y_k)", "absolute": rf"\mathrm{{sign}}({f}_k - y_k)"}.get(loss)
        formula = f"{f}_k - y_k" if slope is None else rf"{slope} \, g'({t}_k)"
        if slope and softmax:
            formula = rf"{f}_k (r_k - \Sigma_l r_l {f}_l), \quad r_k = {slope}"
        return rf"\delta_k = \partial {self.loss} / \partial {t}_k = {formula}"

    def hidden_errors(self, feeds_outputs: bool, norm: str, returning: bool) -> tuple[str, ...]:
        later = r"\delta" if feeds_outputs else self._s
        total = rf"\Sigma_k {self._weight(feeds_outputs, 'm', 'k')} {later}_k"
        back = rf"\sigma'(\mathrm{{sum}}_m) \, {f'({total} + r_m)' if returning else total}"
        if norm == "none":
            return (f"{self._s}_m = {back}",)
        centred = r"(e_m - \bar{e} - \hat{x}_m \, \mathrm{mean}(e \hat{x}))" if norm == "layer" else "e_m"
        return rf"e_m = \gamma_m \, {back}", f"{self._s}_m = {centred} / d"


NOTATIONS: dict[str, Notation] = {
    "esl": Notation(
        "α, β, s", "X", "A", "Z", "s", "T", "f", "R",
        (r"\alpha_{{{i}{o}}}", r"\beta_{{{i}{o}}}"), (r"\alpha_{{0{o}}}", r"\beta_{{0{o}}}"),
    ),
    "matrix": Notation("W, b, δ", "x", "z", "a", "δ", "z", "ŷ", "L", ("W_{{{o}{i}}}",) * 2, ("b_{o}",) * 2),
}  # fmt: skip


def number(value: float, digits: int = DIGITS) -> str:
    return f"{value + 0.0:.{digits}g}".replace("-", "−")


def factor(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)


def sum_of(weights: np.ndarray, values: np.ndarray, first: float | None = None) -> str:
    """Such as "0.1 + 0.5×2 − 1.2×(−3)". A long sum ends with the total of the terms that are left out."""
    terms = [] if first is None else [(first, number(abs(first)))]
    pairs = zip(weights[:MOST_TERMS].tolist(), values[:MOST_TERMS].tolist(), strict=True)
    terms += [(weight, f"{number(abs(weight))}×{factor(value)}") for weight, value in pairs]
    if len(weights) > MOST_TERMS:
        rest = float(weights[MOST_TERMS:] @ values[MOST_TERMS:])
        terms.append((rest, f"{number(abs(rest))} [{len(weights) - MOST_TERMS:,} more terms]"))
    text = "".join(f" {'−' if sign < 0 else '+'} {term}" for sign, term in terms)
    return text.removeprefix(" + ").replace(" − ", "−", text.startswith(" − ")) or "0"
