"""Keeps the user's network when an edit changes the data under it."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Any

from playground.data.dataset import load_dataset
from playground.data.description import Drawn
from playground.data.learning import Unlearnable
from playground.data.scaling import input_keys
from playground.data.source import PLANE
from playground.experiment import Experiment, holding_files
from playground.methods.minibatch import Minibatch
from playground.network.description import MOST_NORMALISED_ROWS, Output
from playground.network.edits import refit, set_depth
from playground.network.given import resized_start
from playground.network.graph import Graph
from playground.network.moves import Moves
from playground.training.heads import head_of, loss_objection
from playground.training.problem import Problem


def edited(old: Problem, changes: Mapping[str, Any]) -> tuple[Problem, Moves | None]:
    """The problem after an edit, less the links, loss and output function that no longer fit it."""
    before = old.experiment
    if changes.get("method.name") == "perceptron" != before.method.name and old.dataset.classes:
        changes = {**_as_rosenblatt(old), **changes}
    if changes.get("data.learn", before.data.learn) != before.data.learn:
        changes = {**_for_other_learning(before, changes["data.learn"]), **changes}
    experiment, dataset = holding_files(before.edit_leaving_inputs(changes)), old.dataset
    data = experiment.data
    if (data, experiment.seed) != (before.data, before.seed):
        if data.drawn and data.drawn == before.data.drawn and data.source != before.data.source:
            experiment = experiment.edit("data.drawn", _drawn_for_new_rows(old, experiment))
        try:
            dataset = load_dataset(experiment.data, experiment.seed)
        except Unlearnable:
            if "data.learn" in changes:
                raise
            return edited(old, {**changes, "data.learn": "target"})
        if bool(dataset.classes) != bool(old.dataset.classes):
            usual: dict[str, Any] = {"training.loss": "auto", "network.output.function": "auto"}
            experiment = experiment.edit_all(usual | ({"method": "adam"} if before.method.own_loss else {}))
        loss, is_same_loss = experiment.training.chosen_loss, experiment.training.loss == before.training.loss
        if loss and is_same_loss and data.source != before.data.source and loss_objection(loss, dataset):
            experiment = experiment.edit("training.loss", "auto")
        is_other = (dataset.learn, dataset.input_names) != (old.dataset.learn, old.dataset.input_names)
        if is_other and "inputs" in (dataset.learn, old.dataset.learn):
            # A table's columns are in any units, and the largest would be all that is compressed.
            is_scaled = data.source.has_columns and not (dataset.image or dataset.classes)
            experiment = experiment.edit("data.scale_targets", is_scaled)
        if dataset.classes != old.dataset.classes:
            experiment = experiment.edit_all(_for_other_classes(experiment, dataset.classes))
    keys, old_keys = input_keys(data, dataset), input_keys(before.data, old.dataset)
    graph, outputs, moves = old.graph, head_of(experiment, dataset).outputs, None
    start, network = before.network.init, experiment.network
    if (start.weights or start.biases) and network.init == start and network.sizes != before.network.sizes:
        experiment = experiment.edit("network.init", resized_start(before.network, network.hidden))
        moves = Moves.in_place(graph, Graph(experiment.network, graph.inputs, graph.outputs, graph.image))
    if (keys, outputs, dataset.image) != (old_keys, graph.outputs, graph.image):
        places = [keys.index(key) if key in keys else -1 for key in old_keys]
        graph = Graph(experiment.network, graph.inputs, graph.outputs, graph.image)
        network, moves = refit(graph, len(keys), outputs, dataset.image, places)
        experiment = experiment.edit("network", network)
    return Problem.of(with_small_batches(old, experiment), dataset, old), moves


def _for_other_learning(before: Experiment, learn: str) -> dict[str, Any]:
    """The edits that drop what was chosen for other targets, and what a flow cannot take."""
    changes: dict[str, Any] = {"training.loss": "auto", "network.output.function": "auto"}
    if learn == "distribution":
        changes["data.growth"] = None
        if not isinstance(before.method, Minibatch):
            changes["method"] = "adam"
        if before.ensemble.in_rounds:
            changes["ensemble"] = "single"
    return changes


def _as_rosenblatt(old: Problem) -> dict[str, Any]:
    """The edits that leave one threshold unit with nothing added, for the perceptron rule."""
    network, dataset = set_depth(old.graph, 0)[0], old.dataset
    network = network.edit_all({"output": Output(), "input_dropout": 0.0})
    plain = {"network": network, "training.loss": "auto", "training.penalty": {}, "training.threshold": 0.5}
    low, high = dataset.bounds
    # Scaling would tilt the arrows against the boundary. Points that lie around 0 can do without it.
    is_centred = dataset.input_names == PLANE and (low <= 0).all() and (high >= 0).all()
    return plain | ({"data.scaling": "none"} if is_centred else {})


def with_small_batches(old: Problem, experiment: Experiment) -> Experiment:
    """Switching batch normalisation on brings a batch size that it can take."""
    size, rows = getattr(experiment.method, "batch_size", 0), len(old.dataset.train)
    switched_on = experiment.network.normalises_batches and not old.graph.network.normalises_batches
    too_large = min(rows, rows if size == "all" else size) > MOST_NORMALISED_ROWS
    return experiment.edit("method.batch_size", 32) if switched_on and too_large else experiment


def _for_other_classes(experiment: Experiment, classes: tuple[str, ...]) -> dict[str, Any]:
    weights = experiment.training.class_weights
    return {
        "training.threshold": 0.5,
        "training.class_weights": weights if classes and weights == "balanced" else "none",
    }


def _drawn_for_new_rows(old: Problem, after: Experiment) -> Drawn:
    """Added points stay while the kind of data does. Moves and erasures name rows that are gone."""
    source = after.data.source
    if type(source) is not type(old.experiment.data.source):
        return Drawn()
    if source.has_columns:
        new = load_dataset(after.data.edit_all({"drawn": Drawn(), "learn": "target"}), after.seed)
        columns = attrgetter("title", "input_names", "target_names", "classes")
        if columns(new) != columns(old.dataset.given):
            return Drawn()
    return Drawn(added=after.data.drawn.added)
