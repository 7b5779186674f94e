"""Explore: what the models and the space say of a word."""

from typing import Any

import numpy as np
import streamlit as st

from core.api import lookup
from core.api.predicting import evidence_in_words, predictions
from core.api.preparing import DEFAULT_RUNS, ready_language_model, ready_model, ready_space
from core.api.similarity import analogy, neighbours
from core.api.terms import Spellings
from core.datasets.lists import Query
from core.evaluation.geometry import project
from core.models import MODELS, language
from core.runs.spec import Spec
from core.runs.training import train
from core.spaces import DEFAULT_SPACE, open_space
from core.taxonomy import Taxonomy

from ..figures.geometry import word_map
from ..widgets import links
from ..widgets.choices import KEPT
from ..widgets.tables import plot
from ..widgets.text import notice, soft, subheading
from ..widgets.waiting import ready

Row = dict[str, Any]
MARKS = (
    "Marks compare each answer with the taxonomy: **direct** is a true parent, **ancestor** is higher up, "
    "and a **sibling** shares a parent."
)


def is_ready(spec: Spec, title: str, ask: str = "") -> bool:
    default = spec in DEFAULT_RUNS
    return bool(ready(title, ready_model, "" if default else ask, default, spec=spec.as_dict()))


def await_language_model(wanted: Spec, shown: Spec) -> None:
    """Say which model has answered in the wanted one's place, and get the language model meanwhile."""
    if not language.is_wanted():
        return soft(f"These are the answers of {shown.model}, because the language model is switched off.")
    soft(f"These are the answers of {shown.model}, until the language model is ready.")
    ready(f"The answers of {wanted.model}", ready_language_model, default=True)


def answers(taxonomy: Taxonomy, spec: Spec, query: Query, k: int, brief: str = "") -> Row:
    """List a model's predictions, marked against the taxonomy. A `brief` list is known by that name."""
    row, senses = predictions(spec, [query], k)[0], taxonomy.find(query.term)
    if "gloss" in row and brief:
        soft(f"Model-written definition: {row['gloss']}")
    elif "gloss" in row and (corrected := _corrected(query.term, row["gloss"])):
        row = predictions(spec, [Query(query.term, corrected)], k)[0]
    if row.get("unsure") and not brief:
        advice = "" if query.definition else "A definition would help."
        if "gloss" in row:
            advice = "Check the definition."
        notice(f"The model is unsure. {advice}", "warning")

    def item(answer: Row) -> str:
        concepts = [taxonomy.position[answer["id"]]] if "id" in answer else taxonomy.find(answer["term"])
        mark = lookup.relation(taxonomy, senses, concepts) if senses else ""
        about = answer.get("definition") or " > ".join(answer.get("path", []))
        link = links.link(answer["term"], answer.get("id", ""), about)
        return links.line(link, mark, answer["score"], "" if brief else evidence_in_words(answer))

    links.show_list(map(item, row["hypernyms"]), f"answers {brief}")
    seen = (
        "It saw this term in training" if row["seen_in_training"] else "It did not see this term in training"
    )
    hidden = "; the term's own edges are hidden from its look-ups" * bool(senses and not brief)
    soft(row.get("note") or f"{seen}{hidden}.")
    return row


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


def geometry(chain: list[str], specs: dict[str, Spec], rows: dict[str, Row]) -> None:
    """Plot the word, its chain, and the point that each model predicts."""
    space = open_space(next(iter(specs.values())).space)
    word = Spellings(space, chain[:1])[chain[0]]
    if not space.knows([word])[0]:
        return soft("The space has no vector for this word.")
    chain = [word, *(above for above in chain[1:] if space.knows([above])[0])]

    def point(name: str) -> np.ndarray:
        if hasattr(MODELS["predictor"][name], "points"):
            return train(specs[name]).model.points([word])[0]
        weights = np.array([answer["score"] for answer in rows[name]["hypernyms"]]) ** 2 + 1e-9
        return (
            weights
            @ space.embed([answer["term"] for answer in rows[name]["hypernyms"]])
            / max(weights.sum(), 1e-9)
        )

    projection = project(np.vstack([space.embed(chain), *map(point, specs)]))
    names = [*chain, *(f"predicted by {name}" for name in specs)]
    records = [
        {"point": name, "PC1": x, "PC2": y}
        for name, (x, y, _) in zip(names, projection.coordinates.tolist(), strict=True)
    ]
    plot(word_map(projection, chain, list(specs)), "word map", lambda: records)


def nearest(taxonomy: Taxonomy, word: str, space: str, k: int = 8) -> list[Row]:
    """List the word's neighbours, each marked by its relation to the word in the taxonomy."""
    if not ready("Neighbours", ready_space, default=space == DEFAULT_SPACE, space=space):
        return []
    row, senses = neighbours(word, k, space, exact=False)[0], taxonomy.find(word)

    def item(near: Row) -> str:
        mark = lookup.relation(taxonomy, senses, taxonomy.find(near["term"])) if senses else ""
        return links.line(links.link(near["term"]), mark, near["score"])

    links.show_list(map(item, row["neighbours"]), f"neighbours {space}")
    if "note" in row:
        soft(row["note"])
    return row["neighbours"]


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
            (links.line(links.link(near["term"]), score=near["score"]) for near in found["answers"]),
            "analogy",
        )
        if "note" in found:
            soft(found["note"])
