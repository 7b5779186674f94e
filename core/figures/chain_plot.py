"""The chain's graph in Plotly."""

import plotly.graph_objects as go

from .chain import BOX, WIDTH, ChainLayout
from .style import COLOURS, GREY, figure, literal

DASHES = {"": "solid", "instance": "dot", "predicted": "dash"}


def chain_plot(layout: ChainLayout) -> go.Figure:
    edges = [
        go.Scatter(
            x=[child.x, parent.x],
            y=[child.y - BOX / 2, parent.y + BOX / 2],
            mode="lines",
            line={"color": GREY, "width": 1.3, "dash": DASHES[kind]},
            hoverinfo="skip",
        )
        for child, parent, kind in layout.edges
    ]
    names = go.Scatter(
        x=[node.x for node in layout.nodes],
        y=[node.y for node in layout.nodes],
        text=[literal(node.text) for node in layout.nodes],
        hovertext=[literal(node.about) for node in layout.nodes],
        mode="text",
        hoverinfo="text",
    )
    boxes = [
        {
            "type": "rect",
            "layer": "below",
            "x0": node.x - node.width / 2,
            "x1": node.x + node.width / 2,
            "y0": node.y - BOX / 2,
            "y1": node.y + BOX / 2,
            "fillcolor": "#f0f2f6",
            "line": {"color": COLOURS[0], "width": 2}
            if node is layout.nodes[0]
            else {"color": GREY, "width": 0.5},
        }
        for node in layout.nodes
    ]
    axes = {
        "xaxis": {"range": [0, WIDTH], "visible": False},
        "yaxis": {"range": [layout.height, 0], "visible": False},
    }
    height = round(layout.height) + 12
    return figure(
        [*edges, names],
        height,
        width=WIDTH + 30,
        shapes=boxes,
        showlegend=False,
        plot_bgcolor="white",
        **axes,
    )
