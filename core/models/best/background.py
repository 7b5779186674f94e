"""WordNet as background knowledge for another taxonomy: what it says, or would predict, of a term."""

from typing import TYPE_CHECKING

from . import cues
from .atlas import Atlas
from .signals import Batch
from .sparse import Votes, from_lists, shares

if TYPE_CHECKING:
    from .predictor import BestPredictor

DECAY = 0.7


class Background:
    def __init__(self, wordnet: "BestPredictor", atlas: Atlas) -> None:
        self.wordnet = wordnet
        # From WordNet's concepts to the concepts here that share a name with them.
        wanted = [{cues.phrase(term): 1.0} for term in atlas.rows]
        same = cues.look_up(wordnet.atlas.tables["whole"], wanted, len(wordnet.atlas.rows))
        self.bridge = ((same @ wordnet.atlas.named).T @ atlas.named).minimum(1).tocsr()
        self.usual_bridge = ((same @ wordnet.atlas.meaning).T @ atlas.named).minimum(1).tocsr()
        self.up = atlas.up

    def __call__(self, batch: Batch) -> dict[str, Votes]:
        atlas = self.wordnet.atlas
        senses = shares(
            from_lists([atlas.taxonomy.find(term) for term in batch.terms], atlas.size, by_rank=True)
        )
        nothing, parents = senses * 0, senses @ atlas.up
        predicted = self.wordnet.beliefs(batch.queries, exact=True)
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
        votes["above entry"] = (votes["entry"] - votes["entry"].multiply(batch.hidden)) @ self.up
        votes["above predicted"] = (votes["predicted"] - votes["predicted"].multiply(batch.hidden)) @ self.up
        return {f"wordnet: {name}": signal for name, signal in votes.items()}
