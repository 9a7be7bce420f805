"""The training thread. It takes jobs from the window, and leaves its latest snapshot in a mailbox."""

from __future__ import annotations

import logging
import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from threading import Condition, Event, Thread
from time import perf_counter
from typing import TYPE_CHECKING

from PySide6.QtCore import QThread, Signal

from playground.analysis.snapshot import WINDOW_DETAIL, Framing, Picture, Snapshot
from playground.analysis.warming import warm_up
from playground.gui.session.document import RunCommand, carry_out
from playground.network.halting import Halt, Interrupted
from playground.settings import InputError

if TYPE_CHECKING:
    from playground.training.run import Run

FRAME = 1 / 60
FLAT_OUT = math.inf
INSTANT_PATIENCE = 0.15
"""An instant run that is over within this time is shown whole. A longer one shows its progress."""
_INSTANT_DETAIL = 12
_TRAINING_SHARE = 0.77
_SNAPSHOT_SECONDS = 0.06
"""Between snapshots of a quick run, only the picture moves: nobody reads numbers any faster."""
_QUICK_WORK = 10**6
_SLOW_PACE = 12
"""Up to this many steps a second, the eye can follow which units dropout removes."""

_log = logging.getLogger(__name__)


class Kernels:
    """Compiles on a daemon thread, because a QThread that is compiling cannot be stopped at closing."""

    ready = Event()
    _thread: Thread | None = None

    @classmethod
    def prepare(cls) -> None:
        if cls._thread is None:
            cls._thread = Thread(target=cls._warm_up, name="compile", daemon=True)
            cls._thread.start()

    @classmethod
    def _warm_up(cls) -> None:
        try:
            warm_up()
        except Exception:  # The first run will meet the same fault, and show it.
            _log.exception("The kernels could not be prepared")
        finally:
            cls.ready.set()


@dataclass(frozen=True)
class PostedSnapshot:
    snapshot: Snapshot
    orders: int
    """How many orders had been carried out when it was taken."""


class Worker(QThread):
    """The window may set `pace`, `instant` and `framing`. All else is changed through jobs."""

    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setStackSize(8 << 20)
        self.playing = False
        self.pace: float | None = None
        """Steps a second. None starts slowly and speeds up."""
        self.instant = False
        self.limit: int | None = None
        """The step at which playing pauses."""
        self.framing = Framing()
        self.mailbox: deque[PostedSnapshot] = deque(maxlen=1)
        self.pictures: deque[Picture] = deque(maxlen=1)
        self._last_snapshot: Snapshot | None = None
        self._published_at = 0.0
        self.current: Run
        self._jobs: deque[Callable[[], object]] = deque()
        self._wake, self._halt = Condition(), Halt()
        self._interruptible = self._closing = self._stale = self._working = self._stepped = False
        self._orders, self._in_job = 0, False
        self._hurried_since: float | None = None
        self._owed = self._last_frame = self._snapshot_cost = 0.0
        self._step_cost, self._last_count = FRAME, 1
        self._rewinding_to: int | None = None

    # Called by the window.

    def submit(self, job: Callable[[], object]) -> None:
        with self._wake:
            self._jobs.append(job)
            if self._interruptible:
                self._halt.set()
            self._wake.notify()

    def close(self) -> None:
        with self._wake:
            self._closing = True
            self._halt.set()
            self._wake.notify()
        self.wait()

    @property
    def has_jobs(self) -> bool:
        return bool(self._jobs) or self._in_job

    @property
    def idle(self) -> bool:
        with self._wake:
            return not (self._jobs or self._working or self.playing or self.mailbox)

    # Jobs.

    def carry_out(self, order: RunCommand) -> None:
        from playground.training.run import Run

        self._orders += 1
        self._rewinding_to, self._last_count = None, 1
        if order.anew:
            self.current = Run(order.change.experiment, detail=WINDOW_DETAIL, halt=self._halt)
            if resume := order.resume:
                resume(self.current)
        else:
            carry_out(order, self.current)
        if self.instant and not order.resume and not len(order.change.values):
            self.retrain()
        elif self.playing:
            self.begin()

    def play(self, limit: int | None = None) -> None:
        self.playing = True
        self.begin(limit)

    def pause(self) -> None:
        self.playing = False

    def begin(self, limit: int | None = None) -> None:
        """Play up to `limit`, or else to `training.steps`; from there on, without end."""
        run = self.current
        self._rewinding_to = self._hurried_since = None
        run.detail = WINDOW_DETAIL
        if run.state.stopped:
            run.restart()
        steps = run.experiment.training.steps
        self.limit = limit if limit is not None else steps if run.number < steps else None
        if perf_counter() - self._last_frame > 1 or not run.number:
            self._owed, self._last_frame = 1.0, perf_counter()

    def retrain(self) -> None:
        """From the start to the last step, flat out."""
        if self.current.number or self.current.log:
            self.current.restart()
        self.current.detail = _INSTANT_DETAIL
        self.limit, self._hurried_since = self.current.experiment.training.steps, perf_counter()
        self.playing = True

    def restart(self) -> None:
        self._rewinding_to = None
        self.current.restart()
        if self.playing:
            self.begin()

    def step(self) -> None:
        self._rewinding_to, self._stepped = None, True
        self.limit, self._hurried_since, self.playing = self.current.number + 1, perf_counter(), True

    def rewind(self, number: int) -> None:
        self._rewinding_to, self.playing = number, False

    # The thread.

    def run(self) -> None:
        Kernels.prepare()
        while not Kernels.ready.wait(0.02):
            if self._closing:
                return
        from playground.analysis.camera import Camera

        self._camera = Camera()
        while self._wait():
            try:
                self._turn()
            except Interrupted:
                pass
            except Exception as error:
                self.playing, self._stale, self._rewinding_to = False, False, None
                if not isinstance(error, InputError):
                    _log.exception("Training failed")
                self.failed.emit(
                    str(error) if isinstance(error, InputError) else f"Training paused: {error!r}"
                )

    def _wait(self) -> bool:
        with self._wake:
            while not (self._jobs or self._closing or self._stale or self._rewinding_to is not None):
                delay = self._delay() if self.playing else None
                if delay is not None and delay <= 0:
                    break
                self._working = False
                self._wake.wait(delay)
            self._working = True
            return not self._closing

    def _turn(self) -> None:
        while self._jobs:
            self._stale, self._stepped, self._last_snapshot = True, False, None
            self._in_job = True
            try:
                self._jobs.popleft()()
            finally:
                self._in_job = False
        if self._rewinding_to is not None:
            self._interruptibly(lambda: self.current.rewind(self._rewinding_to or 0))
            self._rewinding_to = None
        elif self.playing and self._delay() <= 0:
            self._play()
        if self._stale:
            # An instant result is shown roughly at once, and finely unless another change comes first.
            rough = self.instant and self._hurried_since is not None and not self.playing
            self._publish(moving=self.playing or rough or bool(self._jobs))
            self._stale = rough
        if not self.playing:
            self._hurried_since = None

    def _speed(self) -> float:
        if self._hurried_since is not None:
            return FLAT_OUT
        return self.pace or 4 + 0.6 * self.current.number

    def _delay(self) -> float:
        """Seconds until there is a frame's worth to do."""
        speed = self._speed()
        if speed == FLAT_OUT:
            return 0
        return self._last_frame + max(FRAME, (1 - self._owed) / speed) - perf_counter()

    def _play(self) -> None:
        """Train for one frame."""
        run, now, speed = self.current, perf_counter(), self._speed()
        self._owed = (
            FLAT_OUT
            if speed == FLAT_OUT
            else min(self._owed + speed * (now - self._last_frame), 1 + speed / 10)
        )
        self._last_frame, self._stale = now, True
        end = now + max(
            FRAME - self._snapshot_cost, self._snapshot_cost * _TRAINING_SHARE / (1 - _TRAINING_SHARE)
        )
        patient_until = now if self._hurried_since is None else self._hurried_since + INSTANT_PATIENCE
        end = max(end, patient_until)
        # Each return from the kernel may have to wait for the window to finish a paint, so calls are few.
        enough = max(patient_until, (now + end) / 2)
        while self._owed >= 1 and self.playing and now < enough:
            if run.state.stopped or (self.limit is not None and run.number >= self.limit):
                break
            room = math.inf if self.limit is None else self.limit - run.number
            # Growing gently, since the last step's cost may be that of a far smaller network.
            count = int(max(1, min(self._owed, room, (end - now) / self._step_cost, 4 * self._last_count)))
            # A drag sends changes faster than even a quick run ends, so they wait for it.
            quick = now + 2 * self._step_cost < patient_until and run.work < _QUICK_WORK
            self._interruptibly(partial(run.advance, count), not quick)
            self._owed -= count
            self._step_cost, self._last_count, now = (perf_counter() - now) / count, count, perf_counter()
        self._owed = min(self._owed, 1.0)
        if run.state.stopped or (self.limit is not None and run.number >= self.limit):
            self.playing = False

    def _interruptibly(self, work: Callable[[], None], allowed: bool = True) -> None:
        with self._wake:
            self._interruptible = allowed
            if allowed and self._jobs:
                self._halt.set()
        try:
            work()
        finally:
            with self._wake:
                self._interruptible = False
                if not self._closing:
                    self._halt.clear()

    def _publish(self, moving: bool) -> None:
        started = perf_counter()
        framing = replace(self.framing, dropout=self._stepped or self._speed() <= _SLOW_PACE)
        last = self._last_snapshot
        if self.playing and last and started < self._published_at + _SNAPSHOT_SECONDS:
            self.pictures.append(self._camera.picture_like(last, self.current))
        else:
            snapshot = self._camera.take(self.current, framing, moving)
            self.pictures.clear()
            self.mailbox.append(PostedSnapshot(snapshot, self._orders))
            self._last_snapshot, self._published_at = snapshot if snapshot.is_plain else None, started
        self._snapshot_cost += (perf_counter() - started - self._snapshot_cost) / 6
