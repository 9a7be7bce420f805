"""Writes a file whole or not at all, and never over a file that was read.

The exception is `saving`: work, an experiment, a lesson or answers may replace a file of their own kind.
"""

import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from playground.data.files_read import FileKind, read_as
from playground.exchange.file_names import portable
from playground.settings import InputError

_IS_WINDOWS = sys.platform == "win32"
_WAITS = (0.05, 0.1, 0.2, 0.4)
"""The seconds to wait between tries.

OneDrive and virus scanners hold a file for a moment after it has changed.
"""
_KINDS: dict[FileKind, str] = {
    "data": "data",
    "experiment": "an experiment",
    "work": "saved work",
    "lesson": "a lesson",
    "answers": "a hand-in",
    "gradebook": "a gradebook",
}


def check_destination(path: Path, *suffixes: str, saving: FileKind | None = None) -> None:
    """Refuse a name that cannot be written, before a long training is spent on it.

    Call it once the input files have been read, since their names are refused too.
    """
    if path.suffix.lower() not in suffixes:
        *others, last = suffixes
        endings = f"{', '.join(others)} or {last}" if others else last
        raise InputError(f"Cannot write '{path.name}': the name must end in {endings}.")
    if not os.path.isdir(path.parent):
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
    _check_name(path)
    check_unread(path, saving)


def check_unread(path: Path, saving: FileKind | None = None) -> None:
    """Refuse a file that was read, unless it was read only as the kind of file that is being saved."""
    if kinds := [kind for kind in read_as(path) if kind != saving]:
        raise InputError(
            f"Cannot write {path}: it was read as {_KINDS[min(kinds)]}, and would be lost. "
            "Choose another name."
        )


def _check_name(path: Path) -> None:
    """Raise InputError for a name that Windows would take for a device or a hidden part of another file."""
    if _IS_WINDOWS and (allowed := portable(path.name)) != path.name:
        raise InputError(f"Cannot write '{path.name}': Windows does not allow that name. Try '{allowed}'.")


@contextmanager
def replacing(path: Path, saving: FileKind | None = None) -> Iterator[BinaryIO]:
    """A stream that takes the place of `path` once it is complete. Until then an old file is untouched."""
    _check_name(path)
    check_unread(path, saving)
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{secrets.token_hex(6)}.part"
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"Cannot write {path}: it is read-only. Choose another name.")
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        with suppress(OSError):  # A new file has no mode to keep, and a memory stick has no modes.
            shutil.copymode(target, draft)
        if not _replaced(draft, target):
            raise InputError(
                f"Cannot write {path}: it seems to be open in another program. "
                "Close it there, or choose another name."
            )
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _replaced(draft: Path, target: Path) -> bool:
    """Try several times to replace `target` by `draft`, and return whether that worked.

    Windows does not replace a file while any program has it open.
    """
    for wait in (0, *_WAITS):
        time.sleep(wait)
        try:
            os.replace(draft, target)
            return True
        except PermissionError:
            if target.is_dir():
                raise
    return False


def write_text(path: Path, text: str, saving: FileKind | None = None) -> None:
    with replacing(path, saving) as stream:
        stream.write(text.encode(errors="replace"))
