"""Count vectors: words by contexts, weighted by positive pointwise mutual information."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from scipy.sparse import csr_array, load_npz, save_npz

from ..files import cache, progress
from ..files.errors import InputError
from ..spaces.word_space import Block
from .contexts import dependency_contexts
from .reading import Corpus
from .recipe import Recipe, frequent

T = TypeVar("T")
# Of the contexts' counts: PMI otherwise favours rare contexts (Levy, Goldberg and Dagan 2015).
SMOOTHING = 0.75
CHUNK = 1_000_000


class Counts(NamedTuple):
    words: list[str]
    contexts: list[str]
    weights: csr_array


def ppmi_counts(corpus: Corpus, recipe: Recipe) -> Counts:
    def build(folder: Path) -> None:
        with progress.recording() as events:
            counts = (_by_window if recipe.context == "window" else _by_dependency)(corpus, recipe)
        (folder / "notes.json").write_text(json.dumps([event["note"] for event in events if "note" in event]))
        weights = positive_pmi(counts.weights)
        if not weights.nnz:
            raise InputError(
                "no word goes with any context more than by chance; a line should hold a sentence",
                corpus.name,
            )
        save_npz(folder / "ppmi.npz", weights, compressed=False)
        (folder / "labels.json").write_text(json.dumps(counts[:2]))

    key = (corpus.name, corpus.fingerprint, recipe.context, recipe.window, recipe.min_count)
    folder = cache.entry("ppmi", key, build)
    for note in json.loads((folder / "notes.json").read_bytes()):  # They hold for counts from the cache too.
        progress.note(note)
    words, contexts = json.loads((folder / "labels.json").read_bytes())
    return Counts(words, contexts, load_npz(folder / "ppmi.npz"))


def positive_pmi(counts: csr_array) -> csr_array:
    of_word, of_context = counts.sum(axis=1), counts.sum(axis=0) ** SMOOTHING
    expected = (
        of_word.repeat(np.diff(counts.indptr)) * (of_context / max(of_context.sum(), 1))[counts.indices]
    )
    weights = csr_array(
        (np.log(counts.data / expected).clip(0), counts.indices, counts.indptr), counts.shape, copy=True
    )
    weights.eliminate_zeros()
    return weights


def ppmi_vectors(corpus: Corpus, recipe: Recipe) -> Block:
    """The counts reduced by truncated SVD."""
    from sklearn.utils.extmath import randomized_svd

    words, _, weights = ppmi_counts(corpus, recipe)
    progress.step("Reducing the counts by SVD")
    left, values, _ = randomized_svd(
        weights, min(recipe.dimension, *weights.shape), n_iter=4, random_state=recipe.seed
    )
    used = np.flatnonzero(np.diff(weights.indptr))
    return [words[row] for row in used], left[used] * np.sqrt(values)


def _by_window(corpus: Corpus, recipe: Recipe) -> Counts:
    words = list(frequent(Counter(chain.from_iterable(corpus.words("Counting words"))), recipe, corpus))
    rows, gap = {word: row for row, word in enumerate(words)}, [-1] * recipe.window
    total, stream = csr_array((len(words),) * 2, dtype=np.float32), []

    def after(stream: list[int]) -> csr_array:
        ids = np.array(stream, np.int32)
        return sum((_tally(ids[:-far], ids[far:], total.shape) for far in range(1, recipe.window + 1)), total)

    for sentence in corpus.words("Counting contexts"):
        # The gap keeps a window within its sentence.
        stream += [rows.get(word, -1) for word in sentence] + gap
        if len(stream) > CHUNK:
            total, stream = after(stream), []
    total = after(stream)
    return Counts(words, words, (total + total.T).tocsr())


def _by_dependency(corpus: Corpus, recipe: Recipe) -> Counts:
    def links(doing: str) -> Iterator[tuple[str, str]]:
        return (
            (tree[at].word, context)
            for tree in corpus.trees(doing)
            for at, context in dependency_contexts(tree)
        )

    words = list(
        frequent(
            Counter(token.word for tree in corpus.trees("Counting words") for token in tree if token.word),
            recipe,
            corpus,
        )
    )
    # A context such as `star/obj` is much rarer than its word, so two sightings are enough.
    seen = Counter(context for _, context in links("Listing contexts"))
    contexts = list(frequent(seen, Recipe(min_count=min(recipe.min_count, 2)), corpus, "contexts"))
    rows, columns = ({label: at for at, label in enumerate(labels)} for labels in (words, contexts))
    total = csr_array((len(words), len(contexts)), dtype=np.float32)
    for chunk in _chunks(
        (rows.get(word, -1), columns.get(context, -1)) for word, context in links("Counting contexts")
    ):
        first, second = np.array(chunk, np.int32).T
        total = total + _tally(first, second, total.shape)
    return Counts(words, contexts, total)


def _chunks(items: Iterable[T]) -> Iterator[list[T]]:
    stream = iter(items)
    return iter(lambda: list(islice(stream, CHUNK)), [])


def _tally(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    both = (rows >= 0) & (columns >= 0)
    return csr_array((np.ones(both.sum(), np.float32), (rows[both], columns[both])), shape)
