"""Paints the units with their marks, and the names beside the inputs and outputs."""

from functools import cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QTransform

from playground.gui.cards.diagram.geometry import Geometry
from playground.gui.cards.diagram.maps import paint_maps
from playground.gui.cards.diagram.responses import image_of, layer_pixels, paint_response, response_of
from playground.gui.cards.diagram.scene import Scene
from playground.gui.theme import Role, faded, theme
from playground.network.moves import Unit

MARKER_ROOM = 22
_CUTS = (Qt.TextElideMode.ElideMiddle, Qt.TextElideMode.ElideRight, Qt.TextElideMode.ElideLeft)
_TAG_PADDING, _LEAST_SPACING = 3, 60
_LEFT, _RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)


def label_margins(scene: Scene, width: int) -> tuple[float, float]:
    """The room for names, left of the inputs and right of the outputs."""
    graph, metrics = scene.graph, QFontMetricsF(theme.font("caption"))
    inputs = [] if graph.image else [scene.input_label(place) for place in range(min(graph.inputs, 64))]
    outputs = [scene.output_label(place) for place in range(min(graph.outputs, 64))]
    left, right = (max(map(metrics.horizontalAdvance, names), default=0) for names in (inputs, outputs))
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


def paint_written(painter: QPainter, scene: Scene, geometry: Geometry) -> None:
    """The numbers on the units, and the names that those leave room for."""
    tags, metrics = placed_tags(scene, geometry), QFontMetricsF(theme.font("small_strong"))
    covered = [
        QRectF(centre.x() - half, centre.y() - 1, 2 * half, 2)
        for text, centre in tags
        for half in [metrics.horizontalAdvance(text) / 2 + theme.px(_TAG_PADDING)]
    ]
    _paint_names(painter, scene, geometry, covered)
    for text, centre in tags:
        paint_tag(painter, text, centre, role="small_strong", padding=_TAG_PADDING)


def placed_tags(scene: Scene, geometry: Geometry) -> list[tuple[str, QPointF]]:
    """The numbers on the units that have room, by whole layers and the nearest to the lit one first."""
    metrics, pad = QFontMetricsF(theme.font("small_strong")), theme.px(_TAG_PADDING)
    by_layer: dict[int, list[tuple[str, QPointF]]] = {}
    for unit, text in scene.written.items():
        if scene.has(unit) and geometry.pitches[unit[0]] >= metrics.height() + pad:
            by_layer.setdefault(unit[0], []).append((text, geometry.rect(unit).center()))
    lit = max((layer for layer, _ in scene.lit.units), default=scene.last)
    placed: list[tuple[str, QPointF]] = []
    taken: list[tuple[float, float]] = []
    for layer in sorted(by_layer, key=lambda layer: abs(layer - lit)):
        half, x = (
            max(metrics.horizontalAdvance(text) for text, _ in by_layer[layer]) / 2 + pad,
            geometry.x[layer],
        )
        if half <= x <= geometry.size.width() - half and all(
            abs(x - other) > half + reach for other, reach in taken
        ):
            taken.append((x, half))
            placed += by_layer[layer]
    return placed


def paint_ring(painter: QPainter, rect: QRectF, colour: QColor, width: float = 2.2) -> None:
    gap = min(2.5 * theme.scale, rect.width() / 5)
    radius = _radius(rect) + gap
    painter.setPen(QPen(colour, width * theme.scale))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(rect.adjusted(-gap, -gap, gap, gap), radius, radius)


def paint_tag(
    painter: QPainter,
    text: str,
    centre: QPointF,
    within: QRectF | None = None,
    ground: QColor | None = None,
    role: Role = "caption",
    padding: float = 8,
) -> None:
    """A few words on a dark patch, moved and wrapped as needed to stay `within`."""
    painter.setFont(theme.font(role))
    across, down = theme.px(padding), theme.px(padding / 2)
    flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
    widest = min(within.width() - 2 * across, theme.px(330)) if within else 1e4
    box = painter.boundingRect(QRectF(0, 0, widest, 1e4), flags, text).adjusted(-across, -down, across, down)
    box.moveCenter(centre)
    if within:
        box.moveLeft(max(within.left(), min(box.left(), within.right() - box.width())))
        box.moveTop(max(within.top(), min(box.top(), within.bottom() - box.height())))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ground or theme.colours.text)
    painter.drawRoundedRect(box, theme.px(5), theme.px(5))
    painter.setPen(theme.colours.card)
    painter.drawText(box.adjusted(across - 1, 0, 1 - across, 0), flags, text)


def _radius(rect: QRectF) -> float:
    return min(rect.width(), rect.height(), theme.px(60)) / 9


def _paint_unit(painter: QPainter, scene: Scene, rect: QRectF, unit: Unit) -> None:
    colours, number, snapshot = theme.colours, scene.number(unit), scene.snapshot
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
    painter.drawImage(column, image_of(layer_pixels(scene, layer)[:, None]))
    painter.setPen(QPen(colours.muted if column.width() > theme.px(10) else colours.faint, 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(column)
    painter.restore()


def _paint_names(painter: QPainter, scene: Scene, geometry: Geometry, covered: list[QRectF]) -> None:
    painter.setFont(theme.font("caption"))
    metrics, colours, gap = painter.fontMetrics(), theme.colours, theme.px(6)

    @cache
    def telling_cut(names: tuple[str, ...], width: int) -> Qt.TextElideMode:
        """Where to shorten names so that most of them still differ."""
        return max(_CUTS, key=lambda cut: len({metrics.elidedText(name, cut, width) for name in names}))

    def write(
        text: str, left: float, right: float, y: float, side: Qt.AlignmentFlag, names: list[str]
    ) -> None:
        room = QRectF(left, y - metrics.height(), right - left, 2 * metrics.height())
        if any(tag.intersects(room) for tag in covered):
            return
        name, equals, value = text.partition(" = ")
        if equals and metrics.horizontalAdvance(text) > room.width():
            # A category's indicators differ only in their values, so its name gives way first.
            spare = int(room.width()) - metrics.horizontalAdvance(equals + value) - 1
            text = (metrics.elidedText(name, Qt.TextElideMode.ElideRight, spare) + equals + value).lstrip()
        width = int(room.width())
        cut = _CUTS[0] if metrics.horizontalAdvance(text) <= width else telling_cut(tuple(names), width)
        painter.drawText(room, side, metrics.elidedText(text, cut, width))

    if geometry.visible[0] and geometry.pitches[0] >= metrics.height() * 0.85 and not scene.graph.image:
        inputs = [scene.input_label(place) for place in geometry.places_in_view(0)]
        for place, name in zip(geometry.places_in_view(0), inputs, strict=True):
            rect = geometry.rect((0, place))
            painter.setPen(colours.text if scene.graph.reaches_output[place] else colours.muted)
            write(name, -geometry.viewpoint.x, rect.left() - gap, rect.center().y(), _RIGHT, inputs)
    pitch, edge = geometry.pitches[scene.last], geometry.extent[0] - geometry.viewpoint.x
    places = geometry.places_in_view(scene.last) if geometry.visible[scene.last] else range(0)
    outputs = [scene.output_label(place) for place in places]
    for place, name in zip(places, outputs, strict=True):
        rect, number = geometry.rect((scene.last, place)), scene.class_of(place)
        left, y = rect.right() + gap, rect.center().y()
        if number is not None:
            size = min(theme.px(10), pitch * 0.75)
            marker = QTransform(size, 0, 0, size, left + theme.px(6), y).map(theme.class_marker(number))
            painter.fillPath(marker, theme.class_colour(number))
            left = rect.right() + theme.px(MARKER_ROOM)
        if pitch >= metrics.height() * 0.85:
            painter.setPen(colours.text)
            write(name, left, edge, y, _LEFT, outputs)
