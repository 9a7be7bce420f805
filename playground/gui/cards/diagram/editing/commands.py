"""What the mouse, the keys, the menu and the panels can do to the network. Each is one step to undo."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from playground.gui.cards.diagram.scene import LINKS, UNITS, Selection, counted
from playground.network import edits
from playground.network.description import Link

if TYPE_CHECKING:
    from playground.gui.session.document import Document


def add_unit(document: "Document", layer: int, place: int | None = None) -> None:
    document.redraw("Add a unit", lambda graph: edits.add_unit(graph, layer, place))


def set_units(document: "Document", layer: int, count: int) -> None:
    if count != document.graph.sizes[layer]:
        text = f"Give layer {layer} {counted(count, *UNITS)}" if count else f"Remove layer {layer}"
        document.redraw(text, lambda graph: edits.set_units(graph, layer, count))


def insert_layer(document: "Document", layer: int) -> None:
    document.redraw("Add a layer", lambda graph: edits.insert_layer(graph, layer))


def set_depth(document: "Document", depth: int) -> None:
    document.redraw(f"Depth: {depth}", lambda graph: edits.set_depth(graph, depth))


def set_width(document: "Document", count: int) -> None:
    document.redraw(f"Width: {count}", lambda graph: edits.set_width(graph, count))


def set_in_all(document: "Document", key: str, value: Any, text: str) -> None:
    document.redraw(text, lambda graph: edits.set_in_all(graph, key, value))


def apply_to_all(document: "Document", layer: int) -> None:
    document.redraw(f"Make all layers like layer {layer}", lambda graph: edits.apply_to_all(graph, layer))


def add_link(document: "Document", link: Link) -> None:
    document.redraw("Add a link", lambda graph: edits.add_links(graph, [link]))


def freezing_name(links: Collection[Link], frozen: bool) -> str:
    return ("Freeze {links}" if frozen else "Thaw {links}").format(links=counted(len(links), *LINKS))


def freeze(document: "Document", links: Collection[Link], frozen: bool) -> None:
    document.redraw(freezing_name(links, frozen), lambda graph: edits.freeze_links(graph, links, frozen))


def clear(document: "Document") -> None:
    document.redraw("Clear the network", edits.clear)


def delete(document: "Document", selection: Selection) -> None:
    """Inputs and outputs that were swept up with other things stay. Alone, they are refused."""
    if (layer := selection.layer) is not None:
        document.redraw(f"Remove layer {layer}", lambda graph: edits.remove_layer(graph, layer))
    elif selection:
        hidden = hidden_part(document, selection)
        chosen = hidden or selection
        document.redraw(deletion_name(chosen), lambda graph: edits.remove(graph, chosen.units, chosen.links))


def hidden_part(document: "Document", selection: Selection) -> Selection:
    last = len(document.graph.sizes) - 1
    return Selection(frozenset(unit for unit in selection.units if 0 < unit[0] < last), selection.links)


def deletion_name(selection: Selection) -> str:
    units, links = counted(len(selection.units), *UNITS), counted(len(selection.links), *LINKS)
    if not selection.units:
        return f"Cut {links}"
    return f"Remove {units} and {links}" if selection.links else f"Remove {units}"
