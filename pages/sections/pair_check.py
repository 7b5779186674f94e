"""Explore: is A a kind of B? The taxonomy's answer comes first, and the model's is a guess beside it."""

from html import escape
from typing import NamedTuple

import streamlit as st

from kindof.core.api import lookup
from kindof.core.api.catalogue import Spec, Taxonomy, available
from kindof.core.api.classifying import ScoredPair, Scoring

from ..widgets import links
from ..widgets.choices import KEPT
from ..widgets.text import soft, strong, subheading
from .guesses import is_ready


class Question(NamedTuple):
    pair: tuple[str, str]
    is_answered: bool  # By the taxonomy.


def ask(taxonomy: Taxonomy, word: str) -> Question | None:
    """Take the two words, and give the taxonomy's answer."""
    subheading("Is A a kind of B?", "The model guesses with both words' own edges hidden.")
    left, right = st.columns(2)
    first = left.text_input("A", key="a", placeholder=word, max_chars=300, **KEPT).strip() or word
    second = right.text_input("B", "animal", key="b", max_chars=300, **KEPT).strip()
    if not second:
        return None
    if link := lookup.link_between(taxonomy, first, second):
        _known(taxonomy, first, second, link)
    else:
        lacking = [f"“{term}”" for term in (first, second) if not lookup.nouns_or_verbs(taxonomy, term)]
        soft(f"{taxonomy.name} lacks {' and '.join(lacking)}, so only the model can answer.")
    return Question((first, second), link is not None)


def guess(question: Question, spec: Spec) -> None:
    spec = available(spec)
    if is_ready(spec, "The model's guess", ask="Train the classifier"):
        _guess(Scoring([question.pair], spec).rows()[0], leads=not question.is_answered)


def _known(taxonomy: Taxonomy, first: str, second: str, link: lookup.Link) -> None:
    def trail(concepts: list[int]) -> str:
        return " → ".join(
            links.link(taxonomy.label(c), taxonomy.ids[c], taxonomy.definitions[c]) for c in concepts
        )

    def sense(term: str, concept: int) -> str:
        return (
            f'<div class="k-soft"><b>{escape(term)}</b>: {escape(taxonomy.definitions[concept][:140])}</div>'
        )

    one, other = link.paths
    strong(
        "Yes" if link.holds else "No",
        f"says {taxonomy.name}" + (", in these senses:" if link.holds else ", in any sense."),
    )
    if link.holds:
        drawn = f"<div>{trail(one)}</div>"
    elif one[-1] == other[-1]:
        drawn = f"<div>Lowest common hypernym: {trail(one[-1:])}</div>"
        drawn += "".join(f"<div>{trail(path)}</div>" for path in link.paths if len(path) > 1)
    else:
        drawn = "<div>They have no hypernym in common.</div>"
    senses = sense(first, one[0]) + sense(second, other[0]) if taxonomy.definitions[one[0]] else ""
    links.show(drawn + senses, "path between")


def _guess(row: ScoredPair, leads: bool) -> None:
    if row.score is None:
        return soft(row.note or "")
    verdict = "unsure" if row.unsure else "probably yes" if row.is_hypernym else "probably no"
    guess = f"The guess of {row.model}, at {row.score:.2f}"
    if leads:
        strong(verdict.capitalize(), f"{guess}.")
    else:
        soft(f"{guess}: {verdict}.")
