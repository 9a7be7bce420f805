"""Hands an objective to the descent kernel, and brings the weights back."""

from dataclasses import dataclass
from threading import Thread
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from playground.network.cores import has_spare_core
from playground.network.halting import Halt, Interrupted
from playground.network.kernels.descent import RULES, Descent, Halves, descend
from playground.network.kernels.machine import CHUNK, Machine
from playground.network.kernels.sharing import BOARD_SIZE
from playground.network.kernels.vectors import LANES
from playground.network.layout import aligned
from playground.network.objective import Objective

_HALVED_WORK = 10**6
"""Links times rows in a batch, from which half of it is worth handing to another core."""


class Rule(NamedTuple):
    """See `Descent`."""

    name: str
    batch_size: int
    shuffles: bool
    mean_decay: float = 0.0
    square_decay: float = 0.0
    epsilon: float = 0.0
    nesterov: bool = False
    weight_decay: float = 0.0
    clip: float = 0.0


@dataclass(frozen=True)
class Progress:
    weights: np.ndarray
    memory: dict[str, np.ndarray]
    epochs: int
    """Fewer than were asked for if the next one diverged."""
    dropped: np.ndarray | None
    """The units that dropout zeroed for one observation of the last batch."""


class _Workspace:
    """The objective's rows and penalties in the kernel's precision and layout."""

    def __init__(self, objective: Objective, dtype: type) -> None:
        layout, free = objective.layout, objective.graph.free
        with np.errstate(over="ignore"):
            self.inputs: np.ndarray = np.array(objective.inputs, dtype, order="C")
            self.targets: np.ndarray = np.array(objective.targets, dtype, order="C")
        self.places = layout.places[free]
        self.mean, self.square, self.movable, self.decays, *self.strengths = (
            aligned(layout.size, dtype) for _ in range(7)
        )
        self.movable[self.places] = ~objective.graph.is_statistic[free]
        self.decays[self.places] = objective.graph.is_weight[free]
        self.live = np.flatnonzero(self.movable.reshape(-1, LANES).any(axis=1)) * LANES
        if objective.penalised:
            for laid_out, strength in zip(self.strengths, objective.strengths, strict=True):
                laid_out[self.places] = strength[free]
        self.second_gradient = aligned(layout.size, dtype)
        self.order = np.arange(len(self.inputs))
        self.in_order = self.order.copy()


_workspaces: WeakKeyDictionary[Objective, _Workspace] = WeakKeyDictionary()


def run_epochs(
    objective: Objective,
    rule: Rule,
    weights: np.ndarray,
    memory: dict[str, np.ndarray],
    rates: np.ndarray,
    *,
    seed: int,
    first_epoch: int,
    dtype: type = np.float32,
) -> Progress:
    """Train for an epoch at each of `rates`. An empty `memory` starts the rule afresh."""
    space = _workspaces.get(objective)
    if space is None or space.inputs.dtype != dtype:
        space = _workspaces[objective] = _Workspace(objective, dtype)
    layout, rows, epochs = objective.layout, len(space.inputs), len(rates)
    moments = {
        name: array
        for name, array, used in (
            ("mean", space.mean, rule.mean_decay > 0 or rule.name == "adam"),
            ("square", space.square, rule.name != "sgd"),
        )
        if used
    }
    normalises = layout.graph.network.normalises_batches
    if normalises and min(rule.batch_size, rows) > CHUNK:
        raise ValueError("A normalised batch must fit in one chunk.")
    with layout.machine(dtype) as machine:
        while True:
            with np.errstate(over="ignore"):
                machine.weights[layout.places] = objective.complete(weights)
            for name, array in moments.items():
                array[space.places] = memory.get(name, 0)
            powers = np.array(memory.get("powers", (1.0, 1.0)))
            descent = Descent(
                RULES.index(rule.name), float(rule.mean_decay), float(rule.square_decay), float(rule.epsilon),
                rule.nesterov, float(rule.weight_decay), float(rule.clip), 1 + normalises,
                min(rule.batch_size, rows), rule.shuffles and rule.batch_size < rows,
                objective.share * rows if objective.summed else 1.0, objective.penalised,
                space.mean, space.square, powers, space.movable, space.live, space.decays, *space.strengths,
            )  # fmt: skip
            order = space.order if descent.shuffles else space.in_order
            objective.descending = machine.weights
            done = _descend(objective, machine, descent, space, order, (rates[:epochs], seed, first_epoch))
            objective.descending = None
            if done < 0:
                raise Interrupted
            if done == epochs:
                break
            # Divergence is rare, so go again to the last finite epoch rather than copy every epoch's start.
            epochs = done
            machine.weights.fill(0)
        objective.evaluations += epochs
        if not epochs:
            return Progress(weights, memory, 0, None)
        dropped = None
        if layout.graph.network.drops_out:
            drops = np.repeat(machine.layers["dropout"] > 0, layout.graph.sizes)
            dropped = drops & (machine.dropout_scale[layout.unit_offsets] == 0)
        memory = {name: array[space.places] for name, array in moments.items()} | {"powers": powers}
        return Progress(machine.weights[space.places].astype(np.float64), memory, epochs, dropped)


def _descend(
    objective: Objective, machine: Machine, descent: Descent, space: _Workspace, order: np.ndarray,
    epochs: tuple[np.ndarray, int, int],
) -> int:  # fmt: skip
    """The way of computing a batch depends on the experiment alone, since it affects rounding."""
    layout, graph, size, flag = objective.layout, objective.graph, descent.batch_size, objective.halt.flag
    rows = (space.inputs, space.targets)
    if size == 1 and layout.suits_online:
        return int(descend(machine, descent, None, *rows, order, *epochs, flag))
    # With dropout, the units that are shown as dropped would depend on which thread came last.
    halved = size > CHUNK and size * len(graph.links.source) >= _HALVED_WORK and not graph.network.drops_out
    halves = Halves(space.second_gradient[: layout.size * halved], np.zeros(BOARD_SIZE, np.int64), False)
    if not (halved and has_spare_core()):
        return int(descend(machine, descent, halves, *rows, order, *epochs, flag))
    with layout.machine(machine.weights.dtype.type) as spare:
        dismissal, own = (
            Halt(),
            (spare._replace(weights=machine.weights), descent, halves._replace(helps=True)),
        )
        helper = Thread(
            target=descend, args=(*own, *rows, order.copy(), *epochs, dismissal.flag), daemon=True
        )
        helper.start()
        try:
            return int(descend(machine, descent, halves, *rows, order, *epochs, flag))
        finally:
            dismissal.set()
            helper.join()
