"""The steps that can be undone and redone. Each is a finished value; `RunUndo` has the run's side of it."""

from dataclasses import dataclass, replace
from itertools import count

from playground.experiment import Experiment
from playground.gui.session.location import SaveLocation
from playground.training.footprint import Footprint

MOST_STEPS = 1000
MOST_BYTES = 300 * 10**6


@dataclass(frozen=True, eq=False)
class UndoStep:
    number: int
    text: str
    experiment: Experiment
    location: SaveLocation
    """The work on the other side of the step."""
    gesture: object = None


class UndoStack:
    def __init__(self) -> None:
        self.done: list[UndoStep] = []
        self.undone: list[UndoStep] = []
        """The steps that can be undone, and those that can be redone. In both, the nearest is the last."""
        self._numbers, self._footprint = count(), Footprint()
        self._dropped: list[int] = []

    def push(self, text: str, experiment: Experiment, location: SaveLocation, gesture: object) -> UndoStep:
        """`experiment` and `location` are those before the step. Steps of one `gesture` become one."""
        done = self.done
        if gesture is not None and done and done[-1].gesture == gesture and not self.undone:
            done[-1] = replace(done[-1], text=text)
            return done[-1]
        self._drop(self.undone, len(self.undone))
        done.append(UndoStep(next(self._numbers), text, experiment, location, gesture))
        self._footprint.add(experiment)
        while len(done) > MOST_STEPS or (len(done) > 1 and self._footprint.bytes > MOST_BYTES):
            self._drop(done, 1)
        return done[-1]

    def cross(self, forward: bool, experiment: Experiment, location: SaveLocation) -> UndoStep:
        """The nearest step to redo or undo. It changes sides, and then holds the work that is left."""
        source, target = (self.undone, self.done) if forward else (self.done, self.undone)
        step = source.pop()
        target.append(replace(step, experiment=experiment, location=location, gesture=None))
        self._footprint.add(experiment)
        self._footprint.remove(step.experiment)
        return step

    def give_up(self, number: int) -> None:
        """Drop a step, and all that lie beyond it."""
        for steps in (self.done, self.undone):
            self._drop(steps, next((n for n, step in enumerate(steps, 1) if step.number == number), 0))

    def take_dropped(self) -> tuple[int, ...]:
        """The steps that were dropped since the last call."""
        dropped, self._dropped = tuple(self._dropped), []
        return dropped

    def _drop(self, steps: list[UndoStep], furthest: int) -> None:
        for step in steps[:furthest]:
            self._footprint.remove(step.experiment)
            self._dropped.append(step.number)
        del steps[:furthest]
