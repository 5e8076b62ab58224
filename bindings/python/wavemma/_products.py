"""Products of arrays."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any, TypedDict

from . import _native, _weights
from ._libraries import adapter_of

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Options(TypedDict, total=False):
    """The keywords of `matmul`, which computes

        (activation(alpha * a @ b + beta * c + bias) * gate + residual) * out_scale

    All arrays are of one library and on one device. None is the same as leaving a keyword out.

    out: where the result goes. It may be `c`, and overlaps nothing else.
    out_dtype: by default `out`'s or `a`'s; but bfloat16 for fp8, and for integers int32, or with scales float32.
    bias: a vector along the result's last axis, or a column of shape (M, 1).
    activation: such as "relu", "gelu" (the tanh form), "gelu_erf", "silu" or "clamp:0:6".
    alpha, beta: both are 1 by default.
    c, gate, residual: they have the result's type and broadcast to it.
    a_scales, b_scales: one number; a vector for the rows of `a` or the columns of `b`; or an array that is
        oriented like its operand and has one element for each block of it.
    a_block, b_block: the rows and columns of such a block, where the shapes leave a doubt.
    out_scale: an array of one number, which fits the result to 8 bits.
    zero_points: what is subtracted from each integer of `a` and of `b`.
    dynamic: with `Weights`, what each row of `a` is first rounded to: "int8", "mxfp8", "mxfp4" or "nvfp4".
    tf32: whether float32 may be multiplied as tf32. By default no, unless PyTorch's own setting says so.
    expression: C++ in terms of `x`, `batch`, `row` and `col`, applied after the activation. Not on the CPU.
    kernel: one of `candidates`, or of `wavemma.dispatch`.
    device: an emulator, such as "emu:gfx942", for arrays on the CPU.
    """

    out: Any
    out_dtype: Any
    bias: Any
    activation: str | None
    alpha: float | None
    beta: float | None
    c: Any
    gate: Any
    residual: Any
    a_scales: Any
    b_scales: Any
    a_block: tuple[int, int] | None
    b_block: tuple[int, int] | None
    out_scale: Any
    zero_points: tuple[int, int] | None
    dynamic: str | None
    tf32: bool | None
    expression: str | None
    kernel: str | None
    device: str | None


class Tuned(TypedDict):
    """What `tune` found. `resumed` says that the database had it already."""

    kernel: str
    microseconds: float
    untuned_kernel: str
    untuned_microseconds: float
    candidates: int
    rejected: list[list[str]]
    resumed: bool


def _with_weights(x: Any, weights: _weights.Weights, routing: Any, options: Any, dense: Any) -> Any:
    multiply = _weights.multiply
    if "torch" in sys.modules and sys.modules["torch"].compiler.is_compiling():
        multiply = sys.modules["torch"].compiler.disable(multiply)
    return multiply(x, weights, routing, options, dense)


def matmul(a: Any, b: Any, **options: Unpack[Options]) -> Any:
    """`a @ b`, as `numpy.matmul` has it, with the epilogue that the `Options` describe.

    The arrays are NumPy's, PyTorch's, CuPy's or JAX's, in any strides; or one is `sparse.Compressed`; or `b` is
    `Weights`, transposed. The result is of their library and on their device, and the work goes on that library's
    current stream. With PyTorch it takes part in autograd, autocast and `torch.compile`.
    """
    if type(b) is _weights.Weights:
        if not b._is_transposed:
            raise ValueError("b: a layer's weights are N x K; pass their `.T`, or call `linear`")
        return _with_weights(a, b, None, options, matmul)
    if "torch" in sys.modules and sys.modules["torch"].compiler.is_compiling():
        from .torch import _ops

        return _ops.matmul(a, b, dict(options), True)
    return adapter_of("a", a).matmul(a, b, options)


def linear(x: Any, weight: Any, bias: Any = None, **options: Unpack[Options]) -> Any:  # type: ignore[misc]
    """`matmul(x, weight.T, bias=bias)`, for a `weight` of N x K, which may be `Weights` or `sparse.Compressed`."""
    if len(getattr(weight, "shape", ())) != 2:
        raise ValueError("weight: it is an array of two axes, N x K")
    options["bias"] = bias
    return matmul(x, weight.T, **options)


def candidates(a: Any, b: Any, **options: Unpack[Options]) -> list[str]:
    """The kernels that can run this `matmul`, with the likely fastest first."""
    return _native.candidates(adapter_of("a", a).native, a, b, options)


def tune(a: Any, b: Any, *, candidates: int = 16, again: bool = False, **options: Unpack[Options]) -> Tuned:
    """Verifies and times the likeliest kernels for this `matmul`, and stores the winner for all later calls.

    It works on data of its own. `again` repeats a search whose result is stored already.
    """
    import json

    tuned: Tuned = json.loads(_native.tune(adapter_of("a", a).native, a, b, options, candidates, again))
    return tuned
