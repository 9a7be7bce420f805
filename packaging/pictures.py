"""Draws the lessons' thumbnails and the docs' pictures: python packaging/pictures.py"""

import os
from pathlib import Path

os.environ["QT_QPA_PLATFORM"] = "offscreen"

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from playground import Experiment
from playground.exchange.opening import open_example
from playground.gui.application import application
from playground.gui.cards.digits.tiles import Tiles
from playground.gui.plots.plot import Plot
from playground.gui.rendering import render, settle
from playground.gui.session.worker import FLAT_OUT
from playground.gui.window import Window
from playground.lessons.files import course, load_lesson

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / "resources" / "lessons"
SIZE = QSize(344, 208)
# By lesson: the step, and the card that shows it best.
SUBJECTS = {
    1: (4, "boundary"), 2: (2, "network"), 3: (3, "boundary"), 4: (3, "boundary"), 5: (2, "boundary"),
    6: (1, "boundary"), 7: (1, "boundary"), 8: (1, "boundary"), 9: (5, "network"), 10: (3, "landscape"),
    11: (3, "landscape"), 12: (6, "loss"), 13: (2, "landscape"), 14: (2, "boundary"), 15: (3, "boundary"),
    16: (3, "gradients"), 17: (2, "network"), 18: (3, "boundary"), 19: (3, "boundary"), 20: (2, "loss"),
    21: (1, "boundary"), 22: (2, "network"), 23: (1, "boundary"), 24: (1, "compare"), 25: (2, "boundary"),
    26: (1, "compare"), 27: (4, "digits"),
}  # fmt: skip


def thumbnail(card: QWidget) -> QImage:
    """The card's largest plot without its axes, or else its largest part."""
    parts: list[QWidget] = [*card.findChildren(Plot), *card.findChildren(Tiles)] or [
        *card.findChildren(QWidget)
    ]
    part = max((part for part in parts if part.isVisible()), key=lambda part: part.width() * part.height())
    image = part.grab(
        part.area.toRect().adjusted(2, 2, -2, -2) if isinstance(part, Plot) else part.rect()
    ).toImage()
    image = image.scaled(
        SIZE, Qt.AspectRatioMode.KeepAspectRatioByExpanding, Qt.TransformationMode.SmoothTransformation
    )
    middle = QRect(image.rect().topLeft(), SIZE)
    middle.moveCenter(image.rect().center())
    return image.copy(middle)


def main() -> None:
    application()
    window = Window(Experiment())
    window.show()
    for listing in course():
        step, name = SUBJECTS[listing.number]
        window.classroom.tutor.open(load_lesson(listing.name), step - 1)
        window.player.set_pace(FLAT_OUT)
        window.view.edit("enlarged", name)
        window.resize(900, 660 if name in ("boundary", "landscape", "digits") else 560)
        settle(window)
        thumbnail(window.stage.shown_cards()[0]).save(str(FOLDER / f"{listing.name}.png"))
    window.close()
    render(open_example("spirals"), ROOT / "docs" / "training.gif", "window", (1280, 720))
    render(open_example("xor"), ROOT / "docs" / "inspect.png", "inspect", (1280, 720))


if __name__ == "__main__":
    main()
