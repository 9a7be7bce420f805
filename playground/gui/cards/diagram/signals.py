"""Values on their way through the network: dots along the links, and numbers on the units."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from playground.gui.cards.diagram.geometry import Geometry
from playground.gui.cards.diagram.links import DrawnLinks
from playground.gui.cards.diagram.responses import curve_area, response_of
from playground.gui.cards.diagram.scene import Scene
from playground.gui.measuring import line_height, width_of
from playground.gui.placer import LEFT, RIGHT, Place, Placer, Priority, Wordings, Words
from playground.gui.theme import Role, theme
from playground.network.description import Unit
from playground.rounding import notations

_REST = 0.88
"""How far along its link a dot comes to rest."""
_MOST_RESTING, _MOST_MOVING = 16, 200
_PADDING = 4


def paint_dots(painter: QPainter, scene: Scene, drawn: DrawnLinks, phase: float) -> None:
    """`phase` runs from 0 to 1. The probe's values pass layer after layer, and lit links act at once."""
    count, colours = len(drawn.addresses), theme.colours
    if scene.lit.links:
        sizes = np.array([link in scene.lit.links for link in drawn.addresses], float)
        along, inks = np.full(count, phase), [colours.accent] * count
    elif (carried := drawn.carried()) is not None:
        start, end = (scene.graph.layer_of(ends) for ends in drawn.links[:2])
        along = (phase * scene.last - start) / (end - start)
        sizes = np.sqrt(np.abs(carried)) * (along > 0) * scene.graph.reaches_output[drawn.links.target]
        inks = [colours.positive if value > 0 else colours.negative for value in carried.tolist()]
    else:
        return
    used = len(scene.lit.links) or count
    shown = (sizes > 0.05) & (used <= np.where(along < 1, _MOST_MOVING, _MOST_RESTING))
    painter.setPen(QPen(colours.card, theme.scale))
    for place in np.flatnonzero(shown).tolist():
        share, radius = _REST * min(along[place], 1), (2 + 3.5 * sizes[place]) * theme.scale
        painter.setBrush(inks[place])
        centre = drawn.paths[place].pointAtPercent(1 - share if scene.lit.links and scene.backward else share)
        painter.drawEllipse(centre, radius, radius)


def paint_probe(painter: QPainter, scene: Scene, places: Geometry) -> None:
    """The probe's place on each unit's picture."""
    if scene.flow is None or scene.snapshot is None or places.side < theme.px(20):
        return
    plane = scene.snapshot.plane
    shares = (scene.flow.point[list(plane.axes)] - plane.low) / np.subtract(plane.high, plane.low)
    if not ((shares >= 0) & (shares <= 1)).all():
        return
    painter.setPen(QPen(theme.colours.card, 1.2 * theme.scale))
    painter.setBrush(theme.colours.text)
    radius = min(3.2 * theme.scale, places.side / 12)
    for unit in places.units_in_view():
        rect, up = places.rect(unit), shares[-1]
        if len(shares) == 1 and (response := response_of(scene, unit)):
            rect, heights = curve_area(rect), response.shares()[0]
            up = np.interp(shares[0], np.linspace(0, 1, len(heights)), heights)
        painter.drawEllipse(
            rect.bottomLeft() + QPointF(shares[0] * rect.width(), -up * rect.height()), radius, radius
        )


def _role(places: Geometry) -> Role:
    return "strong" if places.side >= theme.px(48) else "small_strong"


def badge_boxes(places: Geometry, unit: Unit) -> list[QRectF]:
    """The room at a unit's upper corners, for its sum and for its output."""
    rect, role = places.rect(unit), _role(places)
    inside = theme.px(8 if role == "strong" else 3)
    width, height = width_of("−8.88", role) + theme.px(2 * _PADDING), line_height(role) + theme.px(_PADDING)
    top = rect.top() - theme.px(4)
    return [QRectF(x, top, width, height) for x in (rect.left() + inside - width, rect.right() - inside)]


def add_badges(placer: Placer, scene: Scene, places: Geometry) -> None:
    """What was written on the units; or else the probe's outputs, in dark badges, and its sums."""
    if scene.written:
        _add(placer, scene, places, scene.written, is_sum=False)
    elif flow := scene.flow:
        is_large = _role(places) == "strong"
        numbers = {unit: scene.graph.number(unit) for unit in places.units_in_view()}
        outputs = {unit: _wordings(float(flow.outputs[number]), is_large) for unit, number in numbers.items()}
        sums = {
            unit: f"Σ {_wordings(float(flow.sums[number]), is_large)[-1]}" for unit, number in numbers.items()
        }
        _add(placer, scene, places, outputs, is_sum=False)
        _add(placer, scene, places, {unit: text for unit, text in sums.items() if unit[0]}, is_sum=True)


def _wordings(value: float, is_large: bool) -> tuple[str, ...]:
    """Three digits on a large unit. On a small one, two decimals, so that a column is easy to compare."""
    if is_large or value.is_integer() or not abs(value) < 10:
        return notations(value, 3 if is_large else 2)
    return (f"{round(value, 2) + 0.0:.2f}".replace("-", "−"),)


def _add(
    placer: Placer, scene: Scene, places: Geometry, texts: Mapping[Unit, Wordings], is_sum: bool
) -> None:
    """Add the units' values to the placer, by whole layers, starting with those nearest to the lit one."""
    colours = theme.colours
    ink, ground = (colours.text, colours.well) if is_sum else (colours.card, colours.text)
    badge = Words("", Place(), ink, "small" if is_sum else _role(places), Priority.SPARE)
    badge = badge._replace(ground=ground, padding=_PADDING)
    by_layer: dict[int, list[Words]] = {}
    for unit, wordings in texts.items():
        if scene.has(unit) and QRectF(QPointF(), places.size).contains(middle := places.rect(unit).center()):
            left, right = badge_boxes(places, unit)
            x, side = (left.right(), RIGHT) if is_sum else (right.left(), LEFT)
            spots = [Place(across=side, at=QPointF(x, y)) for y in (left.center().y(), middle.y())]
            if not is_sum and unit[0] == scene.last:  # The classes' names may stand beside the outputs.
                if scene.written:  # No sum needs the other corner.
                    spots.append(Place(across=RIGHT, at=QPointF(left.right(), left.center().y())))
                spots.append(Place(at=middle))
            by_layer.setdefault(unit[0], []).append(badge._replace(wordings=wordings, places=spots))
    lit = max((layer for layer, _ in scene.lit.units), default=scene.last)
    for layer in sorted(by_layer, key=lambda layer: abs(layer - lit)):
        if places.by_hand or places.pitches[layer] >= line_height():
            placer.add(
                *by_layer[layer], rule="each" if places.by_hand or (is_sum and layer == 1) else "together"
            )
