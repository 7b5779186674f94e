"""Compare: runs on the same items."""

import streamlit as st

from kindof.core.api.catalogue import Spec
from kindof.core.api.classifying import Scoring
from kindof.core.api.comparing import TRAITS, Comparison
from kindof.core.api.preparing import ready_taxonomy
from kindof.core.api.terms import Query

from ..widgets import choices
from ..widgets.frame import sections
from ..widgets.tables import METRICS, downloads, plot, table
from ..widgets.text import guarded, soft, strong
from . import guesses

PROTOCOLS = {
    "ranking": "This benchmark is scored by average precision on its test fold.",
    "threshold": "Accuracy is the mean of 1,000 draws, in each of which 2% of the pairs set the threshold.",
    "direction": "A pair is right if it is rightly called hypernym, hyponym or neither.",
}


def show(comparison: Comparison, specs: dict[str, Spec]) -> None:
    """`specs` are those of its runs that can answer for any word."""
    first = comparison[0]
    scope = f"All are scored on the same {first.n:,} pairs, {first.coverage:.0%} of the split."
    soft(f"{scope} {PROTOCOLS.get(first.protocol or '', '')}")
    views = {
        "Scores": lambda: _scores(comparison),
        "Disagreements": lambda: _disagreements(comparison),
        "Breakdown": lambda: _breakdown(comparison),
        "One word": lambda: _one_word(comparison, specs),
    }
    sections("part", views)


def _scores(comparison: Comparison) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        plot(comparison.figure(), "intervals")
    with right:
        plot(comparison.curves_figure(), "curves", comparison.curves)
    alike = ("task", "space", "split", "protocol", "trained_on")
    lines = [
        {name: value for name, value in report.line().items() if name not in alike} for report in comparison
    ]
    table(lines, "scores", comparison.lines)
    if not comparison.is_scored:
        soft(f"p@k: {METRICS['p@']} paper_p@k: {METRICS['paper_p@']}")
    if differences := comparison.differences():
        strong(
            f"Paired differences in {comparison.metric}",
            "A difference is significant when its 95% interval leaves out 0.",
        )
        table(differences, "differences")
    if comparison.is_scored:
        for number, (report, column) in enumerate(
            zip(comparison, st.columns(max(len(comparison), 3)), strict=False)
        ):
            with column:
                strong(report.model)
                plot(comparison.confusion_figure(report.model), f"confusion {number}")
        downloads("confusion", comparison.confusions, "counts")


def _disagreements(comparison: Comparison) -> None:
    rows = comparison.disagreements()
    rule = (
        "judges rightly" if comparison.is_scored else "finds a true hypernym for, in its first ten answers,"
    )
    soft(f"{len(rows):,} pairs that one run {rule} and another does not.")
    table(rows, "disagreements")


def _breakdown(comparison: Comparison) -> None:
    trait = choices.choose("Group the pairs by the hyponym's", TRAITS, "trait", width=300)
    plot(comparison.breakdown_figure(trait), "breakdown")
    table(comparison.breakdown(trait), "breakdown")


def _one_word(comparison: Comparison, specs: dict[str, Spec]) -> None:
    if not specs:
        return soft("A column of scores cannot answer for other words.")
    left, right, _ = st.columns(3)
    hyponym, hypernym = next(iter(comparison.pairs))
    word = (
        left.text_input("Word", key="probe", placeholder=hyponym, max_chars=300, **choices.KEPT).strip()
        or hyponym
    )
    if comparison.is_scored:
        above = right.text_input(
            "is a kind of", key="above", placeholder=hypernym, max_chars=300, **choices.KEPT
        )
    soft("Each run answers as it did in the comparison.")
    for (name, spec), column in zip(specs.items(), st.columns(len(specs)), strict=True):
        with column, guarded():
            strong(name)
            if not guesses.is_ready(spec, f"The answer of {name}"):
                continue
            if comparison.is_scored:
                [row] = Scoring([(word, above.strip() or hypernym)], spec).rows()
                soft(row.note or f"{'Yes' if row.is_hypernym else 'No'}: {row.score:.2f}")
            else:
                guesses.answers(ready_taxonomy(spec.data), spec, Query(word), 8, brief=name)
