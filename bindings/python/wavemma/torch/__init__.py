"""wavemma in PyTorch: the operators `torch.ops.wavemma.*`, a `Linear` layer, and `replace_linears`."""

from . import _grouped_ops  # noqa: F401
from ._layers import Linear, replace_linears

__all__ = ["Linear", "replace_linears"]
