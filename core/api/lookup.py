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
    """How some concepts stand to a word's senses: direct, ancestor, sibling or other."""
    above = taxonomy.ancestors(senses)
    if steps := [above[other] for other in others if other in above]:
        return "direct" if min(steps) == 1 else "ancestor"
    parents = {parent for other in others if other not in senses for parent in taxonomy.parents[other]}
    return "sibling" if any(above.get(parent) == 1 for parent in parents) else "other"
