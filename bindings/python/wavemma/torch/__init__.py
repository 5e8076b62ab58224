"""wavemma in PyTorch: the operators `torch.ops.wavemma.*`, linear layers, and `replace_linears`."""

from . import _grouped_ops  # noqa: F401
from ._layers import Linear, replace_linears
from ._quantized_layer import QuantizedLinear

__all__ = ["Linear", "QuantizedLinear", "replace_linears"]
