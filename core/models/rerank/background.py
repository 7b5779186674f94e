"""WordNet as background knowledge for another taxonomy: what it says, or would predict, of a term."""

from functools import lru_cache
from typing import NamedTuple

from . import lexical
from .index import TaxonomyIndex, Votes


class WordNetVotes(NamedTuple):
    """For the concepts that have the name of a term's parent or ancestor in WordNet."""

    parent: Votes
    ancestor: Votes
    predicted_parent: Votes
    predicted_ancestor: Votes


NO_VOTES = WordNetVotes({}, {}, {}, {})


class Background:
    def __init__(self, index: TaxonomyIndex, wordnet: TaxonomyIndex) -> None:
        self.index, self.wordnet = index, wordnet
        self._namesakes = lru_cache(2**16)(self._find_namesakes)

    def votes(self, term: str, predicted: Votes) -> WordNetVotes:
        """Votes for this taxonomy's concepts, given the term's predicted parents in WordNet."""
        wordnet = self.wordnet
        senses = {sense: 1 / rank for rank, sense in enumerate(wordnet.taxonomy.find(term), 1)}
        total = sum(senses.values())
        senses = {sense: weight / total for sense, weight in senses.items()}
        parents = wordnet.up(senses, ())
        predicted = {concept: chance for concept, chance in predicted.items() if chance > 0.005}
        found = parents, wordnet.climb(parents, ()), predicted, wordnet.climb(predicted, ())
        return WordNetVotes(*map(self._by_name, found))

    def _by_name(self, votes: Votes) -> Votes:
        carried: Votes = {}
        for synset, vote in votes.items():
            for concept, weight in self._namesakes(synset).items():
                carried[concept] = min(carried.get(concept, 0) + vote * weight, 1)
        return carried

    def _find_namesakes(self, synset: int) -> Votes:
        """The concepts here that share a name with a synset. A name counts for less where that sense of it is rare."""
        namesakes: Votes = {}
        for name in map(lexical.phrase, self.wordnet.taxonomy.names[synset]):
            senses = self.wordnet.named(name)
            rank = senses.index(synset) + 1 if synset in senses else 1
            for concept in self.index.named(name):
                namesakes[concept] = max(namesakes.get(concept, 0), rank**-0.5)
        return namesakes
