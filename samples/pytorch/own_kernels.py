"""Launches the two pipelined samples on PyTorch's tensors, checks them, and times them against its own."""

from collections.abc import Callable
from pathlib import Path

import torch
import wavemma
from timing import compare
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

Run = Callable[[], torch.Tensor]
card = torch.cuda.get_device_properties(0)
units = card.multi_processor_count


def kernel(sample: str, name: str, **defines: object) -> wavemma.Kernel:
    return wavemma.Kernel(Path(__file__).parents[1] / sample / f"{sample}.hip", name, defines=defines)


def normal(*shape: int) -> torch.Tensor:
    return torch.randn(shape, device="cuda", dtype=torch.bfloat16)


def gemm(m: int, n: int, k: int) -> tuple[Run, Run]:
    a, b, d = normal(m, k), normal(n, k), normal(m, n).fill_(torch.nan)
    multiply = kernel("pipelined_gemm", "pipelined_gemm")

    def ours() -> torch.Tensor:
        multiply(units, None, a, b, d)
        return d

    return ours, lambda: a @ b.T


def attention(
    batch: int, heads: int, kv_heads: int, queries: int, keys: int, size: int, causal: bool
) -> tuple[Run, Run]:
    q, k, v = (
        normal(batch, heads, queries, size),
        normal(batch, kv_heads, keys, size),
        normal(batch, kv_heads, keys, size),
    )
    o, decodes = torch.full_like(q, torch.nan), queries == 1
    matrices = batch * (kv_heads if decodes else heads)
    own_q, own_o = q.view(matrices, -1, size), o.view(matrices, -1, size)
    parts, rows = max(1, units // matrices) if decodes else 1, own_q.shape[1]
    defines = {"HEAD_SIZE": size, "CAUSAL": causal, "SPLIT": parts > 1, "WAVES": 4 if decodes else 8}
    attend, merge = (kernel("attention", name, **defines) for name in ("attention", "merge"))
    weights = torch.empty(matrices * parts, 1, rows, device="cuda")
    first = torch.empty(matrices * parts, rows, size, device="cuda") if parts > 1 else own_o

    def ours() -> torch.Tensor:
        attend(units, None, own_q, k, v, first, weights, parts)
        if parts > 1:
            merge((matrices, rows), size, first, weights, own_o)
        return o

    def cudnn() -> torch.Tensor:
        with sdpa_kernel(SDPBackend.CUDNN_ATTENTION):
            return torch.nn.functional.scaled_dot_product_attention(q, k, v, is_causal=causal, enable_gqa=True)

    return ours, cudnn


def check_and_time(name: str, ours: Run, peer: Run) -> None:
    expected = peer()
    # Each side rounds to bf16, whose step is at most 2^-7 of a value.
    step = 2**-7
    torch.testing.assert_close(ours(), expected, rtol=2 * step, atol=step * expected.abs().max().item())
    compare(name, ours, peer)


print(card.name)
for name, sizes in GEMM.items():
    check_and_time(name, *gemm(*sizes))
for name, shape in ATTENTION.items():
    check_and_time(name, *attention(*shape))
