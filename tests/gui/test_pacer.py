import math

import numpy as np
import pytest

from playground.gui.session.pacer import FRAME, FULL_SPEED, INSTANT_PATIENCE, Pacer
from playground.lessons.timetable import Timetable


def play(pacer, seconds, step_cost, snapshot_cost=0.0):
    """With a clock of its own. Returns the steps taken, and the time of each frame."""
    now, number, frames = 100.0, 0, []
    if not pacer.hurried:
        pacer.begin(0, now)
    while now < 100 + seconds:
        now += max(0, pacer.delay(number, now))
        frame = pacer.start_frame(number, now)
        while count := pacer.steps(frame, math.inf, now):
            now, number = now + count * step_cost, number + count
            pacer.count_steps(count, count * step_cost)
        now += snapshot_cost
        pacer.count_snapshot(snapshot_cost)
        frames.append(now - 100)
    return number, frames


@pytest.mark.parametrize("pace", [1, 7, 200, 5000])
def test_a_chosen_pace_is_kept_in_no_more_frames_than_a_screen_shows(pace):
    pacer = Pacer()
    pacer.pace = pace
    steps, frames = play(pacer, 20, 1e-6)
    assert steps == pytest.approx(20 * pace, rel=0.02, abs=2) and len(frames) <= 20 / FRAME + 2


def test_the_default_pace_follows_its_differential_equation():
    assert play(Pacer(), 8, 1e-6)[0] == pytest.approx((1 + 4 / 0.6) * math.exp(0.6 * 8) - 4 / 0.6, rel=0.1)


def test_flat_out_most_of_the_time_goes_to_training_however_slow_the_snapshots():
    pacer = Pacer()
    pacer.pace = FULL_SPEED
    assert play(pacer, 20, 1e-4, snapshot_cost=0.05)[0] * 1e-4 > 0.65 * 20


def test_slow_snapshots_are_spaced_from_the_fourth():
    """The third frame has its time too, but calls grow only fourfold, so it may end half-way."""
    pacer = Pacer()
    pacer.pace = FULL_SPEED
    _, _, third, fourth, *_ = play(pacer, 3, 1e-4, snapshot_cost=0.2)[1]
    assert fourth - third > 0.2 * 4


def test_two_slow_snapshots_are_believed_but_a_single_one_costs_no_frames():
    pacer = Pacer()
    pacer.count_snapshot(0.2)
    pacer.count_snapshot(0.2)
    training = pacer.start_frame(0, 0.0).end
    assert 0.2 / (0.2 + training) == pytest.approx(0.23)
    pacer = Pacer()
    pacer.count_snapshot(0.02)
    assert pacer.start_frame(0, 0.0).end <= FRAME


def test_a_hurried_run_shows_nothing_until_its_patience_is_over():
    pacer = Pacer()
    pacer.hurry(100.0)
    first, second, *_ = play(pacer, 1, 1e-4)[1]
    assert first == pytest.approx(INSTANT_PATIENCE, abs=1e-3) and second - first <= FRAME + 1e-3


def test_a_timetable_is_kept_until_its_end_unless_a_pace_is_chosen():
    pacer = Pacer()
    pacer.timetable = Timetable(np.array([0, 10, 5000, 5010]), np.array([0.0, 2, 3, 5]))
    assert play(pacer, 1, 1e-6)[0] == pytest.approx(6, abs=1)
    assert play(pacer, 4, 1e-6)[0] == pytest.approx(5005, abs=3)
    assert pacer.speed(5010) == Pacer().speed(5010)
    pacer.pace = 7
    assert pacer.speed(100) == 7
