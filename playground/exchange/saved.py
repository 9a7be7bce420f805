"""Saved work, which is a zip that needs nothing beside it; and the experiment alone, as TOML."""

import os
import zipfile
from dataclasses import replace
from itertools import count
from pathlib import Path

from playground.data.file_copy import FileCopy
from playground.data.files_read import note_read
from playground.data.source import Progress
from playground.data.sources.imported import Imported
from playground.exchange.formats.archive import FAULTS, Archive, write_archive
from playground.exchange.formats.format1 import work as format1
from playground.exchange.formats.format2 import work as format2
from playground.exchange.work import Work
from playground.exchange.writing import replacing, write_text
from playground.experiment import experiment_text, with_source
from playground.settings import InputError

SUFFIX = ".playground"
FORMAT = 2
_READERS = {1: format1.read, 2: format2.read}


def save_work(work: Work, path: Path) -> str:
    """Returns the file's digest."""
    return write_archive(path, format2.members_of(work), FORMAT)


def digest_of(path: Path) -> str | None:
    """What tells saved work from any other. It is empty for a file that is none, and None for no file."""
    try:
        with zipfile.ZipFile(path) as zipped:
            return Archive(zipped).digest
    except FAULTS:
        return "" if os.path.isfile(path) else None


def read_work(path: Path, progress: Progress | None = None) -> Work:
    note_read(path, "work")
    try:
        stream = path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    try:
        with stream, zipfile.ZipFile(stream) as zipped:
            archive = Archive(zipped)
            if (version := archive.manifest["format"]) > FORMAT:
                raise InputError(
                    f"This is format {version}, from a newer Network Playground. "
                    "Update the program to open it."
                )
            return replace(_READERS[version](archive, progress), digest=archive.digest)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    except FAULTS:
        raise InputError(
            f"{path.name} is damaged, or is not saved work from Network Playground. Try another copy of it."
        ) from None


def read_trained(path: Path) -> Work:
    work = read_work(path) if path.suffix.lower() == SUFFIX else None
    if work is None or work.record is None:
        raise InputError(
            f"{path.name} holds no trained network. Make one with `playground train FILE --save OUT{SUFFIX}`."
        )
    return work


def save_experiment(work: Work, path: Path) -> list[Path]:
    """Paths are written relative to the file. Data that the disk lacks are put beside it, and listed."""
    folder, relative, copies = Path(os.path.abspath(path.parent)), {}, []
    source = work.experiment.data.source.holding()
    if isinstance(source, Imported):
        source = source.with_columns()
    for key, copy in zip(source.paths, source.held.files, strict=True):
        file = Path(os.path.expanduser(copy.path))
        if not _holds(file, copy):
            copies.append(file := _put_beside(folder / copy.name, copy))
        # On Windows no relative path leads to another drive.
        same_drive = Path(os.path.abspath(file)).drive == folder.drive
        relative[f"data.source.{key}"] = Path(
            os.path.relpath(file, folder) if same_drive else file
        ).as_posix()
    write_text(path, experiment_text(with_source(work.experiment, source).edit_all(relative)), "experiment")
    return copies


def _holds(path: Path, copy: FileCopy) -> bool:
    try:
        return os.path.isfile(path) and FileCopy.read(str(path)).digest == copy.digest
    except InputError:
        return False


def _put_beside(wanted: Path, copy: FileCopy) -> Path:
    """Under the first name that would overwrite nothing else."""
    names = (wanted.with_stem(f"{wanted.stem} {n}") if n > 1 else wanted for n in count(1))
    path = next(name for name in names if not name.exists() or _holds(name, copy))
    if not path.exists():
        with replacing(path) as stream:
            stream.write(copy.content)
    return path
