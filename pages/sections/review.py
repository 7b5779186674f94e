"""Grow: deciding on one term at a time, beside the branch that it would join."""

import time
from typing import Any, NamedTuple

import streamlit as st

from kindof.core.api.files import TERM_CHARACTERS, as_path
from kindof.core.api.placing import ready_index
from kindof.core.api.reviewing import Changes, Choice, Review

from ..widgets.text import guarded, notice, soft, strong
from ..widgets.tree import show_tree
from ..widgets.waiting import ready

SHOWN = 5
# A click that comes sooner after the last decision, or after the term was drawn, was meant for the term before.
AFTER_DECISION, AFTER_DRAWING = 0.8, 0.35  # seconds
VERBS = {"new": "Add it here", "same": "Another name"}


class Option(NamedTuple):
    score: float
    verdict: str
    concept: dict[str, Any]


def decide(review: Review, changes: Changes) -> None:
    """Record decisions so that they can be undone."""
    with guarded():
        history(review).append(review.decide(changes))
        st.session_state.update(reconsidered=None, picked=None, decided_at=time.monotonic())


def history(review: Review) -> list[Changes]:
    return st.session_state.setdefault(f"undo {review.item.reference}", [])


def undo_button(review: Review) -> None:
    def undo() -> None:
        with guarded():
            changes = history(review).pop()
            review.decide(changes)
            row = next(iter(changes)) if len(changes) == 1 else None
            st.session_state.update(reconsidered=(review.item.reference, row), picked=None)

    st.button("Undo", icon=":material/undo:", on_click=undo, disabled=not history(review), shortcut="U")


def one_by_one(review: Review) -> None:
    reference, row = st.session_state.get("reconsidered") or ("", None)
    if reference != review.item.reference or row is None:
        later = st.session_state.setdefault(f"later {review.item.reference}", [])
        row = min(review.open_rows(), key=lambda row: later.count(row), default=None)
    card, tree = st.columns([6, 5], gap="medium")
    focus: dict[str, Any] = {}
    with card, guarded():
        if row is None:
            notice("Every term is decided. The grown taxonomy is under Download.")
            undo_button(review)
        else:
            focus = _card(review, row)
    with tree:
        other_names: dict[int, list[str]] = {}
        for at, choice in review.decisions.items():
            if choice.verdict == "same":
                other_names.setdefault(review.taxonomy.position[choice.target], []).append(review.name(at))
        show_tree(review.taxonomy, len(review.taxonomy) - len(review.tree.taxonomy), other_names, **focus)


def _card(review: Review, row: int) -> dict[str, Any]:
    """Returns where the tree should open."""
    key, taxonomy = f"{review.item.reference} {row}", review.taxonomy
    if not ready("The suggestions", ready_index, **review.settings):
        return {}
    about = "Change it here to add the term under another name."
    name = st.text_input(
        "Term", review.name(row), TERM_CHARACTERS, key=f"name {key}", help=about
    ).strip() or review.name(row)
    found = review.suggestion(row, name)
    if st.session_state.get("drawn", ("",))[0] != key:
        st.session_state["drawn"] = key, time.monotonic()
    _remarks(review, row, found)
    is_outside = found["verdict"] == "outside"

    def choose(verdict: str, target: str = "") -> None:
        now, (drawn, drawn_at) = time.monotonic(), st.session_state["drawn"]
        if drawn == key and now > max(
            st.session_state.get("decided_at", 0) + AFTER_DECISION, drawn_at + AFTER_DRAWING
        ):
            typed = st.session_state[f"name {key}"].strip() or name
            decide(review, {row: Choice(verdict, target, "" if typed == review.rows[row]["term"] else typed)})

    options = [Option(one["score"], "new", one) for one in found["parents"]]
    options += [Option(one["score"], "same", one) for one in found["matches"] if one["score"] >= 0.02]
    options = sorted(options, key=lambda option: -option.score)[:SHOWN]
    options = options[:2] + [option for option in options[2:] if option.score >= 0.005]
    with st.container(gap=None):
        for number, (score, verdict, concept) in enumerate(options, 1):
            with st.container(horizontal=True, vertical_alignment="center", key=f"option-{number}"):
                st.button(
                    VERBS[verdict],
                    f"option {key} {number}",
                    type="primary" if number == 1 and not is_outside else "secondary",
                    on_click=choose,
                    args=[verdict, concept["id"]],
                    shortcut=str(number),
                    width=150,
                )
                strong(concept["term"], _within(concept["path"]))
                st.text(f"{score:.0%}", width=40)
    picked = st.session_state.get("picked")
    picked = picked[1] if picked and picked[0] == key and picked[1] < len(taxonomy) else None
    if picked is None:
        soft("Or click any concept in the tree.")
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            for verdict, shortcut in {"new": "A", "same": "S"}.items():
                arguments = [verdict, taxonomy.ids[picked]]
                st.button(
                    VERBS[verdict], key=f"{verdict} {key}", shortcut=shortcut, on_click=choose, args=arguments
                )
            strong(taxonomy.label(picked), _within(taxonomy.path(picked)))
    with st.container(horizontal=True):
        st.button(
            "Leave it out",
            key=f"leave {key}",
            type="primary" if is_outside else "secondary",
            shortcut="X",
            on_click=choose,
            args=["outside"],
        )
        st.button("Later", key=f"later {key}", shortcut="L", on_click=_put_off, args=[review, row])
        undo_button(review)

    def pick(concept: int) -> None:
        st.session_state["picked"] = key, concept

    shown = {"term": name, "on_pick": pick}
    if picked is not None:
        return shown | {"focus": picked, "verdict": "new"}
    if not options:
        return shown
    verdict = "" if is_outside else options[0].verdict
    return shown | {"focus": taxonomy.position[options[0].concept["id"]], "verdict": verdict}


def _within(path: list[str]) -> str:
    return f"in {as_path(path[-3:-1])}" if len(path) > 1 else ""


def _put_off(review: Review, row: int) -> None:
    st.session_state.setdefault(f"later {review.item.reference}", []).append(row)
    st.session_state["reconsidered"] = None


def _remarks(review: Review, row: int, found: dict[str, Any]) -> None:
    source = found.get("source")
    if about := found.get("definition") or (source and as_path(source["path"])):
        soft(about)
    if row in review.decisions:
        notice(f"Decided: {in_words(review, review.decisions[row])}.")
    elif row in review.stored:
        [decision] = review.as_decisions({row: review.stored[row]})
        notice(f"You chose “{decision.target}” for it, which is no longer in the tree.", "warning")
    if found["verdict"] == "outside":
        notice(
            found.get("note") or f"It probably belongs outside this taxonomy ({found['score']:.0%}).",
            "warning",
        )
    if obstacle := review.tree.obstacle(found["term"]):
        notice(f"Rename it, or the file will not get it: {obstacle}.", "warning")


def in_words(review: Review, choice: Choice) -> str:
    """With the target's own name first, so that a narrow column does not cut it off."""
    if choice.verdict == "outside":
        return "leave it out"
    *above, name = review.taxonomy.path(review.taxonomy.position[choice.target])
    where = f" (in {above[-1]})" if above else ""
    return f"{'add under' if choice.verdict == 'new' else 'another name for'} {name}{where}"
