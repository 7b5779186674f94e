"""Explore: what the models and the space say of a word."""

from collections.abc import Mapping
from typing import TypeVar

import streamlit as st

from kindof.core.api import lookup
from kindof.core.api.catalogue import (
    DEFAULT_SPACE,
    Spec,
    Taxonomy,
    language_model_is_wanted,
)
from kindof.core.api.files import as_path
from kindof.core.api.predicting import Hypernym, Prediction, predictions
from kindof.core.api.preparing import DEFAULT_RUNS, ready_language_model, ready_model, ready_space
from kindof.core.api.similarity import Neighbour, analogy, neighbours
from kindof.core.api.terms import Query
from kindof.core.api.word_map import word_map

from ..widgets import links
from ..widgets.choices import KEPT
from ..widgets.tables import plot
from ..widgets.text import notice, soft, subheading
from ..widgets.waiting import ready

Answer = TypeVar("Answer", Hypernym, Neighbour)
MARKS = (
    "Marks compare each answer with the taxonomy: **direct** is a true parent, **ancestor** is higher up, "
    "and a **sibling** shares a parent."
)


def is_ready(spec: Spec, title: str, ask: str = "") -> bool:
    default = spec in DEFAULT_RUNS
    return bool(ready(title, ready_model, "" if default else ask, default, spec=spec.as_dict()))


def await_language_model(wanted: Spec, shown: Spec) -> None:
    """Say which model has answered in the wanted one's place, and get the language model meanwhile."""
    if not language_model_is_wanted():
        return soft(f"These are the answers of {shown.model}, because the language model is switched off.")
    soft(f"These are the answers of {shown.model}, until the language model is ready.")
    ready(f"The answers of {wanted.model}", ready_language_model, default=True)


def answers(taxonomy: Taxonomy, spec: Spec, query: Query, k: int, brief: str = "") -> Prediction:
    """List a model's predictions, marked against the taxonomy. A `brief` list is known by that name."""
    row, senses = predictions(spec, [query], k)[0], taxonomy.find(query.term)
    if row.gloss and brief:
        soft(f"Model-written definition: {row.gloss}")
    elif row.gloss and (corrected := _corrected(query.term, row.gloss)):
        row = predictions(spec, [Query(query.term, corrected)], k)[0]
    if row.unsure and not brief:
        advice = "" if query.definition else "A definition would help."
        if row.gloss:
            advice = "Check the definition."
        notice(f"The model is unsure. {advice}", "warning")

    def item(answer: Hypernym) -> str:
        concepts = [taxonomy.position[answer.id]] if answer.id else taxonomy.find(answer.term)
        mark = lookup.relation(taxonomy, senses, concepts) if senses else ""
        link = links.link(answer.term, answer.id or "", answer.definition or as_path(answer.path or []))
        return links.line(link, mark, answer.score, "" if brief else answer.evidence_in_words())

    links.show_list(map(item, _presentable(row.hypernyms)), f"answers {brief}")
    seen = "It saw this term in training" if row.seen_in_training else "It did not see this term in training"
    if senses and not brief:
        seen += "; the term's own edges are hidden from its look-ups"
    soft(row.note or f"{seen}.")
    return row


def _presentable(answers: list[Answer]) -> list[Answer]:
    return [answer for answer in answers if not lookup.is_slur(answer.term)]


def _corrected(term: str, gloss: str) -> str:
    """Show a model-written definition. Gives the user's correction of it, if there is one."""
    slot = f"gloss of {term}"
    typed = st.session_state.get(slot, gloss).strip()
    corrected = "" if typed == gloss else typed
    st.text_input(
        "Your definition" if corrected else "Model-written definition, which you can correct",
        gloss,
        key=slot,
        max_chars=5000,
        placeholder=gloss,
        help="The answers rest on this. The language model invents a definition for a word that it does not know.",
    )
    return corrected


def geometry(chain: list[str], predicted: Mapping[Spec, Prediction]) -> None:
    if picture := word_map(chain, predicted):
        plot(picture.figure, "word map", lambda: picture.lines)
    else:
        soft("The space has no vector for this word.")


def nearest(taxonomy: Taxonomy, word: str, space: str, k: int = 8) -> list[Neighbour]:
    """List the word's neighbours, each marked by its relation to the word in the taxonomy."""
    if not ready("Neighbours", ready_space, default=space == DEFAULT_SPACE, space=space):
        return []
    row, senses = neighbours([word], k, space, exact=False)[0], taxonomy.find(word)

    def item(near: Neighbour) -> str:
        mark = lookup.relation(taxonomy, senses, taxonomy.find(near.term)) if senses else ""
        return links.line(links.link(near.term), mark, near.score)

    links.show_list(map(item, _presentable(row.neighbours)), f"neighbours {space}")
    if row.note:
        soft(row.note)
    return row.neighbours


def analogies(word: str, space: str) -> None:
    subheading(
        "Analogy",
        "The words nearest to b − a + c. The offset model does the same with the mean of all b − a.",
    )
    boxes = {"a": "puppy", "is to b": "dog", "as c is to ?": "kitten"}
    a, b, c = (
        column.text_input(
            label, default, key=f"analogy{at}", placeholder=word if at == 2 else "", max_chars=300, **KEPT
        ).strip()
        for at, (column, (label, default)) in enumerate(zip(st.columns(3), boxes.items(), strict=True))
    )
    if a and b and ready("The analogy", ready_space, default=space == DEFAULT_SPACE, space=space):
        found = analogy(a, b, c or word, 5, space, exact=False)
        links.show_list(
            (links.line(links.link(near.term), score=near.score) for near in _presentable(found.answers)),
            "analogy",
        )
        if found.note:
            soft(found.note)
