"""Plots of learning and of results."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from .style import DASHES, GREY, SYMBOLS, colour, figure, literal


def lines(
    series: Mapping[str, tuple[Any, Any]], x: str, y: str, height: int = 260, markers: bool = False
) -> go.Figure:
    traces = [
        go.Scatter(
            x=xs,
            y=ys,
            name=literal(name),
            mode="lines+markers" if markers else "lines",
            line={"color": colour(at), "dash": DASHES[at % len(DASHES)]},
            marker={"size": 4},
        )
        for at, (name, (xs, ys)) in enumerate(series.items())
    ]
    return figure(traces, height, showlegend=True, xaxis={"title": {"text": x}}, yaxis={"title": {"text": y}})


def learning_curves(epochs: Sequence[Mapping[str, Any]], kept: int | None = None) -> list[go.Figure]:
    """The losses, and the other dev measures if there are any. A line marks the epoch that was kept."""
    names = [name for name in epochs[0] if name not in ("stage", "epoch")]
    series = {
        name: ([epoch["epoch"] for epoch in epochs], [epoch.get(name) for epoch in epochs]) for name in names
    }
    panels = {
        "loss": [name for name in names if "loss" in name],
        "score": [name for name in names if "loss" not in name],
    }
    figures = [
        lines({name: series[name] for name in part}, "epoch", axis, markers=True)
        for axis, part in panels.items()
        if part
    ]
    if kept:
        for one in figures:
            one.add_vline(kept, line={"color": GREY, "dash": "dot"}, annotation_text="kept")
    return figures


def intervals(
    names: Sequence[str], values: Sequence[float], bounds: Sequence[Sequence[float]], metric: str
) -> go.Figure:
    traces = [
        go.Scatter(
            x=[value],
            y=[literal(name)],
            mode="markers",
            hoverinfo="x",
            marker={"color": colour(at), "symbol": SYMBOLS[at % len(SYMBOLS)], "size": 11},
            error_x={"array": [high - value], "arrayminus": [value - low], "color": colour(at)},
        )
        for at, (name, value, (low, high)) in enumerate(zip(names, values, bounds, strict=True))
    ]
    axes = {
        "xaxis": {"title": {"text": f"{metric}, with 95% intervals"}},
        "yaxis": {"autorange": "reversed", "type": "category"},
    }
    return figure(traces, 260, showlegend=False, **axes)


def confusion_matrix(counts: np.ndarray) -> go.Figure:
    cells = go.Heatmap(
        z=counts,
        x=["called false", "called true"],
        y=["false", "true"],
        zmin=0,
        texttemplate="%{z}",
        colorscale=[[0, "#e8f2f9"], [1, "#0068a5"]],
        showscale=False,
        hoverinfo="skip",
    )
    return figure([cells], 170, yaxis={"autorange": "reversed", "type": "category"})


def grouped_bars(series: Mapping[str, Mapping[str, float]], x: str, y: str) -> go.Figure:
    patterns = ["", "/", ".", "\\", "x", "-"]
    traces = [
        go.Bar(
            x=list(bars),
            y=list(bars.values()),
            name=literal(name),
            marker={"color": colour(at), "pattern": {"shape": patterns[at % 6]}},
        )
        for at, (name, bars) in enumerate(series.items())
    ]
    return figure(traces, 300, xaxis={"title": {"text": x}, "type": "category"}, yaxis={"title": {"text": y}})
