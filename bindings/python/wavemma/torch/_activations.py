"""The epilogue's activations as PyTorch's own functions, whose gradients it knows."""

from collections.abc import Callable

import torch
from torch.nn import functional

from .. import _native

# By name and count of numbers.
_FUNCTIONS: dict[tuple[str, int], Callable[..., torch.Tensor]] = {
    ("none", 0): lambda x: x,
    ("relu", 0): torch.relu,
    ("gelu", 0): lambda x: functional.gelu(x, approximate="tanh"),
    ("gelu_erf", 0): functional.gelu,
    ("silu", 0): functional.silu,
    ("tanh", 0): torch.tanh,
    ("sigmoid", 0): torch.sigmoid,
    ("abs", 0): torch.abs,
    ("clamp", 2): torch.clamp,
    ("leaky_relu", 1): functional.leaky_relu,
    ("relu", 2): lambda x, threshold, upper: functional.threshold(x, threshold, 0.0).clamp(max=upper),
    ("gelu", 1): lambda x, factor: factor * functional.gelu(x, approximate="tanh"),
    ("tanh", 2): lambda x, inner, outer: outer * torch.tanh(inner * x),
}


def activate(x: torch.Tensor, activation: str) -> torch.Tensor:
    if activation == "none":
        return x
    name, *numbers = _native.parse_activation(activation).split(":")
    return _FUNCTIONS[name, len(numbers)](x, *map(float, numbers))
