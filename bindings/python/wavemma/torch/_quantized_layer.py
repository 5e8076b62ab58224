"""A linear layer whose weights have 4 to 8 bits."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from .. import _native
from .._libraries import adapter_for
from .._weights import Weights, unpacked
from ._quantized_ops import ops

_adapter = adapter_for("torch")
_KEY = "quantized_weight"


class QuantizedLinear(torch.nn.Module):  # type: ignore[misc]
    """`activation(x @ weights.T + bias)`, for quantised `Weights`, which do not learn.

    Its `state_dict` has the bias, and `quantized_weight`: bytes that load on any device and in any later release.
    `dynamic` is as in `wavemma.Options`. `dtype` is only that of `weight`.
    """

    def __init__(
        self,
        weights: Weights,
        bias: Tensor | None = None,
        device: Any = None,
        dtype: Any = None,
        *,
        activation: str | None = None,
        dynamic: str | None = None,
    ) -> None:
        super().__init__()
        like = torch.empty(0, device=device or getattr(bias, "device", None), dtype=dtype)
        self.bias = None if bias is None else torch.nn.Parameter(bias.detach().to(like.device), bias.requires_grad)
        self._adopt(weights, like, activation, dynamic)

    def _adopt(self, weights: Weights, like: Tensor, activation: str | None, dynamic: str | None) -> None:
        if weights.ndim != 2 or weights._is_transposed:
            raise ValueError(f"weights: their shape is {weights.shape}, but a layer's are one matrix, N x K")
        self.out_features, self.in_features = weights.shape
        self.activation, self.dynamic = activation, dynamic
        # PyTorch moves and converts this. The bytes follow it, in the order of its device.
        self.register_buffer("_like", like, persistent=False)
        self._pack(weights._quantized())

    def _pack(self, weights: _native.Quantized) -> None:
        with torch.inference_mode(False):
            self._packed, self._header = weights.pack(_adapter.native, self._like, None)
        self.format = weights.format

    def _follow(self) -> None:
        if self._packed.device != self._like.device and not self._like.is_meta:
            self._pack(unpacked(self._packed, self._header))

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> "QuantizedLinear":
        super()._apply(fn, recurse)
        self._follow()
        return self

    def forward(self, input: Tensor) -> Tensor:
        self._follow()
        packed, header, bias = self._packed, self._header, self.bias
        if torch.compiler.is_compiling() or _adapter.is_watched(input, bias):
            return ops.quantized_linear(input, packed, header, bias, self.activation or "none", None, self.dynamic)
        options = {"bias": bias, "activation": self.activation}
        return _adapter.quantized_matmul(input, (packed, header), None, self.dynamic, options)

    @property
    def weight(self) -> Tensor:
        """The decoded weights, for code that reads a layer's. They are made anew each time, which is slow."""
        return ops._decoded(self._packed, self._header, self._like.dtype)

    def extra_repr(self) -> str:
        own = f", activation={self.activation}" * bool(self.activation) + f", dynamic={self.dynamic}" * bool(self.dynamic)
        return f"{self.in_features}, {self.out_features}, format={self.format}, bias={self.bias is not None}{own}"

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_packed": unpacked(self._packed, self._header), "_header": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._pack(state["_packed"])

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, keep_vars: bool) -> None:
        super()._save_to_state_dict(destination, prefix, keep_vars)
        saved = bytearray(unpacked(self._packed, self._header).to_bytes())
        destination[prefix + _KEY] = torch.frombuffer(saved, dtype=torch.uint8)

    def _load_from_state_dict(self, state: dict[str, Any], prefix: str, *rest: Any) -> None:
        saved, (_, _, missing, _, errors) = state.pop(prefix + _KEY, None), rest
        super()._load_from_state_dict(state, prefix, *rest)
        if saved is None:
            missing.append(prefix + _KEY)
            return
        try:
            weights = _native.Quantized(saved.cpu().numpy().tobytes())
        except ValueError as error:
            errors.append(f"{prefix}{_KEY}: {error}")
            return
        if weights.shape == [self.out_features, self.in_features]:
            self._pack(weights)
        else:
            errors.append(f"{prefix}{_KEY}: it is {weights.shape}, not {[self.out_features, self.in_features]}")
