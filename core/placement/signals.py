"""How like a term each concept is: by vectors, by words, by spelling, and in WordNet."""

import numpy as np
from rapidfuzz import distance, process

from ..taxonomy.forms import stem
from .index import MOST_HEADS, TreeIndex, endings
from .terms import Term

Signals = dict[str, np.ndarray]  # A value for every concept.


def compare(index: TreeIndex, term: Term) -> Signals:
    return (
        _by_vectors(index, term)
        | _by_words(index, term)
        | _by_spelling(index, term)
        | _by_wordnet(index, term)
    )


def _of_any_name(index: TreeIndex, values: np.ndarray) -> np.ndarray:
    """From a value for every name to the best for each concept."""
    best = values[: index.size].copy()
    np.maximum.at(best, index.owners[index.size :], values[index.size :])
    return best


def _by_vectors(index: TreeIndex, term: Term) -> Signals:
    names = np.concatenate([index.name_vectors @ term.vector, index.other_name_vectors @ term.vector])
    return {
        "name cosine": _of_any_name(index, names),
        "context cosine": index.context_vectors @ term.vector,
        "definition cosine": index.context_vectors @ term.definition_vector,
        "definition to name": index.name_vectors @ term.definition_vector,
    }


def _by_words(index: TreeIndex, term: Term) -> Signals:
    """Each word of the term is matched with the likeliest word of a name, and the other way round."""
    cosines = np.minimum(term.word_vectors @ index.word_vectors.T, 0.95)
    for row, word in zip(cosines, term.words, strict=True):
        row[index.word_numbers.get(stem(word), 0)] = 1
    cosines[:, 0] = 0
    heads = {part[-1] for part in term.name.conjuncts[-MOST_HEADS:]}
    is_head = np.array([word in heads for word in term.words])
    in_name = cosines[:, index.words.T].max(axis=1)  # The term's words × concepts
    in_path = in_name[:, index.line.T].max(axis=1)
    covered = cosines.max(axis=0)[index.words]  # Concepts × their words
    modifiers = in_name[~is_head] if not is_head.all() else in_name * 0
    modifiers_in_path = in_path[~is_head] if not is_head.all() else in_name * 0
    any_head = cosines[is_head].max(axis=0)[index.heads].max(axis=1)

    rarity = np.array([index.rarity[index.word_numbers.get(stem(word), 0)] or 1 for word in term.words])

    def mean(values: np.ndarray, places: np.ndarray) -> np.ndarray:
        return (values * places).sum(axis=1) / np.maximum(places.sum(axis=1), 1)

    return {
        "head cosine": cosines[0, index.heads[:, 0]],
        "any head cosine": any_head,
        "same head": any_head == 1,
        "head in name": in_name[0],
        "head in path": in_path[0],
        "name's head in term": cosines.max(axis=0)[index.heads].max(axis=1),
        "name covered": mean(covered, index.is_word),
        "name shared": mean(covered == 1, index.is_word),
        "own words covered": mean(covered, index.is_own),
        "least own word covered": covered.min(axis=1, where=index.is_own, initial=1),
        "least name's modifier covered": covered.min(
            axis=1, where=index.is_modifier & index.is_own, initial=1
        ),
        "name's modifiers shared": mean(covered == 1, index.is_modifier),
        "rare name's words shared": ((covered == 1) * index.rarity[index.words]).sum(axis=1),
        "rare name's words missed": ((1 - covered) * index.rarity[index.words] * index.is_own).sum(axis=1),
        "rare term's words missed": rarity @ (1 - in_path) / rarity.sum(),
        "head's rarity": index.rarity[index.heads[:, 0]],
        "term covered": in_name.mean(axis=0),
        "term shared": (in_name == 1).mean(axis=0),
        "least term's word covered": in_name.min(axis=0),
        "term covered by path": in_path.mean(axis=0),
        "term shared with path": (in_path == 1).mean(axis=0),
        "modifier cosine": modifiers.max(axis=0),
        "modifier shared": (modifiers == 1).mean(axis=0),
        "modifier in path": modifiers_in_path.mean(axis=0),
    }


def _by_spelling(index: TreeIndex, term: Term) -> Signals:
    def likeness(text: str, among: list[str]) -> np.ndarray:
        return _of_any_name(
            index, process.cdist([text], among, scorer=distance.Indel.normalized_similarity)[0]
        )

    letters, slips = likeness(term.name.spelling, index.letters), distance.OSA.distance
    typed = process.cdist(
        [term.typed.spelling], index.letters, scorer=slips, score_cutoff=3, dtype=np.float32
    )[0]
    words = term.typed.words
    short = {word.removesuffix("s"): 1 / len(words) for word in words} | dict.fromkeys(words, 1 / len(words))
    return {
        "letters": letters,
        "same letters": letters == 1,
        "letters as typed": _of_any_name(index, 1 - typed / 4),
        "letters in any order": likeness(" ".join(sorted(map(stem, term.name.words))), index.sorted_letters),
        "term ends in name": index.phrases.best(endings(term.name)),
        "term is a conjunct": index.phrases.best({term.name.spelling: 1}),
        "abbreviation": np.maximum(
            _abbreviates(term.typed.abbreviation, index.all_initials),
            _abbreviates(term.typed.initials if len(words) > 1 else "", index.abbreviations),
        ),
        "term is its initials": index.initials.best(short),
        "name is its initials": index.phrases.best({stem(term.typed.initials): 1} if len(words) > 1 else {}),
    }


def _abbreviates(letters: str, among: list[str]) -> np.ndarray:
    """Abbreviations often take a letter more or less than the initials, but seldom another first one."""
    if not letters:
        return np.zeros(len(among), np.float32)
    alike = process.cdist([letters], among, scorer=distance.Indel.normalized_similarity)[0]
    return alike**2 * np.where([other[:1] == letters[0] for other in among], 1, 0.6)


def _by_wordnet(index: TreeIndex, term: Term) -> Signals:
    return {
        "wordnet ancestor": index.senses.best(term.entry.above),
        "wordnet ancestor of whole name": index.whole_senses.best(term.entry.above),
        "wordnet same sense": index.senses.best(term.entry.senses),
        "wordnet synonym": index.whole_senses.best(term.entry.whole),
        "wordnet near": index.near_senses.best(term.entry.near),
    }
