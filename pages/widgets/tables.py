"""Tables and plots, each with a download."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from kindof.core.api.files import export

from .text import soft

Records = Sequence[dict[str, Any]]
MOST_ROWS = 2_000  # On screen. A download has them all.
METRICS = {
    "accuracy": "The share of pairs judged rightly.",
    "f1": "The harmonic mean of precision and recall on the true pairs.",
    "average_precision": "The area under the precision-recall curve.",
    "spearman": "Rank correlation with the graded labels.",
    "mrr": "Mean reciprocal rank: 1 if a true hypernym comes first, 1/2 if second, and so on to the 15th answer.",
    "hit@": "The share of terms with any true hypernym among the first k answers.",
    "p@": "The share of pairs whose hypernym is among the k words that the model returns: what a user gets.",
    "paper_p@": "The paper's measure: the predicted point lies within the true hypernym's k nearest neighbours. "
    "It rewards points near the centre of the space, so it can be high while the answers are poor.",
    "coverage": "The share of the items whose words the space knows. Only those are scored.",
    "swapped": "Control: true pairs against the same with their hypernyms swapped around. Chance is 0.5.",
    "hypernym-only": "Control: a model that never sees the first word.",
    "in training": "Test pairs that were among the model's training pairs, or follow from them.",
    "in WordNet": "Test pairs that follow from WordNet, which a pretrained model may have read.",
    "others": "The test pairs that are in neither the training data nor WordNet.",
    "constant": "Control: the same answers for every word.",
}


def about_metric(name: str) -> str | None:
    return next((text for start, text in METRICS.items() if name.startswith(start)), None)


def table(
    records: Records, name: str, everything: Callable[[], Records] | None = None, **options: Any
) -> None:
    """Show records; `everything` gives the download, if that is more than they are."""
    frame = pd.DataFrame(records[:MOST_ROWS])
    columns: dict[Any, Any] = {
        column: st.column_config.Column(help=about_metric(column)) for column in frame.columns
    }
    st.dataframe(frame, hide_index=True, column_config=columns, placeholder="", **options)
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads(name, everything or (lambda: records))
        if len(records) > MOST_ROWS:
            soft(f"The first {MOST_ROWS:,} rows are shown.")


def downloads(name: str, records: Callable[[], Records], label: str = "") -> None:
    for suffix in (".csv",) if label else (".csv", ".xlsx"):
        st.download_button(
            label or suffix[1:],
            lambda form=export.FORMS[suffix]: export.records_to_bytes(form, records()),  # type: ignore[misc]
            name + suffix,
            key=f"download {name}{suffix}",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )


def plot(figure: go.Figure, name: str, records: Callable[[], Records] | None = None) -> None:
    """The camera beside a plot downloads it as a picture."""
    tools = {
        "displayModeBar": True,
        "modeBarButtons": [
            ["toImage", "resetViews" if "scene" in figure.layout.to_plotly_json() else "resetScale2d"]
        ],
    }
    options = {
        "displaylogo": False,
        "plotGlPixelRatio": 1,
        "toImageButtonOptions": {"filename": name, "scale": 3},
    }
    st.plotly_chart(figure, key=f"plot {name}", config=tools | options)
    if records:
        downloads(name, records, "coordinates")
