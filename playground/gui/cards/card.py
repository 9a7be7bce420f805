"""What all cards share: they show the session, edit its view and follow it."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QAbstractButton

from playground.gui.controls import Card, Choice, Pills
from playground.gui.session.session import Session
from playground.gui.session.view_state import ViewState
from playground.view import View


class ViewCard(Card):
    """It keeps no choice of its own: a control edits the view, and `follow` shows what the view says."""

    def __init__(self, session: Session, scrolls: bool = False) -> None:
        super().__init__("", scrolls=scrolls)
        self.session, self.document, self.player = session, session.document, session.player

    @property
    def view(self) -> View:
        return self.session.view.value

    def bind(self, control: Pills | Choice | QAbstractButton, path: str) -> None:
        Binding(self.session.view, control, path)

    def follow(self) -> None:
        """Called once it is made, and after each change of the view or the document, seen or not."""


class Binding(QObject):
    """Makes a control edit one setting of the view, and show it."""

    def __init__(self, view: ViewState, control: Pills | Choice | QAbstractButton, path: str) -> None:
        super().__init__(control)
        self._view, self._control, self._path = view, control, path
        if isinstance(control, QAbstractButton):
            control.clicked.connect(self._tick)
        else:
            control.chosen.connect(partial(view.edit, path))
        view.changed.connect(self._follow)
        self._follow()

    def _tick(self, on: bool) -> None:
        self._view.edit(self._path, on)

    def _follow(self) -> None:
        value = self._view.value.get(self._path)
        if isinstance(self._control, QAbstractButton):
            self._control.setChecked(value)
        else:
            self._control.set_value(value)
