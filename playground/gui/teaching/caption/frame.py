"""Where the parts of a lesson's panel stand, and how large its words are."""

from collections.abc import Iterator
from typing import Literal

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QWidget

from playground.gui.controls import column, restyle, scrolling
from playground.gui.theme import theme

Form = Literal["card", "column", "strip", "page"]
"""A card among all the others; beside the pictures; under them; or in their place."""

_TYPE, _SCREEN = 26, QSize(1366, 768)
"""The size of the text in pixels, on a screen of this size."""
_LARGEST_AT_HOME = 28
_SHRINKS = (1, 0.92, 0.85, 0.78, 0.72, 0.66, 0.6, 0.54, 0.48)
_COLUMN_SHARE = 0.28
_STRIP_SHARES = (0.2, 0.27, 0.35)
_ACROSS = (0, 22, 55, 23)
"""In a strip, the shares of the space before the head, of the head, of the words and of the tools."""
_CARD_WIDTH, _BUTTONS_WIDTH = 266, 250
_RELATIVE_SIZES = {"title": 1.45, "body": 1, "strong": 1, "caption": 0.8, "small": 0.7}
_ANY = 2**24 - 1
"""Qt's largest size of a widget."""
_Direction = QBoxLayout.Direction


class CaptionFrame(QFrame):
    """The words take the largest type in which they fit. In the smallest, they scroll."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("surface", "card")
        self.head, self.words, self.tools, self.foot = (QWidget() for _ in range(4))
        self.form: Form = "card"
        self.type_size = 0
        """Of the text, in pixels."""
        self._forms: tuple[Form, ...] = ()
        self._room = QSize()
        self._size = QSize()
        self._given: object = None
        self._at_home = True
        self._fitted: object = None
        self._content = QWidget()
        self._parts = column(self._content, 8)
        self._parts.addStretch()
        for part in (self.head, self.words, self.tools):
            self._parts.addWidget(part)
        self.scroller = scrolling(self._content)
        self._frame = QBoxLayout(_Direction.TopToBottom, self)
        self._frame.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self._frame.addWidget(self.scroller, 1)
        self._frame.addWidget(self.foot, 0, Qt.AlignmentFlag.AlignBottom)
        self._content.installEventFilter(self)
        self.hide()

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def stand(self, forms: tuple[Form, ...], room: QSize, at_home: bool) -> Form:
        """Take the first of the forms in which the words fit, or else the last. `room` is the stage."""
        self._forms, self._room, self._at_home = forms, room, at_home
        self._fit()
        return self.form

    def is_moving(self) -> bool:
        """Whether live numbers are changing, so that the type should not grow and shrink with them."""
        return False

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest and self.isVisible() and self._room.isValid():
            self._fit()
        return False

    def forget_fit(self) -> None:
        """Other words have been set."""
        self._fitted = None

    def _state(self) -> object:
        return self._forms, self._room, self._at_home, theme.scale, self.is_moving(), self._needed_height()

    def _fit(self) -> None:
        if self._state() == self._fitted or (self._fitted and self.is_moving() and self._is_settled()):
            return
        for form, size, type_size in self._trials():
            self._take(form, size, type_size)
            if self._has_room():
                break
        self._fitted = self._state()
        self._given = (self._forms, self._room, self._at_home, theme.scale)

    def _is_settled(self) -> bool:
        return self._given == (self._forms, self._room, self._at_home, theme.scale) and self._has_room()

    def _trials(self) -> Iterator[tuple[Form, QSize, int]]:
        room, window = self._room, self.window().size()
        largest = _TYPE * min(window.width() / _SCREEN.width(), window.height() / _SCREEN.height())
        largest = min(largest, _LARGEST_AT_HOME) if self._at_home else largest
        least = theme.px(14 if self._at_home else 12)

        def sizes(factor: float = 1) -> list[int]:
            return list(dict.fromkeys(max(least, round(factor * largest * each)) for each in _SHRINKS))

        for form in self._forms:
            if form == "card":
                yield form, QSize(theme.px(_CARD_WIDTH), room.height()), theme.px(14)
            elif form == "strip" and self.head.isHidden():
                yield form, QSize(room.width(), self.tools.sizeHint().height() + 2 * theme.px(4)), least
            elif form == "strip":
                low, usual, high = (
                    QSize(room.width(), round(share * room.height())) for share in _STRIP_SHARES
                )
                yield from ((form, low, size) for size in sizes()[:2])
                yield from ((form, usual, size) for size in sizes()[:3])
                yield from ((form, high, size) for size in sizes()[1:])
            else:
                width = max(
                    theme.px(_BUTTONS_WIDTH + 16) if self._at_home else 0,
                    round(largest / _TYPE * _SCREEN.width() * _COLUMN_SHARE),
                )
                size = room if form == "page" else QSize(width, room.height())
                yield from ((form, size, each) for each in sizes(1.3 if form == "page" else 1))

    def _take(self, form: Form, size: QSize, type_size: int) -> None:
        self.form = form
        is_strip, gap = form == "strip", theme.px(12)
        restyle(self, "staged", form != "card")
        self._parts.setDirection(_Direction.LeftToRight if is_strip else _Direction.TopToBottom)
        self._parts.setSpacing(2 * gap if is_strip else max(theme.px(6), type_size // 2))
        # At home the words stand low, next to the buttons, which hold still for the next click.
        is_low = self._at_home and form in ("column", "page")
        for place, share in enumerate(_ACROSS if is_strip else (1, 0, 0, 0) if is_low else (0, 0, 1, 0)):
            self._parts.setStretch(place, share)
        has_buttons_beside = is_strip and self._at_home
        self._frame.setDirection(_Direction.LeftToRight if has_buttons_beside else _Direction.TopToBottom)
        self._frame.setSpacing(theme.px(4))
        holder = self.head.layout() if is_strip and not self._at_home else self._frame
        if holder and holder.indexOf(self.foot) < 0:
            holder.addWidget(self.foot)
            self._frame.setAlignment(self.foot, Qt.AlignmentFlag.AlignBottom)
        self.foot.setMinimumWidth(theme.px(_BUTTONS_WIDTH) * has_buttons_beside)
        side = round(0.14 * size.width()) if form == "page" else gap
        top = (
            round((0.1 if self._at_home else 0.18) * size.height())
            if form == "page"
            else theme.px(4 if is_strip else 8)
        )
        bottom = 2 * top if form == "page" and self._at_home else theme.px(4)
        self._frame.setContentsMargins(side, top, side if form == "page" else theme.px(2), bottom)
        self._size = size
        self.setMinimumSize(0 if form in ("strip", "page") else size.width(), size.height() * is_strip)
        self.setMaximumSize(
            _ANY if form in ("strip", "page") else size.width(), size.height() if is_strip else _ANY
        )
        self._set_type(type_size, form == "card")

    def _set_type(self, size: int, is_small: bool) -> None:
        self.type_size = size
        least = theme.px(12)
        rules = (
            f'*[role="{role}"] {{ font-size: {max(least, round(share * size))}px; }}'
            for role, share in _RELATIVE_SIZES.items()
        )
        sheet = "" if is_small else "\n".join(rules)
        for part in (self.head, self.words):
            if part.styleSheet() != sheet:
                part.setStyleSheet(sheet)
        # Qt would tell each layout of this only after the one below it had been laid out.
        for widget in self.findChildren(QWidget):
            widget.updateGeometry()
        for layout in self.findChildren(QLayout):
            layout.invalidate()

    def _inner_size(self) -> QSize:
        """What the frame's size leaves for the head, the words and the tools."""
        size = self._size.shrunkBy(self._frame.contentsMargins())
        size -= QSize(self.scroller.verticalScrollBar().sizeHint().width(), 0)
        if self.foot.isHidden() or self._frame.indexOf(self.foot) < 0:
            return size
        foot = self.foot.sizeHint().expandedTo(self.foot.minimumSize()) + QSize(1, 1) * self._frame.spacing()
        is_beside = self._frame.direction() == _Direction.LeftToRight
        return size - (QSize(foot.width(), 0) if is_beside else QSize(0, foot.height()))

    def _needed_height(self) -> int:
        return (
            max(self._parts.heightForWidth(self._inner_size().width()), 0) or self._parts.sizeHint().height()
        )

    def _has_room(self) -> bool:
        size = self._inner_size()
        return self._needed_height() <= size.height() and self._parts.minimumSize().width() <= size.width()
