"""The packed copies of 2:4 weights, each kept for as long as its weight surely has not changed."""

import functools
from typing import Any

import torch
from torch.optim.optimizer import register_optimizer_step_post_hook
from torch.utils.weak import WeakIdKeyDictionary

from .. import sparse

_copies = WeakIdKeyDictionary()
_data = torch.Tensor.data


class TrackedParameter(torch.nn.Parameter):  # type: ignore[misc]
    """A parameter whose version also counts what is written through `.data`."""

    def detach(self) -> torch.Tensor:
        # Collectives and NumPy write through such an alias, and count nothing.
        _copies.pop(self, None)
        return super().detach()

    @property
    def data(self) -> torch.Tensor:
        return self.detach()

    @data.setter
    def data(self, value: torch.Tensor) -> None:
        _copies.pop(self, None)
        _data.__set__(self, value)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return TrackedParameter, (self.detach(), self.requires_grad)


def _state(weight: torch.Tensor) -> tuple[Any, ...] | None:
    """What changes when the weight does; None if nothing is sure to."""
    if type(weight) is not TrackedParameter or weight.is_inference():
        return None
    # The replay of a graph runs no Python.
    if weight.is_cuda and torch.cuda.is_current_stream_capturing():
        return None
    stream = torch.cuda.current_stream(weight.device).cuda_stream if weight.is_cuda else 0
    return weight._version, weight.data_ptr(), weight.shape, weight.stride(), weight.dtype, stream


@functools.cache
def _watch_optimisers() -> None:
    """A fused one may leave the versions alone."""
    register_optimizer_step_post_hook(torch.compiler.disable(lambda *_: _copies.clear()))


def packed(weight: torch.Tensor) -> Any:
    """`weight`, pruned; and compressed if it has a type that 2:4 products take."""
    state, known = _state(weight), _copies.get(weight)
    if known and known[0] == state:
        return known[1]
    copy = sparse.compress(weight, prune=True) if weight.element_size() <= 2 else sparse.prune(weight)
    if state:
        _watch_optimisers()
        _copies[weight] = state, copy
    return copy
