#!/usr/bin/env python3
"""Fits the network of `kernels/correction.rs` to the timings that `fitting::export` lists.

It first reports how a fit to four fifths of the problems chooses on the rest.
"""

from collections import defaultdict
from pathlib import Path

import torch

ROOT = Path(__file__).resolve().parent.parent
WEIGHTS = ROOT / "src/ops/gemm/families/kernels/correction.txt"
WIDTH = 64
EPOCHS = 200
BATCH = 32
# Candidates within about so much of each other share the choice, which gives the loss a slope.
BLUR = 0.012


class Timings:
    """A row for each problem, and a column for each of its candidates. Times are logarithms."""

    def __init__(self, path: Path) -> None:
        contests: dict[tuple[str, str], list[list[float]]] = defaultdict(list)
        for line in path.read_text().splitlines():
            group, number, *values = line.split()
            contests[group, number].append([float(it) for it in values])
        kept = {key: rows for key, rows in contests.items() if any(it[2:] for it in rows)}
        width = max(len(it) for rows in kept.values() for it in rows)
        padded = [[it + [torch.nan] * (width - len(it)) for it in rows] for rows in kept.values()]
        tables = [torch.tensor(it) for it in padded]
        table = torch.nn.utils.rnn.pad_sequence(tables, batch_first=True, padding_value=torch.nan)
        self.groups = [group for group, _ in kept]
        self.is_timed, self.is_corrected = ~table[..., 0].isnan(), ~table[..., 2].isnan()
        self.modelled, self.measured = table[..., :2].log().nan_to_num(20).unbind(-1)
        self.known = table[..., 2:][self.is_corrected]
        self.mean, self.spread = self.known.mean(0), self.known.std(0)
        self.features = ((table[..., 2:] - self.mean) / self.spread).nan_to_num()
        self.regrets = (self.measured - self.measured.amin(1, keepdim=True)) * self.is_timed

    def estimates(self, network: torch.nn.Sequential, rows: torch.Tensor) -> torch.Tensor:
        correction = network(self.features[rows]).squeeze(-1)
        return self.modelled[rows] + correction * self.is_corrected[rows]


def loss(timings: Timings, network: torch.nn.Sequential, rows: torch.Tensor) -> torch.Tensor:
    """The order within a problem counts most: a card's clock shifts all of its times alike."""
    estimates, is_timed = timings.estimates(network, rows), timings.is_timed[rows]
    errors = (estimates - timings.measured[rows]) * is_timed
    shared = errors.sum(1, keepdim=True) / is_timed.sum(1, keepdim=True)
    apart = ((errors - 0.95 * shared) * is_timed).square().add(0.015**2).sqrt()
    chosen = (-estimates / BLUR).softmax(1) * timings.regrets[rows]
    return apart.sum() / is_timed.sum() + 0.03 * chosen.sum(1).mean()


def fitted(timings: Timings, rows: torch.Tensor) -> torch.nn.Sequential:
    network = torch.nn.Sequential()
    for inputs in (len(timings.mean), WIDTH, WIDTH):
        network.extend([torch.nn.Linear(inputs, WIDTH), torch.nn.Hardswish()])
    network.append(torch.nn.Linear(WIDTH, 1))
    torch.nn.init.zeros_(network[-1].weight)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    steps = EPOCHS * len(rows.split(BATCH))
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1e-2, total_steps=steps)
    for _ in range(EPOCHS):
        for batch in rows[torch.randperm(len(rows))].split(BATCH):
            optimiser.zero_grad()
            loss(timings, network, batch).backward()
            optimiser.step()
            schedule.step()
    return network


def report(timings: Timings, network: torch.nn.Sequential, rows: torch.Tensor) -> None:
    print("the loss to the best timed candidate in percent, without the network and with it")
    print(f"{'':24}problems  mean       95th percentile  worst")
    for group in sorted(set(timings.groups)):
        own = torch.tensor([it for it in rows.tolist() if timings.groups[it] == group], dtype=int)
        if len(own) > 0:
            both = torch.stack([timings.modelled[own], timings.estimates(network, own)], -1)
            losses = 100 * timings.regrets[own].gather(1, both.argmin(1)).expm1()
            columns = (losses.mean(0), losses.quantile(0.95, 0), losses.amax(0))
            print(f"{group:24}{len(own):8}", *(f"{x:5.1f}{y:5.1f}  " for x, y in columns))


def save(timings: Timings, network: torch.nn.Sequential) -> None:
    """In the order of `Network`, whose first layer takes the features as they are."""
    first, *others, last = network[::2]
    weights = first.weight / timings.spread
    rows = [timings.known.amin(0), timings.known.amax(0)]
    rows += [*weights.T, first.bias - weights @ timings.mean]
    rows += [row for layer in others for row in (*layer.weight.T, layer.bias)]
    rows += [last.weight[0], last.bias]
    lines = (" ".join(f"{it:.5g}" for it in row.tolist()) + "\n" for row in rows)
    WEIGHTS.write_text("".join(lines))


def main() -> None:
    torch.manual_seed(1)
    torch.set_num_threads(1)
    timings = Timings(ROOT / "target/features.txt")
    rows = torch.arange(len(timings.groups))
    report(timings, fitted(timings, rows[rows % 5 > 0]), rows[::5])
    save(timings, fitted(timings, rows))


if __name__ == "__main__":
    main()
