"""A redraw that is put off, to leave the other cards their share of each frame."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer


class Delay(QTimer):
    """Until every one of these has run out, the window does not show all that it should."""

    def __init__(self, parent: QObject, then: Callable[[], object], milliseconds: int = 0) -> None:
        super().__init__(parent, singleShot=True, interval=milliseconds)
        self.timeout.connect(then)
