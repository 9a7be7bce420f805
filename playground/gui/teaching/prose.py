"""A lesson's text: words, typeset formulas and live numbers, on one baseline."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from playground.gui.formula import typeset
from playground.gui.theme import Role, Tone, theme
from playground.lessons.lesson import PIECE

_FORMULA_SCALE = 1.16
"""The mathematical font's letters are smaller than Inter's."""


@dataclass
class _Piece:
    text: str
    strong: bool = False
    live: bool = False
    formula: QSvgRenderer | None = None
    spaced: bool = False
    """Whether a space, where a line may break, comes before it."""


class Prose(QWidget):
    """An empty line starts a paragraph. A formula that is a paragraph by itself is centred."""

    def __init__(self, role: Role = "body", tone: Tone = "text") -> None:
        super().__init__()
        self.text = ""
        self._role, self._tone = role, tone
        self._quote: Callable[[str], str] = str
        self._paragraphs: list[list[_Piece]] = []
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        theme.changed.connect(self.refresh)

    def set_text(self, text: str, quote: Callable[[str], str] = str) -> None:
        """`quote` writes out a measure."""
        self.text, self._quote = text, quote
        self.setVisible(bool(text))
        self.refresh()

    def refresh(self) -> None:
        before = self.heightForWidth(self.width())
        self._paragraphs = [
            list(self._pieces(" ".join(part.split()))) for part in re.split(r"\n\s*\n", self.text.strip())
        ]
        self.setAccessibleName(self.plain_text())
        if self.heightForWidth(self.width()) != before:
            self.updateGeometry()
        self.update()

    def plain_text(self) -> str:
        return "\n".join(
            "".join(" " * piece.spaced + piece.text for piece in pieces) for pieces in self._paragraphs
        )

    def _pieces(self, paragraph: str) -> Iterator[_Piece]:
        spaced = False
        for place, part in enumerate(PIECE.split(paragraph)):
            kind = ("words", "formula", "strong", "live")[place % 4]
            if part is None:
                continue
            if kind == "formula":
                svg = typeset(
                    part, getattr(theme.colours, self._tone).name(), inline=paragraph != f"${part}$"
                )
                yield _Piece(part, formula=QSvgRenderer(svg) if svg else None, spaced=spaced)
                spaced = False
                continue
            for word in re.findall(r"[^ ]{1,40}| ", self._quote(part) if kind == "live" else part):
                if word != " ":
                    yield _Piece(word, kind != "words", kind == "live", spaced=spaced)
                spaced = word == " "

    def _font(self, piece: _Piece) -> QFont:
        font = theme.font(self._role)
        if piece.strong:
            font.setWeight(QFont.Weight.DemiBold)
        return font

    def _box(self, piece: _Piece, width: float) -> QRectF:
        """Around the start of its baseline."""
        font = self._font(piece)
        if piece.formula:
            view = piece.formula.viewBoxF()
            scale = min(font.pixelSize() * _FORMULA_SCALE / 100, width / max(1, view.width()))
            return QRectF(0, view.top() * scale, view.width() * scale, view.height() * scale)
        metrics = QFontMetricsF(font)
        return QRectF(0, -metrics.ascent(), metrics.horizontalAdvance(piece.text), metrics.height())

    def _lines(self, pieces: list[_Piece], width: float) -> list[list[tuple[_Piece, QRectF]]]:
        space = QFontMetricsF(theme.font(self._role)).horizontalAdvance(" ")
        words: list[list[tuple[_Piece, QRectF]]] = []
        for piece in pieces:
            if piece.spaced or not words or len(words[-1][-1][0].text) >= 40 > len(words[-1]):
                words.append([])
            words[-1].append((piece, self._box(piece, width)))
        lines: list[list[tuple[_Piece, QRectF]]] = [[]]
        x = 0.0
        for word in words:
            if lines[-1] and x + sum(box.width() for _, box in word) > width:
                lines.append([])
                x = 0
            for piece, box in word:
                lines[-1].append((piece, box.translated(x, 0)))
                x += box.width()
            x += space
        return lines

    def _placed(self, width: float) -> tuple[list[tuple[_Piece, QRectF]], float]:
        placed: list = []
        y, size = 0.0, theme.font(self._role).pixelSize()
        for pieces in filter(None, self._paragraphs):
            y += 0.55 * size if placed else 0
            for line in self._lines(pieces, width):
                above, below = max(-box.top() for _, box in line), max(box.bottom() for _, box in line)
                indent = (width - line[0][1].width()) / 2 if len(pieces) == 1 and pieces[0].formula else 0
                placed += [(piece, box.translated(indent, y + above)) for piece, box in line]
                y += above + below + 0.14 * size
        return placed, y

    def heightForWidth(self, width: int) -> int:
        return round(self._placed(max(width, 20))[1])

    def sizeHint(self) -> QSize:
        return QSize(theme.px(200), self.heightForWidth(max(self.width(), theme.px(200))))

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(80), 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for piece, box in self._placed(self.width())[0]:
                if piece.formula:
                    piece.formula.render(painter, box)
                else:
                    painter.setFont(self._font(piece))
                    painter.setPen(getattr(theme.colours, "accent" if piece.live else self._tone))
                    painter.drawText(
                        box.topLeft() + QPointF(0, QFontMetricsF(painter.font()).ascent()), piece.text
                    )
