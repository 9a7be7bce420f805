"""Sets up a new machine, then opens the program or runs one of its tools.

python3 packaging/start.py                   open the window
python3 packaging/start.py train spirals     any arguments of `playground`
python3 packaging/start.py pytest            the tests; also ruff, mypy, lint-imports and pip
"""

from __future__ import annotations  # This file also runs on macOS's own Python, 3.9.

import ctypes
import hashlib
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
TOOLS = ("pytest", "ruff", "mypy", "lint-imports", "pip")
PYTHON = "3.13"
"""The version to get where this one will not do. Every system has packages for it."""
PREPARATIONS = (
    ("-m", "playground", "--compile-kernels", "all"),
    ("-m", "compileall", "-q", "playground"),
    ("-c", "import playground.cli.parsing, playground.gui.application"),
)
"""Python's arguments for each job that gets the first launch ready. They run side by side."""

# What Qt loads on Linux, and the Debian package that holds it.
LIBRARIES = {
    "libdbus-1.so.3": "libdbus-1-3",
    "libEGL.so.1": "libegl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def succeeds(*command: str | Path) -> bool:
    return subprocess.call(command, stdout=sys.stderr) == 0


def is_missing(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return True
    return False


def install_system_packages(packages: list[str]) -> bool:
    if not shutil.which("apt-get") or (os.geteuid() and not shutil.which("sudo")):
        return False
    say(f"Installing these system packages with apt-get: {' '.join(packages)}")
    apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    succeeds(*apt, "update")
    return succeeds(*apt, "install", "-y", "--no-install-recommends", *packages)


def is_python_suitable() -> bool:
    """Whether numba and Qt are made for this version on this system."""
    if sysconfig.get_platform() == "win-arm64":
        oldest, newest = 12, 14
    elif sys.platform == "darwin":  # With 3.15, Qt would need macOS 14.4.
        oldest, newest = 11, (13 if platform.machine() == "x86_64" else 14)
    else:
        oldest, newest = 11, 15
    return (3, oldest) <= sys.version_info[:2] <= (3, newest)


def find_uv() -> str | None:
    """The user's own, or else one that pip puts into build/."""
    folder = ROOT / "build" / "uv"
    places = os.pathsep.join([*os.get_exec_path(), str(folder / "bin")])
    if not shutil.which("uv", path=places):
        pip = (sys.executable, "-m", "pip", "--disable-pip-version-check")
        succeeds(*pip, "install", "--only-binary", ":all:", "--upgrade", "--target", folder, "uv")
    return shutil.which("uv", path=places)


def make_environment() -> None:
    if is_python_suitable():
        make = (sys.executable, "-m", "venv", ENVIRONMENT)
        # Debian ships Python without the part that makes environments.
        if not (succeeds(*make) or (install_system_packages(["python3-venv"]) and succeeds(*make))):
            sys.exit("Could not make a virtual environment. Install Python's venv module.")
        return
    say(f"It cannot run on Python {sys.version_info[0]}.{sys.version_info[1]}, so uv will get {PYTHON}.")
    uv = find_uv()
    if not (uv and succeeds(uv, "venv", "--python", PYTHON, "--seed", "--allow-existing", ENVIRONMENT)):
        sys.exit(f"Install Python {PYTHON} from python.org, and run this again.")


def install_project(extras: str) -> None:
    wanted, stamp = (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT), ENVIRONMENT / "installed"
    if stamp.exists() and stamp.read_bytes() in (wanted + extras.encode(), wanted + b"[checks]"):
        return
    say(f"Step 1 of 2: making a place for Network Playground in {ENVIRONMENT}")
    make_environment()
    say("Step 2 of 2: downloading and installing what it needs. Later starts skip both steps.")
    # pip would spend a silent minute compiling modules, most of which the program never imports.
    options = ["--editable", f"{ROOT}{extras}", "--no-compile"]
    if not succeeds(PROGRAMS / "python", "-m", "pip", "install", "--disable-pip-version-check", *options):
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_bytes(wanted + extras.encode())


def prepare_program() -> None:
    """Compile what the first launch would: the kernels, and the bytecode of the modules that it imports.

    It is done again whenever the kernels' sources or the installed libraries have changed.
    """
    sources = sorted((ROOT / "playground" / "network" / "kernels").glob("*.py"))
    content = b"".join(path.read_bytes() for path in (ENVIRONMENT / "installed", *sources))
    wanted = hashlib.sha256(content).digest()
    stamp = ENVIRONMENT / "prepared"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    say("Compiling the training engine for this computer. It takes under a minute. Later starts skip it.")
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    jobs = [subprocess.Popen([PROGRAMS / "python", *job], env=environment, cwd=ROOT) for job in PREPARATIONS]
    statuses = [job.wait() for job in jobs]
    if any(statuses):
        say("That did not finish; its message is above. The program will compile what it needs as it runs.")
    stamp.write_bytes(wanted)  # Even after a failure, which would otherwise hold up every start.


def main(arguments: list[str]) -> int:
    missing = [library for library in LIBRARIES if sys.platform == "linux" and is_missing(library)]
    if missing and not install_system_packages([LIBRARIES[library] for library in missing]):
        say(f"The window needs these libraries from your system's packages: {' '.join(missing)}")
    is_tool = bool(arguments) and arguments[0] in TOOLS
    install_project("[checks]" if is_tool else "")
    if is_tool:
        return subprocess.call([PROGRAMS / arguments[0], *arguments[1:]], cwd=ROOT)
    prepare_program()
    return subprocess.call([PROGRAMS / "playground", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
