"""Which links are drawn, and how: sign as colour, size as width."""

from collections.abc import Collection
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from playground.gui.cards.diagram.curves import crossed, distances, paint_arrowhead, paths_through, traced
from playground.gui.cards.diagram.geometry import Geometry
from playground.gui.cards.diagram.scene import Scene
from playground.gui.theme import faded, theme
from playground.network.description import Link
from playground.network.graph import Graph, Links

MOST_DRAWN = 700
MOST_IN_A_BLOCK = 160
"""The most links that are drawn between two layers. More could not be told apart."""
MOST_THICK = 120
"""A line over one pixel wide costs several times as much to paint, so only the strongest get their width."""
MOST_PADLOCKS = 24
GRADIENT_DECADES = 4
_PRUNED_OPACITY = 0.07


def blocks_of(graph: Graph) -> dict[tuple[int, int], np.ndarray]:
    """The indices in `graph.links` of the links between each pair of linked layers.

    Convolutions are drawn separately.
    """
    source, target, _ = graph.links
    ends = np.searchsorted(graph.layer_of(target), np.arange(len(graph.sizes) + 1))
    blocks = {}
    for a, b in sorted(graph.masks):
        sources = source[ends[b] : ends[b + 1]]
        blocks[a, b] = ends[b] + np.flatnonzero((sources >= graph.first[a]) & (sources < graph.first[a + 1]))
    return blocks


class DrawnLinks:
    """The links in view; where there are too many, the strongest between each pair of layers."""

    def __init__(self, scene: Scene, geometry: Geometry, blocks: dict[tuple[int, int], np.ndarray]) -> None:
        self._scene, self._geometry = scene, geometry
        graph, width = scene.graph, geometry.size.width()
        in_view = [
            links
            for (a, b), links in blocks.items()
            if geometry.by_hand or (geometry.x[b] > 0 and geometry.x[a] < width)
        ]
        quota = _quota([len(links) for links in in_view])
        chosen = [self._strongest(links, quota) for links in in_view]
        self.reduced = any(len(links) > quota for links in in_view)
        if self.reduced:
            chosen += self._of_interest(blocks)
        places = np.sort(np.concatenate([np.zeros(0, int), *chosen]))
        places = places[np.diff(places, prepend=-1) > 0]  # np.unique would import numpy.ma at launch.
        self.links = Links(*(column[places] for column in graph.links))
        self.addresses: list[Link] = [(a, i, b, j) for a, i, b, j in graph.addresses(self.links).tolist()]
        self._waypoints = geometry.waypoints(self.links.source, self.links.target)

    @cached_property
    def paths(self) -> list[QPainterPath]:
        return paths_through(self._waypoints)

    @cached_property
    def _lines(self) -> np.ndarray:
        return traced(self._waypoints)

    def at(self, point: QPointF) -> Link | None:
        away = distances(self._lines, point)
        return self.addresses[away.argmin()] if len(away) and away.min() <= theme.px(4) else None

    def clearance(self, place: int, point: QPointF) -> float:
        """The distance from a point to the nearest link other than the one at `place`."""
        return float(np.delete(distances(self._lines, point), place).min(initial=np.inf))

    def crossed_by(self, start: QPointF, end: QPointF) -> set[Link]:
        return {self.addresses[place] for place in np.flatnonzero(crossed(self._lines, start, end))}

    def carried(self) -> np.ndarray | None:
        """Each link's weight times its input at the probe, as a share of the largest into its layer."""
        scene, (source, target, parameter) = self._scene, self.links
        if scene.flow is None or scene.snapshot is None or scene.measure != "weights":
            return None
        with np.errstate(all="ignore"):
            values = np.nan_to_num(scene.flow.outputs[source] * scene.snapshot.pictured_parameters[parameter])
        layers, largest = scene.graph.layer_of(target), np.full(scene.last + 1, 1e-300)
        np.maximum.at(largest, layers, np.abs(values))
        return values / largest[layers]

    def paint(
        self, painter: QPainter, stressed: Collection[Link], haloed: Collection[Link], halo: QColor
    ) -> None:
        """Paint the links. If some are `stressed`, the others fade."""
        scene, colours, (source, target, parameter) = self._scene, theme.colours, self.links
        signs, strength = self._strengths()
        widths = self._widths(strength, 1 / painter.device().devicePixelRatioF())
        opacity = 0.28 + 0.62 * strength**0.7 if scene.snapshot else np.full(len(signs), 0.7)
        if scene.is_blackboard:  # Each link was drawn on purpose, so even a weak one must be seen.
            opacity, widths = np.maximum(opacity, 0.6), np.maximum(widths, 1.6 * theme.scale)
        if (carried := self.carried()) is not None:
            opacity = 0.22 + 0.73 * np.sqrt(np.abs(carried))
        idle = ~scene.graph.reaches_output[target]
        signs[idle] = 0
        dropped = scene.flagged("dropped")
        opacity[dropped[source] | dropped[target]] *= 0.2
        if stressed:
            chosen = np.array([link in stressed for link in self.addresses], bool)
            opacity = np.where(chosen, 0.95, opacity * 0.3)
            widths[chosen] += 0.6 * theme.scale
        order = np.argsort(strength)
        frozen = scene.frozen[parameter]
        opacity[frozen] = np.minimum(1.8 * opacity[frozen], 1)  # Dots need more ink than a line.
        opacity[scene.weak[parameter]] = _PRUNED_OPACITY

        painter.setBrush(Qt.BrushStyle.NoBrush)
        for place, link in enumerate(self.addresses if haloed else ()):
            if link in haloed:
                painter.strokePath(self.paths[place], QPen(halo, widths[place] + theme.px(6)))
                opacity[place] = 1
        inks = [QColor(ink) for ink in (colours.faint, colours.positive, colours.negative)]
        pen = QPen(Qt.PenStyle.SolidLine)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        # A link that has no effect is dashed, since its pale grey alone would pass for a negative weight.
        styles = (Qt.PenStyle.SolidLine, Qt.PenStyle.DotLine, Qt.PenStyle.DashLine)
        patterns = np.where(idle, 2, frozen)
        columns = (column[order].tolist() for column in (signs, widths, opacity, patterns))
        for place, sign, width, alpha, pattern in zip(order.tolist(), *columns, strict=True):
            inks[sign].setAlphaF(alpha)
            pen.setColor(inks[sign])
            pen.setWidthF(width)
            pen.setStyle(styles[pattern])
            painter.strokePath(self.paths[place], pen)
        for place in self._backward_links():
            ink = faded(inks[signs[place]], min(1.5 * opacity[place], 1))
            paint_arrowhead(painter, self.paths[place], ink, widths[place] + theme.px(9))
        if frozen.sum() <= MOST_PADLOCKS:
            for place in np.flatnonzero(frozen).tolist():
                # Off centre, where fewer links cross.
                _paint_padlock(painter, self.paths[place].pointAtPercent(0.36))

    def _backward_links(self) -> list[int]:
        """The places of those that arrive from the right, so that their direction needs an arrowhead."""
        geometry, ends = self._geometry, self._waypoints[:, 3, 0]
        return np.flatnonzero(ends > geometry.unit_x[self.links.target]).tolist() if geometry.by_hand else []

    def _widths(self, strength: np.ndarray, hairline: float) -> np.ndarray:
        geometry, crowded = self._geometry, len(strength) > MOST_THICK
        widest = min(3.8 * theme.scale, geometry.spacing / 14, geometry.widths.max() / 8)
        share = 0.35 if crowded else 1.3 if self._scene.is_blackboard else 0.8
        widths = 0.7 * theme.scale + widest * share * strength
        if crowded:
            widths[strength <= np.partition(strength, -MOST_THICK // 2)[-MOST_THICK // 2]] = hairline
        return np.where(widths < 1.3 * hairline, hairline, widths)

    def _strengths(self) -> tuple[np.ndarray, np.ndarray]:
        """Each link's sign, and its size from 0 to 1."""
        values = self._scene.values
        if values is None:
            return np.zeros(len(self.addresses), int), np.full(len(self.addresses), 0.1)
        values = np.nan_to_num(values[self.links.parameter])
        sizes = np.abs(values)
        largest = max(sizes.max(initial=0), 1e-300)
        if self._scene.measure == "gradients":
            decades = np.log10(np.maximum(sizes / largest, 1e-300))
            strength = (1 + decades / GRADIENT_DECADES).clip(0) ** 3
        else:
            # The scale is fixed so that weights are seen to grow, but a wide layer's are all small.
            usual = 1.5 if self._scene.is_blackboard else 3.0
            strength = np.tanh(sizes / (min(usual, 2 * largest) if self.reduced else usual))
        return np.sign(values).astype(int), strength

    def _strongest(self, places: np.ndarray, count: int) -> np.ndarray:
        if len(places) <= count:
            return places
        values, links, geometry = self._scene.values, self._scene.graph.links, self._geometry
        if geometry.extent[1] > geometry.size.height() + 1:
            seen = (geometry.y >= 0) & (geometry.y <= geometry.size.height())
            both = seen[links.source[places]] & seen[links.target[places]]
            places = places[both] if both.any() else places
        if len(places) <= count:
            return places
        if values is None:
            return np.random.default_rng(0).choice(places, count, replace=False)
        return places[np.argpartition(np.abs(values[links.parameter[places]]), -count)[-count:]]

    def _of_interest(self, blocks: dict[tuple[int, int], np.ndarray]) -> list[np.ndarray]:
        """The links of the selected unit, and selected or lit links however weak they are."""
        scene, found = self._scene, []
        source, target, _ = scene.graph.links
        if unit := scene.selection.unit:
            number = scene.graph.number(unit)
            for places in (places for pair, places in blocks.items() if unit[0] in pair):
                own = places[(source[places] == number) | (target[places] == number)]
                found.append(self._strongest(own, MOST_IN_A_BLOCK // 4))
        for link in sorted(scene.selection.links | scene.lit.links)[:MOST_IN_A_BLOCK]:
            places = blocks.get((link[0], link[2]), np.zeros(0, int))
            places = places[source[places] == scene.graph.number(link[:2])]
            found.append(places[target[places] == scene.graph.number(link[2:])])
        return found


def _quota(counts: list[int]) -> int:
    """The most links that a block may draw, if small blocks leave their share to the large."""
    quotas = np.arange(1, MOST_IN_A_BLOCK + 1)
    totals = np.minimum.outer(quotas, np.array(counts, int)).sum(axis=1)
    return int(quotas[totals <= MOST_DRAWN].max(initial=1))


def _paint_padlock(painter: QPainter, centre: QPointF) -> None:
    colours = theme.colours
    painter.save()
    painter.translate(centre)
    painter.scale(theme.scale, theme.scale)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(faded(colours.card, 0.9))
    painter.drawEllipse(QPointF(0, 0), 7, 7)
    painter.setBrush(colours.muted)
    painter.drawRoundedRect(QRectF(-4, -1.5, 8, 6), 1, 1)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(colours.muted, 1.3))
    painter.drawRoundedRect(QRectF(-2.3, -5, 4.6, 7), 2.3, 2.3)
    painter.restore()
