"""Vectors and pairs from a corpus."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..corpus import conllu
from ..corpus.contexts import dependency_contexts, window_contexts
from ..corpus.hearst import mentions
from ..corpus.ppmi import ppmi_counts, ppmi_vectors
from ..corpus.reading import GLOSSES, open_corpus, tokens
from ..corpus.recipe import METHODS, RANGES, Recipe
from ..corpus.word2vec import word2vec_vectors
from ..datasets.lists import read_pairs
from ..files import cache, export, progress
from ..files.errors import InputError
from ..files.folders import check_target, draft
from ..files.frames import is_frame
from ..files.saved import UPLOAD, Shelf, open_item
from ..files.source import File, Source, open_source
from ..files.words import close_spellings, key, unknown_note
from ..spaces.word_space import Block
from .results import Line, Record, Rows
from .uploads import add_upload, load_space

__all__ = [
    "GLOSSES",
    "METHODS",
    "RANGES",
    "Recipe",
    "contexts_in",
    "embed",
    "embed_and_save",
    "mine",
    "mine_and_save",
    "mined_pairs",
    "shared_contexts",
]


class Embedded(Record):
    out: str
    method: str
    context: str
    words: int
    dimension: int


class MinedPair(Record):
    hyponym: str
    hypernym: str
    count: int
    pattern: str
    sentence: str  # The first that has the pair.


def embed(
    corpus: File,
    out: str | Path,
    *,
    method: str = Recipe.method,
    context: str = Recipe.context,
    window: int = Recipe.window,
    dimension: int = Recipe.dimension,
    negatives: int = Recipe.negatives,
    min_count: int = Recipe.min_count,
    seed: int = Recipe.seed,
) -> Embedded:
    """Train vectors on a file, a list of texts or `"glosses"`, write them as word2vec text, and sum them up.

    >>> embed("glosses", "vectors.txt", method="ppmi", window=2).dimension  # doctest: +SKIP
    100
    """
    recipe = Recipe(method, context, window, dimension, negatives, min_count, seed)
    corpus = _name_of_corpus(corpus)
    target = check_target(out, corpus)
    if target.suffix.lower() in (".bin", ".gz", ".zip", ".npy", ".csv", ".tsv", ".xlsx", ".json"):
        raise InputError("vectors are written as word2vec text, so end the name in .txt or .vec", str(out))
    words, vectors = _vectors(corpus, recipe)
    with draft(target) as path, path.open("wb") as file:
        file.writelines(_as_text(words, vectors))
    return Embedded(
        out=str(out), method=method, context=context, words=len(words), dimension=vectors.shape[1]
    )


def _name_of_corpus(corpus: Any) -> str:
    """A corpus is streamed from disk, so texts in memory go into the cache first."""
    if isinstance(corpus, str | os.PathLike):
        return os.fspath(corpus)
    if is_frame(corpus):
        if len(corpus.columns) != 1:
            raise InputError("Give the one column of the DataFrame that holds the texts.")
        corpus = corpus[corpus.columns[0]]
    source = open_source(corpus)
    folder = cache.entry("corpus", source.fingerprint, lambda to: (to / "texts.txt").write_bytes(source.data))
    return str(folder / "texts.txt")


def embed_and_save(corpus: str, recipe: Mapping[str, Any], name: str, guest: str = "") -> str:
    """Train vectors and keep them as a space. Returns its reference."""
    with progress.recording() as events:
        data = b"".join(_as_text(*_vectors(corpus, Recipe(**recipe))))
    notes = list(dict.fromkeys(event["note"] for event in events if "note" in event))
    item = Shelf(guest).add(
        "space",
        name,
        {UPLOAD: data},
        file="vectors.txt",
        corpus=corpus,
        recipe=recipe,
        notes=notes,
        loading=True,
    )
    return load_space(item.reference)


def shared_contexts(space: str, first: str, second: str, most: int = 25) -> list[dict[str, Any]]:
    """The contexts that add most to two words' similarity in a saved count space, with each word's PPMI."""
    item = open_item(space)
    words, contexts, weights = ppmi_counts(
        open_corpus(item.details["corpus"]), Recipe(**item.details["recipe"])
    )
    for word in (first, second):
        if key(word) not in words:
            raise InputError(unknown_note(word, item.name, close_spellings(word, words)))
    one, other = weights[[words.index(key(first)), words.index(key(second))]].toarray().astype(float)
    return [
        {"context": contexts[at], "first word": round(one[at], 2), "second word": round(other[at], 2)}
        for at in np.argsort(-one * other, kind="stable")[:most]
        if one[at] * other[at]
    ]


def contexts_in(sentence: str, window: int, parsed: bool) -> list[Line]:
    """Each word of a sentence with its contexts. A `parsed` one is in CoNLL-U, and has dependency contexts too."""
    tree = next(conllu.trees(sentence.splitlines(), "the parse"), []) if parsed else []
    words = [token.word for token in tree if token.word] if parsed else tokens(sentence)
    near = window_contexts(words, window)
    lines = [{"word": word, "window contexts": ", ".join(own)} for word, own in zip(words, near, strict=True)]
    linked = list(dependency_contexts(tree))
    for line, position in zip(lines, (at for at, token in enumerate(tree) if token.word), strict=False):
        line["dependency contexts"] = ", ".join(context for at, context in linked if at == position)
    return lines


def mine(corpus: File) -> Rows[MinedPair]:
    """Pairs that Hearst patterns find in a file or a list of texts, the commonest first.

    >>> [(pair.hyponym, pair.hypernym) for pair in mine(["We saw birds such as herons."])]
    [('heron', 'bird')]
    """
    opened = open_corpus(_name_of_corpus(corpus))
    counts: Counter[tuple[str, str]] = Counter()
    examples: dict[tuple[str, str], dict[str, str]] = {}
    for sentence in opened.sentences("Looking for patterns"):
        for hyponym, hypernym, pattern in mentions(sentence):
            counts[hyponym, hypernym] += 1
            examples.setdefault((hyponym, hypernym), {"pattern": pattern, "sentence": sentence[:500]})
    if not counts:
        raise InputError("no sentence has a pattern such as “birds such as herons”", opened.name)
    return Rows(
        MinedPair(hyponym=x, hypernym=y, count=count, **examples[x, y])
        for (x, y), count in counts.most_common()
    )


def mine_and_save(corpus: str, guest: str = "") -> str:
    """Keep the mined pairs as a pair list. Returns its reference."""
    name = f"mined from {open_corpus(corpus).name}.csv"
    return add_upload(
        Shelf(guest), "pairs", Source(name, export.records_to_bytes(",", mine(corpus)))
    ).reference


def mined_pairs(saved: str) -> list[Line]:
    table = read_pairs(open_source(saved))[1]
    return [dict(zip(table.names, cells, strict=False)) | {"count": int(cells[2])} for _, cells in table.rows]


def _vectors(corpus: str | Path, recipe: Recipe) -> Block:
    return (ppmi_vectors if recipe.method == "ppmi" else word2vec_vectors)(open_corpus(corpus), recipe)


def _as_text(words: list[str], vectors: np.ndarray) -> Iterator[bytes]:
    line = "%s" + " %.5g" * vectors.shape[1] + "\n"
    yield f"{len(words)} {vectors.shape[1]}\n".encode()
    for word, vector in zip(words, vectors, strict=True):
        yield (line % (word, *vector.tolist())).encode()
