"""Feed-forward networks: trained in torch by the one training loop, and applied in numpy, which starts faster."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from ..files import progress
from ..files.errors import InputError
from .base import Weights, setting

if TYPE_CHECKING:
    from torch import Tensor, nn

EPOCH = 2**16  # At most this many examples make an epoch, so that large data takes no longer.


@dataclass
class Training:
    """The settings of the training loop."""

    epochs: int = setting(30, f"Passes over the data, of at most {EPOCH:,} examples each", within=(1, 1000))
    learning_rate: float = setting(
        0.05, "The size of the first steps; it then falls to zero", within=(1e-6, 10)
    )
    batch_size: int = setting(256, "Examples in a step", within=(1, 2**16))
    l2: float = setting(0.0, "Penalty on large weights", within=(0, 1))
    dropout: float = setting(0.0, "Share of hidden units, if any, switched off in each step", within=(0, 0.9))
    optimiser: str = setting("sgd", "SGD with momentum, as in the paper, or Adam", "sgd", "adam")


def preset(name: str, default: float) -> Any:
    """One of the settings above, with another default."""
    return field(default=default, metadata=Training.__dataclass_fields__[name].metadata)


@contextmanager
def seeded(seed: int) -> Iterator[Any]:
    """torch, with repeatable random numbers, making its tensors on a GPU if there is one."""
    import torch

    with torch.random.fork_rng():
        torch.manual_seed(seed)
        if torch.cuda.is_available():
            with torch.device("cuda"):
                yield torch
        else:
            yield torch


def layers(sizes: Sequence[int], dropout: float = 0.0, relu: bool = False) -> "nn.Sequential":
    """Linear layers with tanh, or ReLU, between them."""
    from torch import nn

    stack: list[nn.Module] = []
    for inputs, outputs in pairwise(sizes):
        stack += [nn.Linear(inputs, outputs), nn.ReLU() if relu else nn.Tanh(), nn.Dropout(dropout)]
    return nn.Sequential(*stack[:-2])


def in_low_precision(network: "nn.Module", inputs: "Tensor") -> "Tensor":
    """The network's outputs, worked out in bfloat16 where the hardware makes that faster."""
    import torch

    fast = inputs.is_cuda or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    with torch.autocast(inputs.device.type, torch.bfloat16, enabled=fast):
        return network(inputs).float()


def apply(weights: Weights, inputs: np.ndarray, prefix: str = "", relu: bool = False) -> np.ndarray:
    """What the trained `layers` with these weights give."""
    values, at = inputs, 0
    while f"{prefix}{at}.weight" in weights:
        if at:
            values = np.maximum(values, 0, out=values) if relu else np.tanh(values, out=values)
        values = values @ weights[f"{prefix}{at}.weight"].T
        values += weights[f"{prefix}{at}.bias"]
        at += 3
    return values


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def train(
    network: "nn.Module",
    loss: "Callable[[Tensor], Tensor]",
    examples: int,
    settings: Training,
    dev: Callable[[], dict[str, float]] | None = None,
    stage: str = "network",
) -> Weights:
    """Minimise `loss(rows)`. With `dev`, which must give a "dev loss", keep the epoch that has the lowest."""
    import torch

    rates = {"lr": settings.learning_rate, "weight_decay": settings.l2, "fused": True}
    if settings.optimiser == "adam":
        optimiser = torch.optim.AdamW(network.parameters(), **rates)
    else:
        optimiser = torch.optim.SGD(network.parameters(), momentum=0.9, **rates)
    lowest, weights = math.inf, {}
    for epoch in range(settings.epochs):
        progress.step(f"Training the {stage}", epoch / settings.epochs)
        optimiser.param_groups[0]["lr"] = settings.learning_rate * (1 - epoch / settings.epochs)
        network.train()
        losses = []
        for rows in torch.randperm(examples)[:EPOCH].split(settings.batch_size):
            optimiser.zero_grad()
            batch_loss = loss(rows)
            batch_loss.backward()
            optimiser.step()
            losses.append(batch_loss.detach())
        network.eval()
        with torch.no_grad():
            measures = {"loss": torch.stack(losses).mean().item(), **(dev() if dev else {})}
        if not all(map(math.isfinite, measures.values())):
            raise InputError("Training diverged. Lower the learning rate.")
        progress.epoch(stage=stage, epoch=epoch + 1, **measures)
        if measures.get("dev loss", -math.inf) <= lowest:
            lowest = measures.get("dev loss", math.inf)
            weights = {name: value.cpu().numpy().copy() for name, value in network.state_dict().items()}
    return weights
