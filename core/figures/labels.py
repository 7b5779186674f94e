"""Finding a place for each point's label: inside the plot, and clear of the markers and of the other labels."""

from collections.abc import Sequence

import numpy as np

FONT, LETTER, LINE = 12, 6.3, 16  # pixels
MARKER, MOST_LABELS = 6, 150
NEAR, FAR = (0, 9), (0, 9, 20, 34, 50, 70, 95, 125, 160, 200)  # Gaps between a marker and its label.
_TURNS = np.linspace(0, 2 * np.pi, 20, endpoint=False)


def place_labels(
    points: np.ndarray,
    texts: Sequence[str],
    needed: Sequence[bool],
    size: tuple[int, int],
    roomy: bool,
    lines: np.ndarray | None = None,
    spacing: float = 1,
) -> dict[int, tuple[float, float]]:
    """For each point that gets a label, how far right and up the label's middle lies from it. All is in pixels.

    A `needed` label always gets the best place there is. Another gets a free one nearby or, if `roomy`, anywhere.
    Crossing one of the `lines` only counts against a place.
    """
    middles, halves = points, np.full(points.shape, float(MARKER))  # Of the boxes that are taken.
    shares = np.linspace(0, 1, 25)[:, None, None]
    ink = (
        np.zeros((0, 2))
        if lines is None
        else (lines[:, 0] * shares + lines[:, 1] * (1 - shares)).reshape(-1, 2)
    )
    crowding = (
        (np.abs(points[:, None] - points) < 40).all(axis=2).sum(axis=1) if roomy else np.zeros(len(points))
    )
    shifts = {}
    for at in sorted(range(len(points)), key=lambda at: (not needed[at], -crowding[at]))[:MOST_LABELS]:
        if not texts[at]:
            continue
        half = np.array([len(texts[at]) * LETTER * (1.1 if needed[at] else 1) + 4, LINE]) / 2
        options, gaps = _around(half, FAR if roomy or needed[at] else NEAR)
        places = points[at] + options
        overlaps = (np.abs(places[:, None] - middles) < half + halves + spacing).all(axis=2).sum(axis=1)
        outside = ((places < half) | (places > size - half)).any(axis=1)
        crossed = (np.abs(places[:, None] - ink[:2000]) < half).all(axis=2).any(axis=1)
        costs = 1000 * (overlaps + 2 * outside) + 25 * crossed + gaps
        best = int(costs.argmin())
        if costs[best] < 1000 or needed[at]:
            shifts[at] = float(options[best, 0]), float(options[best, 1])
            middles, halves = np.vstack([middles, places[best]]), np.vstack([halves, half])
    return shifts


def _around(half: np.ndarray, gaps: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """Places for a box's middle all round a marker, each with its gap."""
    directions = np.c_[np.sin(_TURNS), np.cos(_TURNS)]
    touching = directions / np.abs(directions).max(axis=1, keepdims=True) * (half + MARKER + 1.5)
    return np.vstack([touching + gap * directions for gap in gaps]), np.repeat(gaps, len(_TURNS))
