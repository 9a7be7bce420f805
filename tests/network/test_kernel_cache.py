"""Whatever is in the cache's folder, a kernel gives its result."""

import errno
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from playground.network.kernels.compiling import EntryPoint, cache_folder


def third(values):
    return values[0] / values[1]


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYGROUND_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def compiles(dtype=np.float64):
    """Run the kernel as a new launch does, and say whether it had to be compiled."""
    entry = EntryPoint(third)
    assert entry(np.array([1, 3], dtype)) == dtype(1) / dtype(3)
    return bool(entry.dispatcher.stats.cache_misses)


def test_each_precision_is_compiled_once():
    assert EntryPoint(third).awaits_cache()
    assert [compiles(dtype) for dtype in (np.float32, np.float64) * 2] == [True, True, False, False]
    assert not EntryPoint(third).awaits_cache()


DAMAGES = {
    "emptied": lambda content: b"",
    "cut short": lambda content: content[: len(content) // 2],
    "overwritten": lambda content: np.random.default_rng(0).bytes(len(content)),
    "a block of zeros": lambda content: content[:300] + bytes(512) + content[812:],
    "one bit": lambda content: content[:400] + bytes([content[400] ^ 1]) + content[401:],
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_file_is_compiled_again_and_replaced(damage):
    compiles()
    (path,) = cache_folder().iterdir()
    path.write_bytes(DAMAGES[damage](path.read_bytes()))
    assert [compiles(), compiles()] == [True, False]


def test_a_sound_file_that_numba_cannot_load_is_reported(monkeypatch):
    compiles()
    monkeypatch.delattr("numba.core.compiler.CompileResult._rebuild")
    with pytest.warns(UserWarning, match="'third' could not be loaded.*_rebuild"):
        assert compiles()


def test_a_folder_that_cannot_be_made_means_compiling_at_each_launch(root):
    root.write_bytes(b"a file, where a folder should be")
    assert not EntryPoint(third).awaits_cache()
    assert [compiles(), compiles()] == [True, True]


def test_a_full_disk_leaves_no_draft(monkeypatch):
    def fill(path, content):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill)
    assert compiles()
    assert not list(cache_folder().iterdir())


def test_a_folder_that_is_deleted_after_the_launch_is_made_again(root):
    entry = EntryPoint(third)
    assert entry.awaits_cache()
    shutil.rmtree(root)
    assert entry(np.array([1.0, 2.0])) == 0.5
    assert not compiles()


def test_threads_that_ask_at_once_compile_once():
    entry = EntryPoint(third)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(entry, [np.array([1.0, 2.0])] * 4)) == [0.5] * 4
    assert sum(entry.dispatcher.stats.cache_misses.values()) == 1
