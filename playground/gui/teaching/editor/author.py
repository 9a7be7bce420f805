"""Where a lecturer records steps from the window, puts them in order and saves them as one file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QLineEdit

from playground.gui.controls import Pill, SignButton
from playground.gui.session.pacer import FLAT_OUT
from playground.gui.session.session import Session
from playground.gui.teaching.editor.fields import fill
from playground.gui.teaching.editor.frame import EditorFrame
from playground.gui.teaching.editor.preview import quotation
from playground.gui.teaching.editor.staging import staging
from playground.gui.teaching.library import ask_for_file
from playground.gui.workspaces.stage import Stage
from playground.lessons.draft import Draft, Identity, Unfinished, with_ids
from playground.lessons.files import load_lesson, save_lesson
from playground.lessons.formulas import excesses
from playground.lessons.lesson import MOST_STEPS, Lesson, LessonStep
from playground.lessons.recording import step_from, text_step, with_own_data
from playground.lessons.reordering import reordered
from playground.lessons.resuming import moved_starts, objection_to, run_of, start_of, with_resume
from playground.lessons.writing import edits_between
from playground.settings import InputError


class _Earlier(NamedTuple):
    """What Undo brings back."""

    draft: Draft
    path: Path | None
    whole: bool
    """Whether the change was also of the lesson's own words, its identity and its file."""


class Author(EditorFrame):
    """Every step here has its whole experiment, so that steps can change places."""

    tried = Signal(object)
    """The `Lesson`, to be played."""
    leaving = Signal(object)
    """The `Draft` that another is about to replace."""
    opened = Signal()
    assigning = Signal()
    """The lecturer has asked to set the lesson as homework."""
    saved = Signal(object, object)
    """The path of a lesson that was saved, and what became of the columns that it does not use."""

    def __init__(self, session: Session, stage: Stage) -> None:
        super().__init__()
        self._player, self._view, self._stage = session.player, session.view, stage
        self.path: Path | None = None
        """The file that the lesson was last saved to, or was opened from."""
        self.places: Callable[[], list[str]] = list
        """Gives the folders in which a whole table may lie."""
        self._identity = Identity.new()
        self._past: list[_Earlier] = []
        self._typing: int | None = None
        self.steps: list[LessonStep] = []
        self._unfinished: list[Unfinished] = []
        """One for each step."""
        self.form_made.connect(self._connect)
        self.form_made.connect(self._show_words)
        self.hide()

    def _connect(self) -> None:
        clicks: dict[QAbstractButton, Callable[[], object]] = {
            self.add: lambda: self.add_step(),
            self.add_text: lambda: self.add_step(text_only=True),
            self.up: lambda: self._shift(-1),
            self.down: lambda: self._shift(1),
            self.remove: self._remove,
            self.go: self._show_step,
            self.play: lambda: self._with_lesson(self.tried.emit),
            self.save: self.save_as,
            self.assign: self.assigning.emit,
            self.new: lambda: self.reopen(Draft({}, identity=Identity.new())),
            self.undo: self._undo,
            self.update_step: lambda: self._record(self.list.currentRow()),
            self.duplicate: self._duplicate,
            self.form.challenge.solve: self._keep_solution,
            self.dismiss: self.hide,
        }
        for button, act in clicks.items():
            button.clicked.connect(act)
        for button in (*self.findChildren(Pill), *self.findChildren(SignButton)):
            button.pressed.connect(self._finish_typing)
        for page in self.form.pages.values():
            page.edited.connect(self._edit)
            page.misread.connect(self._player.document.refuse)
        self.form.touched.connect(self._keep_unfinished)
        self.form.cards.resumed.connect(self._set_resume)
        self.form.words.typed.connect(self._keep_words)
        self._player.shown.connect(self._refresh_preview)
        self.list.model().rowsMoved.connect(self._follow_drag, Qt.ConnectionType.QueuedConnection)
        self.list.currentRowChanged.connect(self._show_words)
        self.list.installEventFilter(self)

    def _finish_typing(self) -> None:
        """A button or a shortcut leaves the focus in a line, which then has not yet reported its text."""
        if isinstance(box := self.focusWidget(), QLineEdit) and box.isModified():
            box.editingFinished.emit()

    def add_step(self, *, text_only: bool = False) -> None:
        self._finish_typing()
        self.show()
        self.form.turn_to("Text")
        self._record(len(self.steps), text_only)

    def _record(self, place: int, text_only: bool = False) -> None:
        """The window as the step at a place, which keeps its words and exercises; or as a new last step."""
        snapshot, refuse = self._player.snapshot, self._player.document.refuse
        try:
            if snapshot is None or place == MOST_STEPS:
                raise InputError(
                    f"A lesson has at most {MOST_STEPS} steps."
                    if snapshot
                    else "The engine is still compiling."
                )
            old = self.steps[place] if place < len(self.steps) else None
            pace = None if self._player.pace == FLAT_OUT else self._player.pace
            if text_only:
                step = text_step(self.steps[-1].experiment if self.steps else None, snapshot)
            else:
                start = start_of(self.steps, place, self._player.document.origin)
                step = step_from(snapshot, staging(self._stage, self._view.value), pace, old, start)
        except InputError as error:
            refuse(str(error))
            return
        unfinished = self._unfinished if old else [*self._unfinished, {}]
        self._become([*self.steps[:place], step, *self.steps[place + 1 :]], unfinished, place)
        if old is None:
            self.form.words.title.setFocus()

    def take(self, lesson: Lesson, path: Path | None = None) -> None:
        """Add a lesson's steps after those that are here.

        If there are none, the editor takes on the lesson's id and secret, and Save writes to its `path`.
        """
        self._finish_typing()
        if len(self.steps) + len(lesson.steps) > MOST_STEPS:
            raise InputError(f"A lesson has at most {MOST_STEPS} steps.")
        added, count = Draft.of(lesson), len(self.steps)
        steps = self.steps + reordered(added.steps, range(len(added.steps)), after=count)
        self._become(steps, [*self._unfinished, *added.unfinished], count, whole=True)
        if not count:
            self._identity = added.identity.with_id()
        # Two lessons together are neither one's file, so Save asks where they should go.
        self.path = None if count else path
        if count:
            self._player.document.refuse(
                "Its steps were added after yours. To edit it alone, press New first."
            )
        for key, box in self._head.items():
            fill(box, box.text() or lesson.get(key))
        self.show()

    def draft(self) -> Draft:
        """All that has been typed, whether or not it is a lesson yet."""
        head = {key: box.text() for key, box in self._head.items()} if self._form else {}
        return Draft(head, tuple(self.steps), tuple(self._unfinished), self.list.currentRow(), self._identity)

    def reopen(self, draft: Draft) -> None:
        """Put a draft in place of the lesson that is here. Save asks where it should go."""
        self._finish_typing()
        self.leaving.emit(self.draft())
        self._become(list(draft.steps), list(draft.unfinished), draft.chosen, whole=True)
        self._set_head(draft, None)
        self.show()
        self.form.finish_lines()

    def _set_head(self, draft: Draft, path: Path | None) -> None:
        self.path = path
        self._identity = draft.identity.with_id()
        for key, box in self._head.items():
            fill(box, draft.head.get(key, ""))

    def save_again(self) -> None:
        if self.path:
            self.save_to(self.path)
        else:
            self.save_as()

    def save_as(self) -> None:
        if self.steps:
            ask_for_file(self, True, self.save_to)
        else:
            self._player.document.refuse("The lesson has no steps yet. Close its editor to save the work.")

    def save_to(self, path: Path) -> None:
        self._with_lesson(lambda lesson: self._write(lesson, path))

    def when_saved(self, then: Callable[[Lesson, Path], object]) -> None:
        """Save the lesson, asking where if it has no file, and call `then` with it as that file holds it.

        `then` is not called if the lesson is refused, the dialog is cancelled or the file cannot be written.
        """

        def save(path: Path) -> None:
            def write(lesson: Lesson) -> None:
                self._write(lesson, path)
                then(load_lesson(path), path)

            self._with_lesson(write)

        if not self.steps:
            self._player.document.refuse("The lesson has no steps yet. Add one first.")
        elif self.path:
            save(self.path)
        else:
            self._with_lesson(lambda _: ask_for_file(self, True, save))

    def _write(self, lesson: Lesson, path: Path) -> None:
        tables = save_lesson(lesson, path, self.places())
        self.path = path
        self.saved.emit(path, tables)

    def lesson(self) -> Lesson:
        head = {key: text for key, text in self.draft().head.items() if text}
        return Lesson.checked(head | self._identity._asdict() | {"steps": self.steps})

    def _with_lesson(self, use: Callable[[Lesson], object]) -> None:
        self._finish_typing()
        try:
            use(self.lesson())
        except InputError as error:
            self._player.document.refuse(str(error))

    def _list_steps(self, current: int) -> None:
        self.list.clear()
        self.list.addItems([self._line(place) for place in range(len(self.steps))])
        for place in range(len(self.steps)):
            self.list.item(place).setData(Qt.ItemDataRole.UserRole, place)
        self.list.setCurrentRow(current)
        self._show_words()

    def _line(self, place: int) -> str:
        return f"{place + 1}. {self.steps[place].title or 'Untitled step'}"

    def _show_words(self) -> None:
        place, self._typing = self.list.currentRow(), None
        step = self.steps[place] if 0 <= place < len(self.steps) else LessonStep()
        others = {n + 1: self._line(n) for n in range(len(self.steps)) if n != place}
        self.form.heading.setText(f"Step {place + 1}" if place >= 0 else "No step yet")
        self.form.show_total(self.steps)
        self.form.show_step(step, others, self._unfinished[place] if 0 <= place < len(self.steps) else {})
        self.form.cards.show_objection(objection_to(self.steps, place) if step.resume else None)
        self._refresh_preview()
        parts = (self.form, self.remove, self.go, self.update_step, self.duplicate, self.play, self.save)
        for widget in (*parts, self.new, self.assign):
            widget.setEnabled(place >= 0)
        self.up.setEnabled(place > 0)
        self.undo.setEnabled(bool(self._past))
        self.down.setEnabled(0 <= place < len(self.steps) - 1)

    def _keep_words(self, words: dict[str, str]) -> None:
        if (place := self.list.currentRow()) < 0:
            return
        if self._typing != place:
            self._typing = place
            self._remember()
        try:
            self.steps[place] = self.steps[place].edit_all(words)
            self.form.accept(words)
        except InputError as error:
            self._player.document.refuse(str(error))
        self.list.item(place).setText(self._line(place))
        self._refresh_preview()

    def _keep_unfinished(self, unfinished: Unfinished) -> None:
        if (place := self.list.currentRow()) >= 0:
            self._unfinished[place] = unfinished

    def _refresh_preview(self) -> None:
        """Shown only if the text holds more than plain words, or says why a formula cannot be typeset."""
        text = self.form.words.text.toPlainText()
        if excess := next(excesses(text), None):
            text = f"**{excess.fault}**"
        quote = partial(quotation, self._player.snapshot, self.list.currentRow())
        self.form.words.preview.set_text(text if self.isVisible() and set(text) & set("$*{[") else "", quote)

    def _remember(self, whole: bool = False) -> None:
        self._past.append(_Earlier(self.draft(), self.path, whole))

    def _become(
        self, steps: list[LessonStep], unfinished: list[Unfinished], current: int, whole: bool = False
    ) -> None:
        self._remember(whole)
        self.steps = with_ids(steps)
        self._unfinished = unfinished
        self._list_steps(min(current, len(steps) - 1))

    def _undo(self) -> None:
        draft, path, whole = self._past.pop()
        if whole:
            self.leaving.emit(self.draft())
            self._set_head(draft, path)
        self.steps = list(draft.steps)
        self._unfinished = list(draft.unfinished)
        self._list_steps(draft.chosen)

    def _edit(self, changes: dict[str, Any]) -> None:
        if (place := self.list.currentRow()) < 0:
            return
        old = self.steps[place]
        try:
            viewed = old.edit_all({path: value for path, value in changes.items() if "." in path})
            step = LessonStep.checked(
                dict(viewed) | {key: value for key, value in changes.items() if "." not in key}
            )
        except InputError as error:
            self._player.document.refuse(str(error))
            return
        if step != old:
            # The list stays as it is, since the click that ended the typing may be on its way there.
            typed = self._unfinished[place].items()
            self._unfinished[place] = {
                name: text for name, text in typed if not {name, name.split(".")[0]} & changes.keys()
            }
            self._remember()
            self.steps[place] = step
            self._show_words()

    def _set_resume(self, resume: bool) -> None:
        place = self.list.currentRow()
        try:
            steps = with_resume(self.steps, place, resume, self._player.snapshot)
            self._become(steps, self._unfinished, place)
        except InputError as error:
            self._player.document.refuse(str(error))
            self._show_words()

    def _keep_solution(self) -> None:
        step, document = self.steps[self.list.currentRow()], self._player.document
        assert step.experiment
        own = document.experiment.edit("training.steps", step.experiment.training.steps)
        try:
            edits = edits_between(step.experiment, with_own_data(own))
        except InputError as error:
            document.refuse(str(error))
            return
        if edits:
            self._edit({"solution": edits})
        else:
            document.refuse("Press Show, change the settings until they meet the goals, and try again.")

    def _arrange(self, order: list[int], current: int) -> None:
        self._become(reordered(self.steps, order), [self._unfinished[old] for old in order], current)
        if told := moved_starts(self.steps, order):
            self._player.document.refuse(told)

    def _shift(self, by: int) -> None:
        place, order = self.list.currentRow(), list(range(len(self.steps)))
        order.insert(place + by, order.pop(place))
        self._arrange(order, place + by)

    def _follow_drag(self) -> None:
        order = [self.list.item(n).data(Qt.ItemDataRole.UserRole) for n in range(self.list.count())]
        self._arrange(order, self.list.currentRow())

    def _duplicate(self) -> None:
        place, count = self.list.currentRow(), len(self.steps)
        if count < MOST_STEPS:
            self._arrange([*range(place + 1), *range(place, count)], place + 1)

    def _remove(self) -> None:
        place = self.list.currentRow()
        self._arrange([other for other in range(len(self.steps)) if other != place], place)
        self.list.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """In the list, Undo is of the lesson before it goes on to the experiment."""
        if not (self._past and isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Undo)):
            return False
        if event.type() == QEvent.Type.KeyPress:
            self._undo()
        event.accept()
        return True

    def showEvent(self, event: QShowEvent) -> None:
        self.opened.emit()

    def _show_step(self) -> None:
        step = self.steps[place := self.list.currentRow()]
        try:
            if self._player.open_step(run_of(self.steps, place), "Show a step", step.pace):
                self._view.assign(step.shown(self._view.value.mode))
        except InputError as error:
            self._player.document.refuse(str(error))
