"""2:4 sparsity: at most two of each aligned four elements of a row are not zero. The rows run along K."""

from typing import Any, Literal

from . import _native
from ._libraries import adapter_of
from ._native import Compressed

__all__ = ["Compressed", "check", "compress", "prune"]


def prune(matrix: Any, method: Literal["strip", "tile"] = "strip") -> Any:
    """A copy that keeps the two largest of each four; or, by "tile", whose transpose is 2:4 too.

    It has no gradient. `torch.ops.wavemma.prune` does.
    """
    return _native.prune(adapter_of("matrix", matrix).native, matrix, method)


def check(matrix: Any) -> None:
    """Raises ValueError, naming the first group, unless `matrix` is 2:4. It waits for the device."""
    _native.check(adapter_of("matrix", matrix).native, matrix)


def compress(matrix: Any, *, prune: bool = False) -> Compressed:
    """A copy of a 2:4 matrix of 8 or 16 bits, for `matmul` and `linear`.

    With `prune` it takes any matrix, keeps the two largest of each four, and does not wait for the device.
    """
    if not prune:
        check(matrix)
    return _native.compress(adapter_of("matrix", matrix).native, matrix)
