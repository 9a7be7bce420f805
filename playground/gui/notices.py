"""Messages that appear over the window, without a dialog and without taking the focus."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from playground.gui.controls import Label, Pill, row
from playground.gui.theme import theme


class Notice(QFrame):
    """One message at a time, at the foot of its parent."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.label = Label(wrap=True)
        self.action, self.dismiss = Pill("", kind="primary"), Pill("Close")
        layout = row(self, 10, (16, 10, 10, 10))
        layout.addWidget(self.label, 1)
        layout.addWidget(self.action)
        layout.addWidget(self.dismiss)
        self._act: Callable[[], object] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.dismiss.clicked.connect(self.hide)
        self.action.clicked.connect(self._take_action)
        self.setAccessibleName("Notice")
        parent.installEventFilter(self)
        self.hide()

    def tell(self, text: str, action: tuple[str, Callable[[], object]] | None = None) -> None:
        """A message with an `action` stays until it is answered. Others go once they can have been read."""
        self.label.setText(text if len(text) < 900 else text[:900] + "…")
        self.action.setVisible(action is not None)
        self._timer.stop()
        if action:
            self.action.setText(action[0])
            self._act = action[1]
        else:
            self._timer.start(4000 + 60 * len(text))
        self.show()
        self.raise_()
        self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _take_action(self) -> None:
        self.hide()
        if self._act:
            self._act()

    def _place(self) -> None:
        parent = self.parentWidget()
        assert parent
        buttons = sum(
            pill.sizeHint().width() + theme.px(10)
            for pill in (self.action, self.dismiss)
            if not pill.isHidden()
        )
        needed = self.label.fontMetrics().horizontalAdvance(self.label.text()) + buttons + theme.px(34)
        width = min(needed, theme.px(720), parent.width() - theme.px(40))
        height = self.heightForWidth(width)
        self.setGeometry(
            (parent.width() - width) // 2, parent.height() - height - theme.px(24), width, height
        )
