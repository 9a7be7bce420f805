import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from playground import Experiment
from playground.gui.overrides import guard_overrides
from playground.gui.session.worker import FLAT_OUT
from playground.gui.theme import theme
from playground.gui.window import Window

guard_overrides()

COMPILING = 180_000


@pytest.fixture
def settle(qtbot):
    """Waits until a window shows all that was asked of it, and gives its snapshot."""

    def wait(window):
        qtbot.waitUntil(lambda: window.idle, timeout=COMPILING)
        return window.player.snapshot

    return wait


@pytest.fixture
def windows():
    return []


@pytest.fixture
def close_window(windows):
    def close(window):
        windows.remove(window)
        window.close()
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    return close


@pytest.fixture
def open_window(qapp, qtbot, settle, windows):
    """Opens the real window on an experiment, or on its settings, at flat-out pace."""

    def opened(experiment=None, size=(1280, 720), **settings):
        theme.apply(qapp)
        window = Window(experiment or Experiment(**settings))
        windows.append(window)
        window.resize(*size)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        window.player.set_pace(FLAT_OUT)
        settle(window)
        return window

    yield opened
    for window in windows:
        window.close()
        window.deleteLater()
    qtbot.wait(1)
    theme.set_scale(1.0)
    theme.set_dark(False)
