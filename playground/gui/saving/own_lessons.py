"""Remembers the lessons that were saved or opened, and the folder of a course, for the browser."""

import os
from pathlib import Path

from PySide6.QtCore import QObject

from playground.gui.saving.preferences import Folders, Preferences
from playground.gui.teaching.classroom import Classroom
from playground.lessons.files import course

MOST_LESSONS = 12


class OwnLessons(QObject):
    def __init__(self, classroom: Classroom, folders: Folders) -> None:
        super().__init__(classroom)
        self._classroom, self._folders = classroom, folders
        classroom.file_opened.connect(self._remember)
        classroom.browser_opening.connect(self._list)
        classroom.folder_chosen.connect(self._take_folder)
        classroom.author.saved.connect(self._remember)

    def _remember(self, name: str) -> None:
        path, file = os.path.abspath(name), self._folders.preferences
        shipped = any(name == listing.name for listing in course())
        if not shipped and not Path(path).is_relative_to(self._folders.autosave):
            others = (other for other in Preferences.read(file).lessons if other != path)
            Preferences.update(file, lessons=[path, *others][:MOST_LESSONS])

    def _take_folder(self, folder: str) -> None:
        Preferences.update(self._folders.preferences, course=os.path.abspath(folder) if folder else None)
        self._list()

    def _list(self) -> None:
        if browser := self._classroom.browser:
            preferences = Preferences.read(self._folders.preferences)
            browser.list_own(preferences.lessons, preferences.course)
