"""The weights written on their links and the biases on their units, as large as there is room for."""

from math import isclose

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from playground.gui.cards.diagram.captions import Captions
from playground.gui.cards.diagram.geometry import Geometry
from playground.gui.cards.diagram.links import DrawnLinks
from playground.gui.cards.diagram.scene import Scene
from playground.gui.cards.diagram.signals import badge_boxes
from playground.gui.measuring import line_height, width_of
from playground.gui.placer import Place, Placer, Plan, Words, around
from playground.gui.theme import Role, faded, theme
from playground.network.description import Link
from playground.network.graph import BIAS
from playground.rounding import scientific

_ROLES: tuple[Role, ...] = ("title", "strong", "small_strong")
_ALONG = (0.5, 0.3, 0.7, 0.2, 0.8, 0.4, 0.6, 0.13, 0.87)
"""The shares of the way along a link at which its number may stand, the best first."""
_FEW, _MOST = 40, 200


def written(value: float) -> str:
    """A weight as text with its sign, in at most five characters unless it is very large.

    A round number is written short.
    """
    if value and abs(value) < 1e-9:
        return "≈ 0"
    if value and not 0.005 <= abs(value) < 1000:
        return scientific(value, 1)
    if isclose(value, round(value, 1), rel_tol=1e-6) and abs(value) < 100:
        return f"{round(value, 1):+g}".replace("-", "−") if value else "0"
    return f"{value:+.{2 if abs(value) < 10 else 1 if abs(value) < 100 else 0}f}".replace("-", "−")


class Figures:
    """The numbers on links and units.

    Their places depend on the drawing alone, so that they stand still while the values change.
    """

    def __init__(self, scene: Scene, places: Geometry, drawn: DrawnLinks, captions: Captions) -> None:
        self._scene, self._places, self._drawn, self._captions = scene, places, drawn, captions
        self._units = places.units_in_view()
        self._biased = [unit for unit in self._units if unit[0]]
        self.boxes: dict[Link, QRectF] = {}
        for self.role in _ROLES:
            self._place()
            if len(self.boxes) == len(drawn.addresses) + len(self._biased):
                break
        self._parameters = scene.graph.find(np.array(list(self.boxes), int).reshape(-1, 4))

    def at(self, point: QPointF) -> Link | None:
        return next((link for link, box in self.boxes.items() if box.contains(point)), None)

    def paint(self, painter: QPainter, placer: Placer) -> None:
        colours, rim = theme.colours, 2.6 * theme.scale
        if (values := self._scene.values) is None:
            return
        shown, weak = values[self._parameters].tolist(), self._scene.weak[self._parameters].tolist()
        for (link, box), value, is_weak in zip(self.boxes.items(), shown, weak, strict=True):
            if is_weak:
                continue
            ink = colours.positive if value > 0 else colours.negative if value < 0 else colours.muted
            chosen, bias = link in self._scene.selection.links, link[0] == BIAS
            painter.setPen(QPen(colours.accent if chosen else ink, (2 if chosen else 1) * theme.scale))
            painter.setBrush(faded(colours.card, 0.94))
            radius = theme.px(2) if bias else box.height() / 2
            painter.drawRoundedRect(box, radius, radius)
            placer.add(Words(written(value), Place(box.adjusted(rim, 0, -rim, 0)), colours.text, self.role))

    def _place(self) -> None:
        places, drawn, view = self._places, self._drawn, QRectF(QPointF(), self._places.size)
        width, height = (
            max(width_of(sign + "8.88", self.role) for sign in "+−") + theme.px(8),
            line_height(self.role),
        )
        plan = Plan(view)
        self.boxes = {}

        def put(link: Link, centres: list[QPointF]) -> None:
            if box := plan.claim(around(centre, width, height) for centre in centres):
                self.boxes[link] = box

        for box in self._captions.boxes:
            plan.reserve(box)
        for unit in self._biased:
            rect, graph = places.rect(unit), self._captions.graphs.get(unit)
            if graph and graph.top() > rect.bottom():
                put(
                    (BIAS, 0, *unit), [QPointF(graph.right() + 1 + width / 2, rect.bottom() + 2 + height / 2)]
                )
            elif rect.height() >= 1.3 * height:
                put(
                    (BIAS, 0, *unit),
                    [QPointF(rect.center().x(), rect.bottom() - up) for up in (0, height / 2)],
                )
        for unit in self._units:
            rect = places.rect(unit)
            if unit[0] in (0, self._scene.last):  # Their names stand beside them.
                rect = rect.united(rect.translated((1 if unit[0] else -1) * view.width(), 0))
            plan.reserve(rect)
            if self._scene.has_badges and len(drawn.addresses) <= _FEW:
                for box in badge_boxes(places, unit):
                    plan.reserve(box)
        chosen, own = self._scene.selection.links, self._scene.selection.unit
        links = sorted(
            enumerate(drawn.addresses),
            key=lambda item: item[1] not in chosen and own not in (item[1][:2], item[1][2:]),
        )
        for place, link in links[:_MOST]:
            spots = [drawn.paths[place].pointAtPercent(share) for share in _ALONG]
            if len(links) <= _FEW:  # Where links cross, a number could be taken for either's.
                spots.sort(key=lambda spot: -min(drawn.clearance(place, spot), height))
            put(link, spots)
