"""Paints the units with their marks, and the names beside the inputs and outputs."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from playground.gui.cards.diagram.geometry import Geometry
from playground.gui.cards.diagram.maps import paint_maps
from playground.gui.cards.diagram.responses import (
    idle_units,
    image_of,
    layer_pixels,
    paint_response,
    response_of,
)
from playground.gui.cards.diagram.scene import Scene
from playground.gui.measuring import Cut, Face, face_of, line_height, width_of
from playground.gui.placer import LEFT, RIGHT, Place, Placer, Priority, Words, around
from playground.gui.theme import faded, lookup_table, theme
from playground.network.description import Unit

MARKER_ROOM = 22
_CUTS = (Cut.ElideMiddle, Cut.ElideRight, Cut.ElideLeft)
_TAG_PADDING, _LEAST_SPACING = 3, 60
_STRIP_COLUMNS = 7


def label_margins(scene: Scene, width: int) -> tuple[float, float]:
    """The room for names, left of the inputs and right of the outputs."""
    graph = scene.graph
    inputs = [] if graph.image else [scene.input_label(place) for place in range(min(graph.inputs, 64))]
    outputs = [scene.output_label(place) for place in range(min(graph.outputs, 64))]
    left, right = (
        max((width_of(name, "caption") for name in names), default=0) for names in (inputs, outputs)
    )
    marker = theme.px(MARKER_ROOM if scene.dataset.classes else 6)
    left, right = left + theme.px(10), right + theme.px(4)
    # Names are shortened only when the layers can stand no closer.
    room = max(width * 0.32, width - marker - theme.px(_LEAST_SPACING) * (len(graph.sizes) - 0.5))
    right = min(right, max(room * 3 / 8, room - left))
    return max(min(left, room - right), theme.px(16)), max(right + marker, theme.px(34))


def paint_units(painter: QPainter, scene: Scene, geometry: Geometry) -> None:
    for layer in np.flatnonzero(geometry.visible).tolist():
        if scene.graph.grids[layer]:
            paint_maps(painter, scene, geometry, layer)
        elif geometry.strip[layer]:
            _paint_strip(painter, scene, geometry, layer)
        else:
            for place in geometry.places_in_view(layer):
                _paint_unit(painter, scene, geometry.rect((layer, place)), (layer, place))


def add_tags(placer: Placer, scene: Scene, geometry: Geometry) -> None:
    """The numbers on the units, by whole layers and the nearest to the lit one first."""
    colours, widest = theme.colours, width_of("−88,888", "small_strong") + 2 * theme.px(_TAG_PADDING)
    tag = Words(
        "", Place(), colours.card, "small_strong", Priority.SPARE, ground=colours.text, padding=_TAG_PADDING
    )
    by_layer: dict[int, list[Words]] = {}
    for unit, wordings in scene.written.items():
        if scene.has(unit):
            at = geometry.rect(unit).center()
            box = around(at, min(widest, 2 * at.x(), 2 * (geometry.size.width() - at.x())), widest)
            by_layer.setdefault(unit[0], []).append(tag._replace(wordings=wordings, places=Place(box)))
    lit = max((layer for layer, _ in scene.lit.units), default=scene.last)
    for layer in sorted(by_layer, key=lambda layer: abs(layer - lit)):
        if geometry.pitches[layer] >= line_height():
            placer.add(*by_layer[layer], rule="together")


def paint_ring(painter: QPainter, rect: QRectF, colour: QColor, width: float = 2.2) -> None:
    gap = min(2.5 * theme.scale, rect.width() / 5)
    radius = _radius(rect) + gap
    painter.setPen(QPen(colour, width * theme.scale))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(rect.adjusted(-gap, -gap, gap, gap), radius, radius)


def _radius(rect: QRectF) -> float:
    return min(rect.width(), rect.height(), theme.px(60)) / 9


def _paint_unit(painter: QPainter, scene: Scene, rect: QRectF, unit: Unit) -> None:
    colours, number, snapshot = theme.colours, scene.graph.number(unit), scene.snapshot
    dropped = snapshot and snapshot.dropped is not None and snapshot.dropped[number]
    idle = dropped or not scene.graph.reaches_output[number]
    pen = QPen(colours.faint if idle else colours.muted if theme.dark else colours.text)
    pen.setWidthF(1.4 * theme.scale if rect.width() > theme.px(26) else theme.scale)
    paint_response(painter, rect, _radius(rect), response_of(scene, unit), pen)
    if idle:
        painter.setPen(pen)
        painter.setBrush(faded(colours.well, 0.84))
        painter.drawRoundedRect(rect, _radius(rect), _radius(rect))
    if dropped:
        inset = rect.width() / 4
        _paint_cross(painter, rect.adjusted(inset, inset, -inset, -inset), colours.muted)
    elif snapshot and not idle and (snapshot.dead[number] or snapshot.saturated[number]):
        _paint_badge(painter, rect, bool(snapshot.dead[number]))


def _paint_cross(painter: QPainter, rect: QRectF, colour: QColor) -> None:
    painter.setPen(QPen(colour, 1.4 * theme.scale, c=Qt.PenCapStyle.RoundCap))
    painter.drawLines(
        [QLineF(rect.topLeft(), rect.bottomRight()), QLineF(rect.topRight(), rect.bottomLeft())]
    )


def _paint_badge(painter: QPainter, rect: QRectF, dead: bool) -> None:
    """A cross for a dead unit, and a flat line for a saturated one."""
    colours, radius = theme.colours, min(6.5 * theme.scale, rect.width() / 3)
    centre, arm = rect.topRight() + QPointF(-radius / 3, radius / 3), radius * 0.36
    painter.setPen(QPen(colours.card, theme.scale))
    painter.setBrush(colours.warning if dead else colours.muted)
    painter.drawEllipse(centre, radius, radius)
    height = arm if dead else 0
    _paint_cross(painter, QRectF(centre.x() - arm, centre.y() - height, 2 * arm, 2 * height), colours.card)


def _paint_strip(painter: QPainter, scene: Scene, geometry: Geometry, layer: int) -> None:
    column, colours = geometry.column(layer), theme.colours
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, bool(geometry.pitches[layer] < 1.5))
    pixels = layer_pixels(scene, layer)[:, None]
    if (idle := idle_units(scene, layer)).any():
        # Idle units are striped, since any flat grey would pass for a negative value.
        pixels = pixels.repeat(_STRIP_COLUMNS, axis=1)
        pixels[idle, 1::2] = lookup_table(colours.faint)[0]
    painter.drawImage(column, image_of(pixels))
    painter.setPen(QPen(colours.muted if column.width() > theme.px(10) else colours.faint, 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(column)
    painter.restore()


def paint_names(painter: QPainter, placer: Placer, scene: Scene, geometry: Geometry) -> None:
    """The names of the inputs and outputs, and the classes' markers."""
    colours, gap, line = theme.colours, theme.px(6), line_height("caption")
    inputs, outputs = [], []
    if geometry.visible[0] and geometry.pitches[0] >= 0.85 * line and not scene.graph.image:
        for place in geometry.places_in_view(0):
            rect, left = geometry.rect((0, place)), -geometry.viewpoint.x
            box = QRectF(left, rect.center().y() - line / 2, rect.left() - gap - left, line)
            ink = colours.text if scene.graph.reaches_output[place] else colours.muted
            inputs.append((scene.input_label(place), box, ink))
    pitch, edge = geometry.pitches[scene.last], geometry.extent[0] - geometry.viewpoint.x
    for place in geometry.places_in_view(scene.last) if geometry.visible[scene.last] else ():
        rect, number = geometry.rect((scene.last, place)), scene.class_of(place)
        left, y = rect.right() + gap, rect.center().y()
        if number is not None:
            size = min(theme.px(10), pitch * 0.75)
            marker = QTransform(size, 0, 0, size, left + theme.px(6), y).map(theme.class_marker(number))
            painter.fillPath(marker, theme.class_colour(number))
            left = rect.right() + theme.px(MARKER_ROOM)
        if pitch >= 0.85 * line:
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
    """Where to shorten names so that most of them still differ."""
    return max(_CUTS, key=lambda cut: len({face.elided(name, cut, width).text for name in names}))
