"""What the native code needs of each library of arrays: its types, its allocator and its streams."""

import functools
import sys
from collections.abc import Callable
from typing import Any

from . import _native

# By name alone float8_e4m3 would pass for float8_e4m3fn, whose largest codes mean other numbers.
_OUR_NAMES = {
    "float64": "f64",
    "float32": "f32",
    "float16": "f16",
    "bfloat16": "bf16",
    "float8_e4m3fn": "e4m3",
    "float8_e5m2": "e5m2",
    "float8_e4m3fnuz": "e4m3fnuz",
    "float8_e5m2fnuz": "e5m2fnuz",
    "float8_e8m0fnu": "e8m0",
    "bool": "bool",
    **{f"int{bits}": f"i{bits}" for bits in (4, 8, 16, 32, 64)},
    **{f"uint{bits}": f"u{bits}" for bits in (4, 8, 16, 32, 64)},
}
_THEIR_NAMES = {ours: theirs for theirs, ours in _OUR_NAMES.items()}


class _NumPyDtypes(dict[Any, _native.Dtype]):
    def __missing__(self, dtype: Any) -> _native.Dtype:
        # A type of the other byte order prints as `>f4`, and so is not found.
        self[dtype] = _native.Dtype(_OUR_NAMES[str(sys.modules["numpy"].dtype(dtype))])
        return self[dtype]


class Adapter:
    """The defaults suit a library that has NumPy's types and speaks DLPack."""

    name: str
    array_types: Any
    route = "dlpack"
    is_functional = False
    links_to_openmp: str | None = None
    dtypes: dict[Any, _native.Dtype] = _NumPyDtypes()

    def __init__(self) -> None:
        self.native = _native.Library(self)
        self.matmul: Callable[[Any, Any, Any], Any] = functools.partial(_native.matmul, self.native)

    def empty(self, like: Any, shape: tuple[int, ...], element: str) -> Any:
        raise NotImplementedError

    def stream(self, index: int) -> int:
        return 0

    def is_watched(self, *values: Any) -> bool:
        return False

    def element(self, array: Any) -> str:
        return _OUR_NAMES.get(str(array.dtype).removeprefix("torch."), "")

    def converted(self, array: Any, element: str) -> Any:
        return array if self.element(array) == element else array.astype(_THEIR_NAMES[element])

    def grouped_matmul(self, x: Any, w: Any, routing: Any, options: Any) -> Any:
        return _native.grouped_matmul(self.native, x, w, routing, options)

    def quantized_matmul(self, x: Any, packed: tuple[Any, str], routing: Any, dynamic: str | None, options: Any) -> Any:
        return _native.quantized_matmul(self.native, x, packed, routing, dynamic, options)


class _NumPy(Adapter):
    name, route = "NumPy", "numpy"

    def __init__(self, numpy: Any) -> None:
        self.array_types, self._empty = (numpy.ndarray, numpy.generic), numpy.empty
        self._dtype = functools.cache(lambda element: numpy.dtype(_THEIR_NAMES[element]))
        super().__init__()

    def empty(self, like: Any, shape: tuple[int, ...], element: str) -> Any:
        return self._empty(shape, self._dtype(element))


class _CuPy(Adapter):
    name = "CuPy"

    def __init__(self, cupy: Any) -> None:
        self.array_types, self._cupy = cupy.ndarray, cupy
        super().__init__()

    def empty(self, like: Any, shape: tuple[int, ...], element: str) -> Any:
        with like.device:
            return self._cupy.empty(shape, _THEIR_NAMES[element])

    def stream(self, index: int) -> int:
        with self._cupy.cuda.Device(index):
            return int(self._cupy.cuda.get_current_stream().ptr)

    def export(self, array: Any) -> Any:
        # The work goes on CuPy's own stream, so nothing need be ordered.
        return array.__dlpack__(stream=-1)


class _Jax(Adapter):
    name, is_functional = "JAX", True

    def __init__(self, jax: Any) -> None:
        self.array_types, self._jax = jax.Array, jax
        super().__init__()

    def empty(self, like: Any, shape: tuple[int, ...], element: str) -> Any:
        # An array with no axes may share the memory of a constant.
        array = self._jax.numpy.zeros(shape or (1,), _THEIR_NAMES[element], device=like.device).reshape(shape)
        if array.dtype != _THEIR_NAMES[element]:
            raise TypeError(f"out_dtype: JAX makes no {_THEIR_NAMES[element]}; set jax_enable_x64")
        return array

    def export(self, array: Any) -> Any:
        if isinstance(array, self._jax.core.Tracer):
            raise TypeError("it is being traced; call wavemma outside jit, grad and vmap")
        return array.block_until_ready().__dlpack__()


class _Torch(Adapter):
    name = "PyTorch"

    def __init__(self, torch: Any) -> None:
        self.array_types, self.route = torch.Tensor, "torch-hip" if torch.version.hip else "torch-cuda"
        self.links_to_openmp, self.threads = torch._C.__file__, torch.get_num_threads
        # Its 4-bit types have no elements of their own.
        names = {ours: theirs for ours, theirs in _THEIR_NAMES.items() if ours not in ("i4", "u4")}
        self._types = {ours: getattr(torch, theirs) for ours, theirs in names.items() if hasattr(torch, theirs)}
        self.dtypes = {dtype: _native.Dtype(ours) for ours, dtype in self._types.items()}
        self._torch, self._plain_types = torch, (torch.Tensor, torch.nn.Parameter)
        super().__init__()
        self.matmul = self._matmul

    def empty(self, like: Any, shape: tuple[int, ...], element: str) -> Any:
        return like.new_empty(shape, dtype=self._types[element])

    def stream(self, index: int) -> int:
        handle: int = self._torch._C._cuda_getCurrentRawStream(index)
        return handle

    def is_traced(self, *values: Any) -> bool:
        """Whether a tracer, a transform or a subclass of Tensor has to see the call as an operator."""
        torch = self._torch
        for value in values:
            if type(value) not in self._plain_types and isinstance(value, torch.Tensor):
                return True
        return bool(
            getattr(values[0], "is_meta", False)
            or torch._C._len_torch_dispatch_stack()
            or torch._C._get_tracing_state()
            or torch._C._are_functorch_transforms_active()
            or torch.autograd.forward_ad._current_level >= 0
        )

    def needs_gradient(self, *values: Any) -> bool:
        if self._torch.is_grad_enabled():
            for value in values:
                if getattr(value, "requires_grad", False):
                    return True
        return False

    def is_watched(self, *values: Any) -> bool:
        """Whether a tracer, autograd or autocast has to see the call."""
        return self.is_traced(*values) or self.needs_gradient(*values) or self._torch._C._is_any_autocast_enabled()

    def _matmul(self, a: Any, b: Any, options: dict[str, Any]) -> Any:
        if self.is_watched(a, b, *options.values()):
            return self._operators.matmul(a, b, options, self.is_traced(a, b, *options.values()))
        return self.unwatched_matmul(a, b, options)

    @functools.cached_property
    def _operators(self) -> Any:
        from .torch import _ops

        return _ops

    def _with_tf32(self, a: Any, options: dict[str, Any]) -> dict[str, Any]:
        if (
            getattr(a, "dtype", None) is not self._torch.float32
            or "tf32" in options
            or not getattr(a, "is_cuda", False)
        ):
            return options
        # Once the newer setting has been used, reading the older one is an error.
        settings = self._torch.backends.cuda.matmul
        allows = settings.fp32_precision == "tf32" if hasattr(settings, "fp32_precision") else settings.allow_tf32
        return {**options, "tf32": allows}

    def _written(self, result: Any, options: dict[str, Any]) -> Any:
        if options and options.get("out") is not None and not result.is_inference():
            self._torch.autograd.graph.increment_version(result)
        return result

    def unwatched_matmul(self, a: Any, b: Any, options: dict[str, Any]) -> Any:
        return self._written(_native.matmul(self.native, a, b, self._with_tf32(a, options)), options)

    def converted(self, array: Any, element: str) -> Any:
        return array.to(self._types[element])

    def grouped_matmul(self, x: Any, w: Any, routing: Any, options: Any) -> Any:
        return self._written(super().grouped_matmul(x, w, routing, self._with_tf32(x, options)), options)

    def quantized_matmul(self, x: Any, packed: tuple[Any, str], routing: Any, dynamic: str | None, options: Any) -> Any:
        return self._written(super().quantized_matmul(x, packed, routing, dynamic, options), options)


_LIBRARIES: dict[str, tuple[Any, tuple[str, ...]]] = {
    "torch": (_Torch, ("Tensor",)),
    "numpy": (_NumPy, ("ndarray", "generic")),
    "cupy": (_CuPy, ("ndarray",)),
    "jax": (_Jax, ("Array",)),
}
_by_module: dict[str, Any] = {}
_by_type: dict[type, Adapter] = {}


def adapter_for(module: str) -> Any:
    """The adapter of a library that has been imported."""
    if module not in _by_module:
        _by_module[module] = _LIBRARIES[module][0](sys.modules[module])
    return _by_module[module]


def find_adapter(array: Any) -> Adapter | None:
    if known := _by_type.get(type(array)):
        return known
    if isinstance(array, _native.Compressed):
        return find_adapter(array._packed)
    for module, (_, names) in _LIBRARIES.items():
        if sys.modules.get(module) and any(isinstance(array, getattr(sys.modules[module], it)) for it in names):
            return _by_type.setdefault(type(array), adapter_for(module))
    return None


def adapter_of(name: str, array: Any) -> Adapter:
    if adapter := _by_type.get(type(array)) or find_adapter(array):
        return adapter
    raise TypeError(f"{name}: it is a {type(array).__name__}; pass an array of NumPy, PyTorch, CuPy or JAX")


def numpy_dtype(dtype: Any) -> _native.Dtype:
    return Adapter.dtypes[dtype]
