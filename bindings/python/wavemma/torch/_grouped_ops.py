"""`torch.ops.wavemma.grouped_matmul` and `quantize`. Where there will be a gradient, only the bias is fused."""

from typing import Any

import torch
from torch import Tensor
from torch.fx.experimental.proxy_tensor import get_proxy_mode

from .. import _native
from .._libraries import adapter_for
from ._activations import activate
from ._definitions import autocast, check_no_tangent, composite, primitive, result_dtype

_adapter = adapter_for("torch")
ops = torch.ops.wavemma
_PARAMETERS = {
    "bias": ("Tensor?", None),
    "activation": ("str", "none"),
    "out_dtype": ("ScalarType?", None),
    "alpha": ("float", 1.0),
    "indices": ("Tensor?", None),
    "row_weights": ("Tensor?", None),
    "gated": ("bool", False),
    "a_scales": ("Tensor?", None),
    "b_scales": ("Tensor?", None),
    "check": ("bool", False),
}
_DEFAULTS = {name: default for name, (_, default) in _PARAMETERS.items()}


def _named(values: tuple[Any, ...]) -> dict[str, Any]:
    return _DEFAULTS | dict(zip(_DEFAULTS, values))


def _run(x: Any, w: Any, offsets: Any, options: dict[str, Any]) -> Any:
    fused = [options.pop(name, _DEFAULTS[name]) for name in ("indices", "row_weights", "gated", "check")]
    return _adapter.grouped_matmul(x, w, (offsets, *fused), options)


def _fake_product(x: Tensor, w: Tensor, offsets: Tensor, *rest: Any) -> Tensor:
    given = _named(rest)
    torch._check_value(x.dim() == 2 and w.dim() in (2, 3), lambda: "x and w: x has two axes, and w has three or two")
    torch._check_value(x.shape[1] == w.shape[-2], lambda: "x and w: x has as many columns as each matrix of w has rows")
    rows = (x if given["indices"] is None else given["indices"]).shape[0]
    shape = (rows, w.shape[-1] // (1 + given["gated"])) if w.dim() == 3 else (offsets.shape[0], rows, w.shape[1])
    is_scaled = given["a_scales"] is not None or given["b_scales"] is not None
    return x.new_empty(shape, dtype=given["out_dtype"] or result_dtype(x.dtype, is_scaled))


def _grouped_matmul(x: Tensor, w: Tensor, offsets: Tensor, *rest: Any) -> Tensor:
    given = _named(rest)
    check_no_tangent(x, w, *rest)
    x, w = autocast(x), autocast(w)
    if not _adapter.needs_gradient(x, w, *rest):
        return ops._grouped_product(x, w, offsets, *given.values())
    if given["a_scales"] is not None or given["b_scales"] is not None or x.dtype != w.dtype or x.element_size() == 1:
        raise ValueError("x and w: a product of 8 bits or with scales has no gradient; detach its operands")
    activation, indices, row_weights, gated = (given[it] for it in ("activation", "indices", "row_weights", "gated"))
    unfused = given | {"activation": "none", "indices": None, "row_weights": None, "gated": False}
    if w.dim() == 2:
        return activate(ops._grouped_product(x, w, offsets, *(given | {"activation": "none"}).values()), activation)
    if given["check"] and indices is not None:
        ops._grouped_product(
            x.detach(), w.detach(), offsets, *(_DEFAULTS | {"indices": indices, "check": True}).values()
        )
    # What lies past the last end is not read, and must reach no gradient.
    is_used = torch.arange((x if indices is None else indices).shape[0], device=x.device) < offsets.max()
    if indices is not None:
        x = _gathered(x, indices, is_used)
    result = ops._grouped_product(x, w, offsets, *unfused.values())
    if gated:
        torch._check_value(w.shape[-1] % 2 == 0, lambda: "w: a gated one has two equal halves")
        gate, up = result.chunk(2, -1)
        result = activate(gate, activation) * up
    else:
        result = activate(result, activation)
    if row_weights is not None:
        result = (result * row_weights.where(is_used, 0).unsqueeze(1)).to(result.dtype)
    return result if activation == "none" else result.where(is_used.unsqueeze(1), 0)


def _gathered(x: Tensor, indices: Tensor, is_used: Tensor) -> Tensor:
    """On a GPU a row whose index is wrong is zero, as in the kernel. Elsewhere PyTorch refuses it."""
    if x.is_cuda:
        is_used = is_used & (indices >= 0) & (indices < x.shape[0])
    return x.index_select(0, indices.where(is_used, 0)).where(is_used.unsqueeze(1), 0)


def _keep(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    x, w, offsets, *rest = inputs
    given = _named(tuple(rest))
    ctx.save_for_backward(x if w.requires_grad else None, w if x.requires_grad else None, offsets)
    ctx.dtype, ctx.alpha, ctx.is_along_k, ctx.is_turned = (
        x.dtype,
        given["alpha"],
        w.dim() == 2,
        w.stride(-2) < w.stride(-1),
    )
    ctx.bias = None if given["bias"] is None else (given["bias"].shape, given["bias"].dtype)
    fused = [given[it] for it in ("indices", "row_weights", "a_scales", "b_scales")]
    ctx.is_fused = given["activation"] != "none" or given["gated"] or any(it is not None for it in fused)


def _backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
    if ctx.is_fused:
        raise ValueError("what is fused has no gradient; call torch.ops.wavemma.grouped_matmul")
    (x, w, offsets), needs, of_d = ctx.saved_tensors, ctx.needs_input_grad, gradient.to(ctx.dtype)

    def product(a: Tensor, b: Tensor) -> Tensor:
        return ops.grouped_matmul(a, b, offsets, alpha=ctx.alpha)

    of_x = of_w = of_bias = None
    if needs[0]:
        of_x = product(w, of_d.mT).mT if ctx.is_along_k else product(of_d, w.mT)
    if needs[1] and ctx.is_along_k:
        of_w = product(x.mT, of_d)
    elif needs[1]:
        # A gradient is best laid out like its operand.
        of_w = product(of_d.mT, x).mT if ctx.is_turned else product(x.mT, of_d)
    if len(needs) > 3 and needs[3]:
        # Eight columns of ones are as aligned as the fastest kernels need.
        ones, wide = of_d.new_ones(of_d.shape[0], 8), torch.promote_types(ctx.dtype, torch.float32)
        of_bias = (
            ops.grouped_matmul(ones.mT, of_d, offsets, out_dtype=wide)[:, 0].sum_to_size(ctx.bias[0]).to(ctx.bias[1])
        )
    return (of_x, of_w, None, of_bias, *[None] * len(_DEFAULTS))[: len(needs)]


def _fake_quantize(x: Tensor, dtype: torch.dtype, block: list[int], powers_of_two: bool) -> tuple[Tensor, Tensor]:
    table = [*x.shape[:-2], *((size + each - 1) // each for size, each in zip(x.shape[-2:], block))]
    return x.new_empty(x.shape, dtype=dtype), x.new_empty(
        table, dtype=torch.float8_e8m0fnu if powers_of_two else torch.float32
    )


_OPERANDS = "Tensor x, Tensor w, Tensor offsets"
composite(
    f"grouped_matmul({_OPERANDS}, {', '.join(f'{kind} {name}={it!r}' for name, (kind, it) in _PARAMETERS.items())}) -> Tensor",
    _grouped_matmul,
)
primitive(
    f"_grouped_product({_OPERANDS}, {', '.join(f'{kind} {name}' for name, (kind, _) in _PARAMETERS.items())}) -> Tensor",
    lambda x, w, offsets, *rest: _run(x, w, offsets, _named(rest)),
    _fake_product,
    _backward,
    _keep,
)
primitive(
    "_quantize(Tensor x, ScalarType dtype, int[2] block, bool powers_of_two) -> (Tensor, Tensor)",
    lambda x, dtype, block, powers_of_two: _native.quantize(_adapter.native, x, dtype, block, powers_of_two),
    _fake_quantize,
    lambda ctx, *gradients: (None,) * 4,
    keep=None,
)


def quantize(x: Tensor, dtype: Any, block: tuple[int, int], powers_of_two: bool) -> tuple[Tensor, Tensor]:
    """`wavemma.quantize`, where a tracer has to see the call."""
    if dtype is None:
        is_fnuz = x.is_cuda and torch.version.hip and "gfx94" in torch.cuda.get_device_properties(x.device).gcnArchName
        dtype = torch.float8_e4m3fnuz if is_fnuz else torch.float8_e4m3fn
    quantized, scales = ops._quantize(x.detach(), dtype, block, powers_of_two)
    return quantized, scales


def grouped_matmul(x: Any, w: Any, offsets: Any, options: dict[str, Any]) -> Any:
    """`wavemma.grouped_matmul`, where autograd, autocast or a tracer has to see the call."""
    given = {name: value for name, value in options.items() if value is not None}
    tensors = [
        x,
        w,
        offsets,
        *(it for name, it in given.items() if name in _PARAMETERS and _PARAMETERS[name][0] == "Tensor?"),
    ]
    others = [name for name in given if name not in _PARAMETERS]
    if not others and all(isinstance(it, Tensor) for it in tensors):
        return ops.grouped_matmul(x, w, offsets, **given)
    return _without_operator(x, w, offsets, given, others)


@torch.compiler.disable  # type: ignore[untyped-decorator]
def _without_operator(x: Any, w: Any, offsets: Any, options: dict[str, Any], others: list[str]) -> Any:
    check_no_tangent(x, w, *options.values())
    if others and (torch.jit.is_tracing() or get_proxy_mode() or _adapter.needs_gradient(x, w, *options.values())):
        raise ValueError(
            f"{others[0]}: with it the product has no gradient and no trace; call it under torch.no_grad()"
        )
    return _run(x, w, offsets, options)
