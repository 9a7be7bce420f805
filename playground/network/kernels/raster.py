"""Draws triangles, lines and markers into pixels, with a depth buffer that hides what lies behind.

A place is (x, y, depth) in pixels: y runs down, depth runs away from the viewer, and the centre of
pixel (0, 0) is at (0.5, 0.5). `pixels` is (rows, columns) of 0xAARRGGBB, and `depths` is like it.
"""

import math
from typing import Any

import numpy as np

from playground.network.kernels.compiling import EntryPoint, inlined, kernel

_OPAQUE = 0xFF000000


@inlined
def _packed(red: float, green: float, blue: float) -> Any:
    return _OPAQUE | (np.int32(red) << 16) | (np.int32(green) << 8) | np.int32(blue)


@inlined
def _blended(under: Any, over: Any, share: float) -> Any:
    """`share` of the way from one packed colour to another. Red and blue are mixed in one product."""
    weight = np.int64(share * 256)
    red_blue = ((under & 0xFF00FF) * (256 - weight) + (over & 0xFF00FF) * weight) >> 8
    green = ((under & 0xFF00) * (256 - weight) + (over & 0xFF00) * weight) >> 8
    return _OPAQUE | (red_blue & 0xFF00FF) | (green & 0xFF00)


@inlined
def _first_pixel(edge: float, count: int) -> Any:
    """The first of `count` pixels whose centre is at or beyond an edge."""
    return np.int64(np.ceil(min(max(edge - 0.5, 0.0), np.float64(count))))


@inlined
def _along(corners: np.ndarray, start: int, end: int, y: Any) -> tuple[float, ...]:
    """x, depth, red, green and blue where the edge from one corner down to another has the height y."""
    share = (y - corners[1, start]) / (corners[1, end] - corners[1, start])
    return (
        corners[0, start] + share * (corners[0, end] - corners[0, start]),
        corners[2, start] + share * (corners[2, end] - corners[2, start]),
        corners[3, start] + share * (corners[3, end] - corners[3, start]),
        corners[4, start] + share * (corners[4, end] - corners[4, start]),
        corners[5, start] + share * (corners[5, end] - corners[5, start]),
    )


@kernel
def _triangle(
    pixels: np.ndarray,
    depths: np.ndarray,
    corners: np.ndarray,
    top: int,
    middle: int,
    bottom: int,
    opacity: float,
) -> None:
    """Fills the pixels whose centres it holds, so that neighbours neither overlap nor leave a gap."""
    if math.isnan(corners[2, top] + corners[2, middle] + corners[2, bottom]):
        return
    if corners[1, top] > corners[1, middle]:
        top, middle = middle, top
    if corners[1, middle] > corners[1, bottom]:
        middle, bottom = bottom, middle
    if corners[1, top] > corners[1, middle]:
        top, middle = middle, top
    rows, columns = pixels.shape
    for row in range(_first_pixel(corners[1, top], rows), _first_pixel(corners[1, bottom], rows)):
        y = np.float32(row + 0.5)
        left = _along(corners, top, bottom, y)
        right = (
            _along(corners, top, middle, y) if y < corners[1, middle] else _along(corners, middle, bottom, y)
        )
        if left[0] > right[0]:
            left, right = right, left
        per_pixel = np.float32(1) / (right[0] - left[0])
        for column in range(_first_pixel(left[0], columns), _first_pixel(right[0], columns)):
            share = (np.float32(column + 0.5) - left[0]) * per_pixel
            depth = left[1] + share * (right[1] - left[1])
            if depth < depths[row, column]:
                colour = _packed(
                    left[2] + share * (right[2] - left[2]),
                    left[3] + share * (right[3] - left[3]),
                    left[4] + share * (right[4] - left[4]),
                )
                if opacity < 1:
                    pixels[row, column] = _blended(pixels[row, column], colour, opacity)
                else:
                    pixels[row, column] = colour
                    depths[row, column] = depth


@EntryPoint
def fill_grid(
    pixels: np.ndarray, depths: np.ndarray, corners: np.ndarray, columns: int, opacity: float
) -> None:
    """Two triangles for each cell of a grid. One that is not opaque leaves the depths as they are.

    `corners` is (6, places), row by row: x, y, depth, red, green and blue. A depth of NaN leaves a hole.
    """
    for row in range(corners.shape[1] // columns - 1):
        for first in range(row * columns, (row + 1) * columns - 1):
            _triangle(pixels, depths, corners, first, first + 1, first + columns, opacity)
            _triangle(pixels, depths, corners, first + 1, first + columns + 1, first + columns, opacity)


@inlined
def _is_hidden(depths: np.ndarray, x: float, y: float, depth: float) -> bool:
    """Whether a place lies behind all four pixels around it. One on a surface is behind only some."""
    rows, columns = depths.shape
    row, column = _first_pixel(y - 1, rows - 2), _first_pixel(x - 1, columns - 2)
    above = max(depths[row, column], depths[row, column + 1])
    return depth > max(above, max(depths[row + 1, column], depths[row + 1, column + 1]))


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
        squared = across * across + down * down + 1e-12
        length = math.sqrt(squared)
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
                along = min(max((to_x * across + to_y * down) / squared, 0.0), 1.0)
                distance = math.sqrt((to_x - along * across) ** 2 + (to_y - along * down) ** 2)
                if dash > 0 and (travelled + (along - 1) * length) % dash > 0.6 * dash:
                    continue
                share = np.int64(255 * min(reach - distance, min(width, 1.0)))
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
