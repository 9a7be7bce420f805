"""Where a lecturer records steps from the window, puts them in order and saves them as one file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import (
    QFileDialog,
    QFrame,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QSizePolicy,
    QWidget,
)

from playground.exchange.writing import write_text
from playground.gui.controls import FlowLayout, Label, Pill, column, row, scrolling, set_tooltip
from playground.gui.controls.devices import name_keys
from playground.gui.session.session import Session
from playground.gui.session.worker import FLAT_OUT
from playground.gui.teaching.prose import Prose
from playground.gui.teaching.step_form import StepForm
from playground.gui.theme import theme
from playground.gui.workspaces.stage import Stage
from playground.lessons.files import SUFFIX, lesson_text
from playground.lessons.lesson import MOST_STEPS, Lesson, LessonStep, referred
from playground.lessons.measures import measure, written
from playground.lessons.recording import recorded, with_own_data
from playground.lessons.reordering import reordered
from playground.lessons.writing import edits_between
from playground.settings import InputError

FILTER = f"Lessons (*{SUFFIX})"
_TEXT_HELP = "Write $LaTeX$ for a formula, **stars** for stress, and {{error.test}} for a live number."


def ask_for_file(parent: QWidget, saving: bool, then: Callable[[Path], object]) -> QFileDialog:
    dialog = QFileDialog(parent.window(), "Save the lesson" if saving else "Open a lesson", "", FILTER)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave if saving else QFileDialog.AcceptMode.AcceptOpen)
    dialog.setDefaultSuffix(SUFFIX[1:])
    dialog.selectFile(f"my{SUFFIX}" if saving else "")
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
    return dialog


class Author(QFrame):
    """Every step here has its whole experiment, so that steps can change places."""

    tried = Signal(object)
    """The `Lesson`, to be played."""
    edited = Signal()
    opened = Signal()
    saved = Signal(str)

    def __init__(self, session: Session, stage: Stage) -> None:
        super().__init__()
        self._player, self._view, self._stage = session.player, session.view, stage
        self.path: Path | None = None
        """Where the lesson was last saved."""
        self._past: list[tuple[list[LessonStep], int]] = []
        """To undo: the steps as they were, and the one that was chosen."""
        self._typing: int | None = None
        self.steps: list[LessonStep] = []
        self.setProperty("surface", "card")
        self.setAccessibleName("Your lesson")
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.name, self.list, self.title = QLineEdit(), QListWidget(), QLineEdit()
        self.text, self.notes = QPlainTextEdit(), QPlainTextEdit()
        self._boxes: dict[QLineEdit | QPlainTextEdit, str] = {
            self.name: "The lesson's title",
            self.title: "This step's title",
            self.text: "What the students read",
            self.notes: "Your own notes",
        }
        for box, prompt in self._boxes.items():
            box.setPlaceholderText(prompt)
            box.setAccessibleName(prompt)
        for line in (self.name, self.title):
            line.setMaxLength(200)
        for area in (self.text, self.notes):
            area.setTabChangesFocus(True)
            area.textChanged.connect(self._keep_words)
        set_tooltip(self.text, _TEXT_HELP)
        self.list.setAccessibleName("Steps")
        for part in (self.list, self.text, self.notes):  # They share what the buttons leave.
            part.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
            part.setMinimumHeight(50 if part is self.notes else 90)
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.preview, self.form = Prose(), StepForm()
        self.update_step = Pill(
            "Update", "Give this step the experiment and the view that are in the window."
        )
        self.duplicate = Pill("Duplicate")
        self.add = Pill(
            "Add this as a step",
            "Record the experiment, how far it has run, and the cards in view.",
            "primary",
        )
        self.up, self.down, self.remove = (
            Pill("Up", "Move the step earlier"),
            Pill("Down", "Move the step later"),
            Pill("Remove"),
        )
        self.undo = Pill("Undo", name_keys("Take back the last change of the lesson (Ctrl+Z in the list)"))
        self.go, self.play = (
            Pill("Show", "Put this step in the window"),
            Pill("Try it", "Play the lesson from its start"),
        )
        self.save, self.load, self.dismiss = (
            Pill("Save…", name_keys("While this editor is open, Ctrl+S saves the lesson too.")),
            Pill("Edit a file…"),
            Pill("Close", "Your steps stay here.", "quiet"),
        )
        top, order, foot = row(), FlowLayout(spacing=4), FlowLayout(spacing=4)
        top.addWidget(Label("Your lesson", "title"), 1)
        top.addWidget(self.dismiss)
        for flow, buttons in (
            (order, (self.up, self.down, self.remove, self.go, self.update_step, self.duplicate, self.undo)),
            (foot, (self.play, self.save, self.load)),
        ):
            for button in buttons:
                button.setProperty("compact", True)
                flow.addWidget(button)
        content, frame = QWidget(), column(self, 6, (12, 10, 2, 10))
        layout = column(content, 6)
        frame.addLayout(top)
        frame.addWidget(scrolling(content))
        layout.addWidget(self.name)
        layout.addWidget(self.add)
        layout.addWidget(self.list, 3)
        layout.addLayout(order)
        layout.addWidget(self.title)
        layout.addWidget(self.text, 3)
        layout.addWidget(self.preview)
        layout.addWidget(self.notes, 2)
        layout.addWidget(self.form)
        frame.addLayout(foot)

        self.add.clicked.connect(self.add_step)
        self.up.clicked.connect(lambda: self._shift(-1))
        self.down.clicked.connect(lambda: self._shift(1))
        self.remove.clicked.connect(self._remove)
        self.go.clicked.connect(self._show_step)
        self.play.clicked.connect(lambda: self._with_lesson(self.tried.emit))
        self.save.clicked.connect(self.save_as)
        self.undo.clicked.connect(self._undo)
        self.update_step.clicked.connect(lambda: self._record(self.list.currentRow()))
        self.duplicate.clicked.connect(self._duplicate)
        self.form.edited.connect(self._edit)
        self.form.misread.connect(self._player.document.refuse)
        self.form.solve.clicked.connect(self._keep_solution)
        self.list.model().rowsMoved.connect(self._follow_drag, Qt.ConnectionType.QueuedConnection)
        self._player.shown.connect(self._refresh_preview)
        self.list.installEventFilter(self)
        self.dismiss.clicked.connect(self.hide)
        self.name.textEdited.connect(self.edited)
        self.title.textEdited.connect(self._keep_words)
        self.list.currentRowChanged.connect(self._show_words)
        self._filling = False
        self._list_steps(-1)
        self.hide()

    def sizeHint(self) -> QSize:
        return QSize(theme.px(270), theme.px(300))

    def add_step(self) -> None:
        self.show()
        self._record(len(self.steps))

    def _record(self, place: int) -> None:
        """The window as the step at a place, which keeps its words and exercises; or as a new last step."""
        snapshot, refuse = self._player.snapshot, self._player.document.refuse
        try:
            if snapshot is None or place == MOST_STEPS:
                raise InputError(
                    f"A lesson has at most {MOST_STEPS} steps."
                    if snapshot
                    else "The engine is still compiling."
                )
            pace = None if self._player.pace == FLAT_OUT else self._player.pace
            staging = self._staging()
            if "study" in staging:
                experiment, train = with_own_data(snapshot.problem.experiment), 0
            else:
                experiment, train = recorded(snapshot)
            old = dict(self.steps[place]) if place < len(self.steps) else {}
            step = LessonStep.checked(
                old | {"experiment": experiment, "train": train, "pace": pace, "study": None} | staging
            )
        except InputError as error:
            refuse(str(error))
            return
        self._become([*self.steps[:place], step, *self.steps[place + 1 :]], place)
        self.title.setFocus()

    def _staging(self) -> dict[str, Any]:
        """The keys of a step that looks as the window does."""
        view = self._view.value.kept().edit_all({"enlarged": None, "boundary.drawing": False})
        if view.workspace != "compare":
            shown = [card.name for card in self._stage.shown_cards() if card is not self._stage.rail]
            inspection = [view.inspection] if view.workspace == "inspect" else []
            return {"show": list(dict.fromkeys(shown + inspection)), "view": view}
        if (study := self._stage.cards["compare"].study) is None:
            return {"pinned": True, "view": view}
        return {"study": study, "view": view}

    def take(self, lesson: Lesson) -> None:
        """Add a lesson's steps after those that are here."""
        self.name.setText(self.name.text() or lesson.title)
        pairs = zip(lesson.steps, lesson.experiments, strict=True)
        steps = [step.edit_all({"experiment": experiment, "set": {}}) for step, experiment in pairs]
        self._become(self.steps + steps, 0)
        self.show()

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
        def write(lesson: Lesson) -> None:
            write_text(path, lesson_text(lesson))
            self.path = path
            self.saved.emit(str(path))
            self._player.document.refuse(f"Saved {path.name}. That one file is all that students need.")

        self._with_lesson(write)

    def lesson(self) -> Lesson:
        return Lesson.checked({"title": self.name.text() or "Untitled lesson", "steps": self.steps})

    def _with_lesson(self, use: Callable[[Lesson], object]) -> None:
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
        self.edited.emit()

    def _line(self, place: int) -> str:
        return f"{place + 1}. {self.steps[place].title or 'Untitled step'}"

    def _show_words(self) -> None:
        place, self._filling = self.list.currentRow(), True
        step = self.steps[place] if 0 <= place < len(self.steps) else LessonStep()
        self.title.setText(step.title)
        self.text.setPlainText(step.text)
        self.notes.setPlainText(step.notes)
        self._filling, self._typing, self.form.steps = False, None, len(self.steps)
        self.form.show_step(step)
        self._refresh_preview()
        parts = (self.title, self.text, self.notes, self.form, self.remove, self.go, self.update_step)
        for widget in (*parts, self.duplicate, self.play, self.save):
            widget.setEnabled(place >= 0)
        self.up.setEnabled(place > 0)
        self.undo.setEnabled(bool(self._past))
        self.down.setEnabled(0 <= place < len(self.steps) - 1)

    def _keep_words(self) -> None:
        place = self.list.currentRow()
        if self._filling or place < 0:
            return
        words = {
            "title": self.title.text(),
            "text": self.text.toPlainText(),
            "notes": self.notes.toPlainText(),
        }
        if self._typing != place:
            self._typing = place
            self._past.append((list(self.steps), place))
        try:
            self.steps[place] = self.steps[place].edit_all(words)
        except InputError as error:
            self._player.document.refuse(str(error))
        self.list.item(place).setText(self._line(place))
        self._refresh_preview()
        self.edited.emit()

    def _refresh_preview(self) -> None:
        """Shown only if the text holds more than plain words."""
        text = self.text.toPlainText()
        self.preview.set_text(text if self.isVisible() and set(text) & set("$*{[") else "", self._quote)

    def _quote(self, reference: str) -> str:
        snapshot, place = self._player.snapshot, self.list.currentRow()
        try:
            step, name = referred(reference, place)
        except ValueError:
            return f"(no measure “{reference}”)"
        if snapshot is None or step != place or name.startswith("study."):
            return "…"
        return written(name, measure(snapshot, name), bool(snapshot.problem.dataset.classes))

    def _become(self, steps: list[LessonStep], current: int) -> None:
        self._past.append((list(self.steps), self.list.currentRow()))
        self.steps = steps
        self._list_steps(min(current, len(steps) - 1))

    def _undo(self) -> None:
        self.steps, current = self._past.pop()
        self._list_steps(current)

    def _edit(self, changes: dict[str, Any]) -> None:
        if (place := self.list.currentRow()) < 0:
            return
        try:
            step = LessonStep.checked(dict(self.steps[place]) | changes)
        except InputError as error:
            self._player.document.refuse(str(error))
            return
        if step != self.steps[place]:
            self._become([*self.steps[:place], step, *self.steps[place + 1 :]], place)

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
        self._become(reordered(self.steps, order), current)

    def _shift(self, by: int) -> None:
        place, order = self.list.currentRow(), list(range(len(self.steps)))
        order.insert(place + by, order.pop(place))
        self._arrange(order, place + by)

    def _follow_drag(self) -> None:
        order = [self.list.item(line).data(Qt.ItemDataRole.UserRole) for line in range(self.list.count())]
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
        step = self.steps[self.list.currentRow()]
        self._player.pause()
        if step.experiment and self._player.document.open(step.experiment, "Show a step"):
            self._view.assign(step.shown(self._view.value.mode))
            if step.train:
                self._player.play(step.train)
