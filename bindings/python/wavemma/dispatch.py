"""Listing and running kernels in the terms of Composable Kernel's Tile Engine and dispatcher."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, TypedDict

from . import _native
from ._libraries import adapter_of
from ._products import Options, matmul

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["ANY", "Algorithm", "KernelSet", "kernels"]

ANY = -1


def kernels(
    config: str | os.PathLike[str] | None = None, *, dtype: str = "fp16", layout: str = "rcr", target: str = "gfx942"
) -> list[str]:
    """The names of a Tile Engine config's kernels that fit `target`. `matmul` takes one as its `kernel`."""
    return _native.configured_kernels(config, dtype, layout, target)


class Algorithm(TypedDict, total=False):
    """How a kernel works. What is left out is filled in.

    An axis of `wave` or `warp` may be `ANY`, and a `pipeline`, `scheduler` or `epilogue` may be "*". Each then
    stands for all that fit.
    """

    tile: tuple[int, int, int]
    wave: tuple[int, int, int]
    warp: tuple[int, int, int]
    pipeline: str
    scheduler: str
    epilogue: str
    pad: tuple[bool, bool, bool]
    persistent: bool
    split_k: int


class KernelSet:
    """Kernels that are declared together. A `strict` set refuses an invalid option, and any other corrects it."""

    def __init__(self, name: str, target: str = "gfx942", *, strict: bool = False) -> None:
        self._set = _native.KernelSet(name, target, strict)

    def add(self, dtype: str = "fp16", layout: str = "rcr", **algorithm: Unpack[Algorithm]) -> KernelSet:
        """Adds each kernel that the declaration stands for, and gives this set."""
        self._set = self._set.with_kernels(dtype, layout, algorithm)
        return self

    @property
    def kernels(self) -> list[str]:
        """Their names, in the order of their declarations."""
        return self._set.kernels()

    @property
    def changes(self) -> list[str]:
        """All that was filled in or corrected."""
        return self._set.changes()

    def select(self, a: Any, b: Any, **options: Unpack[Options]) -> str:
        """The first kernel that can run this `matmul`."""
        return self._set.select(adapter_of("a", a).native, a, b, options)

    def matmul(self, a: Any, b: Any, **options: Unpack[Options]) -> Any:
        """Runs that kernel."""
        options["kernel"] = self.select(a, b, **options)
        return matmul(a, b, **options)
