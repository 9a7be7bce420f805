"""The program as other people get it: from a wheel, and on other systems."""

import __future__

import importlib.util
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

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
assert main(["lessons", "16-backpropagation", "--check"]) == 0
application()
window = Window(playground.load("spirals"))
window.show()
window.classroom.toggle_browser()
window.classroom.browser.tiles["16-backpropagation"].click()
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
    assert "9 parameters" in done.stdout and "Inter" in done.stdout
    assert sorted(installed.rglob("*")) == before


def test_results_are_written_as_utf8_where_the_system_has_a_code_page():
    printed = subprocess.check_output(
        [sys.executable, "-m", "playground", "data", "xor"], env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert "input   x₁" in printed.decode()


@pytest.fixture
def script(tmp_path):
    """The start script, in a checkout where nothing is installed."""
    (tmp_path / "packaging").mkdir()
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    return Path(shutil.copy(ROOT / "packaging" / "start.py", tmp_path / "packaging"))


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
        ("darwin", "x86_64", "macosx-10.15-universal2", 14, True),
        ("darwin", "x86_64", "macosx-10.13-universal2", 13, False),
        ("win32", "ARM64", "win-arm64", 11, True),
        ("win32", "ARM64", "win-amd64", 11, False),
        ("linux", "x86_64", "linux-x86_64", 16, True),
    ],
)
def test_uv_gets_another_python_only_where_there_are_no_packages_for_this_one(
    script, monkeypatch, system, machine, build, minor, through_uv
):
    spec = importlib.util.spec_from_file_location("start", script)
    spec.loader.exec_module(start := importlib.util.module_from_spec(spec))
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
