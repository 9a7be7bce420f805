"""The names beside the inputs and outputs, and those that the user gave to units."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QTransform

from playground.gui.cards.diagram.geometry import Geometry
from playground.gui.cards.diagram.scene import Scene
from playground.gui.measuring import Cut, Face, face_of, line_height, width_of
from playground.gui.placer import LEFT, RIGHT, Place, Placer, Priority, Words, around
from playground.gui.theme import Role, theme
from playground.network.description import Unit

MARKER_ROOM = 22
_CUTS = (Cut.ElideMiddle, Cut.ElideRight, Cut.ElideLeft)
_LEAST_SPACING = 60
_INPUT_GAP = 9
"""Logical pixels between an input and its name, which the mark of its scaling reaches into."""


def label_margins(scene: Scene, width: int) -> tuple[float, float]:
    """The room for names, left of the inputs and right of the outputs."""
    graph = scene.graph
    inputs = [] if graph.image else [scene.input_label(place) for place in range(min(graph.inputs, 64))]
    outputs = [scene.output_label(place) for place in range(0 if scene.grids[-1] else min(graph.outputs, 64))]
    left, right = (
        max((width_of(name, "caption") for name in names), default=0) for names in (inputs, outputs)
    )
    marker = theme.px(MARKER_ROOM if scene.dataset.classes else 6)
    left, right = left + theme.px(_INPUT_GAP + 4), right + theme.px(4)
    # Names are shortened only when the layers can stand no closer.
    room = max(width * 0.32, width - marker - theme.px(_LEAST_SPACING) * (len(graph.sizes) - 0.5))
    right = min(right, max(room * 3 / 8, room - left))
    return max(min(left, room - right), theme.px(16)), max(
        right + marker, theme.px(16 if scene.grids[-1] else 34)
    )


def name_role(geometry: Geometry) -> Role:
    return "title" if geometry.side >= theme.px(48) else "small_strong"


def name_box(geometry: Geometry, unit: Unit, name: str) -> QRectF:
    """The box of a unit's name: above the unit, or else beside it, or else on it."""
    rect, role, view = geometry.rect(unit), name_role(geometry), QRectF(QPointF(), geometry.size)
    width = min(width_of(name, role) + 2, max(2.2 * rect.width(), theme.px(110)), view.width())
    height, gap = line_height(role), theme.px(4)
    x = min(max(rect.center().x(), width / 2), view.width() - width / 2)
    centres = (
        QPointF(x, rect.top() - gap - height / 2),
        QPointF(rect.right() + gap + width / 2, rect.center().y()),
        QPointF(rect.left() - gap - width / 2, rect.center().y()),
    )
    boxes = (around(centre, width, height) for centre in centres)
    free = (box for box in boxes if view.contains(box) and geometry.is_free(box))
    return next(free, around(QPointF(x, rect.center().y()), width, height))


def name_boxes(scene: Scene, geometry: Geometry) -> dict[Unit, QRectF]:
    """The boxes of the names that stand at their units.

    On a blackboard the inputs' names do too, if all have room above.
    """
    boxes = {}
    for unit in geometry.units_in_view() if scene.graph.own else ():
        is_named = bool(unit[0] and scene.graph.name_of(unit))
        if is_named or (scene.is_blackboard and unit[0] < scene.last):
            box = name_box(geometry, unit, scene.unit_name(unit))
            if is_named or unit[0] == 0 or not box.intersects(geometry.rect(unit)):
                boxes[unit] = box
    if all(box.bottom() < geometry.rect(unit).top() for unit, box in boxes.items() if unit[0] == 0):
        return boxes
    return {unit: box for unit, box in boxes.items() if unit[0]}


def paint_names(
    painter: QPainter, placer: Placer, scene: Scene, geometry: Geometry, boxes: dict[Unit, QRectF]
) -> None:
    """The names in their `boxes`, those beside the inputs and outputs, and the classes' markers."""
    colours, gap, line = theme.colours, theme.px(6), line_height("caption")
    for unit, box in boxes.items():
        ink = colours.text if unit[0] == 0 or scene.graph.name_of(unit) else colours.muted
        words = Words(scene.unit_name(unit), Place(box), ink, name_role(geometry), Priority.SPARE)
        placer.add(words._replace(cut=Cut.ElideRight, halo=colours.card))
    inputs, outputs = [], []
    if geometry.pitches[0] >= 0.85 * line and not scene.graph.image:
        for unit in (unit for unit in geometry.units_in_view(0) if unit not in boxes):
            rect, left = geometry.rect(unit), -geometry.viewpoint.x
            box = QRectF(left, rect.center().y() - line / 2, rect.left() - theme.px(_INPUT_GAP) - left, line)
            ink = colours.text if scene.graph.reaches_output[unit[1]] else colours.muted
            inputs.append((scene.input_label(unit[1]), box, ink))
    pitch, edge = geometry.pitches[scene.last], geometry.extent[0] - geometry.viewpoint.x
    for _, place in geometry.units_in_view(scene.last):
        rect, number = geometry.rect((scene.last, place)), scene.class_of(place)
        left, y = rect.right() + gap, rect.center().y()
        if number is not None:
            size = min(theme.px(10), pitch * 0.75)
            marker = QTransform(size, 0, 0, size, left + theme.px(6), y).map(theme.class_marker(number))
            painter.fillPath(marker, theme.class_colour(number))
            left = rect.right() + theme.px(MARKER_ROOM)
        if pitch >= 0.85 * line and not geometry.grids[-1]:
            outputs.append(
                (scene.output_label(place), QRectF(left, y - line / 2, edge - left, line), colours.text)
            )
    for column, side in ((inputs, RIGHT), (outputs, LEFT)):
        names = tuple(name for name, _, _ in column)
        for name, box, ink in column:
            cut = _telling_cut(names, face_of("caption"), box.width())
            placer.add(Words(name, Place(box, side), ink, "caption", Priority.SPARE, cut))


@lru_cache(16)
def _telling_cut(names: tuple[str, ...], face: Face, width: float) -> Cut:
    """The place (start, middle or end) at which to shorten names so that most of them still differ."""
    return max(_CUTS, key=lambda cut: len({face.elided(name, cut, width).text for name in names}))
