"""A mixture of experts on wavemma, beside the same on `torch._grouped_mm`. It needs a Hopper GPU.

Times the shapes of `benches/grouped-shapes.tsv` in bf16 and in block-scaled fp8, and then a whole layer of
Qwen3-30B-A3B's size. Each result is checked first.
"""

import csv
import functools
import pathlib
import statistics

import torch
import wavemma
from timing import compare, larger_than_l2, on_gpu
from torch import Tensor
from torch.nn import functional

SHAPES = pathlib.Path(__file__).parents[2] / "benches" / "grouped-shapes.tsv"
TOKENS, HIDDEN, INNER, EXPERTS, CHOSEN = 4096, 2048, 768, 128, 8


def normal(*shape: int) -> Tensor:
    return torch.randn(shape, device="cuda", dtype=torch.bfloat16)


def popularity(experts: int) -> Tensor:
    return torch.randn(experts, device="cuda").mul(0.5).exp()


def ends_of(choices: Tensor, experts: int) -> Tensor:
    """Where each expert's rows end, among `choices` that are sorted."""
    return torch.searchsorted(choices, torch.arange(experts, device="cuda"), right=True, out_int32=True)


def check(ours: Tensor, peer: Tensor, share: float) -> None:
    error = (ours.float() - peer.float()).norm() / peer.float().norm()
    assert error < share, f"the results differ by {error:.2%}"


def time_shape(name: str, experts: int, rows: int, n: int, k: int, bytes_a_microsecond: float) -> None:
    choices = torch.multinomial(popularity(experts), rows, replacement=True).sort().values
    x, w, offsets = normal(rows, k), normal(experts, n, k), ends_of(choices, experts)
    (x8, of_x), (w8, of_w) = wavemma.quantize(x), wavemma.quantize(w, block=(128, 128))
    ours = functools.partial(wavemma.grouped_matmul, x, w.mT, offsets)
    peer = functools.partial(torch._grouped_mm, x, w.mT, offsets)
    in_fp8 = functools.partial(wavemma.grouped_matmul, x8, w8.mT, offsets, a_scales=of_x, b_scales=of_w.mT)
    # Each rounds to bf16 once; and each fp8 factor is off by up to a sixteenth.
    check(ours(), peer(), 2**-8)
    check(in_fp8(), peer(), 2**-4)
    compare(name, ours, peer)
    compare("  fp8 against our bf16", in_fp8, ours)
    if rows <= 16 * experts:
        reading = len(choices.unique()) * w[0].nbytes / bytes_a_microsecond
        print(f"  {reading / statistics.median(on_gpu(ours) for _ in range(15)):.3f} of the read bandwidth")


def route(logits: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """For rows sorted by expert: each one's token and weight, the experts' ends, and each token's rows."""
    weights, choices = logits.topk(CHOSEN)
    choices, order = choices.flatten().sort()
    rows = torch.empty_like(order).scatter_(0, order, torch.arange(len(order), device="cuda"))
    return order // CHOSEN, weights.softmax(1).flatten()[order], ends_of(choices, EXPERTS), rows.view(-1, CHOSEN)


def our_layer(
    x: Tensor, up: Tensor, down: Tensor, tokens: Tensor, weights: Tensor, ends: Tensor, rows: Tensor
) -> Tensor:
    inner = wavemma.grouped_matmul(x, up.mT, ends, indices=tokens, gated=True, activation="silu", row_weights=weights)
    return wavemma.grouped_matmul(inner, down.mT, ends)[rows].sum(1)


def peer_layer(
    x: Tensor, up: Tensor, down: Tensor, tokens: Tensor, weights: Tensor, ends: Tensor, rows: Tensor
) -> Tensor:
    gate, value = torch._grouped_mm(x[tokens], up.mT, ends).chunk(2, 1)
    inner = functional.silu(gate) * value * weights.bfloat16().unsqueeze(1)
    return torch._grouped_mm(inner, down.mT, ends)[rows].sum(1)


def time_layer() -> None:
    x, up, down = normal(TOKENS, HIDDEN), normal(EXPERTS, 2 * INNER, HIDDEN) / 32, normal(EXPERTS, HIDDEN, INNER)
    # The largest of these are a draw by popularity.
    logits = popularity(EXPERTS).log() - torch.empty(TOKENS, EXPERTS, device="cuda").exponential_().log()
    routing = route(logits)
    check(our_layer(x, up, down, *routing), peer_layer(x, up, down, *routing), 2**-6)
    compare(
        "the experts of a layer", lambda: our_layer(x, up, down, *routing), lambda: peer_layer(x, up, down, *routing)
    )
    compare(
        "  with its routing",
        lambda: our_layer(x, up, down, *route(logits)),
        lambda: peer_layer(x, up, down, *route(logits)),
    )


def main() -> None:
    torch.manual_seed(0)
    large = larger_than_l2().repeat(8).view(torch.float32)
    bandwidth = large.nbytes / statistics.median(on_gpu(large.sum) for _ in range(9))
    print(f"{torch.cuda.get_device_name()} reads {bandwidth / 1e6:.2f} TB/s")
    for row in csv.DictReader(SHAPES.read_text().splitlines(), delimiter="\t"):
        time_shape(row["name"], int(row["experts"]), int(row["rows"]), int(row["n"]), int(row["k"]), bandwidth)
    time_layer()


if __name__ == "__main__":
    main()
