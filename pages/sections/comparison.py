"""Compare: runs on the same items."""

from itertools import combinations
from typing import Any

import numpy as np
import streamlit as st

from core.api.classifying import Scoring
from core.api.evaluating import Comparison
from core.api.preparing import ready_taxonomy
from core.datasets.lists import Query
from core.evaluation import breakdowns
from core.evaluation import metrics as scoring
from core.evaluation.outcomes import MISS, Outcome
from core.evaluation.reports import flat, headline
from core.runs.spec import Spec

from ..figures import scores as figures
from ..widgets import choices
from ..widgets.frame import sections
from ..widgets.tables import METRICS, downloads, plot, table
from ..widgets.text import guarded, notice, soft, strong
from . import guesses

Outcomes = dict[str, Outcome]


def show(specs: dict[str, Spec], comparison: Comparison, holdout: str) -> None:
    """`holdout` names the part of their data that the runs did not learn from."""
    outcomes = dict(zip(specs, comparison.outcomes, strict=True))
    first = comparison.outcomes[0]
    if not len(first.pairs):
        return notice("This split has no pair that every chosen space knows.", "warning")
    soft(
        f"All are scored on the same {len(first.pairs):,} pairs, {len(first.pairs) / first.offered:.0%} of the split."
    )
    views = {
        "Scores": lambda: _scores(outcomes, comparison),
        "Disagreements": lambda: _disagreements(outcomes),
        "Breakdown": lambda: _breakdown(outcomes),
        "One word": lambda: _one_word(
            {name: spec.but(holdout=holdout) for name, spec in specs.items()}, first
        ),
    }
    sections("part", views)


def _scores(outcomes: Outcomes, comparison: Comparison) -> None:
    names, reports = list(outcomes), comparison.reports
    classifying = "score" in outcomes[names[0]].columns
    metric = headline(reports[0]["metrics"])
    left, right = st.columns(2, gap="medium")
    with left:
        values, bounds = ([report[part][metric] for report in reports] for part in ("metrics", "intervals"))
        plot(figures.intervals(names, values, bounds, metric), "intervals")
    with right:
        curves = {name: scoring.curve(outcome) for name, outcome in outcomes.items()}
        x, y = ("recall", "precision") if classifying else ("k", "hit@k")
        points = {name: np.transpose(curve).tolist() for name, curve in curves.items()}
        plot(
            figures.lines(curves, x, y),
            "curves",
            lambda: [{"run": n, x: a, y: b} for n in points for a, b in points[n]],
        )

    def rows(every_interval: bool) -> list[dict[str, Any]]:
        return [
            {"run": name, **flat(report, every_interval)} for name, report in zip(names, reports, strict=True)
        ]

    table(rows(False), "scores", lambda: rows(True))
    if not classifying:
        soft(f"p@k: {METRICS['p@']} paper_p@k: {METRICS['paper_p@']}")
    if comparison.differences:
        strong(f"Paired differences in {metric}", "A difference is clear when its 95% interval leaves out 0.")
        differences = [
            {
                "run": other,
                "minus": one,
                "difference": round(gap.difference, 4),
                "95% low": round(gap.low, 4),
                "95% high": round(gap.high, 4),
            }
            | {"p": round(gap.p, 3), "clear": gap.low > 0 or gap.high < 0}
            for (one, other), gaps in zip(combinations(names, 2), comparison.differences, strict=True)
            for gap in [gaps[metric]]
        ]
        table(differences, "differences")
    if classifying:
        counts = {name: scoring.confusion(outcome) for name, outcome in outcomes.items()}
        for number, (name, column) in enumerate(zip(names, st.columns(max(len(names), 3)), strict=False)):
            with column:
                strong(name)
                plot(figures.confusion_matrix(counts[name]), f"confusion {number}")
        cells = ["true negatives", "false positives", "false negatives", "true positives"]
        downloads(
            "confusion",
            lambda: [
                {"run": n, **dict(zip(cells, c.ravel().tolist(), strict=True))} for n, c in counts.items()
            ],
            "counts",
        )


def _disagreements(outcomes: Outcomes) -> None:
    right = np.array([outcome.right for outcome in outcomes.values()])
    rows = np.flatnonzero(right.any(axis=0) & ~right.all(axis=0))
    pairs = next(iter(outcomes.values())).pairs
    classifying = all("score" in outcome.columns for outcome in outcomes.values())
    rule = "judges rightly" if classifying else "finds a true hypernym for, in its first ten answers,"
    soft(f"{len(rows):,} pairs that one run {rule} and another does not.")

    def record(row: int) -> dict[str, Any]:
        shown = {"hyponym": pairs.hyponyms[row], "hypernym": pairs.hypernyms[row]}
        shown |= {"label": float(pairs.labels[row])} if classifying else {}
        for name, outcome in outcomes.items():
            if classifying:
                shown[name] = f"{'✓' if outcome.right[row] else '✗'} {outcome.columns['score'][row]:.2f}"
            else:
                rank = int(outcome.columns["first_hit"][row])
                shown |= {
                    f"{name}: says": str(outcome.columns["answer"][row]),
                    f"{name}: first right": rank if rank < MISS else None,
                }
        return shown

    table(list(map(record, rows.tolist())), "disagreements")


def _breakdown(outcomes: Outcomes) -> None:
    traits = {"depth": "depth in WordNet", "frequency": "occurrences in SemCor", "senses": "number of senses"}
    trait = choices.choose("Group the pairs by the hyponym's", traits, "trait", width=300)
    first = next(iter(outcomes.values()))
    groups = breakdowns.groups(first.pairs, trait)
    metric = "accuracy" if "score" in first.columns else "mrr"
    series = {
        name: {group: round(scoring.metrics(outcome[rows])[metric], 4) for group, rows in groups.items()}
        for name, outcome in outcomes.items()
    }
    plot(figures.grouped_bars(series, traits[trait], metric), "breakdown")
    table(
        [
            {trait: group, "pairs": len(rows)} | {name: series[name][group] for name in series}
            for group, rows in groups.items()
        ],
        "breakdown",
    )


def _one_word(specs: dict[str, Spec], first: Outcome) -> None:
    left, right, _ = st.columns(3)
    classifying = "score" in first.columns
    word = left.text_input(
        "Word", key="probe", placeholder=first.pairs.hyponyms[0], max_chars=300, **choices.KEPT
    ).strip()
    word = word or first.pairs.hyponyms[0]
    if classifying:
        above = right.text_input(
            "is a kind of", key="above", placeholder=first.pairs.hypernyms[0], max_chars=300, **choices.KEPT
        )
    soft("Each run answers as it did in the comparison.")
    for (name, spec), column in zip(specs.items(), st.columns(len(specs)), strict=True):
        with column, guarded():
            strong(name)
            if not guesses.is_ready(spec, f"The answer of {name}"):
                continue
            if classifying:
                row = Scoring([(word, above.strip() or first.pairs.hypernyms[0])], spec).rows()[0]
                soft(row.get("note") or f"{'Yes' if row['is_hypernym'] else 'No'}: {row['score']:.2f}")
            else:
                guesses.answers(ready_taxonomy(spec.data), spec, Query(word), 8, brief=name)
