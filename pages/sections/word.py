"""Explore: what the taxonomy itself says of a word."""

from html import escape

from kindof.core.api import lookup
from kindof.core.api.catalogue import Taxonomy
from kindof.core.api.senses import likeliest_first

from ..widgets import links
from ..widgets.text import soft, subheading
from ..widgets.view import current

MOST_RELATIVES = 60


def senses(taxonomy: Taxonomy, word: str, context: str) -> int | None:
    """List the word's senses, ranked for the context if there is one, and return the chosen one."""
    readings = taxonomy.readings(word)
    subheading(
        f"{len(readings)} senses" if len(readings) > 1 else "Senses",
        "Click a sense to see its chain. Give a sentence, and they are ranked for it.",
    )
    if not readings:
        close = ", ".join(map(links.link, lookup.spelled_alike(taxonomy, word)))
        links.show(
            escape(f"“{word}” is not in {taxonomy.name}.")
            + (f"<br>Close spellings: {close}" if close else ""),
            "senses",
        )
        return None
    if lemmas := lookup.other_forms(taxonomy, word):
        soft(f"“{word}” is a form of “{'” and “'.join(lemmas)}”.")
    shares = likeliest_first(taxonomy, word, context)
    order = list(shares)
    # A noun that the taxonomy lacks, such as podcast, gets a predicted chain unless a sense is clicked.
    is_new_noun = lookup.lacks_noun(taxonomy, word, context)
    clicked = (sense for sense in order if taxonomy.ids[sense] == current()["sense"])
    chosen = next(clicked, None if is_new_noun else order[0])
    if is_new_noun:
        soft(f"{taxonomy.name} has no noun “{word}”, only these. Click one to see its chain.")
        shares = {}
    links.show_list(
        (_sense(taxonomy, word, sense, sense == chosen, shares.get(sense)) for sense in order[:100]), "senses"
    )
    return chosen


def _sense(taxonomy: Taxonomy, word: str, sense: int, chosen: bool, share: float | None) -> str:
    names = ", ".join(links.link(name, taxonomy.ids[sense]) for name in taxonomy.names[sense][:6])
    above = ", ".join(links.link(taxonomy.label(up), taxonomy.ids[up]) for up in taxonomy.parents[sense])
    examples = "".join(f" “{example}”" for example in taxonomy.examples(sense)[: 3 if chosen else 0])
    item = links.line(
        f"<span><b>{names}</b>{f' → {above}' if above else ''}</span>",
        lookup.part_of_speech(taxonomy, sense) if taxonomy.pos[sense] != "n" else "",
        share,
        taxonomy.definitions[sense] + examples,
    )
    classes = "k-sense chosen" if chosen else "k-sense"
    return item.replace("<li>", f'<li class="{classes}" {links.target(word, taxonomy.ids[sense])}>', 1)


def chain(
    taxonomy: Taxonomy, word: str, sense: int | None, guess: int | None, unsure: bool = False
) -> list[str]:
    """Draw the sense's chain or, for a new word, its predicted parent's. Returns the words of one path upwards."""
    if sense is None and guess is None:
        subheading("Chain")
        soft("A new word's chain follows from its predicted hypernym.")
        return [word]
    if sense is None and guess is not None and unsure:
        subheading("Chain")
        about = links.link(taxonomy.label(guess), taxonomy.ids[guess], taxonomy.definitions[guess])
        links.show(f"Perhaps a kind of {about}, but the model is too unsure to draw a chain.", "chain")
        return [word]
    concept, new = (sense, False) if sense is not None else (guess or 0, True)
    subheading(
        "Predicted chain" if new else "Chain",
        "Each word is a kind of the one above it. Dotted: an instance of it.",
    )
    links.show(lookup.chain_svg(taxonomy, concept, word, new, links.target), "chain")
    if new:
        soft(f"The dashed step is a prediction. The rest is from {taxonomy.name}.")
    elif taxonomy.pos[concept] not in "nv":
        soft("Adjectives and adverbs have no hypernyms.")
    if cycle := taxonomy.cycle_note([concept, *taxonomy.ancestors([concept])]):
        soft(cycle)
    return [word, *reversed(taxonomy.path(concept)[: None if new else -1])]


def relatives(taxonomy: Taxonomy, sense: int) -> None:
    def listed(concepts: list[int]) -> str:
        shown = (
            links.link(taxonomy.label(c), taxonomy.ids[c], taxonomy.definitions[c])
            for c in concepts[:MOST_RELATIVES]
        )
        return ", ".join(shown) + (
            f" and {len(concepts) - MOST_RELATIVES} more" if len(concepts) > MOST_RELATIVES else ""
        )

    subheading(
        "Relations of this sense",
        "Hyponyms are kinds of it. Its parts and members are meronyms; what it is part or member of, holonyms.",
    )
    found = lookup.relatives(taxonomy, sense)
    links.show_list(
        (f"<li><b>{name}</b>: {listed(concepts)}</li>" for name, concepts in found.items()), "relatives"
    )
