"""A user's kernel."""

import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from . import _native
from ._libraries import Adapter, adapter_for, find_adapter, numpy_dtype

Extent = int | Sequence[int]


class _NoArrays(Adapter):
    name, array_types = "NumPy, PyTorch, CuPy or JAX", ()


def _typed(value: Any) -> Any:
    """A number of NumPy's as its type and its bits."""
    numpy = sys.modules.get("numpy")
    if numpy is None or not isinstance(value, numpy.generic):
        return value
    try:
        return numpy_dtype(value.dtype), int.from_bytes(value.tobytes(), "little")
    except KeyError:
        return value.tobytes() if isinstance(value, numpy.void) else value


class Kernel:
    """A HIP C++ kernel, compiled with wavemma's headers.

    `source` is its text, or a `Path`. `name` is spelled as in C++, such as `scale<float, 4>`. `device` is an
    emulator, such as "emu:gfx942", or a GPU, such as "cuda:0". Without one, the kernel is compiled at its first launch,
    for the GPU of its arguments.

    It is native code. The emulator reports most faults, as `KernelFault`, but it is no sandbox.
    """

    def __init__(
        self,
        source: str | os.PathLike[str],
        name: str,
        device: Any = None,
        *,
        defines: Mapping[str, object] | None = None,
        include_dirs: Sequence[str | os.PathLike[str]] = (),
        standard: int = 17,
    ) -> None:
        if getattr(device, "type", None) == "cuda" and adapter_for("torch").route == "torch-hip":
            device = str(device).replace("cuda", "hip")
        macros = [(macro, str(int(it) if isinstance(it, bool) else it)) for macro, it in (defines or {}).items()]
        self._kernel = _native.Kernel(source, name, device and str(device), macros, include_dirs, standard)

    def __call__(
        self, grid: Extent, block: Extent | None, *arguments: Any, shared_bytes: int | None = None, waves: bool = False
    ) -> None:
        """Launches `grid` blocks of `block` threads, or `waves`, on the arrays' current stream.

        A `block` of None is the one that the source declares. An array is passed as a pointer or as a
        `wavemma::tensor`; a number is Python's or NumPy's; None is a null pointer; and a struct is its bytes.
        """
        values = [_typed(it) for it in arguments]
        adapter = next(filter(None, map(find_adapter, values)), None) or _NoArrays()
        self._kernel.launch(adapter.native, grid, block, waves, shared_bytes, values)
