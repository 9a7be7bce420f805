"""How kernels are compiled, and where the result is kept."""

import hashlib
import os
import pickle
import sys
import uuid
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult
from numba.core.serialize import dumps
from numba.extending import register_jitable
from platformdirs import user_cache_path

from playground.network.kernels import is_compiling

# No reference counting and no checks for division by zero. No `fastmath`: it would hide divergence.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class _Part(JITCodeLibrary):
    """Code that is only linked into an entry point, and optimised and made into machine code there.

    numba would do both for each function, and again in each of its callers, which doubles the wait.
    """

    codegen = SimpleNamespace(set_env=lambda *_: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0


class _PartCompiler(Compiler):
    def __init__(self, typing: Any, target: Any, _: Any, *rest: Any) -> None:
        super().__init__(typing, target, _Part(target.codegen(), "part"), *rest)


_PART = {"no_cpython_wrapper": True, "pipeline_class": _PartCompiler, **_OPTIONS}

kernel = register_jitable(**_PART)
"""Marks a function that other kernels call."""

inlined = register_jitable(forceinline=True, **_PART)
"""Marks a function that is compiled into its callers."""


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def cache_folder() -> Path:
    """A folder named after all kernel sources and the compiler, so that no stale code is ever found."""
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    compiler = f"{numba.__version__} {sys.implementation.cache_tag}".encode()
    root = os.environ.get("PLAYGROUND_CACHE") or user_cache_path("network-playground", appauthor=False)
    return Path(root) / f"kernels-{_digest(sources + compiler)}"


class _Cache(NullCache):
    """One file for each signature and processor, which starts with a checksum of the rest.

    numba's own cache runs damaged machine code, misses changes to a callee in another file, and has
    an index that two processes can leave pointing at the wrong signature.
    """

    def __init__(self, name: str) -> None:
        self._name, self._folder = name, cache_folder()

    def is_waiting(self, forms: int) -> bool:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            return (
                os.access(self._folder, os.W_OK)
                and len([*self._folder.glob(f"{self._name}-*.kernel")]) < forms
            )
        except OSError:
            return False

    def _path(self, signature: Any, codegen: Any) -> Path:
        key = f"{signature} {codegen.magic_tuple()}".encode()
        return self._folder / f"{self._name}-{_digest(key)}.kernel"

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba's own cache refreshes the context first, which imports all that only compiling needs.
        if (compiled := self._load(signature, context)) is None:
            is_compiling.set()
        return compiled

    def _load(self, signature: Any, context: Any) -> Any:
        try:
            checksum, _, code = self._path(signature, context.codegen()).read_bytes().partition(b"\n")
        except OSError:
            return None
        if checksum != _digest(code).encode():
            return None
        try:
            return CompileResult._rebuild(context, *pickle.loads(code))
        except Exception as error:  # The file is sound, so the fault is here, and slows every launch.
            warnings.warn(f"The compiled kernel '{self._name}' could not be loaded: {error!r}", stacklevel=1)
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        is_compiling.clear()
        if compiled.library.has_dynamic_globals:  # Addresses hold only in this process.
            return
        code, draft = dumps(compiled._reduce()), self._folder / f"{uuid.uuid4().hex}.draft"
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(_digest(code).encode() + b"\n" + code)
            draft.replace(self._path(signature, compiled.codegen))
        except OSError:  # The next launch compiles again.
            with suppress(OSError):
                draft.unlink()


class EntryPoint:
    """A kernel that Python calls. It releases the GIL and is compiled once for each kind of arguments."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
        self._cache = self.dispatcher._cache = _Cache(function.__name__)

    def awaits_cache(self, forms: int = 1) -> bool:
        """Whether there is a cache, and it does not yet hold this kernel for so many kinds of arguments."""
        return self._cache.is_waiting(forms)

    def __call__(self, *arguments: Any) -> Any:
        return self.dispatcher(*arguments)
