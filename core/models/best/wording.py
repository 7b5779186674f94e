"""Votes from words: those inside the term, those in its definition, and those that it shares with known names."""

import numpy as np

from . import cues
from .batch import Batch
from .sparse import Votes, masked, scaled, shares, strongest

WITH_PARENTS = ("ending", "inside", "word end", "word start", "respelled", "genus", "next genus")


def mentions(batch: Batch) -> dict[str, Votes]:
    """Concepts whose whole name occurs in the term or in its definition."""
    atlas, votes = batch.atlas, {}
    within = {
        "spelling": list(map(cues.inside_term, batch.terms)),
        "definition": [cues.inside_definition(query.definition) for query in batch.queries],
    }
    for source, found in within.items():
        for kind in found[0]:
            named = _names(batch, "whole", [row[kind] for row in found])
            if kind in ("ending", "genus"):  # The longest that is a name counts in full.
                named = scaled(named, 1 / np.maximum(named.max(axis=1).toarray(), 1e-9))
            votes[f"{source}: {kind}"] = senses = masked(named @ atlas.meaning, batch.hidden)
            votes[f"{source}: {kind} any sense"] = named @ atlas.named
            if kind in WITH_PARENTS:
                votes[f"{source}: {kind} parent"] = batch.parents(senses)
            if kind in ("ending", "inside", "genus"):
                votes[f"{source}: {kind} child"] = senses @ atlas.down
    return votes


def likenesses(batch: Batch) -> dict[str, Votes]:
    """The parents of concepts that are worded like the query."""
    atlas, votes = batch.atlas, {}
    filed = list(map(cues.of_name, batch.terms))
    for kind in ("head", "start", "suffix", "word"):
        alike = (
            _names(batch, f"same {kind}", [row[f"same {kind}"] for row in filed], rarity=1)
            @ atlas.meaning_shares
        )
        votes[f"spelling: same {kind}"] = shares(batch.parents(alike), prior=0.3)
        if kind != "suffix":
            votes[f"spelling: same {kind} self"] = alike
    # The words before the head, as in "rugby headgear", say which branch a term belongs to.
    modifiers = [{word: 1.0 for word in row["same word"] if word not in row["same head"]} for row in filed]
    own = masked(_names(batch, "same word", modifiers, rarity=1) @ atlas.meaning_shares, batch.hidden)
    parent = batch.parents(own)
    grandparent = batch.parents(parent)
    votes |= {"spelling: modifier self": own, "spelling: modifier parent": parent}
    votes["spelling: modifier higher"] = grandparent + batch.parents(grandparent)
    votes["spelling: modifier below"] = strongest(own + parent + grandparent, 6) @ atlas.down
    alike = cues.look_up(
        atlas.tables["same genus"], [cues.genus(query.definition) for query in batch.queries], atlas.size
    )
    return votes | {"definition: same genus": shares(batch.parents(alike), prior=3)}


def overlaps(batch: Batch, concepts: np.ndarray) -> dict[str, np.ndarray]:
    """How much of each candidate's name the term and its definition contain, and how much of the term it does."""
    atlas = batch.atlas
    words, rarity = atlas.label_words[concepts], atlas.rarity[atlas.label_words[concepts]]
    above = atlas.label_words[atlas.first_parent[concepts]]
    term = atlas.word_ids(batch.terms)
    text = atlas.word_ids([query.definition for query in batch.queries], most=24)

    def among(these: np.ndarray, those: np.ndarray) -> np.ndarray:
        return (these[..., None] == those[..., None, :]).any(axis=-1) & (these > 0)

    shared, total = among(words, term[:, None]) * rarity, rarity.sum(axis=2) + 1e-6
    own = rarity * ~among(words, above)  # What a name adds to its parent's.
    wanted = atlas.rarity[term][:, None]
    in_path = among(term[:, None], words) | among(term[:, None], above)
    return {
        "spelling: name covered": shared.sum(axis=2) / total,
        "spelling: name missed": (total - shared.sum(axis=2)) / 2,
        "spelling: own words missed": (own * (shared == 0)).sum(axis=2) / 2,
        "spelling: term covered": shared.sum(axis=2) / (wanted.sum(axis=2) + 1e-6),
        "spelling: term in path": (in_path * wanted).sum(axis=2) / (wanted.sum(axis=2) + 1e-6),
        "spelling: heads equal": (words[..., 0] == term[:, :1]) & (words[..., 0] > 0),
        "spelling: head covered": shared[..., 0] > 0,
        "spelling: name words": (words > 0).sum(axis=2) / 3,
        "definition: name covered": (among(words, text[:, None]) * rarity).sum(axis=2) / total,
    }


def _names(batch: Batch, table: str, wanted: list[cues.Cues], rarity: float = 0) -> Votes:
    found = cues.look_up(batch.atlas.tables[table], wanted, len(batch.atlas.rows), rarity)
    return masked(found, batch.hidden_names)
