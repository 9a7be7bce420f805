"""Chooses where the panel stands, so that it hides the least of what matters."""

from collections.abc import Iterator
from itertools import product

from PySide6.QtCore import QPoint, QRect, QSize

from playground.gui.theme import theme

_LEAST_HEIGHT = 90
_SCROLLING = 6
"""What it costs to lose a pixel of the panel, beside the costs of covering one."""


def best_spot(
    size: QSize, room: QRect, card: QRect, chosen: QRect, costs: list[tuple[QRect, float]]
) -> QRect:
    """`chosen` is around the selection. `costs` says what it costs to cover a pixel of each of some boxes."""
    size = size.boundedTo(room.size())

    def cost(spot: QRect) -> float:
        covered = sum(each * _area(spot & box) for box, each in costs)
        away = (spot.center() - chosen.center()).manhattanLength()
        return covered + _SCROLLING * (size.width() * size.height() - _area(spot)) + 20 * away

    return min((spot for spot in _spots(size, room, card, chosen) if room.contains(spot)), key=cost)


def _area(rect: QRect) -> int:
    return rect.width() * rect.height()


def _spots(size: QSize, room: QRect, card: QRect, chosen: QRect) -> Iterator[QRect]:
    """Yield the places where the panel could stand.

    They lie at the edges of the room, the card and the selection, or are cut to fit above or below the
    selection.
    """
    gap, width, height = theme.px(8), size.width(), size.height()
    lefts, tops = [room.left(), room.right() + 1 - width], [room.top(), room.bottom() + 1 - height]
    for box in (card, chosen):
        lefts += [box.left() - gap - width, box.left() + gap, box.right() - gap - width, box.right() + gap]
        tops += [box.top() - gap - height, box.top(), box.bottom() - height, box.bottom() + gap]
    yield from (QRect(QPoint(left, top), size) for left, top in product(lefts, tops))
    for top, bottom in ((room.top(), chosen.top() - gap), (chosen.bottom() + gap, room.bottom())):
        if theme.px(_LEAST_HEIGHT) <= bottom - top < height:
            yield from (QRect(left, top, width, bottom - top) for left in lefts)
