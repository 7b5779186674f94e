"""Which sense of a word a sentence uses."""

import re
from collections.abc import Sequence

import numpy as np

from ..spaces import DEFAULT_SPACE, Space, open_space
from ..taxonomy import Taxonomy, wordnet
from .arrows import usual_sense
from .catalogue import at_hand
from .results import Record, Rows
from .terms import as_queries

# Chosen on the development half of benchmarks/senses.py.
RELATIVES, COMMONNESS, HEAT = 1.0, 0.02, 0.04
GRAMMAR = 0.2
BEFORE = {
    "na": "the a an my your his its our their every of in on at with for from",
    "v": "to i you he she we they will would can could should must may did please",
}


class RankedSense(Record):
    id: str
    lemmas: list[str]
    definition: str
    score: float  # The scores of a word's senses add up to 1.


def senses(word: str, sentence: str) -> Rows[RankedSense]:
    """The word's senses in WordNet, of every part of speech, from the likeliest in this sentence down.

    >>> senses("bank", "the bank of the river")[0].id
    'bank.n.01'
    """
    as_queries([word], sentence)
    taxonomy = wordnet()
    shares = rank_senses(taxonomy, open_space(DEFAULT_SPACE), taxonomy.find(word), word, sentence)
    return Rows(
        RankedSense(
            id=taxonomy.ids[sense],
            lemmas=list(taxonomy.names[sense]),
            definition=taxonomy.definitions[sense],
            score=round(share, 4),
        )
        for sense, share in shares.items()
    )


def likeliest_first(taxonomy: Taxonomy, word: str, sentence: str) -> dict[int, float | None]:
    """A word's senses, with their shares if a sentence ranks them. This never waits for the encoder."""
    found, space = taxonomy.find(word), at_hand(open_space, DEFAULT_SPACE)
    if space and sentence:
        return dict(rank_senses(taxonomy, space, found, word, sentence))
    nouns = [sense for sense in found if taxonomy.pos[sense] == "n"]
    if space and taxonomy.lexical and len(nouns) > 1:
        found.insert(0, usual_sense(taxonomy, space, word, nouns))
    return dict.fromkeys(found)


def rank_senses(
    taxonomy: Taxonomy, space: Space, concepts: Sequence[int], word: str, sentence: str
) -> dict[int, float]:
    """Shares that add up to 1, best first. A sense's example sentences are never read."""
    if not concepts:
        return {}
    own, related, rank = evidence(taxonomy, space, concepts, word, sentence)
    scores = (
        own
        + RELATIVES * related
        - COMMONNESS * rank
        + GRAMMAR * np.array([taxonomy.pos[sense] in _parts_of_speech(word, sentence) for sense in concepts])
    )
    shares = np.exp((scores - scores.max()) / HEAT)
    return {concepts[at]: float(shares[at] / shares.sum()) for at in np.argsort(-scores, kind="stable")}


def _parts_of_speech(word: str, sentence: str) -> str:
    """What the word before says: "the bank" is no verb, and "to bank" no noun."""
    before = re.search(rf"(\w+)\W+{re.escape(word.lower())}", sentence.lower())
    return next((parts for parts, cues in BEFORE.items() if before and before[1] in cues.split()), "")


def evidence(
    taxonomy: Taxonomy, space: Space, concepts: Sequence[int], word: str, sentence: str
) -> np.ndarray:
    """For each sense: the sentence's cosine with its gloss and with its relatives' names, and its log rank."""
    glosses = [f"{', '.join(taxonomy.names[sense])}: {taxonomy.definitions[sense]}" for sense in concepts]
    families = [
        [
            sense,
            *taxonomy.parents[sense],
            *taxonomy.related(sense, "similar to")[:4],
            *taxonomy.children[sense][:6],
        ]
        for sense in concepts
    ]
    paths = [
        f"{', '.join(map(taxonomy.label, family))}: {taxonomy.definitions[family[min(1, len(family) - 1)]]}"
        for family in families
    ]
    # The word itself is near every one of its senses, so the rest of the sentence is added once more.
    whole, rest = space.embed_texts(
        [sentence, re.sub(rf"\b{re.escape(word)}\w*", "", sentence, flags=re.IGNORECASE)]
    )
    cosines = (space.embed_texts(glosses + paths) @ (whole + rest / 2)).reshape(2, -1) / 1.5
    parts = [taxonomy.pos[sense] for sense in concepts]
    ranks = [parts[: at + 1].count(part) for at, part in enumerate(parts)]
    return np.vstack([cosines, np.log(ranks)])
