"""The course, by chapters, to choose a lesson from."""

from importlib.resources import files
from itertools import groupby

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QPainterPath, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QAbstractButton, QFrame, QScrollArea, QWidget

from playground.gui.controls import FlowLayout, Label, Pill, column, row, scrolling, set_tooltip
from playground.gui.theme import theme
from playground.lessons.files import Listing, course

_WIDTH, _PICTURE, _WORDS = 172, 104, 44


class LessonTile(QAbstractButton):
    def __init__(self, listing: Listing) -> None:
        super().__init__()
        self.listing, self._picture = listing, QPixmap()
        self._picture.loadFromData(
            (files("playground.resources") / "lessons" / f"{listing.name}.png").read_bytes()
        )
        self.setAccessibleName(f"{listing.number}. {listing.title}")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        set_tooltip(self, listing.summary)
        theme.changed.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        return QSize(theme.px(_WIDTH), theme.px(_PICTURE + _WORDS))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(event.key() == Qt.Key.Key_Space)  # Or it would play the run behind the browser.
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        way = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if way is None:
            super().keyPressEvent(event)
            return
        beyond = [tile for tile in self.window().findChildren(LessonTile) if way * (tile.y() - self.y()) > 0]
        nearest = min(beyond, key=lambda tile: (way * tile.y(), abs(tile.x() - self.x())), default=self)
        nearest.setFocus()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if scroller := next(
            (area for area in self.window().findChildren(QScrollArea) if area.isAncestorOf(self)), None
        ):
            scroller.ensureWidgetVisible(self)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, outline, lit = theme.colours, QPainterPath(), self.hasFocus() or self.underMouse()
        outline.addRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), theme.px(8), theme.px(8))
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.fillPath(outline, colours.card)
            painter.setClipPath(outline)
            painter.drawPixmap(0, 0, self.width(), theme.px(_PICTURE), self._picture)
            painter.setClipping(False)
            painter.strokePath(outline, QPen(colours.accent if lit else colours.border, 2 if lit else 1))
            painter.setFont(theme.font("caption"))
            painter.setPen(colours.text)
            words = self.rect().adjusted(theme.px(9), theme.px(_PICTURE), -theme.px(5), 0)
            painter.drawText(
                words, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap, self.accessibleName()
            )


class Browser(QFrame):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Lessons")
        self.open_file, self.write = (
            Pill("Open a lesson file…"),
            Pill("Write your own…", "Record steps from the window."),
        )
        self.dismiss = Pill("Close", "Back to the experiment (Esc)", "strong")
        self.tiles = {listing.name: LessonTile(listing) for listing in course()}
        content, top = QWidget(), row()
        layout = column(content, 8)
        for chapter, tiles in groupby(self.tiles.values(), lambda tile: tile.listing.chapter):
            flow = FlowLayout(spacing=10)
            for tile in tiles:
                flow.addWidget(tile)
                tile.clicked.connect(self._report)
            layout.addWidget(Label(chapter, "strong"))
            layout.addLayout(flow)
            layout.addSpacing(8)
        layout.addStretch()
        top.addWidget(Label("Lessons", "title"))
        top.addWidget(
            Label(
                "Page Down takes you from each step, and each lesson, to the next.",
                "caption",
                "muted",
                wrap=True,
            ),
            1,
        )
        for button in (self.open_file, self.write, self.dismiss):
            top.addWidget(button)
        layout = column(self, 10, (20, 12, 14, 0))
        layout.addLayout(top)
        layout.addWidget(scrolling(content), 1)

    def _report(self) -> None:
        tile = self.sender()
        assert isinstance(tile, LessonTile)
        self.chosen.emit(tile.listing.name)
