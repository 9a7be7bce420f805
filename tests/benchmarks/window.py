"""How the real window performs. It needs a display of 1920×1080, such as Xvfb's.

python -m tests.benchmarks.window [frames] [instant] [drag] [stalls] [closing] [regions] [wall] [memory]
[present] [transitions]
"""

import itertools
import math
import os
import resource
import sys
import time

import numpy as np
import psutil
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer

from playground import load
from playground.gui.application import application
from playground.gui.forms import Field
from playground.gui.rendering import settle
from playground.gui.window import Window
from playground.lessons.files import load_lesson
from playground.methods import AnyMethod
from playground.settings import kinds
from playground.training.run import Run

L2 = "training.penalty.l2"
ENDLESS = load("spirals").edit("training.steps", 10**12)
NETWORKS = {
    "default": ENDLESS,
    "6×8": ENDLESS.edit("network.hidden", [{"units": 8}] * 6),
    "3×128 on 50,000 points": ENDLESS.edit_all(
        {
            "network.hidden": [{"units": 128, "activation": "relu"}] * 3,
            "data.source.points": 50_000,
            "method.batch_size": 128,
        }
    ),
}


def boundary_of(window):
    return window.cards["boundary"].plot


class Watch(QObject):
    """Counts a plot's paints of new pictures, and the longest that the event loop was kept waiting."""

    def __init__(self, window, plot=None, shown="picture"):
        super().__init__()
        self._plot, self._shown = plot or boundary_of(window), shown
        self.window, self.paints, self.stall, self._picture = window, [], 0.0, None
        self._last = time.perf_counter()
        self.timer = QTimer(self, interval=4, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self._tick)
        self.timer.start()
        self._plot.viewport().installEventFilter(self)

    def _tick(self):
        now = time.perf_counter()
        self.stall, self._last = max(self.stall, now - self._last), now

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and getattr(self._plot, self._shown) is not self._picture:
            self._picture = getattr(self._plot, self._shown)
            # A glimpse between snapshots is no result of any step.
            snapshot = self.window.player.snapshot
            number = snapshot.number if self._picture is snapshot.picture else None
            # Once it is painted.
            QTimer.singleShot(0, self, lambda: self.paints.append((time.perf_counter(), number)))
        return False


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def opened(experiment):
    window = Window(experiment)
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.setGeometry(0, 0, 1920, 1080)
    window.show()
    window.player.set_pace(math.inf)
    settle(window)
    wait(0.5)  # For the window manager to place it, and the first paints.
    return window


def bare_speed(experiment, seconds):
    """Epochs a second with nothing but training, on one core."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    run, started = Run(experiment, detail=0), time.perf_counter()
    while time.perf_counter() - started < seconds:
        run.advance(1 + run.number // 10)
    os.sched_setaffinity(0, cores)
    return run.number / (time.perf_counter() - started)


def frames(seconds=4, turns=3):
    """The window and bare training take turns, and the best turn of each counts."""
    for name, experiment in NETWORKS.items():
        Run(experiment).advance(1)
        window, found = opened(experiment), []
        for _ in range(turns):
            alone = bare_speed(experiment, seconds / 2)
            window.player.play()
            wait(1.5)
            watch, first = Watch(window), window.player._worker.current.number
            wait(seconds)
            speed = (window.player._worker.current.number - first) / seconds
            found.append((len(watch.paints) / seconds, watch.stall, speed, alone))
            watch.deleteLater()
            window.player.pause()
            settle(window)
        rate, stall, speed, alone = np.max(found, axis=0)
        print(
            f"{name}: {rate:.0f} frames a second, longest stall {1000 * stall:.0f} ms, "
            f"{speed:,.1f} epochs a second, {speed / alone:.2f}× the speed without the window",
            flush=True,
        )
        window.close()


def present(seconds=4, turns=2):
    for name, experiment in NETWORKS.items():
        window, rates = opened(experiment), []
        window.classroom.presentation.start()
        window.player.play()
        wait(2)
        for _ in range(turns):
            watch = Watch(window)
            wait(seconds)
            rates.append(len(watch.paints) / seconds)
            watch.deleteLater()
        print(f"{name}, in Present mode: {max(rates):.0f} frames a second", flush=True)
        window.classroom.presentation.stop()
        window.close()


def regions(seconds=6):
    for units in (16, 64):
        window = opened(ENDLESS.edit("network.hidden", [{"units": units, "activation": "relu"}] * 3))
        window.view.edit_all({"workspace": "inspect", "inspection": "regions"})
        plot = window.cards["regions"].plot
        window.player.play()
        wait(1.5)
        watch = Watch(window, plot, "regions")
        wait(seconds)
        print(
            f"linear regions of 3×{units}: {len(watch.paints) / seconds:.1f} frames a second, longest stall "
            f"{1000 * watch.stall:.0f} ms, {plot.regions.count:,} regions",
            flush=True,
        )
        window.close()


def wall(seconds=6):
    from playground.studies import Wall

    window = opened(ENDLESS)
    window.view.edit_all({"workspace": "compare", "compare.page": "wall", "compare.wall": Wall(size=100)})
    compare = window.cards["compare"]
    wait(1.5)
    shown = set()

    class Counter(QObject):
        def eventFilter(self, tiles, event):
            if event.type() == QEvent.Type.Paint:
                shown.add(tiles.starts.step)
            return False

    compare.page("wall").tiles.installEventFilter(Counter(window))
    wait(seconds)
    print(f"wall of 100: {len(shown) / seconds:.0f} frames a second")
    window.close()


def instantly(epochs):
    window = opened(load("spirals").edit_all({"training.steps": epochs, "training.penalty.l2": 1e-7}))
    window.player.set_instant(True)
    settle(window)
    return window


def instant():
    window = instantly(2000)
    bare, watch, delays = 2000 / bare_speed(window.document.experiment, 1), Watch(window), []
    watch.timer.stop()
    for decay in np.geomspace(1e-6, 1e-2, 21).tolist():
        started, watch.paints = time.perf_counter(), []
        window.document.edit(L2, decay)
        wait(0.6)
        assert window.player.snapshot.number == 2000
        delays.append(1000 * (next(at for at, number in watch.paints if number == 2000) - started))
    print(
        f"instant mode, change to painted: median {np.median(delays):.0f} ms, worst {max(delays):.0f} ms, "
        f"bare training {1000 * bare:.0f} ms"
    )
    window.close()


def drag(seconds=4):
    """The weight decay's slider is swept to and fro, a stop for each of a mouse's 125 reports a second."""
    window = instantly(500)
    track = next(
        each for each in window.findChildren(Field) if each.path == L2 and each.isVisible()
    ).control.track
    stops = itertools.cycle([*range(track.maximum()), *range(track.maximum(), 0, -1)])
    watch, mouse = Watch(window), QTimer(window, interval=8, timerType=Qt.TimerType.PreciseTimer)
    watch.timer.stop()
    mouse.timeout.connect(lambda: track.setValue(next(stops)))
    track.setSliderDown(True)
    mouse.start()
    wait(seconds)
    mouse.stop()
    track.setSliderDown(False)
    print(
        f"dragging: {sum(number == 500 for _, number in watch.paints) / seconds:.0f} trained results a second"
    )
    window.close()


def closing():
    """Each wait finds other models at work."""
    for seconds in (2, 5, 9):
        window = opened(load("spirals").edit("data.source.points", 350_000))
        window.view.edit_all({"workspace": "compare", "compare.page": "baselines"})
        wait(seconds)
        assert not window.player.playing and psutil.Process().cpu_percent(0.2) > 50
        started = time.perf_counter()
        window.close()
        print(f"closing after {seconds} s of Baselines: {time.perf_counter() - started:.2f} s", flush=True)


def stalls():
    """Each method on the default network, and on one of 1,900 parameters."""
    for name in kinds(AnyMethod):
        figures = []
        for hidden in (ENDLESS.network.hidden, [{"units": 40}] * 2):
            window = opened(ENDLESS.edit_all({"network.hidden": hidden, "method": name}))
            watch = Watch(window)
            window.player.play()
            wait(1.2)
            started = time.perf_counter()
            window.player.pause()
            while not window.player.idle:  # Until the last step is shown, finely.
                wait(0.002)
            figures.append(
                f"stall {1000 * watch.stall:.0f} ms, pause {1000 * (time.perf_counter() - started):.0f} ms"
            )
            window.close()
        print(f"{name}: {'; '.join(figures)}", flush=True)


def transitions(lessons=("01-reading", "02-features", "19-learning-rate", "35-early-stopping", "40-dropout")):
    """Each step of some lessons is left by the clicker's key, once it has ended."""
    window, painted, rates, gaps, delays = opened(ENDLESS), [], [], [], []
    classroom = window.classroom
    classroom.presentation.start()
    classroom.dresser.set_motion(True)
    transition = classroom.dresser.transition

    class Counter(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                painted.append(time.perf_counter())
            return False

    transition.installEventFilter(Counter(window))
    for name in lessons:
        classroom.tutor.open(lesson := load_lesson(name), 0, name, trial=True)
        while classroom.tutor.can_reveal or classroom.tutor.index + 1 < len(lesson.steps):
            window.player.set_pace(math.inf)
            settle(window)
            wait(0.6)
            painted.clear()
            pressed = time.perf_counter()
            classroom.tutor.move(1)
            while transition.isVisible():
                wait(0.1)
            rates.append((len(painted) - 1) / (painted[-1] - painted[0]))
            gaps.append(np.diff(painted).max())
            delays.append((painted[0] - pressed, painted[-1] - pressed))
    (first, last), (slowest, longest) = 1000 * np.median(delays, axis=0), 1000 * np.max(delays, axis=0)
    print(
        f"{len(rates)} transitions: median {np.median(rates):.0f} frames a second, least {min(rates):.0f}; "
        f"longest gap: median {1000 * np.median(gaps):.0f} ms, most {1000 * max(gaps):.0f}; "
        f"key to first frame: median {first:.0f} ms, most {slowest:.0f}; to last: {last:.0f}, {longest:.0f}"
    )
    window.close()


def memory():
    window = opened(ENDLESS)
    window.player.play()
    for minute in range(1, 11):
        wait(60)
        print(
            f"after {minute} min: at most {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB",
            flush=True,
        )
    window.close()


PARTS = {
    job.__name__: job
    for job in (frames, instant, drag, stalls, closing, regions, wall, present, transitions, memory)
}

if __name__ == "__main__":
    app = application()
    for part in sys.argv[1:] or [*PARTS][:-1]:
        PARTS[part]()
