"""PCA plots: of one word and its chain, of offsets, and of words with arrows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from ..evaluation.geometry import Projection
from ..evaluation.offsets import OffsetLayout
from ..files.words import key
from ..spaces.search import unit
from .labels import FONT, place_labels
from .strokes import strokes
from .style import COLOURS, GREY, SYMBOLS, colour, figure, literal

HEIGHT, SIZE = 420, (500, 330)  # SIZE is the least that the drawing area has in a window 1280 pixels wide.
ALL_LABELLED = 60  # Up to so many points, a label may lie far from its point, with a line to it.
# From the middle of the 3D box to pixels, right and up, as the camera first sees it.
SEEN_FROM_CAMERA = 175 * np.array([[-0.707, -0.408], [0.707, -0.408], [0, 0.816]])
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
    traces = [
        go.Scatter(
            **_xyz(points[: len(chain)], 2),
            mode="lines+markers",
            hovertext=names,
            hoverinfo="text",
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
    framed = figure(traces, 380, **{name: axis | {"showticklabels": False} for name, axis in axes.items()})
    texts = [*chain, *[""] * len(models)]
    return _labelled(framed, points, texts, [at == 0 for at in range(len(texts))], 2, size=(220, 270))


def offset_map(
    layout: OffsetLayout, groups: dict[str, np.ndarray], shown: Sequence[str], dimensions: int
) -> go.Figure:
    """One point for each pair: its hypernym's vector minus its hyponym's."""
    points, look = layout.offsets.coordinates, _Look(dimensions, len(layout.arrows) > LIGHT)
    names = np.array([f"{arrow.hyponym} → {arrow.hypernym}" for arrow in layout.arrows], object)
    traces = [
        _points(points[rows], names[rows], number, group, look)
        for number, (group, rows) in _shown(groups, shown)
    ]
    framed, rows = _framed(traces, layout.offsets, dimensions), shown_rows(groups, shown)
    typed = {key(word) for word in layout.typed}
    needed = [key(layout.arrows[row].hyponym) in typed for row in rows]
    return framed if look.crowded else _labelled(framed, points[rows], names[rows], needed, dimensions)


def arrow_map(
    layout: OffsetLayout, groups: dict[str, np.ndarray], shown: Sequence[str], dimensions: int
) -> go.Figure:
    """The words, with an arrow from each hyponym to its hypernym."""
    points, look = layout.words.coordinates, _Look(dimensions, len(layout.arrows) > LIGHT)
    names, pairs = np.array(layout.terms, object), np.c_[layout.starts, layout.ends]
    traces, pictured = [], []
    for number, (group, rows) in _shown(groups, shown):
        if dimensions == 2 and look.crowded:
            pictured.append((colour(number), 0.3 * _opacity(len(rows)) ** 2, points[pairs[rows], :2]))
        else:
            traces.append(_arrows(points[pairs[rows]], np.ptp(points, axis=0) + 1e-9, number, look))
        words = np.unique(pairs[rows])
        traces.append(_points(points[words], names[words], number, group, look))
    framed = _framed(traces, layout.words, dimensions)
    if pictured:
        ranges = framed.layout.xaxis.range, framed.layout.yaxis.range
        framed.add_layout_image(strokes(pictured, *ranges))
    pairs, typed = pairs[shown_rows(groups, shown)], {key(word) for word in layout.typed}
    words = np.unique(pairs)
    if look.crowded:
        words = words[[key(name) in typed for name in names[words]]]
    words = words[np.argsort(-np.bincount(layout.ends, minlength=len(names))[words], kind="stable")]
    needed = [key(name) in typed for name in names[words]]
    return _labelled(framed, points[words], names[words], needed, dimensions, points[pairs[:LIGHT]])


def shown_rows(groups: dict[str, np.ndarray], shown: Sequence[str]) -> np.ndarray:
    return np.sort(np.concatenate([np.zeros(0, int), *(groups[name] for name in shown)]))


def _labelled(
    framed: go.Figure,
    points: np.ndarray,
    names: Sequence[str] | np.ndarray,
    needed: Sequence[bool],
    dimensions: int,
    lines: np.ndarray | None = None,
    size: tuple[int, int] = SIZE,
) -> go.Figure:
    """The `needed` labels are always drawn, in bold. The others are drawn where they can be read, and show on hover."""
    axes = framed.layout.scene if dimensions == 3 else framed.layout
    low, high = np.transpose([axes[f"{axis}axis"].range for axis in "xyz"[:dimensions]])

    def pixels(places: np.ndarray) -> np.ndarray:
        shares = (places[..., :dimensions] - low) / (high - low)
        return shares * size if dimensions == 2 else (shares - 0.5) @ SEEN_FROM_CAMERA + np.divide(size, 2)

    roomy = dimensions == 2 and len(points) <= ALL_LABELLED
    shifts = place_labels(
        pixels(points),
        list(names),
        needed,
        size,
        roomy,
        None if lines is None else pixels(lines),
        6 if dimensions == 3 else 1,
    )
    annotations = [
        dict(zip("xyz"[:dimensions], points[at].tolist(), strict=False))
        | {
            "text": f"<b>{literal(names[at])}</b>" if needed[at] else literal(names[at]),
            "font": {"size": FONT},
        }
        | {
            "ax": right,
            "ay": -up,
            "arrowhead": 0,
            "arrowwidth": 0.6,
            "arrowcolor": GREY,
            "standoff": 4,
            "borderpad": 0,
        }
        for at, (right, up) in shifts.items()
    ]
    return framed.update_layout(
        {"scene": {"annotations": annotations}} if dimensions == 3 else {"annotations": annotations}
    )


def _shown(groups: dict[str, np.ndarray], shown: Sequence[str]) -> list[tuple[int, tuple[str, np.ndarray]]]:
    """Each group with its number, which picks its colour. The largest come first, so that they hide no other."""
    numbered = [(number, group) for number, group in enumerate(groups.items()) if group[0] in shown]
    return sorted(numbered, key=lambda entry: -len(entry[1][1]))


def _opacity(count: int) -> float:
    """The larger a group, the fainter, so that it shows its density."""
    return min((LIGHT / count) ** 0.4, 1)


def _barbs(ends: np.ndarray, extent: np.ndarray) -> np.ndarray:
    """Plotly has no arrowheads in 3D, so each is four short lines back from the tip."""
    along = unit((ends[:, 1] - ends[:, 0]) / extent)
    across = unit(np.cross(along, [0.3, 0.5, 0.8]))
    sides = np.stack([across, -across, np.cross(along, across), -np.cross(along, across)])
    tips = np.broadcast_to(ends[:, 1] - 0.02 * along * extent, sides.shape)
    return np.stack([tips, tips + (0.022 * sides - 0.07 * along) * extent], axis=2).reshape(-1, 2, 3)


def _arrows(ends: np.ndarray, extent: np.ndarray, number: int, look: _Look) -> Any:
    if look.dimensions == 3 and not look.crowded:
        ends = np.concatenate([ends, _barbs(ends, extent)])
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


def _points(points: np.ndarray, names: np.ndarray, number: int, group: str, look: _Look) -> Any:
    if look.crowded:
        marker: dict[str, Any] = {"size": 3, "opacity": _opacity(len(points))}
    else:
        marker = {"symbol": SYMBOLS[number % len(SYMBOLS)], "size": 4 if look.dimensions == 3 else 8}
    return look.trace(
        points,
        mode="markers",
        marker=marker | {"color": colour(number)},
        hovertext=list(map(literal, names)),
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
    view = {"scene": axes | {"aspectmode": "cube"}} if dimensions == 3 else axes | {"dragmode": "pan"}
    framed = figure(traces, HEIGHT, showlegend=True, uirevision=str(projection.explained), **view)
    # Groups are hidden through the page's own control, which reaches the picture of the lines too.
    return framed.update_legends(itemclick=False, itemdoubleclick=False, itemsizing="constant")
