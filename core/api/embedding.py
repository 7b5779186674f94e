"""Vectors and pairs from a corpus."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..corpus.hearst import mentions
from ..corpus.ppmi import ppmi_counts, ppmi_vectors
from ..corpus.reading import open_corpus
from ..corpus.recipe import Recipe
from ..corpus.word2vec import word2vec_vectors
from ..files import export, progress
from ..files.errors import InputError
from ..files.folders import check_target, draft
from ..files.saved import UPLOAD, Shelf, open_item
from ..files.source import Source
from ..files.words import close_spellings, key, unknown_note
from ..spaces.word_space import Block
from .uploads import add_upload, load_space


def embed(corpus: str | Path, out: str | Path, **recipe: Any) -> dict[str, Any]:
    """Train vectors on a corpus, or on `"glosses"`, write them as word2vec text, and sum them up.

    The settings are `method`, `context`, `window`, `dimension`, `negatives`, `min_count` and `seed`.
    """
    wanted, target = Recipe(**recipe), check_target(out, corpus)
    if target.suffix.lower() in (".bin", ".gz", ".zip", ".npy", ".csv", ".tsv", ".xlsx", ".json"):
        raise InputError("vectors are written as word2vec text, so end the name in .txt or .vec", str(out))
    words, vectors = _vectors(corpus, wanted)
    with draft(target) as path, path.open("wb") as file:
        file.writelines(_as_text(words, vectors))
    return {
        "out": str(out),
        "method": wanted.method,
        "context": wanted.context,
        "words": len(words),
        "dimension": vectors.shape[1],
    }


def embed_and_save(corpus: str, recipe: Mapping[str, Any], name: str, guest: str = "") -> str:
    """Train vectors and keep them as a space. Returns its reference."""
    with progress.recording() as events:
        data = b"".join(_as_text(*_vectors(corpus, Recipe(**recipe))))
    notes = [event["note"] for event in events if "note" in event]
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
    for word in (word for word in (first, second) if key(word) not in words):
        raise InputError(unknown_note(word, item.name, close_spellings(word, words)))
    one, other = weights[[words.index(key(first)), words.index(key(second))]].toarray().astype(float)
    return [
        {"context": contexts[at], "first word": round(one[at], 2), "second word": round(other[at], 2)}
        for at in np.argsort(-one * other, kind="stable")[:most]
        if one[at] * other[at]
    ]


def mine(corpus: str | Path) -> list[dict[str, Any]]:
    """Pairs that Hearst patterns find in a corpus, commonest first, each with its count and first sentence."""
    opened = open_corpus(corpus)
    counts: Counter[tuple[str, str]] = Counter()
    examples: dict[tuple[str, str], dict[str, str]] = {}
    for sentence in opened.sentences("Looking for patterns"):
        for hyponym, hypernym, pattern in mentions(sentence):
            counts[hyponym, hypernym] += 1
            examples.setdefault((hyponym, hypernym), {"pattern": pattern, "sentence": sentence[:500]})
    if not counts:
        raise InputError("no sentence has a pattern such as “birds such as herons”", opened.name)
    return [
        {"hyponym": x, "hypernym": y, "count": count, **examples[x, y]}
        for (x, y), count in counts.most_common()
    ]


def mine_and_save(corpus: str, guest: str = "") -> str:
    """Keep the mined pairs as a pair list. Returns its reference."""
    name = f"mined from {open_corpus(corpus).name}.csv"
    return add_upload(
        Shelf(guest), "pairs", Source(name, export.records_to_bytes(",", mine(corpus)))
    ).reference


def _vectors(corpus: str | Path, recipe: Recipe) -> Block:
    return (ppmi_vectors if recipe.method == "ppmi" else word2vec_vectors)(open_corpus(corpus), recipe)


def _as_text(words: list[str], vectors: np.ndarray) -> Iterator[bytes]:
    line = "%s" + " %.5g" * vectors.shape[1] + "\n"
    yield f"{len(words)} {vectors.shape[1]}\n".encode()
    for word, vector in zip(words, vectors, strict=True):
        yield (line % (word, *vector.tolist())).encode()
