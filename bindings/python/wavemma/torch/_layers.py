"""Linear layers."""

import functools
import os
from collections import Counter
from collections.abc import Callable, Collection
from typing import Any, TypeVar

import torch

from .. import _native
from .._products import matmul
from .._weights import Weights, load_weights, quantize_weights
from ._ops import ops
from ._packing import TrackedParameter
from ._quantized_layer import QuantizedLinear

Model = TypeVar("Model", bound=torch.nn.Module)

_TYPES = (torch.float64, torch.float32, torch.float16, torch.bfloat16)


class Linear(torch.nn.Linear):  # type: ignore[misc]
    """`torch.nn.Linear`, with the same parameters and `state_dict`, computed by wavemma.

    `activation` is one that `wavemma.matmul` takes, and is fused where no gradient is needed. A `sparse` layer
    multiplies by the two largest of each four weights. It keeps all of them, and all get a gradient.
    """

    activation: str | None = None
    sparse = False

    def __init__(
        self,
        in_features: int,
        out_features: int,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
        *,
        activation: str | None = None,
        sparse: bool = False,
    ) -> None:
        super().__init__(in_features, out_features, bias, device, dtype)
        self.activation = activation
        self._set_sparse(sparse)

    def _set_sparse(self, sparse: bool) -> None:
        self.sparse = sparse
        if sparse and type(self.weight) is torch.nn.Parameter:
            self.weight.__class__ = TrackedParameter

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        weight = self.weight
        if self.sparse:
            return ops.sparse_linear(input, weight, self.bias, self.activation or "none")
        # Sharded, nested and quantised tensors know only PyTorch's own operators.
        if not self.activation and (input.is_nested or hasattr(weight, "__tensor_flatten__")):
            return super().forward(input)
        return matmul(input, weight.t(), bias=self.bias, activation=self.activation)

    def extra_repr(self) -> str:
        own = f", activation={self.activation}" * bool(self.activation) + ", sparse=True" * self.sparse
        return f"{super().extra_repr()}{own}"


def replace_linears(
    model: Model,
    *,
    sparse: bool = False,
    quantize: str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    dynamic: str | None = None,
    skip: Collection[str] = (),
) -> Model:
    """Makes each `torch.nn.Linear` of floats in `model` one of ours, in place, and gives `model`.

    By default they become `Linear`, and parameters, hooks, ties and the `state_dict` stay as they were. Subclasses are
    left alone, since they may compute something else. If a layer is refused, none is changed.

    sparse: the layers become 2:4.
    quantize: a format of `wavemma.quantize_weights`, such as "int4". The layers become `QuantizedLinear`.
    checkpoint: the same, but each takes the weights and the bias of its name there, as they are. Those that are not
        quantised there become `Linear`.
    dynamic: what the quantised layers round each row of their input to: "int8", "mxfp8", "mxfp4" or "nvfp4".
    skip: layers to leave alone, by the ends of their names, such as "lm_head".
    """
    if sparse + (quantize is not None) + (checkpoint is not None) > 1:
        raise ValueError("sparse, quantize and checkpoint: give one of them")
    if dynamic and quantize is None and checkpoint is None:
        raise ValueError("dynamic: it is for quantised layers; give `quantize` or `checkpoint` too")
    endings = tuple(f".{name}" for name in ([skip] if isinstance(skip, str) else skip))
    layers = {
        name: module
        for name, module in model.named_modules()
        if type(module) in (torch.nn.Linear, Linear) and module.weight.dtype in _TYPES
        if not f".{name}".endswith(endings)
    }
    changes: list[Callable[[], None]] = []
    users = Counter(id(it) for _, it in model.named_parameters(remove_duplicate=False))
    for name, layer in layers.items():
        if checkpoint is not None:
            changes += _from_checkpoint(checkpoint, name, layer, users[id(layer.weight)] > 1, dynamic)
        elif quantize is not None:
            changes.append(_quantizing(layer, quantize_weights(layer.weight.detach(), quantize), dynamic))
    for layer in layers.values():
        layer.__class__ = Linear
        layer._set_sparse(sparse)
    for change in changes:
        change()
    return model


def _like(weight: torch.Tensor) -> torch.Tensor:
    return torch.empty(0, dtype=weight.dtype, device="cpu" if weight.is_meta else weight.device)


def _quantizing(layer: Any, weights: Weights, dynamic: str | None) -> Callable[[], None]:
    def change() -> None:
        like, activation = _like(layer.weight), layer.activation
        del layer.weight, layer.sparse
        layer.__class__ = QuantizedLinear
        layer._adopt(weights, like, activation, dynamic)

    return change


def _from_checkpoint(path: Any, name: str, layer: Any, is_tied: bool, dynamic: str | None) -> list[Callable[[], None]]:
    changes: list[Callable[[], None]] = []
    for part, parameter in layer.named_parameters(recurse=False):
        try:
            loaded = load_weights(path, name if part == "weight" else f"{name}.{part}")
        except ValueError as error:
            # A checkpoint has a tied weight under only one of its names.
            if part == "weight" and is_tied and "unknown layer" in str(error):
                continue
            raise
        if loaded.shape != tuple(parameter.shape):
            raise ValueError(
                f"{name}.{part}: it is {loaded.shape} in the checkpoint, and {tuple(parameter.shape)} here"
            )
        if isinstance(loaded._source(), _native.Quantized):
            changes.append(_quantizing(layer, loaded, dynamic))
        else:
            changes.append(functools.partial(_assign, layer, part, loaded))
    return changes


def _assign(layer: Any, part: str, loaded: Weights) -> None:
    parameter = getattr(layer, part)
    values = loaded.decode(_like(parameter)).to(parameter.dtype)
    if parameter.is_meta:
        setattr(layer, part, torch.nn.Parameter(values, parameter.requires_grad))
    else:
        parameter.detach().copy_(values)
