"""The program as other people get it: from a wheel, and on other systems."""

import __future__

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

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
assert main(["lessons", "09-backpropagation", "--check"]) == 0
application()
window = Window(playground.load("spirals"))
window.show()
window.classroom.toggle_browser()
window.classroom.browser.tiles["09-backpropagation"].click()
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
    assert "network of 9 parameters" in done.stdout and "Inter" in done.stdout
    assert sorted(installed.rglob("*")) == before


def test_results_are_written_as_utf8_where_the_system_has_a_code_page():
    printed = subprocess.check_output(
        [sys.executable, "-m", "playground", "data", "xor"], env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert "input   x₁" in printed.decode()


def test_the_start_script_tells_an_old_python_what_to_install():
    script = ROOT / "packaging" / "start.py"
    # Before 3.10, an annotation such as `str | Path` raises unless it is left unevaluated.
    assert compile(script.read_text(), script, "exec").co_flags & __future__.annotations.compiler_flag
    old = (
        f"import runpy, sys; sys.version_info = (3, 9); runpy.run_path({str(script)!r}, run_name='__main__')"
    )
    done = subprocess.run([sys.executable, "-c", old], capture_output=True, text=True)
    assert done.returncode == 1 and "python.org" in done.stderr
