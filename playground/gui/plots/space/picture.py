"""A scene as it is seen from one place: its pixels, its labels, and what lies where."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF

from playground.gui.measuring import Cut, line_height
from playground.gui.placer import BOTTOM, CENTRE, LEFT, RIGHT, TOP, Place, Placer, Priority, Words
from playground.gui.plots.plot import Plot
from playground.gui.plots.points import marker_size
from playground.gui.plots.space.canvas import Canvas
from playground.gui.plots.space.projection import Angles, Box, Projection
from playground.gui.plots.space.scene import Arrow, Axis, SpaceScene, Ways
from playground.gui.plots.space.walls import Walls, room_inside, ticks_of
from playground.gui.theme import faded, theme

_TAG_GAP = 11
_ARROWHEAD = 11
"""The gap beside a tag and the length of an arrowhead, in logical pixels."""
_INSET = 0.26
"""The size of an inset, as a share of that of the box."""
_MOST_INKED = 1000


def _own_floor(plot: Plot) -> tuple[tuple[Axis, Axis], float]:
    """The axes of x and y, and the floor's shape, which is square unless the flat plot is to one scale."""
    x, y = plot.needed_ranges()
    across, up = np.ptp([plot.axes.x_range, plot.axes.y_range], axis=1) / (
        plot.area.width(),
        plot.area.height(),
    )
    shape = float(np.ptp(x) / np.ptp(y)) if abs(across / up - 1) < 0.02 else 1.0
    return (
        Axis(x, plot.x_title, plot.named_x, plot.dates_x),
        Axis(y, plot.y_title, plot.named_y, plot.dates_y),
    ), shape


def _rising(axes: list[Axis], plot: Plot, ways: Ways, lift: float) -> list[Axis]:
    """The axes on their way from the flat plot's ranges to their own."""
    axes = list(axes)
    for way, flat in zip(ways, (plot.axes.x_range, plot.axes.y_range), strict=True):
        number = int(np.abs(way).argmax())
        start = np.sort(way[number] * np.array(flat))
        low, high = (start + (axes[number].range - start) * np.sqrt(lift)).tolist()
        axes[number] = axes[number]._replace(range=(low, high))
    return axes


class SpacePicture:
    def __init__(self, scene: SpaceScene, plot: Plot, angles: Angles) -> None:
        """The picture fills the flat `plot`, from whose axes it rises."""
        self.scene = scene
        self._lift = angles.lift
        self._rect = QRectF(plot.rect())
        floor, shape = (scene.floor, 1.0) if scene.floor else _own_floor(plot)
        axes = [*floor, scene.height]
        if angles.lift < 1:
            axes = _rising(axes, plot, scene.flat_ways, angles.lift)
        self.box = Box(*(axis.range for axis in axes))
        side = min(self._rect.width(), self._rect.height())
        ticks = [ticks_of(axis, share * side) for axis, share in zip(axes, (0.7, 0.7, 0.55), strict=True)]
        room = room_inside(self._rect, ticks)
        self.projection = Projection.fitted(room, plot.area, shape, angles, scene.flat_ways)
        self._walls = Walls(axes, ticks, self.projection)
        count = max((len(markers.xyz) for markers in scene.markers), default=0)
        self._point_size = marker_size(plot.axes, count, plot.zoom) * (1 - 0.15 * angles.lift)

    def draw(self, canvas: Canvas) -> None:
        walls = self._walls.strokes(self._lift)
        canvas.draw(self.scene, self.box, walls, self.projection, self._lift, self._point_size)
        if self.scene.inset and self._lift == 1:
            canvas.draw_inset(self.scene.inset.sheet, self.box, self._inset_projection)

    @property
    def _inset_projection(self) -> Projection:
        """The inset's projection, in the top right corner, which the large box leaves empty."""
        sides = self.projection.sides * _INSET
        width, height = np.hypot(*sides[:2]), np.abs(self.projection.matrix[1]).sum() * _INSET
        centre = np.array([self._rect.width() - width / 2 - 2, line_height() + 0.4 * height])
        return Projection(self.projection.rotation, sides, centre)

    def pixel(self, xyz: np.ndarray) -> QPointF | None:
        """The pixel of a place in the data's units, or None if it is outside the box."""
        x, y, _ = self.projection.to_pixels(self.box.within(xyz[None]))[0].tolist()
        return QPointF(x, y) if np.isfinite(x) else None

    def pixel_over(self, x: float, y: float) -> QPointF | None:
        """The pixel of the place on the first sheet that lies over (x, y) of the flat plot."""
        if self.scene.floor or not self.scene.sheets:
            return None
        return self.pixel(self.scene.sheets[0].draped(np.array([[x, y]]))[0])

    def pixel_of_row(self, row: int) -> QPointF | None:
        for markers in self.scene.markers:
            if markers.rows is not None and row in markers.rows:
                return self.pixel(markers.xyz[markers.rows == row][0])
        return None

    def row_at(self, pixel: QPointF, reach: float) -> int | None:
        """The row whose marker is nearest to a pixel, if that is within `reach`."""
        for markers in self.scene.markers:
            if markers.rows is not None and len(markers.rows):
                offsets = self.projection.to_pixels(self.box.within(markers.xyz))[:, :2] - (
                    pixel.x(),
                    pixel.y(),
                )
                distances = np.nan_to_num(np.hypot(*offsets.T), nan=np.inf)
                if distances.min() <= reach:
                    return int(markers.rows[distances.argmin()])
        return None

    def place_at(self, pixel: QPointF, canvas: Canvas) -> np.ndarray | None:
        """The (x, y, z) of the sheet at a pixel, once this picture has been drawn on the canvas."""
        depth = canvas.depth_at(pixel.x(), pixel.y())
        if depth is None:
            return None
        return self.box.place(
            self.projection.to_shares(np.array([pixel.x(), pixel.y(), depth])).clip(-0.5, 0.5)
        )

    @cached_property
    def inked(self) -> np.ndarray:
        """(n, 2): some pixels of the sheets and markers, which should not be covered."""
        parts = [np.empty((0, 3)), *(sheet.xyz.reshape(-1, 3) for sheet in self.scene.sheets)]
        parts += [markers.xyz for markers in self.scene.markers]
        places = np.vstack([part[:: len(part) // _MOST_INKED + 1] for part in parts])
        return self.projection.to_pixels(self.box.within(places))[:, :2]

    def paint_over(self, painter: QPainter, placer: Placer) -> None:
        """The arrows and the words. These lie over the pixels, so that they stay sharp in print."""
        for arrow in self.scene.arrows:
            self._paint_arrow(painter, arrow)
        gap = theme.px(_TAG_GAP)
        for xyz, wordings, colour, is_spare, away_from, has_ground in self.scene.tags:
            if (at := self.pixel(xyz)) is not None:
                places = [
                    Place(self._rect, CENTRE, BOTTOM, at - QPointF(0, gap)),
                    Place(self._rect, LEFT, CENTRE, at + QPointF(gap, 0)),
                    Place(self._rect, RIGHT, CENTRE, at - QPointF(gap, 0)),
                    Place(self._rect, CENTRE, TOP, at + QPointF(0, gap)),
                ]
                if away_from is not None and (other := self.pixel(away_from)) is not None:
                    x, y = at.x() - other.x(), at.y() - other.y()
                    places = [places[side] for side in np.argsort([y, -x, x, -y], kind="stable")]
                priority = Priority.SPARE if is_spare else Priority.NEEDED
                words, card = Words(wordings, places, colour, "small_strong", priority), theme.colours.card
                placer.add(
                    words._replace(ground=faded(card, 0.86), padding=4)
                    if has_ground
                    else words._replace(halo=card)
                )
        if self.scene.inset and self._lift == 1:
            over = Place(self._rect, CENTRE, TOP, QPointF(self._inset_projection.centre[0], 0))
            placer.add(
                Words(self.scene.inset.wordings, over, theme.colours.text, "strong", cut=Cut.ElideRight)
            )
        if self._lift > 0.5:
            self._walls.label(placer, self._rect, 2 * self._lift - 1)

    def _paint_arrow(self, painter: QPainter, arrow: Arrow) -> None:
        ends = self.projection.to_pixels(self.box.shares(np.array([arrow.foot, arrow.tip])))
        if not np.isfinite(ends).all() or self.pixel(arrow.foot) is None:
            return
        foot, tip = (QPointF(x, y) for x, y, _ in ends.tolist())
        if (length := QLineF(foot, tip).length()) < 2:
            return
        head = (tip - foot) * (min(theme.px(_ARROWHEAD), length) / length)
        neck, aside = tip - head, QPointF(-head.y(), head.x()) * 0.46
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(arrow.colour, 2.5 * theme.scale))
        painter.drawLine(foot, neck)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(arrow.colour)
        painter.drawPolygon(QPolygonF([neck + aside, tip, neck - aside]))
