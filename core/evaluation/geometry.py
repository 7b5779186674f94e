"""The geometry of offsets: principal components, and how parallel the offsets are."""

from typing import NamedTuple

import numpy as np

AXES = 3


class Projection(NamedTuple):
    coordinates: np.ndarray  # Three for each vector.
    explained: np.ndarray  # The share of the variance along each axis.


def project(vectors: np.ndarray) -> Projection:
    from sklearn.decomposition import PCA

    axes = min(AXES, len(vectors) - 1, vectors.shape[1])
    coordinates, explained = np.zeros((len(vectors), AXES)), np.zeros(AXES)
    if axes > 0 and np.ptp(vectors, axis=0).any():
        pca = PCA(axes, random_state=0).fit(vectors)
        coordinates[:, :axes] = pca.transform(vectors)
        explained[:axes] = pca.explained_variance_ratio_
    return Projection(coordinates, explained)


def parallelism(offsets: np.ndarray) -> float | None:
    """The mean cosine between every two offsets, in the full space. 1 means that all point the same way."""
    lengths = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
    count = int(np.count_nonzero(lengths))
    total = (1 / np.where(lengths, lengths, 1) @ offsets).astype(float)
    return float((total @ total - count) / (count * (count - 1))) if count > 1 else None


def shuffled_parallelism(hyponyms: np.ndarray, hypernyms: np.ndarray) -> float | None:
    """The same with the hypernyms dealt out at random: the part that any specific and general words would give."""
    offsets = hypernyms[np.random.default_rng(0).permutation(len(hypernyms))]
    offsets -= hyponyms
    return parallelism(offsets)
