"""Ranking senses, on WordNet's own example sentences, beside the first sense and NLTK's Lesk."""

import sys
from collections.abc import Iterator

import numpy as np
from nltk.wsd import lesk

from kindof.core.api.senses import rank_senses
from kindof.core.corpus.reading import tokens
from kindof.core.files.words import key, stable_share
from kindof.core.spaces import open_space
from kindof.core.taxonomy import wordnet
from kindof.core.taxonomy.wordnet_source import locate

from .common import report

ITEMS = 2_000


def items(part: str) -> Iterator[tuple[str, str, int, list[int]]]:
    """(word, sentence, its sense, the word's senses of that part of speech). Words are halved into dev and test."""
    taxonomy = wordnet()
    for sense in sorted(range(len(taxonomy)), key=lambda sense: stable_share(taxonomy.ids[sense])):
        for sentence in taxonomy.examples(sense)[:1]:
            for word in [word for word in map(key, taxonomy.names[sense]) if word in tokens(sentence)][:1]:
                options = [
                    other for other in taxonomy.senses[word] if taxonomy.pos[other] == taxonomy.pos[sense]
                ]
                if len(options) > 1 and (stable_share(word, "senses") < 0.5) == (part == "dev"):
                    yield word, sentence, sense, options


if __name__ == "__main__":
    taxonomy, space, reader, right = wordnet(), open_space("minilm"), locate(), []
    for word, sentence, sense, options in list(items(sys.argv[1] if sys.argv[1:] else "test"))[:ITEMS]:
        by_lesk = lesk(
            tokens(sentence), word, synsets=[reader.synset(taxonomy.ids[option]) for option in options]
        )
        ours = next(iter(rank_senses(taxonomy, space, options, word, sentence)))
        right.append([ours == sense, options[0] == sense, by_lesk.name() == taxonomy.ids[sense]])
    report(f"Accuracy on {len(right)} sentences: kindof, first sense, Lesk", *np.mean(right, axis=0).tolist())
