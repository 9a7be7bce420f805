"""Assembles the window from its parts."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractButton, QFrame, QWidget

from playground.experiment import Experiment
from playground.gui.bar.run_bar import RunBar
from playground.gui.cards.data.card import DataRail
from playground.gui.cards.diagram.editor import ENTER
from playground.gui.controls import Pills, column, row
from playground.gui.file_menu import Files
from playground.gui.menus import Menus
from playground.gui.notices import Notice
from playground.gui.session.document import Document
from playground.gui.session.jobs import BackgroundJob
from playground.gui.session.player import Player
from playground.gui.session.view_state import ViewState
from playground.gui.teaching.classroom import Classroom
from playground.gui.theme import theme
from playground.gui.workspaces.compare import CompareWorkspace
from playground.gui.workspaces.inspect import InspectWorkspace
from playground.gui.workspaces.stage import Stage
from playground.gui.workspaces.train import TrainWorkspace

TITLE = "Network Playground"
Standard = QKeySequence.StandardKey


class Window(QWidget):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__()
        self.document = Document(experiment)
        self.player, self.view = Player(self.document), ViewState()
        self.menus, self.bar, self.rail = Menus(self), RunBar(self.player), DataRail(self.document)
        self.train = TrainWorkspace(self.player)
        workspaces: dict[str, Callable[[], QWidget]] = {
            "train": lambda: self.train,
            "inspect": partial(InspectWorkspace, self.player),
            "compare": self._make_compare,
        }
        self.stage = Stage(self.rail, workspaces)
        self.tabs = Pills({name: name.capitalize() for name in workspaces})
        self.top = QFrame()
        self.top.setProperty("surface", "top")
        self.top_row = row(self.top, 6, (6, 3, 14, 0))
        self.top_row.addWidget(self.menus)
        self.top_row.addStretch()
        self.top_row.addWidget(self.tabs)
        self.parts = column(self, 0)
        self.parts.addWidget(self.top)
        self.parts.addWidget(self.bar)
        self.parts.addWidget(self.stage, 1)
        self.notice = Notice(self)

        self.document.refused.connect(self.notice.tell)
        self.player.failed.connect(self.notice.tell)
        self.tabs.chosen.connect(self.stage.switch)
        self.stage.switched.connect(self.tabs.set_value)
        self.rail.draw_points.toggled.connect(self._draw_points)
        self.files = Files(self, TITLE)
        self._fill_menus()
        self.classroom = Classroom(self)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocus()
        self.player.start()

    def _make_compare(self) -> CompareWorkspace:
        workspace = CompareWorkspace(self.player)
        workspace.opened.connect(partial(self.stage.switch, "train"))
        return workspace

    def _pin(self) -> None:
        compare = self.stage.workspace("compare")
        assert isinstance(compare, CompareWorkspace)
        compare.page("pins").pin()
        compare.show_page("pins")
        if self.stage.name != "compare":
            self.notice.tell("Pinned. Change something, and see both runs in Compare.")

    def _fill_menus(self) -> None:
        menus, player, document = self.menus, self.player, self.document
        menus.add("File", "&Quit", self.close, "Ctrl+Q", Standard.Quit)
        menus.place("Edit", document.undo_action(self), Standard.Undo)
        menus.place("Edit", document.undo_action(self, forward=True), Standard.Redo, "Ctrl+Shift+Z", "Ctrl+Y")
        menus.separate("Edit")
        menus.add("Edit", "&Draw points", self.rail.draw_points.click, "D")
        menus.add("Run", "&Play or pause", player.toggle, "Space")
        menus.add("Run", "&Step", player.step, "S")
        menus.add("Run", "&Restart", player.restart, "R")
        menus.add("Run", "&New start", player.new_start, "N")
        menus.separate("Run")
        menus.add("Run", "Pin to &compare", self._pin, "P")
        menus.add("Run", "&Instant mode", self.bar.instant.click, "I")
        menus.add("Run", "&More settings…", self.bar.settings.toggle, "M")
        for number, name in enumerate(self.tabs.buttons, 1):
            menus.add("View", f"&{name.capitalize()}", partial(self.stage.switch, name), f"Ctrl+{number}")
        menus.separate("View")
        menus.add("View", "&Enlarge a card, or go back", self.stage.toggle_enlarged, "E")
        menus.add("View", "&Dark theme", theme.set_dark, "Ctrl+Shift+D", checked=theme.dark)

    @property
    def idle(self) -> bool:
        """Whether the window shows all that was asked of it."""
        return self.player.idle and not any(job.busy for job in self.findChildren(BackgroundJob))

    def _draw_points(self, drawing: bool) -> None:
        if drawing:
            self.stage.switch("train")
        self.train.boundary.brush.setVisible(drawing)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Space is Play wherever the focus is, so Enter presses the button that has it."""
        button = self.focusWidget()
        if event.key() in ENTER and isinstance(button, QAbstractButton):
            button.click()
        else:
            event.ignore()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.classroom.presentation.stop()
        self.files.close()
        self.player.close()
        for job in self.findChildren(BackgroundJob):
            job.stop()
