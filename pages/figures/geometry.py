"""PCA plots: of one word and its chain, of offsets, and of words with arrows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from core.api.offsets import Layout
from core.evaluation.geometry import Projection

from .style import COLOURS, GREY, SYMBOLS, colour, figure, literal

LINES = 17  # Of text, that fit above each other in a plot.
LIGHT = 400  # With more arrows than this, WebGL draws them, without heads or labels.


def word_map(projection: Projection, chain: Sequence[str], models: Sequence[str]) -> go.Figure:
    """The projection holds the chain's words, from the word itself upwards, and then each model's point."""
    points, names = projection.coordinates, [literal(word) for word in chain]
    shown = np.where(
        _uncluttered(points, chain, [0, len(chain) - 1, *range(len(chain))], letters=30)[: len(chain)],
        names,
        "",
    )
    traces = [
        go.Scatter(
            **_xyz(points[: len(chain)], 2),
            mode="lines+markers+text",
            text=shown,
            hovertext=names,
            hoverinfo="text",
            textposition="top center",
            cliponaxis=False,
            showlegend=False,
            line={"color": GREY, "width": 1},
            marker={"color": [COLOURS[0]] + [GREY] * (len(chain) - 1), "size": [13] + [6] * (len(chain) - 1)},
        )
    ]
    for number, model in enumerate(models, 1):
        marker = {
            "color": colour(number),
            "symbol": "star" if number == 1 else SYMBOLS[number - 1],
            "size": 14 if number == 1 else 9,
        }
        point = points[len(chain) + number - 1 :][:1]
        traces.append(
            go.Scatter(**_xyz(point, 2), mode="markers", name=model, marker=marker, hoverinfo="name")
        )
    axes = _axes(projection, points, 2, padding=0.18)
    return figure(traces, 380, **{name: axis | {"showticklabels": False} for name, axis in axes.items()})


def offset_map(
    layout: Layout, groups: dict[str, np.ndarray], shown: Sequence[str], dimensions: int
) -> go.Figure:
    """One point for each pair: its hypernym's vector minus its hyponym's."""
    points, traces = layout.offsets.coordinates, []
    names = np.array([literal(f"{arrow.hyponym} → {arrow.hypernym}") for arrow in layout.arrows], object)
    labels = np.where(_uncluttered(points, names, range(len(names))), names, "")
    for number, (group, rows) in enumerate(groups.items()):
        if group in shown:
            traces.append(
                _points(points[rows], names[rows], labels[rows], number, group, dimensions, len(points))
            )
    return _framed(traces, layout.offsets, dimensions)


def arrow_map(
    layout: Layout, groups: dict[str, np.ndarray], shown: Sequence[str], dimensions: int
) -> go.Figure:
    """The words, with an arrow from each hyponym to its hypernym."""
    points, count, traces = layout.words.coordinates, len(layout.arrows), []
    names = np.array([literal(term) for term in layout.terms], object)
    hypernyms_first = np.argsort(-np.bincount(layout.ends, minlength=len(names)), kind="stable").tolist()
    labels = np.where(_uncluttered(points, layout.terms, hypernyms_first), names, "")
    for number, (group, rows) in enumerate(groups.items()):
        if group not in shown:
            continue
        starts, ends = layout.starts[rows], layout.ends[rows]
        lines = np.stack([points[starts], points[ends], np.full((len(rows), 3), np.nan)], axis=1).reshape(
            -1, 3
        )
        style: dict[str, Any] = {
            "mode": "lines",
            "line": {"color": colour(number), "width": 1.2 if dimensions == 2 else 2},
        }
        if dimensions == 2 and count <= LIGHT:
            heads = {"symbol": "arrow", "angleref": "previous", "size": [0, 9, 0] * len(rows), "standoff": 4}
            style |= {
                "mode": "lines+markers",
                "marker": heads | {"color": colour(number), "line": {"width": 0}},
            }
        quiet = {
            "hoverinfo": "skip",
            "showlegend": False,
            "legendgroup": number,
            "opacity": 0.55 if count <= LIGHT else 0.25,
        }
        traces.append(_trace(dimensions, count)(**_xyz(lines, dimensions), **style, **quiet))
        words = np.unique(np.r_[starts, ends])
        traces.append(_points(points[words], names[words], labels[words], number, group, dimensions, count))
    return _framed(traces, layout.words, dimensions)


def _uncluttered(points: np.ndarray, texts: Any, order: Sequence[int], letters: int = 75) -> np.ndarray:
    """Which points get a label: in this order, each whose label clears those before it. The rest show on hover."""
    places = points[:, :2] / (np.ptp(points[:, :2], axis=0) + 1e-9) * [letters, LINES]
    labelled: list[int] = []
    for at in order[:LIGHT]:
        gaps = np.abs(places[labelled] - places[at])
        reach = [(len(texts[at]) + len(texts[other])) / 2 + 1 for other in labelled]
        if not ((gaps[:, 0] < reach) & (gaps[:, 1] < 1)).any():
            labelled.append(at)
    return np.isin(np.arange(len(points)), labelled)


def _trace(dimensions: int, count: int) -> Any:
    return go.Scatter3d if dimensions == 3 else go.Scatter if count <= LIGHT else go.Scattergl


def _points(
    points: np.ndarray,
    names: np.ndarray,
    labels: np.ndarray,
    number: int,
    group: str,
    dimensions: int,
    count: int,
) -> Any:
    size = 4 if dimensions == 3 or count > LIGHT else 8
    return _trace(dimensions, count)(
        **_xyz(points, dimensions),
        mode="markers+text" if count <= LIGHT else "markers",
        text=labels if count <= LIGHT else None,
        hovertext=names,
        hoverinfo="text",
        textposition="top center",
        textfont={"size": 11},
        name=literal(group),
        legendgroup=number,
        marker={"color": colour(number), "symbol": SYMBOLS[number % len(SYMBOLS)], "size": size},
    )


def _xyz(points: np.ndarray, dimensions: int) -> dict[str, np.ndarray]:
    return {axis: points[:, at].astype(np.float32) for at, axis in enumerate("xyz"[:dimensions])}


def _axes(
    projection: Projection, points: np.ndarray, dimensions: int, padding: float = 0.1
) -> dict[str, dict[str, Any]]:
    """Ranges that hold every point, so that the axes stay put while groups are hidden."""
    room = np.ptp(points, axis=0) * padding + 1e-3
    low, high = points.min(axis=0) - room, points.max(axis=0) + room
    return {
        f"{axis}axis": {
            "title": {"text": f"PC{at + 1} ({projection.explained[at]:.0%})"},
            "range": [low[at], high[at]],
            "zeroline": False,
        }
        for at, axis in enumerate("xyz"[:dimensions])
    }


def _framed(traces: list[Any], projection: Projection, dimensions: int) -> go.Figure:
    axes = _axes(projection, projection.coordinates, dimensions)
    view = {"scene": axes} if dimensions == 3 else axes | {"dragmode": "pan"}
    return figure(traces, 400, showlegend=True, uirevision=str(projection.explained), **view)
