"""Thousands of lines as one picture over a plot. Drawn one by one, they would make panning stutter."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from PIL import Image, ImageColor, ImageDraw

SIZE = (1200, 750)


def strokes(
    groups: Iterable[tuple[str, float, np.ndarray]], x: Sequence[float], y: Sequence[float]
) -> dict[str, Any]:
    """A Plotly image that covers these ranges. Each group is a colour, an opacity and lines × ends × (x, y)."""
    corner, span = np.array([x[0], y[1]]), np.array([x[1] - x[0], y[0] - y[1]])
    # Pillow blends only into opaque images, so the colours and their cover are gathered apart.
    colours, cover = (Image.new("RGB", SIZE) for _ in range(2))
    for colour, opacity, lines in groups:
        pixels = ((lines - corner) / span * SIZE).reshape(-1, 4).tolist()
        for image, ink in ((colours, colour), (cover, "white")):
            pen = ImageDraw.Draw(image, "RGBA")
            fill = (*ImageColor.getrgb(ink), max(round(255 * opacity), 1))
            for line in pixels:
                pen.line(line, fill)
    picture = Image.merge("RGBa", [*colours.split(), cover.getchannel(0)]).convert("RGBA")
    place = {"xref": "x", "yref": "y", "x": x[0], "y": y[1], "sizex": span[0], "sizey": -span[1]}
    return {"source": picture.quantize(), "sizing": "stretch", "layer": "above", **place}
