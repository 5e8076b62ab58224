"""Checks the two pipelined samples on an NVIDIA GPU, and times them against cuBLAS and cuDNN.

usage: python3 samples/against_pytorch.py WAVEMMA    (the path of the `wavemma` program)
"""
import ctypes
import functools
import statistics
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

# Batch, heads, heads of K and V, queries, keys, head size, and whether it is causal.
ATTENTION = {
    "causal-4k": (4, 32, 8, 4096, 4096, 128, True),
    "causal-16k": (1, 32, 8, 16384, 16384, 128, True),
    "full-4k": (4, 16, 16, 4096, 4096, 128, False),
    "full-1k-64": (16, 16, 16, 1024, 1024, 64, False),
    "decode-32x4k": (32, 32, 8, 1, 4096, 128, False),
    "decode-1x32k": (1, 32, 8, 1, 32768, 128, False),
}
GEMM = {"square-4k": (4096, 4096, 4096), "square-8k": (8192, 8192, 8192)}
RUNS = 30

Run = Callable[[], torch.Tensor]
larger_than_l2 = torch.empty(1 << 28, dtype=torch.uint8, device="cuda")
card = torch.cuda.get_device_properties(0)
driver = ctypes.CDLL("libcuda.so.1")


def call(name: str, *arguments: object) -> None:
    if status := getattr(driver, name)(*arguments):
        sys.exit(f"{name} failed with CUDA error {status}")


@functools.cache
def compiled(sample: str, *macros: str) -> bytes:
    target = f"sm_{card.major}{card.minor}" + "a" * (card.major == 9)
    source = Path(__file__).parent / sample / f"{sample}.hip"
    with tempfile.TemporaryDirectory() as folder:
        cubin = Path(folder) / "kernel.cubin"
        defines = [f"-D{macro}" for macro in macros]
        subprocess.run([sys.argv[1], "compile", source, "--target", target, "-o", cubin, *defines], check=True)
        return cubin.read_bytes()


def as_argument(tensor: torch.Tensor) -> bytes:
    """The bytes of a wavemma::tensor for a batch of row-major matrices."""
    (batches, rows, cols), (batch_stride, stride, _), size = tensor.shape, tensor.stride(), tensor.element_size()
    room = ctypes.create_string_buffer(384)
    start = -ctypes.addressof(room) % 128
    has_maps = card.major >= 9 and stride * size % 16 == 0
    for index, lines in enumerate((64, 16) if has_maps else ()):
        u64, u32 = ctypes.c_uint64, ctypes.c_uint32
        extents, strides = (u64 * 3)(cols, rows, batches), (u64 * 2)(stride * size, batch_stride * size)
        box, steps = (u32 * 3)(128 // size, lines, 1), (u32 * 3)(1, 1, 1)
        element, swizzle, promotion = size // 2, 3, 3
        map_at, data = ctypes.byref(room, start + 128 * index), ctypes.c_void_p(tensor.data_ptr())
        call("cuTensorMapEncodeTiled", map_at, element, 3, data, extents, strides, box, steps, 0, swizzle, promotion, 0)
    fields = tensor.data_ptr(), stride, batch_stride, rows, cols, batches, has_maps
    return room.raw[start : start + 256] + struct.pack("3Q4i88x", *fields)


def launcher(
    code: bytes, name: str, *arguments: torch.Tensor | int, shape: tuple[int, int, int] | None = None
) -> Callable[[], None]:
    """`shape` is a grid's x and y, and a block. With none, the kernel is persistent and declares its launch."""
    module, kernel = ctypes.c_void_p(), ctypes.c_void_p()
    call("cuModuleLoadData", ctypes.byref(module), code)
    call("cuModuleGetFunction", ctypes.byref(kernel), module, name.encode())
    declared = (ctypes.c_uint32 * 2)()
    if shape is None:
        place = ctypes.c_void_p()
        call("cuModuleGetGlobal_v2", ctypes.byref(place), None, module, f"wavemma_launch_{name}".encode())
        call("cuMemcpyDtoH_v2", declared, place, ctypes.c_size_t(8))
        most_dynamic_shared_bytes = 8
        call("cuFuncSetAttribute", kernel, most_dynamic_shared_bytes, declared[1])
    x, y, threads = shape or (card.multi_processor_count, 1, declared[0])
    values = [struct.pack("i", it) if isinstance(it, int) else as_argument(it) for it in arguments]
    pointers = (ctypes.c_char_p * len(values))(*values)
    return lambda: call("cuLaunchKernel", kernel, x, y, 1, threads, 1, 1, declared[1], None, pointers, None)


def normal(*shape: int) -> torch.Tensor:
    return torch.randn(shape, device="cuda", dtype=torch.bfloat16)


def gemm(m: int, n: int, k: int) -> tuple[Run, Run]:
    a, b, d = normal(1, m, k), normal(1, n, k), normal(1, m, n).fill_(torch.nan)
    launch = launcher(compiled("pipelined_gemm"), "pipelined_gemm", a, b, d)

    def ours() -> torch.Tensor:
        launch()
        return d[0]

    return ours, lambda: a[0] @ b[0].T


def attention(batch: int, heads: int, kv_heads: int, queries: int, keys: int, size: int, causal: bool) -> tuple[Run, Run]:
    q, k, v = normal(batch, heads, queries, size), normal(batch, kv_heads, keys, size), normal(batch, kv_heads, keys, size)
    o, decodes = torch.full_like(q, torch.nan), queries == 1
    code = compiled("attention", f"HEAD_SIZE={size}", f"CAUSAL={causal:d}", f"SPLIT={decodes:d}")
    matrices = batch * (kv_heads if decodes else heads)
    own_q, own_o = q.view(matrices, -1, size), o.view(matrices, -1, size)
    parts = max(1, card.multi_processor_count // matrices) if decodes else 1
    rows = own_q.shape[1]
    weights = torch.empty(matrices * parts, 1, rows, device="cuda")
    first = torch.empty(matrices * parts, rows, size, device="cuda") if decodes else own_o
    launches = [launcher(code, "attention", own_q, k.flatten(0, 1), v.flatten(0, 1), first, weights, parts)]
    if decodes:
        launches.append(launcher(code, "merge", first, weights, own_o, shape=(matrices, rows, size)))

    def ours(kept: object = (first, weights)) -> torch.Tensor:
        for launch in launches:
            launch()
        return o

    def cudnn() -> torch.Tensor:
        with sdpa_kernel(SDPBackend.CUDNN_ATTENTION):
            return torch.nn.functional.scaled_dot_product_attention(q, k, v, is_causal=causal, enable_gqa=True)

    return ours, cudnn


def microseconds(run: Run) -> float:
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    # Reading leaves L2 nothing to write back, and keeps the GPU busy until the host has queued the run.
    for _ in range(4):
        larger_than_l2.view(torch.int32).max()
    start.record()
    run()
    end.record()
    end.synchronize()
    return 1000 * start.elapsed_time(end)


def compare(name: str, ours: Run, peer: Run) -> None:
    expected = peer()
    # Each side rounds to bf16, whose step is at most 2^-7 of a value.
    step = 2**-7
    torch.testing.assert_close(ours(), expected, rtol=2 * step, atol=step * expected.abs().max().item())
    times = [(microseconds(ours), microseconds(peer)) for _ in range(RUNS)]
    own, other = map(statistics.median, zip(*times))
    print(f"{name:14} {own:8.1f} us, PyTorch {other:8.1f} us, ratio {other / own:.3f}", flush=True)


if __name__ == "__main__":
    print(card.name)
    for name, sizes in GEMM.items():
        compare(name, *gemm(*sizes))
    for name, shape in ATTENTION.items():
        compare(name, *attention(*shape))
