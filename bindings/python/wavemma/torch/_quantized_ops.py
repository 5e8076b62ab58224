"""`torch.ops.wavemma.quantized_linear`, whose weights are packed bytes and their header. Only x and the bias learn."""

import functools
import json
from typing import Any

import torch
from torch import Tensor
from torch.fx.experimental.proxy_tensor import get_proxy_mode

from .._libraries import adapter_for
from .._weights import unpacked
from ._activations import activate
from ._definitions import autocast, check_no_tangent, composite, primitive

_adapter = adapter_for("torch")
ops = torch.ops.wavemma


@functools.cache
def _shape(header: str) -> tuple[int, int]:
    storage = json.loads(header)["storage"]
    return storage["channels"], storage["depth"]


def _quantized_linear(
    x: Tensor,
    packed: Tensor,
    header: str,
    bias: Tensor | None = None,
    activation: str = "none",
    out_dtype: torch.dtype | None = None,
    dynamic: str | None = None,
) -> Tensor:
    check_no_tangent(x, bias)
    x = autocast(x)
    if not _adapter.needs_gradient(x, bias):
        return ops._quantized_product(x, packed, header, bias, activation, out_dtype, dynamic)
    return activate(ops._quantized_product(x, packed, header, bias, "none", out_dtype, dynamic), activation)


def _product(
    x: Tensor, packed: Tensor, header: str, bias: Tensor | None, activation: str, out_dtype: Any, dynamic: str | None
) -> Tensor:
    options = {"bias": bias, "activation": activation, "out_dtype": out_dtype}
    return _adapter.quantized_matmul(x, (packed, header), None, dynamic, options)


def _fake_product(x: Tensor, _: Tensor, header: str, __: Any, ___: str, out_dtype: Any, *rest: Any) -> Tensor:
    n, k = _shape(header)
    torch._check_value(x.dim() > 0 and x.shape[-1] == k, lambda: f"x: its shape is {x.shape}, but K is {k}")
    return x.new_empty((*x.shape[:-1], n), dtype=out_dtype or x.dtype)


def _keep(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    x, packed, ctx.header, bias, ctx.activation = inputs[:5]
    ctx.save_for_backward(packed)
    ctx.dtype, ctx.bias = x.dtype, None if bias is None else (bias.shape, bias.dtype)


def _backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
    if ctx.activation != "none":
        raise ValueError("what is fused has no gradient; call torch.ops.wavemma.quantized_linear")
    needs, of_x, of_bias = ctx.needs_input_grad, None, None
    if needs[0]:
        of_x = ops.matmul(gradient.to(ctx.dtype), ops._decoded(*ctx.saved_tensors, ctx.header, ctx.dtype))
    if len(needs) > 3 and needs[3]:
        of_bias = gradient.float().sum_to_size(ctx.bias[0]).to(ctx.bias[1])
    return (of_x, None, None, of_bias, None, None, None)[: len(needs)]


def _decoded(packed: Tensor, header: str, dtype: torch.dtype) -> Tensor:
    return unpacked(packed, header).decode(_adapter.native, packed, "f32").to(dtype)


composite(
    "quantized_linear(Tensor x, Tensor packed, str header, Tensor? bias=None, str activation='none', "
    "ScalarType? out_dtype=None, str? dynamic=None) -> Tensor",
    _quantized_linear,
)
primitive(
    "_quantized_product(Tensor x, Tensor packed, str header, Tensor? bias, str activation, ScalarType? out_dtype, "
    "str? dynamic) -> Tensor",
    _product,
    _fake_product,
    _backward,
    _keep,
)
primitive(
    "_decoded(Tensor packed, str header, ScalarType dtype) -> Tensor",
    _decoded,
    lambda packed, header, dtype: packed.new_empty(_shape(header), dtype=dtype),
    lambda ctx, gradient: (None, None, None),
    keep=None,
)


def multiply(x: Tensor, weights: tuple[Tensor, str], routing: Any, dynamic: str | None, options: dict[str, Any]) -> Tensor:
    """A product with `Weights`, where autograd, autocast or a tracer has to see the call."""
    given = {name: value for name, value in options.items() if value is not None}
    others = ["offsets"] * bool(routing) + [name for name in given if name not in ("bias", "activation", "out_dtype")]
    if not others:
        packed, header = weights
        is_kept = packed.is_inference() and _adapter.needs_gradient(x, given.get("bias"))
        return ops.quantized_linear(x, packed.clone() if is_kept else packed, header, dynamic=dynamic, **given)
    check_no_tangent(x, *given.values())
    if torch.jit.is_tracing() or get_proxy_mode() or _adapter.needs_gradient(x, *(routing or ()), *given.values()):
        raise ValueError(
            f"{others[0]}: with it the product has no gradient and no trace; call it under torch.no_grad()"
        )
    return _adapter.quantized_matmul(autocast(x), weights, routing, dynamic, given)
