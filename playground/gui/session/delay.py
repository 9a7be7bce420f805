"""Redraws that are put off, or spread over several frames."""

from collections.abc import Callable
from typing import ClassVar
from weakref import WeakSet

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer

_FRAME = 16


class Delay(QTimer):
    """A timer for a postponed redraw.

    Until every one has run out, the window does not show all that it should.
    """

    instances: ClassVar[WeakSet["Delay"]] = WeakSet()

    def __init__(self, parent: QObject, then: Callable[[], object], milliseconds: int = 0) -> None:
        super().__init__(parent, singleShot=True, interval=milliseconds)
        self.timeout.connect(then)
        self.instances.add(self)


class Fade(Delay):
    """Reports a share that goes smoothly from 0 to 1, once for each frame."""

    def __init__(self, parent: QObject, report: Callable[[float], object], milliseconds: int) -> None:
        super().__init__(parent, self._advance, _FRAME)
        self.setSingleShot(False)
        self.setTimerType(Qt.TimerType.PreciseTimer)
        self._report = report
        self._duration = milliseconds
        self._clock = QElapsedTimer()

    def begin(self, milliseconds: int | None = None) -> None:
        """Start the fade. With `milliseconds`, this fade and later ones take that long."""
        self._duration = milliseconds or self._duration
        self._clock.start()
        self.start()
        self._report(0.0)

    def _advance(self) -> None:
        share = min(1.0, self._clock.elapsed() / self._duration)
        if share == 1:
            self.stop()
        self._report(share)
