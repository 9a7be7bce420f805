"""Pictures of a trained experiment, made without a display."""

from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer

from playground.experiment import Experiment
from playground.gui.application import application
from playground.gui.window import Window
from playground.gui.worker import FLAT_OUT
from playground.settings import InputError


def settle(window: Window) -> None:
    """Wait until the window shows all that was asked of it."""
    loop, timer = QEventLoop(), QTimer(interval=10)
    timer.timeout.connect(lambda: loop.quit() if window.idle else None)
    timer.start()
    loop.exec()
    timer.stop()


def render(experiment: Experiment, path: Path, view: str, size: tuple[int, int] | None) -> None:
    if path.suffix.lower() != ".png":
        raise InputError(f"Cannot write '{path.name}': the name must end in .png.")
    application()
    window = Window(experiment)
    try:
        window.resize(*(size or (1600, 900)))
        window.show()
        window.player.set_pace(FLAT_OUT)
        window.player.play(experiment.training.steps)
        if view in window.tabs.buttons:
            window.stage.switch(view)
        settle(window)
        shown = window if view in ("window", *window.tabs.buttons) else window.stage.card(view)
        if not shown.grab().save(str(path)):
            raise InputError(f"Cannot write {path}.")
    finally:
        window.close()
