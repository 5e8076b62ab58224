"""Splits a two-layer perceptron between two processes, on `torch.distributed`.

Each has half of the hidden units. With two GPUs they talk through NCCL or RCCL, and otherwise through Gloo.
"""

import argparse
import tempfile

import torch
import wavemma.torch
from torch import distributed, nn

PROCESSES = 2


def work(rank: int, meeting: str, kind: str, width: int) -> None:
    gpus = torch.cuda.device_count() if kind == "cuda" else 0
    device = torch.device(kind, rank % gpus) if gpus else torch.device("cpu")
    backend = "nccl" if gpus >= PROCESSES else "gloo"
    distributed.init_process_group(backend, f"file://{meeting}", rank=rank, world_size=PROCESSES)

    # Small integers make every sum exact, so the halves must add up bit for bit.
    torch.manual_seed(0)
    shapes = [(64, width), (2 * width, width), (width, 2 * width)]
    x, up, down = (torch.randint(-1, 2, shape).float().to(device).requires_grad_() for shape in shapes)
    whole = (x @ up.T).relu() @ down.T
    of_x, of_up, of_down = torch.autograd.grad(whole.sum(), [x, up, down])

    own = slice(rank * width, (rank + 1) * width)
    half = nn.Sequential(
        wavemma.torch.Linear(width, width, bias=False, device=device, activation="relu"),
        wavemma.torch.Linear(width, width, bias=False, device=device),
    )
    half.load_state_dict({"0.weight": up[own], "1.weight": down[:, own]})
    part = half(x)
    part.sum().backward()
    result = part.detach()
    distributed.all_reduce(result)
    distributed.all_reduce(x.grad)

    ours = [result, x.grad, half[0].weight.grad, half[1].weight.grad]
    torch.testing.assert_close(ours, [whole, of_x, of_up[own], of_down[:, own]], rtol=0, atol=0)
    print(f"rank {rank} on {device}, through {backend}: the result and the gradients agree")
    distributed.destroy_process_group()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu", choices=["cpu", "cuda"])
    parser.add_argument("--small", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        torch.multiprocessing.spawn(
            work, (f"{folder}/meeting", options.device, 32 if options.small else 512), PROCESSES
        )
