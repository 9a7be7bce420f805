"""A strip over the plot that says how far a long job is, and lets it be cancelled."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QTimer, Signal
from PySide6.QtWidgets import QWidget

from playground.gui.controls import Label, Pill, row
from playground.gui.progress import PATIENCE
from playground.gui.theme import theme


class Waiting(QWidget):
    """It floats, since a row of its own would move the picture as it came and went."""

    cancelled = Signal()

    def __init__(self, parent: QWidget, doing: Callable[[], tuple[str, QWidget] | None]) -> None:
        """`doing` gives the words for a job that is under way, and the plot that they are to stand on."""
        super().__init__(parent)
        self._doing = doing
        self.label, self.cancel = Label(role="caption"), Pill("Cancel", compact=True)
        layout = row(self, 8, (8, 4, 4, 4))
        layout.addWidget(self.label)
        layout.addWidget(self.cancel)
        self.setAutoFillBackground(True)
        self.hide()
        self._timer = QTimer(self, interval=PATIENCE)
        self._timer.timeout.connect(self.tell)
        self.cancel.clicked.connect(self.cancelled)

    def watch(self) -> None:
        """Call it when a job begins or ends."""
        if self._doing() is None:
            self._timer.stop()
            self.hide()
        elif not self._timer.isActive():
            self._timer.start()

    def tell(self) -> None:
        self.watch()
        if (doing := self._doing()) and (parent := self.parentWidget()):
            text, plot = doing
            self.label.setText(text)
            self.adjustSize()
            self.move(plot.mapTo(parent, QPoint(max(0, (plot.width() - self.width()) // 2), theme.px(14))))
            self.show()
            self.raise_()
