"""The `best` predictor."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from ...datasets import Pairs
from ...datasets.lists import Query
from ...files import progress
from ...files.words import key
from ...spaces.search import unit
from .. import language
from ..base import Answer, Base, Predictor, TrainingData, Weights, setting
from ..rerank import lexical
from ..rerank.explain import explain
from ..rerank.index import TaxonomyIndex, Votes
from ..rerank.rank import Lists, learn_ranker, rank
from ..rerank.retrieve import Retrieved
from ..rerank.training_queries import training_queries
from .describe import Features, Opinions, describe, rule_of_thumb, shortlist
from .everyday import EverydayTerms, everyday_queries

BATCH = 128
TOKENS = 60  # That the language model reads and writes for a term.
CONTEXT = 12.0  # How much a cosine of 1 adds to the log-probability of a sense.
HIDDEN = (32,)
LEXICON_QUERIES, OTHER_QUERIES = 2_400, 200  # To learn from, at most.


@dataclass
class BestPredictor(Predictor):
    about = "rerank, with a small language model that writes missing definitions and scores the candidates"
    version = 6
    feature_names = Features._fields
    reads_taxonomy = True
    unsure_below = 0.5
    stand_in = "rerank"
    epochs: int = setting(30, "Epochs for the rankers, at most; large taxonomies need fewer", within=(1, 500))

    def rank(self, queries: Sequence[Query], k: int, exact: bool = False) -> list[list[Answer]]:
        rows = []
        for opinions, concepts, features in self._describe(queries, exact):
            scores = dict(zip(concepts, rank(self.weights, features).tolist(), strict=True))
            # The candidates that missed the shortlist follow it, in the order of rerank.
            least = min(scores.values(), default=1)
            scores = {concept: score * least for concept, score in opinions.mixed().items()} | scores
            scores |= self._by_context(opinions.found, scores)
            gloss = opinions.gloss.text if opinions.gloss else ""
            rows.append(
                [answer._replace(gloss=gloss) for answer in explain(self.index, opinions.found, scores, k)]
            )
        return rows

    def _describe(
        self, queries: Sequence[Query], exact: bool, hidden: Sequence[set[int]] = ()
    ) -> Iterator[tuple[Opinions, list[int], np.ndarray]]:
        """For each query, its shortlist and their features."""
        language.announce(len(queries), "terms", TOKENS)
        for part in progress.batches(len(queries), BATCH, "Asking the language model"):
            batch = self._opinions(queries[part], exact, hidden[part])
            shortlists = [shortlist(self.index, opinions) for opinions in batch]
            names = [list(map(self.index.spelling, concepts)) for concepts in shortlists]
            terms = [key(query.term) for query in queries[part]]
            likelihoods = language.likelihoods(list(zip(terms, names, strict=True)))
            listed = list(dict.fromkeys(chain(*shortlists)))
            priors = language.prior(list(map(self.index.spelling, listed)))
            vectors = self.material.space.embed_texts(list(map(self._text, listed)))
            rows = {concept: row for row, concept in enumerate(listed)}
            for opinions, concepts, chances in zip(batch, shortlists, likelihoods, strict=True):
                own = [rows[concept] for concept in concepts]
                yield (
                    opinions,
                    concepts,
                    describe(self.index, opinions, concepts, chances, priors[own], vectors[own]),
                )

    def _opinions(self, queries: Sequence[Query], exact: bool, hidden: Sequence[set[int]]) -> list[Opinions]:
        """Ask rerank twice: about the term alone, and with its definition, which is written if need be."""
        undefined = [key(query.term) for query in queries if not query.definition]
        written = iter(language.define(undefined))
        glosses = [None if query.definition else next(written) for query in queries]
        bare = [Query(query.term) for query in queries]
        full = [Query(q.term, gloss.text) if gloss else q for q, gloss in zip(queries, glosses, strict=True)]
        runs = (self.base.probabilities(asked, exact, hidden) for asked in (bare, full))
        batch = []
        for gloss, (_, alone), (found, defined) in zip(glosses, *runs, strict=True):
            if gloss and not alone:  # The space lacks the term, so an answer would rest on the gloss alone.
                defined = {}
            batch.append(Opinions(found, gloss, alone, defined, *self._everyday.votes(found)))
        return batch

    def _by_context(self, found: Retrieved, scores: Votes) -> Votes:
        """The rankers favour a word's old and common senses, and so take a *gaming mouse* for a rodent.
        The head's scores are therefore dealt out again, by how well each sense fits the rest of the term."""
        head = max(found.votes.ending, key=found.votes.ending.__getitem__, default=None)
        senses = [
            sense
            for sense in scores
            if head is not None and self.index.labels[sense] == self.index.labels[head]
        ]
        if len(senses) < 2 or not self.material.taxonomy.lexical:
            return {}
        [name], term = self.index.name_vectors(senses[:1]), found.term_vector
        fits = self.material.space.embed_texts(list(map(self._text, senses))) @ unit(
            term - (name @ term) * name
        )
        chances = np.array([scores[sense] for sense in senses])
        order = np.argsort(-np.log(chances + 0.01) - CONTEXT * fits)
        return dict(zip([senses[at] for at in order], sorted(chances.tolist(), reverse=True), strict=True))

    def _text(self, concept: int) -> str:
        taxonomy = self.material.taxonomy
        if concept >= len(taxonomy):
            return self.index.labels[concept]
        return lexical.entry(", ".join(taxonomy.names[concept][:3]), taxonomy.definitions[concept])

    def learn(self) -> Weights:
        lexicon, seed = self.material.taxonomy.lexical, self.material.seed
        everyday = everyday_queries(self.index)
        terms = [one.query.term for one in everyday]
        entries = [
            lexical.entry(term, line.text) for term, line in zip(terms, language.define(terms), strict=True)
        ]
        self.weights = {"everyday": self.material.space.embed_texts(entries).astype(np.float16)}
        # Another seed, so that a lexicon's queries are mostly new to rerank.
        asked = (
            training_queries(self.index, LEXICON_QUERIES if lexicon else OTHER_QUERIES, seed + 1) + everyday
        )
        described = self._describe([one.query for one in asked], True, [one.hidden for one in asked])
        features, labels = [], []
        for one, (_, concepts, table) in zip(asked, described, strict=True):
            if concepts:
                features.append(table)
                labels.append([float(concept in one.labels) for concept in concepts])
        return self.weights | learn_ranker(
            Lists.of(features, labels), rule_of_thumb(), HIDDEN, self.epochs, seed
        )

    def builds_on(self, data: TrainingData) -> Base:
        return Base("predictor", "rerank", {"epochs": self.epochs})

    @property
    def index(self) -> TaxonomyIndex:
        return self.base.index

    @cached_property
    def _everyday(self) -> EverydayTerms:
        return EverydayTerms(everyday_queries(self.index), self.weights["everyday"])

    @cached_property
    def own_examples(self) -> Pairs:
        queries = everyday_queries(self.index)
        return Pairs.from_rows(
            (one.query.term, self.index.labels[up]) for one in queries for up in one.labels
        )
