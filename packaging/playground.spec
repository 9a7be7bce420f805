# PyInstaller's description of the desktop bundle. `bundle.py` runs it.
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files
from trimming import UNUSED_MODULES, trimmed

root = Path(SPECPATH).parent
icon = str(root / "build" / "icon.png")
resources = [
    (str(path), str("playground" / path.parent.relative_to(root)))
    for path in (root / "resources").rglob("*.*")
    if path.suffix != ".pyc"
]
# Their registry imports the cards by name, which PyInstaller cannot follow.
cards = [
    ".".join(path.relative_to(root).with_suffix("").parts)
    for path in (root / "playground" / "gui" / "cards").rglob("[!_]*.py")
]

analysis = Analysis(
    [str(root / "playground" / "__main__.py")],
    pathex=[str(root)],
    datas=[
        *resources,
        (str(root / "build" / "kernels"), "playground/network/kernels/shipped"),
        *(file for package in ("ziamath", "ziafont", "latex2mathml") for file in collect_data_files(package)),
    ],
    hiddenimports=["ziamath.fonts", "ziafont.fonts", *cards],
    excludes=UNUSED_MODULES,
    # The kernel cache is named after the kernels' sources.
    module_collection_mode={"playground.network.kernels": "pyz+py"},
)
modules = PYZ(analysis.pure)


def program(name, console):
    shown = icon if sys.platform != "linux" else None
    return EXE(modules, analysis.scripts, exclude_binaries=True, name=name, icon=shown, console=console)


programs = [program("playground", console=sys.platform != "darwin")]
if sys.platform == "win32":  # A program there either always has a console, or never.
    programs.append(program("Network Playground", console=False))
folder = COLLECT(*programs, trimmed([*analysis.binaries, *analysis.datas]), name="network-playground")
if sys.platform == "darwin":
    documents = {
        "CFBundleTypeName": "Network Playground file",
        "CFBundleTypeExtensions": ["playground", "lesson"],
        "CFBundleTypeRole": "Editor",
    }
    BUNDLE(
        folder,
        name="Network Playground.app",
        icon=icon,
        version=version("network-playground"),
        bundle_identifier="org.network-playground.playground",
        # From macOS 14, pip picks wheels of NumPy and SciPy that need 14, and the bundle holds those.
        info_plist={"CFBundleDocumentTypes": [documents], "LSMinimumSystemVersion": "14.0"},
    )
