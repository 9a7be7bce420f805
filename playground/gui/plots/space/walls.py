"""The box around a scene: the ruled floor and far walls, and the ticks and titles along its near edges."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.gui.measuring import Cut, line_height, width_of
from playground.gui.placer import CENTRE, Place, Placer, Priority, Wordings, Words, listed
from playground.gui.plots.plot import Names
from playground.gui.plots.space.projection import Projection
from playground.gui.plots.space.scene import Axis, Stroke
from playground.gui.plots.ticks import date_ticks, round_ticks
from playground.gui.theme import faded, mix, theme

_GAP = 7
_LONGEST_NAME = 84
"""The gap from an edge to its ticks, and the greatest width of a category's name, in logical pixels."""
_LEAST_LENGTH = 2.2
"""An edge that is seen shorter than this many lines of text has no ticks."""


def ticks_of(axis: Axis, length: float) -> Names:
    """The ticks for an edge of about `length` pixels, each as its share of the box and its label."""
    (low, high), most = axis.range, int(min(5, length / line_height() / 3))
    ticks = axis.names or (date_ticks(low, high, most) if axis.dates else round_ticks(low, high, most, False))
    shares = [((value - low) / (high - low) - 0.5, label) for value, label in ticks]
    return [(share, label) for share, label in shares if abs(share) < 0.5001]


def room_inside(canvas: QRectF, ticks: Sequence[Names]) -> QRectF:
    """What is left for the box by the labels around it. The third ticks are the heights."""
    line, beside = line_height(), [_widest(each) + theme.px(_GAP) for each in ticks]
    left = min(max(beside[2] + 1.3 * line, *beside), canvas.width() / 4)
    right = min(max(beside[:2]), canvas.width() / 4)
    room = canvas.adjusted(left, 0.6 * line, -right, -min(1.6 * line, canvas.height() / 4))
    return QRectF(room.topLeft(), room.size().expandedTo(QRectF(0, 0, 8, 8).size()))


def _widest(ticks: Names) -> float:
    return min(theme.px(_LONGEST_NAME), max((width_of(listed(label)[0]) for _, label in ticks), default=0))


class Walls:
    def __init__(self, axes: Sequence[Axis], ticks: Sequence[Names], projection: Projection) -> None:
        self._axes = axes
        self._ticks = ticks
        self._projection = projection
        right, _, toward = projection.rotation
        # Seen from straight above, the near edges are those that are lower on the screen.
        nearness = toward[:2] - 1e-3 * projection.rotation[1, :2]
        self._near = np.array([*np.where(nearness > 1e-9, 0.5, -0.5), 0.5])
        """The corner of the box that is nearest to the viewer."""
        self._left = np.array([*np.where(right[:2] > -1e-9, -0.5, 0.5), 0])
        """The middle of the upright edge that is furthest to the left."""

    def strokes(self, opacity: float) -> list[Stroke]:
        """The lines of the floor and the far walls, in shares of the box."""
        far = -self._near
        ruled: list[np.ndarray] = []
        edges: list[np.ndarray] = []
        for along, ticks in enumerate(self._ticks):
            for lines, shares in ((ruled, [share for share, _ in ticks]), (edges, [-0.5, 0.5])):
                for share in shares:
                    # From the open side of one far wall, through their common edge, to that of the other.
                    line = np.array([far, far, far, [np.nan] * 3])
                    line[:3, along] = share
                    line[0, (along + 1) % 3] *= -1
                    line[2, (along + 2) % 3] *= -1
                    lines.append(line)
        colours = theme.colours
        rim = mix(colours.border, colours.faint, 0.5)
        return [
            Stroke(np.vstack([np.empty((0, 3)), *lines]), faded(colour, opacity))
            for lines, colour in ((ruled, colours.grid), (edges, rim))
        ]

    def label(self, placer: Placer, canvas: QRectF, opacity: float) -> None:
        colour, canvas = (
            faded(theme.colours.muted, opacity),
            canvas.adjusted(2, 0, -2, 0),
        )  # Letters overhang.
        for along, (axis, ticks) in enumerate(zip(self._axes, self._ticks, strict=True)):
            middle = self._left.copy() if along == 2 else self._near * (1, 1, -1)
            middle[along] = 0
            centre, way = self._projection.to_pixels(middle)[:2], self._projection.matrix[:2, along]
            if (length := math.hypot(*way)) < _LEAST_LENGTH * line_height():
                continue
            outward = np.array([way[1], -way[0]]) / length
            if outward @ (centre - self._projection.centre) < 0:
                outward = -outward
            cut = Cut.ElideMiddle if axis.names else None
            places = [
                _beside(centre + share * way, outward, theme.px(_GAP), canvas, cut) for share, _ in ticks
            ]
            placer.add(
                *(
                    Words(label, place, colour, priority=Priority.SPARE, cut=cut)
                    for (_, label), place in zip(ticks, places, strict=True)
                ),
                rule="evenly",
            )
            clear = theme.px(_GAP + 3) + np.abs(outward) @ (_widest(ticks), line_height())
            if along == 2:
                at = QPointF(centre[0] - clear - line_height() / 2, centre[1])
                title = Place(canvas, at=at)
            else:
                title = _clear_of_sides(_beside(centre, outward, clear, canvas), axis.title, outward)
            placer.add(Words(axis.title, title, colour, cut=Cut.ElideRight, upright=along == 2))


def _beside(
    point: np.ndarray, outward: np.ndarray, gap: float, canvas: QRectF, cut: Cut | None = None
) -> Place:
    """The place for a label that stands a `gap` from a pixel, on the side that a unit vector points to."""
    x, y = (point + gap * outward).tolist()
    across, down = (CENTRE - outward * 0.9).clip(0, 1).tolist()
    if cut:
        width = theme.px(_LONGEST_NAME)
        canvas = canvas.intersected(QRectF(x - across * width, canvas.top(), width, canvas.height()))
    return Place(canvas, across, down, QPointF(x, y))


def _clear_of_sides(place: Place, title: Wordings, outward: np.ndarray) -> Place:
    """A long title that the canvas's side would push back on the ticks moves down past them."""
    assert place.at is not None and place.box is not None
    width = width_of(listed(title)[0])
    left = place.at.x() - place.across * width
    pushed = max(0, place.box.left() - left, left + width - place.box.right())
    return place._replace(at=place.at + QPointF(0, pushed * abs(outward[0]) / max(abs(outward[1]), 0.2)))
