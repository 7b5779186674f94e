"""WordNet as background knowledge for another taxonomy: what it says, or would predict, of a term."""

from collections.abc import Callable, Sequence

from ...datasets.lists import Query
from . import cues
from .atlas import Atlas
from .batch import Batch
from .sparse import Votes, from_lists, shares

DECAY = 0.7


class Background:
    def __init__(self, atlas: Atlas, wordnet: Atlas, predict: Callable[[Sequence[Query]], Votes]) -> None:
        self.wordnet, self.predict = wordnet, predict
        # From WordNet's concepts to the concepts here that share a name with them.
        wanted = [{cues.phrase(term): 1.0} for term in atlas.rows]
        same = cues.look_up(wordnet.tables["whole"], wanted, len(wordnet.rows))
        self.bridge = ((same @ wordnet.named).T @ atlas.named).minimum(1).tocsr()
        self.usual_bridge = ((same @ wordnet.meaning).T @ atlas.named).minimum(1).tocsr()

    def __call__(self, batch: Batch) -> dict[str, Votes]:
        atlas = self.wordnet
        senses = shares(
            from_lists([atlas.taxonomy.find(term) for term in batch.terms], atlas.size, by_rank=True)
        )
        nothing, parents = senses * 0, senses @ atlas.up
        predicted = self.predict(batch.queries)
        entry, guess = atlas.climb(parents, nothing, DECAY), atlas.climb(predicted, nothing, DECAY)
        votes = {
            "synonym": senses @ self.bridge,
            "entry parent": parents @ self.bridge,
            "entry": entry @ self.bridge,
            "entry usual sense": entry @ self.usual_bridge,
            "entry any height": atlas.climb(parents, nothing) @ self.bridge,
            "predicted parent": predicted @ self.bridge,
            "predicted": guess @ self.bridge,
            "predicted usual sense": guess @ self.usual_bridge,
            "predicted any height": atlas.climb(predicted, nothing) @ self.bridge,
        }
        votes["above entry"] = batch.parents(votes["entry"])
        votes["above predicted"] = batch.parents(votes["predicted"])
        return {f"wordnet: {name}": signal for name, signal in votes.items()}
