"""Where units go when a network is edited, so that their weights can follow."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from playground.network.description import Link, Unit
from playground.network.graph import Graph


@dataclass(frozen=True)
class Moves:
    """The new number of each old layer, and the new place of each of its units; −1 if it is gone."""

    layers: tuple[int, ...]
    units: tuple[tuple[int, ...], ...]
    relocated: tuple[Link, ...] = ()
    """Units that left their layers, and have −1 in `units`: each one's old layer and place, then its new."""

    @classmethod
    def in_place(cls, old: Graph, new: Graph) -> Self:
        """Hidden layers keep their numbers, outputs stay outputs, and units keep their places."""
        last = len(new.sizes) - 1
        layers = (*(layer if layer < last else -1 for layer in range(len(old.sizes) - 1)), last)
        units = tuple(
            tuple(unit if layer >= 0 and unit < new.sizes[layer] else -1 for unit in range(size))
            for layer, size in zip(layers, old.sizes, strict=True)
        )
        return cls(layers, units)

    @property
    def leaves_all_in_place(self) -> bool:
        return all(
            self.layers[layer] == layer and places == tuple(range(len(places)))
            for layer, places in enumerate(self.units)
        )

    def fits(self, old: Graph) -> bool:
        return tuple(map(len, self.units)) == old.sizes

    def lands_in(self, new: Graph) -> bool:
        places = zip(self.layers, self.units, strict=True)
        ends = [(layer, max(units)) for layer, units in places] + [move[2:] for move in self.relocated]
        return all(layer < 0 or (layer < len(new.sizes) and unit < new.sizes[layer]) for layer, unit in ends)

    def backward(self, new: Graph) -> Self:
        """The moves that undo these."""
        layers, units = [-1] * len(new.sizes), [[-1] * size for size in new.sizes]
        for old_layer, (layer, places) in enumerate(zip(self.layers, self.units, strict=True)):
            if layer >= 0:
                layers[layer] = old_layer
                for old_place, place in enumerate(places):
                    if place >= 0:
                        units[layer][place] = old_place
        relocated = tuple((b, j, a, i) for a, i, b, j in self.relocated)
        return type(self)(tuple(layers), tuple(map(tuple, units)), relocated)

    def unit_after(self, unit: Unit) -> Unit | None:
        """The layer and place of an old unit after the edit, or None if it is gone."""
        layer, place = self.layers[unit[0]], self.units[unit[0]][unit[1]]
        if min(layer, place) >= 0:
            return layer, place
        return next((move[2:] for move in self.relocated if move[:2] == unit), None)

    def follow(self, links: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Rows of (from layer, from unit, to layer, to unit) after the edit, and which kept both ends."""
        layers, units = links[:, ::2], links[:, 1::2]
        is_unit = layers >= 0
        first = np.cumsum([0, *map(len, self.units)])
        layer_of, place_of = np.repeat(self.layers, np.diff(first)), np.concatenate(self.units)
        for a, i, b, j in self.relocated:
            layer_of[first[a] + i], place_of[first[a] + i] = b, j
        numbers = first[layers.clip(0)] + units
        new_layers = np.where(is_unit, layer_of[numbers], layers)
        new_units = np.where(is_unit, place_of[numbers], units)
        moved = np.column_stack([new_layers[:, 0], new_units[:, 0], new_layers[:, 1], new_units[:, 1]])
        return moved, np.all(~is_unit | (new_layers >= 0) & (new_units >= 0), axis=1)
