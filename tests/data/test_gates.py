import operator

import pytest

from playground import Experiment
from playground.data.dataset import load_dataset
from playground.experiment import experiment_text, parse_experiment
from playground.lessons.locks import changed_lock

GATE = Experiment(data={"source": "gate"})
LOGIC = {"and": operator.and_, "or": operator.or_, "xor": operator.xor, "nand": lambda a, b: 1 - (a & b)}


@pytest.mark.parametrize("gate", LOGIC)
def test_a_gate_is_its_whole_truth_table_unscaled(gate):
    data = GATE.edit("data.source.gate", gate).data
    dataset = load_dataset(data, 0)
    table = dict(zip(map(tuple, dataset.points.tolist()), dataset.targets.tolist(), strict=True))
    assert table == {(a, b): LOGIC[gate](a, b) for a in (0, 1) for b in (0, 1)}
    assert (len(dataset.train), dataset.classes, data.scaling) == (4, ("0", "1"), "none")


def test_a_share_or_a_scaling_that_is_set_counts():
    chosen = Experiment(data={"source": "gate", "test": 0.3, "scaling": "standardize"})
    for experiment in (
        chosen,
        parse_experiment(experiment_text(chosen)),
        chosen.edit("data.source.gate", "or"),
    ):
        assert (len(load_dataset(experiment.data, 0).test), experiment.data.scaling) == (1, "standardize")


def test_other_data_get_the_usual_split_and_scaling_back_even_after_saving():
    for gate in (GATE, Experiment().edit("data.source", "gate"), parse_experiment(experiment_text(GATE))):
        assert gate == GATE
        assert gate.edit("data.source", "spirals") == Experiment()


def test_a_lock_on_the_split_lets_a_free_source_bring_its_usual_share():
    moons = GATE.edit("data.source", "moons")
    assert changed_lock(GATE, moons, ["data.test"]) is None
    assert changed_lock(GATE, moons.edit("data.test", 0), ["data.test"]) is None
    assert changed_lock(GATE, moons.edit("data.test", 0.1), ["data.test"]) == "data.test"
    assert changed_lock(moons, moons.edit("data.test", 0), ["data.test"]) == "data.test"
