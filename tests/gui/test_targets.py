import math

import pytest
from PySide6.QtCore import QPoint, QPointF, QSize

from playground.gui.workspaces.targets import find_target, pointer_at
from playground.lessons.files import parse_lesson
from playground.lessons.pointers import Pointer

STEPS = {
    "train": 'show = ["network", "boundary", "loss", "gradients"]',
    "curve": 'show = ["boundary", "loss"]\nset = { "data.source" = { name = "sine" } }',
    "digits": 'show = ["digits", "loss"]\nset = { "data.source" = { name = "digits" } }',
    "hidden": 'show = ["hidden", "boundary"]',
    "landscape": 'show = ["landscape"]',
    "kept": "keep = [1]",
}


@pytest.fixture
def board_of(open_window, settle):
    def shown(step):
        window = open_window()
        window.classroom.presentation.start(QSize(1366, 768))
        lesson = parse_lesson(f"[[steps]]\ntrain = 5\n[[steps]]\ntrain = 30\n{STEPS[step]}")
        window.classroom.tutor.show_finished(lesson, 1)
        settle(window)
        window.grab()
        return window.stage.board

    return shown


def tip_of(board, at):
    target = find_target(board.callouts.shown_cards(), Pointer.of_callout(at))
    assert target, at
    return target.tip + QPointF(target.canvas.mapTo(board, QPoint())), target.radius


@pytest.mark.parametrize("step", STEPS)
def test_a_callout_points_where_the_click_was(board_of, step):
    board = board_of(step)
    cards, found = board.callouts.shown_cards(), 0
    for x in range(3, board.width(), 29):
        for y in range(3, board.height(), 23):
            if at := pointer_at(cards, board, QPointF(x, y)):
                tip, radius = tip_of(board, at)
                reach = {"place": 3, "link": math.inf}.get(at.partition(":")[0], radius + 14)
                assert math.dist(tip.toTuple(), (x, y)) <= reach, at
                found += 1
    assert found > 20


def test_a_click_on_the_tip_of_a_callout_finds_its_target(board_of):
    board = board_of("train")
    for at in ("point:17", "unit:0,1", "unit:1,0", "link:0,0,1,0", "curve:test@20"):
        found = pointer_at(board.callouts.shown_cards(), board, tip_of(board, at)[0])
        assert found.partition("@")[0] == at.partition("@")[0]
