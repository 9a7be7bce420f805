"""The folder that one running instance writes to. One whose lock is free was left by a crash."""

import os
import secrets
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile

from playground.gui.saving.shelf import newest_first

_ABANDONED = 5 * 60_000
"""Milliseconds after which an untouched lock is stale, even if it names a process on another computer."""


class OwnFolder:
    def __init__(self, within: Path) -> None:
        with suppress(OSError):
            within.mkdir(parents=True, exist_ok=True)
        self.path = within / secrets.token_hex(8)
        self._lock = _lock(self.path)

    def renew(self) -> bool:
        """Touch the lock, since another computer sees only its age. False if it had been taken meanwhile."""
        try:
            os.utime(_lock_file(self.path))
        except FileNotFoundError:  # It may have been taken for stale while this computer slept.
            lost = self._lock
            if lost:
                lost.unlock()
            self._lock = _lock(self.path)
            return lost is None
        except OSError:
            pass  # Writing to the folder fails too, and that is reported.
        return True

    def recover(self, pattern: str, move: Callable[[Path], Path]) -> list[Path]:
        """Move the files that crashes left in other instances' folders. Returns where they went."""
        found = []
        for folder in {path.with_suffix("") for path in newest_first(self.path.parent, "*")} - {self.path}:
            if lock := _lock(folder):
                with suppress(OSError):
                    for path in newest_first(folder, pattern):
                        found.append(move(path))
                    shutil.rmtree(folder)
                lock.unlock()
        return found

    def release(self) -> None:
        with suppress(OSError):
            self.path.rmdir()
        if self._lock:
            self._lock.unlock()


def _lock_file(folder: Path) -> Path:
    return folder.with_suffix(".lock")


def _lock(folder: Path) -> QLockFile | None:
    """The folder's lock, unless a running instance has it.

    Qt removes a lock only if the operating system says that no process holds the file, however old it is.
    """
    lock = QLockFile(str(_lock_file(folder)))
    lock.setStaleLockTime(_ABANDONED)
    with suppress(OSError):
        # A power cut or a full disk leaves it empty. So is a new lock, but that has no folder yet.
        if folder.exists() and not _lock_file(folder).stat().st_size:
            lock.removeStaleLockFile()
    return lock if lock.tryLock(0) else None
