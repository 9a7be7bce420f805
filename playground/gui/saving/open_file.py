"""Which file the work belongs to and whether it has changed since; and saving it, off the window's thread."""

from __future__ import annotations

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Qt, Signal

from playground.exchange.saved import save_work
from playground.exchange.work import Work
from playground.experiment import Experiment
from playground.gui.session.document import RunCommand
from playground.gui.session.player import Player
from playground.gui.session.worker import Kernels
from playground.settings import InputError

if TYPE_CHECKING:
    from playground.training.run import Record, Run

UNTITLED = "Untitled"
_LAST_WAIT = 20
"""Seconds that closing waits for the training thread to hand over the run."""

_log = logging.getLogger(__name__)


class Mark(NamedTuple):
    """Enough to tell one moment of the work from another. The numbers come first, being quick to compare."""

    number: int
    edits: int
    experiment: Experiment

    @classmethod
    def of(cls, work: Work) -> Mark:
        record = work.record
        return (
            cls(record.state.number, record.state.edits, work.experiment)
            if record
            else cls(0, 0, work.experiment)
        )


@dataclass
class SaveLocation:
    name: str
    path: Path | None
    """Where Save writes."""
    saved: Mark | None
    """The work as it was opened or last saved. None if it is kept nowhere that the user chose."""


class OpenFile(QObject):
    changed = Signal()
    """`home` or `modified` may have changed."""
    leaving = Signal()
    """The work is about to be replaced by other work."""
    opened = Signal()
    """Other work has taken its place."""
    used = Signal(str)
    """The path of a file that was opened or saved."""
    _written = Signal(object)

    def __init__(self, player: Player, parent: QObject) -> None:
        super().__init__(parent)
        self._player, self._document = player, player.document
        self.home = SaveLocation(UNTITLED, None, Mark(0, 0, self._document.experiment))
        self._record: Record | None = None
        """What was opened, for as long as there is no run to ask."""
        self._homes: WeakKeyDictionary[RunCommand, SaveLocation] = WeakKeyDictionary()
        self._arriving: tuple[SaveLocation, Callable[[Run], None]] | None = None
        # One thread, so that files are written in the order asked for; and unlike an errand it drops none.
        self._scribe = ThreadPoolExecutor(1, "saving")
        self.finished = False
        self._written.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._document.ordered.connect(self._follow_order)
        self._document.changed.connect(self.changed)
        player.shown.connect(self.changed)

    @property
    def mark(self) -> Mark:
        if snapshot := self._player.snapshot:
            return Mark(snapshot.number, snapshot.state.edits, self._document.experiment)
        return Mark.of(self._without_run())

    @property
    def modified(self) -> bool:
        return self.mark != self.home.saved

    def adopt(self, work: Work, name: str = UNTITLED, path: Path | None = None) -> None:
        """Take up the work that the window was made for."""
        self.home, self._record = SaveLocation(name, path, Mark.of(work)), work.record
        self._player.with_run(work.resume)
        self.changed.emit()

    def open(self, work: Work, home: SaveLocation) -> bool:
        """Undo brings back the work that was there, with its run and its name."""
        self.leaving.emit()
        self._player.pause()
        left: list[Work] = []
        self._player.with_run(lambda run: left.append(Work.of(run)))
        self._arriving = (home, lambda run: left[0].resume(run) if left else None)
        opened = self._document.open(
            work.experiment, f"Open {home.name}", work.resume if work.record else None
        )
        self._arriving = None
        if opened:
            self._record = work.record
            self.opened.emit()
        return opened

    def suggest_name(self, name: str) -> None:
        """Work that has a file keeps that file's name."""
        if self.home.path is None:
            self.home.name = name
            self.changed.emit()

    def save(self, path: Path, then: Callable[[], object]) -> None:
        home = self.home

        def saved(mark: Mark) -> None:
            home.name, home.path, home.saved = path.stem, path, mark
            self.used.emit(str(path))
            self.changed.emit()
            then()

        def job(work: Work) -> Mark:
            save_work(work, path)
            return Mark.of(work)

        self.write(job, saved)

    def write(self, job: Callable[[Work], Any], then: Callable[[Any], object] | None = None) -> None:
        """Give the work as it is now to `job` on the saving thread. `then` gets its result on this one."""
        if self.finished:
            return
        if Kernels.ready.is_set():
            self._player.with_run(lambda run: self._scribe.submit(self._write, job, Work.of(run), then))
        else:
            self._scribe.submit(self._write, job, self._without_run(), then)

    def finish(self) -> None:
        """Wait for all that is being written. The training thread must still be there."""
        if self.finished:
            return
        self.finished = True
        if Kernels.ready.is_set():
            reached = Event()
            self._player.with_run(lambda run: reached.set())
            reached.wait(_LAST_WAIT)
        self._scribe.shutdown()

    def _without_run(self) -> Work:
        return Work(self._document.experiment, self._document.dataset, self._record)

    def _write(self, job: Callable[[Work], Any], work: Work, then: Callable[[Any], object] | None) -> None:
        try:
            result = job(work)
        except InputError as error:
            self._written.emit(partial(self._document.refuse, str(error)))
        except Exception as error:
            _log.exception("Saving failed")
            self._written.emit(partial(self._document.refuse, f"The work could not be saved: {error!r}"))
        else:
            if then:
                self._written.emit(partial(then, result))

    def _deliver(self, call: Callable[[], object]) -> None:
        call()

    def _follow_order(self, order: RunCommand) -> None:
        """The name goes with the work, or Save after an undo would write other work over a file."""
        if not order.anew:
            return
        if order not in self._homes and order.opposite:
            self._homes[order.opposite] = self.home
            self._homes[order] = SaveLocation(UNTITLED, None, Mark(0, 0, order.change.experiment))
            if self._arriving:
                self._homes[order], order.opposite.resume = self._arriving
        self.home, self._record = self._homes[order], None
