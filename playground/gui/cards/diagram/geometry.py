"""Where units and links go on the screen, and what lies under the pointer."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QPainterPath

from playground.gui.theme import theme
from playground.network.description import Unit
from playground.network.graph import Graph

PITCH, LOOSEST_PITCH = 1.24, 2.4
"""From one unit to the next, in sides of a unit."""
MAP_GAP = 0.8
"""Between two maps of a layer, in units."""
FEW_UNITS = 10
"""Layers of up to this many units share one size of unit."""
MOST_MAPS = 160
"""With more units in view, small ones merge into strips, which are far quicker to paint."""


@dataclass(frozen=True)
class Viewpoint:
    zoom: float = 1.0
    x: float = 0.0
    y: float = 0.0
    """How far the drawing is scrolled, in pixels."""


class Geometry:
    """One column for each layer, in the widget's pixels.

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
    ) -> None:
        self.graph, self.size = graph, size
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
        common = min(largest, max(fitting[sizes <= FEW_UNITS].min(initial=largest), 28 * scale))
        sides = np.minimum(fitting, common)
        grids = np.array([grid is not None for grid in graph.grids])
        crowded = sizes.sum() * min(1, size.width() / wide) > MOST_MAPS
        self.strip = grids | (sides < (14 if crowded else 7) * scale)
        """By layer: drawn as one bar with a row for each unit, or as grids."""
        self.widths = np.where(self.strip, min(common, 20 * scale), sides)
        loose = min(room / sizes[sizes <= FEW_UNITS].max(initial=1), 20 * scale)
        # Where the width limits the units, they move apart to use the height.
        loosest = LOOSEST_PITCH * (2 if numbered else 1)  # The links' numbers need room too.
        apart = np.clip((0.92 * room - common) / max(sizes.max() - 1, 1) / common, PITCH, loosest)
        self.pitches = np.where(self.strip, np.minimum(room / sizes, loose), sides * apart)
        self.heights = np.where(self.strip, self.pitches, sides)
        spans = self.pitches * (sizes - 1) + self.heights
        offsets = {}
        for layer, grid in enumerate(graph.grids):
            if grid:
                stack, rows, columns = np.indices(grid).reshape(3, -1)
                lines = grid[0] * (grid[1] + MAP_GAP) - MAP_GAP
                cell = min(
                    room / lines,
                    (0.85 if layer == 0 else 0.6) * wide / len(sizes) / grid[2],
                    16 * scale * zoom,
                )
                self.widths[layer], spans[layer] = cell * grid[2], cell * lines
                self.pitches[layer] = self.heights[layer] = cell
                offsets[layer] = (
                    cell * (columns - (grid[2] - 1) / 2),
                    cell * (stack * (grid[1] + MAP_GAP) + rows),
                )

        self.extent = (wide + sum(margins), max(spans.max(), tall) + above + below)
        x = min(max(viewpoint.x, 0), max(self.extent[0] - size.width(), 0))
        y = min(max(viewpoint.y, 0), max(self.extent[1] - size.height(), 0))
        self.viewpoint = Viewpoint(float(zoom), float(x), float(y))
        lead = max(common, self.widths[0])
        self.spacing = (wide - (lead + common) / 2) / (len(sizes) - 1)
        self.x = margins[0] + lead / 2 + self.spacing * np.arange(len(sizes)) - x
        self.middle = (self.extent[1] + above - below) / 2 - y
        self.tops = self.middle - spans / 2
        self.layers = np.repeat(np.arange(len(sizes)), sizes)
        places = np.arange(sizes.sum()) - graph.first[self.layers]
        self.y = (self.tops + self.heights / 2)[self.layers] + places * self.pitches[self.layers]
        """By unit number, as `layers` is."""
        self.unit_x = self.x[self.layers]
        for layer, (across, down) in offsets.items():
            self.unit_x[graph.units(layer)] += across
            self.y[graph.units(layer)] = self.tops[layer] + self.heights[layer] / 2 + down
        self.visible = (self.x > -self.spacing / 2) & (self.x < size.width() + self.spacing / 2)

    def rect(self, unit: Unit) -> QRectF:
        layer, place = unit
        if self.graph.grids[layer]:
            number, cell = self.graph.first[layer] + place, self.heights[layer]
            return QRectF(self.unit_x[number] - cell / 2, self.y[number] - cell / 2, cell, cell)
        left, top = self.x[layer] - self.widths[layer] / 2, self.tops[layer] + place * self.pitches[layer]
        return QRectF(left, top, self.widths[layer], self.heights[layer])

    def column(self, layer: int) -> QRectF:
        return self.rect((layer, 0)).united(self.rect((layer, self.graph.sizes[layer] - 1)))

    def places_in_view(self, layer: int) -> range:
        first, last = ((y - self.tops[layer]) / self.pitches[layer] for y in (0, self.size.height()))
        return range(max(0, int(first)), min(self.graph.sizes[layer], int(last) + 1))

    def layer_near(self, x: float) -> int:
        return int(np.abs(self.x - x).argmin())

    def place_near(self, layer: int, y: float) -> int:
        return int(np.abs(self.y[self.graph.units(layer)] - y).argmin())

    def unit_at(self, point: QPointF, reach: float = 2) -> Unit | None:
        layer = self.layer_near(point.x())
        units = self.graph.units(layer)
        unit = layer, int(np.hypot(self.unit_x[units] - point.x(), self.y[units] - point.y()).argmin())
        reach = min(theme.px(reach), self.spacing / 6)
        return unit if self.rect(unit).adjusted(-reach, -reach, reach, reach).contains(point) else None

    def units_in(self, box: QRectF) -> frozenset[Unit]:
        x = self.unit_x
        inside = (x >= box.left()) & (x <= box.right()) & (self.y >= box.top()) & (self.y <= box.bottom())
        layers = self.layers[inside]
        places = np.flatnonzero(inside) - self.graph.first[layers]
        return frozenset(zip(layers.tolist(), places.tolist(), strict=True))

    def waypoints(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        """(links, 4, 2): each link's start, the two ends of its level stretch, and its end.

        Only a skip has such a stretch: it runs above or below the layers that it passes.
        """
        a, b = self.layers[source], self.layers[target]
        points = np.empty((len(a), 4, 2))
        points[:, 0] = np.column_stack([self.x[a] + self.widths[a] / 2, self.y[source]])
        points[:, 1:] = np.column_stack([self.x[b] - self.widths[b] / 2, self.y[target]])[:, None]
        for link in np.flatnonzero(b > a + 1):
            clearance = self.middle - self.tops[a[link] + 1 : b[link]].min()
            clearance += (6 + 2.5 * ((source[link] + 2 * target[link]) % 4)) * theme.scale
            above = points[link, 0, 1] + points[link, 3, 1] <= 2 * self.middle + 1e-6
            points[link, 1:3, 1] = self.middle + (-clearance if above else clearance)
            points[link, 1, 0] = self.x[a[link] + 1] - self.widths[a[link] + 1] / 2
            points[link, 2, 0] = self.x[b[link] - 1] + self.widths[b[link] - 1] / 2
        return points


def path_through(waypoints: list[list[float]]) -> QPainterPath:
    """Curves that leave and reach each point level."""
    x0, y0 = waypoints[0]
    path = QPainterPath(QPointF(x0, y0))
    for x, y in waypoints[1:]:
        if (x, y) != (x0, y0):
            path.cubicTo((x0 + x) / 2, y0, (x0 + x) / 2, y, x, y)
        x0, y0 = x, y
    return path


def traced(waypoints: np.ndarray) -> np.ndarray:
    """(links, points, 2): the curves of `path_through`, as short straight pieces."""
    t = np.linspace(0, 1, 13)[:, None]
    shares = np.hstack([1.5 * t * (1 - t) + t**3, t * t * (3 - 2 * t)])
    starts, ends = waypoints[:, ::2, None], waypoints[:, 1::2, None]
    return (starts + (ends - starts) * shares).reshape(len(waypoints), 2 * len(t), 2)


def distances(lines: np.ndarray, point: QPointF) -> np.ndarray:
    """From a point to each of the traced lines."""
    along, toward = np.diff(lines, axis=1), (point.x(), point.y()) - lines[:, :-1]
    share = ((along * toward).sum(2) / np.maximum((along**2).sum(2), 1e-12)).clip(0, 1)
    return np.linalg.norm(toward - share[..., None] * along, axis=2).min(axis=1)


def crossed(lines: np.ndarray, start: QPointF, end: QPointF) -> np.ndarray:
    """Which of the traced lines the straight stroke from `start` to `end` crosses."""
    p, q = np.array([start.x(), start.y()]), np.array([end.x(), end.y()])
    a, b = lines[:, :-1], lines[:, 1:]

    def on_left(origin: np.ndarray, tip: np.ndarray, point: np.ndarray) -> np.ndarray:
        u, v = tip - origin, point - origin
        return u[..., 0] * v[..., 1] > u[..., 1] * v[..., 0]

    return ((on_left(p, q, a) != on_left(p, q, b)) & (on_left(a, b, p) != on_left(a, b, q))).any(axis=1)
