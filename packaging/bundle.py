"""Builds the desktop bundle in dist/, for people without Python.

pip install ".[bundle]"
python packaging/bundle.py
"""

import ast
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import distribution, packages_distributions
from pathlib import Path

import PyInstaller.__main__
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from ziafont import Font

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
ICON = ROOT / "resources" / "icons" / "playground.svg"
BUNDLE = ROOT / "dist" / "network-playground"
QT = (
    "Qt and PySide6 are used under the GNU LGPL version 3, which follows with the GPL that it builds on. "
    "They are separate libraries in this folder, which you may replace. "
    "Their source is at https://download.qt.io."
)


def draw_icon(path: Path) -> None:
    image = QImage(512, 512, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    path.parent.mkdir(exist_ok=True)
    image.save(str(path))


def bundled(table: str) -> list[tuple[str, str, str]]:
    """PyInstaller's record of what it took: name, origin and kind."""
    parts = ast.literal_eval((ROOT / "build" / "playground" / table).read_text(encoding="utf-8"))
    return next(part for part in parts if isinstance(part, list))


def notices() -> Iterator[tuple[str, str]]:
    yield "Qt", QT
    # The wheels of PySide6 and arro3 name these licences without holding their texts.
    for path in sorted((HERE / "licences").glob("*.txt")):
        yield path.stem, path.read_text(encoding="utf-8")
    python = [
        *Path(sysconfig.get_path("stdlib")).glob("LICENSE.txt"),
        *Path(sys.base_prefix).glob("LICENSE.txt"),
    ]
    yield (
        "Python",
        python[0].read_text(encoding="utf-8") if python else "https://docs.python.org/3/license.html",
    )
    for path in sorted((ROOT / "resources").rglob("*")):
        if re.search("licen[cs]e|ofl|credit|readme", path.name, re.IGNORECASE):
            yield f"resources/{path.relative_to(ROOT / 'resources')}", path.read_text(encoding="utf-8")
    files, providers = bundled("COLLECT-00.toc"), packages_distributions()
    modules = {re.split(r"[./\\]", name)[0] for name, _, _ in (*bundled("PYZ-00.toc"), *files)}
    for name in sorted(
        {name for module in modules for name in providers.get(module, ())} - {"network-playground"}
    ):
        package = distribution(name)
        texts = [
            file.read_binary().decode(errors="replace")
            for file in package.files or ()
            if ".dist-info" in str(file) and re.search("licen[cs]e|copying|notice", str(file), re.IGNORECASE)
        ]
        declared = [
            *package.metadata.get_all("License-Expression", []),
            *package.metadata.get_all("License", []),
        ]
        yield f"{name} {package.version}", "\n\n".join([*declared, *texts])
    for name, origin, _ in files:
        if name.endswith(".ttf"):
            yield Path(name).name, font_terms(Path(origin))
    yield from system_notices(
        [origin for _, origin, kind in files if kind == "BINARY" and origin.startswith(("/lib", "/usr/lib"))]
    )


def font_terms(path: Path) -> str:
    """The copyright and the licence in a font's own table of names."""
    names = Font(path).info.names
    return f"{names.copyright}\n\n{names.license}\n{names.LicenseURL}"


def system_notices(libraries: list[str]) -> Iterator[tuple[str, str]]:
    """On Debian and Ubuntu, the terms of the system's libraries that were taken along."""
    if not (libraries and shutil.which("dpkg")):
        return
    patterns = [f"*/{Path(library).name}" for library in libraries]
    owners = subprocess.run(["dpkg", "--search", *patterns], capture_output=True, text=True).stdout
    for package in sorted({line.split(":")[0] for line in owners.splitlines()}):
        for path in Path("/usr/share/doc", package).glob("copyright"):
            yield package, path.read_text(encoding="utf-8", errors="replace")
    # Those terms refer to these texts.
    for path in sorted(Path("/usr/share/common-licenses").glob("*")):
        if not path.is_symlink():
            yield str(path), path.read_text(encoding="utf-8", errors="replace")


def strip_symbols() -> None:
    """Only from these. The others have few, and `strip` can damage the libraries that wheels have patched."""
    patterns = ("libpython*", "python*/lib-dynload/*.so", "llvmlite/binding/*.so")
    files = [file for pattern in patterns for file in (BUNDLE / "_internal").glob(pattern)]
    subprocess.run(["strip", "--strip-unneeded", *files], check=True)


def main() -> None:
    draw_icon(ROOT / "build" / "icon.png")
    subprocess.run([sys.executable, HERE / "shipped_kernels.py", ROOT / "build" / "kernels"], check=True)
    folders = ["--distpath", str(ROOT / "dist"), "--workpath", str(ROOT / "build")]
    PyInstaller.__main__.run([str(HERE / "playground.spec"), "--noconfirm", "--log-level", "WARN", *folders])
    text = "".join(f"{'=' * 78}\n{name}\n{'=' * 78}\n{terms.strip()}\n\n" for name, terms in notices())
    (BUNDLE.parent if sys.platform == "darwin" else BUNDLE).joinpath("NOTICES.txt").write_text(
        text, encoding="utf-8"
    )
    if sys.platform == "linux":
        strip_symbols()
        shutil.copytree(HERE / "linux", BUNDLE, dirs_exist_ok=True)
        shutil.copy(ICON, BUNDLE / "network-playground.svg")


if __name__ == "__main__":
    main()
