"""Remembers the lessons that were saved or opened, the folder of a course and the chosen route."""

import os
from pathlib import Path

from PySide6.QtCore import QObject

from playground.gui.saving.preferences import Folders, Preferences
from playground.gui.teaching.classroom import Classroom
from playground.lessons.files import shipped_name

MOST_LESSONS = 12


class OwnLessons(QObject):
    def __init__(self, classroom: Classroom, folders: Folders) -> None:
        super().__init__(classroom)
        self._classroom, self._folders = classroom, folders
        classroom.file_opened.connect(self._remember)
        classroom.pages.browser_opening.connect(self._list)
        classroom.pages.folder_chosen.connect(self._take_folder)
        classroom.pages.route_chosen.connect(self._take_route)
        classroom.author.saved.connect(lambda path, _: self._remember(str(path)))
        classroom.tutor.syllabus.route = Preferences.read(folders.preferences).route or ""
        classroom.author.projector = Preferences.read(folders.preferences).projector
        classroom.author.projector_chosen.connect(
            lambda size: Preferences.update(folders.preferences, projector=size)
        )
        self._list()

    def _remember(self, name: str) -> None:
        path, file = os.path.abspath(name), self._folders.preferences
        if not shipped_name(name) and not Path(path).is_relative_to(self._folders.autosave):
            others = (other for other in Preferences.read(file).lessons if other != path)
            Preferences.update(file, lessons=[path, *others][:MOST_LESSONS])

    def _take_folder(self, folder: str) -> None:
        Preferences.update(self._folders.preferences, course=os.path.abspath(folder) if folder else None)
        self._list()

    def _take_route(self, route: str) -> None:
        Preferences.update(self._folders.preferences, route=route or None)

    def _list(self) -> None:
        preferences = Preferences.read(self._folders.preferences)
        self._classroom.tutor.syllabus.folder = preferences.course
        if browser := self._classroom.pages.browser:
            browser.list_own(preferences.lessons, preferences.course)
