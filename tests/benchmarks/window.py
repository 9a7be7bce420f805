"""How the real window performs. It needs a display of 1920×1080, such as Xvfb's.

python -m tests.benchmarks.window [frames] [regions] [wall] [instant] [stalls] [launch] [memory]
"""

import os
import resource
import subprocess
import sys
import tempfile
import time

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer

from playground import load
from playground.gui.application import application
from playground.gui.rendering import settle
from playground.gui.session.worker import FLAT_OUT
from playground.gui.window import Window
from playground.methods import AnyMethod
from playground.settings import kinds
from playground.studies import Wall
from playground.training.run import Run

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


class Watch(QObject):
    """Counts a plot's paints of new pictures, and the longest that the event loop was kept waiting."""

    def __init__(self, window, plot=None, shown="picture"):
        super().__init__()
        self._plot, self._shown = plot or window.cards["boundary"].plot, shown
        self.window, self.paints, self.stall, self._picture = window, [], 0.0, None
        self._last = time.perf_counter()
        self._timer = QTimer(self, interval=4, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()
        self._plot.viewport().installEventFilter(self)

    def _tick(self):
        now = time.perf_counter()
        self.stall, self._last = max(self.stall, now - self._last), now

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and getattr(self._plot, self._shown) is not self._picture:
            self._picture = getattr(self._plot, self._shown)
            QTimer.singleShot(0, self, lambda: self.paints.append(time.perf_counter()))  # Once it is painted.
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
    window.player.set_pace(FLAT_OUT)
    settle(window)
    wait(0.5)  # For the window manager to place it, and the first paints.
    return window


def frames(seconds=6):
    for name, experiment in NETWORKS.items():
        Run(experiment).advance(1)
        run, started = Run(experiment, detail=0), time.perf_counter()  # Nothing but training.
        while time.perf_counter() - started < seconds / 2:
            run.advance(1 + run.number // 10)
        alone = run.number / (time.perf_counter() - started)
        window = opened(experiment)
        window.player.play()
        wait(1.5)
        watch, first = Watch(window), window.player.snapshot.number
        wait(seconds)
        speed = (window.player.snapshot.number - first) / seconds
        print(
            f"{name}: {len(watch.paints) / seconds:.0f} frames a second, longest stall "
            f"{1000 * watch.stall:.0f} ms, "
            f"{speed:,.1f} epochs a second, {speed / alone:.2f}× the speed without the window",
            flush=True,
        )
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


def instant():
    window = opened(load("spirals").edit("training.steps", 2000))
    window.player.set_instant(True)
    settle(window)
    watch, delays = Watch(window), []
    for decay in np.geomspace(1e-6, 1e-2, 21).tolist():
        started, watch.paints = time.perf_counter(), []
        window.document.edit("training.penalty.l2", decay)
        settle(window)
        wait(0.1)
        assert window.player.snapshot.number == 2000
        delays.append(1000 * (watch.paints[0] - started))
    print(f"instant mode, change to painted: median {np.median(delays):.0f} ms, worst {max(delays):.0f} ms")
    window.close()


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


LAUNCHED = """
import os, sys, time
from playground.gui.application import application
from playground import load
from playground.gui.window import Window
app = application()
window = Window(load("spirals"))
window.show()
window.player.play()
app.processEvents()
print(f"window after {time.time() - float(sys.argv[1]):.1f} s, ", end="")
def shown(snapshot):
    if snapshot.number:
        print(f"first trained frame after {time.time() - float(sys.argv[1]):.1f} s", flush=True)
        os._exit(0)
window.player.shown.connect(shown)
app.exec()
"""


def launch():
    with tempfile.TemporaryDirectory() as cache:
        for name in ("very first launch", "second launch", "third launch"):
            print(f"{name}: ", end="", flush=True)
            command = [sys.executable, "-c", LAUNCHED, str(time.time())]
            subprocess.run(command, env=os.environ | {"PLAYGROUND_CACHE": cache}, check=True)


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


if __name__ == "__main__":
    app = application()
    for part in sys.argv[1:] or ["frames", "regions", "wall", "instant", "stalls", "launch"]:
        {job.__name__: job for job in (frames, regions, wall, instant, stalls, launch, memory)}[part]()
