"""Gives a whole run other labels: the names and positions of its units, which change no result."""

from dataclasses import replace
from itertools import product
from typing import Any

from playground.experiment import Experiment
from playground.network.description import Network, Unit, UnitSettings
from playground.network.own import place_after_resizing, with_own
from playground.training.change import Change
from playground.training.record import Record
from playground.training.state import State

Labels = dict[Unit, dict[str, Any]]
"""A new name, a new position or both, by unit."""


def changed_labels(before: Network, after: Network) -> Labels:
    """The labels in which one network differs from another with the same units."""
    old, new = ({own.unit: own for own in network.units} for network in (before, after))
    labels: Labels = {}
    for unit, key in product(old | new, ("name", "position")):
        was, now = (getattr(known.get(unit) or UnitSettings(unit=unit), key) for known in (old, new))
        if was != now:
            labels.setdefault(unit, {})[key] = now
    return labels


def with_later_labels(made: Experiment, source: Experiment, present: Experiment) -> Experiment:
    """An experiment that was `made` from `source`, with the labels that the source has been given since."""
    labels = changed_labels(source.network, present.network)
    return _with_labels(made, _across(labels, source, Change(made), forward=True))


def relabelled(record: Record, experiment: Experiment) -> Record:
    """The run with the labels of `experiment` at every step at which their units exist."""
    now, changes = record.state.edits, [change for _, change in record.log]
    # These two are by the number of edits made.
    experiments = [record.checkpoints[0].experiment, *(change.experiment for change in changes)]
    labels = {now: changed_labels(record.state.experiment.network, experiment.network)}
    for edits in range(now, len(changes)):
        labels[edits + 1] = _across(labels[edits], experiments[edits], changes[edits], forward=True)
    for edits in reversed(range(now)):
        labels[edits] = _across(labels[edits + 1], experiments[edits], changes[edits], forward=False)
    experiments = [_with_labels(each, labels[edits]) for edits, each in enumerate(experiments)]
    experiments[now] = experiment

    def rewritten(state: State) -> State:
        return replace(
            state, experiment=experiments[state.edits], members=tuple(map(rewritten, state.members))
        )

    log = tuple(
        (number, replace(change, experiment=own, original=change.original or change))
        for (number, change), own in zip(record.log, experiments[1:], strict=True)
    )
    return record._replace(
        state=rewritten(record.state),
        ahead=record.ahead and rewritten(record.ahead),
        checkpoints=tuple(map(rewritten, record.checkpoints)),
        log=log,
    )


def _with_labels(experiment: Experiment, labels: Labels) -> Experiment:
    return experiment.edit("network.units", with_own(experiment.network, labels)) if labels else experiment


def _across(labels: Labels, before: Experiment, change: Change, forward: bool) -> Labels:
    """The labels for the units on the other side of an edit, less those of units that are not there."""
    here, there = (before, change.experiment) if forward else (change.experiment, before)
    places: dict[Unit, Unit | None]
    if moves := change.moves:
        old = [(layer, place) for layer, units in enumerate(moves.units) for place in range(len(units))]
        pairs = [(unit, new) for unit in old if (new := moves.unit_after(unit))]
        places = dict(pairs) if forward else {new: unit for unit, new in pairs}
    else:
        places = {unit: _in_place(unit, here, there) for unit in labels}
    return {place: values for unit, values in labels.items() if (place := places.get(unit))}


def _in_place(unit: Unit, here: Experiment, there: Experiment) -> Unit | None:
    """The same unit in another experiment, or None if it is not there.

    Other features are other inputs, and another output function may have fewer outputs.
    """
    old, new = here.network, there.network
    if unit[0] == 0 and here.data.input_choice != there.data.input_choice:
        return None
    if unit[0] > len(old.hidden) and unit[1] > 0 and old.output.function != new.output.function:
        return None
    return place_after_resizing(unit, old.hidden, new.hidden)
