"""A named body of pairs together with the taxonomy behind them. Both are built when first needed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ..files.source import Source
from ..files.words import key
from ..taxonomy import Taxonomy
from ..taxonomy.edit import from_pairs
from .pairs import Pairs

SEMEVAL_SUFFIX = ".data+gold.tsv"  # Of the pair list that two files of SemEval-2018 are joined into.
# How models are tested on a dataset.
Protocol = Literal[
    "splits",  # By every metric, on each of its splits.
    "ranking",  # By average precision on its test fold.
    "threshold",  # By accuracy, at thresholds that are chosen on small random parts.
    "direction",  # The same, with three answers: hypernym, hyponym or neither.
]


@dataclass(frozen=True, eq=False)
class Dataset:
    """Give the pairs, the taxonomy, or both: either follows from the other."""

    name: str
    fingerprint: str
    read_pairs: Callable[[], Pairs] | None = None
    read_taxonomy: Callable[[], Taxonomy] | None = None
    # What a train/dev/test split keeps together, if the pairs bring none. Labelled lists go by pair.
    split_by: Literal["pair", "hyponym"] = "hyponym"
    is_wordnet: bool = False  # Any word of the space may answer, and there is no other background.
    hides_its_words: bool = False  # They are removed from WordNet before a model may consult it.
    protocol: Protocol = "splits"
    reversed_pairs: frozenset[tuple[str, str]] = frozenset()  # False pairs that are true the other way round.
    source: Source | None = None  # The user's file that it was read from.

    @cached_property
    def pairs(self) -> Pairs:
        return self.read_pairs() if self.read_pairs else edges(self.taxonomy)

    @cached_property
    def taxonomy(self) -> Taxonomy:
        return self.read_taxonomy() if self.read_taxonomy else taxonomy_of(self.name, self.pairs)

    @property
    def test_only(self) -> bool:
        """Whether it is a benchmark without a training part, for which models come trained."""
        return self.protocol != "splits" and not self.source

    @property
    def is_semeval(self) -> bool:
        return self.name.endswith(SEMEVAL_SUFFIX)

    @cached_property
    def labelled(self) -> bool:
        """Whether some pairs are false, so that the task is to classify rather than to predict."""
        return not self.is_wordnet and bool((self.pairs.labels < 1).any())


def edges(taxonomy: Taxonomy) -> Pairs:
    """Each name of a concept with each name of its parents, leaving out instances and equal words."""
    found = {
        (hyponym, hypernym): None
        for concept, parents in enumerate(taxonomy.parents)
        if concept not in taxonomy.instances
        for parent in parents
        for hyponym in taxonomy.names[concept]
        for hypernym in taxonomy.names[parent]
    }
    return Pairs.from_rows(pair for pair in found if key(pair[0]) != key(pair[1]))


def taxonomy_of(name: str, pairs: Pairs) -> Taxonomy:
    true = pairs.true
    return from_pairs(name, zip(true.hyponyms, true.hypernyms, true.definitions, strict=True))
