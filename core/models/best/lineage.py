"""Which words lie above which, at any distance and from the words' vectors alone. The classifier reads this."""

from typing import TYPE_CHECKING

import numpy as np

from ...spaces.search import unit
from ..base import Weights
from ..network import EPOCH, layers, seeded, train
from . import contrastive
from .atlas import Atlas
from .sparse import shares

if TYPE_CHECKING:
    from torch import Tensor

SIZES = {"below": [768, 128], "above": [768, 128], "generality": [128, 1]}
DECAY, SHARPNESS = 0.6, 12.0


class Lineage:
    """Some words, each as a hyponym, as a hypernym, and by how general it is."""

    def __init__(self, weights: Weights, vectors: np.ndarray) -> None:
        below, above, generality = (contrastive.trained(weights, part, vectors) for part in SIZES)
        self.below, self.above, self.generality = unit(below), unit(above), generality[:, 0] / 4

    def features(self, x: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
        sides = self.below, self.above
        cosines = [3 * (one[x] * other[y]).sum(axis=1) for one in sides for other in sides]
        return [*cosines, self.generality[x], self.generality[y], self.generality[y] - self.generality[x]]


def learn_lineage(atlas: Atlas, names: np.ndarray, seed: int, epochs: int) -> Weights:
    """Contrastive training on these rows of the names, each with the names of its ancestors."""
    parents = atlas.meaning[names] @ atlas.up
    pairs = (atlas.climb(parents, parents * 0, DECAY) @ shares(atlas.named.T.tocsr())).tocoo()
    known = np.asarray(atlas.names.vectors.any(axis=1))
    chances = pairs.data.astype(float) * known[names[pairs.row]] * known[pairs.col]
    chances /= np.bincount(pairs.col, chances).clip(1)[pairs.col] ** 0.4  # Or most would end in "entity".
    drawn = np.random.default_rng(seed).choice(len(chances), epochs * EPOCH, p=chances / chances.sum())
    settings = contrastive.settings_for(epochs)

    with seeded(seed) as torch:
        functions, dimension = torch.nn.functional, atlas.space.dimension
        table = torch.tensor(atlas.names.vectors).half()
        hyponyms, hypernyms = torch.tensor(names[pairs.row[drawn]]), torch.tensor(pairs.col[drawn])
        parts = {part: layers([dimension, *sizes], settings.dropout, True) for part, sizes in SIZES.items()}

        def loss(rows: "Tensor") -> "Tensor":
            def run(part: str, words: "Tensor") -> "Tensor":
                return contrastive.in_training(parts[part], table[words[rows]])

            below, above = map(functions.normalize, (run("below", hyponyms), run("above", hypernyms)))
            rise = run("generality", hypernyms) - run("generality", hyponyms)
            matching = functions.cross_entropy(SHARPNESS * below @ above.T, torch.arange(len(rows)))
            return matching + functions.softplus(-rise).mean() / 2

        return train(torch.nn.ModuleDict(parts), loss, len(drawn), settings, stage="lineage of words")
