"""Packs the bundle in dist/ into one file to hand out.

python packaging/pack.py            for this system
python packaging/pack.py windows    an installer, which NSIS can also make on Linux
"""

import argparse
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
DIST = HERE.parent / "dist"
BUNDLE = DIST / "network-playground"
VERSION = tomllib.loads((HERE.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
STEM = f"network-playground-{VERSION}"


def windows_installer() -> Path:
    output = DIST / f"{STEM}-windows-setup.exe"
    if not (nsis := shutil.which("makensis")):
        sys.exit("The installer is made by NSIS. Install it, and put makensis on the path.")
    # Only Linux's NSIS can make a 64-bit installer, and 64-bit Wine runs no other.
    target = [] if sys.platform == "win32" else ["-XTarget amd64-unicode"]
    names = [f"-DBUNDLE={BUNDLE}", f"-DOUTPUT={output}", f"-DVERSION={VERSION}"]
    subprocess.run([nsis, "-V2", "-WX", *target, *names, HERE / "windows" / "installer.nsi"], check=True)
    return output


def macos_disk_image() -> Path:
    output, app = DIST / f"{STEM}-macos-{platform.machine()}.dmg", "Network Playground.app"
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["ditto", DIST / app, Path(folder, app)], check=True)
        shutil.copy(DIST / "NOTICES.txt", folder)
        Path(folder, "Applications").symlink_to("/Applications")
        options = ["-volname", "Network Playground", "-srcfolder", folder, "-format", "ULMO", "-ov"]
        subprocess.run(["hdiutil", "create", *options, output], check=True)
    return output


def linux_archive() -> Path:
    output = DIST / f"{STEM}-linux-{platform.machine()}.tar.gz"
    with tarfile.open(output, "w:gz", compresslevel=6) as archive:
        archive.add(BUNDLE, BUNDLE.name)
    return output


def main() -> None:
    packers = {"windows": windows_installer, "macos": macos_disk_image, "linux": linux_archive}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    own = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
    parser.add_argument("system", nargs="?", choices=packers, default=own)
    system = parser.parse_args().system
    if not (BUNDLE / ("playground.exe" if system == "windows" else "playground")).exists():
        sys.exit(f"There is no bundle for {system} in {DIST}. Run packaging/bundle.py on that system first.")
    print(packers[system]())


if __name__ == "__main__":
    main()
