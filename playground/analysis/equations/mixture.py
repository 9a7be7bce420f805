"""The equations that make a prediction of the outputs of a mixture of several normals."""

from playground.analysis.equations.symbols import Symbols, activation_symbol
from playground.analysis.equations.typography import (
    Equation,
    enclosed,
    equation,
    hat,
    letter,
    listed,
    number,
    signed_sum,
)
from playground.analysis.flow import Flow
from playground.network.mixtures import Mixture


def mixture_lines(symbols: Symbols, flow: Flow | None, digits: int) -> list[Equation]:
    """The mean and the components' weights. Other networks have no such lines."""
    if not symbols.shares:
        return []
    first = symbols.problem.graph.first[-2]
    outputs = symbols.units[first:]
    mean = [signed_sum(share + mu for share, mu in zip(symbols.shares, outputs[0::3], strict=True))]
    shares = [enclosed(activation_symbol("softmax"), listed(outputs[2::3]), "")]
    if flow:
        mixture = Mixture.of(flow.sums[first:])
        mean.append([number(symbols.endings[0].value(float(mixture.mean)), digits)])
        shares.append(listed([number(weight, digits) for weight in mixture.weights.tolist()]))
    *others, last = listed(symbols.shares)
    return [equation(hat(letter("y")), *mean), Equation([*others, *equation(last, *shares).parts])]
