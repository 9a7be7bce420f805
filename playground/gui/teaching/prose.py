"""A lesson's text: words, typeset formulas and live numbers, on one baseline."""

import math
import re
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, QUrl, Signal
from PySide6.QtGui import (
    QFont,
    QFontMetrics,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from playground.gui.controls import plain
from playground.gui.formula import typeset
from playground.gui.theme import Role, Tone, theme
from playground.lessons.lesson import PIECE
from playground.lessons.pointers import POINTER, Pointer, glossary

_FORMULA_SCALE = 1.16
"""The mathematical font's letters are smaller than Inter's."""
_OVERSAMPLING = 2
_WORD_JOINER = "\u2060"


class Prose(QWidget):
    """An empty line starts a paragraph. A formula that is a paragraph by itself is centred."""

    pointed = Signal(object)
    """The `Pointer` of the words under the mouse, or None."""

    def __init__(self, role: Role = "body", tone: Tone = "text") -> None:
        super().__init__()
        self.text = ""
        self._role, self._tone = role, tone
        self._quote: Callable[[str], str] = str
        self._paragraphs: list[list[tuple[str, str]]] = []
        """The kind and the text of each piece. The kind of a pointer is its whole markup."""
        self._documents: dict[int, QTextDocument] = {}
        """By width, since a formula that is wider than a line is shrunk."""
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setMouseTracking(True)
        theme.changed.connect(self._forget)

    def set_text(self, text: str, quote: Callable[[str], str] = str) -> None:
        """`quote` writes out a measure."""
        self.text, self._quote = text, quote
        self.setVisible(bool(text))
        self.refresh()

    def refresh(self) -> None:
        paragraphs = [
            self._pieces(" ".join(part.split())) for part in re.split(r"\n\s*\n", self.text.strip())
        ]
        if paragraphs != self._paragraphs:
            self._paragraphs = paragraphs
            self.setAccessibleName(self.plain_text())
            self._forget()

    def plain_text(self) -> str:
        return "\n".join("".join(text for _, text in pieces) for pieces in self._paragraphs)

    def _forget(self) -> None:
        self._documents.clear()
        self.updateGeometry()
        self.update()

    def _pieces(self, paragraph: str) -> list[tuple[str, str]]:
        kinds = ("words", "formula", "strong", "live")
        parts = [(kinds[place % 4], part) for place, part in enumerate(PIECE.split(paragraph)) if part]
        pieces = []
        for kind, part in parts:
            if kind != "words":
                pieces.append((kind, self._quote(part) if kind == "live" else part))
                continue
            before, *rest = POINTER.split(part)
            pieces.append((kind, before))
            for words, target, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
                pieces += [(f"[{words}]({target})", words), (kind, after)]
        return [piece for piece in pieces if piece[1]]

    def _pointer_at(self, event: QMouseEvent) -> Pointer | None:
        anchor = self._document(self.width()).documentLayout().anchorAt(event.position())
        with suppress(ValueError):  # The editor shows a text while it is being typed.
            if match := POINTER.fullmatch(anchor):
                return Pointer.read(*match.groups())
        return None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pointer = self._pointer_at(event)
        self.setCursor(Qt.CursorShape.PointingHandCursor if pointer else Qt.CursorShape.ArrowCursor)
        self.pointed.emit(None if pointer and pointer.kind == "term" else pointer)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (pointer := self._pointer_at(event)) and pointer.kind == "term":
            QToolTip.showText(event.globalPosition().toPoint(), plain(glossary()[pointer.name]), self)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def _document(self, width: int) -> QTextDocument:
        if width not in self._documents:
            if len(self._documents) > 8:
                self._documents.clear()
            document = self._documents[width] = QTextDocument()
            document.setDefaultFont(theme.font(self._role))
            document.setDocumentMargin(0)
            self._write(document, max(width, 20))
            document.setTextWidth(max(width, 20))
        return self._documents[width]

    def _write(self, document: QTextDocument, width: int) -> None:
        cursor, size = QTextCursor(document), document.defaultFont().pixelSize()
        for number, pieces in enumerate(filter(None, self._paragraphs)):
            block, alone = QTextBlockFormat(), [kind for kind, _ in pieces] == ["formula"]
            block.setAlignment(Qt.AlignmentFlag.AlignHCenter if alone else Qt.AlignmentFlag.AlignLeft)
            block.setLineHeight(0.14 * size, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
            block.setTopMargin(0.55 * size if number else 0)
            if number:
                cursor.insertBlock()
            cursor.setBlockFormat(block)
            for kind, text in pieces:
                if cursor.charFormat().isImageFormat() and cursor.positionInBlock() and text[:1] != " ":
                    cursor.insertText(_WORD_JOINER, QTextCharFormat())  # Or a comma could begin a line.
                if kind == "formula" and (image := self._formula(document, text, alone, width)):
                    cursor.insertImage(image)
                    continue
                style = QTextCharFormat()
                style.setForeground(getattr(theme.colours, "accent" if kind == "live" else self._tone))
                if kind in ("strong", "live"):
                    style.setFontWeight(QFont.Weight.DemiBold)
                if kind[0] == "[":
                    style.setAnchor(True)
                    style.setAnchorHref(kind)
                    style.setFontUnderline(True)
                cursor.insertText(text, style)

    def _formula(
        self, document: QTextDocument, latex: str, alone: bool, width: int
    ) -> QTextImageFormat | None:
        if not (svg := typeset(latex, getattr(theme.colours, self._tone).name(), inline=not alone)):
            return None
        renderer, font = QSvgRenderer(svg), document.defaultFont()
        box = renderer.viewBoxF()
        scale = min(font.pixelSize() * _FORMULA_SCALE / 100, (width - 1) / max(1, box.width()))
        # An image hangs below the baseline by its font's descent, so it gets a font that is deep enough.
        while QFontMetrics(font).descent() < box.bottom() * scale and font.pixelSize() < 2000:
            font.setPixelSize(font.pixelSize() + 1)
        above, ratio = max(1, math.ceil(-box.top() * scale)), _OVERSAMPLING * self.devicePixelRatioF()
        size = QSize(max(1, math.ceil(box.width() * scale)), above + QFontMetrics(font).descent())
        pixels = QImage(size * ratio, QImage.Format.Format_ARGB32_Premultiplied)
        pixels.fill(Qt.GlobalColor.transparent)
        with QPainter(pixels) as painter:
            painter.scale(ratio, ratio)
            top = above + box.top() * scale
            renderer.render(painter, QRectF(0, top, box.width() * scale, box.height() * scale))
        image = QTextImageFormat()
        image.setName(f"formula:{document.characterCount()}")
        document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(image.name()), pixels)
        image.setWidth(size.width())
        image.setHeight(size.height())
        image.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignBaseline)
        image.setFont(font)
        return image

    def heightForWidth(self, width: int) -> int:
        return math.ceil(self._document(width).size().height())

    def sizeHint(self) -> QSize:
        return QSize(theme.px(200), theme.px(14))

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(80), 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            self._document(self.width()).drawContents(painter)
