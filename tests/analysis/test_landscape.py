import numpy as np
import pytest

from playground import Experiment
from playground.analysis.camera import Camera
from playground.analysis.inspection.landscape import ends
from playground.analysis.inspection.landscape.figure import figure_on
from playground.analysis.inspection.landscape.racing import RacerGroup, best_ends
from playground.analysis.inspection.landscape.slices import Slice, in_view
from playground.analysis.inspection.landscape.starts import StartTrainer, objection
from playground.analysis.inspection.landscape.terrain import survey
from playground.analysis.inspection.landscape.tracks import Retracer
from playground.analysis.inspection.weights import run_paths
from playground.analysis.result import finish
from playground.analysis.snapshot import Framing
from playground.gui.cards.inspect.landscape.plots.colours import Ground, minimum_keys, racer_colours
from playground.gui.cards.inspect.landscape.plots.sketch import cut_to, sketch_of
from playground.network.halting import Halt, Interrupted
from playground.settings import InputError
from playground.training.change import WEIGHTS, Change
from playground.training.problem import Problem
from playground.training.run import Run
from playground.view.landscape import Racers
from tests import reference
from tests.landscapes import chain, wave, wave_gradient, wave_loss

XOR = Experiment(data={"source": "xor"}, network={"hidden": [{"units": 4}]}, training={"steps": 60})


def snapshot_of(run):
    return Camera().take(run, Framing(), moving=True)


def surveyed(experiment, square, pair=(0, 1)):
    snapshot = snapshot_of(Run(experiment))
    return survey(snapshot, Slice.along(pair, snapshot.parameters), in_view(square), Halt())


def move(run, w, b):
    links = np.array([[0, 0, 1, 0], [-1, 0, 1, 0]])
    run.change(Change(run.experiment, "Moved", None, links, np.array([w, b]), subject=WEIGHTS))


def descent(start, steps, rate=0.1):
    places = [np.array(start, float)]
    for _ in range(steps):
        places.append(places[-1] - rate * wave_gradient(*places[-1]))
    return np.array(places)


# The ground


def test_a_fitted_slice_holds_the_objective_and_the_most_of_the_path():
    experiment = XOR.edit_all({"training.penalty.l2": 0.01, "training.reduction": "sum"})
    snapshot = snapshot_of(finish(Run(experiment, detail=32)))
    track, objective = (
        Retracer().track(snapshot, Halt()),
        snapshot.setup.objective(snapshot.parameters, Halt()),
    )
    over = Slice.fitted(track.to_frame, snapshot.parameters, snapshot.gradient, snapshot.graph.free)
    terrain = survey(snapshot, over, in_view((0, 0, 2)), Halt(), is_moving=True)
    x, y = terrain.plane.ticks(len(terrain.values))
    assert terrain.values[5, 11] == pytest.approx(
        objective.value(over.parameters_at(np.array([x[11], y[5]])))
    )
    moves = track.to_frame - snapshot.parameters
    variances = np.linalg.eigvalsh(moves.T @ moves)
    assert (over.places(track.to_frame) ** 2).sum() == pytest.approx(variances[-2:].sum(), rel=1e-4)
    figure = figure_on(terrain, snapshot, [track], 0, False, Halt())
    slope = reference.finite_differences(lambda at: objective.value(over.parameters_at(at)), np.zeros(2))
    assert figure.is_projected and figure.slope == pytest.approx(slope[0], rel=1e-5)


def test_the_minimum_is_found_between_the_grid_s_points_and_only_where_there_is_one():
    terrain = surveyed(wave(), (1.013, 0.31, 2))
    np.testing.assert_allclose(terrain.values, wave_loss(*np.meshgrid(*terrain.plane.ticks(129))), atol=1e-9)
    np.testing.assert_allclose(terrain.minima, [[1.5, 0]], atol=2e-4)
    np.testing.assert_allclose(surveyed(wave(b=0), (1.013, 0, 2), (0,)).minima, [[1.5, 0]], atol=2e-4)
    assert len(surveyed(wave(), (0.03, 1.6, 2.1)).minima) == 2
    assert not len(surveyed(wave(), (1, 0.1, 0.3)).minima), "The ground still falls at the edge."
    assert not len(surveyed(chain(), (0, 0, 2.2), (0, 2)).minima), "A level valley has no one lowest place."


def test_a_contour_crosses_at_a_saddle():
    terrain = surveyed(chain(), (0, 0, 2), (0, 2))
    assert np.nanmin(np.hypot(*terrain.contours.T)) < 0.04 and 0.3 < terrain.heights[64, 64] < 0.7


# Trails


def test_a_trail_has_every_step_and_a_jump_starts_another():
    run, retracer = Run(wave(), detail=2), Retracer()
    run.advance(77)
    for w in (2.0, 3.0, 3.5):  # As a drag does.
        move(run, w, 1.0)
    run.advance(20)
    run.change(Change(run.experiment.edit("method.learning_rate", 0.05)))
    run.advance(10)
    snapshot = snapshot_of(run)
    first, second = retracer.track(snapshot, Halt()).trails
    assert len(run.checkpoints) < 20 and (first.unbroken, second.unbroken) == (78, 31)
    np.testing.assert_allclose(first.parameters[:, :2], descent((1, 0.8), 77), atol=1e-5)
    later = descent((3.5, 1), 20)
    np.testing.assert_allclose(
        second.parameters[:, :2], [*later, *descent(later[-1], 10, 0.05)[1:]], atol=1e-5
    )
    paths = run_paths(snapshot)
    assert [(paths.along[n - 1] <= 77 < paths.along[n]) for n in paths.jumps] == [True]
    run.rewind(50)
    (only,) = retracer.track(snapshot_of(run), Halt()).trails
    assert only.numbers.tolist() == list(range(51))


def test_a_long_run_marks_only_steps_that_follow_one_another_and_still_breaks_at_a_jump():
    run = Run(wave(), detail=8)
    run.advance(5001)
    move(run, 3.5, 1.0)
    run.advance(900)
    first, second = Retracer().track(snapshot_of(run), Halt()).trails
    assert 800 < first.unbroken < min(1002, len(first.numbers)) and first.numbers[-1] == 5001
    assert (second.numbers[0], second.unbroken, second.parameters[0, :2].tolist()) == (5001, 1, [3.5, 1])


def test_two_free_parameters_are_not_projected_however_many_are_frozen():
    for experiment, is_projected in ((wave(), False), (wave().edit("network.output.frozen", False), True)):
        snapshot = snapshot_of(finish(Run(experiment)))
        terrain = survey(snapshot, Slice.along((0, 1), snapshot.parameters), in_view((1, 0, 2)), Halt(), True)
        tracks = [Retracer().track(snapshot, Halt())]
        assert figure_on(terrain, snapshot, tracks, 0, False, Halt()).is_projected == is_projected


@pytest.mark.parametrize(("bias", "is_projected"), [(0.0, False), (1.0, True)])
def test_a_free_bias_makes_a_projection_only_if_it_changes_the_loss(bias, is_projected):
    experiment = Experiment(
        data={"source": {"name": "plane", "points": 400, "noise": 0.2}, "test": 0, "scaling": "none"},
        network={"hidden": [], "init": {"weights": {"0-1": [[-1], [2]]}, "biases": {1: [bias]}}},
        method={"name": "sgd", "learning_rate": 0.1, "batch_size": "all"},
    )
    _, race = race_of(experiment, values=("sgd",))
    terrain, tracks = surveyed(experiment, (0, 0, 3)), race.tracks(30, Halt())
    figure = figure_on(terrain, snapshot_of(Run(experiment)), tracks, None, False, Halt())
    assert terrain.slice.misses(tracks[0].parameters) and figure.is_projected == is_projected


# Races


def race_of(experiment, **racers):
    entries = Racers(**racers).entries(experiment)
    return entries, RacerGroup(entries, Problem.of(experiment), Run(experiment).parameters, 30, Halt())


def test_each_racer_is_the_run_that_its_method_makes_alone_at_any_step_in_any_order():
    experiment = wave(name="adam", learning_rate=0.02, batch_size=4)
    entries, race = race_of(experiment, values=("sgd", "adam", "lbfgs"))
    for number in (1234, 7, 0, 1100, 1101):
        for track, (_, entry) in zip(race.tracks(number, Halt()), entries, strict=True):
            alone = Run(entry, detail=0)
            alone.advance(number)
            assert np.array_equal(track.parameters, alone.parameters) and track.state.number == alone.number
    early, late = (race.tracks(number, Halt())[0].to_frame for number in (0, 30))
    assert len(early) == 31 and np.array_equal(early, late)


def test_a_racer_that_runs_away_is_known_to_and_does_not_widen_the_frame():
    experiment = chain().edit("network.init", {"weights": {"0-1": [[1]], "1-2": [[3]]}})
    _, race = race_of(experiment, setting="method.learning_rate", values=(0.05, 3))
    snapshot, tracks = snapshot_of(Run(experiment)), race.tracks(30, Halt())
    calm, wild = figure_on(
        surveyed(experiment, (0, 0, 4), (0, 2)), snapshot, tracks, None, False, Halt()
    ).balls
    assert not calm.has_diverged and calm.last_seen is None and len(tracks[1].to_frame) == 1
    assert wild.has_diverged and np.abs(wild.last_seen).max() == pytest.approx(4)


def test_the_two_best_racers_end_on_ground_that_is_their_own_loss():
    _, race = race_of(XOR, values=("plain", "lbfgs", "momentum", "adam"))
    tracks, snapshot = race.tracks(30, Halt()), snapshot_of(Run(XOR))
    passed = np.vstack([track.to_frame for track in tracks])
    over = Slice.fitted(passed, snapshot.parameters, passed[0], snapshot.graph.free, best_ends(tracks))
    objective = snapshot.setup.objective(snapshot.parameters, Halt())
    for track in sorted(tracks, key=lambda track: track.objective)[:2]:
        ground = objective.value(over.parameters_at(over.places(track.parameters)))
        assert ground == pytest.approx(track.objective, abs=1e-3)


def test_plain_descent_and_momentum_race_whatever_the_run_s_own_method():
    for own, kept in (({"name": "adam"}, 0.9), ({"name": "sgd", "momentum": 0.5, "nesterov": True}, 0.5)):
        entries = Racers(values=("plain", "momentum")).entries(wave(learning_rate=0.3, **own))
        found = [(name, each.method.momentum, each.method.learning_rate) for name, each in entries]
        assert found == [("Plain descent", 0, 0.3), ("Momentum", kept, 0.3)]
    with pytest.raises(InputError, match="L-BFGS has no learning rate"):
        Racers(setting="method.learning_rate", values=(0.1,)).entries(wave(name="lbfgs"))


def test_in_a_round_bowl_a_runaway_draws_one_line_and_hides_no_other_trail(qapp):
    table = {"name": "table", "task": "regression", "text": "x,y\n-1,-0.3\n1,0.3"}
    experiment = Experiment(
        data={"source": table, "test": 0, "scaling": "none"},
        network={"hidden": [], "init": {"weights": {"0-1": [[-1.3]]}, "biases": {1: [0.9]}}},
        method={"name": "sgd", "batch_size": "all"},
    )
    _, race = race_of(experiment, setting="method.learning_rate", values=(0.1, 1.1, 5))
    terrain, tracks = surveyed(experiment, (0, 0, 3)), race.tracks(150, Halt())
    figure = figure_on(terrain, snapshot_of(Run(experiment)), tracks, None, False, Halt())
    calm, *wild = sketch_of(figure, Ground(terrain, None, False, False), racer_colours(())).traces
    for trace in wild:
        w, b = cut_to(trace.places, np.full(2, -3), np.full(2, 3)).T
        assert np.nanmax(np.abs(b + (w - 0.3) * 0.9 / 1.6)) < 0.01 and calm.width > trace.width + 1


def test_the_arrows_add_up_to_the_next_step():
    experiment = wave(name="sgd", learning_rate=0.02, momentum=0.6, batch_size="all")
    _, race = race_of(experiment, values=("sgd",))
    now, then = (race.tracks(number, Halt()) for number in (4, 5))
    snapshot = snapshot_of(Run(experiment))
    figure = figure_on(surveyed(experiment, (1, 0, 2)), snapshot, now, 0, True, Halt())
    gradient, momentum = (pull.tip - pull.foot for pull in figure.pulls)
    scale = gradient / -wave_gradient(*now[0].parameters[:2])
    assert scale[0] == pytest.approx(scale[1]) and scale[0] > 0
    step = (then[0].parameters - now[0].parameters)[:2]
    np.testing.assert_allclose(0.02 * (gradient + momentum) / scale, step, rtol=1e-4)


@pytest.mark.parametrize(
    "racers",
    [{"setting": "training.penalty.l2"}, {"values": ["sgd"] * 6, "with_own": True}, {"values": ["no"]}],
)
def test_a_race_that_would_not_share_one_landscape_is_refused(racers):
    with pytest.raises(InputError):
        Racers.checked(racers).entries(wave())


# The map of ends


def mapped(experiment, square, pair=(0, 1), detail=16):
    trainer = StartTrainer(Problem.of(experiment), pair, experiment.training.steps)
    return trainer, ends.map_ends(trainer, square, in_view(square), detail, Halt())


@pytest.mark.parametrize("method", [{"name": "adam", "batch_size": 4}, {"name": "newton"}])
def test_each_start_ends_where_a_separate_run_from_it_does(method):
    trainer = StartTrainer(Problem.of(wave(**method)), (0, 1), 12)
    places = np.random.default_rng(0).uniform(-3, 3, (12, 2))
    found = trainer.ends(places, Halt())
    for (w, b), weights, objective in zip(places.tolist(), found.weights, found.last, strict=True):
        assert np.array_equal(finish(Run(wave(w, b, 12, **method), detail=0)).parameters[:2], weights)
        assert objective == pytest.approx(wave_loss(*weights), abs=1e-12)


def test_the_minima_of_a_map_are_true_ones_and_each_run_is_at_its_own():
    _, found = mapped(wave(steps=400), (2.4, 1.3, 2.2))
    assert len(found.minima) > 3 and found.share(ends.UNFINISHED) < 0.1
    np.testing.assert_allclose(found.minima[0].place, (1.5, 0), atol=1e-4)
    for kind, minimum in enumerate(found.minima):
        around = minimum.place + 0.1 * np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1)])
        assert wave_loss(*around.T).min() > minimum.objective
        assert np.abs(found.places[found.kinds == kind] - minimum.place).max(initial=0) < 0.5
    _, hurried = mapped(wave(steps=3, name="sgd", learning_rate=1e-4), (2.4, 1.3, 2.2), detail=8)
    assert hurried.share(ends.UNFINISHED) + hurried.share(ends.ELSEWHERE) > 0.9


def test_a_loss_that_is_on_its_way_to_0_is_at_no_minimum():
    table = {"name": "table", "task": "classification", "text": "x,y\n-2,a\n-1,a\n1,b\n2,b"}
    experiment = Experiment(
        data={"source": table, "test": 0},
        network={"hidden": []},
        method={"name": "adam", "learning_rate": 0.3, "batch_size": "all"},
        training={"steps": 300},
    )
    _, found = mapped(experiment, (0, 0, 4), detail=8)
    assert found.objectives.max() < 0.01 and not found.minima and found.share(ends.UNFINISHED) == 1


def test_the_key_tells_minima_apart_and_each_has_its_letter_in_view(qapp):
    given = [(0.2311, 0), (0.2334, 1), (0.2334, 1)]
    minima = [ends.Minimum(np.zeros(2), value, level) for value, level in given]
    assert minimum_keys(minima, "loss") == ["A: loss 0.231", "B: 0.233", "C: same as B"]
    experiment, square = wave(steps=200), (2.6, 1.3, 2.5)
    (_, found), terrain = mapped(experiment, square), surveyed(experiment, square)
    snapshot = snapshot_of(Run(experiment))
    figure = figure_on(terrain, snapshot, [Retracer().track(snapshot, Halt())], None, False, Halt())
    letters = sketch_of(figure, Ground(terrain, found, False, False), racer_colours(())).remarks
    away = [kind for kind, each in enumerate(found.minima) if not terrain.contains(each.place)]
    assert away and all(terrain.contains(letter.place) for letter in letters)
    assert [found.kinds[found.lattice.nearest(letters[kind].place[None])[0]] for kind in away] == away


def test_a_curved_valley_is_one_minimum_and_diverged_starts_do_not_spoil_the_others():
    _, found = mapped(chain(rate=0.1, steps=200), (0, 0, 5), (0, 2))
    assert len(found.minima) == 2 and 0.1 < found.share(ends.DIVERGED) < 0.8
    for kind, side in enumerate((-1, 1)):
        w, v = found.places[found.kinds == kind].T
        assert (np.sign(w) == side).all() and np.ptp(w) > 1 and np.abs(w * v - 2).max() < 0.5
    for start in np.flatnonzero(found.kinds == ends.DIVERGED)[::40].tolist():
        w, v = found.lattice.places[start].tolist()
        alone = chain(0.1, 200).edit("network.init.weights", {"0-1": [[w]], "1-2": [[v]]})
        assert finish(Run(alone, detail=0)).stopped == "diverged"


def test_a_finer_zoomed_or_panned_map_trains_no_start_twice_and_can_be_halted():
    square, halt = (2.0, 1.0, 2.0), Halt()
    trainer, first = mapped(wave(), square)
    seen = {tuple(place) for place in first.lattice.places.tolist()}
    for plane, detail in (
        (in_view(square), 32),
        (in_view(square, 0.5), 16),
        (in_view(square, 1, (0.5, 0)), 32),
    ):
        found = ends.map_ends(trainer, square, plane, detail, halt)
        own = {tuple(place) for place in found.lattice.places.tolist()}
        assert seen & own
        seen |= own
    assert trainer.trained == len(seen)
    halt.set()
    with pytest.raises(Interrupted):
        ends.map_ends(trainer, square, in_view(square), 64, halt)


def test_a_map_needs_a_small_single_network_and_parameters_that_move():
    large = XOR.edit("network.hidden", [{"units": 200}])
    cases = ((wave(), (0, 2)), (large, (0, 1)), (XOR.edit("ensemble", "restarts"), (0, 1)))
    assert all(objection(Problem.of(experiment), pair) for experiment, pair in cases)
    assert not objection(Problem.of(wave()), (0, 1))
