"""Second derivatives of the objective, as matrices over the free parameters.

All three come from differentiating backpropagation along every parameter at once. Going forward gives
∇T for each unit's sum T. Going back gives ∇s for each unit's error s, and a link's row of the matrix is
the sum over the observations of its input times ∇s. That is about the work of one gradient for each free
parameter, so a matrix adds that many to `objective.evaluations`.
"""

from typing import NamedTuple

import numpy as np

from playground.network.activations import ACTIVATIONS
from playground.network.graph import GAIN, SHIFT, Links
from playground.network.layout import Trace
from playground.network.losses.loss import Curvature
from playground.network.normalisation import LayerNorm
from playground.network.objective import Objective, Strengths
from playground.network.unit_activations import layer_curves

_VALUES_AT_ONCE = 1_000_000
"""Units times rows times parameters in one chunk."""


def hessian(objective: Objective, weights: np.ndarray) -> np.ndarray:
    """The exact Hessian, penalties included. A kink has no curvature."""
    return _Curvature(objective, weights, "hessian").matrix()


def gauss_newton(objective: Objective, weights: np.ndarray) -> np.ndarray:
    """The Hessian without the network's own second derivatives, which has no negative eigenvalue.

    It is Σ 2JᵀJ for the squared loss, with J = ∂f/∂w, and Σ Jᵀ(∂²loss/∂T²)J for cross-entropy, with
    J = ∂T/∂w. A loss with straight parts is replaced by the parabola that touches it: for |r|, the one that
    touches at ±r, of curvature 1/|r|. A penalty adds its curvature where that is positive.
    """
    return _Curvature(objective, weights, "gauss_newton").matrix()


def information(objective: Objective, weights: np.ndarray) -> np.ndarray:
    """The expected information: the mean of the Hessian over targets drawn from the network's own model.

    It equals `gauss_newton` for the squared loss and cross-entropy. For |r|, the Laplace distribution gives Σ
    JᵀJ.
    """
    return _Curvature(objective, weights, "information").matrix()


class _Along(NamedTuple):
    """One layer's derivatives along each free parameter."""

    d_sum: np.ndarray
    """The derivatives of what the activation sees."""
    d_output: np.ndarray | None
    """The derivatives of the layer's outputs. They are kept only for an activity penalty."""
    norm: LayerNorm | None
    d_spread: np.ndarray | None
    d_normalised: np.ndarray | None


class _Curvature:
    def __init__(self, objective: Objective, weights: np.ndarray, kind: Curvature) -> None:
        self.objective, self.kind, self.exact = objective, kind, kind == "hessian"
        self.graph = graph = objective.graph
        self.parameters = objective.complete(weights)
        self.last, self.residuals = len(graph.sizes) - 1, graph.network.residuals
        self.between = {pair: w for pair, w in graph.weights(self.parameters).items() if pair[0] > 0}
        column = np.full(graph.parameters, -1)
        column[graph.free] = np.arange(objective.size)
        self.column = column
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
        inputs, targets = objective.counted
        with np.errstate(over="ignore", invalid="ignore"):
            for start in range(0, len(inputs) if size else 0, count):
                rows = slice(start, start + count)
                self._add_rows(total, inputs[rows], targets[rows])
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
        along = self._forward(trace, fed)
        d_errors: dict[int, np.ndarray] = {}
        passed: dict[int, list[tuple[np.ndarray, np.ndarray]]] = {}
        for layer in range(self.last, 0, -1):
            if layer == self.last:
                d_errors[layer] = self._output_errors(trace, targets, along.pop(layer).d_sum)
            else:
                d_errors[layer] = self._hidden_errors(layer, trace, along.pop(layer), d_errors, passed, total)
            for unit, d_error in enumerate(d_errors[layer], graph.first[layer]):
                halt.check()
                into = slice(self.first_link[unit], self.first_link[unit + 1])
                total[self.links.parameter[into]] += fed[self.links.source[into]] @ d_error

    def _forward(self, trace: Trace, fed: np.ndarray) -> dict[int, _Along]:
        """∇a = (the input of the parameter's own link) + Σ w·∇Z over the units that feed it."""
        graph, along, d_outputs = self.graph, {}, dict[int, np.ndarray]()
        for layer in range(1, self.last + 1):
            self.objective.halt.check()
            source, target, column = self._links_into(layer)
            d_sum = np.zeros((graph.sizes[layer], fed.shape[1], self.objective.size))
            d_sum[target - graph.first[layer], :, column] = fed[source]
            for (before, after), weights in self.between.items():
                if after == layer:
                    d_sum += np.tensordot(weights.T, d_outputs[before], 1)
            norm = d_spread = d_normalised = None
            if places := graph.norm_places(layer):
                norm = LayerNorm.of(graph, self.parameters, layer, fed)
                d_spread, d_normalised = norm.along_spread(d_sum), norm.project(d_sum)
                d_sum = self.parameters[places[GAIN], None, None] * d_normalised
                self._add_own(d_sum, places[GAIN], norm.normalised)
                self._add_own(d_sum, places[SHIFT], np.ones_like(norm.normalised))
            if layer < self.last:
                d_outputs[layer] = trace.slopes[graph.units(layer), :, None] * d_sum
                if self.residuals.get(layer):
                    d_outputs[layer] += d_outputs[self.residuals[layer]]
            penalised = bool(graph.network.layers[layer - 1].activity_penalty)
            along[layer] = _Along(
                d_sum, d_outputs.get(layer) if penalised else None, norm, d_spread, d_normalised
            )
        return along

    def _hidden_errors(
        self,
        layer: int,
        trace: Trace,
        along: _Along,
        d_errors: dict[int, np.ndarray],
        passed: dict[int, list[tuple[np.ndarray, np.ndarray]]],
        total: np.ndarray,
    ) -> np.ndarray:
        """The error is s = σ′·d_loss, where d_loss = ∂objective/∂Z. So ∇s = σ′·∇d_loss + σ″·d_loss·∇a.

        `passed` holds, by layer, the d_loss and ∇d_loss that residuals have sent back to it.
        """
        assert trace.errors is not None
        graph, units, activity = self.graph, self.graph.units(layer), self._activity(layer)
        outputs, slopes = trace.outputs[units], trace.slopes[units]
        d_loss, along_d_loss = activity.gradient(outputs), np.zeros_like(along.d_sum)
        for (before, after), weights in self.between.items():
            if before == layer:
                d_loss += weights @ trace.errors[graph.units(after)]
                along_d_loss += np.tensordot(weights, d_errors[after], 1)
        for later, along_later in passed.pop(layer, ()):
            d_loss += later
            along_d_loss += along_later
        if along.d_output is not None:
            along_d_loss += self._penalty_curvature(activity, outputs)[:, :, None] * along.d_output
        if self.exact:
            # A weight multiplies an input that depends on earlier weights. That term belongs on both
            # sides of the diagonal: it is put twice on one side, and `matrix` evens it out.
            source, target, column = self.links.take(self.source_layers == layer)
            along_d_loss[source - graph.first[layer], :, column] += 2 * trace.errors[target]
        if self.residuals.get(layer):
            passed.setdefault(self.residuals[layer], []).append((d_loss, along_d_loss.copy()))
        d_error = np.multiply(along_d_loss, slopes[:, :, None], out=along_d_loss)
        if self.exact:
            second = layer_curves(graph, layer, trace.sums[units])[2] * d_loss
            d_error += np.multiply(along.d_sum, second[:, :, None], out=along.d_sum)
        return self._through_norm(layer, along, slopes * d_loss, d_error, total) if along.norm else d_error

    def _through_norm(
        self, layer: int, along: _Along, error: np.ndarray, d_error: np.ndarray, total: np.ndarray
    ) -> np.ndarray:
        """Go back through a normalisation, from ∂objective/∂N and its ∇ to ∇(∂objective/∂a).

        It also adds the rows of γ and β to `total`.
        """
        norm, places = along.norm, self.graph.norm_places(layer)
        assert norm and along.d_spread is not None and along.d_normalised is not None
        rows = {GAIN: np.einsum("ur,urp->up", norm.normalised, d_error), SHIFT: d_error.sum(axis=1)}
        for kind, row in rows.items():
            columns = self.column[places[kind]]
            total[columns[columns >= 0]] += row[columns >= 0]
        gains = self.parameters[places[GAIN], None]
        d_error *= gains[:, :, None]
        if not self.exact:
            return norm.project(d_error)
        self._add_own(d_error, places[GAIN], 2 * error)  # Twice, as for a weight.
        return norm.project(d_error) + norm.along_projection(
            gains * error, along.d_spread, along.d_normalised
        )

    def _add_own(self, d_values: np.ndarray, parameters: np.ndarray, values: np.ndarray) -> None:
        """Add each unit's `values` along its own one of `parameters`, if that is free."""
        units = np.flatnonzero(self.column[parameters] >= 0)
        d_values[units, :, self.column[parameters[units]]] += values[units]

    def _output_errors(self, trace: Trace, targets: np.ndarray, d_sum: np.ndarray) -> np.ndarray:
        """∇δ = (∂²objective/∂T²)·∇T."""
        second = self._output_curvature(trace, targets)
        if second.ndim == 2:
            return second.T[:, :, None] * d_sum
        return np.ascontiguousarray((second @ d_sum.swapaxes(0, 1)).swapaxes(0, 1))

    def _output_curvature(self, trace: Trace, targets: np.ndarray) -> np.ndarray:
        """The curvature along the output layer's sums, as (rows, outputs).

        If softmax or the loss ties the outputs together, each row has a matrix.
        """
        layout, units, activity = (
            self.objective.layout,
            self.graph.units(self.last),
            self._activity(self.last),
        )
        loss, function, weight = layout.loss, layout.output_function, layout.row_weights(targets)[:, None]
        f, sums, slopes = trace.outputs[units].T, trace.sums[units].T, trace.slopes[units].T
        own = loss.curvature(sums if loss.gives_scores else f, targets, self.kind)
        own = own * (weight[:, :, None] if own.ndim == 3 else weight)
        # The first and second derivatives along f, of all that goes back through the output function.
        d_loss, d2_loss = activity.gradient(f), self._penalty_curvature(activity, f)
        if not loss.along_sums:
            d_loss = d_loss + weight * loss.slope(f, targets)
        if not loss.along_sums and own.ndim == 2:
            d2_loss, own = d2_loss + own, np.zeros_like(own)
        identity = np.eye(f.shape[1])
        if function != "softmax":
            second = slopes**2 * d2_loss
            if own.ndim == 2:
                second += own if loss.gives_scores else own * slopes
            if self.exact:
                second += ACTIVATIONS[function].curve(sums, 0)[2] * d_loss
            return second if own.ndim == 2 else own + second[:, :, None] * identity
        f, d_loss, d2_loss, own = (each[:, :, None] for each in (f, d_loss, d2_loss, own))
        jacobian = f * (identity - f.mT)
        second = jacobian @ (d2_loss * jacobian) + own * jacobian
        if self.exact:
            error = jacobian @ d_loss
            second += error * identity - error * f.mT - f * error.mT
        return second

    def _penalty_curvature(self, penalty: Strengths, x: np.ndarray) -> np.ndarray:
        return penalty.curvature(x) if self.exact else np.maximum(penalty.curvature(x), 0)

    def _activity(self, layer: int) -> Strengths:
        penalty = self.graph.network.layers[layer - 1].activity_penalty
        return Strengths(*np.array([penalty.l1, penalty.l2, penalty.elimination]))

    def _links_into(self, layer: int) -> Links:
        start, end = self.first_link[self.graph.first[layer : layer + 2]]
        return Links(*(column[start:end] for column in self.links))
