"""Timing two ways of doing one thing against each other."""

import functools
import statistics
import time
from collections.abc import Callable

import torch

Run = Callable[[], object]


@functools.cache
def larger_than_l2() -> torch.Tensor:
    return torch.zeros(1 << 26, dtype=torch.int32, device="cuda")


def on_gpu(run: Run) -> float:
    """The microseconds between device events, with a cold L2."""
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    # Reading leaves L2 nothing to write back, and keeps the GPU busy until the host has queued the run.
    for _ in range(4):
        larger_than_l2().max()
    start.record()
    run()
    end.record()
    end.synchronize()
    return float(1000 * start.elapsed_time(end))


def on_host(run: Run, calls: int = 1) -> float:
    """The microseconds of each of so many calls."""
    start = time.perf_counter()
    for _ in range(calls):
        run()
    return 1e6 * (time.perf_counter() - start) / calls


def compare(name: str, ours: Run, peer: Run, timer: Callable[[Run], float] = on_gpu, runs: int = 31) -> float:
    """Prints the medians of runs that take turns, and gives our speed over the peer's."""
    ours(), peer()
    own, other = map(statistics.median, zip(*[(timer(ours), timer(peer)) for _ in range(runs)]))
    print(f"{name:24} {own:10.1f} us, peer {other:10.1f} us, ratio {other / own:.3f}", flush=True)
    return float(other / own)
