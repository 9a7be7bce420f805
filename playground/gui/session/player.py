"""The window's handle on the run: play, pause, step and rewind; and each new snapshot as a signal."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from playground.analysis.snapshot import Framing, Snapshot
from playground.gui.session.document import Document, RunCommand
from playground.gui.session.worker import Kernels, Worker
from playground.training.change import Change

if TYPE_CHECKING:
    from playground.training.run import Run

_GLIMPSE_SECONDS = 0.016
_LONG_STEP = 0.05


class Player(QObject):
    shown = Signal(object)
    """A new `Snapshot`."""
    glimpsed = Signal(object)
    """A `Picture` from between two snapshots, or from the middle of an epoch that takes many frames."""
    changed = Signal()
    """`playing`, `compiling`, `pace` or `instant` has changed."""
    failed = Signal(str)
    _answered = Signal(object)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.snapshot: Snapshot | None = None
        self.playing = False
        self.compiling = not Kernels.ready.is_set()
        self._orders, self._pictured_at, self._shown_at = 0, 0.0, 0.0
        self._worker = Worker()
        self._worker.failed.connect(self.failed)
        self._answered.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._order(RunCommand(Change(document.experiment), anew=True))
        document.ordered.connect(self._order)
        # A signal for each snapshot would pile up faster than the window paints.
        self._timer = QTimer(self, interval=4, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._collect)

    def start(self) -> None:
        self._worker.start()
        self._timer.start()

    def close(self) -> None:
        self._timer.stop()
        self._worker.close()

    @property
    def idle(self) -> bool:
        """Whether the latest snapshot shows all that was asked for."""
        return self._worker.idle and not self.playing

    @property
    def pace(self) -> float | None:
        return self._worker.pace

    @property
    def instant(self) -> bool:
        return self._worker.instant

    @property
    def framing(self) -> Framing:
        return self._worker.framing

    def play(self, until: int | None = None) -> None:
        self._ask(partial(self._worker.play, until), playing=True)

    def pause(self) -> None:
        self._ask(self._worker.pause, playing=False)

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def step(self) -> None:
        self._ask(self._worker.step, playing=False)

    def restart(self) -> None:
        """Replay from the same starting weights."""
        self._worker.submit(self._worker.restart)

    def new_start(self) -> None:
        """Draw other starting weights."""
        draw = self.document.experiment.network.init.draw
        self.document.edit_all({"network.init.draw": (draw + 1) % 2**31}, "New start")

    def rewind(self, number: int) -> None:
        self._ask(partial(self._worker.rewind, number), playing=False)

    def set_pace(self, pace: float | None) -> None:
        """Steps a second, up to `FLAT_OUT`. None starts slowly and speeds up."""
        self._worker.pace = pace
        self._worker.submit(lambda: None)
        self.changed.emit()

    def set_instant(self, instant: bool) -> None:
        """With it on, every change retrains from the start to the last step."""
        self._worker.instant = instant
        if instant:
            self._worker.submit(self._worker.retrain)
        self.changed.emit()

    def frame(self, **framing: Any) -> None:
        """Change what snapshots picture. See `Framing`."""
        if (changed := replace(self._worker.framing, **framing)) != self._worker.framing:
            self._worker.framing = changed
            self._worker.submit(lambda: None)

    def with_run(self, work: "Callable[[Run], Any]", then: Callable[[Any], object] | None = None) -> None:
        """Do quick `work` on the training thread, between steps; `then` gets its result on this one."""

        def job() -> None:
            result = work(self._worker.current)
            if then:
                self._answered.emit(partial(then, result))

        self._worker.submit(job)

    def _deliver(self, call: Callable[[], object]) -> None:
        call()

    def _order(self, order: RunCommand) -> None:
        self._orders += 1
        self._worker.submit(partial(self._worker.carry_out, order))

    def _ask(self, job: Callable[[], None], playing: bool) -> None:
        self._worker.submit(job)
        self.playing = playing
        self.changed.emit()

    def _collect(self) -> None:
        worker = self._worker
        state = (self.playing if worker.has_jobs else worker.playing, not Kernels.ready.is_set())
        if state != (self.playing, self.compiling):
            self.playing, self.compiling = state
            self.changed.emit()
        if worker.mailbox:
            letter = worker.mailbox.pop()
            self.snapshot = snapshot = letter.snapshot
            experiment = snapshot.problem.experiment
            behind = letter.orders < self._orders
            if (
                not behind
                and experiment is not self.document.experiment
                and experiment != self.document.experiment
            ):
                self.document.follow(snapshot.problem)
            self.shown.emit(snapshot)
            self._pictured_at = self._shown_at = perf_counter()
        elif worker.pictures:
            with suppress(IndexError):  # The worker may have just withdrawn it for a snapshot.
                self.glimpsed.emit(worker.pictures.pop())
            self._pictured_at = self._shown_at = perf_counter()
        elif self.playing and self.snapshot and perf_counter() - self._pictured_at > _GLIMPSE_SECONDS:
            self._glimpse(self.snapshot)

    def _glimpse(self, snapshot: Snapshot) -> None:
        from playground.analysis.camera import glimpse

        started = perf_counter()
        if (
            snapshot.is_plain
            and started - self._shown_at > _LONG_STEP
            and (picture := glimpse(snapshot, self._worker.current.objective))
        ):
            self._pictured_at = started
            self.glimpsed.emit(picture)
