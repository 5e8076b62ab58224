"""The weights of layers, as checkpoints have them."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterable
from typing import Any

from . import _native
from ._libraries import adapter_of


def _host_array() -> Any:
    import numpy

    return numpy.empty(0)


class Weights:
    """A layer's N x K weights, or a stack of them. `load_weights` and `quantize_weights` make them.

    `linear`, `matmul` and `grouped_matmul` take them. The first product on a device moves them there, and waits for it.
    They can be pickled.

    shape: (N, K), or (groups, N, K).
    format: such as "int4:128" or "q4_k"; or "bf16", say, for a layer that is not quantised.
    nbytes: the memory that they take.
    """

    def __init__(self, source: _native.Quantized | _native.Plain) -> None:
        self.shape, self.format, self.nbytes = tuple(source.shape), source.format, source.nbytes
        self._is_transposed = False
        # Views share it. Under None is the source, until a packed copy takes its place.
        self._copies: dict[Any, Any] = {None: source}

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def T(self) -> Weights:
        """The same weights with their last two axes exchanged, for `matmul`."""
        view = copy.copy(self)
        view.shape, view._is_transposed = (*self.shape[:-2], *self.shape[:-3:-1]), not self._is_transposed
        return view

    mT = T

    def decode(self, like: Any = None) -> Any:
        """The numbers that they stand for, as float32: a NumPy array, or one of the library and device of `like`."""
        like = _host_array() if like is None else like
        array = self._source().decode(adapter_of("like", like).native, like, "f32")
        return array.swapaxes(-1, -2) if self._is_transposed and self.ndim > 1 else array

    def __repr__(self) -> str:
        return f"<wavemma.Weights {self.shape} of {self.format}>"

    def __copy__(self) -> Weights:
        view = object.__new__(Weights)
        view.__dict__.update(self.__dict__)
        return view

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_copies": {None: self._quantized()}}

    def _source(self) -> _native.Quantized | _native.Plain:
        place, held = next(iter(self._copies.copy().items()))
        source: _native.Quantized | _native.Plain = held if place is None else unpacked(*held)
        return source

    def _quantized(self) -> _native.Quantized:
        source = self._source()
        if isinstance(source, _native.Plain):
            raise TypeError(f"weights: they are {self.format}, and not quantised; `decode` gives them as an array")
        return source

    def _packed_for(self, x: Any, emulator: str | None) -> tuple[Any, str]:
        adapter = adapter_of("x", x)
        place = adapter.name, str(getattr(x, "device", "cpu")), emulator
        if place not in self._copies:
            self._copies[place] = self._quantized().pack(adapter.native, x, emulator)
            self._copies.pop(None, None)
        packed: tuple[Any, str] = self._copies[place]
        return packed

    def _plain_operands(self, x: Any) -> tuple[Any, Any] | None:
        """`x` and the K x N matrices of a layer that is not quantised, in a type that holds both."""
        source, adapter = self._copies.get(None), adapter_of("x", x)
        if not isinstance(source, _native.Plain):
            return None
        types = {adapter.element(x), self.format}
        element = self.format if len(types) == 1 else "f64" if "f64" in types else "f32"
        place = adapter.name, str(getattr(x, "device", "cpu")), element
        if place not in self._copies:
            self._copies[place] = source.decode(adapter.native, x, element).swapaxes(-1, -2)
        return adapter.converted(x, element), self._copies[place]


def unpacked(packed: Any, header: str) -> _native.Quantized:
    return _native.Quantized.unpack(adapter_of("weights", packed).native, packed, header)


def load_weights(path: str | os.PathLike[str], name: str) -> Weights:
    """Reads one layer of a checkpoint as it was published, and nothing of the others.

    path: a `.gguf` file; or a `.safetensors` file, its index, or its folder.
    name: a GGUF tensor's, or what the names of a layer's tensors start with, such as "model.layers.0.mlp.up_proj".
    """
    return Weights(_native.load_weights(path, name))


def quantize_weights(weight: Any, format: str = "int4") -> Weights:
    """Rounds an N x K array, or a stack of them, to the nearest weights of a `format`.

    format: "int4", "uint4" (with zero points), "int8", "fp8", "mxfp4" or "nvfp4". "int4:32" sets the size of a group,
        which is 128 otherwise.
    """
    library = adapter_of("weight", weight).native
    if weight.ndim == 3:
        return Weights(_native.Quantized.stack([_native.Quantized.round(library, it, format) for it in weight]))
    return Weights(_native.Quantized.round(library, weight, format))


def stack_weights(experts: Iterable[Weights]) -> Weights:
    """Quantised layers of one shape and format, as the stack that `grouped_matmul` takes."""
    return Weights(_native.Quantized.stack([it._quantized() for it in experts]))


def multiply(x: Any, weights: Weights, routing: Any, options: dict[str, Any], dense: Any) -> Any:
    """`x @ weights.T`, with `grouped_matmul`'s `routing` if there is one. `dense(x, w, **options)` takes plain ones."""
    dynamic, adapter = options.pop("dynamic", None), adapter_of("x", x)
    if operands := weights._plain_operands(x):
        if dynamic:
            raise ValueError(f"dynamic: the weights are {weights.format}; quantise them first")
        if operands[0] is not x and options.get("out_dtype") is None and options.get("out") is None:
            options["out_dtype"] = x.dtype
        return dense(*operands, **options)
    packed = weights._packed_for(x, options.get("device"))
    if adapter.is_watched(x, *(routing or ()), *options.values()):
        from .torch import _quantized_ops

        return _quantized_ops.multiply(x, packed, routing, dynamic, options)
    return adapter.quantized_matmul(x, packed, routing, dynamic, options)
