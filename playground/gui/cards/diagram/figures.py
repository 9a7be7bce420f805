"""The weights written on their links and the biases on their units, as large as there is room for."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from playground.gui.cards.diagram.geometry import Geometry
from playground.gui.cards.diagram.links import DrawnLinks
from playground.gui.cards.diagram.scene import Scene
from playground.gui.measuring import line_height, width_of
from playground.gui.placer import Place, Placer, Plan, Words, around
from playground.gui.theme import Role, faded, theme
from playground.network.description import Link
from playground.network.graph import BIAS
from playground.rounding import scientific

_ROLES: tuple[Role, ...] = ("title", "strong", "small_strong")
_ALONG = (0.5, 0.3, 0.7, 0.2, 0.8, 0.4, 0.6, 0.13, 0.87)
"""Where on a link its number may stand, the best place first."""
_FEW, _MOST = 40, 200


def written(value: float) -> str:
    """At most five characters, but for the very large."""
    if value and abs(value) < 1e-9:
        return "≈ 0"
    if value and not 0.005 <= abs(value) < 1000:
        return scientific(value, 1)
    return f"{value:.{2 if abs(value) < 10 else 1 if abs(value) < 100 else 0}f}".replace("-", "−")


class Figures:
    """Their places depend on the drawing alone, so that they stand still while the values change."""

    def __init__(self, scene: Scene, places: Geometry, drawn: DrawnLinks) -> None:
        self._scene, self._places, self._drawn = scene, places, drawn
        self._units = [
            (layer, place)
            for layer in np.flatnonzero(places.visible & ~places.strip).tolist()
            for place in places.places_in_view(layer)
        ]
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
        values, colours, rim = self._scene.values, theme.colours, 2.6 * theme.scale
        if values is None:
            return
        for (link, box), value in zip(self.boxes.items(), values[self._parameters].tolist(), strict=True):
            ink = colours.positive if value > 0 else colours.negative if value < 0 else colours.muted
            chosen, bias = link in self._scene.selection.links, link[0] == BIAS
            painter.setPen(QPen(colours.accent if chosen else ink, (2 if chosen else 1) * theme.scale))
            painter.setBrush(faded(colours.card, 0.94))
            radius = theme.px(2) if bias else box.height() / 2
            painter.drawRoundedRect(box, radius, radius)
            placer.add(Words(written(value), Place(box.adjusted(rim, 0, -rim, 0)), colours.text, self.role))

    def _place(self) -> None:
        places, drawn, view = self._places, self._drawn, QRectF(QPointF(), self._places.size)
        width, height = width_of("−8.88", self.role) + theme.px(8), line_height(self.role)
        plan = Plan(view)
        self.boxes = {}

        def put(link: Link, centres: list[QPointF]) -> None:
            if box := plan.claim(around(centre, width, height) for centre in centres):
                self.boxes[link] = box

        for unit in self._biased:
            rect = places.rect(unit)
            if rect.height() >= 1.3 * height:
                put((BIAS, 0, *unit), [QPointF(rect.center().x(), rect.bottom())])
        plan.reserve(QRectF(0, 0, places.column(0).left(), view.height()))  # The names stand there.
        plan.reserve(view.adjusted(places.column(self._scene.last).right(), 0, 0, 0))
        for unit in self._units:
            plan.reserve(places.rect(unit))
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
