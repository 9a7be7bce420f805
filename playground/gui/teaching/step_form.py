"""The editor's controls for all that a step holds beside its experiment and its words."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, get_args

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QMenu, QSizePolicy, QWidget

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
    read_number,
    row,
    set_tooltip,
    short_number,
)
from playground.lessons.exercises import setting_at
from playground.lessons.lesson import LessonStep
from playground.studies.knobs import knobs
from playground.view import CardName

_MEASURES = {
    "error.test": "test error",
    "error.train": "training error",
    "loss.test": "test loss",
    "loss.train": "training loss",
    "parameters": "parameters",
    "links": "links",
    "regions": "linear regions",
    "largest_weight": "largest weight",
}
_GROUPS = {
    "data": "All the data",
    "seed": "Seed",
    "network": "The network",
    "method": "The method",
    "training": "Objective and steps",
}


def _line(prompt: str, meaning: str = "") -> QLineEdit:
    line = QLineEdit(placeholderText=prompt, maxLength=1000)
    line.setAccessibleName(prompt)
    line.setMinimumHeight(line.sizeHint().height())
    set_tooltip(line, meaning)
    return line


def _parts(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(";"))))


def _measures(name: str) -> Choice:
    choice = Choice(name, [Option(*item) for item in _MEASURES.items()])
    choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return choice


class StepForm(QWidget):
    edited = Signal(object)  # Not dict, which Qt would convert, and crash on a number too large for it.
    """Changes of the step, by key."""
    misread = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._step = LessonStep()
        self.steps = 0
        """In the lesson."""
        self.train = NumberBox("Steps to play", framed=True)
        self.lists = {
            "show": Pill("Cards…", "The cards in view"),
            "controls": Pill("Sliders…", "The settings to offer beside the text"),
            "keep": Pill("Keep…", "Other steps whose curves and boundaries stand beside this one's"),
            "locked": Pill("Locks…", "The settings that the student cannot change"),
        }
        self.pinned = QCheckBox("Show the pinned runs")
        self.question, self.why = _line("A question to answer first"), _line("Why the answer is so")
        self.choices = _line(
            "Yes; No", "The choices, with ; between them. With none, the student guesses a number."
        )
        self.answer, self.guessed = Choice("The right answer"), _measures("The number to guess")
        self.within = _line("within 0.05", "How near the guess must be. 0.05 of an error is 5 points.")
        self.measure, self.side = (
            _measures("The goal's measure"),
            Choice("Side", [Option("below", "<"), Option("above", ">")]),
        )
        self.bound, self.add_goal = _line("0.05"), Pill("Add the goal")
        self.hints = _line("Hints, with ; between them")
        self.solve = Pill("Solution from the window", "The settings in the window are kept as the solution.")
        self._goals: QWidget | None = None
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        self._arrange()

        self.train.typed.connect(self._type_steps)
        for key, button in self.lists.items():
            button.clicked.connect(partial(self._offer, key))
        self.pinned.clicked.connect(lambda on: self.edited.emit({"pinned": on}))
        for line in (self.question, self.choices, self.why, self.within):
            line.editingFinished.connect(self._ask)
        for choice in (self.answer, self.guessed):
            choice.chosen.connect(self._ask)
        self.add_goal.clicked.connect(self._add_goal)
        self.hints.editingFinished.connect(self._type_hints)

    def _arrange(self) -> None:
        layout, played, lists, goal = column(self, 5), row(), FlowLayout(spacing=4), row(spacing=3)
        played.addWidget(Label("Steps to play", "caption", "muted"), 1)
        played.addWidget(self.train)
        for button in (*self.lists.values(), self.add_goal, self.solve):
            button.setProperty("compact", True)
        for button in self.lists.values():
            lists.addWidget(button)
        for widget, share in ((self.measure, 5), (self.side, 0), (self.bound, 2)):
            goal.addWidget(widget, share)
        layout.addLayout(played)
        layout.addLayout(lists)
        asking = (self.question, self.choices, self.answer, self.guessed, self.within, self.why)
        for part in (self.pinned, Label("Question", "strong"), *asking, Label("Challenge", "strong")):
            layout.addWidget(part)
        self._goal_list = column()
        layout.addLayout(self._goal_list)
        layout.addLayout(goal)
        for last in (self.add_goal, self.hints, self.solve):
            layout.addWidget(last)

    def show_step(self, step: LessonStep) -> None:
        self._step, question = step, step.question
        self.train.show_text(f"{step.train:,}")
        self.pinned.setChecked(step.pinned)
        self.question.setText(question.text if question else "")
        self.why.setText(question.why if question else "")
        self.choices.setText("; ".join(question.choices) if question else "")
        self.within.setText(short_number(question.within) if question and question.within is not None else "")
        self.answer.set_options(
            [Option(choice, f"Right: {choice}") for choice in (question.choices if question else ())]
        )
        if question and question.measure:
            names = _MEASURES | {question.measure: _MEASURES.get(question.measure, question.measure)}
            self.guessed.set_options([Option(name, f"Guess: {label}") for name, label in names.items()])
            self.guessed.set_value(question.measure)
        elif question:
            self.answer.set_value(question.answer)
        for widget in (self.choices, self.why):
            widget.setEnabled(question is not None)
        self.answer.setVisible(bool(question and question.choices))
        for each in (self.guessed, self.within):
            each.setVisible(bool(question and question.measure))
        self.hints.setText("; ".join(step.hints))
        self.solve.setText(f"Solution from the window{' ✓' * bool(step.solution)}")
        self._list_goals()

    def _list_goals(self) -> None:
        if self._goals:
            self._goals.hide()
            self._goals.deleteLater()
        self._goals, goals = QWidget(), self._step.goals
        layout = column(self._goals, 0)
        for place, goal in enumerate(goals):
            layout.addLayout(line := row())
            line.addWidget(Label(goal.says, "caption", wrap=True), 1)
            line.addWidget(remove := SignButton("cross", "Remove this goal"))
            remove.clicked.connect(partial(self._set, "goals", goals[:place] + goals[place + 1 :]))
        self._goal_list.addWidget(self._goals)

    def _set(self, key: str, value: Any) -> None:
        self.edited.emit({key: value})

    def _options(self, key: str) -> Mapping[Any, str]:
        if key == "show":
            names = (name for part in get_args(CardName) for name in get_args(part) or [part])
            return {name: name.capitalize() for name in names if name != "compare"}
        if key == "keep":
            return {number: f"Step {number}" for number in range(1, self.steps + 1)}
        if (experiment := self._step.experiment) is None:
            return {}
        layers = {
            f"network.hidden.{n}.{name}": f"Layer {n + 1}: {name}"
            for n in range(min(3, len(experiment.network.hidden)))
            for name in ("units", "activation")
        }
        found = {
            path: knob.label
            for path, knob in knobs(experiment).items()
            if setting_at(experiment, path) is not ...
        }
        return (_GROUPS if key == "locked" else {}) | layers | found

    def _offer(self, key: str) -> None:
        menu, chosen = QMenu(self), self._step.get(key)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for value, label in ({each: str(each) for each in chosen} | dict(self._options(key))).items():
            toggled = tuple(each for each in chosen if each != value) if value in chosen else (*chosen, value)
            action = menu.addAction(label.replace("&", "&&"), partial(self._set, key, toggled))
            action.setCheckable(True)
            action.setChecked(value in chosen)
        menu.popup(self.lists[key].mapToGlobal(self.lists[key].rect().bottomLeft()))

    def _attempt(self, read: Callable[[], dict[str, Any]]) -> None:
        try:
            self.edited.emit(read())
        except ValueError as error:
            self.misread.emit(str(error))

    def _type_steps(self, text: str) -> None:
        self._attempt(lambda: {"train": Span(0, 1, integer=True).read(text)})

    def _type_hints(self) -> None:
        if self.hints.isModified():
            self._set("hints", _parts(self.hints.text()))

    def _ask(self) -> None:
        typed = (self.question, self.choices, self.why, self.within)
        if isinstance(self.sender(), QLineEdit) and not any(line.isModified() for line in typed):
            return  # A choice may hold a ; that the line cannot.
        text, choices = self.question.text().strip(), _parts(self.choices.text())
        if choices:
            kind = {
                "choices": choices,
                "answer": self.answer.value() if self.answer.value() in choices else choices[0],
            }
        else:
            within = read_number(self.within.text())
            kind = {"measure": self.guessed.value(), "within": 0.05 if within is None else within}
        self._set("question", {"text": text, "why": self.why.text(), **kind} if text else None)

    def _add_goal(self) -> None:
        name, side, text = self.measure.value(), self.side.value(), self.bound.text().strip()

        def read() -> dict[str, Any]:
            bound = Span(0, 1, percent=text.endswith("%")).read(text)
            goal = {"says": f"{_MEASURES[name].capitalize()} {side} {text}", "measure": name, side: bound}
            return {"goals": (*self._step.goals, goal)}

        self._attempt(read)
