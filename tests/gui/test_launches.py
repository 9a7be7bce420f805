"""The real command, on a real X server with a window manager.

LAUNCHES=all starts every lesson and example at each size, with and without --present. LAUNCHES=quick does
too, but quits once the window is up, without waiting for the engine. LAUNCHES_SEED chooses another few.
"""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

import psutil
import pytest

from playground.exchange.opening import examples, open_example, open_work, wants_file
from playground.exchange.saved import SUFFIX
from playground.lessons.files import course

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ("Xvfb", "openbox", "xdotool"))), reason="needs Xvfb, openbox and xdotool"
)
LAUNCHES = os.environ.get("LAUNCHES")
SIZES = ("800x600", "1024x768", "1280x720", "1920x1080")
PATIENCE = 240
"""Seconds. The first launch may have to compile the kernels."""


def launches():
    names = [*(listing.name for listing in course()), *examples()]
    every = [(name, size, mode) for size in SIZES for name in names for mode in ("present", "window")]
    if LAUNCHES in ("all", "quick"):
        return every
    crashed_once = ("30-vanishing", "1024x768", "present")
    return sorted({crashed_once, *random.Random(os.environ.get("LAUNCHES_SEED", "0")).sample(every, 2)})


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(5)
            except subprocess.TimeoutExpired:
                process.kill()


@pytest.fixture(scope="module")
def display(tmp_path_factory):
    """Gives the name of a display of a size, which is started when it is first asked for."""
    names, quiet = {}, {"stderr": subprocess.DEVNULL}

    def of_size(size, *monitors):
        if size not in names:
            command = (
                "Xvfb",
                "-displayfd",
                "1",
                "-noreset",
                "-nolisten",
                "tcp",
                "-screen",
                "0",
                f"{size}x24",
            )
            server = stack.enter_context(running(*command, stdout=subprocess.PIPE, text=True, **quiet))
            names[size], ready = (
                f":{server.stdout.readline().strip()}",
                tmp_path_factory.mktemp("x") / "ready",
            )
            environment = os.environ | {"DISPLAY": names[size], "XDG_CACHE_HOME": str(ready.parent)}
            for monitor in monitors:
                subprocess.run(["xrandr", "--setmonitor", *monitor.split()], env=environment, check=True)
            manager = stack.enter_context(
                running("openbox", "--startup", f"touch {ready}", env=environment, **quiet)
            )
            wait_for(ready.exists, manager)
        return names[size]

    with ExitStack() as stack:
        yield of_size


def wait_for(condition, process, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        if result := condition():
            return result
        assert process.poll() is None, f"it ended with status {process.returncode}"
        time.sleep(0.1)
    pytest.fail(f"{condition} never came true")


def at_rest(process):
    """Whether it has loaded the engine, and has nothing left to compute or paint."""
    return any("llvmlite" in part.path for part in process.memory_maps()) and process.cpu_percent(0.4) < 15


@pytest.mark.parametrize(("name", "size", "mode"), launches())
def test_it_starts_fits_the_screen_and_quits_without_complaint(name, size, mode, display, tmp_path):
    own = {"XDG_CONFIG_HOME": str(tmp_path), "XDG_STATE_HOME": str(tmp_path), "QT_QPA_PLATFORM": "xcb"}
    environment = os.environ | own | {"DISPLAY": display(size), "XDG_RUNTIME_DIR": str(tmp_path)}

    def xdotool(*words):
        return subprocess.run(["xdotool", *words], env=environment, capture_output=True, text=True).stdout

    def title():
        return xdotool("getactivewindow", "getwindowname")

    def fits():
        """Its first size is not yet the window manager's."""
        box = dict(
            line.split("=") for line in xdotool("getactivewindow", "getwindowgeometry", "--shell").split()
        )
        screen, window = (
            tuple(map(int, size.split("x"))),
            (int(box.get("WIDTH", 1e6)), int(box.get("HEIGHT", 0))),
        )
        return window == screen if mode == "present" else window[0] <= screen[0] and window[1] < screen[1]

    command = (sys.executable, "-m", "playground", name, *(["--present"] if mode == "present" else []))
    with (tmp_path / "said").open("w") as said, running(*command, env=environment, stderr=said) as program:
        if name in examples() and wants_file(name):
            wait_for(lambda: "Choose your CSV" in title(), program)
            xdotool("key", "Escape")
        wait_for(lambda: "Network Playground" in title(), program)
        xdotool("key", "s")  # One step, which also pauses a lesson's run.
        if LAUNCHES != "quick":
            wait_for(partial(at_rest, psutil.Process(program.pid)), program)
        wait_for(fits, program, 30)
        for _ in range(PATIENCE):  # A key is lost until the program knows that it has the focus.
            xdotool("key", "ctrl+q")
            with suppress(subprocess.TimeoutExpired):
                program.wait(1)
                break
        assert program.returncode == 0
    assert (tmp_path / "said").read_text() == "" and not list(tmp_path.rglob("errors.log"))


@pytest.mark.skipif(not shutil.which("xrandr"), reason="needs xrandr")
def test_a_maximised_window_goes_to_the_projector_and_the_notes_stay_on_the_laptop(display, tmp_path):
    own = {"XDG_CONFIG_HOME": str(tmp_path), "XDG_STATE_HOME": str(tmp_path), "QT_QPA_PLATFORM": "xcb"}
    screens = display(
        "2048x768", "laptop 1024/270x768/200+0+0 screen", "projector 1024/270x768/200+1024+0 none"
    )
    environment = os.environ | own | {"DISPLAY": screens, "XDG_RUNTIME_DIR": str(tmp_path)}

    def fills(name, left):
        command = ("xdotool", "search", "--onlyvisible", "--name", name, "getwindowgeometry", "--shell")
        box = subprocess.run(command, env=environment, capture_output=True, text=True).stdout
        return {f"X={left}", "Y=0", "WIDTH=1024", "HEIGHT=768"} <= {*box.split()}

    with running(sys.executable, "-m", "playground", "01-reading", "--present", env=environment) as program:
        wait_for(partial(fills, "Presenter", 0), program, 60)
        wait_for(partial(fills, "Network Playground", 1024), program, 30)


DRAWING = """
from playground.gui import application

def launch(*arguments, launch=application.launch):
    window = launch(*arguments)
    diagram = window.cards["network"].diagram
    diagram.setFocus()
    window.document.changed.connect(lambda: print(len(window.document.experiment.network.hidden), flush=True))
    diagram.selection_changed.connect(lambda: diagram.gesture and print("linking", flush=True))
    return window

application.launch = launch
application.open_window("xor", False, False)
"""


@pytest.fixture
def desktop(display, tmp_path):
    """The environment of a new user."""
    folders = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"), str(tmp_path))
    return os.environ | folders | {"DISPLAY": display("1280x720"), "QT_QPA_PLATFORM": "xcb"}


@contextmanager
def drawing(desktop, output):
    """The program, once it is at rest with the focus in its diagram."""
    command = (sys.executable, "-c", DRAWING)
    with output.open("w") as said, running(*command, env=desktop, stdout=said) as program:
        wait_for(partial(at_rest, psutil.Process(program.pid)), program)
        yield program


@pytest.mark.skipif(not shutil.which("setxkbmap"), reason="needs setxkbmap")
@pytest.mark.parametrize("layout", ["ru", "gr"])
def test_the_diagrams_letters_work_on_a_keyboard_of_another_alphabet(layout, desktop, tmp_path):
    said, key_of_l = tmp_path / "said", "46"
    layers = len(open_example("xor").experiment.network.hidden)
    subprocess.run(["setxkbmap", f"{layout},us"], env=desktop, check=True)
    try:
        with drawing(desktop, said) as program:
            subprocess.run(["xdotool", "key", f"shift+{key_of_l}", key_of_l], env=desktop, check=True)
            wait_for(lambda: said.read_text().split()[-2:] == [str(layers + 1), "linking"], program, 20)
    finally:
        subprocess.run(["setxkbmap", "us"], env=desktop, check=True)


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_a_signal_closes_the_program_as_quit_does(name, desktop, tmp_path):
    said = tmp_path / "said"
    with drawing(desktop, said) as program:
        subprocess.run(["xdotool", "key", "shift+l"], env=desktop, check=True)
        layers = int(wait_for(lambda: said.read_text().split(), program, 20)[0])
        program.send_signal(getattr(signal, name))
        assert program.wait(60) == 0
    (kept,) = tmp_path.rglob(f"*{SUFFIX}")
    assert "closed" in kept.parts and not list(tmp_path.rglob("*.lock"))
    assert len(open_work(str(kept)).experiment.network.hidden) == layers
