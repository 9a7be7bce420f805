"""Keeps the lesson that is being written, without being asked."""

import secrets
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from playground.exchange.writing import write_text
from playground.gui.saving.autosave import INTERVAL
from playground.gui.saving.shelf import MOST_NEWEST, newest_first
from playground.gui.teaching.editor.author import Author
from playground.lessons.files import SUFFIX, lesson_text
from playground.settings import InputError


class Drafts(QObject):
    """Each running instance has one file."""

    def __init__(self, author: Author, folder: Path) -> None:
        super().__init__(author)
        self._author, self._folder = author, folder
        self._own = folder / f"{secrets.token_hex(8)}{SUFFIX}"
        self._timer = QTimer(self, interval=INTERVAL, singleShot=True)
        self._timer.timeout.connect(self._write)
        author.edited.connect(self._timer.start)

    def kept(self) -> list[Path]:
        """Those of other launches, newest first."""
        return [path for path in newest_first(self._folder, f"*{SUFFIX}") if path != self._own]

    def close(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            self._write()

    def _write(self) -> None:
        # A text that is half typed may not be a lesson yet, and then the last whole one stays.
        with suppress(OSError, InputError):
            self._folder.mkdir(parents=True, exist_ok=True)
            write_text(self._own, lesson_text(self._author.lesson()))
            for path in self.kept()[MOST_NEWEST:]:
                path.unlink()
