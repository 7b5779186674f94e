"""Step 1: gather votes for concepts, from spelling, the definition and neighbours, and keep the likeliest."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...datasets.lists import Query
from ...files.words import key
from . import lexical
from .background import NO_VOTES, WordNetVotes
from .index import TaxonomyIndex, Votes

CANDIDATES = 64
NEIGHBOURS, SPARE = 30, 10  # The spare ones take the place of those that are hidden.
ANNOY_NODES = 8_000  # A vote can do without its last few neighbours, and is then several times as fast.
TEMPERATURE, RIDGE = 0.1, 0.5


class Signals(NamedTuple):
    """Each kind of evidence, as votes for concepts. `describe.Features` says what they mean."""

    ending: Votes
    word_end: Votes
    inside: Votes
    same_head: Votes
    same_suffix: Votes
    same_word: Votes
    genus: Votes
    mention: Votes
    same_genus: Votes
    neighbour: Votes
    neighbour_parent: Votes
    ridge_parent: Votes
    neighbour_ancestor: Votes


class Retrieved(NamedTuple):
    query: Query
    hidden: set[int]  # The term's own concepts. No vote goes to, from or through them.
    term_vector: np.ndarray
    text_vector: np.ndarray  # Of the term with its definition.
    nearest: float  # The cosine of its nearest neighbour.
    votes: Signals
    wordnet: WordNetVotes
    candidates: list[int]


def retrieve(
    index: TaxonomyIndex,
    queries: Sequence[Query],
    exact: bool,
    wordnet: Sequence[WordNetVotes] = (),
    hidden: Sequence[set[int]] = (),
) -> list[Retrieved]:
    """Unless `exact`, Annoy finds the neighbours. `hidden` replaces each term's own concepts, in training."""
    terms = [key(query.term) for query in queries]
    texts = [lexical.entry(term, query.definition) for term, query in zip(terms, queries, strict=True)]
    term_vectors, text_vectors = np.split(index.space.embed_texts(terms + texts), 2)
    rows, cosines = index.term_vectors.search(text_vectors, NEIGHBOURS + SPARE, exact, ANNOY_NODES)
    listed = index.nearest_listed(text_vectors)
    results = []
    for at, query in enumerate(queries):
        own = hidden[at] if hidden else set(index.own(query.term))
        near = _visible(index, terms[at], own, rows[at].tolist(), cosines[at].tolist())
        votes = Signals(
            **_by_spelling(index, query.term, own),
            **_by_definition(index, query.definition, own),
            **_by_neighbours(index, near, own),
        )
        background = wordnet[at] if wordnet else NO_VOTES
        candidates = _propose(index, own, votes, background, listed[at]) if text_vectors[at].any() else []
        nearest = near[0].cosine if near else 0.0
        results.append(
            Retrieved(query, own, term_vectors[at], text_vectors[at], nearest, votes, background, candidates)
        )
    return results


def _propose(
    index: TaxonomyIndex, hidden: set[int], votes: Signals, wordnet: WordNetVotes, listed: Votes
) -> list[int]:
    """Reciprocal rank fusion of so many of each signal's strongest concepts."""
    proposals = [
        (votes.ending, 10),
        (index.up(votes.ending, hidden), 3),
        (votes.word_end, 4),
        (votes.inside, 5),
        (votes.same_head, 6),
        (votes.same_suffix, 4),
        (votes.same_word, 4),
        (votes.genus, 12),
        (votes.mention, 12),
        (votes.same_genus, 10),
        (votes.neighbour, 12),
        (votes.neighbour_parent, 28),
        (votes.ridge_parent, 20),
        (votes.neighbour_ancestor, 20),
        (wordnet.ancestor, 40),
        (wordnet.predicted_parent, 15),
        (wordnet.predicted_ancestor, 30),
        (index.largest_parents(hidden), 20),
        (listed, 10),
    ]
    fused: Counter[int] = Counter()
    barred = hidden | index.slurs
    for signal, count in proposals:
        ranked = sorted(
            (-vote, concept) for concept, vote in signal.items() if vote and concept not in barred
        )
        for rank, (_, concept) in enumerate(ranked[:count]):
            fused[concept] += round(1000 / (rank / count + 0.25))
    return [concept for concept, _ in fused.most_common(CANDIDATES)]


def _by_spelling(index: TaxonomyIndex, term: str, hidden: set[int]) -> dict[str, Votes]:
    words = lexical.words_of(term)
    whole, head = " ".join(words), lexical.head_phrase(words)
    last, traits = head[-1] if head else "", lexical.traits([term], "")
    return {
        "ending": _longest(index, [ending for ending in lexical.endings(head) if ending != whole], hidden),
        "word_end": _named(index, {end: len(end) / len(last) for end in lexical.word_ends(last)}, hidden),
        "inside": _named(index, {text: 1.0 for text, _ in lexical.spans(words) if text != whole}, hidden),
        "same_head": index.parents_of_alike("head", {last}, hidden),
        "same_suffix": index.parents_of_alike("suffix", traits["suffix"], hidden),
        "same_word": index.parents_of_alike("word", traits["word"], hidden),
    }


def _by_definition(index: TaxonomyIndex, definition: str, hidden: set[int]) -> dict[str, Votes]:
    phrases = lexical.noun_phrases(definition)
    mentions: dict[str, float] = {}
    for text, place in lexical.spans(lexical.words_of(definition[:400])[:20]):
        if text not in lexical.SMALL_WORDS and text not in lexical.EMPTY_HEADS:
            mentions.setdefault(text, (2 if " " in text else 1) / (2 + place))
    return {
        "genus": _longest(index, lexical.endings(phrases[0]) if phrases else [], hidden),
        "mention": _named(index, mentions, hidden),
        "same_genus": index.parents_of_alike("genus", lexical.traits([], definition)["genus"], hidden),
    }


def _named(index: TaxonomyIndex, phrases: dict[str, float], hidden: set[int]) -> Votes:
    """Each phrase's weight goes to the concepts that it names, and most to its commonest sense."""
    votes: Votes = {}
    for text, weight in phrases.items():
        for rank, sense in enumerate(index.named(text), 1):
            if sense not in hidden:
                votes[sense] = max(votes.get(sense, 0), weight / rank**0.5)
    return votes


def _longest(index: TaxonomyIndex, endings: list[str], hidden: set[int]) -> Votes:
    """The longest ending that is a name counts in full, and each shorter one for a third of the last."""
    names = [ending for ending in endings if not hidden.issuperset(index.named(ending))]
    return _named(index, {name: 3.0**-rank for rank, name in enumerate(names)}, hidden)


class Neighbour(NamedTuple):
    row: int
    cosine: float
    senses: list[int]


def _visible(
    index: TaxonomyIndex, term: str, hidden: set[int], rows: list[int], cosines: list[float]
) -> list[Neighbour]:
    """The nearest terms that have a parent to vote for, apart from the term itself."""
    near = []
    for row, cosine in zip(rows, cosines, strict=True):
        senses = [
            sense for sense in index.senses(index.terms[row]) if index.parents[sense] and sense not in hidden
        ]
        if senses and index.terms[row] != term:
            near.append(Neighbour(row, cosine, senses))
    return near[:NEIGHBOURS]


def _by_neighbours(index: TaxonomyIndex, near: list[Neighbour], hidden: set[int]) -> dict[str, Votes]:
    def among_senses(weights: np.ndarray) -> Votes:
        votes: Votes = {}
        for neighbour, weight in zip(near, weights.tolist(), strict=True):
            for rank, sense in enumerate(neighbour.senses, 1):
                votes[sense] = votes.get(sense, 0) + weight / rank / len(neighbour.senses) ** 0.5
        return votes

    cosines = np.array([neighbour.cosine for neighbour in near])
    closeness = np.exp((cosines - 1) / TEMPERATURE)
    neighbours = among_senses(closeness / closeness.sum())
    parents = index.up(neighbours, hidden)
    # Rebuilding the query from its neighbours by ridge regression lets near-duplicates share one vote.
    vectors = index.term_vectors.vectors[[neighbour.row for neighbour in near]]
    ridge = np.linalg.solve(vectors @ vectors.T + RIDGE * np.eye(len(near)), cosines)
    return {
        "neighbour": neighbours,
        "neighbour_parent": parents,
        "ridge_parent": {c: max(vote, 0) for c, vote in index.up(among_senses(ridge), hidden).items()},
        "neighbour_ancestor": index.climb(parents, hidden),
    }
