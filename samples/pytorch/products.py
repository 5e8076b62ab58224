"""Times `wavemma.matmul` from Python: a small call's cost on the host, large shapes, and a fused layer."""

import csv
import functools
import json
import subprocess
from pathlib import Path

import numpy
import torch
import wavemma
from timing import Run, compare, on_host
from torch.nn import functional

SHAPES = Path(__file__).parents[2] / "benches" / "gpu-shapes.tsv"


def normal(*shape: int) -> torch.Tensor:
    return torch.randn(shape, device="cuda", dtype=torch.bfloat16)


def queueing(run: Run) -> float:
    torch.cuda.synchronize()
    return on_host(run, 200)


def check(ours: torch.Tensor, exact: torch.Tensor) -> None:
    torch.testing.assert_close(ours.float(), exact, rtol=2**-8, atol=2**-14 * exact.abs().max().item())


a = numpy.random.default_rng(0).standard_normal((64, 64), "f4")
b = a[::-1].copy()
compare(
    "64^3 in NumPy", lambda: wavemma.matmul(a, b), lambda: numpy.matmul(a, b), functools.partial(on_host, calls=500)
)
if torch.cuda.is_available():
    x, w = normal(64, 64), normal(64, 64)
    compare("64^3 on the GPU, host", lambda: wavemma.matmul(x, w), lambda: torch.matmul(x, w), queueing)

    command = ["wavemma", "bench", "--shapes", str(SHAPES), "--dtype", "bf16", "--against", "vendor", "--json"]
    reports = {it["name"]: it for it in map(json.loads, subprocess.check_output(command).splitlines())}
    for row in csv.DictReader(SHAPES.read_text().splitlines(), delimiter="\t"):
        m, n, k = (int(row[axis]) for axis in "mnk")
        x, w = normal(m, k), normal(n, k)
        check(wavemma.linear(x, w), x.float() @ w.float().T)
        compare(row["name"], functools.partial(wavemma.linear, x, w), functools.partial(functional.linear, x, w))
        print(f"{'  by `wavemma bench`':24} {2e-6 * m * n * k / reports[row['name']]['tflops']:10.1f} us")
        if row["name"] == "prefill-up":
            bias = normal(n)
            fused = functools.partial(wavemma.linear, x, w, bias, activation="gelu")
            check(fused(), functional.gelu(x.float() @ w.float().T + bias, approximate="tanh"))
            pair = functools.partial(functional.linear, x, w, bias)
            compare("  with bias and GELU", fused, lambda: functional.gelu(pair(), approximate="tanh"))  # noqa: B023
