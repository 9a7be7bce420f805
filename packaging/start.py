"""Sets up a new machine, then opens the program or runs one of its tools.

python3 packaging/start.py                   open the window
python3 packaging/start.py train spirals     any arguments of `playground`
python3 packaging/start.py pytest            the tests; also ruff, mypy, lint-imports and pip
"""

from __future__ import annotations  # An old Python must get as far as being told that it is too old.

import ctypes
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
TOOLS = ("pytest", "ruff", "mypy", "lint-imports", "pip")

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


def install_project(extras: str) -> None:
    wanted, stamp = (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT), ENVIRONMENT / "installed"
    if stamp.exists() and stamp.read_bytes() in (wanted + extras.encode(), wanted + b"[checks]"):
        return
    say(f"Installing Network Playground into {ENVIRONMENT}")
    make = (sys.executable, "-m", "venv", ENVIRONMENT)
    # Debian ships Python without the part that makes environments.
    if not (succeeds(*make) or (install_system_packages(["python3-venv"]) and succeeds(*make))):
        sys.exit("Could not make a virtual environment. Install Python's venv module.")
    if not succeeds(PROGRAMS / "python", "-m", "pip", "install", "--editable", f"{ROOT}{extras}"):
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_bytes(wanted + extras.encode())


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Network Playground needs Python 3.11 or later: install it from python.org, and try again.")
    missing = [library for library in LIBRARIES if sys.platform == "linux" and is_missing(library)]
    if missing and not install_system_packages([LIBRARIES[library] for library in missing]):
        say(f"The window needs these libraries from your system's packages: {' '.join(missing)}")
    is_tool = bool(arguments) and arguments[0] in TOOLS
    install_project("[checks]" if is_tool else "")
    if is_tool:
        return subprocess.call([PROGRAMS / arguments[0], *arguments[1:]], cwd=ROOT)
    return subprocess.call([PROGRAMS / "playground", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
