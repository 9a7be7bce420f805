"""Rounded buttons, alone and in groups."""

from collections.abc import Mapping
from typing import Any, Literal

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QPushButton, QSizePolicy, QWidget

from playground.gui.controls.layouts import row
from playground.gui.controls.text import set_tooltip

Kind = Literal["plain", "primary", "strong", "quiet"]


class Pill(QPushButton):
    def __init__(self, text: str, tooltip: str = "", kind: Kind = "plain", checkable: bool = False) -> None:
        super().__init__(text.replace("&", "&&"))
        self.setProperty("kind", kind)
        self.setCheckable(checkable)
        self.setAutoDefault(False)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        # A click leaves the focus where it was, so that Space and Delete keep their meaning.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        set_tooltip(self, tooltip)


class Pills(QWidget):
    """A row of pills, of which one is on. `chosen` reports the user's choices only."""

    chosen = Signal(object)

    def __init__(self, labels: Mapping[Any, str], tooltips: Mapping[Any, str] | None = None) -> None:
        super().__init__()
        self.buttons = {
            value: Pill(label, (tooltips or {}).get(value, ""), checkable=True)
            for value, label in labels.items()
        }
        self._group = QButtonGroup(self)
        layout = row(self, 4)
        for number, button in enumerate(self.buttons.values()):
            self._group.addButton(button, number)
            layout.addWidget(button)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.set_value(next(iter(labels)))
        self._group.idClicked.connect(self._report)

    def value(self) -> Any:
        return list(self.buttons)[self._group.checkedId()]

    def set_value(self, value: Any) -> None:
        self.buttons[value].setChecked(True)

    def _report(self) -> None:
        self.chosen.emit(self.value())
