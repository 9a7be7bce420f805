"""What Windows, macOS and other screens do, as far as it can be simulated."""

import json
import os
import subprocess
import sys

SCREENS = """
import numpy as np
from playground.gui.application import application
from playground.gui.plots.plot import Plot
from PySide6.QtGui import QColor

app, plot = application(), Plot("Line")
plot.resize(300, 200)
plot.show()
plot.line().show(np.array([[0, 0.5], [1, 0.5]]), plot.pen(QColor("red"), 4), smooth=False)
for screen in app.screens():
    plot.windowHandle().setScreen(screen)
    plot.move(screen.geometry().topLeft())
    app.processEvents()
    image = plot.grab().toImage()
    column = [image.pixelColor(image.width() // 2, y).name() for y in range(image.height())]
    print(round(plot.devicePixelRatioF()), column.count("#ff0000"))
"""


def printed(program, *arguments, cwd=None, **variables):
    variables["PYTHONPATH"] = os.pathsep.join(sys.path)
    command = [sys.executable, "-c", program, *arguments]
    return subprocess.check_output(command, cwd=cwd, env=os.environ | variables, text=True).splitlines()


def test_a_line_keeps_its_width_when_the_window_goes_from_a_laptop_to_a_projector(tmp_path):
    screen = {"y": 0, "width": 1000, "height": 800, "logicalBaseDpi": 96}
    laptop = screen | {"name": "laptop", "x": 0, "logicalDpi": 192}
    projector = screen | {"name": "projector", "x": 1000, "logicalDpi": 96}
    (tmp_path / "screens.json").write_text(json.dumps({"screens": [laptop, projector]}))
    assert printed(SCREENS, cwd=tmp_path, QT_QPA_PLATFORM="offscreen:configfile=screens.json") == [
        "2 8",
        "1 4",
    ]


def test_qt_knows_the_arguments_that_macos_will_send_as_files_to_open():
    program = """
from playground.gui import application
application._HAS_FINDER = True
print(*application.application().arguments()[2:])
"""
    assert printed(program, "mine.playground", "--play") == ["mine.playground"]
