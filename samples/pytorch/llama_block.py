"""Runs a block of Llama 3 8B's shape forward and backward in bf16, before and after `replace_linears`."""

import argparse
import copy

import torch
import wavemma.torch
from timing import compare, on_gpu, on_host
from torch import nn
from torch.nn import functional


class Block(nn.Module):  # type: ignore[misc]
    def __init__(self, width: int, hidden: int, head_size: int) -> None:
        super().__init__()
        self.head_size, self.norms = head_size, nn.ModuleList(nn.RMSNorm(width) for _ in range(2))
        self.q, self.k, self.v, self.o = (nn.Linear(width, width // share, bias=False) for share in (1, 4, 4, 1))
        self.gate, self.up = (nn.Linear(width, hidden, bias=False) for _ in range(2))
        self.down = nn.Linear(hidden, width, bias=False)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        normal = self.norms[0](x)
        q, k, v = (it(normal).unflatten(-1, (-1, self.head_size)).transpose(1, 2) for it in (self.q, self.k, self.v))
        attended = functional.scaled_dot_product_attention(q, k, v, is_causal=True, enable_gqa=True)
        x = x + self.o(attended.transpose(1, 2).flatten(2))
        normal = self.norms[1](x)
        return x + self.down(functional.silu(self.gate(normal)) * self.up(normal))


def gradients(block: Block, x: torch.Tensor, of_result: torch.Tensor) -> tuple[torch.Tensor, ...]:
    return tuple(torch.autograd.grad(block(x), [x, *block.parameters()], of_result))


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
parser.add_argument("--small", action="store_true", help="a 32nd of the width, and 128 tokens")
options = parser.parse_args()

torch.manual_seed(0)
with torch.device(options.device):
    theirs = (Block(128, 448, 16) if options.small else Block(4096, 14336, 128)).bfloat16()
    x = torch.randn((2, 64, 128) if options.small else (2, 2048, 4096)).bfloat16().requires_grad_()
ours, of_result = wavemma.torch.replace_linears(copy.deepcopy(theirs)), torch.randn_like(x)

# Both round differently, so each is held to the same block in f32.
exact = gradients(copy.deepcopy(theirs).float(), x.float(), of_result.float())
for own, other, true in zip(gradients(ours, x, of_result), gradients(theirs, x, of_result), exact, strict=True):
    assert (own - true).norm() <= 1.25 * (other - true).norm()
print("the gradients agree: ours are as near to those in f32 as PyTorch's")
timer = on_host if options.device == "cpu" else on_gpu
compare("forward and backward", lambda: gradients(ours, x, of_result), lambda: gradients(theirs, x, of_result), timer)
