"""Units are told apart here by their names, which every unit is given, and never by the edits' own record."""

from itertools import count

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground import Experiment, InputError
from playground.exchange.saved import read_work, save_work
from playground.exchange.work import Work
from playground.network import clip, edits, own
from playground.network.graph import BIAS
from playground.network.moves import Moves
from playground.network.sketch import Sketch
from playground.network.starts import starting_parameters
from playground.training.change import Change
from playground.training.kept_start import with_kept_start, without_scaling
from playground.training.problem import Problem
from playground.training.run import Run

POINTS = np.random.default_rng(0).normal(size=(20, 2))


def experiment_of(*hidden, **network):
    layers = [layer if isinstance(layer, dict) else {"units": layer} for layer in hidden]
    return Experiment(data={"source": {"name": "moons", "points": 40}}, network={"hidden": layers, **network})


def named(experiment):
    graph = Problem.of(experiment).graph
    numbers = range(graph.first[-1])
    units = [{"unit": graph.unit(n), "name": f"u{n}x", "position": (n / 64, 1 - n / 64)} for n in numbers]
    return experiment.edit("network.units", units)


def weights_by_name(graph, parameters):
    rows = graph.addresses(graph.links).tolist()
    return {
        ("" if a == BIAS else graph.name_of((a, i)), graph.name_of((b, j))): parameters[at]
        for (a, i, b, j), at in zip(rows, graph.links.parameter, strict=True)
    }


def units_by_name(graph):
    return {
        each.name: (each.position, graph.activations[graph.number(unit)], graph.leaks[graph.number(unit)])
        for unit, each in graph.own.items()
    }


def frozen_by_name(graph):
    return {(graph.name_of(link[:2]), graph.name_of(link[2:])) for link in graph.network.frozen}


def apply(run, edited, weights=None):
    """As the window does it."""
    network, moves = edited
    problem = Problem.of(run.experiment.edit("network", network))
    links, values = (
        np.array(list(weights or {}), int).reshape(-1, 4),
        np.array(list((weights or {}).values())),
    )
    return run.change(Change(with_kept_start(run.problem, problem, moves), "edit", moves, links, values))


def linked(run, *link):
    graph = run.problem.graph
    sketch = Sketch(graph)
    sketch.link(graph.number(link[:2]), graph.number(link[2:]))
    return sketch.finished()


def has_path(links, start, end):
    return start == end or any(has_path(links, b, end) for a, b in links if a == start)


def random_edit(data, run, names):
    """The edit, its new weights, and the names of the units and links that it may change."""
    graph, pick = run.problem.graph, lambda choices: data.draw(st.sampled_from(list(choices)))
    sketch, last = Sketch(graph), len(graph.sizes) - 1
    units = [graph.unit(number) for number in range(graph.first[-1])]
    hidden = [unit for unit in units if 0 < unit[0] < last]
    links = [pair for pair in weights_by_name(graph, run.parameters) if pair[0]]
    kind = pick(["link", "link", "link", "put", "join", "paste", "remove", "prune", "activation", "freeze"])
    if kind == "link":
        source, target = pick(u for u in units if u[0] < last), pick(u for u in units if u[0])
        ends = graph.name_of(source), graph.name_of(target)
        if has_path(links, *ends[::-1]):
            with pytest.raises(InputError, match="cycle"):
                linked(run, *source, *target)
            return None
        edited = linked(run, *source, *target)
        after = Problem.of(run.experiment.edit("network", edited[0])).graph
        assert {pair for pair in weights_by_name(after, np.zeros(after.parameters)) if pair[0]} == {
            *links,
            ends,
        }
        return edited, {}, set()
    if kind == "put" or not hidden:
        layer = pick(range(1, last + 1))
        if layer == last or pick([True, False]):
            sketch.add_layer(layer)
        number = sketch.add_unit(layer, (0.5, 0.5))
        sketch.names[number] = next(names)
        sketch.link_like_the_rest(number)
    elif kind == "join":
        sketch.join(graph.number(pick(hidden)), pick(range(1, last)))
    elif kind == "paste":
        copied = clip.copy(graph, run.parameters, {pick(hidden), pick(hidden)}, {})
        clip.paste(sketch, copied, [(0.9, 0.9)] * len(copied.copied))
    elif kind == "remove":
        return edits.remove(graph, [unit := pick(hidden)]), {}, {graph.name_of(unit)}
    elif kind == "activation":
        network = own.with_activation(graph, [unit := pick(hidden)], pick(["relu", "elu", "step", "tanh"]))
        return (network, Moves.in_place(graph, graph)), {}, {("activation", graph.name_of(unit))}
    else:
        weak = graph.parameter_links.take(edits.weak_links(graph, run.parameters, 0.3))
        chosen = list(map(tuple, graph.addresses(weak).tolist()))
        if kind == "freeze":
            return edits.freeze_links(graph, chosen), {}, set()
        return (
            edits.remove(graph, links=chosen),
            {},
            {(graph.name_of(c[:2]), graph.name_of(c[2:])) for c in chosen},
        )
    return sketch.finished(), sketch.weights, set()


@settings(max_examples=60, deadline=None)
@given(st.lists(st.integers(1, 3), max_size=3), st.booleans(), st.data())
def test_any_sequence_of_edits_keeps_the_other_weights_names_and_positions(sizes, trains, data):
    layers = [
        {"units": n, "activation": a, "leak": 0.3}
        for n, a in zip(sizes, ["leaky_relu", "tanh", "elu"], strict=False)
    ]
    run, names = Run(named(experiment_of(*layers))), (f"new{n}x" for n in count())
    for _ in range(8):
        run.advance(int(trains))
        graph, before = run.problem.graph, run.parameters
        if not (edit := random_edit(data, run, names)):
            continue
        edited, weights, touched = edit
        apply(run, edited, weights)
        after = run.problem.graph
        starts = (starting_parameters(each, 0) for each in (graph, after))
        for old, new in ((before, run.parameters), starts):
            old, new = weights_by_name(graph, old), weights_by_name(after, new)
            kept = {
                ends: value for ends, value in old.items() if ends not in touched and not touched & {*ends}
            }
            assert {ends: new.get(ends) for ends in kept} == kept
            assert not touched & new.keys()
        for name, (position, *function) in units_by_name(graph).items():
            if name not in touched:
                assert units_by_name(after)[name][0] == position
                assert ("activation", name) in touched or list(units_by_name(after)[name][1:]) == function
        assert frozen_by_name(graph) & new.keys() <= frozen_by_name(after)


def test_a_link_within_a_layer_splits_it_and_the_next_one_joins_the_new_layer():
    run = Run(named(experiment_of(3)))
    apply(run, linked(run, 1, 0, 1, 1))
    assert run.problem.graph.sizes == (2, 2, 1, 1) and run.problem.graph.name_of((2, 0)) == "u3x"
    apply(run, linked(run, 1, 0, 1, 1))
    assert run.problem.graph.sizes == (2, 1, 2, 1)


def test_a_unit_that_changes_layers_computes_and_is_frozen_as_before():
    run = Run(experiment_of({"units": 2, "activation": "relu", "frozen": True}, 2))
    run.advance(3)
    before = run.fit.predict(POINTS)
    apply(run, linked(run, 1, 0, 1, 1), {(1, 0, 2, 0): 0.0})
    assert np.allclose(run.fit.predict(POINTS), before, atol=1e-12)
    assert [layer.frozen for layer in run.experiment.network.hidden] == [True, True, False]


@pytest.mark.parametrize(
    ("hidden", "link", "words"),
    [
        ((2, 2), (2, 0, 1, 0), "cycle"),
        ((2,), (2, 0, 1, 0), "start at an output"),
        ((2,), (1, 0, 0, 0), "end at an input"),
        ((2, {"units": 2, "residual": 1}), (1, 0, 1, 1), "residual"),
        (({"units": 2, "norm": "layer"},), (1, 0, 1, 1), "normalised"),
    ],
)
def test_a_link_that_cannot_be_drawn_is_refused_with_the_reason(hidden, link, words):
    with pytest.raises(InputError, match=words):
        linked(Run(experiment_of(*hidden)), *link)


def test_a_run_in_which_a_unit_changed_layers_is_undone_saved_and_replayed(tmp_path):
    run = Run(experiment_of(3, 2))
    run.advance(4)
    trained = run.parameters
    undo = apply(run, linked(run, 1, 2, 1, 0))
    redo = run.change(undo)
    assert np.array_equal(run.parameters, trained)
    run.change(redo)
    run.advance(4)
    save_work(Work.of(run), tmp_path / "drawn.playground")
    again = read_work(tmp_path / "drawn.playground").run()
    again.rewind(1)
    again.checkpoints[1:] = []
    again.rewind(7)
    run.rewind(7)
    assert np.array_equal(again.parameters, run.parameters)


def test_pasted_units_have_the_weights_and_links_of_the_copied_and_names_of_their_own():
    run = Run(named(experiment_of(2, {"units": 2, "activation": "elu"}, frozen=[(1, 0, 2, 1)])))
    run.advance(3)
    graph, old = run.problem.graph, weights_by_name(run.problem.graph, run.parameters)
    copied = clip.copy(graph, run.parameters, [(0, 0), (1, 0), (2, 1)], {})
    apply(run, edits.remove(graph, [(2, 0)]))
    sketch = Sketch(run.problem.graph)
    clip.paste(sketch, clip.Clip.model_validate_json(copied.model_dump_json()), [None, None])
    apply(run, sketch.finished(), sketch.weights)
    twin = {"u2x": "u2x2", "u5x": "u5x2"}
    wanted = {
        (twin.get(a, a), twin.get(b, b)): w for (a, b), w in old.items() if {a, b} & {*twin} and b != "u4x"
    }
    new = weights_by_name(run.problem.graph, run.parameters)
    assert {ends: w for ends, w in new.items() if {*ends} & {*twin.values()}} == wanted
    assert ("u2x2", "u5x2") in frozen_by_name(run.problem.graph)
    assert units_by_name(run.problem.graph)["u5x2"][1] == "elu"


def test_a_kept_start_gives_way_to_another_seed_scale_or_member():
    run = Run(experiment_of(3))
    apply(run, linked(run, 1, 0, 1, 1))
    kept, plain = run.experiment, run.experiment.edit("network.init.kept", None)

    def start(experiment, member=0):
        return starting_parameters(Problem.of(experiment).graph, experiment.seed, member)

    assert not np.array_equal(start(kept), start(plain)) and np.array_equal(start(kept, 1), start(plain, 1))
    for path, value in {"seed": 1, "network.init.scale": 1.01, "network.init.draw": 1}.items():
        assert np.array_equal(start(kept.edit(path, value)), start(plain.edit(path, value)))


def test_a_unit_in_the_place_of_a_removed_one_does_not_start_as_its_neighbour():
    run = Run(experiment_of(2))
    apply(run, edits.remove(run.problem.graph, [(1, 0)]))
    apply(run, edits.add_unit(run.problem.graph, 1))
    first, second = run.problem.graph.weights(run.parameters)[0, 1].T
    assert abs(np.linalg.det([first, second])) > 1e-3


@pytest.mark.parametrize("steps", [0, 5])
@pytest.mark.parametrize("ensemble", ["single", {"name": "restarts", "size": 2}])
def test_removing_the_scaling_changes_no_prediction(steps, ensemble):
    typed = {"weights": {"0-1": [[5, "drawn"], [5, 1]]}, "biases": {1: [3, "drawn"]}}
    experiment = experiment_of(2, init=typed, skip=[(0, 1, 2, 0)]).edit("data.features", ["x1", "x2"])
    run = Run(experiment.edit("ensemble", ensemble))
    start = run.fit.each(POINTS)[0]
    run.advance(steps)
    before = run.fit.each(POINTS)[: None if steps else 1]
    graph = run.problem.graph
    undo = run.change(Change(without_scaling(run.problem), "", Moves.in_place(graph, graph), rescales=True))
    assert (run.number, run.setup.scaling.spread.tolist()) == (steps, [1, 1])
    assert np.allclose(run.fit.each(POINTS)[: len(before)], before, atol=1e-5)
    assert np.allclose(Run(run.experiment).fit.each(POINTS)[0], start, atol=1e-5)
    run.change(undo)
    assert run.number == steps and np.allclose(run.fit.each(POINTS)[: len(before)], before, atol=1e-5)
