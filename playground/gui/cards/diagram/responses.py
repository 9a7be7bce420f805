"""A unit's response over the inputs, as a small map or, with one input, a curve."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QImage,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
    QTransform,
)

from playground.analysis.snapshot import Snapshot
from playground.gui.cards.diagram.scene import Scene
from playground.gui.plots.shading import shades
from playground.gui.theme import lookup_table, mix, theme
from playground.network.description import Unit

_RANGES = {"sigmoid": (0.0, 1.0), "softmax": (0.0, 1.0), "tanh": (-1.0, 1.0)}


class Response(NamedTuple):
    values: np.ndarray
    low: float
    high: float
    table: np.ndarray
    """The colours from `low` to `high`."""
    ink: QColor

    def shares(self) -> np.ndarray:
        return ((self.values - self.low) / (self.high - self.low)).clip(0, 1)


def response_of(scene: Scene, unit: Unit) -> Response | None:
    """A unit's response over the inputs, or None if there is none to show.

    A bounded function is shown on its whole range, so that a weak unit looks weak.
    """
    if scene.snapshot is None or scene.snapshot.unit_maps is None:
        return None
    values, colours = scene.snapshot.unit_maps[scene.graph.number(unit)], theme.colours
    function = scene.function_of(unit)
    shown_class = scene.class_of(unit[1]) if unit[0] == scene.last else None
    if shown_class is not None:
        ink = theme.class_colour(shown_class)
        others = [theme.class_colour(0)] if scene.graph.outputs == 1 else []
        low, high = _RANGES.get(function, (0, 1))
        if scene.head.loss.gives_scores and function == "identity":
            high = float(np.abs(scene.snapshot.unit_maps[scene.graph.units(scene.last)]).max()) or 1.0
            low = -high
        return Response(values, low, high, lookup_table(*others, colours.card, ink), ink)
    if function in _RANGES:
        return Response(values, *_RANGES[function], _signed_table(*_RANGES[function]), colours.positive)
    # The response to one image is one number, which means something only beside the rest of its layer.
    compared = scene.snapshot.unit_maps[scene.graph.units(unit[0])] if scene.graph.image else values
    low, high = float(compared.min()), float(compared.max())
    # Inputs and targets may lie far from 0, and would then be one flat colour.
    if 0 < unit[0] < scene.last or low < 0 < high or low == high:
        high = max(-low, high, 1e-30) if low or high else 1.0
        low = -high
    # A regression's output runs from low to high through both colours, as its fitted surface does.
    table = theme.diverging() if unit[0] == scene.last else _signed_table(low, high)
    return Response(values, low, high, table, colours.positive)


def _signed_table(low: float, high: float) -> np.ndarray:
    """The colours from `low` to `high`. Values that all have one sign get only that sign's colour."""
    table = theme.diverging()
    if low >= 0:
        return table[128:].repeat(2, axis=0)
    return table[:128].repeat(2, axis=0) if high <= 0 else table


def paint_response(
    painter: QPainter, rect: QRectF, radius: float, response: Response | None, pen: QPen
) -> None:
    painter.setPen(pen)
    if response is not None and len(response.values) > 1:
        rows, columns = response.values.shape
        brush = QBrush(
            image_of(response.table.take((response.shares()[::-1] * 255).astype(np.uint8), axis=0))
        )
        # The outer samples' centres lie on the edges, or smoothing would blend in the opposite side.
        across, down = rect.width() / max(columns - 1, 1), rect.height() / (rows - 1)
        brush.setTransform(QTransform(across, 0, 0, down, rect.left() - across / 2, rect.top() - down / 2))
        if painter.paintEngine().type() != QPaintEngine.Type.Raster:  # SVG drops a brush's transform.
            _paint_clipped(painter, rect, radius, brush)
            brush = QBrush()
        painter.setBrush(brush)
    else:
        painter.setBrush(theme.colours.card if response else theme.colours.well)
    painter.drawRoundedRect(rect, radius, radius)
    if response is not None and len(response.values) == 1:
        _paint_curve(painter, curve_area(rect), response)


def curve_area(rect: QRectF) -> QRectF:
    inset = rect.width() / 10
    return rect.adjusted(inset, inset, -inset, -inset)


def _paint_clipped(painter: QPainter, rect: QRectF, radius: float, brush: QBrush) -> None:
    outline, image = QPainterPath(), brush.textureImage()
    outline.addRoundedRect(rect, radius, radius)
    painter.save()
    painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
    painter.drawImage(brush.transform().mapRect(QRectF(image.rect())), image)
    painter.restore()


def layer_pixels(scene: Scene, layer: int) -> np.ndarray:
    """One pixel for each unit of a layer: its mean response, or blank if it has no effect."""
    units, colours = scene.graph.units(layer), theme.colours
    if scene.snapshot is None or scene.snapshot.unit_maps is None:
        stripes = np.arange(scene.graph.sizes[layer]) % 2 * 255
        pixels = lookup_table(colours.well, mix(colours.well, colours.faint, 0.4))[stripes]
    elif layer == 0 and scene.graph.image:
        values = scene.snapshot.unit_maps[units, 0, 0]
        shares = (values - values.min()) / (np.ptp(values) or 1)
        pixels = lookup_table(colours.card, colours.text)[(255 * shares).astype(np.uint8)]
    elif layer == scene.last and scene.grids[layer]:
        pixels = _reconstructed(scene.snapshot)
    else:
        means = scene.snapshot.unit_maps[units].mean(axis=(1, 2), dtype=float)
        pixels = theme.diverging()[(127.5 + 127.5 * means / (np.abs(means).max() or 1)).astype(np.uint8)]
    pixels[scene.flagged("dead")[units]] = lookup_table(mix(colours.card, colours.warning, 0.6))[0]
    pixels[idle_units(scene, layer)] = lookup_table(colours.card)[0]
    return pixels


def _reconstructed(snapshot: Snapshot) -> np.ndarray:
    """An autoencoder's outputs, in the greys of the image that it was given."""
    scaling, graph, maps = snapshot.setup.scaling, snapshot.graph, snapshot.unit_maps
    assert maps is not None
    given = maps[graph.units(0), 0, 0] * scaling.spread + scaling.centre
    with np.errstate(all="ignore"):
        rebuilt = snapshot.problem.head.predictions(maps[graph.first[-2] :, 0, 0], scaling)
        return shades(rebuilt, given.min(), given.max(), lookup_table(theme.colours.card, theme.colours.text))


def idle_units(scene: Scene, layer: int) -> np.ndarray:
    """Whether each unit of a layer is dropped out or has no path to an output."""
    units = scene.graph.units(layer)
    return ~scene.graph.reaches_output[units] | scene.flagged("dropped")[units]


def image_of(pixels: np.ndarray) -> QImage:
    """An image of (rows, columns, RGBA) bytes. It owns a copy, in the format that Qt paints fastest."""
    pixels = np.ascontiguousarray(pixels)
    image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBA8888)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def _paint_curve(painter: QPainter, rect: QRectF, response: Response) -> None:
    shares = response.shares()[0]
    shares = shares[np.linspace(0, len(shares) - 1, min(len(shares), 2 + int(rect.width() / 2))).astype(int)]
    if response.low < 0 < response.high:
        zero = rect.bottom() + rect.height() * response.low / (response.high - response.low)
        painter.setPen(QPen(theme.colours.border, 1))
        painter.drawLine(QPointF(rect.left(), zero), QPointF(rect.right(), zero))
    xs, ys = np.linspace(rect.left(), rect.right(), len(shares)), rect.bottom() - rect.height() * shares
    width = min(theme.curve_width, rect.width() / 12)
    painter.setPen(QPen(response.ink, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
    painter.drawPolyline(QPolygonF(list(map(QPointF, xs.tolist(), ys.tolist()))))
