import numpy as np
import pytest
from hypothesis import given

import playground
from playground import Experiment
from playground.analysis.result import finish
from playground.network import edits
from playground.network.halting import Interrupted
from playground.scripting.result import Result
from playground.training.change import Change
from playground.training.refitting import edited
from playground.training.run import Run
from tests.reference import seeds

SMALL = Experiment(data={"source": {"name": "moons", "points": 90}}, network={"input_dropout": 0.1})
POINTS = np.random.default_rng(0).normal(size=(20, 2))


def edit(run, path, value):
    problem, moves = edited(run.problem, {path: value})
    return run.change(Change(problem.experiment, path, moves))


def redraw(run, change):
    network, moves = change(run.problem.graph)
    return run.change(Change(run.experiment.edit("network", network), "drawing", moves))


def advanced(experiment, steps, **options):
    run = Run(experiment, **options)
    run.advance(steps)
    return run


@given(seeds)
def test_pace_and_history_never_change_the_weights(seed):
    rng = np.random.default_rng(seed)
    run = Run(SMALL, detail=int(rng.integers(0, 40)))
    while run.number < 40:
        run.advance(min(int(rng.integers(1, 9)), 40 - run.number))
    np.testing.assert_array_equal(run.parameters, advanced(SMALL, 40).parameters)


def test_an_interrupted_run_goes_on_to_the_same_weights():
    run = advanced(SMALL, 5)
    run.halt.set()
    with pytest.raises(Interrupted):
        run.advance(10)
    run.halt.clear()
    run.advance(40 - run.number)
    np.testing.assert_array_equal(run.parameters, advanced(SMALL, 40).parameters)


def test_history_and_saved_states_stay_small_on_a_long_run():
    run = advanced(Experiment(data={"source": {"name": "xor", "points": 10}}), 200_000, detail=32)
    steps = run.curves()["step"]
    assert steps[0] == 0 and steps[-1] == 200_000 and (np.diff(steps) > 0).all()
    assert len(steps) < 400 and len(run.checkpoints) < 400


def test_deleting_a_unit_keeps_the_other_weights_and_undoing_brings_it_back_trained():
    run = advanced(SMALL, 20)
    before, trained = Result(run).weights, run.parameters
    undo = redraw(run, lambda graph: edits.remove(graph, [(1, 2)]))
    after = Result(run).weights
    np.testing.assert_array_equal(after[0, 1], np.delete(before[0, 1], 2, axis=1))
    np.testing.assert_array_equal(after[1, 2], np.delete(before[1, 2], 2, axis=0))
    assert run.number == 20
    run.change(undo)
    np.testing.assert_array_equal(run.parameters, trained)


def test_a_typed_weight_takes_effect_and_can_be_undone():
    run = advanced(SMALL, 3)
    trained = run.parameters
    undo = run.change(Change(SMALL, "", None, np.array([[0, 1, 1, 2], [-1, 0, 3, 0]]), np.array([7.0, -2.0])))
    assert (Result(run).weights[0, 1][1, 2], Result(run).biases[3][0]) == (7, -2)
    run.change(undo)
    np.testing.assert_array_equal(run.parameters, trained)


def test_other_rows_start_a_new_run_but_another_input_does_not():
    run = advanced(SMALL, 10)
    weights = Result(run).weights[0, 1]
    edit(run, "data.features", ["x2", "x1*x2"])
    assert run.number == 10
    np.testing.assert_allclose(Result(run).weights[0, 1][0], weights[1])
    edit(run, "data.test", 0.5)
    assert run.number == 0


def test_drawing_a_point_refits_the_scaling_without_changing_any_prediction():
    run = advanced(SMALL.edit("network.skip", [(0, 0, 3, 0)]), 10)
    before, centre = run.fit.predict(POINTS), run.state.scaling.centre
    edit(run, "data.drawn.added", [(9.0, 9.0, 1)])
    assert run.number == 10 and (run.state.scaling.centre > centre).all()
    np.testing.assert_allclose(run.fit.predict(POINTS), before, atol=1e-12)


@pytest.mark.parametrize("scaling", ["running", "frozen"])
def test_a_growing_sample_arrives_by_step_and_its_scaling_follows_or_stays(scaling):
    growth = {"start": 10, "per_step": 2, "drift": 0.1, "scaling": scaling}
    run = Run(SMALL.edit_all({"data.growth": growth, "method.learning_rate": 0}))
    before, dataset = run.fit.predict(POINTS), run.problem.dataset
    run.advance(15)
    assert len(run.objective.inputs) == 40
    fitted_on = dataset.arrived(15 if scaling == "running" else 0)
    np.testing.assert_allclose(run.state.scaling.centre, dataset.points[fitted_on].mean(axis=0))
    np.testing.assert_allclose(run.fit.predict(POINTS), before, atol=1e-5)


LIVE_EDITS = {
    7: lambda run: edit(run, "method.learning_rate", 0.1),
    30: lambda run: redraw(run, lambda graph: edits.add_unit(graph, 1, 0)),
    31: lambda run: edit(run, "method.name", "sgd"),
    90: lambda run: run.change(Change(run.experiment, "", None, np.array([[0, 0, 1, 0]]), np.array([2.0]))),
    150: lambda run: edit(run, "training.penalty.l2", 0.01),
}


def run_with_edits(experiment, end, **options):
    run = Run(experiment, **options)
    for number, make in LIVE_EDITS.items():
        if number <= end:
            run.advance(number - run.number)
            make(run)
    run.advance(end - run.number)
    return run


@pytest.mark.parametrize("experiment", [SMALL, SMALL.edit("data.growth", {"per_step": 0.5})])
def test_rewinding_gives_exactly_the_weights_of_a_run_stopped_there(experiment):
    run = run_with_edits(experiment, 200, detail=3)
    for number in (100, 0, 30, 199, 29, 7, 8, 151, 200, 90):
        run.rewind(number)
        stopped_there = run_with_edits(experiment, number)
        assert (run.number, run.experiment) == (number, stopped_there.experiment)
        np.testing.assert_array_equal(run.parameters, stopped_there.parameters)
        assert run.curves()["step"][-1] == 200


def test_going_on_after_a_rewind_leaves_the_old_curve_as_a_ghost():
    run = run_with_edits(SMALL, 200)
    run.rewind(50)
    run.advance(20)
    assert (run.curves()["step"][-1], run.ghost["step"][-1], len(run.log)) == (70, 200, 3)
    np.testing.assert_array_equal(run.parameters, run_with_edits(SMALL, 70).parameters)


def test_early_stopping_returns_to_the_step_of_the_lowest_validation_loss():
    experiment = playground.load("overfitting").edit_all({"data.validation": 0.4, "data.test": 0.4})
    run, losses = Run(experiment), []
    for _ in range(300):
        losses.append(run.measures().loss["validation"])
        run.advance(1)
    stopping = experiment.edit("training.early_stopping.patience", 60)
    report, best = playground.train(stopping).report, int(np.argmin(losses))
    assert (report["stopped"], report["best_step"], report["steps"]) == ("early_stopping", best, best + 60)
    assert report["loss"]["validation"] == losses[best]
    assert playground.train(stopping.edit("training.steps", best + 9)).report["loss"] == report["loss"]


def test_divergence_stops_at_the_last_finite_state_at_any_pace():
    experiment = Experiment(
        data={"source": "plane"}, network={"hidden": []}, method={"name": "sgd", "learning_rate": 2}
    )
    run, slow = finish(Run(experiment)), Run(experiment)
    while not slow.stopped:
        slow.advance(1)
    assert run.stopped == "diverged" and 0 < run.number == slow.number < 500
    assert np.isfinite(run.parameters).all()
    np.testing.assert_array_equal(run.parameters, slow.parameters)


def test_gradient_sizes_are_those_of_the_loss_alone_and_survive_64_sigmoid_layers():
    deep = SMALL.edit("network.hidden", [{"units": 2, "activation": "sigmoid"}] * 64)
    sizes = Run(deep).measures().gradient_sizes
    assert 0 < sizes[0] < 1e-38 and sizes[-1] > 1e-4
    penalised = SMALL.edit_all({"training.penalty.l2": 1, "network.hidden.0.activity_penalty.l1": 1})
    run, plain = Run(penalised), Run(SMALL)
    gradient = plain.problem.graph.weights(plain.objective.value_and_gradient(plain.parameters)[1])
    np.testing.assert_allclose(
        run.measures().gradient_sizes, [np.sqrt((g**2).mean()) for g in gradient.values()]
    )
    assert run.measures().objective == pytest.approx(run.objective.value(run.parameters))
