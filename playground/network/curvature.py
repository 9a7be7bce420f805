"""Second derivatives of the objective, as matrices over the free parameters.

All three come from differentiating backpropagation along every parameter at once. Going forward gives
∇T for each unit's sum T. Going back gives ∇s for each unit's error s, and a link's row of the matrix is
the sum over the observations of its input times ∇s. That is about the work of one gradient for each free
parameter, so a matrix adds that many to `objective.evaluations`.
"""

from typing import Literal

import numpy as np

from playground.network.activations import ACTIVATIONS
from playground.network.graph import Links
from playground.network.layout import Trace
from playground.network.objective import Objective, Strengths

Kind = Literal["hessian", "gauss_newton", "information"]

_VALUES_AT_ONCE = 1_000_000
"""Units times rows times parameters in one chunk."""


def hessian(objective: Objective, weights: np.ndarray) -> np.ndarray:
    """The exact Hessian, penalties included. A kink has no curvature."""
    return _Curvature(objective, weights, "hessian").matrix()


def gauss_newton(objective: Objective, weights: np.ndarray) -> np.ndarray:
    """The Hessian without the network's own second derivatives, which has no negative eigenvalue.

    It is Σ 2JᵀJ for the squared loss, with J = ∂f/∂w, and Σ Jᵀ(∂²loss/∂T²)J for cross-entropy, with
    J = ∂T/∂w. The absolute loss |r| is replaced by the parabola that touches it at ±r, of curvature 1/|r|.
    A penalty adds its curvature where that is positive.
    """
    return _Curvature(objective, weights, "gauss_newton").matrix()


def information(objective: Objective, weights: np.ndarray) -> np.ndarray:
    """The expected information: the mean of the Hessian over targets drawn from the network's own model.

    It equals `gauss_newton` but for the absolute loss, whose Laplace law gives Σ JᵀJ.
    """
    return _Curvature(objective, weights, "information").matrix()


class _Curvature:
    def __init__(self, objective: Objective, weights: np.ndarray, kind: Kind) -> None:
        self.objective, self.kind, self.exact = objective, kind, kind == "hessian"
        self.graph = graph = objective.graph
        self.parameters = objective.complete(weights)
        self.last = len(graph.sizes) - 1
        self.between = {pair: w for pair, w in graph.weights(self.parameters).items() if pair[0] > 0}
        column = np.full(graph.parameters, -1)
        column[graph.free] = np.arange(objective.size)
        links = graph.links._replace(parameter=column[graph.links.parameter])
        links = links.take(links.parameter >= 0)
        self.links = links.take(np.argsort(links.target, kind="stable"))
        """The free links in order of their target, each with its column of the matrix."""
        self.first_link = np.searchsorted(self.links.target, np.arange(graph.first[-1] + 1))
        self.source_layers = graph.layer_of(self.links.source)

    def matrix(self) -> np.ndarray:
        objective, graph, size = self.objective, self.graph, self.objective.size
        total = np.zeros((size, size))
        count = max(1, _VALUES_AT_ONCE // ((int(graph.first[-1]) - graph.inputs) * size + graph.inputs))
        with np.errstate(over="ignore", invalid="ignore"):
            for start in range(0, len(objective.inputs) if size else 0, count):
                rows = slice(start, start + count)
                self._add_rows(total, objective.inputs[rows], objective.targets[rows])
            total = (total + total.T) * (objective.share / 2)
            total[np.diag_indices(size)] += self._penalty_curvature(objective.strengths, self.parameters)[
                graph.free
            ]
        objective.evaluations += size
        return total

    def _add_rows(self, total: np.ndarray, inputs: np.ndarray, targets: np.ndarray) -> None:
        """Arrays named d_… hold derivatives along each free parameter, as (units, rows, parameters)."""
        graph, halt = self.graph, self.objective.halt
        trace = self.objective.layout.trace(self.parameters, inputs, targets, halt)
        # The sources BORDER and BIAS are −2 and −1, so they index these last two rows.
        fed = np.vstack([trace.outputs, np.outer([-1, 1], np.ones(len(inputs)))])
        d_sums = self._forward(trace, fed)
        d_errors: dict[int, np.ndarray] = {}
        for layer in range(self.last, 0, -1):
            if layer == self.last:
                d_errors[layer] = self._output_errors(trace, targets.T, d_sums.pop(layer))
            else:
                d_errors[layer] = self._hidden_errors(layer, trace, d_sums.pop(layer), d_errors)
            for unit, d_error in enumerate(d_errors[layer], graph.first[layer]):
                halt.check()
                into = slice(self.first_link[unit], self.first_link[unit + 1])
                total[self.links.parameter[into]] += fed[self.links.source[into]] @ d_error

    def _forward(self, trace: Trace, fed: np.ndarray) -> dict[int, np.ndarray]:
        """∇T = (the input of the parameter's own link) + Σ w·σ′·∇T over the units that feed it."""
        graph, d_sums, d_outputs = self.graph, {}, dict[int, np.ndarray]()
        for layer in range(1, self.last + 1):
            self.objective.halt.check()
            source, target, column = self._links_into(layer)
            d_sum = d_sums[layer] = np.zeros((graph.sizes[layer], fed.shape[1], self.objective.size))
            d_sum[target - graph.first[layer], :, column] = fed[source]
            for (before, after), weights in self.between.items():
                if after == layer:
                    d_sum += np.tensordot(weights.T, d_outputs[before], 1)
            if layer < self.last:
                d_outputs[layer] = trace.slopes[graph.units(layer), :, None] * d_sum
        return d_sums

    def _hidden_errors(
        self, layer: int, trace: Trace, d_sum: np.ndarray, d_errors: dict[int, np.ndarray]
    ) -> np.ndarray:
        """The error is s = σ′·d_loss, where d_loss = ∂objective/∂Z. So ∇s = σ′·∇d_loss + σ″·d_loss·∇T."""
        assert trace.errors is not None
        graph, units, activity = self.graph, self.graph.units(layer), self._activity(layer)
        outputs, slopes = trace.outputs[units], trace.slopes[units]
        d_loss, along_d_loss = activity.gradient(outputs), np.zeros_like(d_sum)
        for (before, after), weights in self.between.items():
            if before == layer:
                d_loss += weights @ trace.errors[graph.units(after)]
                along_d_loss += np.tensordot(weights, d_errors[after], 1)
        d2_loss = slopes**2 * self._penalty_curvature(activity, outputs)
        if self.exact:
            hidden = graph.network.hidden[layer - 1]
            d2_loss += ACTIVATIONS[hidden.activation].curve(trace.sums[units], hidden.a)[2] * d_loss
            # A weight multiplies an input that depends on earlier weights. That term belongs on both
            # sides of the diagonal: it is put twice on one side, and `matrix` evens it out.
            source, target, column = self.links.take(self.source_layers == layer)
            along_d_loss[source - graph.first[layer], :, column] += 2 * trace.errors[target]
        along_d_loss *= slopes[:, :, None]
        d_sum *= d2_loss[:, :, None]
        return np.add(along_d_loss, d_sum, out=along_d_loss)

    def _output_errors(self, trace: Trace, targets: np.ndarray, d_sum: np.ndarray) -> np.ndarray:
        """∇δ = (∂²objective/∂T²)·∇T."""
        layout, units = self.objective.layout, self.graph.units(self.last)
        f, slopes = trace.outputs[units], trace.slopes[units]
        d_loss, d2_loss = self._output_derivatives(f, targets)
        entropy = layout.loss == "cross_entropy"
        if layout.output_function != "softmax":
            second = slopes**2 * d2_loss + (slopes if entropy else 0)
            if self.exact:
                second += ACTIVATIONS[layout.output_function].curve(trace.sums[units], 0)[2] * d_loss
            return second[:, :, None] * d_sum
        # Softmax ties the outputs together, so each row has a matrix: these are (rows, outputs, outputs).
        f, d_loss, d2_loss, identity = (
            f.T[:, :, None],
            d_loss.T[:, :, None],
            d2_loss.T[:, :, None],
            np.eye(len(f)),
        )
        jacobian = f * (identity - f.mT)
        second = jacobian @ (d2_loss * jacobian) + (jacobian if entropy else 0)
        if self.exact:
            error = jacobian @ d_loss
            second += error * identity - error * f.mT - f * error.mT
        return np.ascontiguousarray((second @ d_sum.swapaxes(0, 1)).swapaxes(0, 1))

    def _output_derivatives(self, f: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The first and second along f, of all but cross-entropy, which is simpler along T."""
        activity, miss = self._activity(self.last), f - targets
        d_loss, d2_loss = activity.gradient(f), self._penalty_curvature(activity, f)
        match self.objective.layout.loss, self.kind:
            case "squared", _:
                return d_loss + 2 * miss, d2_loss + 2
            case "absolute", "hessian":
                return d_loss + np.sign(miss), d2_loss
            case "absolute", "information":
                return d_loss + np.sign(miss), d2_loss + 1
            case "absolute", "gauss_newton":
                return d_loss + np.sign(miss), d2_loss + 1 / np.maximum(np.abs(miss), 1e-9)
        return d_loss, d2_loss

    def _penalty_curvature(self, penalty: Strengths, x: np.ndarray) -> np.ndarray:
        return penalty.curvature(x) if self.exact else np.maximum(penalty.curvature(x), 0)

    def _activity(self, layer: int) -> Strengths:
        penalty = self.graph.network.layers[layer - 1].activity_penalty
        return Strengths(*np.array([penalty.l1, penalty.l2, penalty.elimination]))

    def _links_into(self, layer: int) -> Links:
        start, end = self.first_link[self.graph.first[layer : layer + 2]]
        return Links(*(column[start:end] for column in self.links))
