"""The gradients of the products."""

from typing import Any

import torch
from torch import Tensor

from .._libraries import adapter_for

_adapter = adapter_for("torch")


def keep(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    """Keeps the two operands, the shapes and types of all tensors, and the other arguments."""
    ctx.inputs = [(it.shape, it.dtype) if isinstance(it, Tensor) else it for it in inputs]
    a, b = inputs[:2]
    # The gradient of each operand needs only the other.
    ctx.save_for_backward(a if b.requires_grad else None, b if a.requires_grad else None)
    ctx.is_turned = [it.dim() > 1 and it.stride(-2) < it.stride(-1) for it in (a, b)]


def _plain(a: Tensor, b: Tensor, alpha: float, is_turned: bool = False) -> Tensor:
    """The product; column-major if `is_turned`, since a gradient is best laid out like its operand."""
    if is_turned:
        return _plain(b.mT, a.mT, alpha).mT
    # Only the dispatcher can fill in what autograd leaves pending.
    if a._is_zerotensor() or b._is_zerotensor() or a.is_neg() or b.is_neg():
        return torch.ops.wavemma.matmul(a, b, alpha=alpha)
    return _adapter.matmul(a, b, {"alpha": alpha})


def _rows(tensor: Tensor) -> Tensor:
    return tensor.unsqueeze(0) if tensor.dim() == 1 else tensor.flatten(0, -2)


def _summed(gradient: Tensor, like: tuple[torch.Size, torch.dtype]) -> Tensor:
    return gradient.sum_to_size(like[0]).to(like[1])


def of_product(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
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
        if len(shape_b) <= 2:
            # One long sum takes the place of a product for each of the batch.
            a, of_d = _rows(a), _rows(of_d)
        of_b = _plain(a.unsqueeze(1) if a.dim() == 1 else a.mT, of_d, alpha, ctx.is_turned[1])
        of_b = of_b.squeeze(-1) if len(shape_b) == 1 else of_b.sum_to_size(shape_b)
    of_bias = _summed(gradient, bias) if needs[2] else None
    of_c = _summed(gradient * beta, c) if needs[6] else None
    return of_a, of_b, of_bias, None, None, None, of_c, None, None, None


def of_sparse_product(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
    if ctx.inputs[3] != "none":
        raise ValueError("a fused activation has no gradient; call torch.ops.wavemma.sparse_linear")
    (x, weight), needs = ctx.saved_tensors, ctx.needs_input_grad
    of_x = _plain(gradient, torch.ops.wavemma.prune(weight), 1.0) if needs[0] else None
    of_weight = _plain(_rows(gradient).mT, _rows(x), 1.0) if needs[1] else None
    return of_x, of_weight, _summed(gradient, ctx.inputs[2]) if needs[2] else None, None
