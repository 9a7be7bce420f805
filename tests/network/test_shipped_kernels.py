"""A bundle's kernels are used wherever they can run, and nowhere else."""

import importlib.util
import shutil
from pathlib import Path

import numpy as np
import pytest
from llvmlite import binding

from playground.network.kernels import compiling
from playground.network.kernels.compiling import COMMON_PROCESSORS, EntryPoint, Processor
from tests.network.small_kernel import halved

HERE = Processor.at_hand()
V4, V3, *_ = COMMON_PROCESSORS
needs_suitable = pytest.mark.skipif(
    not any(map(HERE.can_run, COMMON_PROCESSORS)), reason="no kernels are shipped for this processor"
)
needs_avx2 = pytest.mark.skipif(not HERE.can_run(V3), reason="this is not an x86-64 with AVX2")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    script = Path(__file__).parents[2] / "packaging" / "shipped_kernels.py"
    spec = importlib.util.spec_from_file_location("shipped_kernels", script)
    spec.loader.exec_module(builder := importlib.util.module_from_spec(spec))
    halved(np.ones(1))
    builder.ship([halved], folder := tmp_path_factory.mktemp("built") / "kernels")
    return folder


@pytest.fixture
def shipped(built, tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYGROUND_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(compiling, "SHIPPED", shutil.copytree(built, tmp_path / "shipped"))
    return compiling.SHIPPED


def launched():
    return EntryPoint(halved.dispatcher.py_func)


def compiles():
    """Run the kernel as a new launch does, and say whether it had to be compiled."""
    kernel = launched()
    assert kernel(np.array([3.0])) == 1.5
    return bool(kernel.dispatcher.stats.cache_misses)


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.kernel")}


def pretend_to_lack(feature, monkeypatch):
    lesser = HERE._replace(features=HERE.features.replace(f"{feature},", f"-{feature[1:]},"))
    monkeypatch.setattr(Processor, "at_hand", lambda: lesser)


@needs_suitable
def test_shipped_kernels_are_used_without_compiling_or_writing(shipped, tmp_path):
    assert not launched().awaits_cache()
    assert not compiles()
    assert not (tmp_path / "cache").exists()


@needs_avx2
def test_a_processor_without_avx512_uses_the_kernels_for_avx2(shipped, monkeypatch):
    pretend_to_lack("+avx512vl", monkeypatch)
    assert not Processor.at_hand().can_run(V4)
    assert not compiles()


@needs_avx2
@pytest.mark.parametrize("feature", ["+avx2", "+fma", "+movbe"])
def test_an_unsuitable_processor_compiles_its_own(shipped, monkeypatch, feature):
    before = files_in(shipped)
    pretend_to_lack(feature, monkeypatch)
    assert launched().awaits_cache()
    assert [compiles(), compiles()] == [True, False]
    assert files_in(shipped) == before


def test_a_damaged_shipped_file_is_compiled_into_the_users_cache(shipped):
    for path, content in files_in(shipped).items():
        path.write_bytes(content[:-100])
    before = files_in(shipped)
    assert [compiles(), compiles()] == [True, False]
    assert files_in(shipped) == before


def test_a_processor_runs_nothing_of_another_architecture():
    arm = Processor("aarch64", "neoverse-n1", "+neon")
    assert [each.name for each in COMMON_PROCESSORS if arm.can_run(each)] == ["generic"]


@needs_avx2
def test_llvm_knows_each_needed_feature_by_that_name():
    assert {feature[1:] for feature in V4.features.split(",")} <= binding.get_host_cpu_features().keys()
