"""Present mode: full screen with large type, a blank screen, a spotlight, and notes on a second screen."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QCursor, QGuiApplication, QPainter, QPainterPath, QPaintEvent, QScreen
from PySide6.QtWidgets import QWidget

from playground.gui.teaching.presenter import PresenterView
from playground.gui.teaching.tutor import Tutor
from playground.gui.theme import BLACKOUT, PRESENT_SCALE, faded, theme
from playground.view import Mode


def present_scale(width: int, height: int) -> float:
    """`PRESENT_SCALE` at 1920×1080, and in proportion on other screens."""
    return max(1.0, PRESENT_SCALE * min(width / 1920, height / 1080))


class Shade(QWidget):
    """Covers the window: wholly, or but for a circle of light around the pointer."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.blank = self.spotlight = False
        self._centre = QPointF()
        self._timer = QTimer(self, interval=16)
        self._timer.timeout.connect(self._follow_pointer)
        window.installEventFilter(self)
        self.hide()

    def set_state(self, blank: bool, spotlight: bool) -> None:
        self.blank, self.spotlight = blank, spotlight
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not blank)
        self.setGeometry(self.window().rect())
        self.setVisible(blank or spotlight)
        self.raise_()
        self.update()
        if spotlight:
            self._timer.start()
        else:
            self._timer.stop()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self.window().rect())
        return False

    def mousePressEvent(self, event: QEvent) -> None:
        self.set_state(False, self.spotlight)

    def _light(self) -> QRectF:
        radius = theme.px(70)
        return QRectF(self._centre.x() - radius, self._centre.y() - radius, 2 * radius, 2 * radius)

    def _follow_pointer(self) -> None:
        if (centre := QPointF(self.mapFromGlobal(QCursor.pos()))) != self._centre:
            before, self._centre = self._light(), centre
            self.update(before.united(self._light()).toAlignedRect().adjusted(-2, -2, 2, 2))

    def paintEvent(self, event: QPaintEvent) -> None:
        dark = QPainterPath()
        dark.addRect(self.rect())
        if not self.blank:
            dark.addEllipse(self._light())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(dark, faded(BLACKOUT, 1 if self.blank else 0.55))


class Presentation(QObject):
    def __init__(self, window: QWidget, tutor: Tutor) -> None:
        super().__init__(window)
        self._window, self._tutor = window, tutor
        self.shade = Shade(window)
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
            self.shade.set_state(False, False)
            self._drop_presenter()
            theme.set_scale(self._before[1])
            self._set_mode("lesson" if self._tutor.lesson else "free")
            self._window.showNormal()
            self._window.restoreGeometry(self._before[0])

    def toggle_blank(self) -> None:
        self.shade.set_state(not self.shade.blank, self.shade.spotlight)

    def toggle_spotlight(self) -> None:
        self.shade.set_state(False, not self.shade.spotlight)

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
            self.presenter.blank.clicked.connect(self.toggle_blank)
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
