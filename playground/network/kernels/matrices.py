"""The one matrix product that serves the forward pass, the backward pass and the gradient."""

from typing import Any

from numba import types
from numba.extending import intrinsic

from playground.network.kernels.compiling import inlined, kernel
from playground.network.kernels.vectors import LANES, Memory, register_bytes, store, vector_makers

TILE_ROWS = 4


def _tile(lanes: int) -> Any:
    """The product for one strip of `lanes` columns. Four rows of it stay in registers."""
    load, fill = vector_makers(lanes)

    @inlined
    def strip(
        left: Memory, row_step: int, inner_step: int, right: Memory, right_step: int,
        out: Memory, out_step: int, rows: int, inner: int, column: int, add: bool,
    ) -> None:  # fmt: skip
        row = 0
        while row < rows:
            at = row * out_step + column
            a = b = c = d = fill(out, 0.0)
            if add:
                a, b = load(out, at), load(out, at + out_step)
                c, d = load(out, at + 2 * out_step), load(out, at + 3 * out_step)
            for k in range(inner):
                x, source = load(right, k * right_step + column), row * row_step + k * inner_step
                a, b = a + left[source] * x, b + left[source + row_step] * x
                c, d = c + left[source + 2 * row_step] * x, d + left[source + 3 * row_step] * x
            store(out, at, a)
            store(out, at + out_step, b)
            store(out, at + 2 * out_step, c)
            store(out, at + 3 * out_step, d)
            row += TILE_ROWS

    return strip


_narrow, _double, _wide = (_tile(vectors * LANES) for vectors in (1, 2, 4))


@intrinsic
def _widest(_: Any, memory: Any) -> Any:
    """The most columns whose tile fills no more than half of the registers."""
    lanes = register_bytes() // 2 // TILE_ROWS // (memory.dtype.bitwidth // 8)
    return types.intp(memory), lambda context, *_: context.get_constant(types.intp, lanes)


@inlined
def multiply(
    left: Memory, row_step: int, inner_step: int, right: Memory, right_step: int,
    out: Memory, out_step: int, rows: int, inner: int, columns: int, add: bool,
) -> None:  # fmt: skip
    """out = left @ right, or out += left @ right.

    The two steps of `left` let it be read transposed. Rows are rounded up to four and columns to a
    whole vector, so the arrays must have room for that.
    """
    if columns <= LANES:
        _narrow(left, row_step, inner_step, right, right_step, out, out_step, rows, inner, 0, add)
    else:
        _multiply_strips(
            left, row_step, inner_step, right, right_step, out, out_step, rows, inner, columns, add
        )


@kernel
def _multiply_strips(
    left: Memory, row_step: int, inner_step: int, right: Memory, right_step: int,
    out: Memory, out_step: int, rows: int, inner: int, columns: int, add: bool,
) -> None:  # fmt: skip
    column = 0
    while column < columns:
        if _widest(out) >= 4 * LANES and columns - column > 3 * LANES:
            _wide(left, row_step, inner_step, right, right_step, out, out_step, rows, inner, column, add)
            column += 4 * LANES
        elif _widest(out) >= 2 * LANES and columns - column > LANES:
            _double(left, row_step, inner_step, right, right_step, out, out_step, rows, inner, column, add)
            column += 2 * LANES
        else:
            _narrow(left, row_step, inner_step, right, right_step, out, out_step, rows, inner, column, add)
            column += LANES
