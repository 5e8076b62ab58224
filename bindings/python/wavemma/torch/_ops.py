"""`torch.ops.wavemma.*`.

Each public operator is a composite, which applies autocast and decides what can be fused: an activation's gradient
needs its input, so it is fused only where there will be none. The operators under them do the work.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.fx.experimental.proxy_tensor import get_proxy_mode

from .. import sparse
from .._libraries import adapter_for, adapter_of
from ._activations import activate
from ._packing import packed

_library = torch.library.Library("wavemma", "DEF")
_adapter = adapter_for("torch")
ops = torch.ops.wavemma


def _composite(schema: str, function: Callable[..., Tensor]) -> None:
    _library.define(schema, tags=(torch.Tag.pt2_compliant_tag,))
    _library.impl(schema.partition("(")[0], function, "CompositeImplicitAutograd")


def _primitive(
    schema: str, function: Callable[..., Tensor], fake: Callable[..., Tensor], backward: Callable[..., Any]
) -> None:
    """`backward` finds the arguments that are not tensors in `ctx.inputs`, and the first two tensors saved."""

    def keep(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        ctx.inputs = [(it.shape, it.dtype) if isinstance(it, Tensor) else it for it in inputs]
        # The gradient of each operand needs only the other.
        if isinstance(inputs[1], Tensor):
            a, b = inputs[:2]
            ctx.save_for_backward(a if b.requires_grad else None, b if a.requires_grad else None)
            ctx.is_turned = [it.dim() > 1 and it.stride(-2) < it.stride(-1) for it in (a, b)]

    name = schema.partition("(")[0]
    _library.define(schema, tags=(torch.Tag.pt2_compliant_tag,))
    _library.impl(name, function, "CompositeExplicitAutograd")
    torch.library.register_fake(f"wavemma::{name}", fake, lib=_library)
    torch.library.register_autograd(f"wavemma::{name}", backward, setup_context=keep, lib=_library)


def _needs_gradient(*values: Any) -> bool:
    return torch.is_grad_enabled() and any(isinstance(it, Tensor) and it.requires_grad for it in values)


def _autocast(tensor: Any) -> Any:
    if tensor is None or tensor.dtype not in (torch.float32, torch.float16, torch.bfloat16):
        return tensor
    device = tensor.device.type
    is_on = device in ("cpu", "cuda") and torch.is_autocast_enabled(device)
    return tensor.to(torch.get_autocast_dtype(device)) if is_on else tensor


def _check_no_tangent(*values: Any) -> None:
    if any(isinstance(it, Tensor) and torch.autograd.forward_ad.unpack_dual(it).tangent is not None for it in values):
        raise NotImplementedError("wavemma has no forward-mode derivatives; use torch.matmul there")


def _matmul(
    a: Tensor,
    b: Tensor,
    bias: Tensor | None = None,
    activation: str = "none",
    out_dtype: torch.dtype | None = None,
    alpha: float = 1.0,
    c: Tensor | None = None,
    beta: float = 1.0,
    a_scales: Tensor | None = None,
    b_scales: Tensor | None = None,
) -> Tensor:
    _check_no_tangent(a, b, bias, c)
    a, b, c = _autocast(a), _autocast(b), c if out_dtype else _autocast(c)
    if not _needs_gradient(a, b, bias, c, a_scales, b_scales):
        return ops._product(a, b, bias, activation, out_dtype, alpha, c, beta, a_scales, b_scales)
    if a_scales is not None or b_scales is not None or a.dtype != b.dtype or a.element_size() == 1:
        raise ValueError("a and b: a product of 8 bits or with scales has no gradient; detach its operands")
    return activate(ops._product(a, b, bias, "none", out_dtype, alpha, c, beta, None, None), activation)


def _product(
    a: Tensor,
    b: Tensor,
    bias: Tensor | None,
    activation: str,
    out_dtype: torch.dtype | None,
    alpha: float,
    c: Tensor | None,
    beta: float,
    a_scales: Tensor | None,
    b_scales: Tensor | None,
) -> Tensor:
    options = {"bias": bias, "activation": activation, "out_dtype": out_dtype, "alpha": alpha}
    if c is not None or a_scales is not None or b_scales is not None:
        options |= {"c": c, "beta": None if c is None else beta, "a_scales": a_scales, "b_scales": b_scales}
    return _adapter.unwatched_matmul(a, b, options)


def result_dtype(dtype: torch.dtype, is_scaled: bool = False) -> torch.dtype:
    if dtype.is_floating_point:
        return torch.bfloat16 if dtype.itemsize == 1 else dtype
    return torch.float32 if is_scaled else torch.int32


def _fake_product(a: Tensor, b: Tensor, _: Any, __: str, out_dtype: torch.dtype | None, *rest: Any) -> Tensor:
    torch._check_value(min(a.dim(), b.dim()) > 0, lambda: "a and b: each must have an axis")
    torch._check_value(
        a.shape[-1] == b.shape[-2 if b.dim() > 1 else 0],
        lambda: f"a and b: their shapes are {a.shape} and {b.shape}, but a must have as many columns as b has rows",
    )
    batch = torch.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    shape = (*batch, *a.shape[-2:-1], *(b.shape[-1:] if b.dim() > 1 else ()))
    return a.new_empty(shape, dtype=out_dtype or result_dtype(a.dtype, any(it is not None for it in rest[-2:])))


def _plain(a: Tensor, b: Tensor, alpha: float, is_turned: bool = False) -> Tensor:
    """The product; column-major if `is_turned`, since a gradient is best laid out like its operand."""
    if is_turned:
        return _plain(b.mT, a.mT, alpha).mT
    return ops._product(a, b, None, "none", None, alpha, None, 0.0, None, None)


def _summed(gradient: Tensor, like: tuple[torch.Size, torch.dtype]) -> Tensor:
    return gradient.sum_to_size(like[0]).to(like[1])


def _product_backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
    (shape_a, dtype), (shape_b, _), bias, activation, _, alpha, c, beta, *scales = ctx.inputs
    if activation != "none" or any(scales):
        raise ValueError("a fused activation or scale has no gradient; call torch.ops.wavemma.matmul")
    (a, b), needs = ctx.saved_tensors, ctx.needs_input_grad
    of_d, of_a, of_b = gradient.to(dtype), None, None
    of_d = of_d.unsqueeze(-1) if len(shape_b) == 1 else of_d
    of_d = of_d.unsqueeze(-2) if len(shape_a) == 1 else of_d
    if needs[0]:
        of_a = _plain(of_d, b.unsqueeze(0) if b.dim() == 1 else b.mT, alpha, ctx.is_turned[0] and of_d.dim() == 2)
        of_a = of_a.sum_to_size(shape_a)
    if needs[1]:
        rows = torch.atleast_2d(a)
        if len(shape_b) <= 2:
            # One long sum takes the place of a product for each of the batch.
            rows, of_d = rows.flatten(0, -2), of_d.flatten(0, -2)
        of_b = _plain(rows.mT, of_d, alpha, ctx.is_turned[1])
        of_b = of_b.squeeze(-1) if len(shape_b) == 1 else of_b.sum_to_size(shape_b)
    of_bias = _summed(gradient, bias) if needs[2] else None
    of_c = _summed(gradient * beta, c) if needs[6] else None
    return of_a, of_b, of_bias, None, None, None, of_c, None, None, None


def _linear(x: Tensor, weight: Tensor, bias: Tensor | None = None, activation: str = "none") -> Tensor:
    torch._check_value(weight.dim() == 2, lambda: "weight: it has two axes, N x K")
    return _matmul(x, _autocast(weight).t(), bias, activation)


def _sparse_linear(x: Tensor, weight: Tensor, bias: Tensor | None = None, activation: str = "none") -> Tensor:
    torch._check_value(weight.dim() == 2, lambda: "weight: it has two axes, N x K")
    _check_no_tangent(x, weight, bias)
    x, weight = _autocast(x), _autocast(weight)
    if not _needs_gradient(x, weight, bias):
        return ops._sparse_product(x, weight, bias, activation)
    return activate(ops._sparse_product(x, weight, bias, "none"), activation)


def _sparse_product(x: Tensor, weight: Tensor, bias: Tensor | None, activation: str) -> Tensor:
    return _adapter.unwatched_matmul(x, packed(weight).T, {"bias": bias, "activation": activation})


def _sparse_product_backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
    if ctx.inputs[3] != "none":
        raise ValueError("a fused activation has no gradient; call torch.ops.wavemma.sparse_linear")
    (x, weight), needs = ctx.saved_tensors, ctx.needs_input_grad
    of_x = _plain(gradient, ops.prune(weight), 1.0) if needs[0] else None
    rows = [torch.atleast_2d(it).flatten(0, -2) for it in (gradient, x)] if needs[1] else None
    of_weight = _plain(rows[0].mT, rows[1], 1.0) if rows else None
    return of_x, of_weight, _summed(gradient, ctx.inputs[2]) if needs[2] else None, None


_composite(
    "matmul(Tensor a, Tensor b, Tensor? bias=None, str activation='none', ScalarType? out_dtype=None, "
    "float alpha=1.0, Tensor? c=None, float beta=1.0, Tensor? a_scales=None, Tensor? b_scales=None) -> Tensor",
    _matmul,
)
_composite("linear(Tensor x, Tensor weight, Tensor? bias=None, str activation='none') -> Tensor", _linear)
_composite("sparse_linear(Tensor x, Tensor weight, Tensor? bias=None, str activation='none') -> Tensor", _sparse_linear)
_primitive(
    "_product(Tensor a, Tensor b, Tensor? bias, str activation, ScalarType? out_dtype, "
    "float alpha, Tensor? c, float beta, Tensor? a_scales, Tensor? b_scales) -> Tensor",
    _product,
    _fake_product,
    _product_backward,
)
_primitive(
    "_sparse_product(Tensor x, Tensor weight, Tensor? bias, str activation) -> Tensor",
    _sparse_product,
    lambda x, weight, bias, activation: _fake_product(x, weight.t(), bias, activation, None, None, None),
    _sparse_product_backward,
)
_primitive(
    "prune(Tensor matrix, str method='strip') -> Tensor",
    sparse.prune,
    lambda matrix, method="strip": matrix.new_empty(matrix.shape),
    lambda ctx, gradient: (gradient, None),
)

_KEYWORDS = ("bias", "activation", "out_dtype", "alpha", "c", "beta", "a_scales", "b_scales")


def matmul(a: Any, b: Any, options: dict[str, Any]) -> Any:
    """`wavemma.matmul`, where PyTorch has to see the call."""
    given = {name: value for name, value in options.items() if value is not None}
    tensors = [a, b, *(given[name] for name in ("bias", "c", "a_scales", "b_scales") if name in given)]
    others = [name for name in given if name not in _KEYWORDS or name == "beta" and "c" not in given]
    if not others and all(isinstance(it, Tensor) for it in tensors):
        return ops.matmul(a, b, **given)
    return _without_operator(a, b, given, others)


@torch.compiler.disable
def _without_operator(a: Any, b: Any, options: dict[str, Any], others: list[str]) -> Any:
    if adapter_of("a", a) is not _adapter:
        return adapter_of("a", a).matmul(a, b, options)
    _check_no_tangent(a, b, *options.values())
    is_recorded = torch.jit.is_tracing() or get_proxy_mode()
    if is_recorded or _needs_gradient(a, b, *options.values()):
        name = others[0] if others else "a compressed or foreign operand"
        raise ValueError(f"{name}: with it the product has no gradient and no trace; call it under torch.no_grad()")
    return _adapter.unwatched_matmul(a, b, options)
