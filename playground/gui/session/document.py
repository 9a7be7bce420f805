"""The current experiment and its undo stack. Every edit in the window goes through here."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from playground.data.dataset import Dataset
from playground.data.scaling import input_labels
from playground.experiment import Experiment
from playground.network.description import Network
from playground.network.graph import Graph
from playground.network.moves import Moves
from playground.settings import InputError, Settings, kinds
from playground.training.change import Change
from playground.training.problem import Problem
from playground.training.refitting import edited

if TYPE_CHECKING:
    from playground.training.run import Run

MOST_UNDO_STEPS = 1000


@dataclass(eq=False)
class RunCommand:
    """A change for the run. The training thread carries it out, and fills in `opposite.change`.

    Only that thread knows the weights at the moment of a deletion, which undo must bring back.
    """

    change: Change
    opposite: "RunCommand | None" = None
    anew: bool = False
    """Whether it is a new run, and not an edit of this one."""
    resume: "Callable[[Run], None] | None" = None
    """Brings a new run to where saved work left off."""


class Document(QObject):
    changed = Signal()
    refused = Signal(str)
    ordered = Signal(object)

    def __init__(self, experiment: Experiment) -> None:
        super().__init__()
        self.problem = Problem.of(experiment)
        self.undo_stack = QUndoStack(self)
        self.undo_stack.setUndoLimit(MOST_UNDO_STEPS)
        self._gesture: object | None = None

    @property
    def experiment(self) -> Experiment:
        return self.problem.experiment

    @property
    def graph(self) -> Graph:
        return self.problem.graph

    @property
    def dataset(self) -> Dataset:
        return self.problem.dataset

    @property
    def output_function(self) -> str:
        return self.problem.output_function

    @property
    def input_labels(self) -> tuple[str, ...]:
        return input_labels(self.experiment.data, self.dataset)

    def edit(self, path: str, value: Any) -> bool:
        return self.edit_all({path: value}, _describe(self.experiment, path, value))

    def edit_all(self, changes: Mapping[str, Any], text: str) -> bool:
        """One undo step. If it is refused, `refused` says why and nothing changes."""
        return self._attempt(text, lambda: edited(self.problem, changes))

    def _attempt(self, text: str, edit: Callable[[], tuple[Problem, Moves | None]]) -> bool:
        try:
            problem, moves = edit()
        except InputError as error:
            self.refuse(str(error))
            return False
        if problem.experiment != self.experiment:
            self._push(problem, RunCommand(Change(problem.experiment, text, moves)))
        return True

    def objection(self, path: str, value: Any) -> str | None:
        """Why `edit` would refuse, if it would. It reads no data, so it is quick."""
        try:
            if path == "seed" or path.startswith("data."):
                self.experiment.edit(path, value)
            else:
                edited(self.problem, {path: value})
        except InputError as error:
            return str(error)
        return None

    def redraw(self, text: str, edit: Callable[[Graph], tuple[Network, Moves]]) -> bool:
        """Change the drawing. Trained weights follow their units."""

        def redrawn() -> tuple[Problem, Moves]:
            network, moves = edit(self.graph)
            return Problem.of(self.experiment.edit("network", network), like=self.problem), moves

        return self._attempt(text, redrawn)

    def set_weights(self, text: str, weights: Mapping[tuple[int, int, int, int], float]) -> bool:
        return self._set(text, np.array(list(weights)).reshape(-1, 4), np.array(list(weights.values())))

    def set_parameters(self, text: str, graph: Graph, parameters: np.ndarray) -> bool:
        """All of them at once, in the order of `graph`."""
        return self._set(text, graph.addresses(graph.parameter_links), parameters)

    def _set(self, text: str, links: np.ndarray, values: np.ndarray) -> bool:
        if self.experiment.ensemble.in_rounds:
            self.refuse(
                "Each boosted network was fitted to what the earlier ones left, so its weights are fixed."
            )
            return False
        if not (np.abs(values) <= 1e30).all():
            self.refuse("A weight must be a number between −1e30 and 1e30.")
            return False
        change = Change(self.experiment, text, None, links.astype(np.int64), values.astype(np.float64))
        self._push(self.problem, RunCommand(change))
        return True

    def open(self, experiment: Experiment, text: str, resume: "Callable[[Run], None] | None" = None) -> bool:
        """Replace the whole experiment and start a new run. This too can be undone."""
        try:
            problem = Problem.of(experiment)
        except InputError as error:
            self.refuse(str(error))
            return False
        self._push(problem, RunCommand(Change(experiment, text), anew=True, resume=resume))
        return True

    def follow(self, problem: Problem) -> None:
        """Show the settings that the run had at a step that it was rewound to."""
        order = RunCommand(Change(problem.experiment, "Rewind"))
        self.undo_stack.push(_Step(self, problem, order, gesture="rewind", already_done=True))

    def refuse(self, message: str) -> None:
        self.refused.emit(message)

    def begin_gesture(self) -> None:
        """Edits from now to `end_gesture` are one undo step."""
        self._gesture = object()

    def end_gesture(self) -> None:
        self._gesture = None

    @contextmanager
    def gesture(self) -> Iterator[None]:
        self.begin_gesture()
        try:
            yield
        finally:
            self.end_gesture()

    def _push(self, problem: Problem, order: RunCommand) -> None:
        self.undo_stack.push(_Step(self, problem, order, self._gesture))

    def _become(self, problem: Problem, orders: list[RunCommand]) -> None:
        self.problem = problem
        for order in orders:
            self.ordered.emit(order)
        self.changed.emit()


class _Step(QUndoCommand):
    """The experiment before and after, and the orders that take the run from one to the other."""

    def __init__(
        self,
        document: Document,
        after: Problem,
        order: RunCommand,
        gesture: object | None,
        already_done: bool = False,
    ) -> None:
        super().__init__(order.change.text.replace("&", "&&"))
        self._document, self._gesture, self._already_done = document, gesture, already_done
        self._before, self._after = document.problem, after
        order.opposite = RunCommand(Change(document.experiment), order, order.anew)
        self._forward, self._backward = [order], [order.opposite]

    def redo(self) -> None:
        self._document._become(self._after, [] if self._already_done else self._forward)
        self._already_done = False

    def undo(self) -> None:
        self._document._become(self._before, self._backward)

    def id(self) -> int:
        return -1 if self._gesture is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Step) or other._gesture != self._gesture:
            return False
        self._after = other._after
        self.setText(other.text())
        last, new = self._forward[-1], other._forward[0]
        if _replaces(new.change, last.change):
            self._forward[-1] = new
            self._backward[0].opposite = new
        else:
            self._forward.append(new)
            self._backward[:0] = other._backward
        vars(other).clear()  # PySide never frees a merged command, which would keep its data set alive.
        return True


def _replaces(new: Change, old: Change) -> bool:
    """Whether `new` alone does all that the two would."""
    return new.moves is None and old.moves is None and np.array_equal(new.links, old.links)


def carry_out(order: RunCommand, run: "Run") -> None:
    """On the training thread."""
    undo = run.change(order.change)
    if order.opposite:
        # Merged edits share an opposite, whose experiment stays the one at the far end of them all.
        kept = order.opposite.change
        order.opposite.change = replace(undo, experiment=kept.experiment, text=kept.text or undo.text)


def _describe(experiment: Experiment, path: str, value: Any) -> str:
    """Such as "Learning rate: 0.1"."""
    above, _, key = path.removesuffix(".name").rpartition(".")
    try:
        group = experiment.get(above) if above else experiment
    except (AttributeError, IndexError, ValueError):
        group = None
    field = type(group).model_fields.get(key) if isinstance(group, Settings) else None
    title = field.title if field and field.title else key.replace("_", " ").capitalize()
    if isinstance(value, str) and field and (kind := kinds(field.annotation).get(value)):
        value = getattr(kind, "label", value)
    match value:
        case bool() | None | dict():
            return f"{title}: {'off' if value is None or value is False else 'on'}"
        case float():
            return f"{title}: {value:g}"
        case int() | str():
            return f"{title}: {str(value).replace('_', ' ')}"
    return title
