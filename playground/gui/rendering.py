"""Pictures of a trained experiment, made without a display."""

import sys
from pathlib import Path

from PySide6.QtCore import (
    QEvent,
    QEventLoop,
    QMessageLogContext,
    QSize,
    QTimer,
    QtMsgType,
    qInstallMessageHandler,
)
from PySide6.QtWidgets import QWidget

from playground.exchange.work import Work
from playground.gui.application import application
from playground.gui.exporting.film import Film, check_frame, is_still, set_apart
from playground.gui.exporting.pictures import write_picture
from playground.gui.session.worker import FLAT_OUT
from playground.gui.teaching.present import present_scale
from playground.gui.theme import theme
from playground.gui.window import Window
from playground.settings import InputError

_WINDOW, _PROJECTOR, _CARD = (1600, 900), (1920, 1080), (800, 720)


def settle(window: Window) -> None:
    """Wait until the window shows all that was asked of it."""
    loop, timer = QEventLoop(), QTimer(interval=10)
    timer.timeout.connect(lambda: loop.quit() if is_still(window) else None)
    timer.start()
    loop.exec()
    timer.stop()


def render(work: Work, path: Path, view: str, size: tuple[int, int] | None, present: bool = False) -> None:
    """Train to `training.steps`, then picture the window, one of its workspaces or a card."""
    app = application()
    qInstallMessageHandler(_pass_on)
    window = Window(work.experiment)
    whole = view in ("window", *window.tabs.buttons)
    wanted = QSize(*(size or (_PROJECTOR if present else _WINDOW if whole else _CARD)))
    failures: list[str] = []
    window.player.failed.connect(failures.append)
    try:
        if path.suffix.lower() == ".gif":
            check_frame(wanted, 1)
        window.files.open_file.adopt(work)
        window.show()
        if present:
            window.classroom.presentation.start()
            window.showNormal()
            theme.set_scale(present_scale(wanted.width(), wanted.height()))
        if view in window.tabs.buttons:
            window.stage.switch(view)
        window.player.set_pace(FLAT_OUT)
        settle(window)
        part = window if whole else _card(window, view, wanted)
        scale = _fit(part, wanted)
        # Play would start a run that has stopped from its beginning.
        if (snapshot := window.player.snapshot) and not snapshot.state.stopped:
            window.player.play(work.experiment.training.steps)
        settle(window)
        if failures:
            raise InputError(failures[0])
        if path.suffix.lower() == ".gif":
            _film(window, part, path, scale)
        else:
            write_picture(part, path, scale)
    finally:
        window.close()
        window.deleteLater()
        app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        qInstallMessageHandler(None)


def _pass_on(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    """All of Qt's warnings but those about there being no real screen."""
    if not message.startswith("This plugin does not support"):
        print(message, file=sys.stderr)


def _card(window: Window, name: str, size: QSize) -> QWidget:
    images = name == "boundary" and window.document.dataset.image
    card = window.stage.card("digits" if images else name)
    window.resize(size)
    return set_apart(window, card, size)


def _fit(part: QWidget, size: QSize) -> float:
    """A size too small for `part` is laid out larger, in the same shape. Returns the scale that undoes it."""
    least = part.minimumSizeHint()
    zoom = max(1, least.width() / size.width(), least.height() / size.height())
    part.setFixedSize(size * zoom)
    return 1 / zoom


def _film(window: Window, part: QWidget, path: Path, scale: float) -> None:
    assert window.player.snapshot
    film, loop, outcome = Film(window, part, window.player.snapshot.number, path, scale), QEventLoop(), []
    film.ended.connect(lambda failure: outcome.append(failure))
    film.ended.connect(loop.quit)
    film.start()
    loop.exec()
    if outcome[0]:
        raise InputError(outcome[0])
