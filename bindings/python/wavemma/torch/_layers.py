"""Linear layers."""

from typing import Any, TypeVar

import torch

from .._products import matmul
from ._ops import ops
from ._packing import TrackedParameter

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


def replace_linears(model: Model, *, sparse: bool = False) -> Model:
    """Makes each `torch.nn.Linear` of floats in `model` a `Linear`, in place, and gives `model`.

    Parameters, hooks, ties and the `state_dict` stay as they were. Subclasses are left alone, since they may compute
    something else. With `sparse` the layers become 2:4.
    """
    for module in model.modules():
        if type(module) in (torch.nn.Linear, Linear) and module.weight.dtype in _TYPES:
            module.__class__ = Linear
            module._set_sparse(sparse)
    return model
