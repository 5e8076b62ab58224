"""What the operators share: how they are defined, autocast, and their results' types."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from . import _gradients

_library = torch.library.Library("wavemma", "DEF")


def composite(schema: str, function: Callable[..., Any]) -> None:
    _library.define(schema, tags=(torch.Tag.pt2_compliant_tag,))
    _library.impl(schema.partition("(")[0], function, "CompositeImplicitAutograd")


def primitive(
    schema: str,
    function: Callable[..., Any],
    fake: Callable[..., Any],
    backward: Callable[..., Any],
    keep: Callable[..., None] | None = _gradients.keep,
) -> None:
    name = schema.partition("(")[0]
    _library.define(schema, tags=(torch.Tag.pt2_compliant_tag,))
    _library.impl(name, function, "CompositeExplicitAutograd")
    torch.library.register_fake(f"wavemma::{name}", fake, lib=_library)
    torch.library.register_autograd(f"wavemma::{name}", backward, setup_context=keep, lib=_library)


def autocast(tensor: Any) -> Any:
    if tensor is None or not torch._C._is_any_autocast_enabled():
        return tensor
    device = tensor.device.type
    is_on = device in ("cpu", "cuda") and torch.is_autocast_enabled(device)
    is_cast = is_on and tensor.dtype in (torch.float32, torch.float16, torch.bfloat16)
    return tensor.to(torch.get_autocast_dtype(device)) if is_cast else tensor


def check_no_tangent(*values: Any) -> None:
    if any(isinstance(it, Tensor) and torch.autograd.forward_ad.unpack_dual(it).tangent is not None for it in values):
        raise NotImplementedError("wavemma has no forward-mode derivatives; use torch.matmul there")


def result_dtype(dtype: torch.dtype, is_scaled: bool = False) -> torch.dtype:
    if dtype.is_floating_point:
        return torch.bfloat16 if dtype.itemsize == 1 else dtype
    return torch.float32 if is_scaled else torch.int32
