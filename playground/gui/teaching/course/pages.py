"""Shows the browser of lessons or the end of a route in place of the stage.

Both are imported when first opened, since they would slow every launch.
"""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from playground.gui.chrome import Chrome
from playground.gui.teaching.library import ask_for_file
from playground.gui.teaching.tutor import Tutor
from playground.homework.tally import first_undone
from playground.lessons.files import routes

if TYPE_CHECKING:
    from playground.gui.teaching.course.browser import Browser
    from playground.gui.teaching.course.route_end import RouteEnd

FIRST_ROUTE = "hour"


class CoursePages(QObject):
    changed = Signal()
    """A page was shown or closed."""
    lesson_chosen = Signal(object)
    """Carries the lesson's name or path."""
    editor_wanted = Signal()
    browser_opening = Signal()
    folder_chosen = Signal(str)
    route_chosen = Signal(str)

    def __init__(self, tutor: Tutor, chrome: Chrome) -> None:
        super().__init__(chrome.stage)
        self._tutor = tutor
        self._chrome = chrome
        self.browser: Browser | None = None
        self.route_end: RouteEnd | None = None
        self._is_for_audience = False
        tutor.ended.connect(self.show_route_end)
        tutor.stepping.connect(self._drop_route_end)
        tutor.session.view.changed.connect(self._follow_mode)

    @property
    def is_browsing(self) -> bool:
        return self.browser is not None and not self.browser.isHidden()

    @property
    def is_shown(self) -> bool:
        return self.is_browsing or self.route_end is not None

    def close(self) -> None:
        if self.is_shown:
            if self.browser:
                self.browser.hide()
            self._drop_route_end()
            self.changed.emit()
            self._chrome.stage.window().setFocus()

    def toggle_browser(self) -> None:
        if self.is_browsing:
            self.close()
            return
        browser = self.browser = self.browser or self._make_browser()
        self._drop_route_end()
        browser.show_route(self._tutor.syllabus.route)
        self.browser_opening.emit()
        browser.tick(self._tutor.workbook.finished())
        browser.show()
        self.changed.emit()
        here = self._tutor.syllabus.here if self._tutor.lesson else None
        tile = browser.tiles.get(here.name if here else "") or next(iter(browser.tiles.values()), None)
        (tile or browser.window()).setFocus()

    def _make_browser(self) -> "Browser":
        from playground.gui.teaching.course.browser import Browser

        browser = Browser()
        self._chrome.add_page(browser)
        browser.chosen.connect(self.lesson_chosen.emit)
        browser.folder_chosen.connect(self.folder_chosen)
        browser.route_chosen.connect(self._take_route)
        browser.dismiss.clicked.connect(self.close)
        browser.open_file.clicked.connect(
            lambda: ask_for_file(self._chrome.stage, False, self.lesson_chosen.emit)
        )
        browser.write.clicked.connect(self.close)
        browser.write.clicked.connect(self.editor_wanted)
        return browser

    def show_route_end(self) -> None:
        from playground.gui.teaching.course.route_end import RouteEnd

        self._drop_route_end()
        self._tutor.player.pause()
        self._is_for_audience = self._tutor.presenting
        page = self.route_end = RouteEnd(self._tutor, self._chrome.stage.window())
        self._chrome.add_page(page)
        page.chosen.connect(self._open_on_route)
        page.back.clicked.connect(self.close)
        page.browse.clicked.connect(self.toggle_browser)
        page.play.clicked.connect(self._play_freely)
        page.show()
        self.changed.emit()
        page.setFocus()

    def _follow_mode(self) -> None:
        if self.route_end and self._is_for_audience != self._tutor.presenting:
            self.show_route_end()

    def _drop_route_end(self) -> None:
        if page := self.route_end:
            self.route_end = None
            page.hide()
            page.deleteLater()
            self.changed.emit()

    def _play_freely(self) -> None:
        self.close()
        self._tutor.leave()

    def turn(self, by: int) -> None:
        """What a clicker's keys do while a page is shown."""
        if self.browser and self.is_browsing:
            focused = [name for name, tile in self.browser.tiles.items() if tile.hasFocus()]
            self.lesson_chosen.emit(next(iter(focused or self.browser.tiles)))
        elif self.route_end and by > 0:
            self.route_end.scroll_on()
        elif self.route_end and not self.route_end.scroll_back():
            self.close()

    def begin_course(self) -> None:
        """Open the first lesson that is not done on the chosen route, or else on the beginners'."""
        route = self._tutor.syllabus.route if self._tutor.syllabus.route in routes() else FIRST_ROUTE
        lessons, done = routes()[route].lessons, self._tutor.workbook.finished()
        self._open_on_route(
            route, next((each for each in lessons if each.title not in done), lessons[0]).name
        )

    def _open_on_route(self, route: str, name: str) -> None:
        """Open a lesson where the student left it, or at an earlier exercise that is not done."""
        tutor = self._tutor
        self._take_route(route)
        self.lesson_chosen.emit(name)
        if tutor.lesson and not tutor.presenting:
            undone = first_undone(tutor.lesson, tutor.workbook.page)
            if index := min(tutor.left_at, undone or 0):
                tutor.jump_to(index)

    def _take_route(self, route: str) -> None:
        self._tutor.syllabus.route = route
        self._tutor.rerouted.emit()
        self.route_chosen.emit(route)
