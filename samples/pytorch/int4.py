"""Times bf16 by int4 in groups of 128 beside `torch._weight_int4pack_mm`, on `benches/int4-shapes.tsv`. It needs a GPU.

Both have the same weights, and each result is checked first.
"""

import csv
import functools
import pathlib

import torch
import wavemma
from timing import compare

SHAPES = pathlib.Path(__file__).parents[2] / "benches" / "int4-shapes.tsv"
GROUP, INNER_TILES = 128, 8


@functools.cache
def layer(n: int, k: int) -> tuple[torch.Tensor, wavemma.Weights, torch.Tensor, torch.Tensor]:
    """Integers from -7 to 7, whose scales are 1: as they are, as ours, and as PyTorch's codes and scales."""
    values = torch.randint(-7, 8, (n, k), device="cuda", dtype=torch.int8)
    weights = wavemma.quantize_weights(values.bfloat16(), f"int4:{GROUP}")
    values = weights.decode(values)
    scales = values.reshape(n, -1, GROUP).abs().amax(2) / 7
    codes = ((values / scales.repeat_interleave(GROUP, 1)).round() + 8).to(torch.uint8)
    packed = torch._convert_weight_to_int4pack(codes[:, ::2] << 4 | codes[:, 1::2], INNER_TILES)
    return values, weights, packed, torch.stack([scales.T, torch.zeros_like(scales.T)], 2).bfloat16().contiguous()


for row in csv.DictReader(SHAPES.read_text().splitlines(), delimiter="\t"):
    values, weights, packed, scales = layer(int(row["n"]), int(row["k"]))
    x = torch.randn(int(row["m"]), int(row["k"]), device="cuda", dtype=torch.bfloat16)
    ours = functools.partial(wavemma.linear, x, weights)
    theirs = functools.partial(torch._weight_int4pack_mm, x, packed, GROUP, scales)
    expected = x.float() @ values.T
    for run in (ours, theirs):
        torch.testing.assert_close(run().float(), expected, rtol=2**-7, atol=float(expected.std()) / 50)
    compare(row["name"], ours, theirs)
