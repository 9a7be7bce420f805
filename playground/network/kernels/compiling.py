"""How kernels are compiled, and where the result is kept."""

import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from threading import Lock
from typing import Any

import numba
from numba.extending import register_jitable
from platformdirs import user_cache_path

# No reference counting and no checks for division by zero. No `fastmath`: it would hide divergence.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

kernel = register_jitable(no_cpython_wrapper=True, **_OPTIONS)
"""Marks a function that other kernels call."""

inlined = register_jitable(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)
"""Marks a function that is compiled into its callers."""


def cache_folder() -> Path:
    """A folder named after all kernel sources, as numba misses changes to a callee in another file."""
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    root = os.environ.get("PLAYGROUND_CACHE") or user_cache_path("network-playground", appauthor=False)
    return Path(root) / f"kernels-{hashlib.sha256(sources).hexdigest()[:16]}"


class Entry:
    """A kernel that Python calls. It releases the GIL and is compiled once for each precision."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._compile = lambda cache: numba.njit(nogil=True, cache=cache, **_OPTIONS)(function)
        self._lock = Lock()
        self._ready: set[Any] = set()
        self._folder = cache_folder()
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(self._folder)
        try:
            self.dispatcher = self._compile(True)
        except RuntimeError:  # There is no folder to write to.
            self.dispatcher = self._compile(False)
        finally:
            numba.config.CACHE_DIR = users_folder

    @property
    def awaits_cache(self) -> bool:
        """Whether there is a cache, and it does not hold this kernel yet."""
        folder = self.dispatcher.stats.cache_path
        return bool(folder) and not any(Path(folder).glob(f"*.{self.dispatcher.__name__}-*.nbc"))

    def __call__(self, machine: Any, *arguments: Any) -> Any:
        if machine.weights.dtype not in self._ready:
            with self._lock:
                self._load(tuple(map(numba.typeof, (machine, *arguments))))
                self._ready.add(machine.weights.dtype)
        return self.dispatcher(machine, *arguments)

    def _load(self, signature: tuple[Any, ...]) -> None:
        try:
            self.dispatcher.compile(signature)
        except Exception:  # A damaged cache or a full disk can raise anything; a true fault comes again.
            shutil.rmtree(self._folder, ignore_errors=True)
            self.dispatcher = self._compile(False)
            self.dispatcher.compile(signature)
