import numpy as np
import pytest

from playground import Experiment
from playground.lessons.runs import StepRun
from playground.lessons.timetable import Looks, look_ahead, timetable
from playground.network.halting import Halt


def looks_at(steps, level):
    return Looks(steps, level[:, None], -level[:, None])


def test_the_time_goes_to_a_late_change_and_the_plateau_before_it_is_still_seen():
    steps = np.arange(0, 2001, 20)
    found = timetable(looks_at(steps, np.interp(steps, [1500, 1700], [0, 1])))
    before, after = np.interp([1500, 1700], *found)
    assert 1 < before < 2 and after - before > 0.75 * found.seconds[-1]


def test_each_of_a_handful_of_steps_is_shown_however_little_it_changes():
    found = timetable(looks_at(np.arange(6), np.array([0.0, 1, 1, 1, 1, 1])))
    assert np.diff(found.seconds) == pytest.approx(0.5)


def test_a_picture_that_never_changes_passes_evenly():
    found = timetable(looks_at(np.arange(0, 101, 10), np.zeros(11)))
    assert np.ptp(np.diff(found.seconds)) < 1e-9 and found.seconds[-1] > 1


def test_a_run_that_diverges_has_a_timetable_up_to_there():
    experiment = Experiment(data={"source": "sine"}, method={"name": "sgd", "learning_rate": 5})
    found = timetable(look_ahead(StepRun(experiment, 500, 1), Halt()))
    assert found.steps[-1] < 500 and (np.diff(found.seconds) > 0).all()


def test_looking_ahead_is_given_up_when_its_patience_ends():
    assert look_ahead(StepRun(Experiment(), 10**9, 1), Halt(), patience=0) is None
