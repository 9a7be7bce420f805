"""Rounded buttons, alone and in groups."""

from collections.abc import Callable, Mapping
from typing import Any, Literal

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QButtonGroup, QPushButton, QSizePolicy, QWidget

from playground.gui.controls.layouts import FlowLayout, row
from playground.gui.controls.text import set_tooltip
from playground.gui.theme import theme

Kind = Literal["plain", "primary", "strong", "quiet"]
Sign = Literal["plus", "minus", "cross", "dots", "corners"]

_CORNERS = [(x, y) for x in (-4.5, 4.5) for y in (-4.5, 4.5)]
_STROKES: dict[Sign, list[tuple[float, float, float, float]]] = {
    "plus": [(-3.5, 0, 3.5, 0), (0, -3.5, 0, 3.5)],
    "minus": [(-3.5, 0, 3.5, 0)],
    "cross": [(-3.5, -3.5, 3.5, 3.5), (-3.5, 3.5, 3.5, -3.5)],
    "dots": [(x, -0.2, x, 0.2) for x in (-4, 0, 4)],
    "corners": [line for x, y in _CORNERS for line in ((x, y, x / 2.5, y), (x, y, x, y / 2.5))],
}


class Pill(QPushButton):
    def __init__(
        self,
        text: str,
        tooltip: str = "",
        kind: Kind = "plain",
        checkable: bool = False,
        compact: bool = False,
    ) -> None:
        super().__init__(text.replace("&", "&&"))
        self.setProperty("compact", compact)
        self.setProperty("kind", kind)
        self.setCheckable(checkable)
        self.setAutoDefault(False)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        # A click leaves the focus where it was, so that Space and Delete keep their meaning.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        set_tooltip(self, tooltip)


class SignButton(QAbstractButton):
    """A small round button with a sign on it. Its meaning is its tooltip and its accessible name."""

    def __init__(self, sign: Sign, meaning: str, framed: bool = False) -> None:
        super().__init__()
        self._sign, self._framed = sign, framed
        self.setAccessibleName(meaning)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        set_tooltip(self, meaning)
        theme.changed.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        return QSize(theme.px(22), theme.px(20))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, radius = theme.colours, min(self.width(), self.height()) / 2 - theme.scale / 2
        active = self.isEnabled() and (self.underMouse() or self.hasFocus())
        ink = colours.accent if active else colours.muted if self.isEnabled() else colours.faint
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(QRectF(self.rect()).center())
            if active or self._framed:
                rim = colours.accent if self.hasFocus() else colours.accent_soft if active else colours.border
                painter.setPen(QPen(rim, theme.scale))
                painter.setBrush(colours.accent_soft if active else colours.card)
                painter.drawEllipse(QPointF(0, 0), radius, radius)
            painter.scale(theme.scale, theme.scale)
            painter.setPen(QPen(ink, 1.9 if self._sign == "dots" else 1.3, c=Qt.PenCapStyle.RoundCap))
            painter.drawLines([QLineF(*stroke) for stroke in _STROKES[self._sign]])


class Pills(QWidget):
    """A row of pills, of which one is on. `chosen` reports the user's choices only."""

    chosen = Signal(object)

    def __init__(
        self, labels: Mapping[Any, str], tooltips: Mapping[Any, str] | None = None, wraps: bool = False
    ) -> None:
        super().__init__()
        self._tooltips = tooltips or {}
        self.buttons = {
            value: Pill(label, self._tooltips.get(value, ""), checkable=True)
            for value, label in labels.items()
        }
        self._group = QButtonGroup(self)
        layout = FlowLayout(self, 4) if wraps else row(self, 4)
        for number, button in enumerate(self.buttons.values()):
            self._group.addButton(button, number)
            layout.addWidget(button)
        if not wraps:
            self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.set_value(next(iter(labels)))
        self._group.idClicked.connect(self._report)

    def value(self) -> Any:
        return list(self.buttons)[self._group.checkedId()]

    def set_value(self, value: Any) -> None:
        self.buttons[value].setChecked(True)

    def disable(self, why: Callable[[Any], str]) -> None:
        """Disable each pill for whose value there is a reason, which becomes its tooltip."""
        for value, button in self.buttons.items():
            if (reason := why(value)) or not button.isEnabled():
                button.setEnabled(not reason)
                set_tooltip(button, reason or self._tooltips.get(value, ""))

    def _report(self) -> None:
        self.chosen.emit(self.value())
