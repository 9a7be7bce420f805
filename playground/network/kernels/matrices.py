"""The one matrix product that serves the forward pass, the backward pass and the gradient."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from playground.network.kernels.compiling import inlined, kernel
from playground.network.kernels.vectors import FUSED, LANES, Memory, VectorType, register_bytes, spread

TILE_ROWS = 4


def _strip(height: int, vectors: float) -> Any:
    """`multiply`, for the rows from `row` up to `end` and the `vectors` vectors of columns from `column`.

    A tile of `height` rows stays in registers while it sums over k. Written in Python it would be

        for each tile, for k in range(inner), for r in the tile's rows:
            out[r, columns] += left[r, k] * right[k, columns]

    but numba takes several times as long to compile that.
    """

    @intrinsic
    def strip(_: Any, product: Any, row: Any, end: Any, column: Any) -> Any:
        dtype = product[0].dtype
        # A tile that would spill out of the registers is done in two halves.
        parts = 1 + (height * vectors * LANES * dtype.bitwidth // 8 > register_bytes() * 3 // 4)
        vector = VectorType(dtype, int(vectors * LANES) // parts)

        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            left, row_step, inner_step, right, right_step, out, out_step, inner, add = cgutils.unpack_tuple(
                builder, values[0]
            )
            first, last, first_column = values[1:]
            kind, number = context.get_value_type(vector), first.type

            def at(base: Any, index: Any, step: Any) -> Any:
                return builder.gep(base, [builder.mul(index, step)])

            def columns(address: Any, column: Any) -> Any:
                return builder.bitcast(builder.gep(address, [column]), kind.as_pointer())

            sums = [cgutils.alloca_once(builder, kind) for _ in range(height)]
            with (
                cgutils.for_range(builder, number(parts)) as part,
                cgutils.for_range_slice(builder, first, last, number(height)) as (top, _),
            ):
                column = builder.add(first_column, builder.mul(part.index, number(vector.lanes)))
                rows = [builder.add(top, number(r)) for r in range(height)]
                lefts = [at(left, r, row_step) for r in rows]
                outs = [columns(at(out, r, out_step), column) for r in rows]
                for cell in sums:
                    builder.store(kind(None), cell)
                with builder.if_then(add):
                    for cell, address in zip(sums, outs, strict=True):
                        builder.store(builder.load(address, align=4), cell)
                with cgutils.for_range(builder, inner) as k:
                    x = builder.load(columns(at(right, k.index, right_step), column), align=4)
                    for cell, address in zip(sums, lefts, strict=True):
                        factor = builder.load(at(address, k.index, inner_step))
                        term = builder.fmul(
                            spread(context, builder, factor, vector.dtype, vector), x, flags=FUSED
                        )
                        builder.store(builder.fadd(builder.load(cell), term, flags=FUSED), cell)
                for cell, address in zip(sums, outs, strict=True):
                    builder.store(builder.load(cell), address, align=4)
            return context.get_dummy_value()

        return types.none(product, types.intp, types.intp, types.intp), emit

    return strip


_narrow, _six_rows, _tall = _strip(4, 1), _strip(6, 1), _strip(8, 1)
_double, _wide, _single_row = _strip(4, 2), _strip(4, 4), _strip(1, 4)
_half, _tall_half = _strip(4, 0.5), _strip(12, 0.5)


@intrinsic
def _room(_: Any, memory: Any) -> Any:
    """How many vectors fit in half of the registers."""
    vectors = register_bytes() // 2 // LANES // (memory.dtype.bitwidth // 8)
    return types.intp(memory), lambda context, *_: context.get_constant(types.intp, vectors)


@kernel
def multiply(
    left: Memory, row_step: int, inner_step: int, right: Memory, right_step: int,
    out: Memory, out_step: int, rows: int, inner: int, columns: int, add: bool,
) -> None:  # fmt: skip
    """out = left @ right, or out += left @ right.

    The two steps of `left` let it be read transposed. Rows may be rounded up to four, and columns to a
    whole vector, so the arrays must have room for that.
    """
    product = (left, row_step, inner_step, right, right_step, out, out_step, inner, add)
    if columns <= LANES and rows <= (4 if _room(out) >= 8 else 8):
        # Getting ready for the larger tiles would take longer than so small a product.
        _narrow(product, 0, rows, 0)
        return
    column = 0
    while column < columns:
        if _room(out) >= 16 and columns - column > 3 * LANES:
            # A lone last row, such as the biases or a single output, is not worth a whole tile.
            tiled = rows - 1 if rows % TILE_ROWS == 1 else rows
            _wide(product, 0, tiled, column)
            _single_row(product, tiled, rows, column)
            column += 4 * LANES
        elif _room(out) >= 8 and columns - column > LANES:
            _double(product, 0, rows, column)
            column += 2 * LANES
        else:
            # Eight sums keep the processor busy where four would wait for each other.
            if _room(out) >= 8:
                tiled = (rows + 3) & -8
                _tall(product, 0, tiled, column)
            else:
                # As many sixes as leave whole fours, of the rows rounded up to a pair.
                even = (rows + 1) & -2
                tiled = 0 if even == 2 else even - 4 * (even % 3)
                _six_rows(product, 0, tiled, column)
            _narrow(product, tiled, rows, column)
            column += LANES


@inlined
def multiply_half(
    left: Memory, row_step: int, inner_step: int, right: Memory, right_step: int,
    out: Memory, out_step: int, rows: int, inner: int, add: bool,
) -> None:  # fmt: skip
    """`multiply`, for columns that fill half a vector at most. The other half of `out` is left as it is."""
    product = (left, row_step, inner_step, right, right_step, out, out_step, inner, add)
    tiled = (rows + 3) // 12 * 12
    _tall_half(product, 0, tiled, 0)
    _half(product, tiled, rows, 0)
