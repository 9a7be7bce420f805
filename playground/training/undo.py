"""Takes a run back and forth over the steps of an undo history."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from playground.experiment import Experiment
from playground.training.change import Change
from playground.training.footprint import Footprint
from playground.training.record import Record, Version
from playground.training.run import Run

MOST_BYTES = 250 * 10**6


@dataclass(frozen=True, eq=False)
class _Crossing:
    """What takes the run to the other side of one undo step."""

    record: Record | None
    """The run as it left that side. It is given up first when memory is short, if there are `edits`."""
    arrival: Version
    """The run as it came to this side."""
    edits: tuple[Change, ...] | None = None
    """The live edits that lead there, unless the step began another run."""
    returning: tuple[Change, ...] = ()
    """The live edits that lead back to this side."""
    relabels: bool = False
    """Whether the step changed only names and positions, so that the run itself is the same on both sides."""


class RunUndo:
    """Undoing a live edit keeps the training since, unless that has spoiled the network.

    In every other case the whole run comes back as it was. Each step is known by a number.
    """

    def __init__(self, run: Run) -> None:
        self.run = run
        self._crossings: dict[int, _Crossing] = {}
        """The one that was used longest ago comes first."""
        self._footprint = Footprint()

    @property
    def bytes(self) -> int:
        return self._footprint.bytes

    def knows(self, step: int) -> bool:
        return step in self._crossings

    def edit(self, step: int, change: Change) -> None:
        """A step that is known already takes in this change too, as in a drag."""
        run, known = self.run, self._crossings.get(step)
        record, live = known.record if known else run.record(), run.survives(change)
        relabels = change.only_relabels(run.experiment) and (known is None or known.relabels)
        undo = run.change(change)
        if relabels:
            edits = (known and known.edits) or (undo,)
            self._keep(step, _Crossing(record, run.version, edits, (change,), relabels=True))
        elif not live or (known and known.edits is None):
            self._keep(step, _Crossing(record, run.version))
        elif known and known.edits:
            edits = known.edits if _adds_nothing(undo, known.edits[0]) else (undo, *known.edits)
            earlier = known.returning[: -1 if _adds_nothing(known.returning[-1], change) else None]
            self._keep(step, _Crossing(record, run.version, edits, (*earlier, change)))
        else:
            self._keep(step, _Crossing(record, run.version, (undo,), (change,)))

    def replace_run(self, step: int, act: Callable[[Run], object]) -> None:
        """Do anything other than a live edit to the run, as an undo step. If `act` fails, the run stays."""
        known, before = self._crossings.get(step), self.run.record()
        try:
            act(self.run)
        except Exception:
            self.run.resume(before)
            raise
        self._keep(step, _Crossing(known.record if known else before, self.run.version))

    def replaces(self, step: int) -> bool:
        """Whether `cross` would bring back another run, and not edit this one."""
        way = self._crossings.get(step)
        if way is None or way.edits is None:
            return True
        record = None if way.relabels else way.record
        return record is not None and (self.is_unmoved(step) or self._is_spoiled(record, way.edits[0]))

    def relabels(self, step: int) -> bool:
        """Whether crossing would change only the units' names and positions."""
        return step in self._crossings and self._crossings[step].relabels

    def is_unmoved(self, step: int) -> bool:
        """Whether crossing would only take back a live edit, with no training since."""
        way = self._crossings.get(step)
        return way is not None and way.edits is not None and way.arrival == self.run.version

    def cross(self, step: int, experiment: Experiment) -> None:
        """Undo the step, or redo it. `experiment` is that of the other side."""
        run, way, left = self.run, self._crossings.get(step), self.run.record()
        if way and way.relabels:
            # A drag may end where it began.
            back = run.change(Change(experiment)) if experiment != run.experiment else Change(experiment)
            self._keep(step, _Crossing(None, run.version, (back,), (Change(experiment),), relabels=True))
            return
        returning = None if way is None or way.edits is None else way.returning
        if way and way.record and self.replaces(step):
            run.resume(way.record)
        elif way and way.edits:
            returning = tuple(reversed([run.change(edit) for edit in way.edits]))
        else:
            run.restart(experiment)
        self._keep(step, _Crossing(left, run.version, returning, (way and way.edits) or ()))

    def forget(self, steps: Iterable[int]) -> None:
        for step in steps:
            if way := self._crossings.pop(step, None):
                self._footprint.remove(way)

    def trim(self) -> list[int]:
        """Come within the budget. Returns the steps that can no longer be crossed; never the newest."""
        if self.bytes <= MOST_BYTES:
            return []
        older, dropped = list(self._crossings)[:-1], []
        for step in older:
            way = self._crossings[step]
            if self.bytes > MOST_BYTES and way.edits and way.record:
                lighter = self._crossings[step] = replace(way, record=None)
                self._footprint.add(lighter)
                self._footprint.remove(way)
        for step in older:
            if self.bytes > MOST_BYTES:
                self.forget([step])
                dropped.append(step)
        return dropped

    def _keep(self, step: int, way: _Crossing) -> None:
        self._footprint.add(way)
        self.forget([step])
        self._crossings[step] = way

    def _is_spoiled(self, before: Record, edit: Change) -> bool:
        """Whether the run has diverged, or its training loss has more than doubled and is not small."""
        run, history = self.run, before.history
        if not run.survives(edit):
            return True
        gauge = run.setup.gauge
        earlier = history.get(gauge.key(), np.empty(0))[history["step"] <= before.state.number]
        if not len(earlier):  # The edit was made before the first step.
            earlier = run.history.curves().get(gauge.key(), np.array([gauge.reported(run.measures())]))[:1]
        return not gauge.now(run.measures()) <= 2 * gauge.of(earlier[-1]) + 0.05 * gauge.chance


def _adds_nothing(first: Change, then: Change) -> bool:
    """Whether `then` alone does all that the two would."""
    if first.moves is not None or then.moves is not None:
        return False
    same_layers = first.experiment.network.sizes == then.experiment.network.sizes
    return same_layers and (not len(first.values) or np.array_equal(first.links, then.links))
