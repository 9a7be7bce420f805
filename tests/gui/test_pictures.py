"""A picture depends on the work, the view and the window's size, and never on the way there.

PICTURES=all walks the whole course in each setting. PICTURES_SEED chooses another part, and another order.
"""

import os
import random

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QSize

from playground.gui.cards import curves
from playground.gui.cards.boundary import verdict
from playground.gui.cards.compare import baselines
from playground.gui.plots.plane import PlanePlot
from playground.gui.session.pacer import FULL_SPEED
from playground.gui.teaching import quotes
from playground.lessons.files import course, load_lesson
from tests.gui.looking import faults
from tests.gui.painting import pixels_of
from tests.gui.user import press

pytestmark = pytest.mark.advice

WHOLE, SEED = os.environ.get("PICTURES") == "all", int(os.environ.get("PICTURES_SEED", 0))
SETTINGS = {
    "1024x768": ((1024, 768), False),
    "1920x1080-present": ((1920, 1080), True),
    "1024x768-present": ((1024, 768), True),
    "1920x1080": ((1920, 1080), False),
}


@pytest.fixture(autouse=True)
def no_clock(monkeypatch):
    """How long a run took is the one thing on the screen that two runs do not share."""
    for module in (curves, verdict, baselines):
        monkeypatch.setattr(module, "duration", lambda seconds: "1 s")
    written = quotes.written
    monkeypatch.setattr(
        quotes, "written", lambda name, value, *rest: written(name, 1 if "seconds" in name else value, *rest)
    )


@pytest.fixture
def walk(open_window, settle, close_window, tmp_path):
    """Takes one window through steps, in order and shuffled, and compares it with a fresh one at each."""

    def window_for(size, present, experiment=None):
        window = open_window(experiment, size=size)
        if present:
            window.classroom.presentation.start(QSize(*size))
        return window

    def look(window, lesson, index):
        window.classroom.tutor.open(lesson, index)
        window.player.set_pace(FULL_SPEED)
        window.setFocus()
        settle(window)
        return pixels_of(window)

    def compare(steps, size, present):
        found, fresh = [], []
        for lesson, index in steps:
            window = window_for(size, present, lesson.experiments[index])
            fresh.append(tmp_path / f"{len(fresh)}-fresh.npz")
            np.savez_compressed(fresh[-1], look(window, lesson, index))
            close_window(window)
        window, order = window_for(size, present), list(range(len(steps)))
        for turn, place in enumerate(order + random.Random(SEED).sample(order, len(order))):
            lesson, index = steps[place]
            seen, wanted = look(window, lesson, index), np.load(fresh[place])["arr_0"]
            wrong = faults(window) + unshaded(window)
            if not np.array_equal(seen, wanted):
                wrong.append(f"it differs from a fresh window's {difference(seen, wanted)}")
            if wrong:
                Image.fromarray(np.vstack([seen, wanted])).save(path := tmp_path / f"{turn}.png")
                found.append(f"{lesson.title}, step {index + 1} ({path}): {'; '.join(wrong)}")
                print(found[-1], flush=True)
        assert window.size() == QSize(*size)
        print(f"{len(steps)} steps, each seen twice")
        return found

    return compare


def unshaded(window):
    """At rest, the fit is pictured over all that is in view."""
    return [
        f"{plot.accessibleName()}: its picture does not fill its axes"
        for plot in window.findChildren(PlanePlot)
        if plot.isVisible() and plot.picture
        for pictured, seen in [(plot.picture.plane, plot.in_view)]
        for slack in [np.subtract(seen.high, seen.low) / 100]
        if (pictured.low > seen.low + slack).any() or (pictured.high < seen.high - slack).any()
    ]


def difference(seen, wanted):
    rows, columns = np.nonzero((seen != wanted).any(axis=2))
    return f"in {len(rows)} pixels, from ({columns.min()}, {rows.min()}) to ({columns.max()}, {rows.max()})"


def every_step():
    lessons = [load_lesson(listing.name) for listing in course()]
    return [(lesson, index) for lesson in lessons for index in range(len(lesson.steps))]


@pytest.mark.parametrize("setting", list(SETTINGS)[: None if WHOLE else 2])
def test_each_step_of_the_course_looks_as_in_a_fresh_window(setting, walk):
    steps = every_step()
    if not WHOLE:
        quick = [
            (lesson, n)
            for lesson, n in steps
            if not lesson.steps[n].study and "Digits" not in str(lesson.title).title()
        ]
        steps = [quick[n] for n in sorted(random.Random(f"{SEED} {setting}").sample(range(len(quick)), 3))]
    assert walk(steps, *SETTINGS[setting]) == []


@pytest.mark.parametrize("setting", list(SETTINGS) if WHOLE else [])
def test_each_step_of_a_recorded_lesson_looks_as_in_a_fresh_window(setting, walk, public_data):
    lesson = load_lesson(public_data / "recorded-depth.lesson")
    assert walk([(lesson, index) for index in range(len(lesson.steps))], *SETTINGS[setting]) == []


def test_a_recorded_step_of_four_cards_leaves_its_charts_room_in_present_mode(
    open_window, settle, public_data
):
    window = open_window()
    window.classroom.presentation.start(QSize(1920, 1080))
    window.classroom.open_file(public_data / "recorded-depth.lesson")
    for _ in range(3):
        press(window, "PgDown")
    window.player.set_pace(FULL_SPEED)
    settle(window)
    assert window.cards["gradients"].chart.area.width() > 300 and faults(window) == []
