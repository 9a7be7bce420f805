"""A workspace as a value, and the arithmetic that turns it into rectangles."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from PySide6.QtCore import QRect

GAP = 10


@dataclass(frozen=True)
class Split:
    """Parts side by side or one above the other, each with its share until the user drags a gap."""

    name: str
    vertical: bool
    parts: tuple[tuple["Node", float], ...]


@dataclass(frozen=True)
class Tabs:
    """A row of tabs over a card."""

    setting: str
    """The path in the view that they edit."""
    labels: Mapping[str, str]
    chosen: str
    card: str


Node = Split | Tabs | str
"""A string is the key of a card."""


class Workspace(NamedTuple):
    root: Node
    dispensable: tuple[str, ...] = ()
    """The cards that are left out, in this order, while the rest lack room."""
    needing_height: tuple[tuple[str, int], ...] = ()
    """Cards that give way to the others on a board with less than this height, in logical pixels."""


def across(name: str, *parts: tuple[Node, float]) -> Split:
    return Split(name, False, parts)


def down(name: str, *parts: tuple[Node, float]) -> Split:
    return Split(name, True, parts)


def keys_in(node: Node | None) -> list[str]:
    if isinstance(node, Split):
        return [key for part, _ in node.parts for key in keys_in(part)]
    return [node.card] if isinstance(node, Tabs) else [node] if node else []


def split_names(node: Node) -> set[str]:
    if not isinstance(node, Split):
        return set()
    return {node.name}.union(*(split_names(part) for part, _ in node.parts))


def pruned(node: Node, keys: Collection[str], tabs: bool) -> Node | None:
    """The tree of splits with only the cards in `keys`, or None if none is left."""
    if isinstance(node, Split):
        parts = tuple((kept, share) for part, share in node.parts if (kept := pruned(part, keys, tabs)))
        return replace(node, parts=parts) if len(parts) > 1 else parts[0][0] if parts else None
    (key,) = keys_in(node)
    return None if key not in keys else node if tabs else key


class Gap(NamedTuple):
    rect: QRect
    split: Split
    place: int
    """The index of the part before the gap."""
    sizes: list[int]


@dataclass
class Arrangement:
    """The rectangles of the cards, tabs and gaps.

    They depend on the arguments and the room, and on nothing earlier.
    """

    least_of: Callable[[str], tuple[int, int]]
    tabs_height: Callable[[Tabs, int | None], int]
    """Gives the height of a row of tabs at a width, or on one line if the width is None."""
    shares: Mapping[str, Sequence[float]]
    cards: dict[str, QRect] = field(default_factory=dict)
    tabs: list[tuple[Tabs, QRect]] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)

    def least(self, node: Node) -> tuple[int, int]:
        if isinstance(node, str):
            return self.least_of(node)
        if isinstance(node, Tabs):
            width, height = self.least_of(node.card)
            return width, height + self.tabs_height(node, None)
        widths, heights = zip(*(self.least(part) for part, _ in node.parts), strict=True)
        gaps = GAP * (len(node.parts) - 1)
        return (max(widths), sum(heights) + gaps) if node.vertical else (sum(widths) + gaps, max(heights))

    def place(self, node: Node, room: QRect) -> None:
        if isinstance(node, str):
            self.cards[node] = room
        elif isinstance(node, Tabs):
            height = self.tabs_height(node, room.width())
            self.tabs.append((node, QRect(room.left(), room.top(), room.width(), height)))
            self.cards[node.card] = room.adjusted(0, height, 0, 0)
        else:
            self._place_parts(node, room)

    def _place_parts(self, split: Split, room: QRect) -> None:
        def band(start: int, size: int) -> QRect:
            if split.vertical:
                return QRect(room.left(), room.top() + start, room.width(), size)
            return QRect(room.left() + start, room.top(), size, room.height())

        parts, shares = zip(*split.parts, strict=True)
        dragged = self.shares.get(split.name, ())
        total = (room.height() if split.vertical else room.width()) - GAP * (len(parts) - 1)
        least = [self.least(part)[split.vertical] for part in parts]
        sizes, start = shared_out(total, dragged if len(dragged) == len(parts) else shares, least), 0
        for place, (part, size) in enumerate(zip(parts, sizes, strict=True)):
            self.place(part, band(start, size))
            if place < len(parts) - 1:
                self.gaps.append(Gap(band(start + size, GAP), split, place, sizes))
            start += size + GAP


def shared_out(total: int, shares: Sequence[float], least: Sequence[int]) -> list[int]:
    """Divide `total` in proportion to the shares, except that no part gets less than its least."""
    sizes, free = list(least), set(range(len(shares)))
    while free:
        unit = (total - sum(sizes[n] for n in range(len(sizes)) if n not in free)) / sum(
            shares[n] for n in free
        )
        if short := {n for n in free if shares[n] * unit < least[n]}:
            free -= short
            continue
        for n in free:
            sizes[n] = int(shares[n] * unit)
        sizes[max(free)] += total - sum(sizes)
        break
    return sizes
