"""Two projection heads, one for hyponyms and one for hypernyms, trained so that a term lands near its parents."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ...files import cache
from ...spaces import Index
from ...spaces.search import unit
from ...spaces.space import cached_index
from ..base import Weights
from ..network import layers, seeded, train
from . import contrastive
from .atlas import Atlas

if TYPE_CHECKING:
    from torch import Tensor

HIDDEN, OUTPUTS, SHARPNESS = 1536, 128, 25.0
FEWEST_CONCEPTS = 20_000  # With fewer, the heads only memorise.


class Heads:
    def __init__(self, weights: Weights, atlas: Atlas) -> None:
        self.weights, self.atlas = weights, atlas

    def project(self, side: str, names: np.ndarray, texts: np.ndarray) -> np.ndarray:
        return unit(contrastive.trained(self.weights, side, names, texts))

    def _of_concepts(self, side: str, count: int) -> Index:
        fingerprint = cache.digest(self.atlas.fingerprint, side, self.weights[f"{side}.0.bias"].tolist())

        def project(part: slice) -> np.ndarray:
            concepts = np.arange(part.start, part.stop)
            return self.project(side, self.atlas.name_vectors(concepts), self.atlas.text_vectors(concepts))

        return cached_index(fingerprint, (count, OUTPUTS), project, "Projecting concepts")

    @cached_property
    def hypernyms(self) -> Index:
        """Every concept as a hypernym."""
        return self._of_concepts("hypernym", self.atlas.size)

    @cached_property
    def hyponyms(self) -> Index:
        """The taxonomy's concepts as hyponyms: near each other if they have similar parents."""
        return self._of_concepts("hyponym", len(self.atlas.taxonomy))

    @cached_property
    def inner(self) -> Index:
        """The concepts that have children, to search for hypernyms."""
        names = self.atlas.names.vectors[:: len(self.atlas.names) // 400 + 1]
        fingerprint = cache.digest(self.hypernyms.fingerprint, "inner")
        return Index(
            self.hypernyms.vectors[self.atlas.inner], fingerprint, self.project("hyponym", names, names)
        )


def learn_heads(atlas: Atlas, held_out: np.ndarray, seed: int, epochs: int) -> Weights:
    """Contrastive training on every name, alone or with its definition, except those of held-out concepts."""
    free = atlas.names_apart_from(held_out)
    alone = (atlas.named[free] @ atlas.up).tocoo()
    defined = atlas.up.tocoo()
    kept = ~held_out[defined.row]
    count = len(atlas.names)
    name_rows = np.r_[free[alone.row], atlas.label_rows[defined.row[kept]]]
    text_rows = np.r_[free[alone.row], count + defined.row[kept]]  # In the names, followed by the texts.
    parents = np.r_[alone.col, defined.col[kept]].astype(np.int64)
    settings = contrastive.settings_for(epochs)
    # How likely each concept is to be among a batch's choices; the softmax corrects for it.
    expected = np.bincount(parents, minlength=atlas.size) / len(parents) + 1 / len(atlas.inner)
    chance = np.log(-np.expm1(-settings.batch_size * expected), dtype=np.float32)

    with seeded(seed) as torch:
        table = torch.cat([torch.tensor(index.vectors).half() for index in (atlas.names, atlas.texts)])
        sides = {
            side: layers([2 * atlas.space.dimension, HIDDEN, OUTPUTS], settings.dropout, True)
            for side in ("hyponym", "hypernym")
        }
        names, texts, targets, inner, labels, log_chance = map(
            torch.tensor, (name_rows, text_rows, parents, atlas.inner, atlas.label_rows, chance)
        )

        def project(side: str, name: "Tensor", text: "Tensor") -> "Tensor":
            outputs = contrastive.in_training(sides[side], table[name], table[text])
            return torch.nn.functional.normalize(outputs)

        def loss(rows: "Tensor") -> "Tensor":
            drawn = inner[torch.randint(len(inner), (len(rows),))]
            choices, places = torch.cat([targets[rows], drawn]).unique(return_inverse=True)
            cosines = (
                project("hyponym", names[rows], texts[rows])
                @ project("hypernym", labels[choices], count + choices).T
            )
            return torch.nn.functional.cross_entropy(
                SHARPNESS * cosines - log_chance[choices], places[: len(rows)]
            )

        return train(torch.nn.ModuleDict(sides), loss, len(parents), settings, stage="projection heads")
