"""An incoming term, prepared for comparing: its spelling corrected, its entry looked up, its words embedded."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz import distance, process

from ..taxonomy.forms import stem
from .index import MOST_WORDS, TreeIndex
from .lexicon import NO_ENTRY, Entry, is_word, look_up
from .names import Name, analyse


class Question(NamedTuple):
    term: str
    definition: str = ""
    hidden: Collection[int] = ()  # Concepts that are treated as absent.
    own_entry: bool = True  # Whether WordNet's entry for the term may be read.


class Term(NamedTuple):
    typed: Name
    name: Name  # With its misspellings corrected.
    entry: Entry
    vector: np.ndarray
    definition_vector: np.ndarray
    words: list[str]  # The last first.
    word_vectors: np.ndarray


def prepare_terms(index: TreeIndex, questions: Sequence[Question]) -> list[Term]:
    typed = [analyse(question.term) for question in questions]
    names = [_corrected(index, name) for name in typed]
    entries = [
        look_up(name, q.own_entry) if index.wordnet else NO_ENTRY
        for name, q in zip(names, questions, strict=True)
    ]
    definitions = [
        question.definition or entry.definition for question, entry in zip(questions, entries, strict=True)
    ]
    defined = [
        f"{name.text}: {text}" if text else name.text for name, text in zip(names, definitions, strict=True)
    ]
    words = [list(dict.fromkeys([name.head, *reversed(name.words)]))[: 2 * MOST_WORDS] for name in names]
    texts = list(
        dict.fromkeys([*(name.text for name in names), *defined, *(word for some in words for word in some)])
    )
    vectors = dict(zip(texts, index.space.embed_texts(texts), strict=True))
    return [
        Term(
            as_typed,
            name,
            entry,
            vectors[name.text],
            vectors[text],
            some,
            np.array([vectors[word] for word in some]),
        )
        for as_typed, name, entry, text, some in zip(typed, names, entries, defined, words, strict=True)
    ]


def _corrected(index: TreeIndex, name: Name) -> Name:
    """A word that neither the taxonomy nor the dictionary has becomes the taxonomy's word that it nearly is."""
    if name.abbreviation:
        return name
    text = name.text
    for word in name.words:
        if len(word) > 3 and word.isalpha() and stem(word) not in index.word_numbers and not is_word(word):
            slips = 1 if len(word) < 9 else 2
            if match := process.extractOne(
                word, index.typed_words, scorer=distance.OSA.distance, score_cutoff=slips
            ):
                text = text.replace(word, match[0])
    return analyse(text) if text != name.text else name
