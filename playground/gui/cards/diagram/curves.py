"""The curves of links, and what touches them."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainterPath

from playground.gui.theme import theme

_SWING, _SWING_SHARE = 34, 0.3
"""How far a link that leads leftward first swings out: logical pixels, and a share of its length."""


def _reach(across: float) -> float:
    """From each end of a curve to its control point."""
    return across / 2 if across >= 0 else theme.px(_SWING) - _SWING_SHARE * across


def path_through(waypoints: list[list[float]]) -> QPainterPath:
    """Curves that leave each point to the right, and reach the next from the left."""
    x0, y0 = waypoints[0]
    path = QPainterPath(QPointF(x0, y0))
    for x, y in waypoints[1:]:
        if (x, y) != (x0, y0):
            reach = _reach(x - x0)
            path.cubicTo(x0 + reach, y0, x - reach, y, x, y)
        x0, y0 = x, y
    return path


def traced(waypoints: np.ndarray) -> np.ndarray:
    """(links, points, 2): the curves of `path_through`, as short straight pieces."""
    t = np.linspace(0, 1, 13)
    starts, ends = waypoints[:, ::2, None], waypoints[:, 1::2, None]
    points = starts + (ends - starts) * (t * t * (3 - 2 * t))[:, None]
    reach = np.vectorize(_reach, [float])((ends - starts)[..., 0])
    points[..., 0] += 3 * reach * t * (1 - t) * (1 - 2 * t)
    return points.reshape(len(waypoints), 2 * len(t), 2)


def with_detours(waypoints: np.ndarray, centres: np.ndarray, halves: np.ndarray) -> np.ndarray:
    """The waypoints, with a level stretch above or below any units that a link would run through.

    `centres` and `halves` have a row for each unit: its middle, and half its width and height.
    """
    gap = theme.px(9)
    low, high = centres - halves, centres + halves
    for points, line in zip(waypoints, traced(waypoints), strict=True):
        curve = np.concatenate([line[:13], (line[:12] + line[1:13]) / 2])[:, None]
        is_between = (low[:, 0] > points[0, 0] + gap) & (high[:, 0] < points[3, 0] - gap)
        hit = is_between & ((curve >= low - 2) & (curve <= high + 2)).all(axis=2).any(axis=0)
        if hit.any():
            (left, top), (right, bottom) = low[hit].min(axis=0), high[hit].max(axis=0)
            level = (points[0, 1] + points[3, 1]) / 2
            y = top - gap if level <= (top + bottom) / 2 and top > 2 * gap else bottom + gap
            points[1:3] = (left, y), (right, y)
    return waypoints


def distances(lines: np.ndarray, point: QPointF) -> np.ndarray:
    """From a point to each of the traced lines."""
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
