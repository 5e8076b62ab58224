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
from . import _gradients
from ._activations import activate
from ._definitions import autocast, check_no_tangent, composite, primitive, result_dtype
from ._packing import packed

_adapter = adapter_for("torch")
_needs_gradient = _adapter.needs_gradient
ops = torch.ops.wavemma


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
    *,
    product: Callable[..., Tensor] | None = None,
) -> Tensor:
    if product is None:
        check_no_tangent(a, b, bias, c)
        product = ops._product
    a, b, c = autocast(a), autocast(b), c if out_dtype else autocast(c)
    if not _needs_gradient(a, b, bias, c, a_scales, b_scales):
        return product(a, b, bias, activation, out_dtype, alpha, c, beta, a_scales, b_scales)
    if a_scales is not None or b_scales is not None or a.dtype != b.dtype or a.element_size() == 1:
        raise ValueError("a and b: a product of 8 bits or with scales has no gradient; detach its operands")
    return activate(product(a, b, bias, "none", out_dtype, alpha, c, beta, None, None), activation)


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


class _EagerProduct(torch.autograd.Function):  # type: ignore[misc]
    """`_product` where nothing traces it. Each way through the dispatcher would cost more than the launch."""

    @staticmethod
    def forward(ctx: Any, *inputs: Any) -> Tensor:
        result = _product(*inputs)
        _gradients.keep(ctx, inputs, result)
        return result

    backward = staticmethod(_gradients.of_product)


def _fake_product(a: Tensor, b: Tensor, _: Any, __: str, out_dtype: torch.dtype | None, *rest: Any) -> Tensor:
    torch._check_value(min(a.dim(), b.dim()) > 0, lambda: "a and b: each must have an axis")
    torch._check_value(
        a.shape[-1] == b.shape[-2 if b.dim() > 1 else 0],
        lambda: f"a and b: their shapes are {a.shape} and {b.shape}, but a must have as many columns as b has rows",
    )
    batch = torch.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    shape = (*batch, *a.shape[-2:-1], *(b.shape[-1:] if b.dim() > 1 else ()))
    return a.new_empty(shape, dtype=out_dtype or result_dtype(a.dtype, any(it is not None for it in rest[-2:])))


def _linear(x: Tensor, weight: Tensor, bias: Tensor | None = None, activation: str = "none") -> Tensor:
    torch._check_value(weight.dim() == 2, lambda: "weight: it has two axes, N x K")
    return _matmul(x, autocast(weight).t(), bias, activation)


def _sparse_linear(x: Tensor, weight: Tensor, bias: Tensor | None = None, activation: str = "none") -> Tensor:
    torch._check_value(weight.dim() == 2, lambda: "weight: it has two axes, N x K")
    check_no_tangent(x, weight, bias)
    x, weight = autocast(x), autocast(weight)
    if not _needs_gradient(x, weight, bias):
        return ops._sparse_product(x, weight, bias, activation)
    return activate(ops._sparse_product(x, weight, bias, "none"), activation)


def _sparse_product(x: Tensor, weight: Tensor, bias: Tensor | None, activation: str) -> Tensor:
    return _adapter.unwatched_matmul(x, packed(weight).T, {"bias": bias, "activation": activation})


composite(
    "matmul(Tensor a, Tensor b, Tensor? bias=None, str activation='none', ScalarType? out_dtype=None, "
    "float alpha=1.0, Tensor? c=None, float beta=1.0, Tensor? a_scales=None, Tensor? b_scales=None) -> Tensor",
    _matmul,
)
composite("linear(Tensor x, Tensor weight, Tensor? bias=None, str activation='none') -> Tensor", _linear)
composite("sparse_linear(Tensor x, Tensor weight, Tensor? bias=None, str activation='none') -> Tensor", _sparse_linear)
primitive(
    "_product(Tensor a, Tensor b, Tensor? bias, str activation, ScalarType? out_dtype, "
    "float alpha, Tensor? c, float beta, Tensor? a_scales, Tensor? b_scales) -> Tensor",
    _product,
    _fake_product,
    _gradients.of_product,
)
primitive(
    "_sparse_product(Tensor x, Tensor weight, Tensor? bias, str activation) -> Tensor",
    _sparse_product,
    lambda x, weight, bias, activation: _fake_product(x, weight.t(), bias, activation, None, None, None),
    _gradients.of_sparse_product,
)
primitive(
    "prune(Tensor matrix, str method='strip') -> Tensor",
    sparse.prune,
    lambda matrix, method="strip": matrix.new_empty(matrix.shape),
    lambda ctx, gradient: (gradient, None),
    keep=None,
)

_KEYWORDS = ("bias", "activation", "out_dtype", "alpha", "c", "beta", "a_scales", "b_scales")


def matmul(a: Any, b: Any, options: dict[str, Any], is_traced: bool) -> Any:
    """`wavemma.matmul`, where autograd, autocast or a tracer has to see the call."""
    given = {name: value for name, value in options.items() if value is not None}
    tensors = [a, b, *(given[name] for name in ("bias", "c", "a_scales", "b_scales") if name in given)]
    others = [name for name in given if name not in _KEYWORDS or name == "beta" and "c" not in given]
    if not others and all(isinstance(it, Tensor) for it in tensors):
        return ops.matmul(a, b, **given) if is_traced else _matmul(a, b, **given, product=_EagerProduct.apply)
    return _without_operator(a, b, given, others)


@torch.compiler.disable  # type: ignore[untyped-decorator]
def _without_operator(a: Any, b: Any, options: dict[str, Any], others: list[str]) -> Any:
    if adapter_of("a", a).name != _adapter.name:
        return adapter_of("a", a).matmul(a, b, options)
    check_no_tangent(a, b, *options.values())
    is_recorded = torch.jit.is_tracing() or get_proxy_mode()
    if is_recorded or _needs_gradient(a, b, *options.values()):
        name = others[0] if others else "a compressed or foreign operand"
        raise ValueError(f"{name}: with it the product has no gradient and no trace; call it under torch.no_grad()")
    return _adapter.unwatched_matmul(a, b, options)
