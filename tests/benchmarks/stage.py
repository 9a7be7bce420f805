"""How much of the screen the course's plots get in Present mode, and contact sheets of every step.

python -m tests.benchmarks.stage [--size 1366x768] [--sheets FOLDER]
"""

import argparse
import os
import statistics
from pathlib import Path

from PIL import Image, ImageDraw
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QWidget

from playground import Experiment
from playground.gui.application import application
from playground.gui.plots.plot import Plot
from playground.gui.rendering import settle
from playground.gui.session.pacer import FULL_SPEED
from playground.gui.window import Window
from playground.lessons.files import course, load_lesson
from tests.gui.painting import pixels_of

NOT_PLOTS = {"network", "digits", "backpropagation", "data"}
COLUMNS, ROWS, TILE = 4, 6, 500


def walk(size):
    """Each step of the course, finished and revealed: its number, the step and the window."""
    application()
    window = Window(Experiment())
    window.show()
    window.classroom.presentation.start(QSize(*size))
    for listing in course():
        lesson = load_lesson(listing.name)
        for index, step in enumerate(lesson.steps):
            window.classroom.tutor.open(lesson, index, listing.name, trial=True)
            window.classroom.tutor.reveal()
            window.player.set_pace(FULL_SPEED)
            settle(window)
            yield f"{listing.number}.{index + 1}", step, window
    window.close()


def axes_in(window):
    return [plot.area for plot in window.findChildren(Plot) if plot.isVisible()]


def controls_in(window):
    kinds = QAbstractButton | QAbstractSlider | QComboBox
    shown = (each for each in window.findChildren(QWidget) if isinstance(each, kinds) and each.isVisible())
    return sum(not each.property("idle") for each in shown)


def write_sheets(tiles, folder):
    folder.mkdir(parents=True, exist_ok=True)
    width, height = (side + 6 for side in tiles[0][1].size)
    for first in range(0, len(tiles), COLUMNS * ROWS):
        sheet = Image.new("RGB", (COLUMNS * width, ROWS * height), "grey")
        for place, (name, tile) in enumerate(tiles[first : first + COLUMNS * ROWS]):
            x, y = place % COLUMNS * width + 3, place // COLUMNS * height + 3
            sheet.paste(tile, (x, y))
            ImageDraw.Draw(sheet).text(
                (x + TILE - 4, y + tile.height), name, "red", anchor="rd", font_size=14
            )
        sheet.save(folder / f"from-{first + 1:03}.png")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", default="1366x768")
    parser.add_argument("--sheets", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    width, height = map(int, options.size.split("x"))
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    shares, heights, controls, tiles = [], {}, [], []
    for name, step, window in walk((width, height)):
        controls.append(controls_in(window))
        if step.study or step.keep or step.pinned or not NOT_PLOTS & {*step.show}:
            areas = axes_in(window)
            shares.append(sum(area.width() * area.height() for area in areas) / (width * height))
            if len(areas) == 1:
                heights[name] = areas[0].height() / height
        if options.sheets:
            picture = Image.fromarray(pixels_of(window))
            tiles.append((name, picture.resize((TILE, TILE * height // width), Image.LANCZOS)))
    lowest = min(heights, key=heights.get)
    print(f"Steps with one plot: {len(heights)}. Its axes' share of the screen's height:")
    print(f"  median {statistics.median(heights.values()):.1%}, least {heights[lowest]:.1%} (step {lowest})")
    print(f"  under 80%: {', '.join(name for name, share in heights.items() if share < 0.8) or 'none'}")
    print(f"Steps with only plots: {len(shares)}. Their axes' share of the screen:")
    print(f"  median {statistics.median(shares):.1%}, least {min(shares):.1%}, most {max(shares):.1%}")
    print(f"Controls in view, over all {len(controls)} steps: median {statistics.median(controls):g}")
    if options.sheets:
        write_sheets(tiles, options.sheets)


if __name__ == "__main__":
    main()
