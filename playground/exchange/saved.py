"""Saved work, which is a zip that needs nothing beside it; and the experiment alone, as TOML.

work.json          the format, the folders that hold runs, and a digest of every other member
experiment.toml    with every default written out
data/…             the data file and the test file, byte for byte
run/               one run: record.json and numbers.bin
"""

from __future__ import annotations

import json
import lzma
import os
import zipfile
import zlib
from collections.abc import Iterator
from hashlib import sha256
from itertools import count
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from playground.data.dataset import load_dataset
from playground.data.scaling import input_keys
from playground.data.source import MOST_BYTES, Progress
from playground.data.tables.files import hold
from playground.exchange.work import Work
from playground.exchange.writing import replacing, write_text
from playground.experiment import FILE_SETTINGS, Experiment, experiment_text, parse_experiment, with_paths
from playground.settings import InputError
from playground.training.problem import Problem

if TYPE_CHECKING:
    from playground.training.run import Record

SUFFIX = ".playground"
FORMAT = 1
MOST_UNPACKED_BYTES = 1_000_000_000

_MANIFEST, _EXPERIMENT, _RUN = "work.json", "experiment.toml", "run"
_FAULTS = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError),
    *(ValueError, TypeError, LookupError, AttributeError, OverflowError),
)
"""What reading bytes that are not as they were written can raise."""


def save_work(work: Work, path: Path) -> None:
    members: dict[str, bytes] = {}
    inside = {}
    for key, name, content in _data_files(work):
        place = inside[f"data.source.{key}"] = f"data/{'test/' if key == 'test_path' else ''}{name}"
        members[place] = content
    members[_EXPERIMENT] = experiment_text(work.experiment.edit_all(inside)).encode(errors="replace")
    if record := work.continued:
        members |= _run_members(_RUN, record, work.experiment)
    digests = {name: sha256(content).hexdigest() for name, content in members.items()}
    manifest = {"format": FORMAT, "runs": [_RUN] if record else [], "sha256": digests}
    members[_MANIFEST] = json.dumps(manifest, indent=2).encode()
    if excess := _excess({name: len(content) for name, content in members.items()}):
        raise InputError(f"Cannot write {path.name}: it would hold {excess}.")
    with (
        replacing(path) as stream,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name, content in members.items():
            archive.writestr(name, content)


def read_work(path: Path, progress: Progress | None = None) -> Work:
    try:
        stream = path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    try:
        with stream, zipfile.ZipFile(stream) as archive:
            return _read(archive, progress)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    except _FAULTS:
        raise InputError(
            f"{path.name} is damaged, or is not saved work from Network Playground. Try another copy of it."
        ) from None


def save_experiment(work: Work, path: Path) -> list[Path]:
    """Paths are written relative to the file. Data that are not on the disk are put beside it, and listed."""
    folder, relative, copies = Path(os.path.abspath(path.parent)), {}, []
    for key, name, content in _data_files(work):
        file = os.path.expanduser(work.experiment.get(f"data.source.{key}"))
        if not os.path.isfile(file):
            copies.append(file := _put_beside(folder / name, content))
        # On Windows no relative path leads to another drive.
        same_drive = Path(os.path.abspath(file)).drive == folder.drive
        relative[f"data.source.{key}"] = Path(
            os.path.relpath(file, folder) if same_drive else file
        ).as_posix()
    write_text(path, experiment_text(work.experiment.edit_all(relative)))
    return copies


def _data_files(work: Work) -> Iterator[tuple[str, str, bytes]]:
    """Each one's setting, name and content. Other data start a new run, so a run's whole log shares these."""
    for key, content in zip(FILE_SETTINGS, work.dataset.originals, strict=False):
        if path := getattr(work.experiment.data.source, key, None):
            yield key, Path(path).name.replace("\\", "_").encode(errors="replace").decode(), content


def _put_beside(wanted: Path, content: bytes) -> Path:
    """Under the first name that would overwrite nothing else."""
    names = (wanted.with_stem(f"{wanted.stem} {n}") if n > 1 else wanted for n in count(1))
    path = next(
        name for name in names if not name.exists() or (name.is_file() and name.read_bytes() == content)
    )
    with replacing(path) as stream:
        stream.write(content)
    return path


def _excess(sizes: dict[str, int]) -> str | None:
    if sum(sizes.values()) > MOST_UNPACKED_BYTES:
        return f"more than {MOST_UNPACKED_BYTES // 10**6:,} MB unpacked, which is the limit"
    if any(size > MOST_BYTES for name, size in sizes.items() if not name.endswith(".bin")):
        return f"data or settings of more than {MOST_BYTES // 10**6} MB, which is the limit"
    return None


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as stream:
        # Without a size, a member that understates its own would be unpacked whole before it is cut short.
        return stream.read(archive.getinfo(name).file_size + 1)


def _read(archive: zipfile.ZipFile, progress: Progress | None) -> Work:
    if excess := _excess({member.filename: member.file_size for member in archive.infolist()}):
        raise InputError(f"It holds {excess}.")
    manifest = json.loads(_member(archive, _MANIFEST))
    if manifest["format"] > FORMAT:
        raise InputError(
            f"This is format {manifest['format']}, from a newer Network Playground. "
            "Update the program to open it."
        )
    # A run means nothing beside other settings or data than it was made with.
    for name, digest in manifest["sha256"].items() if manifest["runs"] else ():
        if sha256(_member(archive, name)).hexdigest() != digest:
            raise InputError(
                f"Its {name} was altered after it was saved. To use the settings and data without the "
                f"trained weights, unzip it and open {_EXPERIMENT}."
            )
    experiment = with_paths(
        parse_experiment(_member(archive, _EXPERIMENT).decode()),
        lambda name: hold(PurePosixPath(name).name, _member(archive, name)),
    )
    dataset = load_dataset(experiment.data, experiment.seed, progress)
    runs = manifest["runs"]
    return Work(experiment, dataset, _read_run(archive, runs[0], experiment) if runs else None)


def _run_members(folder: str, record: Record, experiment: Experiment) -> dict[str, bytes]:
    from playground.exchange.records import pack  # It imports numba, which work with no run can do without.

    entries, numbers = pack(record, experiment)
    return {f"{folder}/record.json": entries, f"{folder}/numbers.bin": numbers}


def _read_run(archive: zipfile.ZipFile, folder: str, experiment: Experiment) -> Record:
    from playground.exchange.records import unpack

    record = unpack(
        _member(archive, f"{folder}/record.json"), _member(archive, f"{folder}/numbers.bin"), experiment
    )
    for state in (record.checkpoints[0], record.state):
        problem = Problem.of(state.experiment)
        graph, keys = problem.graph, input_keys(state.experiment.data, problem.dataset)
        found = (state.parameters.shape, state.step.weights.shape, state.scaling.features)
        if found != ((graph.parameters,), graph.free.shape, keys):
            raise InputError("Its weights do not fit its network, so it was altered after it was saved.")
    return record
