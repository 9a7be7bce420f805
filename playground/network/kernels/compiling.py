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
from typing import Any, NamedTuple

import numba
from numba.core.caching import NullCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult
from numba.core.registry import cpu_target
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


class Processor(NamedTuple):
    """What machine code is made for, in LLVM's words."""

    architecture: str
    name: str
    features: str
    """The processor's features, such as "+avx2,+fma,-avx512f"."""

    @classmethod
    def at_hand(cls) -> "Processor":
        """LLVM counts a feature only if the operating system has enabled it too."""
        triple, name, features = cpu_target.target_context.codegen().magic_tuple()
        return cls(triple.partition("-")[0], name, features)

    def can_run(self, other: "Processor") -> bool:
        """Whether this processor has every instruction that code for `other` may hold."""
        needed = {feature for feature in other.features.split(",") if feature.startswith("+")}
        return self.architecture == other.architecture and needed <= set(self.features.split(","))


# All that these levels of the x86-64 standard include, since LLVM takes the level's name as leave to use it.
_V3 = (
    "+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,"
    "+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+xsave"
)
_V4 = f"{_V3},+avx512bw,+avx512cd,+avx512dq,+avx512f,+avx512vl"

COMMON_PROCESSORS = (
    Processor("x86_64", "x86-64-v4", _V4),
    Processor("x86_64", "x86-64-v3", _V3),
    Processor("aarch64", "generic", ""),  # Every 64-bit ARM has vectors and fused multiply-add.
    Processor("arm64", "apple-m1", ""),  # Only Apple calls it arm64, and the M1 is its oldest Mac.
)
"""The processors that a bundle has kernels for, fastest first."""

SHIPPED = Path(__file__).parent / "shipped"
"""A bundle's kernels, laid out as a cache. Other installations have no such folder."""


class _Cache(NullCache):
    """A cache with one file for each signature and processor, which starts with a checksum of the rest.

    numba's own cache runs damaged machine code, misses changes to a callee in another file, and has
    an index that two processes can leave pointing at the wrong signature.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self._folder = cache_folder()
        here = Processor.at_hand()
        self._own = self._folder / self._stem(here)
        suitable = next(filter(here.can_run, COMMON_PROCESSORS), None)
        shipped = [SHIPPED / self._folder.name / self._stem(suitable)] if suitable else []
        # Shipped code comes first, so that a result does not depend on what the user's cache holds.
        self._places = [*shipped, self._own]
        """The paths of this kernel's files, up to the part that names the signature."""

    def _stem(self, processor: Processor) -> str:
        return f"{self._name}-{_digest(' '.join([sys.platform, *processor]).encode())}"

    @staticmethod
    def _path(place: Path, signature: Any) -> Path:
        return place.with_name(f"{place.name}-{_digest(str(signature).encode())}.kernel")

    def is_waiting(self, forms: int) -> bool:
        try:
            files = (file for place in self._places for file in place.parent.glob(f"{place.name}-*.kernel"))
            if len({file.stem.rpartition("-")[2] for file in files}) >= forms:
                return False
            self._folder.mkdir(parents=True, exist_ok=True)
            return os.access(self._folder, os.W_OK)
        except OSError:
            return False

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba's own cache refreshes the context first, which imports all that only compiling needs.
        for place in self._places:
            if (compiled := self._load(self._path(place, signature), context)) is not None:
                return compiled
        is_compiling.set()
        return None

    def _load(self, path: Path, context: Any) -> Any:
        try:
            checksum, _, code = path.read_bytes().partition(b"\n")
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
            draft.replace(self._path(self._own, signature))
        except OSError:  # The next launch compiles again.
            with suppress(OSError):
                draft.unlink()


class EntryPoint:
    """A kernel that Python calls. It releases the GIL and is compiled once for each kind of arguments."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
        self._cache = self.dispatcher._cache = _Cache(function.__name__)

    def awaits_cache(self, forms: int = 1) -> bool:
        """Whether fewer than `forms` kinds of arguments are shipped or cached, and the cache is writable."""
        return self._cache.is_waiting(forms)

    def __call__(self, *arguments: Any) -> Any:
        return self.dispatcher(*arguments)
