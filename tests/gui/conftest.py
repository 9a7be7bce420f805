import sys
import threading

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication
from shiboken6 import Shiboken

from playground import Experiment
from playground.gui.application import SWITCH_INTERVAL, launch
from playground.gui.saving.preferences import Folders
from playground.gui.session.adviser import Adviser
from playground.gui.session.pacer import FULL_SPEED
from playground.gui.teaching.editor.projector.link import Link
from playground.gui.theme import Theme, theme
from playground.gui.window import Window
from playground.homework.assigning import students_copy
from playground.lessons.files import parse_lesson
from tests.gui.lecturer import Lecturer

sys.setswitchinterval(SWITCH_INTERVAL)  # As the program does, or other threads would crawl.

COMPILING = 180_000


@pytest.fixture
def settle(qtbot):
    """Waits until a window shows all that was asked of it, and gives its snapshot."""

    def wait(window):
        qtbot.waitUntil(lambda: window.idle, timeout=COMPILING)
        return window.player.snapshot

    return wait


@pytest.fixture(autouse=True)
def previews(monkeypatch):
    """The editor starts no process for its previews, except in a file that overrides this fixture."""
    monkeypatch.setattr(Link, "send", lambda link, message: None)


@pytest.fixture(autouse=True)
def advice_only_if_marked(request, monkeypatch):
    """The adviser would train each briefly trained network many times over, in search of a cure."""
    if not request.node.get_closest_marker("advice"):
        monkeypatch.setattr(Adviser, "_stage_of", lambda adviser, snapshot: "none")


@pytest.fixture(autouse=True, scope="module")
def no_widgets_left(qapp):
    """Connections keep a file's loose controls alive, and each later change of scale would restyle them."""
    yield
    for widget in qapp.topLevelWidgets():
        if Shiboken.createdByPython(widget):
            widget.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)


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


def discard(windows, qtbot):
    """The scale is reset once they are gone. Leaving Present mode would first restyle all their widgets."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Theme, "set_scale", lambda theme, scale: None)
        for window in windows:
            window.close()
            window.deleteLater()
    qtbot.wait(1)
    theme.set_scale(1.0)
    theme.set_dark(False)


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
        window.player.set_pace(FULL_SPEED)
        settle(window)
        return window

    yield opened
    discard(windows, qtbot)


@pytest.fixture
def folders(tmp_path):
    return Folders(tmp_path / "preferences.json", tmp_path / "autosave", tmp_path / "errors.log")


@pytest.fixture
def lesson_file(tmp_path):
    def written(text, name="mine", as_homework=False):
        (path := tmp_path / f"{name}.lesson").write_text(
            students_copy(parse_lesson(text)) if as_homework else text
        )
        return path

    return written


@pytest.fixture
def start(qapp, qtbot, settle, folders, monkeypatch):
    """Launches the program as the command does, with folders of the test's own."""
    windows = []
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)

    def started(name=None, errors=False, moves=False, **options):
        theme.apply(qapp)
        with monkeypatch.context() as undone:
            # Unless a test is about them, pytest must go on hearing of exceptions.
            for module in (sys, threading):
                (monkeypatch if errors else undone).setattr(module, "excepthook", module.excepthook)
            windows.append(window := launch(name and str(name), folders, **options))
        window.classroom.dresser.set_motion(moves)
        window.player.set_pace(FULL_SPEED)
        settle(window)
        return window

    yield started
    discard(windows, qtbot)


@pytest.fixture
def lecturer(open_window, settle):
    def opened(*units, source="moons", size=(1366, 740), data=None, **network):
        hidden = [{"units": count} for count in units]
        settings = {"data": {"source": source, **(data or {})}, "network": {"hidden": hidden, **network}}
        return Lecturer(open_window(size=size, **settings), settle)

    yield opened
    QApplication.clipboard().clear()
