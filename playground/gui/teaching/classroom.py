"""Joins lessons, Present mode and help to the window, and decides what is hidden for them."""

from __future__ import annotations

import os
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from playground.gui.controls import Pill
from playground.gui.teaching.author import Author, ask_for_file
from playground.gui.teaching.browser import Browser
from playground.gui.teaching.help import Hints, KeyList
from playground.gui.teaching.panel import LessonPanel
from playground.gui.teaching.present import Presentation
from playground.gui.teaching.staging import show_cards
from playground.gui.teaching.tutor import Tutor
from playground.lessons.files import load_lesson
from playground.lessons.lesson import Lesson
from playground.settings import InputError

if TYPE_CHECKING:
    from playground.gui.window import Window


class Classroom(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, stage = window, window.stage
        self.tutor = Tutor(window.player, stage)
        self.panel, self.author = LessonPanel(self.tutor), Author(window.player, stage)
        self.presentation, self.hints = Presentation(window, self.tutor), Hints(window.train.network)
        self.browser: Browser | None = None
        self.keys: KeyList | None = None
        self.lessons = Pill("Lessons", "A course to click through (Ctrl+L)", "quiet")
        self.everything = Pill("Show all", "Bring back the data rail (A)", checkable=True)
        self.present = Pill("Present", "Full screen, with large type (F5). Esc comes back.", "strong")
        for button in (self.everything, self.lessons, self.present):
            button.setProperty("compact", True)
            window.top_row.addWidget(button)
        stage.add_side(self.author)
        stage.add_side(self.panel)

        window.player.changed.connect(self._note_play)
        self.lessons.clicked.connect(self.toggle_browser)
        self.present.clicked.connect(self._toggle_presenting)
        self.everything.clicked.connect(self._show_everything)
        self.panel.everything.clicked.connect(self._show_everything)
        self.author.tried.connect(self.open)
        self.author.load.clicked.connect(
            lambda: ask_for_file(stage, False, partial(self.open_file, editing=True))
        )
        self.tutor.stepped.connect(self._follow_step)
        self.presentation.changed.connect(self._follow_step)
        stage.switched.connect(self._leave_browser)
        self._fill_menus()
        self._dress()

    def _fill_menus(self) -> None:
        add, separate = (
            partial(self._window.menus.add, "Teach"),
            partial(self._window.menus.separate, "Teach"),
        )
        add("&Lessons…", self.toggle_browser, "Ctrl+L")
        add("&Next step", partial(self._click, 1), "PgDown")
        add("&Back a step", partial(self._click, -1), "PgUp")
        add("&Restore this step", self.tutor.restore, "Backspace")
        add(
            "Show &all cards and controls",
            lambda: self._show_everything(not self.everything.isChecked()),
            "A",
        )
        separate()
        add("&Present", self.presentation.start, "F5", "Shift+F5")
        add("&Stop presenting", self._escape, "Esc")
        add("Blan&k the screen", self._blank, "B", ".")
        add("Sp&otlight on the pointer", self.presentation.toggle_spotlight, "O")
        separate()
        add("Add &this as a step", self.author.add_step, "Ctrl+T")
        add("&Write your own lesson…", self.author.show)
        self._window.menus.add("Help", "&Keys", self.show_keys, "?", "Shift+?", "F1")
        self._window.menus.add("Help", "&Hints on drawing", self._show_hints)

    def open(self, lesson: Lesson) -> None:
        self._show_browser(False)
        self.author.hide()
        self.hints.hide()
        self._window.rail.draw_points.setChecked(False)
        self.tutor.open(lesson)

    def leave(self) -> None:
        """Make way for other work."""
        self._show_browser(False)
        self.hints.hide()
        self.tutor.leave()

    def open_file(self, name: str | os.PathLike[str], editing: bool = False) -> None:
        """A lesson file, or a shipped lesson by name."""
        try:
            (self.author.take if editing else self.open)(load_lesson(name))
        except InputError as error:
            self._window.document.refuse(str(error))

    @property
    def browsing(self) -> bool:
        return self.browser is not None and not self.browser.isHidden()

    def toggle_browser(self) -> None:
        self._show_browser(not self.browsing)

    def show_keys(self) -> None:
        self.keys = self.keys or KeyList(self._window.bar.play, self._window.menus)
        self.keys.toggle()

    def _leave_browser(self) -> None:
        if self.browsing:
            self._show_browser(False)

    def _note_play(self) -> None:
        if self._window.player.playing:
            self.hints.note_play()

    def _show_hints(self) -> None:
        self._window.stage.switch("train")
        self.hints.show_hint()

    def _show_browser(self, shown: bool) -> None:
        if shown and self.browser is None:
            self.browser = Browser()
            self._window.parts.addWidget(self.browser, 1)
            self.browser.chosen.connect(self.open_file)
            self.browser.dismiss.clicked.connect(self.toggle_browser)
            self.browser.open_file.clicked.connect(
                lambda: ask_for_file(self._window.stage, False, self.open_file)
            )
            self.browser.write.clicked.connect(self.toggle_browser)
            self.browser.write.clicked.connect(self.author.show)
        if self.browser:
            # What goes is hidden first, or for a moment the window would have to hold both.
            parts = ([self._window.bar, self._window.stage], [self.browser])
            for part in parts[not shown]:
                part.hide()
            for part in parts[shown]:
                part.show()
            self._window.notice.raise_()
            if not shown and self.tutor.step:
                self._dress()
            (next(iter(self.browser.tiles.values()), self._window) if shown else self._window).setFocus()

    def _click(self, by: int) -> None:
        """A clicker's two keys. Outside a lesson they play or pause, and restart."""
        shade, player = self.presentation.shade, self._window.player
        if shade.blank:
            self.presentation.toggle_blank()
        elif self.browser and self.browsing:
            focused = [name for name, tile in self.browser.tiles.items() if tile.hasFocus()]
            self.open_file(next(iter(focused or self.browser.tiles)))
        elif self.tutor.lesson:
            self.tutor.move(by)
        elif by > 0:
            player.toggle()
        else:
            player.restart()

    def _blank(self) -> None:
        if self.presentation.active:
            self.presentation.toggle_blank()

    def _escape(self) -> None:
        """One thing at a time, and never out of the program."""
        shade, stage = self.presentation.shade, self._window.stage
        if shade.blank or shade.spotlight:
            shade.set_state(False, False)
        elif self.browsing:
            self._show_browser(False)
        elif stage.enlarged:
            stage.toggle_enlarged()
        else:
            self.presentation.stop()

    def _toggle_presenting(self) -> None:
        if self.presentation.active:
            self.presentation.stop()
        else:
            self.presentation.start()

    def _follow_step(self) -> None:
        self._show_everything(False)

    def _show_everything(self, everything: bool) -> None:
        self.everything.setChecked(everything)
        self.panel.everything.setChecked(everything)
        self._dress()

    def _dress(self) -> None:
        window, step, presenting = self._window, self.tutor.step, self.presentation.active
        everything = self.everything.isChecked()
        guided = step is not None and not everything
        # All the cards need the room that the text had.
        self.panel.setVisible(guided or (step is not None and not presenting and window.width() >= 1500))
        window.top.setVisible(not (presenting and guided))
        window.menus.setVisible(not presenting)
        window.bar.set_bare(guided)
        window.bar.setHidden(self.browsing or bool(step and guided and step.study))
        self.everything.setVisible(presenting or step is not None)
        self.present.setText("End" if presenting else "Present")
        window.train.set_plain(guided or presenting)
        window.stage.set_bare(guided, rail=everything or not (presenting or guided))
        if step and guided:
            show_cards(window.stage, step)
        else:
            window.stage.show_all()
        window.train.show_verdict(step.view.diagnosis if step and guided else not presenting or everything)
