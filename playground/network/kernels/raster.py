"""Draws triangles, lines and markers into pixels, with a depth buffer that hides what lies behind.

A place is (x, y, depth) in pixels: y runs down, depth runs away from the viewer, and the centre of
pixel (0, 0) is at (0.5, 0.5). `pixels` is (rows, columns) of 0xAARRGGBB, and `depths` is like it.
"""

import math
from typing import Any

import numpy as np

from playground.network.kernels.compiling import EntryPoint, inlined

_OPAQUE = 0xFF000000
_HALF = np.float32(0.5)
_LEAST_AREA = 1e-4
"""The least area of a triangle that is drawn, in pixels.

In a thinner one, rounding would decide the slopes.
"""


@inlined
def _byte(value: float) -> Any:
    return min(max(np.int32(value), 0), 255)


@inlined
def _packed(red: float, green: float, blue: float) -> Any:
    return _OPAQUE | (_byte(red) << 16) | (_byte(green) << 8) | _byte(blue)


@inlined
def _blended(under: Any, over: Any, share: float) -> Any:
    """`share` of the way from one packed colour to another. Red and blue are mixed in one product."""
    weight = np.int64(share * 256)
    red_blue = ((under & 0xFF00FF) * (256 - weight) + (over & 0xFF00FF) * weight) >> 8
    green = ((under & 0xFF00) * (256 - weight) + (over & 0xFF00) * weight) >> 8
    return _OPAQUE | (red_blue & 0xFF00FF) | (green & 0xFF00)


@inlined
def _first_pixel(edge: float, count: int) -> Any:
    """The first of `count` pixels whose centre is at or beyond an edge. Unsigned, it indexes faster."""
    return np.uint64(np.ceil(min(max(np.float32(edge) - _HALF, np.float32(0)), np.float32(count))))


@inlined
def _linear(corners: np.ndarray, quantity: int, first: Any, second: Any, third: Any, scale: Any) -> Any:
    """A quantity at a triangle's first corner, and its two slopes. `scale` is 1 / twice the area."""
    x, y, value = corners[0, first], corners[1, first], corners[quantity, first]
    to_second, to_third = corners[quantity, second] - value, corners[quantity, third] - value
    across = to_second * (corners[1, third] - y) - to_third * (corners[1, second] - y)
    down = to_third * (corners[0, second] - x) - to_second * (corners[0, third] - x)
    return value, across * scale, down * scale


@inlined
def _at(linear: Any, across: Any, down: Any) -> Any:
    return linear[0] + linear[2] * down + linear[1] * across


@inlined
def _triangle(
    pixels: np.ndarray,
    depths: np.ndarray,
    corners: np.ndarray,
    top: Any,
    middle: Any,
    bottom: Any,
    opacity: float,
) -> None:
    """Fills the pixels whose centres it holds, so that neighbours neither overlap nor leave a gap."""
    if corners[1, top] > corners[1, middle]:
        top, middle = middle, top
    if corners[1, middle] > corners[1, bottom]:
        middle, bottom = bottom, middle
    if corners[1, top] > corners[1, middle]:
        top, middle = middle, top
    x0, x1, x2 = corners[0, top], corners[0, middle], corners[0, bottom]
    y0, y1, y2 = corners[1, top], corners[1, middle], corners[1, bottom]
    area = (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)
    if not abs(area) > _LEAST_AREA:
        return
    scale = np.float32(1) / area
    depth = _linear(corners, 2, top, middle, bottom, scale)
    red = _linear(corners, 3, top, middle, bottom, scale)
    green = _linear(corners, 4, top, middle, bottom, scale)
    blue = _linear(corners, 5, top, middle, bottom, scale)
    long, upper, lower = (x2 - x0) / (y2 - y0), (x1 - x0) / (y1 - y0), (x2 - x1) / (y2 - y1)
    rows, columns = pixels.shape
    for row in range(_first_pixel(y0, rows), _first_pixel(y2, rows)):
        y = np.float32(row) + _HALF
        one = x0 + (y - y0) * long
        other = x0 + (y - y0) * upper if y < y1 else x1 + (y - y1) * lower
        for column in range(_first_pixel(min(one, other), columns), _first_pixel(max(one, other), columns)):
            across, down = np.float32(column) + _HALF - x0, y - y0
            here = _at(depth, across, down)
            if here < depths[row, column]:
                colour = _packed(_at(red, across, down), _at(green, across, down), _at(blue, across, down))
                if opacity < 1:
                    pixels[row, column] = _blended(pixels[row, column], colour, opacity)
                else:
                    pixels[row, column] = colour
                    depths[row, column] = here


@EntryPoint
def fill_grid(
    pixels: np.ndarray, depths: np.ndarray, corners: np.ndarray, columns: int, opacity: float
) -> None:
    """Two triangles for each cell of a grid. One that is not opaque leaves the depths as they are.

    `corners` is (6, places), row by row: x, y, depth, red, green and blue. A place of NaN leaves a hole.
    """
    for row in range(corners.shape[1] // columns - 1):
        for first in range(row * columns, (row + 1) * columns - 1):
            for third in (first, first + columns + 1):
                one, other = np.uint64(first + 1), np.uint64(first + columns)
                _triangle(pixels, depths, corners, one, other, np.uint64(third), opacity)


@inlined
def _is_hidden(depths: np.ndarray, x: float, y: float, depth: float) -> bool:
    """Whether a place lies behind all four pixels around it. One on a surface is behind only some."""
    rows, columns = depths.shape
    row, column = _first_pixel(y - 1, rows - 2), _first_pixel(x - 1, columns - 2)
    below, right = row + np.uint64(1), column + np.uint64(1)
    return depth > max(depths[row, column], depths[row, right], depths[below, column], depths[below, right])


@EntryPoint
def draw_line(
    pixels: np.ndarray,
    depths: np.ndarray,
    covered: np.ndarray,
    places: np.ndarray,
    number: int,
    colour: int,
    opacity: float,
    width: float,
    lead: float,
    dash: float,
) -> None:
    """A smooth line through (n, 3) places, which NaN breaks. It shows up to `lead` behind a surface.

    `covered` holds 256 times the `number` of the last line on each pixel, plus its share of the pixel,
    so that a pixel where two segments meet is not painted twice. The numbers must rise.
    A `dash` above 0 is the distance from one dash to the next.
    """
    rows, columns = pixels.shape
    reach, travelled = width / 2 + 0.5, 0.0
    for end in range(1, len(places)):
        x, y, depth = places[end - 1, 0], places[end - 1, 1], places[end - 1, 2]
        across, down, away = places[end, 0] - x, places[end, 1] - y, places[end, 2] - depth
        if not math.isfinite(across + down + away):
            continue
        length = math.sqrt(across * across + down * down + 1e-12)
        per_square = 1 / (length * length)
        travelled += length
        # A slanting segment reaches only a part of each row of its box.
        slope = across / down if abs(down) > 1 else 0.0
        half = reach * math.sqrt(1 + slope * slope) if abs(down) > 1 else abs(across) + reach
        left, right = x + min(across, 0) - reach, x + max(across, 0) + reach
        top, bottom = y + min(down, 0) - reach, y + max(down, 0) + reach
        for row in range(_first_pixel(top, rows), _first_pixel(bottom, rows)):
            to_y = row + 0.5 - y
            middle = x + slope * to_y
            first = _first_pixel(max(left, middle - half), columns)
            for column in range(first, _first_pixel(min(right, middle + half), columns)):
                to_x = column + 0.5 - x
                along = min(max((to_x * across + to_y * down) * per_square, 0.0), 1.0)
                squared = (to_x - along * across) ** 2 + (to_y - along * down) ** 2
                is_gap = dash > 0 and (travelled + (along - 1) * length) % dash > 0.6 * dash
                if squared >= reach * reach or is_gap:
                    continue
                share = np.int64(255 * min(reach - math.sqrt(squared), min(width, 1.0)))
                before = max(covered[row, column] - 256 * number, 0)
                if share > before and not _is_hidden(
                    depths, x + along * across, y + along * down, depth + along * away - lead
                ):
                    covered[row, column] = 256 * number + share
                    more = opacity * (share - before) / (255 - opacity * before)
                    pixels[row, column] = _blended(pixels[row, column], colour, more)


@EntryPoint
def stamp(
    pixels: np.ndarray,
    depths: np.ndarray,
    sprites: np.ndarray,
    chosen: np.ndarray,
    corners: np.ndarray,
    own_depths: np.ndarray,
    opacities: np.ndarray,
) -> None:
    """Paints (kinds, side, side) packed `sprites` in turn, each with its top left at a (column, row)."""
    rows, columns = pixels.shape
    side = sprites.shape[1]
    for marker in range(len(chosen)):
        left, top = corners[marker, 0], corners[marker, 1]
        for row in range(max(top, 0), min(top + side, rows)):
            for column in range(max(left, 0), min(left + side, columns)):
                colour = sprites[chosen[marker], row - top, column - left]
                share = (colour >> 24) / 255 * opacities[marker]
                if share > 0:
                    pixels[row, column] = _blended(pixels[row, column], colour, share)
                if share > 0.5:
                    depths[row, column] = min(depths[row, column], own_depths[marker])


KERNELS = (fill_grid, draw_line, stamp)


def load() -> None:
    """Call each kernel, which compiles it or takes it from the cache."""
    pixels, depths = np.zeros((2, 2), np.uint32), np.zeros((2, 2), np.float32)
    fill_grid(pixels, depths, np.zeros((6, 4), np.float32), 2, 1.0)
    draw_line(
        pixels, depths, np.zeros((2, 2), np.int32), np.zeros((2, 3), np.float32), 1, 0, 1.0, 1.0, 1.0, 0.0
    )
    nothing, corners = np.zeros(0), np.zeros((0, 2), np.int64)
    stamp(pixels, depths, np.zeros((1, 2, 2), np.uint32), np.zeros(0, np.int64), corners, nothing, nothing)
