"""The read-out that stands beside the pointer."""

from PySide6.QtCore import QPointF, QRectF

from playground.gui.measuring import Cut
from playground.gui.placer import LEFT, Place, Priority, Words
from playground.gui.theme import faded, theme


def note_near(near: QPointF, canvas: QRectF, lines: list[str]) -> Words:
    """A note that stands to the right of a pixel, or else to its left, or else wherever it fits."""
    gap = theme.px(12)
    places = [
        Place(canvas.adjusted(near.x() + gap, 0, 0, 0), LEFT, at=near),
        Place(QRectF(0, 0, near.x() - gap, canvas.height()), LEFT, at=near),
        Place(canvas, LEFT, at=near),
    ]
    note = Words("\n".join(lines), places, theme.colours.card, priority=Priority.FLOATING, padding=6)
    return note._replace(ground=faded(theme.colours.text, 0.92), cut=Cut.ElideRight)
