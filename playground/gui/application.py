"""Starts Qt, for the window or for pictures made without a display."""

import os
import sys
from functools import cache

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QSize
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from playground.experiment import Experiment
from playground.gui.theme import theme
from playground.gui.window import TITLE, Window
from playground.gui.worker import Kernels
from playground.training.warming import abandon

_FIRST_SIZE = QSize(1600, 900)


@cache
def _collector() -> GarbageCollector:
    """Python would otherwise collect garbage on any thread, and Qt's objects must die on their own."""
    return GarbageCollector(interval=1.0)


def application() -> QApplication:
    app = QApplication.instance() or QApplication(["playground"])
    assert isinstance(app, QApplication)
    app.setApplicationName(TITLE)
    theme.apply(app)
    _collector()
    # The training thread gives the interpreter back this quickly when the window needs it.
    sys.setswitchinterval(0.0005)
    return app


def open_window(experiment: Experiment, play: bool) -> int:
    app = application()
    window = Window(experiment)
    room = QGuiApplication.primaryScreen().availableSize()
    window.resize(room.boundedTo(_FIRST_SIZE))
    if room.width() > _FIRST_SIZE.width() and room.height() > _FIRST_SIZE.height():
        window.show()
    else:
        window.showMaximized()
    if play:
        window.player.play()
    status = app.exec()
    if not Kernels.ready.is_set():
        # LLVM cannot be interrupted, and would crash if the interpreter were torn down around it.
        abandon()
        os._exit(status)
    return status
