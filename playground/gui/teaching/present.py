"""Present mode: full screen with large type, tools to point with, and notes on a second screen."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from playground.gui.teaching.overlay import Overlay
from playground.gui.teaching.presenter import PresenterView
from playground.gui.teaching.tutor import Tutor
from playground.gui.theme import PRESENT_SCALE, theme
from playground.view import Mode


def present_scale(width: int, height: int) -> float:
    """`PRESENT_SCALE` at 1920×1080, and in proportion on other screens."""
    return max(1.0, PRESENT_SCALE * min(width / 1920, height / 1080))


class Presentation(QObject):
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
        """With a `size`, in a window that looks as a screen of that size would."""
        if not self.active:
            self._before = (self._window.saveGeometry(), theme.scale)
            self._set_mode("present")
            self._tutor.ask_the_room()
        if size is None:
            self._follow_screens()
        else:
            theme.set_scale(present_scale(size.width(), size.height()))
            self._window.showNormal()
            self._window.resize(size)

    def _set_mode(self, mode: Mode) -> None:
        self._tutor.session.view.edit_all({"mode": mode, "everything": False, "enlarged": None})

    def stop(self) -> None:
        if self.active:
            self.overlay.clear()
            self._drop_presenter()
            theme.set_scale(self._before[1])
            self._set_mode("lesson" if self._tutor.lesson else "free")
            self._window.showNormal()
            self._window.restoreGeometry(self._before[0])

    def swap_screens(self) -> None:
        self._swapped = not self._swapped
        self._follow_screens()

    def arrange(self, screens: Sequence[QScreen]) -> None:
        """The first screen is the lecturer's own. With no other, it is the audience's."""
        own, audience = (screens[-1], screens[0]) if self._swapped else (screens[0], screens[-1])
        theme.set_scale(present_scale(audience.size().width(), audience.size().height()))
        _fill(self._window, audience)
        if len(screens) < 2:
            self._drop_presenter()
            self._window.activateWindow()
            return
        if self.presenter is None:
            self.presenter = PresenterView(self._tutor, self._window.actions())
            self.presenter.blank.clicked.connect(self.overlay.toggle_blank)
            self.presenter.swap.clicked.connect(self.swap_screens)
            self.presenter.end.clicked.connect(self.stop)
        _fill(self.presenter, own)
        self.presenter.activateWindow()

    def _follow_screens(self) -> None:
        if self.active and (screens := QGuiApplication.screens()):
            self.arrange(sorted(screens, key=lambda screen: screen is not QGuiApplication.primaryScreen()))

    def _drop_presenter(self) -> None:
        if self.presenter:
            self.presenter.retire()
            self.presenter = None


def _fill(window: QWidget, screen: QScreen) -> None:
    if window.isFullScreen() and window.screen() is not screen:
        window.showNormal()
    window.setScreen(screen)
    window.setGeometry(screen.geometry())
    window.showFullScreen()
