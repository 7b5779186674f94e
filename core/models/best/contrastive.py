"""What the networks over a word's own vector share: the projection heads, and the lineage."""

from typing import TYPE_CHECKING

import numpy as np

from ..base import Weights
from ..network import Training, apply, in_low_precision

if TYPE_CHECKING:
    from torch import Tensor, nn


def settings_for(epochs: int) -> Training:
    return Training(epochs, learning_rate=2e-3, batch_size=1024, l2=0.1, dropout=0.2, optimiser="adam")


def in_training(network: "nn.Module", *vectors: "Tensor") -> "Tensor":
    """The network's outputs for unit vectors side by side, scaled to values of the order of 1, with some noise."""
    import torch

    inputs = torch.cat(vectors, dim=1).float() * vectors[0].shape[1] ** 0.5
    return in_low_precision(network, torch.nn.functional.dropout(inputs, 0.1))


def trained(weights: Weights, network: str, *vectors: np.ndarray) -> np.ndarray:
    """The same once it is trained, without the noise."""
    inputs = np.hstack(vectors) * np.float32(vectors[0].shape[1] ** 0.5)
    return apply(weights, inputs, f"{network}.", relu=True)
