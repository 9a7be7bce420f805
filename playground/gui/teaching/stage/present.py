"""Present mode: full screen with large type, tools to point with, and notes on a second screen."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QDialog, QWidget

from playground.gui.controls.file_dialogs import DIALOG_HOST
from playground.gui.teaching.stage.overlay import Overlay
from playground.gui.teaching.tutor import Tutor
from playground.gui.theme import PRESENT_SCALE, theme
from playground.view import Mode

if TYPE_CHECKING:
    from playground.gui.teaching.stage.presenter import PresenterView

_LEAVES_FULL_SCREEN_LATER = sys.platform == "darwin"


def present_scale(width: int, height: int) -> float:
    """`PRESENT_SCALE` at 1920×1080, and in proportion on other screens."""
    return max(1.0, PRESENT_SCALE * min(width / 1920, height / 1080))


class Presentation(QObject):
    starting = Signal()
    screens_changed = Signal()
    """The presenter's view has come, or is about to go."""

    def __init__(self, window: QWidget, tutor: Tutor) -> None:
        super().__init__(window)
        self._window, self._tutor = window, tutor
        self.overlay = Overlay(window)
        tutor.stepped.connect(self.overlay.clear_marks)
        self.presenter: PresenterView | None = None
        self._swapped = False
        self._before = (window.saveGeometry(), theme.scale)
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        # Qt is still moving windows off a screen while it announces the removal.
        app.screenAdded.connect(self._follow_screens, Qt.ConnectionType.QueuedConnection)
        app.screenRemoved.connect(self._follow_screens, Qt.ConnectionType.QueuedConnection)

    @property
    def active(self) -> bool:
        return self._tutor.session.view.value.mode == "present"

    def start(self, size: QSize | None = None) -> None:
        """Enter Present mode. With a `size`, use a window that looks as a screen of that size would."""
        if not self.active:
            self._before = (self._window.saveGeometry(), theme.scale)
            self.starting.emit()
            self._set_mode("present")
            self._tutor.ask_the_room()
        if size is None:
            self._follow_screens()
        else:
            theme.set_scale(present_scale(size.width(), size.height()))
            _Mover.of(self._window).leave_full_screen(partial(self._window.resize, size))

    def _set_mode(self, mode: Mode) -> None:
        chosen = (
            {"cards": None, "diagnosis": False} if mode == "free" else {}
        )  # The drawer may have chosen some.
        self._tutor.session.view.edit_all({"mode": mode, "everything": False, "enlarged": None, **chosen})

    def stop(self) -> None:
        if self.active:
            self.overlay.clear()
            self._drop_presenter()
            theme.set_scale(self._before[1])
            self._set_mode("lesson" if self._tutor.lesson else "free")
            _Mover.of(self._window).leave_full_screen(partial(self._window.restoreGeometry, self._before[0]))

    def swap_screens(self) -> None:
        self._swapped = not self._swapped
        self._follow_screens()

    def arrange(self, screens: Sequence[QScreen]) -> None:
        """Put the windows on the screens.

        The first screen is the lecturer's own. With no other, it is the audience's.
        """
        own, audience = (screens[-1], screens[0]) if self._swapped else (screens[0], screens[-1])
        theme.set_scale(present_scale(audience.size().width(), audience.size().height()))
        _Mover.of(self._window).fill(audience)
        if len(screens) < 2:
            self._drop_presenter()
            self._window.activateWindow()
            return
        if self.presenter is None:
            from playground.gui.teaching.stage.presenter import PresenterView

            self.presenter = PresenterView(self._tutor, self._window.actions())
            self.presenter.blank.clicked.connect(self.overlay.toggle_blank)
            self.presenter.swap.clicked.connect(self.swap_screens)
            self.presenter.end.clicked.connect(self.stop)
            self._window.setProperty(DIALOG_HOST, self.presenter)
            self.screens_changed.emit()
        _Mover.of(self.presenter).fill(own)
        self.presenter.activateWindow()

    def _follow_screens(self) -> None:
        if self.active and (screens := QGuiApplication.screens()):
            self.arrange(sorted(screens, key=lambda screen: screen is not QGuiApplication.primaryScreen()))

    def _drop_presenter(self) -> None:
        if presenter := self.presenter:
            self.presenter = None
            self._window.setProperty(DIALOG_HOST, None)
            self.screens_changed.emit()
            for dialog in presenter.findChildren(QDialog, options=Qt.FindChildOption.FindDirectChildrenOnly):
                is_open = dialog.isVisible()
                dialog.setParent(self._window, dialog.windowFlags())
                dialog.setVisible(is_open)
            presenter.retire()


class _Mover(QObject):
    """Takes a window into full screen and out of it.

    macOS leaves full screen in an animation, and ignores what the window is told until that has ended.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._waiting: Callable[[], object] | None = None
        """What to do when the animation ends. The newest request wins."""

    @classmethod
    def of(cls, window: QWidget) -> "_Mover":
        return window.findChild(cls) or cls(window)

    def fill(self, screen: QScreen) -> None:
        # A window manager does not move a window that fills its screen.
        is_held = self._window.isFullScreen() or self._window.isMaximized()
        if self._waiting or (is_held and self._window.screen() is not screen):
            self.leave_full_screen(partial(self._enter, screen))
        else:
            self._enter(screen)

    def leave_full_screen(self, then: Callable[[], object]) -> None:
        if self._waiting:
            self._waiting = then
        elif _LEAVES_FULL_SCREEN_LATER and self._window.isFullScreen():
            self._waiting = then
            self._window.windowHandle().installEventFilter(self)
            self._window.showNormal()
        else:
            self._window.showNormal()
            then()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # The widget changes its state at once. Only its handle hears the system's own report.
        reported = event.type() == QEvent.Type.WindowStateChange and event.spontaneous()
        if reported and not self._window.windowHandle().windowStates() & Qt.WindowState.WindowFullScreen:
            watched.removeEventFilter(self)
            QTimer.singleShot(0, self, self._go_on)
        return False

    def _go_on(self) -> None:
        then = self._waiting
        self._waiting = None
        if then and self._window.isVisible():
            then()

    def _enter(self, screen: QScreen) -> None:
        self._window.setScreen(screen)
        self._window.setGeometry(screen.geometry())
        self._window.showFullScreen()
