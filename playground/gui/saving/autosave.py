"""Keeps the work without being asked.

Each running instance writes to a folder of its own under `open`, beside a lock. A folder whose lock is free
was left by a crash. Work that is closed, by quitting or by opening other work, goes under `closed`.
"""

import os
import secrets
import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import monotonic, time_ns

from PySide6.QtCore import QLockFile, QObject, QTimer

from playground.exchange.saved import SUFFIX, save_work
from playground.exchange.work import Work
from playground.gui.saving.open_file import Mark, OpenFile
from playground.settings import InputError

INTERVAL = 3000
"""Milliseconds."""
MOST_CLOSED = 10
_REST = 20
"""Work that takes long to write is written more seldom: after a rest this many times as long."""


class Autosave(QObject):
    def __init__(self, open_file: OpenFile, folder: Path) -> None:
        super().__init__(open_file)
        self._open_file, self._open, self._closed = open_file, folder / "open", folder / "closed"
        self._own = self._open / secrets.token_hex(8)
        self._locks: dict[Path, QLockFile] = {}
        self._written: Mark | None = None
        self._not_before = 0.0
        self._complained = False
        self.crashed = self._claim_crashed()
        """The newest work that a crash left. Any others are offered at later launches."""
        self._timer = QTimer(self, interval=INTERVAL)
        self._timer.timeout.connect(self.save)
        self._timer.start()
        open_file.leaving.connect(self._shelve_if_modified)

    def kept(self) -> list[Path]:
        """The work that can be reopened, newest first."""
        return [
            path
            for path in _works(self._open.parent, "*/*")
            if path == self.crashed or self._closed in path.parents
        ]

    def save(self) -> None:
        open_file = self._open_file
        mark = open_file.mark if open_file.modified else None
        if mark != self._written and monotonic() >= self._not_before:
            self._written, self._not_before = mark, float("inf")
            open_file.write(partial(self._write_own, open_file.home.name if mark else None))

    def save_now(self) -> None:
        self._not_before = 0.0
        self.save()

    def close(self) -> None:
        """Call it before the keeper finishes, and `release` after."""
        self._timer.stop()
        open_file = self._open_file
        # A window that was opened and shut again must not displace the last real work.
        if open_file.modified or open_file.home.path:
            open_file.write(partial(self._shelve, open_file.home.name, last=True))
        else:
            open_file.write(partial(self._write_own, None))

    def release(self) -> None:
        """Work from a crash is offered once, and from then on is among the closed."""
        if self.crashed:
            with suppress(OSError):
                self._closed.mkdir(exist_ok=True)
                os.replace(self.crashed.parent, self._closed / self.crashed.parent.name)
        for lock in self._locks.values():
            lock.unlock()

    def _lock(self, folder: Path) -> bool:
        if folder not in self._locks:
            lock = QLockFile(f"{folder}.lock")
            lock.setStaleLockTime(0)  # Only the end of its process frees a lock, and not its age.
            if lock.tryLock(0):
                self._locks[folder] = lock
        return folder in self._locks

    def _claim_crashed(self) -> Path | None:
        with suppress(OSError):
            self._open.mkdir(parents=True, exist_ok=True)
        self._lock(self._own)
        for lock in self._open.glob("*.lock"):
            folder = lock.with_suffix("")
            if folder != self._own and not any(folder.glob(f"*{SUFFIX}")) and self._lock(folder):
                shutil.rmtree(folder, ignore_errors=True)
                self._locks.pop(folder).unlock()
        return next((path for path in _works(self._open) if self._lock(path.parent)), None)

    def _shelve_if_modified(self) -> None:
        if self._open_file.modified:
            self._open_file.write(partial(self._shelve, self._open_file.home.name))

    # On the saving thread.

    def _write_own(self, name: str | None, work: Work) -> None:
        """With no name, the work is as the user last saved or opened it, and needs no copy."""
        started = monotonic()
        try:
            kept = self._write(self._own, name, work) if name else None
            for path in self._own.glob("*"):
                if path != kept:
                    path.unlink()
            if kept is None:
                shutil.rmtree(self._own, ignore_errors=True)
        except (OSError, InputError) as error:
            self._written = None
            if not self._complained:
                self._complained = True
                raise InputError(f"Autosave is not working, so save your work yourself. {error}") from None
        finally:
            self._not_before = monotonic() + _REST * (monotonic() - started)

    def _shelve(self, name: str, work: Work, last: bool = False) -> None:
        # If it fails at quitting, the periodic copy stays, and is offered as after a crash.
        with suppress(OSError, InputError):
            self._write(self._closed / str(time_ns()), name, work)
            if last:
                shutil.rmtree(self._own, ignore_errors=True)
            for path in _works(self._closed)[MOST_CLOSED:]:
                shutil.rmtree(path.parent)

    def _write(self, folder: Path, name: str, work: Work) -> Path:
        folder.mkdir(parents=True, exist_ok=True)
        save_work(work, path := folder / (name[:60] + SUFFIX))
        return path


def _works(folder: Path, within: str = "*") -> list[Path]:
    return newest_first(folder, f"{within}/*{SUFFIX}")


def newest_first(folder: Path, pattern: str) -> list[Path]:
    times = {}
    with suppress(OSError):  # Another instance may be tidying up.
        for path in folder.glob(pattern):
            times[path] = path.stat().st_mtime_ns
    return sorted(times, key=times.__getitem__, reverse=True)
