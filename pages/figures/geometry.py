"""PCA plots: of one word and its chain, of offsets, and of words with arrows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from core.api.offsets import Layout
from core.evaluation.geometry import Projection

from .strokes import strokes
from .style import COLOURS, GREY, SYMBOLS, colour, figure, literal

LINES = 17  # Of text, that fit above each other in a plot.
LIGHT = 400  # With more arrows than this, they lose their heads, shapes and labels.


class _Look(NamedTuple):
    dimensions: int
    crowded: bool

    def trace(self, points: np.ndarray, **style: Any) -> Any:
        kind = go.Scatter3d if self.dimensions == 3 else go.Scattergl if self.crowded else go.Scatter
        return kind(**_xyz(points, self.dimensions), **style)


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
    points, look = layout.offsets.coordinates, _Look(dimensions, len(layout.arrows) > LIGHT)
    names = np.array([literal(f"{arrow.hyponym} → {arrow.hypernym}") for arrow in layout.arrows], object)
    labels = np.where(_uncluttered(points, names, range(len(names))), names, "")
    traces = [
        _points(points[rows], names[rows], labels[rows], number, group, look)
        for number, (group, rows) in _shown(groups, shown)
    ]
    return _framed(traces, layout.offsets, dimensions)


def arrow_map(
    layout: Layout, groups: dict[str, np.ndarray], shown: Sequence[str], dimensions: int
) -> go.Figure:
    """The words, with an arrow from each hyponym to its hypernym."""
    points, look = layout.words.coordinates, _Look(dimensions, len(layout.arrows) > LIGHT)
    names = np.array([literal(term) for term in layout.terms], object)
    hypernyms_first = np.argsort(-np.bincount(layout.ends, minlength=len(names)), kind="stable").tolist()
    labels = np.where(_uncluttered(points, layout.terms, hypernyms_first), names, "")
    traces, pictured = [], []
    for number, (group, rows) in _shown(groups, shown):
        ends = np.c_[layout.starts[rows], layout.ends[rows]]
        if dimensions == 2 and look.crowded:
            pictured.append((colour(number), 0.3 * _opacity(len(rows)) ** 2, points[ends, :2]))
        else:
            traces.append(_arrows(points[ends], number, look))
        words = np.unique(ends)
        traces.append(_points(points[words], names[words], labels[words], number, group, look))
    framed = _framed(traces, layout.words, dimensions)
    if pictured:
        ranges = framed.layout.xaxis.range, framed.layout.yaxis.range
        framed.add_layout_image(strokes(pictured, *ranges))
    return framed


def _shown(groups: dict[str, np.ndarray], shown: Sequence[str]) -> list[tuple[int, tuple[str, np.ndarray]]]:
    """Each group with its number, which picks its colour. The largest come first, so that they hide no other."""
    numbered = [(number, group) for number, group in enumerate(groups.items()) if group[0] in shown]
    return sorted(numbered, key=lambda entry: -len(entry[1][1]))


def _opacity(count: int) -> float:
    """The larger a group, the fainter, so that it shows its density."""
    return min((LIGHT / count) ** 0.4, 1)


def _arrows(ends: np.ndarray, number: int, look: _Look) -> Any:
    lines = np.concatenate([ends, np.full((len(ends), 1, 3), np.nan)], axis=1).reshape(-1, 3)
    style: dict[str, Any] = {"mode": "lines", "line": {"color": colour(number), "width": 2}}
    if look.dimensions == 2:
        heads = {"symbol": "arrow", "angleref": "previous", "size": [0, 9, 0] * len(ends), "standoff": 4}
        style = {
            "mode": "lines+markers",
            "line": {"color": colour(number), "width": 1.2},
            "marker": heads | {"color": colour(number), "line": {"width": 0}},
        }
    quiet = {"hoverinfo": "skip", "showlegend": False, "opacity": 0.25 if look.crowded else 0.55}
    return look.trace(lines, **style, **quiet, legendgroup=number)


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


def _points(
    points: np.ndarray, names: np.ndarray, labels: np.ndarray, number: int, group: str, look: _Look
) -> Any:
    if look.crowded:
        marker: dict[str, Any] = {"size": 3, "opacity": _opacity(len(points))}
        style: dict[str, Any] = {"mode": "markers"}
    else:
        marker = {"symbol": SYMBOLS[number % len(SYMBOLS)], "size": 4 if look.dimensions == 3 else 8}
        style = {
            "mode": "markers+text",
            "text": labels,
            "textposition": "top center",
            "textfont": {"size": 11},
        }
        style |= {"cliponaxis": False} if look.dimensions == 2 else {}
    return look.trace(
        points,
        **style,
        marker=marker | {"color": colour(number)},
        hovertext=names,
        hoverinfo="text",
        name=literal(group),
        legendgroup=number,
        legendrank=number,
    )


def _xyz(points: np.ndarray, dimensions: int) -> dict[str, np.ndarray]:
    return {axis: points[:, at].astype(np.float32) for at, axis in enumerate("xyz"[:dimensions])}


def _axes(
    projection: Projection, points: np.ndarray, dimensions: int, padding: float = 0.15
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
    framed = figure(traces, 400, showlegend=True, uirevision=str(projection.explained), **view)
    # Groups are hidden through the page's own control, which reaches the picture of the lines too.
    return framed.update_legends(itemclick=False, itemdoubleclick=False, itemsizing="constant")
