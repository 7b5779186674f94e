"""The training data that a spec gives its model: the data in the space, less whatever is held out."""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress

import numpy as np

from ..datasets import Dataset, Pairs, open_dataset
from ..datasets.dataset import taxonomy_of
from ..datasets.lists import read_terms
from ..datasets.negatives import with_negatives
from ..evaluation.splits import Split, split
from ..files.errors import InputError
from ..files.source import open_source
from ..models import Kind
from ..spaces import Vocabulary, open_space
from ..taxonomy import Taxonomy, wordnet
from ..taxonomy.edit import detach, without
from .spec import Spec

MOST_TRUE_PAIRS = 100_000  # For a classifier that makes its own false ones.


def as_examples(kind: Kind, dataset: Dataset, pairs: Pairs, taxonomy: Taxonomy) -> Pairs:
    """True pairs for a predictor. For a classifier, false ones are made if the data has none."""
    if kind == "predictor":
        return pairs.true
    if dataset.labelled:
        return pairs
    some = np.random.default_rng(0).permutation(len(pairs))[:MOST_TRUE_PAIRS]
    return with_negatives(pairs[some], taxonomy, seed=0)


class RunData:
    """Implements `models.base.TrainingData`. Each part is built when it is first asked for."""

    def __init__(self, spec: Spec) -> None:
        self.spec, self.seed = spec, spec.seed
        self.dataset: Dataset = open_dataset(spec.data)
        self.space = open_space(spec.space)
        self._others = [open_space(other) for other in spec.among]
        self._candidates = open_source(spec.candidates) if spec.candidates else None
        self._unseen = open_dataset(spec.unseen) if spec.unseen else None

    @property
    def fingerprints(self) -> list[str | None]:
        """Of the space, the data, and the words that are removed from it."""
        unseen = self._unseen.fingerprint if self._unseen else None
        return [self.space.fingerprint, self.dataset.fingerprint, unseen]

    @property
    def listing(self) -> list[str]:
        """What limits the answers."""
        return [limit.fingerprint for limit in (self._candidates, *self._others) if limit]

    @cached_property
    def parts(self) -> Split:
        """The pairs as the data has them, whether the space knows their words or not."""
        return split(self.dataset, self.spec.holdout)

    def covered(self, pairs: Pairs, everywhere: bool = False) -> Pairs:
        """The pairs whose words this space knows, or all the spaces that it is compared among."""
        terms, first, second = pairs.terms
        known = self._known(terms) if everywhere else self.space.knows(terms)
        return pairs[known[first] & known[second]]

    def _known(self, terms: Sequence[str]) -> np.ndarray:
        return np.logical_and.reduce([space.knows(terms) for space in (self.space, *self._others)])

    def _examples(self, pairs: Pairs, taxonomy: Taxonomy) -> Pairs:
        return self.covered(as_examples(self.spec.kind, self.dataset, self.covered(pairs), taxonomy))

    @cached_property
    def train(self) -> Pairs:
        pairs = self._examples(self.parts.train, self.taxonomy)
        true = len(pairs.true)
        if true < 2 or (self.spec.kind == "classifier" and len(pairs) - true < 2):
            needs = "2 true pairs" if self.spec.kind == "predictor" else "2 true and 2 false pairs"
            has = f"{true} true and {len(pairs) - true} false ones that {self.space.name} knows"
            raise InputError(
                f"training needs at least {needs}; the training part has {has}", self.dataset.name
            )
        return pairs

    @cached_property
    def dev(self) -> Pairs:
        pairs = self._examples(self.parts.dev, self.dataset.taxonomy)
        return pairs[np.random.default_rng(0).permutation(len(pairs))]

    @cached_property
    def taxonomy(self) -> Taxonomy:
        whole = self.dataset.taxonomy
        if self._unseen:
            return without(whole, self._unseen.pairs.words)
        if self.spec.holdout == "none":
            return whole
        if self.dataset.labelled:
            return taxonomy_of(whole.name, self.parts.train)
        return detach(whole, {*self.parts.dev.keys[0], *self.parts.test.keys[0]})

    @cached_property
    def candidates(self) -> Sequence[str] | None:
        if not self._candidates:
            terms = list(self.dataset.taxonomy.senses) if self._others else []
            return list(compress(terms, self._known(terms))) or None
        terms = [query.term for query in read_terms(self._candidates)[0]]
        if not self.space.knows(terms).any():
            raise InputError(f"{self.space.name} has none of these terms", self._candidates.name)
        return terms

    @cached_property
    def answers(self) -> Vocabulary:
        if self.candidates is None and self.dataset.is_wordnet:
            return self.space.vocabulary
        terms = [name for names in self.dataset.taxonomy.names for name in names]
        return self.space.vocabulary_of(self.candidates or terms)

    @property
    def labelled(self) -> bool:
        return self.dataset.labelled

    @property
    def may_use_wordnet(self) -> bool:
        return self.spec.wordnet and not self.dataset.is_wordnet

    @property
    def wordnet(self) -> Taxonomy | None:
        return wordnet() if self.may_use_wordnet and not self.dataset.hides_its_words else None
