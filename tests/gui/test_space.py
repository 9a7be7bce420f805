"""The plot in three dimensions, on a hill whose shape is known. Its geometry is read from the pixels."""

import math

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter

from playground.gui.placer import placing
from playground.gui.plots.plot import Plot
from playground.gui.plots.points import Look
from playground.gui.plots.space.canvas import Canvas
from playground.gui.plots.space.picture import SpacePicture
from playground.gui.plots.space.projection import Angles
from playground.gui.plots.space.scene import Axis, Markers, SpaceScene, SpaceSheet, Stroke
from playground.gui.theme import theme
from tests.gui.looking import number
from tests.gui.painting import rgb

X, Y, Z = (0.0, 4.0), (10.0, 30.0), (-1.0, 3.0)
LOW, SIZE = np.array([X[0], Y[0], Z[0]]), np.ptp([X, Y, Z], axis=1)
RED, GREY = QColor(255, 0, 0), 200
POSES = [(30, 58), (-140, 75), (100, 48)]


def hill(x, y):
    return 2.8 * np.exp(-2 * (x - 1.8) ** 2 - ((y - 21) / 4) ** 2)


def hill_sheet():
    heights = hill(np.linspace(*X, 120), np.linspace(*Y, 100)[:, None])
    return SpaceSheet.of_heights(X, Y, heights, np.full((100, 120, 3), GREY))


def dots(*xyz, **more):
    return Markers(np.array(xyz, float), [Look(0, RED, RED, 0.1)], size=5, **more)


@pytest.fixture
def plot(qapp, qtbot):
    theme.apply(qapp)
    qtbot.addWidget(plot := Plot("Hill"))
    plot.resize(520, 440)
    plot.x_title, plot.y_title = "across", "up"
    plot.set_ranges(X, Y)
    return plot


@pytest.fixture
def seen(plot):
    """The pixels of some parts of a scene."""
    canvas = Canvas(plot.width(), plot.height(), 1)

    def drawn(angles, **parts):
        drawn.picture = SpacePicture(SpaceScene(Axis(Z, "height"), **parts), plot, Angles(*angles))
        drawn.picture.draw(canvas)
        return rgb(canvas.image).astype(int)

    drawn.canvas = canvas
    return drawn


def redness(pixels):
    return (pixels[..., 0] - pixels[..., 1]).clip(0) / 255


def centre_of_red(pixels):
    weights = redness(pixels)
    rows, columns = np.indices(weights.shape) + 0.5
    return np.array([(columns * weights).sum(), (rows * weights).sum()]) / weights.sum()


def geometry(seen, angles):
    """From a marker at each of four corners: the pixel of the lowest corner, and the three edges from it."""
    origin, *ends = (centre_of_red(seen(angles, markers=[dots(LOW + SIZE * way)])) for way in (0, *np.eye(3)))
    return origin, np.array(ends) - origin


def toward_viewer(edges):
    """In the data's units, the one direction that moves no pixel."""
    way = np.cross(*edges.T)
    return way * np.sign(way[2]) / np.linalg.norm(way) * SIZE


def depth_in_hill(place, way):
    """How far the line of sight from a place passes under the hill's surface, at most."""
    ray = place + np.linspace(0.04, 1.8, 600)[:, None] * way
    ray = ray[((ray >= LOW) & (ray <= LOW + SIZE)).all(axis=1)]
    return (hill(*ray[:, :2].T) - ray[:, 2]).max(initial=-1)


@pytest.mark.parametrize("angles", POSES)
def test_the_box_is_turned_clockwise_and_tilted_by_its_angles(seen, angles):
    _, (x, y, z) = geometry(seen, angles)
    turn, tilt = np.radians(angles)
    side = math.hypot(x[0], y[0])
    assert x == pytest.approx(side * np.array([np.cos(turn), np.sin(turn) * np.cos(tilt)]), abs=1)
    assert y == pytest.approx(side * np.array([np.sin(turn), -np.cos(turn) * np.cos(tilt)]), abs=1)
    assert abs(z[0]) < 0.5 and z[1] < -0.3 * side


@pytest.mark.parametrize("angles", POSES)
def test_points_of_a_hill_are_at_their_pixels_unless_the_hill_hides_them(seen, angles):
    origin, edges = geometry(seen, angles)
    sheet, way, counts = hill_sheet(), toward_viewer(edges), {"shown": 0, "hidden": 0}
    for x, y in np.random.default_rng(0).uniform((0.7, 14), (3, 28), (40, 2)):
        place = np.array([x, y, hill(x, y)])
        pixel, depth = origin + (place - LOW) / SIZE @ edges, depth_in_hill(place, way)
        pixels = seen(angles, sheets=[sheet], markers=[dots(place)])
        if depth < -0.03:
            counts["shown"] += 1
            assert centre_of_red(pixels) == pytest.approx(pixel, abs=0.8)
            found = seen.picture.place_at(QPointF(*pixel), seen.canvas)
            assert (found - place) / SIZE == pytest.approx(0, abs=0.03)
        elif depth > 0.08:
            counts["hidden"] += 1
            assert redness(pixels).max() == 0
    assert counts["shown"] > 10 and counts["hidden"] > 1


def test_a_line_is_hidden_only_where_it_passes_behind_the_hill(seen):
    angles = (0, 70)
    origin, edges = geometry(seen, angles)
    line = np.array([[x, 27, hill(x, 27)] for x in np.linspace(0.1, 3.9, 150)])
    red = redness(seen(angles, sheets=[hill_sheet()], strokes=[Stroke(line, RED, 3)]))
    columns, rows = (origin + (line - LOW) / SIZE @ edges).astype(int).T
    depths = np.array([depth_in_hill(place, toward_viewer(edges)) for place in line])
    assert (depths > 0.1).sum() > 30 and red[rows, columns][depths > 0.1].max() == 0
    assert (depths < -0.02).sum() > 30 and red[rows, columns][depths < -0.02].min() > 0.95


def test_a_ground_that_is_kept_between_frames_looks_as_when_it_is_drawn_afresh(seen):
    sheet = hill_sheet()
    ground = {"sheets": [sheet], "contours": Stroke(sheet.xyz[30], RED)}
    first = seen((30, 58), **ground, markers=[dots((1, 14, 0))])
    for x in (2, 3, 1):
        last = seen((30, 58), **ground, markers=[dots((x, 14, 0))])
    assert np.array_equal(last, first)
    assert not np.array_equal(seen((40, 58), **ground, markers=[dots((1, 14, 0))]), first)


def test_a_point_under_the_surface_shows_faintly_unless_its_foot_is_hidden_too(seen):
    def red_at(x, y):
        marker = dots((x, y, -0.5), feet=np.array([[x, y, hill(x, y)]]))
        return redness(seen((0, 65), sheets=[hill_sheet()], markers=[marker])).max()

    assert 0.3 < red_at(0.4, 24) < 0.6
    assert red_at(1.8, 28) == 0


@pytest.mark.parametrize("angles", POSES)
def test_each_tick_stands_beside_its_own_value(seen, plot, angles):
    origin, edges = geometry(seen, angles)
    image = seen.canvas.image.copy()
    with QPainter(image) as painter, placing(plot, painter) as placer:
        seen.picture.paint_over(painter, placer)
    shown = [(each.whole, each.box) for each in placer.placements if each.shown]
    assert {"across", "up", "height"} <= dict(shown).keys()
    ticks = [(value, box) for text, box in shown if (value := number(text)) is not None]
    assert len(ticks) >= 8
    for value, box in ticks:
        places = [
            np.insert(np.array(corner, float), axis, share)
            for axis, share in enumerate((value - LOW) / SIZE)
            for corner in np.ndindex(2, 2)
            if 0 <= share <= 1
        ]
        near = box.adjusted(-9, -9, 9, 9)
        assert any(near.contains(QPointF(*origin + place @ edges)) for place in places), value


def test_the_hill_is_lit_from_the_left_and_has_no_gaps(seen):
    origin, edges = geometry(seen, (0, 50))
    pixels = seen((0, 50), sheets=[hill_sheet()])

    def grey_at(x, y):
        column, row = (origin + (np.array([x, y, hill(x, y)]) - LOW) / SIZE @ edges).astype(int)
        return pixels[row, column, 0]

    assert grey_at(1.3, 20) > grey_at(2.3, 20) + 25
    inside = [grey_at(x, y) for x in np.linspace(0.1, 3.9, 60) for y in np.linspace(10.5, 20, 30)]
    assert max(inside) < 215


def test_the_rim_of_a_sheet_is_smooth(seen):
    """The ink in each column across a slanting rim then changes evenly, and not in whole pixels."""
    origin, edges = geometry(seen, (10, 50))
    level = SpaceSheet.of_heights(X, Y, np.full((2, 2), 2.9), np.zeros((2, 2, 3)))
    ink = 255 - seen((10, 50), sheets=[level])[..., 0]
    start = origin + edges[1] + 0.975 * edges[2]
    left, top = (start + 0.2 * edges[0]).astype(int)
    amounts = ink[top - 10 : top + 20, left : left + 40].sum(axis=0) / 255
    assert np.diff(amounts).mean() == pytest.approx(-edges[0, 1] / edges[0, 0], abs=0.02)
    assert np.abs(np.diff(amounts)).max() < 0.4


def test_a_clear_sheet_tints_evenly_and_only_what_lies_behind_it(seen):
    colours = np.full((9, 9, 3), (255, 0, 0))
    pane = SpaceSheet(SpaceSheet.of_heights(X, Y, np.full((9, 9), 1.0), colours).xyz, colours, opacity=0.25)
    origin, edges = geometry(seen, (0, 0))
    red = redness(seen((0, 0), sheets=[hill_sheet(), pane]))
    x, y = np.random.default_rng(1).uniform((0.1, 11), (3.9, 29), (3000, 2)).T
    columns, rows = (origin + np.column_stack([x / 4, (y - 10) / 20]) @ edges[:2]).astype(int).T
    assert red[rows, columns][hill(x, y) < 0.9] == pytest.approx(0.25, abs=0.01)
    assert red[rows, columns][hill(x, y) > 1.1].max() == 0


def test_it_rises_from_the_flat_plot_without_a_jump(seen, plot):
    place = (3.0, 14.0, 2.0)
    way = [
        centre_of_red(seen((30, 58, lift), markers=[dots(place)])) for lift in np.linspace(0.01, 1, 30) ** 2
    ]
    assert way[0] == pytest.approx(plot.to_pixel(*place[:2]).toTuple(), abs=3)
    assert np.hypot(*np.diff(way, axis=0).T).max() < 15 < np.hypot(*(way[-1] - way[0]))


@pytest.mark.parametrize("value", [np.nan, np.inf, 1e300])
def test_heights_that_have_overflowed_leave_the_rest_of_the_sheet(seen, value):
    sheet = hill_sheet()
    sheet.xyz[60:, :, 2] = value
    line = Stroke(sheet.xyz[:, 3], RED)
    pixels = seen((30, 58), sheets=[sheet], strokes=[line], markers=[dots((1, 29, value))])
    assert (pixels[..., 1] < 215).mean() > 0.1


def test_a_cropped_sheet_keeps_its_heights():
    sheet = SpaceSheet.of_heights(
        X, Y, np.add.outer(np.linspace(*Y, 7), 2 * np.linspace(*X, 9)), np.zeros((7, 9, 3))
    )
    x, y, z = np.moveaxis(sheet.cropped((0.3, 3.1), (-5, 22)).xyz, -1, 0)
    assert (x.min(), x.max(), y.min(), y.max()) == pytest.approx((0.3, 3.1, 10, 22))
    assert z == pytest.approx(2 * x + y)
    assert sheet.draped(np.array([[1.1, 17], [3.9, 29], [5, 17]]))[:, 2] == pytest.approx(
        [19.2, 36.8, np.nan], nan_ok=True
    )
