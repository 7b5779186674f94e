"""What a taxonomy itself says about a word. No model is involved."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from ..files.errors import InputError
from ..files.limits import check_term
from ..files.words import close_spellings, key, unknown_note
from ..taxonomy import Taxonomy, wordnet
from ..taxonomy.forms import PARTS_OF_SPEECH
from ..taxonomy.wordnet import slurs
from .results import Line, Record

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class Sense(Record):
    id: str
    lemma: str  # The form that was found.
    lemmas: list[str]
    definition: str
    instance: bool
    paths: list[list[str]]  # Ids, from the sense up to the root.


class Chain(Record):
    term: str
    senses: list[Sense]
    note: str | None

    def __init__(self, taxonomy: Taxonomy, **fields: Any) -> None:
        super().__init__(fields)
        self._taxonomy = taxonomy

    def lines(self) -> list[Line]:
        names = {
            id: self._taxonomy.label(self._taxonomy.position[id])
            for sense in self.senses
            for path in sense.paths
            for id in path
        }
        return [
            {"sense": sense.id, "chain": " → ".join(names[id] for id in path), "definition": sense.definition}
            for sense in self.senses
            for path in sense.paths
        ]

    def figure(self, sense: int | str = 0) -> "Figure":
        """A sense, by its place in `senses` or its id, with all that it is a kind of."""
        from ..figures.chain import lay_out_chain
        from ..figures.chain_plot import chain_plot

        ids = [one.id for one in self.senses]
        if sense not in (*ids, *range(len(ids))):
            raise InputError(self.note or f"“{self.term}” has no sense {sense}, only {', '.join(ids)}.")
        concept = self._taxonomy.position[ids[sense] if isinstance(sense, int) else sense]
        return chain_plot(lay_out_chain(self._taxonomy, concept, self.term, predicted=False))


def chain(word: str, taxonomy: Taxonomy | None = None) -> Chain:
    """The word's noun and verb senses, each with every path to its root. Inflected forms are found.

    >>> chain("geese").senses[0].paths[0][:2]
    ['goose.n.01', 'anseriform_bird.n.01']
    """
    if not isinstance(word, str) or not word.strip():
        raise InputError(
            "The word is empty." if isinstance(word, str) else f"The word must be text, not {word!r}."
        )
    check_term(word)
    taxonomy = taxonomy or wordnet()
    readings = taxonomy.readings(word)
    senses = {concept: lemma for concept, lemma in readings.items() if taxonomy.pos[concept] in "nv"}
    found = Chain(taxonomy, term=word, senses=[_sense(taxonomy, *sense) for sense in senses.items()])
    if not readings:
        found["note"] = unknown_note(word, taxonomy.name, spelled_alike(taxonomy, word))
    elif not senses:
        found["note"] = f"“{word}” is only an adjective or an adverb, and those have no hypernyms."
    elif cycle := taxonomy.cycle_note([*senses, *taxonomy.ancestors(senses)]):
        found["note"] = cycle
    return found


def _sense(taxonomy: Taxonomy, concept: int, lemma: str) -> Sense:
    return Sense(
        id=taxonomy.ids[concept],
        lemma=lemma,
        lemmas=list(taxonomy.names[concept]),
        definition=taxonomy.definitions[concept],
        instance=concept in taxonomy.instances,
        paths=[[taxonomy.ids[step] for step in path] for path in taxonomy.paths(concept)],
    )


def spelled_alike(taxonomy: Taxonomy, word: str) -> list[str]:
    return close_spellings(word, taxonomy.senses.keys())


def is_slur(term: str) -> bool:
    """Whether WordNet marks every sense of the term so."""
    senses = wordnet().find(term)
    return bool(senses) and all(wordnet().ids[sense] in slurs() for sense in senses)


def other_forms(taxonomy: Taxonomy, word: str) -> list[str]:
    """The lemmas that the word is an inflected form of."""
    return [lemma for lemma in dict.fromkeys(taxonomy.readings(word).values()) if lemma != key(word)]


def part_of_speech(taxonomy: Taxonomy, concept: int) -> str:
    return PARTS_OF_SPEECH[taxonomy.pos[concept]]


def chain_svg(
    taxonomy: Taxonomy, concept: int, word: str, predicted: bool, target: Callable[[str, str], str]
) -> str:
    """What `Chain.figure` draws, as SVG in which each name is a link. `target` gives a link's attributes."""
    from ..figures.chain import as_svg, lay_out_chain

    return as_svg(lay_out_chain(taxonomy, concept, word, predicted), target)


def lacks_noun(taxonomy: Taxonomy, word: str, context: str = "") -> bool:
    """Whether a word may be meant as a noun that the taxonomy lacks. *To whisper*, *sung* and *I podcast* are verbs."""
    parts = {taxonomy.pos[sense] for sense in taxonomy.find(word)}
    verbs = {lemma for sense, lemma in taxonomy.readings(word).items() if taxonomy.pos[sense] == "v"}
    inflected_verb = verbs and key(word) not in verbs and not word.lower().endswith("s")
    used_as_verb = re.search(rf"\b(to|i|we|you|they) {re.escape(word)}\b|^to ", context, re.IGNORECASE)
    return "n" not in parts and not inflected_verb and not ("v" in parts and used_as_verb)


class Link(NamedTuple):
    holds: bool  # Whether the first word is a kind of the second, in any of their senses.
    paths: tuple[list[int], list[int]]  # From each word's sense up to where the two meet, if they do.


def nouns_or_verbs(taxonomy: Taxonomy, term: str) -> list[int]:
    return [sense for sense in taxonomy.find(term) if taxonomy.pos[sense] in "nv"]


def link_between(taxonomy: Taxonomy, first: str, second: str) -> Link | None:
    """How the taxonomy relates two words, in the most usual senses that it can. None if it lacks one of them."""
    ones, others = nouns_or_verbs(taxonomy, first), nouns_or_verbs(taxonomy, second)
    if not ones or not others:
        return None

    def link(one: int, other: int) -> tuple[tuple[bool, bool, float], Link]:
        top = taxonomy.lowest_common([one], [other])
        paths = (
            ([one], [other]) if top is None else (_way_up(taxonomy, one, top), _way_up(taxonomy, other, top))
        )
        holds = top == other != one
        rarity = 3 * (ones.index(one) + others.index(other))
        if one in taxonomy.instances and first.islower():
            rarity += 20
        is_verb = "v" in (taxonomy.pos[one], taxonomy.pos[other])
        depth = -100 if top is None else len(taxonomy.path(top))
        return (not holds, is_verb, rarity + (len(paths[0]) if holds else -2 * depth)), Link(holds, paths)

    return min((link(one, other) for one in ones for other in others), key=lambda scored: scored[0])[1]


def _way_up(taxonomy: Taxonomy, concept: int, top: int) -> list[int]:
    return min(
        (path[: path.index(top) + 1] for path in taxonomy.paths(concept) if top in path),
        key=len,
        default=[concept, top],
    )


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
