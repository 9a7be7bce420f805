"""Paints the units with their marks."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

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
from playground.gui.theme import faded, lookup_table, theme
from playground.network.description import Unit

_STRIP_COLUMNS = 7


def paint_units(painter: QPainter, scene: Scene, geometry: Geometry) -> None:
    for layer in np.flatnonzero(geometry.visible & geometry.strip).tolist():
        (paint_maps if geometry.grids[layer] else _paint_strip)(painter, scene, geometry, layer)
    for unit in geometry.units_in_view():
        _paint_unit(painter, scene, geometry.rect(unit), unit)


def paint_layer_marks(painter: QPainter, scene: Scene, geometry: Geometry) -> None:
    """A line in its layer's colour along each hidden unit's top, as there is under the layer's heading."""
    for unit in geometry.units_in_view():
        if 0 < unit[0] < scene.last:
            rect, colour = geometry.rect(unit), theme.layer_colour(unit[0], scene.last)
            painter.setPen(QPen(colour, 3.5 * theme.scale, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(QLineF(rect.topLeft() + QPointF(2, 0), rect.topRight() - QPointF(2, 0)))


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
        painter.setBrush(faded(colours.well, 0.45 if scene.is_blackboard and not dropped else 0.84))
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
