"""Times attention.hip against PyTorch's flash kernel on an NVIDIA GPU.

usage: wavemma compile samples/attention/attention.hip --target sm_90a -o attention.cubin
       python3 samples/attention/against_pytorch.py attention.cubin
"""
import ctypes
import statistics
import sys
from collections.abc import Callable

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

HEADS, TOKENS, HEAD_SIZE = 64, 4096, 128
QUERIES_PER_BLOCK, THREADS = 128, 256
RUNS = 30

q, k, v, o = (torch.randn(1, HEADS, TOKENS, HEAD_SIZE, device="cuda", dtype=torch.half) for _ in range(4))
larger_than_l2 = torch.empty(1 << 28, dtype=torch.uint8, device="cuda")
driver = ctypes.CDLL("libcuda.so.1")


def call(name: str, *arguments: object) -> None:
    if status := getattr(driver, name)(*arguments):
        sys.exit(f"{name} failed with CUDA error {status}")


module, kernel = ctypes.c_void_p(), ctypes.c_void_p()
call("cuModuleLoad", ctypes.byref(module), sys.argv[1].encode())
call("cuModuleGetFunction", ctypes.byref(kernel), module, b"attention")
values = [ctypes.c_void_p(tensor.data_ptr()) for tensor in (q, k, v, o)] + [ctypes.c_int(TOKENS)]
pointers = (ctypes.c_void_p * len(values))(*map(ctypes.addressof, values))


def ours() -> torch.Tensor:
    call("cuLaunchKernel", kernel, HEADS, TOKENS // QUERIES_PER_BLOCK, 1, THREADS, 1, 1, 0, None, pointers, None)
    return o


def flash() -> torch.Tensor:
    with sdpa_kernel(SDPBackend.FLASH_ATTENTION):
        return torch.nn.functional.scaled_dot_product_attention(q, k, v, is_causal=True)


def milliseconds(run: Callable[[], object]) -> float:
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    larger_than_l2.zero_()
    start.record()
    run()
    end.record()
    end.synchronize()
    return start.elapsed_time(end)


o.fill_(float("nan"))
torch.testing.assert_close(ours(), flash(), atol=2e-3, rtol=2e-3)
times = [(milliseconds(ours), milliseconds(flash)) for _ in range(RUNS)]
gigaflop = 2 * HEADS * TOKENS * TOKENS * HEAD_SIZE / 1e9  # two products, each over half the square
own, peer = (gigaflop / statistics.median(column) for column in zip(*times))
print(f"{torch.cuda.get_device_name()}: {own:.0f} TFLOP/s, flash {peer:.0f}, ratio {own / peer:.2f}")
