"""Joins a launched window to the user's folders: preferences, recent files and autosave."""

import os
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QWidget

from playground.gui.controls import plain
from playground.gui.file_menu import Files
from playground.gui.notices import Notice
from playground.gui.saving.autosave import Autosave
from playground.gui.saving.drafts import Drafts
from playground.gui.saving.own_lessons import OwnLessons
from playground.gui.saving.preferences import MOST_RECENT, Folders, Preferences
from playground.gui.saving.shelf import dated
from playground.gui.teaching.classroom import Classroom
from playground.gui.theme import theme


class UserState(QObject):
    def __init__(
        self, window: QWidget, files: Files, classroom: Classroom, notice: Notice, folders: Folders
    ) -> None:
        super().__init__(window)
        self._window, self._files, self._classroom, self._notice = window, files, classroom, notice
        self._path = folders.preferences
        self.autosave = Autosave(files.open_file, folders.autosave)
        self.autosave.failed.connect(self._offer_saving)
        self.drafts = Drafts(classroom.author, folders.autosave / "lessons")
        classroom.tutor.workbook.folder = folders.autosave / "answers"
        if recent := Preferences.read(self._path).recent:
            files.opener.folder = Path(recent[0]).parent
        files.open_file.used.connect(self._remember)
        self.lessons = OwnLessons(classroom, folders)
        files.closing.connect(self._close)
        classroom.hints.dismissed.connect(partial(Preferences.update, self._path, hints_dismissed=True))
        files.recent.setEnabled(True)
        files.recent.setToolTipsVisible(True)
        files.recent.aboutToShow.connect(self._list_recent)
        files.reopen.triggered.connect(self._reopen)
        if isinstance(menu := files.recent.parent(), QMenu):
            menu.aboutToShow.connect(self._enable_reopen)
        self._enable_reopen()

    def offer_recovery(self) -> None:
        if crashed := self.autosave.crashed:
            newest, *others = crashed
            text = f"Network Playground did not close properly. Your work, {newest}, was kept."
            if others:
                text += f" File › Recent also has {' and '.join(map(str, others))}."
            self._notice.tell(
                text, ("Recover", partial(self._files.opener.recover, newest.path)), about_work=False
            )

    def _offer_saving(self, reason: str) -> None:
        """It stays until it is answered, since quitting asks nothing."""
        text = f"Autosave is not working, so save your work yourself. {reason}"
        self._notice.tell(text, ("Save as…", self._files.save_work_as), about_work=False)

    def _enable_reopen(self) -> None:
        self._files.reopen.setEnabled(bool(self.autosave.kept()))

    def _reopen(self) -> None:
        if kept := self.autosave.kept():
            self._files.opener.recover(kept[0].path)

    def _remember(self, path: str) -> None:
        others = (other for other in Preferences.read(self._path).recent if other != path)
        Preferences.update(self._path, recent=[path, *others][:MOST_RECENT])

    def _list_recent(self) -> None:
        menu, opener = self._files.recent, self._files.opener
        menu.clear()
        for name in Preferences.read(self._path).recent:
            action = menu.addAction(Path(name).name.replace("&", "&&"), partial(opener.open, name))
            action.setToolTip(plain(name))
            action.setEnabled(os.path.exists(name))
        menu.addSeparator()
        for work in self.autosave.kept():
            menu.addAction(f"Autosaved: {work}".replace("&", "&&"), partial(opener.recover, work.path))
        for path in self.drafts.kept():
            edit = partial(self._classroom.open_file, path, editing=True)
            menu.addAction(f"Autosaved: your lesson{dated(path)}", edit)
        if all(action.isSeparator() for action in menu.actions()):
            menu.addAction("Nothing yet").setEnabled(False)

    def _close(self) -> None:
        window = self._window
        self.drafts.close()
        self.autosave.close()
        self._files.open_file.finish()
        self.autosave.release()
        size = window.normalGeometry().size()
        known = {"size": (size.width(), size.height())} if not size.isEmpty() else {}
        Preferences.update(self._path, dark=theme.dark, maximised=window.isMaximized(), **known)
