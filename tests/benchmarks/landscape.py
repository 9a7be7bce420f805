"""The map of ends beside JAX's `vmap`, and the frame rate of a race: python -m tests.benchmarks.landscape

The map is of 64 × 64 starts of the short workload, from coarse to fine and sorted as the card does it.
The race is that of lesson 23, in Present mode at 1920 × 1080. JAX needs the `peers` extra.
"""

import os
from time import perf_counter

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QSize, QTimer

from playground import Experiment
from playground.analysis.inspection.landscape.ends import USUAL_SQUARE, map_ends
from playground.analysis.inspection.landscape.slices import in_view
from playground.analysis.inspection.landscape.starts import StartTrainer
from playground.gui.application import application
from playground.gui.rendering import settle
from playground.gui.window import Window
from playground.lessons.files import load_lesson
from playground.network.halting import Halt
from playground.training.problem import Problem
from tests.benchmarks.peers import jax_trainer
from tests.benchmarks.workloads import SHORT

ROUNDS, SECONDS, RACE_STEP = 3, 4, 4


def our_map():
    trainer = StartTrainer(Problem.of(SHORT.experiment()), (0, 1), SHORT.epochs)
    for detail in (8, 16, 32, 64):
        found = map_ends(trainer, USUAL_SQUARE, in_view(USUAL_SQUARE), detail, Halt())
    return found


def jax_map(places):
    """The same runs, once compiled. They are not sorted."""
    import jax

    layers = jax.tree.map(lambda array: np.repeat(array[None], len(places), axis=0), SHORT.start()[2])
    layers[0][0][:, 0, :2] = places
    train = jax.jit(jax.vmap(jax_trainer(SHORT)))
    return lambda: np.asarray(train(layers))


def timed(job):
    started = perf_counter()
    job()
    return perf_counter() - started


class Frames(QObject):
    """Counts the paints of a widget that show another step than the paint before."""

    def __init__(self, widget, card):
        super().__init__(widget)
        self.card, self.steps = card, set()
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            self.steps.add(self.card.followed.snapshot.number)
        return False


def frame_rates():
    application()
    window = Window(Experiment())
    window.show()
    window.classroom.presentation.start(QSize(1920, 1080))
    for name, raised in (("flat", False), ("in three dimensions", True)):
        window.classroom.tutor.show_finished(load_lesson("23-adam"), RACE_STEP, "23-adam")
        window.view.edit("landscape.pose.raised", raised)
        window.document.edit("training.steps", 60 * SECONDS + 60)
        window.player.restart()
        settle(window)
        card, loop = window.cards["landscape"], QEventLoop()
        frames = Frames(card.picture.relief if raised else card.plot.viewport(), card)
        window.player.set_pace(60)
        window.player.play()
        QTimer.singleShot(1000 * SECONDS, loop.quit)
        loop.exec()
        print(f"A race of three, {name}: {len(frames.steps) / SECONDS:.0f} frames a second")
        window.player.pause()
    window.close()


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    frame_rates()
    found = our_map()
    peer = jax_map(found.lattice.places)
    gap = np.median(np.abs(peer() - found.objectives))
    ours, theirs = np.min([(timed(our_map), timed(peer)) for _ in range(ROUNDS)], axis=0)
    print(f"{len(found.kinds):,} runs of {SHORT.epochs} epochs: {ours:.2f} s, and JAX {theirs:.2f} s")
    print(f"  the median gap between their final losses is {gap:.1g}")


if __name__ == "__main__":
    main()
