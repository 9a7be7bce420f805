"""The program as other people get it: from a wheel, and on other systems."""

import __future__

import importlib.util
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]

PROGRAM = """
import sys
import playground
from playground.cli import main
from playground.gui.application import application
from playground.gui.rendering import settle
from playground.gui.window import Window

assert playground.__file__.startswith(sys.argv[1]), playground.__file__
assert main(["train", "penguins", "--set", "training.steps=5"]) == 0
assert main(["lessons", "20-backpropagation", "--check"]) == 0
application()
window = Window(playground.load("spirals"))
window.show()
window.classroom.pages.toggle_browser()
window.classroom.pages.browser.tiles["20-backpropagation"].click()
settle(window)
print(window.classroom.panel.text.plain_text(), window.font().family())
window.close()
import playground.resources
assert playground.resources.__file__.startswith(sys.argv[1])
"""


def test_the_wheel_trains_opens_the_window_and_plays_a_lesson_without_writing_beside_itself(tmp_path):
    source, installed = tmp_path / "source", tmp_path / "installed"
    for folder in ("playground", "resources"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", source], check=True, capture_output=True
    )
    with zipfile.ZipFile(next((source / "dist").glob("*.whl"))) as wheel:
        wheel.extractall(installed)
    before = sorted(installed.rglob("*"))
    environment = os.environ | {
        "PYTHONPATH": str(installed),
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONUTF8": "1",
    }
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, installed],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    assert "one pass forward and one back" in done.stdout and "Inter" in done.stdout
    assert sorted(installed.rglob("*")) == before


def test_results_are_written_as_utf8_where_the_system_has_a_code_page():
    printed = subprocess.check_output(
        [sys.executable, "-m", "playground", "data", "xor"], env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert "input   x₁" in printed.decode()


@pytest.mark.parametrize(
    ("system", "python", "newest"),
    [("darwin", "3.14", "6.11.3"), ("darwin", "3.15", "6.12.1"), ("win32", "3.14", "6.12.1")],
)
def test_a_mac_gets_the_last_qt_that_has_wheels_for_macos_13(system, python, newest):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    computer = {"sys_platform": system, "python_version": python}
    allowed = ["6.11.3", "6.12.0", "6.12.1"]
    for each in map(Requirement, project["dependencies"]):
        if each.name == "PySide6-Essentials" and (not each.marker or each.marker.evaluate(computer)):
            allowed = list(each.specifier.filter(allowed))
    assert allowed[-1] == newest


def test_numba_finds_the_cpp_runtime_on_windows_without_qt_being_loaded():
    program = """
import os, sys
import playground.network

folders = []
os.add_dll_directory = folders.append
sys.platform = "win32"
import playground.network.kernels
print(*map(os.path.basename, folders), *{"numba", "shiboken6", "PySide6"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["shiboken6"]


def test_apples_linear_algebra_is_held_to_one_thread_before_numpy_loads_it():
    program = """
import os, sys

def report(event, arguments):
    if event == "import" and arguments[0] == "numpy":
        print(os.environ.get("VECLIB_MAXIMUM_THREADS"))

os.environ.pop("VECLIB_MAXIMUM_THREADS", None)
sys.addaudithook(report)
from playground import load
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split()[0] == "1"


@pytest.fixture
def script(tmp_path):
    """The start script, in a checkout where nothing is installed."""
    (tmp_path / "packaging").mkdir()
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    return Path(shutil.copy(ROOT / "packaging" / "start.py", tmp_path / "packaging"))


def imported(script):
    spec = importlib.util.spec_from_file_location("start", script)
    spec.loader.exec_module(start := importlib.util.module_from_spec(spec))
    return start


def test_an_old_python_that_cannot_get_a_newer_one_says_what_to_install(script, tmp_path):
    # Before 3.10, an annotation such as `str | Path` raises unless it is left unevaluated.
    assert compile(script.read_text(), script, "exec").co_flags & __future__.annotations.compiler_flag
    old = (
        "import os, runpy, sys; sys.version_info = (3, 9); os.get_exec_path = lambda *_: []; "
        f"runpy.run_path({str(script)!r})['install_project']('')"
    )
    offline = os.environ | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", old], env=offline, capture_output=True, text=True)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert done.stderr.splitlines()[-1] == "Install Python 3.13 from python.org, and run this again."


@pytest.mark.parametrize(
    ("system", "machine", "build", "minor", "through_uv"),
    [
        ("darwin", "arm64", "macosx-10.9-universal2", 9, True),
        ("darwin", "arm64", "macosx-10.15-universal2", 14, False),
        ("darwin", "arm64", "macosx-10.15-universal2", 15, True),
        ("darwin", "x86_64", "macosx-10.15-universal2", 14, True),
        ("darwin", "x86_64", "macosx-10.13-universal2", 13, False),
        ("win32", "ARM64", "win-arm64", 11, True),
        ("win32", "ARM64", "win-arm64", 14, False),
        ("win32", "ARM64", "win-arm64", 15, True),
        ("win32", "ARM64", "win-amd64", 15, False),
        ("win32", "ARM64", "win-amd64", 11, False),
        ("linux", "x86_64", "linux-x86_64", 16, True),
    ],
)
def test_uv_gets_another_python_only_where_there_are_no_packages_for_this_one(
    script, monkeypatch, system, machine, build, minor, through_uv
):
    start = imported(script)
    commands = []
    start.succeeds = lambda *words: not commands.append(words)
    start.find_uv = lambda: "uv"
    start.ENVIRONMENT.mkdir()
    with monkeypatch.context() as pretend:
        pretend.setattr("sysconfig.get_platform", lambda: build)
        pretend.setattr("platform.machine", lambda: machine)
        pretend.setattr(sys, "platform", system)
        pretend.setattr(sys, "version_info", (3, minor, 0))
        start.install_project("")
        start.install_project("")
    make, install = commands
    assert make[:4] == ("uv", "venv", "--python", "3.13") if through_uv else make[0] == sys.executable
    assert str(script.parents[1]) in install


@pytest.fixture
def prepare(script, capsys):
    """Runs the script's preparation with a job of the test's own, and gives what it said to the user."""
    start = imported(script)
    start.PROGRAMS = Path(sys.executable).parent
    start.ENVIRONMENT.mkdir()
    (start.ENVIRONMENT / "installed").touch()
    (start.ROOT / "playground" / "network" / "kernels").mkdir(parents=True)

    def said(job):
        start.PREPARATIONS = [("-c", job)]
        start.prepare_program()
        return capsys.readouterr().err

    return said


def test_the_kernels_are_compiled_once_and_again_when_their_sources_change(prepare, tmp_path):
    job = "open('runs', 'a').write('x')"
    assert "Compiling" in prepare(job)
    assert prepare(job) == ""
    (tmp_path / "playground" / "network" / "kernels" / "forward.py").write_text("changed = True")
    assert "Compiling" in prepare(job)
    assert (tmp_path / "runs").read_text() == "xx"


def test_a_failure_to_compile_is_told_once_and_stops_nothing(prepare):
    assert "did not finish" in prepare("raise SystemExit(1)")
    assert prepare("raise SystemExit(1)") == ""
