"""The `best` predictor: gather candidate concepts, then re-rank them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import vstack

from ...datasets.lists import Query
from ...files import progress
from ...files.errors import InputError
from ...files.words import key
from ..base import Answer, Predictor, Weights, setting
from . import ranker
from .answers import Answers
from .atlas import Atlas
from .background import Background
from .batch import Batch
from .exercises import Exercise, exercises, held_out
from .heads import FEWEST_CONCEPTS, Heads, learn_heads
from .lineage import learn_lineage
from .signals import CANDIDATES, Gathered, gather
from .sparse import Votes, from_dicts, from_hits, pick

BATCH = 512
FEW_EXERCISES, MOST_EXERCISES = 4_000, 40_000  # For the ranker, without heads of its own and with them.
SOURCES = ("names", "texts", "heads", "kin", "spelling", "definition", "cosine", "prior", "wordnet")


@dataclass
class BestPredictor(Predictor):
    about = "Gathers candidates from neighbours, spelling and the definition, and re-ranks them"
    recipe = 3
    head_epochs: int = setting(
        22, "Epochs for the projection heads, which only large taxonomies train", within=(1, 500)
    )
    epochs: int = setting(30, "Epochs for the ranker, at most; large taxonomies need fewer", within=(1, 500))
    without: str = setting("nothing", "A kind of signal that the ranker does not get", "nothing", *SOURCES)

    @cached_property
    def atlas(self) -> Atlas:
        return Atlas(self.material.taxonomy, self.material.space, self.material.candidates)

    @cached_property
    def answers(self) -> Answers:
        return Answers(self.atlas)

    @cached_property
    def background(self) -> Background | None:
        wordnet = self.material.background
        return Background(self.atlas, wordnet.atlas, wordnet.beliefs) if wordnet else None

    @cached_property
    def heads(self) -> Heads | None:
        """Its own, or else WordNet's if those are for this space."""
        for model in (self, self.material.background):
            if (
                model
                and "hyponym.0.bias" in model.weights
                and model.material.space.fingerprint == self.material.space.fingerprint
            ):
                return Heads(model.weights, self.atlas)
        return None

    def learn(self) -> Weights:
        taxonomy, seed = self.material.taxonomy, self.material.seed
        if not any(taxonomy.parents):
            raise InputError("training needs true pairs, and the training part has none", taxonomy.name)
        embedded = np.flatnonzero(
            np.asarray(self.atlas.names.vectors.any(axis=1))[self.atlas.label_rows[: len(taxonomy)]]
        )
        if not any(taxonomy.parents[concept] for concept in embedded.tolist()):
            raise InputError(
                f"training needs true pairs whose words {self.material.space.name} knows", taxonomy.name
            )
        self.weights, practice, most = {}, embedded, FEW_EXERCISES
        if len(embedded) >= FEWEST_CONCEPTS and not self.material.background:
            practice, most = embedded[held_out(taxonomy)[embedded]], MOST_EXERCISES
            kept_out = np.isin(np.arange(self.atlas.size), practice)
            self.weights = learn_heads(self.atlas, kept_out, seed, self.head_epochs)
            self.weights |= learn_lineage(
                self.atlas, self.atlas.names_apart_from(kept_out), seed, self.head_epochs
            )
        examples = self.examples(exercises(taxonomy, practice, most, seed))
        return self.weights | ranker.learn_ranker(examples, seed, self.epochs)

    def examples(self, tasks: list[Exercise]) -> ranker.Examples:
        filled, credit = (np.zeros((len(tasks), CANDIDATES), kind) for kind in (bool, np.float32))
        queries, credits, weights, keep_synonyms = zip(*tasks, strict=True)
        for part in progress.batches(len(tasks), BATCH, "Gathering examples for the ranker"):
            gathered = self._gather(Batch(self.atlas, queries[part], keep_synonyms[part]), exact=True)
            if not part.start:
                names = self._used(gathered)
                features = np.zeros((len(tasks), CANDIDATES, len(names)), np.float16)
            features[part], filled[part] = ranker.stack(gathered, names), gathered.filled
            credit[part] = pick(from_dicts(credits[part], self.atlas.size), gathered.concepts) * filled[part]
        return ranker.Examples(names, features, filled, credit, np.array(weights, np.float32))

    def _gather(self, batch: Batch, exact: bool) -> Gathered:
        return gather(batch, self.heads, self.background, exact)

    def _used(self, gathered: Gathered) -> list[str]:
        return [name for name in gathered.features if not name.startswith(f"{self.without}:")]

    def judge(self, batch: Batch, exact: bool) -> tuple[np.ndarray, np.ndarray]:
        """Each query's candidates, and the probability that each is a direct hypernym."""
        gathered = self._gather(batch, exact)
        features = ranker.stack(gathered, self._used(gathered))
        return gathered.concepts, ranker.probabilities(self.weights, features, gathered.filled)

    def beliefs(self, queries: Sequence[Query], exact: bool = True) -> Votes:
        parts = (
            Batch(self.atlas, queries[part])
            for part in progress.batches(len(queries), BATCH, "Placing terms")
        )
        return vstack(
            [from_hits(*self.judge(batch, exact), self.atlas.size) for batch in parts], format="csr"
        )

    def rank(self, queries: Sequence[Query], k: int, exact: bool = False) -> list[list[Answer]]:
        answers = []
        for part in progress.batches(len(queries), BATCH, "Placing terms"):
            batch = Batch(self.atlas, queries[part])
            for at, (concepts, scores) in enumerate(zip(*self.judge(batch, exact), strict=True)):
                found = {
                    c: score for c, score in zip(concepts.tolist(), scores.tolist(), strict=True) if score
                }
                answers.append(self.answers(batch, at, found, k))
        return answers

    def saw(self, term: str) -> bool:
        return any(
            self.material.taxonomy.parents[sense]
            for sense in self.material.taxonomy.senses.get(key(term), ())
        )
