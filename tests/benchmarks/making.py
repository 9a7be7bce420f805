"""Frames a second while networks paint, compress, generate and are fooled. It needs a display of 1920×1080.

python -m tests.benchmarks.making [NAME...]
"""

import sys
import time

import numpy as np
from PySide6.QtCore import QEvent, QObject

from playground.exchange.opening import open_example
from playground.gui.application import application
from playground.gui.rendering import settle
from tests.benchmarks.window import opened, wait


def boundary(window):
    plot = window.cards["boundary"].plot
    return plot.viewport(), lambda: plot.picture


def painting(window):
    card = window.cards["painting"]
    return card.plot.viewport(), lambda: card._coarse


def flow(window):
    plot = window.cards["flow"].plot
    return plot.viewport(), lambda: plot._shown[0]


def code(window):
    card = window.cards["code"]
    return card, lambda: card.found


def fooling(window):
    card, results = window.cards["digits"], [None]
    card.fooling._job.done.connect(lambda result: results.__setitem__(0, result))
    return card, lambda: results[0]


CASES = {
    "spirals": boundary,
    "painting": painting,
    "autoencoder": code,
    "autoencoder-curve": code,
    "flow": flow,
    "fooling": fooling,
}
"""By example: the widget that has its picture, and what that picture is of. The first is the peer."""


class Frames(QObject):
    """Counts the paints, of a widget or of any inside it, that show a new picture."""

    def __init__(self, widget, subject):
        super().__init__(widget)
        self.count, self._subject, self._shown = 0, subject, None
        for each in (widget, *widget.findChildren(QObject)):
            each.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and self._subject() is not self._shown:
            self._shown = self._subject()
            self.count += 1
        return False


def measured(window, frames, pace, seconds):
    """Frames and epochs a second."""
    window.player.set_pace(pace)
    window.document.restart()
    window.player.play()
    wait(0.5)
    frames.count, first, started = 0, window.player.snapshot.number, time.perf_counter()
    wait(seconds)
    found = np.array([frames.count, window.player.snapshot.number - first]) / (time.perf_counter() - started)
    window.player.pause()
    settle(window)
    return found


def main(names, seconds=2, turns=3):
    application()
    for name in names:
        work = open_example(name, {"training.steps": 10**12})
        window = opened(work.experiment)
        if work.view:
            window.view.restore(work.view)
        settle(window)
        frames, words = Frames(*CASES[name](window)), []
        for mode in ("among all the cards", "in Present mode"):
            paced, fastest = np.median(
                [[measured(window, frames, pace, seconds) for pace in (60, np.inf)] for _ in range(turns)],
                axis=0,
            )
            words.append(f"{mode} {paced[0]:.0f} and {fastest[0]:.0f} ({fastest[1]:,.0f} epochs a second)")
            window.classroom.presentation.start()
            settle(window)
        print(f"{name}, at 60 epochs a second and at full speed: {', '.join(words)}", flush=True)
        window.classroom.presentation.stop()
        window.close()


if __name__ == "__main__":
    main(sys.argv[1:] or CASES)
