"""Labels and tooltips. Their text may come from a user's file, so it is never read as HTML."""

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from playground.gui.controls.layouts import column
from playground.gui.measuring import Cut, line_height
from playground.gui.placer import LEFT, Place, Priority, Wordings, Words, listed, placing, plain
from playground.gui.theme import Role, Tone, theme


def set_tooltip(widget: QWidget, text: str) -> None:
    widget.setToolTip(plain(text))
    widget.setAccessibleDescription(text)


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet reads."""
    if value != widget.property(name):
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        QApplication.sendEvent(widget, QEvent(QEvent.Type.StyleChange))  # Its border may take other room.


class Label(QLabel):
    def __init__(self, text: str = "", role: Role = "body", tone: Tone = "text", wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setProperty("tone", tone)
        self.setWordWrap(wrap)
        self.setText(text)

    def least_size(self) -> QSize:
        """Two lines if it wraps, and otherwise one, whatever it says at present."""
        return QSize(0, round(line_height(self.property("role")) * (2 if self.wordWrap() else 1)))

    def set_tone(self, tone: Tone) -> None:
        restyle(self, "tone", tone)


class ElidingLabel(Label):
    """One line that the placer fits to its room. A spare one is left out rather than end in "…"."""

    priority = Priority.NEEDED
    _shorter: tuple[str, ...] = ()

    def set_wordings(self, wordings: Wordings) -> None:
        whole, *shorter = listed(wordings)
        self._shorter = tuple(shorter)
        self.setText(whole)
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        place = Place(QRectF(self.contentsRect()), LEFT)
        colour = self.palette().color(self.foregroundRole())
        cut = None if self.priority == Priority.SPARE else Cut.ElideRight
        with QPainter(self) as painter, placing(self, painter) as placer:
            placer.add(Words((self.text(), *self._shorter), place, colour, self.font(), self.priority, cut))


class Figure(QWidget):
    """A number in large type under its caption."""

    def __init__(self, caption: str, value: str = "–") -> None:
        super().__init__()
        self.caption = ElidingLabel(caption, "caption", "muted")
        self.value = ElidingLabel(value, "figure")
        self.value.setFont(theme.font("figure"))
        layout = column(self, 0)
        layout.addWidget(self.caption)
        layout.addWidget(self.value)
        self.setAccessibleName(caption)

    def set_caption(self, caption: str, *shorter: str) -> None:
        self.caption.set_wordings((caption, *shorter))
        self.setAccessibleName(caption)

    def set_value(self, text: str) -> None:
        self.value.setText(text)
