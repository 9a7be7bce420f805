"""What the diagram shows: the document's network, the latest numbers that fit it, and their names."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from playground.gui.placer import Wordings
from playground.network.description import Link, Unit
from playground.network.graph import Graph

if TYPE_CHECKING:
    from playground.analysis.snapshot import Snapshot
    from playground.gui.session.document import Document

Measure = Literal["weights", "gradients"]

UNREACHABLE = "No path leads from it to an output, so it has no effect."
DEAD = "Dead: its slope is 0 on every training row, so it cannot learn."
SATURATED = "Saturated: its slope is nearly 0 on most rows, so it learns slowly."
DROPPED = "Dropped out for one recent training row. Predictions use all the units."


@dataclass(frozen=True)
class Selection:
    """Some units and links, or else a whole layer, or else all the layers."""

    units: frozenset[Unit] = frozenset()
    links: frozenset[Link] = frozenset()
    layer: int | None = None
    all_layers: bool = False

    def __bool__(self) -> bool:
        return bool(self.units or self.links or self.all_layers) or self.layer is not None

    def __xor__(self, other: "Selection") -> "Selection":
        return Selection(self.units ^ other.units, self.links ^ other.links)

    def __or__(self, other: "Selection") -> "Selection":
        return Selection(self.units | other.units, self.links | other.links)

    @classmethod
    def of_unit(cls, unit: Unit) -> "Selection":
        return cls(units=frozenset([unit]))

    @classmethod
    def of_link(cls, link: Link) -> "Selection":
        return cls(links=frozenset([link]))

    @property
    def unit(self) -> Unit | None:
        """The unit, if that is all that is selected."""
        return next(iter(self.units)) if len(self.units) == 1 and not self.links else None

    @property
    def link(self) -> Link | None:
        return next(iter(self.links)) if len(self.links) == 1 and not self.units else None


UNITS = ("{count} unit", "{count} units")
LINKS = ("{count} link", "{count} links")


def counted(count: int, one: str, many: str) -> str:
    """The wording for one or for many, with the number in place of {count}."""
    return (one if count == 1 else many).format(count=f"{count:,}")


def same_wiring(first: Graph, second: Graph) -> bool:
    """Whether two graphs number their units and parameters alike."""

    def wiring(graph: Graph) -> object:
        return graph.sizes, graph.grids, graph.network.wiring

    return first is second or wiring(first) == wiring(second)


class Scene:
    def __init__(self, document: "Document") -> None:
        self.document = document
        self.graph: Graph = document.graph
        self.snapshot: Snapshot | None = None
        """The latest snapshot, unless it is of another network."""
        self.measure: Measure = "weights"
        self.selection = Selection()
        self.lit = Selection()
        self.backward = False
        self.written: dict[Unit, Wordings] = {}
        self._latest: Snapshot | None = None
        self.follow()

    def follow(self) -> None:
        """Catch up with the document."""
        # All is copied at once: a resize may come while the document is ahead of the scene.
        document = self.document
        self.graph, self.dataset = document.graph, document.dataset
        self.input_labels, self.output_function = document.input_labels, document.output_function
        self.frozen = np.ones(self.graph.parameters, bool)
        self.frozen[self.graph.free] = False
        self.snapshot = None
        self.take(self._latest)

    def take(self, snapshot: "Snapshot | None") -> None:
        known = snapshot and self.snapshot and snapshot.graph is self.snapshot.graph
        self._latest = snapshot
        self.snapshot = snapshot if snapshot and (known or same_wiring(snapshot.graph, self.graph)) else None

    @property
    def last(self) -> int:
        """The number of the output layer."""
        return len(self.graph.sizes) - 1

    @property
    def values(self) -> np.ndarray | None:
        """What the links show, by parameter."""
        if self.snapshot is None:
            return None
        return self.snapshot.parameters if self.measure == "weights" else self.snapshot.gradient

    def has(self, unit: Unit) -> bool:
        return 0 <= unit[0] <= self.last and 0 <= unit[1] < self.graph.sizes[unit[0]]

    def class_of(self, output: int) -> int | None:
        """The class that an output stands for. A lone output stands for the second of two."""
        if not self.dataset.classes:
            return None
        return 1 if self.graph.outputs == 1 else output

    def input_label(self, place: int) -> str:
        labels = self.input_labels
        return labels[place] if place < len(labels) else f"Input {place + 1}"

    def output_label(self, place: int) -> str:
        dataset, number = self.dataset, self.class_of(place)
        return str(dataset.target_names[place] if number is None else dataset.classes[number])

    def layer_name(self, layer: int) -> str:
        return "Inputs" if layer == 0 else "Output layer" if layer == self.last else f"Layer {layer}"

    def unit_name(self, unit: Unit) -> str:
        layer, place = unit
        if name := self.graph.name_of(unit):
            return name
        if layer == 0:
            return self.input_label(place)
        if layer == self.last:
            return f"Output {self.output_label(place)}"
        return f"Layer {layer}, unit {place + 1}"

    def link_name(self, link: Link) -> str:
        return f"{self.unit_name(link[:2])} → {self.unit_name(link[2:])}"

    def flagged(self, flag: Literal["dead", "saturated", "dropped"]) -> np.ndarray:
        """For each unit, whether the snapshot says this of it."""
        flags = getattr(self.snapshot, flag) if self.snapshot else None
        return np.zeros(self.graph.first[-1], bool) if flags is None else flags

    def notes(self, unit: Unit) -> list[str]:
        """What the marks on a unit mean."""
        number = self.graph.number(unit)
        dead = self.flagged("dead")[number]
        conditions = {
            UNREACHABLE: not self.graph.reaches_output[number],
            DEAD: dead,
            SATURATED: self.flagged("saturated")[number] and not dead,
            DROPPED: self.flagged("dropped")[number],
        }
        return [note for note, holds in conditions.items() if holds]
