"""What a taxonomy itself says about a word. No model is involved."""

from typing import Any

from ..files.errors import InputError
from ..files.limits import check_term
from ..files.words import close_spellings, unknown_note
from ..taxonomy import Taxonomy, wordnet


def chain(word: str, taxonomy: Taxonomy | None = None) -> dict[str, Any]:
    """The word's noun and verb senses, each with every path to its root. Inflected forms are found."""
    check_term(word)
    if not word.strip():
        raise InputError("The word is empty.")
    taxonomy = taxonomy or wordnet()
    readings = taxonomy.readings(word)
    senses = {concept: lemma for concept, lemma in readings.items() if taxonomy.pos[concept] in "nv"}
    found: dict[str, Any] = {"term": word, "senses": [_sense(taxonomy, *sense) for sense in senses.items()]}
    if not readings:
        found["note"] = unknown_note(word, taxonomy.name, close_spellings(word, taxonomy.senses.keys()))
    elif not senses:
        found["note"] = f"“{word}” is only an adjective or an adverb, and those have no hypernyms."
    elif cycle := taxonomy.cycle_note([*senses, *taxonomy.ancestors(senses)]):
        found["note"] = cycle
    return found


def _sense(taxonomy: Taxonomy, concept: int, lemma: str) -> dict[str, Any]:
    return {
        "id": taxonomy.ids[concept],
        "lemma": lemma,
        "lemmas": list(taxonomy.names[concept]),
        "definition": taxonomy.definitions[concept],
        "instance": concept in taxonomy.instances,
        "paths": [[taxonomy.ids[step] for step in path] for path in taxonomy.paths(concept)],
    }


def relation(taxonomy: Taxonomy, senses: list[int], others: list[int]) -> str:
    """How some concepts stand to a word's senses: direct (hypernym), ancestor, sibling and so on, or other."""
    above, mine = taxonomy.ancestors(senses), set(senses)
    steps = min((above[other] for other in others if other in above), default=0)
    parents = {parent for other in others for parent in taxonomy.parents[other]}
    holds = {
        "direct": steps == 1,
        "synonym": not mine.isdisjoint(others),
        "ancestor": steps > 1,
        "antonym": any(other in taxonomy.related(sense, "antonyms") for sense in senses for other in others),
        "hyponym": not mine.isdisjoint(taxonomy.ancestors(others)),
        "sibling": any(above.get(parent) == 1 for parent in parents),
    }
    return next((name for name, true in holds.items() if true), "other")


def relatives(taxonomy: Taxonomy, concept: int) -> dict[str, list[int]]:
    """The concepts that one is linked to, under each relation that has any."""
    below = taxonomy.children[concept]
    sisters = (
        other
        for parent in taxonomy.parents[concept]
        for other in taxonomy.children[parent]
        if other != concept
    )
    found = {
        "hypernyms": taxonomy.parents[concept],
        "hyponyms": [child for child in below if child not in taxonomy.instances],
        "instances": [child for child in below if child in taxonomy.instances],
        "sister terms": list(dict.fromkeys(sisters)),
        **{name: taxonomy.related(concept, name) for name in taxonomy.lexicon() if name != "examples"},
    }
    return {name: concepts for name, concepts in found.items() if concepts}
