"""The products of mixtures of experts."""

from __future__ import annotations

import functools
import sys
from typing import TYPE_CHECKING, Any

from . import _native, _weights
from ._libraries import adapter_of
from ._products import _with_weights, matmul

if TYPE_CHECKING:
    from collections.abc import Iterable

    from typing_extensions import Unpack

    from ._products import Options


def _is_watched(x: Any, *values: Any) -> bool:
    """Whether PyTorch has to see the call as one of its operators."""
    if "torch" in sys.modules and sys.modules["torch"].compiler.is_compiling():
        return True
    return adapter_of("x", x).is_watched(x, *values)


def grouped_matmul(
    x: Any,
    w: Any,
    offsets: Any,
    *,
    indices: Any = None,
    row_weights: Any = None,
    gated: bool = False,
    check: bool = False,
    **options: Unpack[Options],
) -> Any:
    """Multiplies each group of `x`'s rows by its own matrix of `w`, which is (groups, K, N) in any strides.

    `w` may also be a stack of `Weights`, as they are or transposed.

    `offsets` has the row at which each group ends, as int32 or int64 on the device of `x`. Rows past the last end
    are not read, and are zero in the result. If `w` has two axes, the groups cut K, and the result has a matrix for
    each: `grouped_matmul(x.T, dy, offsets)` is the gradient of the weights.

    indices: for each row of the result, the row of `x` that it is made from.
    row_weights: a factor for each row of the result.
    gated: the result has N / 2 columns, `activation(first half) * second half`.
    check: on a GPU, wait for the product, and raise if an offset or an index was wrong. Elsewhere that is always so.

    The `Options` are `matmul`'s, without `expression`. These have other shapes:

    bias: (groups, N) or (N,).
    a_scales: one number, (rows,), (rows, blocks of K), or (groups, 1, 1).
    b_scales: one number, (groups,), (groups, N), or (groups, blocks of K, blocks of N).
    """
    if isinstance(w, _weights.Weights):
        dense = functools.partial(
            grouped_matmul, offsets=offsets, indices=indices, row_weights=row_weights, gated=gated, check=check
        )
        return _with_weights(x, w, (offsets, indices, row_weights, gated, check), options, dense)
    if _is_watched(x, w, offsets, indices, row_weights, *options.values()):
        from .torch import _grouped_ops

        routing = {"indices": indices, "row_weights": row_weights, "gated": gated, "check": check}
        return _grouped_ops.grouped_matmul(x, w, offsets, {**routing, **options})
    return adapter_of("x", x).grouped_matmul(x, w, (offsets, indices, row_weights, gated, check), options)


def matmul_list(pairs: Iterable[tuple[Any, Any]], **options: Unpack[Options]) -> list[Any]:
    """`[a @ b for a, b in pairs]` in one launch, for up to 4,096 pairs of matrices of any sizes and the same types.

    Of the `Options` it takes `alpha`, `activation`, `out_dtype`, `tf32` and `device`. On a GPU, the first call with
    these sizes waits for the device. Under PyTorch's autograd, autocast or compiler, it multiplies pair by pair.
    """
    listed = [(a, b) for a, b in pairs]
    if not listed:
        return []
    if _is_watched(*(array for pair in listed for array in pair)):
        return [matmul(a, b, **options) for a, b in listed]
    return _native.matmul_list(adapter_of("a", listed[0][0]).native, listed, options)


def quantize(
    x: Any, dtype: Any = None, *, block: tuple[int, int] = (1, 128), powers_of_two: bool = False
) -> tuple[Any, Any]:
    """`x` as fp8, and a scale for each `block` of its last two axes, of which the last is K. It has no gradient.

    dtype: by default the e4m3 that the device multiplies.
    block: (1, 128), as for activations, or (128, 128), as for weights.
    powers_of_two: whether the scales are e8m0, and not float32.
    """
    if _is_watched(x):
        from .torch import _grouped_ops

        return _grouped_ops.quantize(x, dtype, block, powers_of_two)
    return _native.quantize(adapter_of("x", x).native, x, dtype, block, powers_of_two)
