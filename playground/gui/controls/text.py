"""Labels and tooltips. Their text may come from a user's file, so it is never read as HTML."""

import html
import math

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QLabel, QToolTip, QWidget

from playground.gui.controls.layouts import column
from playground.gui.theme import Role, Tone, theme


def plain(text: str) -> str:
    """Markup that shows `text` to the letter, for the places where Qt insists on guessing the format."""
    wrap = "pre-wrap" if len(text) > 50 else "pre"
    return f'<p style="white-space: {wrap}">{html.escape(text)}</p>' if text else ""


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


def squeezed(text: str, font: QFont, room: float) -> tuple[str, QFont]:
    """For text that is too long. It takes type up to a quarter smaller if that fits, or else ends in "…"."""
    smaller = QFont(font)
    for size in range(font.pixelSize() - 1, math.ceil(0.75 * font.pixelSize()) - 1, -1):
        smaller.setPixelSize(size)
        if QFontMetricsF(smaller).horizontalAdvance(text) <= room:
            return text, smaller
    return QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, room), font


class Label(QLabel):
    def __init__(self, text: str = "", role: Role = "body", tone: Tone = "text", wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setProperty("tone", tone)
        self.setWordWrap(wrap)
        self.setText(text)

    def set_tone(self, tone: Tone) -> None:
        restyle(self, "tone", tone)


class ElidingLabel(Label):
    """One line that ends in "…" when there is no room, and then shows all of it as a tooltip."""

    _shorter: tuple[str, ...] = ()

    def set_texts(self, text: str, *shorter: str) -> None:
        """The first that fits is shown."""
        self._shorter = shorter
        self.setText(text)
        self.update()

    def set_parts(self, text: str) -> None:
        """A remark whose parts, between middle dots, are left out from the end until it fits."""
        parts = text.split(" · ")
        self.set_texts(*(" · ".join(parts[:count]) for count in range(len(parts), -1, -1)))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def shown_text(self) -> str:
        return self._fitted()[0]

    def _fitted(self) -> tuple[str, QFont]:
        room, font = self.contentsRect().width(), self.font()
        for text in (self.text(), *self._shorter):
            if self.fontMetrics().horizontalAdvance(text) <= room:
                return text, font
        return squeezed(text, font, room)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            text, font = self._fitted()
            painter.setFont(font)
            painter.drawText(self.contentsRect(), self.alignment(), text)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and not self.toolTip() and self.shown_text() != self.text():
            QToolTip.showText(event.globalPos(), plain(self.text()), self)
            return True
        return super().event(event)


class Figure(QWidget):
    """A number in large type under its caption."""

    def __init__(self, caption: str, value: str = "–") -> None:
        super().__init__()
        self.caption = ElidingLabel(caption, "caption", "muted")
        self.value = Label(value, "figure")
        self.value.setFont(theme.font("figure"))
        layout = column(self, 0)
        layout.addWidget(self.caption)
        layout.addWidget(self.value)
        self.setAccessibleName(caption)

    def set_caption(self, caption: str, *shorter: str) -> None:
        self.caption.set_texts(caption, *shorter)
        self.setAccessibleName(caption)

    def set_value(self, text: str) -> None:
        self.value.setText(text)
