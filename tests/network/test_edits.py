from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground import Experiment, InputError
from playground.network import edits
from playground.network.description import Network
from playground.network.graph import Graph
from playground.training.change import Change
from playground.training.run import Run
from tests.reference import seeds


def graph_of(*units, inputs=2, outputs=1, **network):
    return Graph(Network.checked({"hidden": [{"units": n} for n in units], **network}), inputs, outputs)


def after(graph, edit, *arguments):
    return Graph(edit(graph, *arguments)[0], graph.inputs, graph.outputs, graph.image)


def links_of(graph):
    return {tuple(link) for link in graph.addresses(graph.links).tolist() if link[0] >= 0}


def followed(links, moves):
    moved, stays = moves.follow(np.array(sorted(links), int).reshape(-1, 4))
    return set(map(tuple, moved[stays].tolist()))


def possible_links(sizes):
    pairs = combinations(range(len(sizes)), 2)
    return [(a, i, b, j) for a, b in pairs for i, j in product(range(sizes[a]), range(sizes[b]))]


@st.composite
def graphs(draw):
    sizes = draw(st.lists(st.integers(1, 3), min_size=3, max_size=5))
    odd = draw(st.sets(st.sampled_from(possible_links(sizes))))
    cut, skip = (sorted(link for link in odd if (link[2] - link[0] > 1) == far) for far in (False, True))
    ends = {"inputs": sizes[0], "outputs": sizes[-1], "cut": cut, "skip": skip}
    links = sorted(links_of(graph_of(*sizes[1:-1], **ends)))
    frozen = sorted(draw(st.sets(st.sampled_from(links)))) if links else []
    return graph_of(*sizes[1:-1], **ends, frozen=frozen)


@settings(max_examples=120)
@given(graphs(), st.data())
def test_links_between_surviving_units_survive_and_stay_frozen(graph, data):
    layer = data.draw(st.integers(1, len(graph.sizes) - 2))
    number = data.draw(st.integers(0, graph.sizes[layer] - 1))
    edit, *arguments = data.draw(
        st.sampled_from(
            [
                (edits.add_unit, layer, number),
                (edits.set_units, layer, 2 * number),
                (edits.remove, [(layer, number), (1, 0)]),
                (edits.remove_layer, layer),
            ]
        )
    )
    network, moves = edit(graph, *arguments)
    new = Graph(network, graph.inputs, graph.outputs)
    assert moves.fits(graph) and moves.backward(new).backward(graph) == moves
    assert followed(links_of(graph), moves) <= links_of(new)
    assert not followed(graph.network.cut, moves) & links_of(new)
    assert set(network.frozen) == followed(graph.network.frozen, moves)


@given(graphs(), st.data())
def test_adding_a_unit_and_removing_it_changes_nothing(graph, data):
    layer = data.draw(st.integers(1, len(graph.sizes) - 2))
    place = data.draw(st.integers(0, graph.sizes[layer]))
    wider = after(graph, edits.add_unit, layer, place)
    restored = after(wider, edits.remove, [(layer, place)])
    assert wider.sizes[layer] == graph.sizes[layer] + 1 and restored.sizes == graph.sizes
    assert (links_of(restored), restored.network.frozen) == (links_of(graph), graph.network.frozen)


@given(graphs(), st.data())
def test_adding_and_cutting_touch_only_the_links_named(graph, data):
    chosen = data.draw(st.sets(st.sampled_from(possible_links(graph.sizes))))
    assert links_of(after(graph, edits.add_links, chosen)) == links_of(graph) | chosen
    thinner = after(graph, edits.remove, (), chosen)
    assert links_of(thinner) == links_of(graph) - chosen
    assert set(thinner.network.frozen) == set(graph.network.frozen) - chosen


@given(graphs(), st.integers(1, 4), st.integers(1, 4))
def test_any_drawing_can_be_refitted_to_other_data(graph, inputs, outputs):
    network, moves = edits.refit(graph, inputs, outputs)
    new = Graph(network, inputs, outputs)
    assert network.hidden == graph.network.hidden
    assert followed(links_of(graph), moves) <= links_of(new)
    assert not followed(graph.network.cut, moves) & links_of(new)


def test_new_units_and_layers_are_fully_linked_despite_a_cut():
    graph = after(graph_of(3, cut=[(0, 0, 1, 1)]), edits.add_unit, 1, 0)
    assert graph.network.cut == ((0, 0, 1, 2),)
    graph = after(graph, edits.insert_layer, 2)
    assert (graph.sizes, graph.network.cut, graph.network.skip) == ((2, 4, 4, 1), ((0, 0, 1, 2),), ())


def test_a_cleared_network_is_drawn_link_by_link():
    graph = after(graph_of(3, 2, skip=[(0, 0, 3, 0)], frozen=[(0, 0, 1, 0)]), edits.clear)
    assert (graph.sizes, links_of(graph), graph.network.frozen) == ((2, 1), set(), ())
    graph = after(after(graph, edits.add_links, [(0, 1, 1, 0)]), edits.insert_layer, 1)
    graph = after(graph, edits.add_unit, 1)
    assert (graph.sizes, links_of(graph), graph.network.skip) == ((2, 2, 1), {(0, 1, 2, 0)}, ((0, 1, 2, 0),))
    graph = after(graph, edits.remove_layer, 1)
    assert (links_of(graph), graph.network.skip) == ({(0, 1, 1, 0)}, ())


def test_removing_a_layer_links_its_neighbours():
    graph = after(graph_of(3, 2, skip=[(1, 0, 3, 0)]), edits.remove_layer, 2)
    assert (graph.sizes, graph.network.cut, graph.network.skip) == ((2, 3, 1), (), ())


def test_a_frozen_link_leaves_the_free_parameters_until_it_is_thawed():
    link = (0, 1, 1, 2)
    frozen = after(graph_of(3), edits.freeze_links, [link])
    assert set(range(frozen.parameters)) - set(frozen.free) == {frozen.parameter_of(link)}
    assert after(frozen, edits.freeze_links, [link], False).network.frozen == ()


def test_given_starting_values_follow_their_units_or_are_dropped():
    start = {"weights": {"0-1": [[1, 2], [3, 4]], "1-2": [[5], [6]]}, "biases": {1: [7, 8], 2: [9]}}
    graph = graph_of(2, init=start)
    start = edits.remove(graph, [(1, 0)])[0].init
    assert (start.weights, start.biases) == ({"0-1": ((2,), (4,)), "1-2": ((6,),)}, {1: (8,), 2: (9,)})
    start = edits.insert_layer(graph, 1)[0].init
    assert (start.weights, start.biases) == ({"2-3": ((5,), (6,))}, {2: (7, 8), 3: (9,)})
    start = edits.refit(graph, 3, 1)[0].init
    assert start.weights == {"0-1": ((1, 2), (3, 4), ("drawn", "drawn")), "1-2": ((5,), (6,))}
    start = edits.refit(graph, 2, 3)[0].init
    assert (set(start.weights), set(start.biases)) == ({"0-1"}, {1})


def test_links_follow_an_input_to_its_new_place():
    graph = graph_of(3, cut=[(0, 0, 1, 0), (0, 1, 1, 1)], skip=[(0, 1, 2, 0)])
    network, _ = edits.refit(graph, 2, 1, None, [-1, 0])
    assert (network.cut, network.skip) == (((0, 0, 1, 1),), ((0, 0, 2, 0),))


def test_patches_go_when_the_data_is_no_image():
    graph = Graph(Network.checked({"hidden": [{"patch": {}}, {"units": 3}]}), 64, 10, (8, 8))
    assert edits.refit(graph, 256, 10, (16, 16))[0] == graph.network
    network, _ = edits.refit(graph, 2, 1)
    assert (Graph(network, 2, 1).sizes, network.cut) == ((2, 4, 3, 1), ())


@pytest.mark.parametrize(
    ("graph", "edit", "arguments", "words"),
    [
        (graph_of(2), edits.add_links, ([(1, 0, 0, 0)],), "must go forward"),
        (graph_of(2), edits.add_links, ([(1, 0, 1, 1)],), "must go forward"),
        (graph_of(2), edits.add_links, ([(0, 0, 1, 5)],), "no unit 6"),
        (graph_of(2), edits.remove, ([(0, 0)],), "inputs come from the data"),
        (graph_of(2), edits.add_unit, (2,), "outputs come from the data"),
        (graph_of(512), edits.add_unit, (1,), "512 units"),
        (graph_of(2), edits.set_units, (1, 513), "512 units"),
        (graph_of(*[1] * 64), edits.insert_layer, (1,), "64 hidden layers"),
        (graph_of(*[512] * 8), edits.insert_layer, (1,), "2,000,000"),
    ],
)
def test_impossible_edits_are_refused_in_words(graph, edit, arguments, words):
    with pytest.raises(InputError, match=words):
        edit(graph, *arguments)


def chain(depth=4, **settings):
    return Graph(
        Network(hidden=[{"units": 3}, *[{"units": 3, "residual": 1, **settings}] * (depth - 1)]), 2, 1
    )


def test_a_unit_comes_and_goes_in_all_the_layers_that_residuals_tie():
    assert [layer.units for layer in edits.add_unit(chain(), 2)[0].hidden] == [4] * 4
    network, moves = edits.remove(chain(), [(3, 0)])
    assert [layer.units for layer in network.hidden] == [2] * 4 and moves.units[1] == (-1, 0, 1)
    with pytest.raises(InputError, match="as wide as the inputs"):
        edits.add_unit(Graph(Network(hidden=[{"units": 2, "residual": 1}]), 2, 1), 1)


@pytest.mark.parametrize(
    ("edit", "residuals"),
    [
        (lambda graph: edits.remove_layer(graph, 2), [0, 1, 1]),
        (lambda graph: edits.remove_layer(graph, 1), [0, 1, 1]),
        (lambda graph: edits.insert_layer(graph, 3), [0, 1, 1, 1, 1]),
        (lambda graph: edits.insert_layer(graph, 2), [0, 0, 2, 1, 1]),
        (lambda graph: edits.set_depth(graph, 6), [0, 1, 1, 1, 1, 1]),
        (lambda graph: edits.set_depth(graph, 2), [0, 1]),
        (lambda graph: edits.apply_to_all(graph, 1), [0, 0, 0, 0]),
    ],
)
def test_residuals_follow_their_layers(edit, residuals):
    assert [layer.residual for layer in edit(chain())[0].hidden] == residuals


@given(seeds)
def test_any_edits_of_a_deep_network_keep_it_valid_and_keep_trained_normalisation(seed):
    rng, run = (
        np.random.default_rng(seed),
        Run(Experiment(data={"source": "xor"}, network=chain(norm="batch").network)),
    )
    run.advance(1)
    for _ in range(6):
        graph = run.problem.graph
        layer = int(rng.integers(1, len(graph.sizes) - 1))
        edit = rng.choice(["add_unit", "insert_layer", "set_depth", "set_width", "apply_to_all"])
        before, (network, moves) = run.parameters, getattr(edits, edit)(graph, layer)
        undo = run.change(Change(run.experiment.edit("network", network), moves=moves))
        assert np.isfinite(run.measures().objective)
        if rng.random() < 0.5:
            run.change(undo)
            np.testing.assert_array_equal(run.parameters, before)
