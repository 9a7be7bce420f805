"""What all cards share: they show the session, edit its view and follow it."""

from functools import partial

from PySide6.QtCore import QObject, QSize
from PySide6.QtWidgets import QAbstractButton, QWidget

from playground.gui.controls import Card, Choice, Pills
from playground.gui.measuring import text_size
from playground.gui.plots.plot import Plot
from playground.gui.session.session import Session
from playground.gui.session.view_state import ViewState
from playground.gui.theme import theme
from playground.view import View

_LEAST_PLOT_ON_STAGE = 50

Rows = list[list[QWidget | QSize]]


class ViewCard(Card):
    """The base of all cards.

    A card keeps no choice of its own: a control edits the view, and `follow` shows what the view says.
    """

    keeps_tools = False
    """Whether an audience sees the header's controls, because the card tells its story by them."""

    def __init__(self, session: Session, scrolls: bool = False) -> None:
        super().__init__("", scrolls=scrolls)
        self.session, self.document, self.player = session, session.document, session.player
        self.heading = ""
        """The title that its least size has room for, whichever title it shows."""

    @property
    def view(self) -> View:
        return self.session.view.value

    def bind(self, control: Pills | Choice | QAbstractButton, path: str) -> None:
        Binding(self.session.view, control, path)

    def follow(self) -> None:
        """Show what the view says.

        It is called once the card is made, and after each change of the view or the document, seen or not.
        """

    def needs_title(self) -> bool:
        """Whether an audience needs the title, as it does where that says what a picture measures."""
        return True

    def dress(self) -> None:
        """Put on or take off the frame, the title and the header's controls, as the view says."""
        view = self.view
        if view.staged or self.property("staged"):
            for plot in self.findChildren(Plot):  # An audience cannot scroll, so a plot is pressed flatter.
                plot.setMinimumHeight(theme.px(_LEAST_PLOT_ON_STAGE) * view.staged)
        self.set_staged(view.staged)
        self.tools.setHidden(view.bare and not self.keeps_tools)
        self.head.setHidden(view.bare and view.mode == "present" and not self.needs_title())

    def least_rows(self) -> Rows:
        """What must be in view: a row of the header's controls, and then the body's rows from the top.

        Name a widget only if the work and the view alone decide whether it is hidden. Otherwise give a size.
        """
        raise NotImplementedError

    def least_size(self) -> QSize:
        """The size below which the card cannot be read. Hidden parts take no room."""
        header, *body = self.least_rows()
        if not self.head.isHidden():
            header = [text_size(self.heading, "title"), *header]
        gap, frame = self.body.spacing(), self.layout()
        assert frame
        width, height = 0, -gap
        for parts in (header, *body):
            shown = [part for part in parts if isinstance(part, QSize) or part.isVisibleTo(self)]
            if sizes := [part if isinstance(part, QSize) else _least_size(part) for part in shown]:
                width = max(width, sum(size.width() + gap for size in sizes) - gap)
                height += max(size.height() for size in sizes) + gap
        margins = frame.contentsMargins()
        return QSize(width + 2 * margins.left(), height + margins.top() + margins.bottom())


def _least_size(part: QWidget) -> QSize:
    """A part's own `least_size`, or else what Qt's layouts would leave it."""
    if hasattr(part, "least_size"):
        return part.least_size()
    part.ensurePolished()
    hint = part.minimumSizeHint()
    return hint if hint.isValid() else QSize(0, part.sizeHint().height())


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
