"""Frames a second of the plots in three dimensions. It needs a display of 1920×1080, such as Xvfb's.

python -m tests.benchmarks.space
"""

import itertools
import time

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPolygonF
from PySide6.QtWidgets import QApplication

from playground import load
from playground.gui.application import application
from playground.gui.plots.space.canvas import Mesh
from playground.gui.plots.space.relief import Relief
from playground.gui.rendering import settle
from tests.benchmarks.window import ENDLESS, opened, wait

CIRCLE = load("circle").edit_all({"training.steps": 10**12, "network.hidden": [{"units": 3}]})
FOLDED = CIRCLE.edit("network.hidden", [{"units": 16, "activation": "relu"}])
FIT = {"boundary.pose.raised": True, "enlarged": "boundary"}
CASES = {
    "the fit, among all the cards": (ENDLESS, {"boundary.pose.raised": True}, False),
    "the fit, alone on the stage": (ENDLESS, FIT, True),
    "the ridges of 16 ReLU units": (FOLDED, FIT | {"boundary.height": "ridges"}, True),
    "the hidden space": (
        CIRCLE,
        {"workspace": "inspect", "inspection": "hidden", "enlarged": "hidden", "hidden.pose.raised": True},
        True,
    ),
    "the landscape": (
        ENDLESS,
        {
            "workspace": "inspect",
            "inspection": "landscape",
            "enlarged": "landscape",
            "landscape.pose.raised": True,
        },
        True,
    ),
}


class Frames(QObject):
    """Counts the paints that show another scene, or the same from another side."""

    def __init__(self, relief):
        super().__init__(relief)
        self.count, self._shown = 0, None
        relief.installEventFilter(self)

    def eventFilter(self, relief, event):
        if event.type() == QEvent.Type.Paint and (relief.scene, relief.angles) != self._shown:
            self._shown = (relief.scene, relief.angles)
            self.count += 1
        return False

    def rate(self, seconds):
        self.count, started = 0, time.perf_counter()
        wait(seconds)
        return self.count / (time.perf_counter() - started)


def turning(relief, frames, seconds):
    """It is dragged round and round, with a mouse's 125 reports a second."""
    left = Qt.MouseButton.LeftButton

    def send(kind, x):
        at = QPointF(x, relief.height() / 2)
        event = QMouseEvent(kind, at, relief.mapToGlobal(at), left, left, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(relief, event)

    places, mouse = itertools.count(0, 4), QTimer(interval=8, timerType=Qt.TimerType.PreciseTimer)
    mouse.timeout.connect(lambda: send(QEvent.Type.MouseMove, next(places)))
    send(QEvent.Type.MouseButtonPress, 0)
    mouse.start()
    rate = frames.rate(seconds)
    mouse.stop()
    send(QEvent.Type.MouseButtonRelease, 0)
    return rate


def by_polygons(relief):
    """The frames a second of the bare sheet as QPainter's polygons, sorted from back to front."""
    picture, started = relief.picture, time.perf_counter()
    mesh = Mesh(picture.scene.sheets[0], picture.box)
    grid = mesh.corners(picture.projection, 1).T.reshape(*mesh.shape, 6)
    cells = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2).reshape(-1, 4, 6)
    image = QImage(relief.size(), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.setPen(Qt.PenStyle.NoPen)
        for cell in np.nan_to_num(cells[np.argsort(-cells[:, 0, 2])]).tolist():
            painter.setBrush(QColor(*map(int, cell[0][3:])))
            painter.drawConvexPolygon(QPolygonF([QPointF(*corner[:2]) for corner in cell]))
    return 1 / (time.perf_counter() - started)


def main(seconds=2, turns=3):
    application()
    for name, (experiment, changes, presents) in CASES.items():
        window, found = opened(experiment), []
        if presents:
            window.classroom.presentation.start()
        window.view.edit_all(changes)
        window.player.play(300)
        wait(1)
        settle(window)
        (relief,) = (each for each in window.findChildren(Relief) if each.isVisible())
        frames = Frames(relief)
        for _ in range(turns):
            still, peer = turning(relief, frames, seconds), by_polygons(relief)
            window.player.play()
            wait(0.5)
            found.append((still, frames.rate(seconds), turning(relief, frames, seconds), peer))
            window.player.pause()
            settle(window)
        still, training, both, peer = np.median(found, axis=0)
        print(
            f"{name}, {relief.width()}×{relief.height()}: turning {still:.0f}, training {training:.0f}, "
            f"both {both:.0f}; QPainter's polygons {peer:.1f}",
            flush=True,
        )
        window.classroom.presentation.stop()
        window.close()


if __name__ == "__main__":
    main()
