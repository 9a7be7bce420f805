# PyInstaller's description of the desktop bundle. `bundle.py` runs it.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

root = Path(SPECPATH).parent
icon = str(root / "build" / "icon.png")
resources = [
    (str(path), str("playground" / path.parent.relative_to(root)))
    for path in (root / "resources").rglob("*.*")
    if path.suffix != ".pyc"
]

analysis = Analysis(
    [str(root / "playground" / "__main__.py")],
    pathex=[str(root)],
    datas=[
        *resources,
        # For `--version`. The folder's other files record where it was installed from.
        *((str(Path(origin) / "METADATA"), folder) for origin, folder in copy_metadata("network-playground")),
        *(file for package in ("ziamath", "ziafont", "latex2mathml") for file in collect_data_files(package)),
    ],
    hiddenimports=["ziamath.fonts", "ziafont.fonts"],
    excludes=[
        *("IPython", "hypothesis", "jax", "matplotlib", "mypy", "pandas", "pytest", "rich", "tkinter", "torch"),
        "readline",  # It is under the GPL.
    ],
    # The kernel cache is named after the kernels' sources.
    module_collection_mode={"playground.network.kernels": "py"},
)
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="playground",
    icon=icon if sys.platform != "linux" else None,
    console=sys.platform != "darwin",
    hide_console="hide-early" if sys.platform == "win32" else None,
)
folder = COLLECT(program, analysis.binaries, analysis.datas, name="network-playground")
if sys.platform == "darwin":
    documents = {
        "CFBundleTypeName": "Network Playground file",
        "CFBundleTypeExtensions": ["playground", "lesson"],
        "CFBundleTypeRole": "Editor",
    }
    BUNDLE(folder, name="Network Playground.app", icon=icon, info_plist={"CFBundleDocumentTypes": [documents]})
