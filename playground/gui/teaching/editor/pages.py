"""The editor's pages, which between them set all that a step holds beside its experiment and its view."""

from collections.abc import Mapping
from functools import partial
from typing import Any, get_args

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QLayout, QLineEdit, QMenu, QPlainTextEdit, QSizePolicy, QWidget

from playground.gui.controls import (
    Choice,
    FlowLayout,
    Label,
    NumberBox,
    Option,
    Pill,
    SignButton,
    Span,
    column,
    row,
    set_tooltip,
)
from playground.gui.teaching.editor.fields import (
    Box,
    ClaimList,
    MeasureChoice,
    fill,
    line,
)
from playground.gui.teaching.prose import Prose
from playground.gui.theme import theme
from playground.lessons.exercises import Claim, Goal, setting_at
from playground.lessons.lesson import LessonStep, referred
from playground.studies.knobs import knobs
from playground.view import CardName, Instrument

_TEXT_HELP = (
    "Write $LaTeX$ for a formula, **stars** for stress, {{error.test}} for a live number, "
    "[this](unit:1,0) to point at a unit, and [epoch](term) for the glossary."
)
_CARDS = {
    name: name.capitalize()
    for part in get_args(CardName)
    for name in get_args(part) or [part]
    if name != "compare"
}
_GROUPS = {
    "data": "All the data",
    "seed": "Seed",
    "network": "The network",
    "method": "The method",
    "training": "Objective and steps",
}
_PACE = Span(0.1, 1000, log=True, before={"auto": None})


def _parts(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(";"))))


def _settings(step: LessonStep) -> dict[str, str]:
    """Those of the step's experiment that a slider or a lock can take, by path."""
    if (experiment := step.experiment) is None:
        return {}
    layers = {
        f"network.hidden.{n}.{name}": f"Layer {n + 1}: {name}"
        for n in range(min(3, len(experiment.network.hidden)))
        for name in ("units", "activation")
    }
    offered = knobs(experiment).items()
    return layers | {path: knob.label for path, knob in offered if setting_at(experiment, path) is not ...}


def _labelled(label: Label, control: QWidget) -> QLayout:
    layout = row()
    layout.addWidget(label, 1)
    layout.addWidget(control)
    return layout


class Page(QWidget):
    edited = Signal(object)  # Not dict, which Qt would convert, and crash on a number too large for it.
    """Changes of the step, by path."""
    misread = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.lists: dict[str, Pill] = {}
        """By path, the buttons whose menus tick the members of a list."""
        self.boxes: dict[str, Box] = {}
        """The boxes that can hold unfinished input. Drafts know them by these names, such as question.why."""
        self._step, self._others = LessonStep(), dict[int, str]()
        self._lines: dict[str, QLineEdit] = {}

    def show_step(self, step: LessonStep, others: dict[int, str]) -> None:
        """`others` has the names of the lesson's other steps, by number."""
        self._step, self._others = step, others
        for key, box in self._lines.items():
            fill(box, step.get(key))

    def _stack(self, *parts: QWidget | QLayout) -> None:
        layout = column(self, 5)
        for part in parts:
            layout.addWidget(part) if isinstance(part, QWidget) else layout.addLayout(part)
        layout.addStretch()

    def _set(self, path: str, value: Any) -> None:
        self.edited.emit({path: value})

    def _line(self, key: str, prompt: str, meaning: str, most: int = 1000) -> QLineEdit:
        box = self._lines[key] = line(prompt, meaning, most)
        self.boxes[key] = box
        box.editingFinished.connect(lambda: self._set(key, box.text()) if box.isModified() else None)
        return box

    def _list(self, path: str, text: str, meaning: str) -> Pill:
        button = self.lists[path] = Pill(text, meaning, compact=True)
        button.clicked.connect(partial(self._offer, path))
        return button

    def _options(self, path: str) -> Mapping[Any, str]:
        return {}

    def _offer(self, path: str) -> None:
        menu, chosen, options = QMenu(self), self._step.get(path), dict(self._options(path))
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for value, label in (options | {each: str(each) for each in chosen if each not in options}).items():
            toggled = tuple(each for each in chosen if each != value) if value in chosen else (*chosen, value)
            action = menu.addAction(label.replace("&", "&&"), partial(self._set, path, toggled))
            action.setCheckable(True)
            action.setChecked(value in chosen)
        menu.popup(self.lists[path].mapToGlobal(self.lists[path].rect().bottomLeft()))


class TextPage(Page):
    typed = Signal(object)
    """The words, by key, at every keystroke."""

    def __init__(self) -> None:
        super().__init__()
        self.title, self.preview = line("This step's title", most=200), Prose()
        self.text, self.notes = QPlainTextEdit(), QPlainTextEdit()
        self.remember = self._line("remember", "A sentence to remember", "It closes the step.")
        layout = column(self, 5)
        for part, share in zip(
            (self.title, self.text, self.preview, self.remember, self.notes), (0, 3, 0, 0, 1), strict=True
        ):
            layout.addWidget(part, share)
        for area, prompt, height in (
            (self.text, "What the students read", 90),
            (self.notes, "Your notes, which they can read at home", 46),
        ):
            area.setPlaceholderText(prompt)
            area.setAccessibleName(prompt)
            area.setTabChangesFocus(True)
            area.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
            area.setMinimumHeight(theme.px(height))
            area.textChanged.connect(self._report)
        self.boxes |= {"title": self.title, "text": self.text, "notes": self.notes}
        set_tooltip(self.text, _TEXT_HELP)
        self.title.textEdited.connect(self._report)

    def show_step(self, step: LessonStep, others: dict[int, str]) -> None:
        super().show_step(step, others)
        self.blockSignals(True)
        if self.title.text() != step.title:
            fill(self.title, step.title)
        for area, text in ((self.text, step.text), (self.notes, step.notes)):
            if area.toPlainText() != text:
                area.setPlainText(text)
        self.blockSignals(False)

    def _report(self) -> None:
        words = {"text": self.text.toPlainText(), "notes": self.notes.toPlainText()}
        self.typed.emit(words | {"title": self.title.text()})


class CardsPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.train, self.pace = NumberBox("Steps to play", framed=True), NumberBox("Its pace", framed=True)
        self._played, self._paced = (Label("", "caption", "muted") for _ in range(2))
        self.point = Choice("The card to watch", narrow=True)
        self.pinned, self.diagnosis = QCheckBox("Show the pinned runs"), QCheckBox("Show the diagnosis")
        self.label = self._line("label", "Its name among kept runs", "Without one, the title serves.", 60)
        lists = FlowLayout(spacing=4)
        for button in (
            self._list("show", "Cards…", "The cards in view"),
            self._list("controls", "Sliders…", "The settings to offer beside the text"),
            self._list("keep", "Keep…", "Other steps whose curves and boundaries stand beside this one's"),
            self._list("view.without", "Hide…", "Instruments that are left out until Show all"),
        ):
            lists.addWidget(button)
        self.chosen = Label("", "caption", "muted", wrap=True)
        timing = _labelled(self._played, self.train), _labelled(self._paced, self.pace)
        self._stack(*timing, lists, self.chosen, self.point, self.diagnosis, self.pinned, self.label)
        self.boxes |= {"train": self.train, "pace": self.pace}
        self.train.typed.connect(partial(self._type, "train", Span(0, 1, integer=True)))
        self.pace.typed.connect(partial(self._type, "pace", _PACE))
        self.point.chosen.connect(partial(self._set, "point"))
        self.pinned.clicked.connect(lambda on: self._set("pinned", on))
        self.diagnosis.clicked.connect(lambda on: self._set("view.diagnosis", on))

    def show_step(self, step: LessonStep, others: dict[int, str]) -> None:
        super().show_step(step, others)
        steps = f"{step.experiment.step_name if step.experiment else 'step'}s".capitalize()
        self._played.setText(f"{steps} to play")
        self._paced.setText(f"{steps} a second")
        for box in (self.train, self.pace):
            box.setModified(False)  # Or it would go on showing what was typed for another step.
        self.train.show_text(f"{step.train:,}")
        self.pace.show_text(_PACE.write(step.pace))
        cards = dict.fromkeys([*step.show, *filter(None, [step.point])])
        watched = [Option(name, f"Watch: {name}") for name in cards]
        self.point.set_options([Option(None, "No card to watch"), *watched])
        self.point.set_value(step.point)
        self.pinned.setChecked(step.pinned)
        self.diagnosis.setChecked(step.view.diagnosis)
        self.lists["keep"].setEnabled(bool(others or step.keep))
        compared = "a study" if step.study else "runs side by side" * bool(step.keep or step.pinned)
        names = _settings(step)
        sliders = ", ".join(names.get(path, path) for path in step.controls)
        self.chosen.setText(
            f"Shows {compared or ', '.join(step.show)}." + f" Sliders: {sliders}." * bool(sliders)
        )

    def _options(self, path: str) -> Mapping[Any, str]:
        if path == "view.without":
            return {name: name.replace("_", " ").capitalize() for name in get_args(Instrument)}
        return _CARDS if path == "show" else self._others if path == "keep" else _settings(self._step)

    def _type(self, key: str, span: Span, text: str) -> None:
        try:
            self._set(key, span.read(text))
        except ValueError as error:
            self.misread.emit(str(error))


class QuestionPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.question = line("A question to answer first", "The step waits for the answer, which is marked.")
        self.why = line("Why the answer is so", most=2000)
        self.choices = line(
            "Choices, such as Yes; No", "With ; between them. With none, the student guesses a number.", 8000
        )
        self.answer = Choice("The right answer", narrow=True)
        self.guessed = MeasureChoice("The number to guess", "Guess: ")
        self.within = line("How near", "How near the guess must be. 5% of an error is 5 points.")
        self._near = QWidget()
        near = row(self._near)
        near.addWidget(Label("Right if within", "caption", "muted"))
        near.addWidget(self.within)
        self.beside = Choice("What is shown meanwhile", narrow=True)
        self.ask = self._line("ask", "A question for the room", "It follows the text, and takes no answer.")
        guessing = (self.guessed.choice, self.guessed.typed, self._near)
        asking = (self.question, self.choices, self.answer, *guessing, self.why, self.beside)
        self._stack(*asking, Label("To discuss", "small_strong"), self.ask)
        self._typed = (self.question, self.choices, self.why, self.within, self.guessed.typed)
        self.boxes |= {
            "question.text": self.question,
            "question.choices": self.choices,
            "question.why": self.why,
            "question.within": self.within,
            "question.measure": self.guessed.choice,
            "question.other": self.guessed.typed,
        }
        self.guessed.choice.currentIndexChanged.connect(
            lambda: self.guessed.typed.setVisible(self.guessed.is_other)
        )
        for box in self._typed:
            box.editingFinished.connect(self._finish_typing)
        for choice in (self.answer, self.guessed.choice, self.beside):
            choice.chosen.connect(self._report)

    def show_step(self, step: LessonStep, others: dict[int, str]) -> None:
        super().show_step(step, others)
        question = step.question
        choices, measure = (question.choices, question.measure) if question else ((), None)
        fill(self.question, question.text if question else "")
        fill(self.why, question.why if question else "")
        fill(self.choices, "; ".join(choices))
        within = question.within if question else None
        fill(self.within, "" if within is None else Span(0, 1).write(within))
        self.answer.set_options([Option(choice, f"Right: {choice}") for choice in choices])
        self.answer.set_value(question and question.answer)
        self.guessed.set_value(measure or "error.test")
        results = [Option(number, f"Ask beside {name}") for number, name in others.items()]
        self.beside.set_options([Option(None, "Ask beside this step's start"), *results])
        self.beside.set_value(question.beside if question and question.beside in others else None)
        self.beside.setVisible(bool(question and others))
        self.answer.setVisible(bool(choices))
        for each in (self.guessed.choice, self._near):
            each.setVisible(bool(measure))
        self.guessed.typed.setVisible(self.guessed.is_other)

    def _finish_typing(self) -> None:
        if any(box.isModified() for box in self._typed):
            self._report()

    def _report(self) -> None:
        text, before = self.question.text().strip(), self._step.question
        # A choice from a file may hold a ; that the line cannot.
        choices = before.choices if before and not self.choices.isModified() else _parts(self.choices.text())
        kind: dict[str, Any]
        if not text:
            self._set("question", None)
            return
        if choices:
            answer = self.answer.value()
            kind = {"choices": choices, "answer": answer if answer in choices else choices[0]}
        elif not self.guessed.value():
            self.guessed.typed.show()
            return
        else:
            near = self.within.text().strip() or "0.05"
            try:
                referred(self.guessed.value(), 0)
                kind = {"measure": self.guessed.value(), "within": Span(0, 1, percent="%" in near).read(near)}
            except ValueError as error:
                self.misread.emit(str(error))
                return
        self._set("question", {"text": text, "why": self.why.text(), "beside": self.beside.value(), **kind})


class GoalsPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.goals, self.hints = ClaimList(Goal), line("Hints, with ; between them", most=10_000)
        self.solve = Pill(
            "Solution from the window", "The window's settings are kept as the solution.", compact=True
        )
        self.unsolve = SignButton("cross", "Remove the solution")
        self.chosen = Label("", "caption", "muted", wrap=True)
        buttons = FlowLayout(spacing=4)
        locks = self._list("locked", "Locks…", "The settings that the student cannot change")
        for button in (locks, self.solve, self.unsolve):
            buttons.addWidget(button)
        self._stack(self.goals, self.hints, buttons, self.chosen)
        self.boxes |= {"hints": self.hints, **self.goals.boxes}
        self.goals.edited.connect(partial(self._set, "goals"))
        self.goals.misread.connect(self.misread)
        self.hints.editingFinished.connect(self._type_hints)
        self.unsolve.clicked.connect(lambda: self._set("solution", {}))

    def show_step(self, step: LessonStep, others: dict[int, str]) -> None:
        super().show_step(step, others)
        self.goals.show_claims(step.goals)
        fill(self.hints, "; ".join(step.hints))
        self.unsolve.setVisible(bool(step.solution))
        names = self._options("locked")
        locked, solved = (
            ", ".join(names.get(path, path) for path in part) for part in (step.locked, step.solution)
        )
        said = [f"Locked: {locked}."] * bool(locked) + [f"The solution sets {solved}."] * bool(solved)
        said += ["Lock the data if this is to be marked."] * bool(step.goals and "data" not in step.locked)
        self.chosen.setText(" ".join(said))

    def _options(self, path: str) -> Mapping[Any, str]:
        return _GROUPS | _settings(self._step)

    def _type_hints(self) -> None:
        if self.hints.isModified():
            self._set("hints", _parts(self.hints.text()))


class MorePage(Page):
    """The step's claims, and what describes the whole lesson."""

    def __init__(self) -> None:
        super().__init__()
        self.claims = ClaimList(Claim)
        self.summary = line("Its summary", "The browser shows it under the pointer.", 500)
        self.chapter = line("Its chapter", most=200)
        about = Label("Claims, which “playground lessons --check” tests", "small_strong", wrap=True)
        self._stack(about, self.claims, Label("The whole lesson", "small_strong"), self.summary, self.chapter)
        self.boxes |= self.claims.boxes
        self.claims.edited.connect(partial(self._set, "claims"))
        self.claims.misread.connect(self.misread)

    def show_step(self, step: LessonStep, others: dict[int, str]) -> None:
        super().show_step(step, others)
        self.claims.show_claims(step.claims)
