"""Breaks equations into lines and sets them on a page. Lengths are in ems."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QRectF

from playground.analysis.equations.typography import Equation

Measure = Callable[[str], float]
"""A function that gives the width of a text."""

LINE = 1.36
_INDENT = 1.5
_BETWEEN = 1.6
"""The least gap between two equations in a row."""
_CELL_GAP = 0.8
_BRACKET = 0.45


@dataclass
class Block:
    """Text and brackets, each with its box."""

    texts: list[tuple[str, QRectF]] = field(default_factory=list)
    brackets: list[QRectF] = field(default_factory=list)
    """The boxes that have a square bracket along both sides."""
    width: float = 0
    height: float = 0

    def write(self, text: str, box: QRectF) -> None:
        self.texts.append((text, box))
        self._cover(box)

    def enclose(self, box: QRectF) -> None:
        self.brackets.append(box)
        self._cover(box)

    def add(self, other: "Block", x: float, y: float) -> None:
        self.texts += [(text, box.translated(x, y)) for text, box in other.texts]
        self.brackets += [box.translated(x, y) for box in other.brackets]
        self._cover(QRectF(x, y, other.width, other.height))

    def _cover(self, box: QRectF) -> None:
        self.width = max(self.width, box.right())
        self.height = max(self.height, box.bottom())


def set_equation(equation: Equation, width: float, measure: Measure) -> Block:
    """Break an equation into lines. The block is wider than `width` only if it cannot be broken so finely."""
    if equation.matrix:
        return _set_matrix(equation, measure)
    block, line, used, left = Block(), "", 0.0, 0.0
    pieces = [part.shown for part in equation.parts]
    for side in _with_result_attached(_sides(pieces), width - _INDENT, measure):
        # A line breaks before an equals sign, if what follows then needs no other break.
        is_whole = sum(map(measure, side)) <= width - _INDENT
        for piece in ["".join(side)] if is_whole else side:
            length = sum(map(measure, side)) if is_whole else measure(piece)
            if line and left + used + length > width:
                block.write(line.strip(), QRectF(left, block.height, used, LINE))
                line, used, left = "", 0.0, _INDENT
            line += piece
            used += length
    block.write(line.strip(), QRectF(left, block.height, used, LINE))
    return block


def _sides(pieces: Sequence[str]) -> list[list[str]]:
    sides: list[list[str]] = []
    for piece in pieces:
        if not sides or piece.startswith(" = "):
            sides.append([])
        sides[-1].append(piece)
    return sides


def _with_result_attached(sides: list[list[str]], width: float, measure: Measure) -> list[list[str]]:
    """A result such as "= 1" is joined to the piece before it, so that it never has a line to itself."""
    if len(sides) < 2 or len(sides[-1]) > 1:
        return sides
    *earlier, before, (result,) = sides
    ending = before[-1] + result
    return [*earlier, [*before[:-1], ending]] if measure(ending) <= width else sides


def _set_matrix(equation: Equation, measure: Measure) -> Block:
    block, name = Block(), "".join(part.shown for part in equation.parts)
    height = LINE * len(equation.matrix)
    block.write(name.strip(), QRectF(0, (height - LINE) / 2, measure(name), LINE))
    start = block.width + 0.2
    right = start + _BRACKET - _CELL_GAP
    for cells in zip(*equation.matrix, strict=True):
        widths = [measure(cell.shown) for cell in cells]
        right += _CELL_GAP + max(widths)
        for number, (cell, width) in enumerate(zip(cells, widths, strict=True)):
            block.write(cell.shown, QRectF(right - width, number * LINE, width, LINE))
    block.enclose(QRectF(start, 0, right + _BRACKET - start, height))
    return block


def in_rows(blocks: Sequence[Block], width: float, pitch: float = 0) -> Block:
    """Blocks side by side, in as many rows as they need. With a `pitch`, each starts at a multiple of it."""
    rows: list[list[tuple[Block, float]]] = []
    x = 0.0
    for block in blocks:
        if not rows or x + block.width > width:
            rows.append([])
            x = 0.0
        rows[-1].append((block, x))
        x += pitch or block.width + _BETWEEN
    page = Block()
    for row in rows:
        top = page.height + (0.3 if page.height and any(block.brackets for block, _ in row) else 0)
        height = max(block.height for block, _ in row)
        for block, x in row:
            page.add(block, x, top + (height - block.height) / 2)
    return page


def set_together(equations: Sequence[Equation], width: float, measure: Measure, packed: bool) -> Block:
    """Equations in columns. If they are `packed`, they leave the columns where that saves a line."""
    blocks = [set_equation(each, width, measure) for each in equations]
    widest = max((block.width for block in blocks), default=0)
    pages = [in_rows(blocks, width, widest + _BETWEEN)]
    if packed:
        pages.append(in_rows(blocks, width))
    return min(pages, key=lambda page: round(page.height, 2))
