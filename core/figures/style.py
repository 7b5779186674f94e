"""What the figures share."""

from html import escape
from typing import Any

import plotly.graph_objects as go

# Okabe and Ito's colours, which stay apart under colour blindness. Shapes and dashes repeat the distinction.
COLOURS = ["#2586c4", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#b8a900", "#8a8a8a"]
SYMBOLS = ["circle", "square", "diamond", "cross", "x", "circle-open", "square-open", "diamond-open"]
DASHES = ["solid", "dash", "dot", "dashdot"]
GREY = COLOURS[-1]


def colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def literal(text: object) -> str:
    """Plotly reads labels as HTML."""
    return escape(str(text), quote=False)


def figure(traces: list[Any], height: int, **layout: Any) -> go.Figure:
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom", "x": 0}
    margin, tools = {"l": 4, "r": 26, "t": 8, "b": 4}, {"orientation": "v"}  # Upright, they clear the legend.
    return go.Figure(
        traces, {"height": height, "margin": margin, "legend": legend, "modebar": tools} | layout
    )
