"""Where units and links go on the screen, and what lies under the pointer."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize

from playground.gui.cards.diagram.curves import routed, with_detours
from playground.gui.cards.diagram.spots import closest, nearest_free, spread_out
from playground.gui.theme import theme
from playground.network.description import Position, Unit
from playground.network.graph import Graph, Grid

PITCH, LOOSEST_PITCH = 1.24, 2.4
"""The least and the greatest distance from one unit to the next, in sides of a unit."""
MAP_GAP = 0.8
"""The gap between two maps of a layer, in units."""
FEW_UNITS = 10
"""Layers of up to this many units share one size of unit."""
MOST_MAPS = 160
"""The most units in view before small ones merge into strips, which are far quicker to paint."""
FEW_IN_ALL = 12
"""A network of up to this many units has room for a name above each, and its activation below."""
NAME_ROW, FOOT_ROW = 24, 24
_MOST_DETOURS = 200


@dataclass(frozen=True)
class Viewpoint:
    zoom: float = 1.0
    x: float = 0.0
    y: float = 0.0
    """How far the drawing is scrolled, in pixels."""


class Drag(NamedTuple):
    """Units that are being dragged. They keep their size until they are dropped."""

    positions: Mapping[Unit, Position]
    side: float


class Slot(NamedTuple):
    """The hidden layer that a place on the canvas stands for."""

    layer: int
    is_new: bool


class Geometry:
    """The place of each unit in the widget's pixels: at its own position, or else in its layer's column.

    Zooming gives the layout more room instead of magnifying it, so strips open into units and text
    keeps its size. Each direction stops growing once nothing in it is cramped.
    """

    def __init__(
        self,
        graph: Graph,
        size: QSize,
        margins: tuple[float, float],
        viewpoint: Viewpoint,
        numbered: bool = False,
        writes_scaling: bool = False,
        drag: Drag | None = None,
        grids: tuple[Grid | None, ...] = (),
    ) -> None:
        self.grids = grids or graph.grids
        """The shape of each layer that is drawn as an image."""
        self.graph, self.size, self._margins = graph, size, margins
        self._in_view: dict[int | None, list[Unit]] = {}
        sizes, scale = np.array(graph.sizes), theme.scale
        edge = (16 if graph.network.skip else 6) * scale
        above = 34 * scale if graph.network.residuals else edge
        below = 18 * scale if len(graph.norm_values.source) else edge
        self.hanging = 10 * scale * numbered
        """How far a bias's number hangs below its unit."""
        below += self.hanging
        tall, wide = max(size.height() - above - below, 1), max(size.width() - sum(margins), 1)
        # Columns spread first, so that a deep network opens up before it outgrows the height.
        spread = max(1, 140 * scale * (len(sizes) - 1) / wide)
        zoom = min(max(viewpoint.zoom, 1), spread * max(2, 44 * scale * sizes.max() / tall))
        wide, room = wide * min(zoom, 2 * spread), tall * max(1, zoom / spread)

        gap = 0.6 if sizes.sum() <= FEW_UNITS else 0.9  # Between two layers, in sides of a unit.
        gap = 2.4 if numbered else gap
        largest = min(
            max(46 * scale, tall / 4) * min(room / tall, 2), wide / (len(sizes) + gap * (len(sizes) - 1))
        )
        fitting = room / (sizes * PITCH - (PITCH - 1))
        is_captioned = sizes.sum() <= FEW_IN_ALL and any(u.name or u.activation for u in graph.network.units)
        self._is_captioned = is_captioned
        captions = (NAME_ROW + FOOT_ROW) * scale * is_captioned
        if is_captioned:
            fitting = np.minimum(fitting, np.maximum(room / sizes - captions, 34 * scale))
        positions = {unit: own.position for unit, own in graph.own.items() if own.position}
        if len(positions) == sizes.sum() <= FEW_IN_ALL:  # The layers no longer decide how much room there is.
            usual = max(46 * scale, size.height() / 4 - 3 * scale) * min(room / tall, 2)
            largest = min(usual, wide / (3 + 2 * gap), room / 3)
            fitting = np.full(len(sizes), max(largest, 14 * scale))
        common = min(largest, max(fitting[sizes <= FEW_UNITS].min(initial=largest), 28 * scale))
        sides = np.minimum(fitting, common)
        is_grid = np.array([grid is not None for grid in self.grids])
        crowded = sizes.sum() * min(1, size.width() / wide) > MOST_MAPS
        self.strip = is_grid | (sides < (14 if crowded else 7) * scale)
        """Whether each layer is drawn as one bar with a row for each unit, or as grids."""
        self.widths = np.where(self.strip, min(common, 20 * scale), sides)
        loose = min(room / sizes[sizes <= FEW_UNITS].max(initial=1), 20 * scale)
        # Where the width limits the units, they move apart to use the height.
        loosest = LOOSEST_PITCH * (2 if numbered else 1)  # The links' numbers need room too.
        apart = np.clip((0.92 * room - common) / max(sizes.max() - 1, 1) / common, PITCH, loosest)
        self.pitches = np.where(self.strip, np.minimum(room / sizes, loose), sides * apart)
        between = np.full(len(sizes), captions, float)
        between[0] = max(
            captions, FOOT_ROW * scale * writes_scaling
        )  # An input's scaling is written under it.
        parted = np.minimum(sides + between, (room - sides - between) / np.maximum(sizes - 1, 1))
        self.pitches = np.where(self.strip, self.pitches, np.maximum(self.pitches, parted))
        if is_captioned:  # The first and the last of a column need their room too.
            closest_fit = np.maximum((room - sides - captions) / np.maximum(sizes - 1, 1), sides * PITCH)
            self.pitches = np.where(self.strip, self.pitches, np.minimum(self.pitches, closest_fit))
        self.heights = np.where(self.strip, self.pitches, sides)
        spans = self.pitches * (sizes - 1) + self.heights
        offsets = {}
        for layer, grid in enumerate(self.grids):
            if grid:
                stack, rows, columns = np.indices(grid).reshape(3, -1)
                lines = grid[0] * (grid[1] + MAP_GAP) - MAP_GAP
                cell = min(
                    room / lines,
                    (0.85 if layer in (0, len(sizes) - 1) else 0.6) * wide / len(sizes) / grid[2],
                    16 * scale * zoom,
                )
                self.widths[layer], spans[layer] = cell * grid[2], cell * lines
                self.pitches[layer] = self.heights[layer] = cell
                offsets[layer] = (
                    cell * (columns - (grid[2] - 1) / 2),
                    cell * (stack * (grid[1] + MAP_GAP) + rows),
                )

        positions |= drag.positions if drag else {}
        self._positions = {unit: at for unit, at in positions.items() if not self.strip[unit[0]]}
        self.by_hand = bool(self._positions)
        self._top = above if graph.network.residuals else 3 * scale
        self.extent = (
            wide + sum(margins),
            (room if self.by_hand else max(spans.max(), tall)) + above + below,
        )
        x = min(max(viewpoint.x, 0), max(self.extent[0] - size.width(), 0))
        y = min(max(viewpoint.y, 0), max(self.extent[1] - size.height(), 0))
        self.viewpoint = Viewpoint(float(zoom), float(x), float(y))
        lead = max(common, self.widths[0])
        self.spacing = (wide - (lead + (self.widths[-1] if is_grid[-1] else common)) / 2) / (len(sizes) - 1)
        self.x = margins[0] + lead / 2 + self.spacing * np.arange(len(sizes)) - x
        self.middle = (self.extent[1] + above - below) / 2 - y
        self.tops = self.middle - spans / 2
        self.layers = np.repeat(np.arange(len(sizes)), sizes)
        places = np.arange(sizes.sum()) - graph.first[self.layers]
        self.y = (self.tops + self.heights / 2)[self.layers] + places * self.pitches[self.layers]
        """Each unit's y, by unit number, as in `layers`."""
        self.unit_x = self.x[self.layers]
        for layer, (across, down) in offsets.items():
            self.unit_x[graph.units(layer)] += across
            self.y[graph.units(layer)] = self.tops[layer] + self.heights[layer] / 2 + down
        if self.by_hand:
            self._place_by_hand(drag)
        self.visible = (self.x > -self.spacing / 2) & (self.x < size.width() + self.spacing / 2)
        """Whether each layer's heading is in view."""

    def _place_by_hand(self, drag: Drag | None) -> None:
        """Put units at their own positions.

        Those without one take a free spot in their layer's column. Headings follow the layers.
        """
        graph, scroll, tidy = self.graph, (self.viewpoint.x, self.viewpoint.y), self.x
        points, placed = self.centres, np.zeros(len(self.y), bool)
        numbers = [graph.number(unit) for unit in self._positions]
        placed[numbers] = True
        points[numbers] = np.multiply(list(self._positions.values()), self.extent) - scroll
        self._shrink(points[placed], drag)
        for number, unit in zip(numbers, self._positions, strict=True):
            points[number] = points[number].clip(*self._bounds(unit))
        counts = np.bincount(self.layers, placed)
        known, x = counts * 2 >= graph.sizes, tidy.copy()
        for layer in np.flatnonzero(known):
            across = np.sort(points[placed & (self.layers == layer), 0])
            x[layer] = (across[(len(across) - 1) // 2] + across[len(across) // 2]) / 2
        known[[0, -1]] = True
        x = np.interp(np.arange(len(x)), np.flatnonzero(known), x[known])
        points[~placed, 0] += (x - tidy)[self.layers[~placed]]
        loose = ~self.strip[self.layers]
        for number in np.flatnonzero(loose & ~placed).tolist():
            unit = graph.unit(number)
            distance = PITCH * self.widths[unit[0]]
            points[number] = nearest_free(points[number], points[placed], distance, self._bounds(unit))
            placed[number] = True
        self._shrink(points[loose], drag)
        self.unit_x, self.y = points.T
        self.tops = np.minimum.reduceat(self.y, graph.first[:-1]) - self.heights / 2
        self.x = spread_out(x, min(self.spacing, theme.px(116)), tidy[0], tidy[-1])
        self.spacing = float(np.diff(self.x).min())

    def _shrink(self, points: np.ndarray, drag: Drag | None) -> None:
        """Shrink the units until they do not touch when they stand at these points."""
        side = drag.side if drag else max(closest(points) / PITCH, theme.px(14))
        for sides in (self.widths, self.heights):
            sides[~self.strip] = np.minimum(sides[~self.strip], side)

    def _bounds(self, unit: Unit) -> np.ndarray:
        """The least x and y of a unit's centre, and then the greatest, with room for its captions."""
        layer, edge = unit[0], 3 * theme.scale
        left = self._margins[0] if layer == 0 else edge
        right = self._margins[1] if layer == len(self.x) - 1 else edge
        half, top, bottom = self.widths[layer] / 2, self._top, edge
        has_room = self.extent[1] >= 2 * (2 * half + theme.px(NAME_ROW + FOOT_ROW))
        if self._is_captioned and has_room and max(self.graph.sizes) <= 3:
            top = max(top, theme.px(NAME_ROW + 2) * bool(self.graph.name_of(unit)))
            bottom = theme.px(FOOT_ROW + 2)
        corners = [
            (left + half, top + half),
            (self.extent[0] - right - half, self.extent[1] - bottom - half),
        ]
        return np.subtract(corners, (self.viewpoint.x, self.viewpoint.y))

    @property
    def centres(self) -> np.ndarray:
        """(units, 2), as a new array."""
        return np.column_stack([self.unit_x, self.y])

    @property
    def _halves(self) -> np.ndarray:
        widths = np.where([grid is not None for grid in self.grids], self.heights, self.widths)
        return np.column_stack([widths, self.heights])[self.layers] / 2

    @property
    def side(self) -> float:
        """The side of the largest units, in pixels."""
        return float(self.widths[~self.strip].max(initial=theme.px(28)))

    def position_at(self, point: QPointF) -> Position:
        x, y = np.add(point.toTuple(), (self.viewpoint.x, self.viewpoint.y)) / self.extent
        return round(min(max(float(x), 0), 1), 4), round(min(max(float(y), 0), 1), 4)

    def point_of(self, position: Position) -> QPointF:
        return QPointF(*(np.multiply(position, self.extent) - (self.viewpoint.x, self.viewpoint.y)))

    def positions(self) -> dict[Unit, Position]:
        """The positions that keep all units where they are now, but for those in strips and grids."""
        units = map(self.graph.unit, np.flatnonzero(~self.strip[self.layers]).tolist())
        return {unit: self.position_at(self.rect(unit).center()) for unit in units} | self._positions

    def free_spots(
        self, points: list[QPointF], leaving: Collection[Unit] = (), is_roomy: bool = False
    ) -> list[QPointF]:
        """The nearest spot to each point at which a unit covers no other, except those that are `leaving`.

        If it `is_roomy`, a small network's units are far enough apart for what is written by them.
        """
        distance = (PITCH + 0.01) * self.side
        if is_roomy and self.graph.first[-1] < FEW_IN_ALL:
            distance = self.side + theme.px(NAME_ROW + FOOT_ROW)
        others = np.delete(self.centres, [self.graph.number(unit) for unit in leaving], axis=0)
        half = self.side / 2 + 3 * theme.scale
        bounds = np.array([(half, half), np.subtract(self.extent, half)]) - (
            self.viewpoint.x,
            self.viewpoint.y,
        )
        for point in points:
            others = np.vstack([others, nearest_free(np.array(point.toTuple()), others, distance, bounds)])
        return [QPointF(*spot) for spot in others[len(others) - len(points) :]]

    def is_free(self, box: QRectF) -> bool:
        """Whether a box is on the drawing and covers no unit."""
        drawing = QRectF(-self.viewpoint.x, -self.viewpoint.y, *self.extent)
        apart = np.abs(self.centres - box.center().toTuple()) - self._halves
        return drawing.contains(box) and not (apart < (box.width() / 2, box.height() / 2)).all(axis=1).any()

    def slot_at(self, x: float, leaving: Unit | None = None) -> Slot:
        """The layer of the hidden units above or below, or else a new one between those left and right."""
        hidden = np.arange(self.graph.first[1], self.graph.first[-2])
        hidden = hidden[hidden != self.graph.number(leaving)] if leaving else hidden
        away = np.abs(self.unit_x[hidden] - x)
        if len(hidden) and away.min() <= min(max(self.side, self.spacing / 4), 0.4 * self.spacing):
            return Slot(int(self.layers[hidden[away.argmin()]]), False)
        means = np.bincount(self.layers, self.unit_x) / self.graph.sizes
        return Slot(1 + int(np.count_nonzero(means[1:-1] < x)), True)

    def rect(self, unit: Unit) -> QRectF:
        layer, number = unit[0], self.graph.number(unit)
        height = self.heights[layer]
        width = height if self.grids[layer] else self.widths[layer]
        return QRectF(self.unit_x[number] - width / 2, self.y[number] - height / 2, width, height)

    def column(self, layer: int) -> QRectF:
        """The rectangle around all of a layer's units."""
        x, y = self.unit_x[self.graph.units(layer)], self.y[self.graph.units(layer)]
        first = self.rect((layer, 0))
        return first.adjusted(x.min() - x[0], y.min() - y[0], x.max() - x[0], y.max() - y[0])

    def units_in_view(self, layer: int | None = None) -> list[Unit]:
        """The units in view of one layer, or else of all layers that are not drawn as strips or grids."""
        if layer not in self._in_view:
            half, size = self.heights[self.layers] / 2, self.size
            seen = ~self.strip[self.layers] if layer is None else self.layers == layer
            seen &= (self.y > -half) & (self.y < size.height() + half)
            seen &= (self.unit_x > -half) & (self.unit_x < size.width() + half)
            self._in_view[layer] = self._units(seen)
        return self._in_view[layer]

    def _units(self, chosen: np.ndarray) -> list[Unit]:
        layers = self.layers[chosen]
        places = np.flatnonzero(chosen) - self.graph.first[layers]
        return list(zip(layers.tolist(), places.tolist(), strict=True))

    @property
    def has_strays(self) -> bool:
        """Whether some hidden unit is nearer to another layer's heading than to its own."""
        hidden = slice(self.graph.first[1], self.graph.first[-2])
        nearest = np.abs(self.unit_x[hidden, None] - self.x).argmin(axis=1) if self.by_hand else None
        return nearest is not None and bool((nearest != self.layers[hidden]).any())

    def layer_near(self, x: float) -> int:
        return int(np.abs(self.x - x).argmin())

    def place_near(self, layer: int, y: float) -> int:
        return int(np.abs(self.y[self.graph.units(layer)] - y).argmin())

    def unit_at(self, point: QPointF, reach: float = 2) -> Unit | None:
        outside = (np.abs(self.centres - point.toTuple()) - self._halves).max(axis=1)
        nearest = int(outside.argmin())
        return (
            self.graph.unit(nearest) if outside[nearest] <= min(theme.px(reach), self.spacing / 6) else None
        )

    def units_in(self, box: QRectF) -> frozenset[Unit]:
        x = self.unit_x
        inside = (x >= box.left()) & (x <= box.right()) & (self.y >= box.top()) & (self.y <= box.bottom())
        return frozenset(self._units(inside))

    def waypoints(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        """(links, 4, 2): each link's start, the two ends of its level stretch, and its end.

        Such a stretch runs above or below the layers that a skip passes, or the units in a link's way.
        """
        a, b = self.layers[source], self.layers[target]
        points = np.empty((len(a), 4, 2))
        # The links of a grid meet its edges.
        middles = (np.bincount(self.layers, self.unit_x) / self.graph.sizes)[self.layers]
        x = np.where(self.strip[self.layers], middles, self.unit_x)
        points[:, 0] = np.column_stack([x[source] + self.widths[a] / 2, self.y[source]])
        points[:, 1:] = np.column_stack([x[target] - self.widths[b] / 2, self.y[target]])[:, None]
        if self.by_hand or (b <= a).any():
            sides = np.column_stack(
                [x - self.widths[self.layers] / 2, x + self.widths[self.layers] / 2, self.y]
            )
            points = routed(sides[source], sides[target])
            low, high = self.centres - self._halves, self.centres + self._halves
            if self.graph.first[-1] <= FEW_IN_ALL:
                low[:, 1] -= theme.px(NAME_ROW - 4)
                high[:, 1] += theme.px(FOOT_ROW - 2)
            return with_detours(points, low, high, self.size.height()) if len(a) <= _MOST_DETOURS else points
        for link in np.flatnonzero(b > a + 1):
            clearance = self.middle - self.tops[a[link] + 1 : b[link]].min()
            clearance += (6 + 2.5 * ((source[link] + 2 * target[link]) % 4)) * theme.scale
            above = points[link, 0, 1] + points[link, 3, 1] <= 2 * self.middle + 1e-6
            points[link, 1:3, 1] = self.middle + (-clearance if above else clearance)
            points[link, 1, 0] = self.x[a[link] + 1] - self.widths[a[link] + 1] / 2
            points[link, 2, 0] = self.x[b[link] - 1] + self.widths[b[link] - 1] / 2
        return points
