import numpy as np
import pytest

from playground import Experiment
from playground.gui.session import undo_stack
from playground.network import edits
from playground.training import undo
from playground.training.change import Change
from playground.training.footprint import Footprint
from playground.training.run import Run
from playground.training.undo import RunUndo

WIDE = Experiment(data={"source": {"name": "xor", "points": 20}}, network={"hidden": [{"units": 60}] * 2})


def test_a_footprint_counts_what_is_shared_once_and_returns_to_nothing():
    large, footprint = np.zeros(10**5), Footprint()
    values = [(large, {"view": large[:10]}), (large, b"x" * 10**5), Change(WIDE, values=large)]
    for value in values:
        footprint.add(value)
    assert 9 * 10**5 < footprint.bytes < 9.3 * 10**5
    for value in values:
        footprint.remove(value)
    assert footprint.bytes == 0


def test_past_the_budget_old_live_edits_are_still_undone_and_old_runs_are_given_up(monkeypatch):
    monkeypatch.setattr(undo, "MOST_BYTES", 10**6)
    run = Run(WIDE)
    run.advance(2)
    history, trained, experiments = RunUndo(run), run.parameters, []
    for step in range(30):
        experiments.append(run.experiment)
        network, moves = edits.remove(run.problem.graph, [(1, 0)])
        history.edit(step, Change(run.experiment.edit("network", network), moves=moves))
        assert history.trim() == [] and history.bytes <= 10**6
    for step in reversed(range(30)):
        history.cross(step, experiments[step])
    np.testing.assert_array_equal(run.parameters, trained)
    dropped = []
    for step in range(30, 40):
        run.advance(2)
        history.replace_run(step, Run.restart)
        dropped += history.trim()
    assert 30 in dropped and history.knows(39) and history.bytes <= 10**6


@pytest.mark.parametrize("sizes", [(40, 20, 50), (70, 2, 60)])
def test_undoing_a_drag_through_several_sizes_brings_back_every_weight(sizes):
    run = Run(WIDE.edit("method.learning_rate", 0))
    run.advance(1)
    history, before = RunUndo(run), run.parameters
    for size in sizes:
        history.edit(0, Change(run.experiment.edit("network.hidden.0.units", size)))
    run.advance(1)
    history.cross(0, WIDE)
    assert run.number == 2
    np.testing.assert_array_equal(run.parameters, before)


def test_the_stack_drops_its_oldest_steps_when_their_data_pass_the_budget(monkeypatch):
    monkeypatch.setattr(undo_stack, "MOST_BYTES", 10**6)
    stack = undo_stack.UndoStack()
    tables = [WIDE.edit("data.source", {"name": "table", "text": str(n) * 300_000}) for n in range(5)]
    for experiment in (*tables, *(tables[-1].edit("seed", seed) for seed in range(50))):
        stack.push("", experiment, None, None)
    assert stack.take_dropped() == (0, 1) and len(stack.done) == 53
