"""The curves of links, and what touches them.

A link has four waypoints: its start, the two ends of a level stretch, and its end. Without such a stretch the
last three are one point. If the middle two are one point by themselves, the link bows out to there and back.
"""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPolygonF

from playground.gui.theme import theme

_BOW = 38
"""Logical pixels by which a link between two units of one column bows out."""
_ROUND = 0.55
"""The share of the way to a corner at which the control points of a quarter ellipse stand."""


def _cubics(waypoints: np.ndarray) -> np.ndarray:
    """(links, 2, 4, 2): the control points of the curves before and after the level stretch."""
    starts, ends = waypoints[:, ::2], waypoints[:, 1::2]
    cubics = np.stack([starts, starts, ends, ends], axis=2)
    cubics[:, :, 1:3, 0] = ((starts + ends)[..., :1]) / 2
    start, turn, again, end = waypoints.transpose(1, 0, 2)
    for link in np.flatnonzero((turn == again).all(axis=1) & (turn != end).any(axis=1)):
        for cubic, tip in ((cubics[link, 0], start[link]), (cubics[link, 1, ::-1], end[link])):
            corner = np.array([turn[link, 0], tip[1]])
            cubic[1:3] = tip + _ROUND * (corner - tip), turn[link] + _ROUND * (corner - turn[link])
    return cubics


def paths_through(waypoints: np.ndarray) -> list[QPainterPath]:
    paths = []
    for first, second in _cubics(waypoints).reshape(-1, 2, 8).tolist():
        path = QPainterPath(QPointF(*first[:2]))
        path.cubicTo(*first[2:])
        if second[:2] != first[6:]:
            path.lineTo(*second[:2])
        if second[:2] != second[6:]:
            path.cubicTo(*second[2:])
        paths.append(path)
    return paths


def path_between(start: QPointF, end: QPointF) -> QPainterPath:
    """A curve that leaves and arrives level."""
    return paths_through(np.array([[start.toTuple(), *[end.toTuple()] * 3]], float))[0]


def traced(waypoints: np.ndarray) -> np.ndarray:
    """(links, points, 2): the curves of `paths_through`, as short straight pieces."""
    t = np.linspace(0, 1, 13)[:, None]
    shares = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3])
    return (shares @ _cubics(waypoints)).reshape(len(waypoints), 2 * len(t), 2)


def routed(sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The waypoints between units that may stand anywhere. Each has a row: its left edge, its right, its y.

    A link joins the sides that face each other. In one column, it bows out on the right.
    """
    is_leftward = targets[:, 1] < sources[:, 0]
    is_bow = ~is_leftward & (targets[:, 0] <= sources[:, 1])
    points = np.empty((len(sources), 4, 2))
    points[:, 0, 0] = np.where(is_leftward, sources[:, 0], sources[:, 1])
    points[:, 0, 1] = sources[:, 2]
    points[:, 1:, 0] = np.where(is_leftward | is_bow, targets[:, 1], targets[:, 0])[:, None]
    points[:, 1:, 1] = targets[:, 2:]
    turns = [np.maximum(sources[:, 1], targets[:, 1]) + theme.px(_BOW), (sources[:, 2] + targets[:, 2]) / 2]
    points[is_bow, 1:3] = np.column_stack(turns)[is_bow, None]
    return points


def with_detours(waypoints: np.ndarray, low: np.ndarray, high: np.ndarray, height: float) -> np.ndarray:
    """The waypoints, with a level stretch above or below any units that a link would run through.

    `low` and `high` have a row for each unit: the top left and the bottom right of the room that it takes.
    """
    gap = theme.px(7)
    for points, line in zip(waypoints, traced(waypoints), strict=True):
        curve = np.concatenate([line[:13], (line[:12] + line[1:13]) / 2])[:, None]
        first, last = sorted(points[[0, 3], 0])
        is_between = (low[:, 0] > first + gap) & (high[:, 0] < last - gap)
        hit = is_between & ((curve >= low - 2) & (curve <= high + 2)).all(axis=2).any(axis=0)
        if hit.any():
            (left, top), (right, bottom) = low[hit].min(axis=0), high[hit].max(axis=0)
            is_nearer_top = points[0, 1] + points[3, 1] <= top + bottom
            is_above = top > 2 * gap and (is_nearer_top or bottom > height - 2 * gap)
            y = top - gap if is_above else bottom + gap
            points[1:3] = [(left, y), (right, y)][:: 1 if points[0, 0] < points[3, 0] else -1]
    return waypoints


def paint_arrowhead(painter: QPainter, path: QPainterPath, ink: QColor, length: float) -> None:
    head = QLineF(path.currentPosition(), path.pointAtPercent(0.97))
    head.setLength(length)
    aside = QPointF(head.dy(), -head.dx()) / 2
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ink)
    painter.drawPolygon(QPolygonF([head.p1(), head.p2() + aside, head.p2() - aside]))


def distances(lines: np.ndarray, point: QPointF) -> np.ndarray:
    """The distance from a point to each of the traced lines."""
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
