"""The one link whose arithmetic backpropagation shows, and the way through the network that it lies on."""

import numpy as np

from playground.analysis.inspection.one_row import OneRowPass
from playground.network.description import Link
from playground.network.graph import Graph


def drawn_links(graph: Graph) -> np.ndarray:
    """The places in `graph.links` of the links between two units."""
    return np.flatnonzero(graph.links.source >= 0)


def place_of(graph: Graph, link: Link) -> int | None:
    """A link's place in `graph.links`, if the network has it."""
    if graph.parameter_of(link) is None or link[0] < 0:
        return None
    source, target, _ = graph.links
    return int(np.argmax((source == graph.number(link[:2])) & (target == graph.number(link[2:]))))


def address_of(graph: Graph, place: int) -> Link:
    a, i, b, j = graph.addresses(graph.links.take(np.array([place])))[0].tolist()
    return a, i, b, j


def steepest_link(walk: OneRowPass, unit: int | None = None) -> int:
    """The link with the largest gradient among a unit's links, or else among those from the inputs.

    A network without any link between units gives the bias of its last output.
    """
    source, target, _ = walk.graph.links
    drawn = source >= 0
    from_inputs = drawn & (source < walk.graph.inputs)
    for among in (drawn & (target == unit), source == unit, from_inputs, drawn):
        if len(places := np.flatnonzero(among)):
            return _largest(places, walk.errors[target[places]] * walk.link_inputs[places])
    return len(source) - 1


def _largest(places: np.ndarray, values: np.ndarray) -> int:
    return int(places[np.nan_to_num(np.abs(values)).argmax()])


class Route:
    """A way from an input to an output through one link. It goes on by the links that carry the most."""

    def __init__(self, walk: OneRowPass, link: int) -> None:
        graph = walk.graph
        source, target, parameter = graph.links
        self.link = link
        self.links = [link]
        """Places in `graph.links`, from the input on."""
        with np.errstate(all="ignore"):
            while len(into := np.flatnonzero((target == source[self.links[0]]) & (source >= 0))):
                self.links.insert(
                    0, _largest(into, walk.parameters[parameter[into]] * walk.link_inputs[into])
                )
            while len(out := np.flatnonzero(source == target[self.links[-1]])):
                self.links.append(_largest(out, walk.parameters[parameter[out]] * walk.errors[target[out]]))
        self.into = {int(target[each]): each for each in self.links}
        self.out_of = {int(source[each]): each for each in self.links if source[each] >= 0}
        """The route's link that ends at each unit, and the one that starts there, by unit number."""
        passed = {graph.unit(unit)[0]: unit for unit in (*self.into, *self.out_of)}
        self.units = [passed.get(layer, int(first)) for layer, first in enumerate(graph.first[:-1])]
        """The route's unit in each layer. In a layer that the route passes by, it is the first unit."""
