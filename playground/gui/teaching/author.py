"""Where a lecturer records steps from the window, puts them in order and saves them as one file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSize, Signal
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
from playground.gui.session.session import Session
from playground.gui.session.worker import FLAT_OUT
from playground.gui.theme import theme
from playground.gui.workspaces.stage import Stage
from playground.lessons.files import SUFFIX, lesson_text
from playground.lessons.lesson import MOST_STEPS, Lesson, LessonStep
from playground.lessons.recording import recorded, with_own_data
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

    def __init__(self, session: Session, stage: Stage) -> None:
        super().__init__()
        self._player, self._view, self._stage = session.player, session.view, stage
        self.path: Path | None = None
        """Where the lesson was last saved."""
        self._removed: list[tuple[int, LessonStep]] = []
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
            part.setMinimumHeight(50)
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
        self.put_back = Pill("Put back", "Undo the removal of a step (Ctrl+Z in the list)")
        self.go, self.play = (
            Pill("Show", "Put this step in the window"),
            Pill("Try it", "Play the lesson from its start"),
        )
        self.save, self.load, self.dismiss = (
            Pill("Save…", "While this editor is open, Ctrl+S saves the lesson too."),
            Pill("Edit a file…"),
            Pill("Close", "Your steps stay here.", "quiet"),
        )
        top, order, foot = row(), FlowLayout(spacing=4), FlowLayout(spacing=4)
        top.addWidget(Label("Your lesson", "title"), 1)
        top.addWidget(self.dismiss)
        for flow, buttons in (
            (order, (self.up, self.down, self.remove, self.go, self.put_back)),
            (foot, (self.play, self.save, self.load)),
        ):
            for button in buttons:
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
        layout.addWidget(self.notes, 2)
        layout.addLayout(foot)

        self.add.clicked.connect(self.add_step)
        self.up.clicked.connect(lambda: self._shift(-1))
        self.down.clicked.connect(lambda: self._shift(1))
        self.remove.clicked.connect(self._remove)
        self.go.clicked.connect(self._show_step)
        self.play.clicked.connect(lambda: self._with_lesson(self.tried.emit))
        self.save.clicked.connect(self.save_as)
        self.put_back.clicked.connect(self._put_back)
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
        snapshot, refuse = self._player.snapshot, self._player.document.refuse
        try:
            if snapshot is None or len(self.steps) == MOST_STEPS:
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
            step = LessonStep.checked({"experiment": experiment, "train": train, "pace": pace, **staging})
        except InputError as error:
            refuse(str(error))
            return
        self.steps.append(step)
        self._list_steps(len(self.steps) - 1)
        self.title.setFocus()

    def _staging(self) -> dict[str, Any]:
        """The keys of a step that looks as the window does."""
        view = self._view.value.kept().edit_all({"enlarged": None, "boundary.drawing": False})
        if view.workspace != "compare":
            shown = [card.name for card in self._stage.shown_cards() if card is not self._stage.rail]
            inspection = [view.inspection] if view.workspace == "inspect" else []
            return {"show": list(dict.fromkeys(shown + inspection)), "view": view}
        if (study := self._stage.cards["compare"].study) is None:
            raise InputError("Pinned runs cannot be a step. Use a race, or add each run as its own step.")
        return {"study": study, "view": view}

    def take(self, lesson: Lesson) -> None:
        """Add a lesson's steps after those that are here. Claims and quotations name steps by number."""
        self.name.setText(self.name.text() or lesson.title)
        pairs = zip(lesson.steps, lesson.experiments, strict=True)
        self.steps += [step.edit_all({"experiment": experiment, "set": {}}) for step, experiment in pairs]
        self._list_steps(0)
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
        self._filling = False
        for widget in (self.title, self.text, self.notes, self.remove, self.go, self.play, self.save):
            widget.setEnabled(place >= 0)
        self.up.setEnabled(place > 0)
        self.put_back.setVisible(bool(self._removed))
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
        try:
            self.steps[place] = self.steps[place].edit_all(words)
        except InputError as error:
            self._player.document.refuse(str(error))
        self.list.item(place).setText(self._line(place))
        self.edited.emit()

    def _shift(self, by: int) -> None:
        place = self.list.currentRow()
        self.steps.insert(place + by, self.steps.pop(place))
        self._list_steps(place + by)

    def _remove(self) -> None:
        place = self.list.currentRow()
        self._removed.append((place, self.steps.pop(place)))
        self._list_steps(min(place, len(self.steps) - 1))
        self.list.setFocus()

    def _put_back(self) -> None:
        place, step = self._removed.pop()
        self.steps.insert(place, step)
        self._list_steps(min(place, len(self.steps) - 1))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """In the list, Undo puts a removed step back before it goes on to the experiment."""
        if not (
            self._removed and isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Undo)
        ):
            return False
        if event.type() == QEvent.Type.KeyPress:
            self._put_back()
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
