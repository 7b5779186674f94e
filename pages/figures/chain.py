"""A concept and everything above it, drawn as a graph in SVG."""

from collections import defaultdict
from collections.abc import Callable
from html import escape
from itertools import pairwise
from statistics import fmean

from core.taxonomy import Taxonomy

WIDTH, BOX, LETTER = 250, 20, 6.6
NEW, LANE = -1, -2  # In place of a concept: the new word, and room for an edge that skips a level.


def chain_graph(
    taxonomy: Taxonomy, concept: int, target: Callable[[str, str], str], word: str, predicted: bool
) -> str:
    """The root is at the top. If `predicted`, the word is new, and hangs from the concept by a dashed edge."""
    paths = [[NEW] * predicted + path for path in _that_fit(taxonomy, taxonomy.paths(concept)[:12])]
    start = paths[0][0]
    levels, rows = _rows(paths)
    labels = {node: word if node == start else taxonomy.label(node) for node in levels}
    edges = dict.fromkeys(edge for path in paths for edge in pairwise(path))
    step = min(440 / len(rows), 46)
    places: dict[int, tuple[float, float, float]] = {}
    for level, row in sorted(rows.items()):
        # Each node goes under its parents, so that few edges cross.
        under = {
            node: fmean([places[up][0] for low, up in edges if low == node and up in places] or [0])
            for node in row
        }
        rooms = {node: _room(labels.get(node, "")) for node in row}
        left = 0.0
        for node in sorted(row, key=under.__getitem__):
            room = rooms[node] * WIDTH / sum(rooms.values())
            places[node], left = (left + room / 2, level * step + BOX / 2 + 2, room), left + room

    def edge(child: int, parent: int) -> str:
        (x1, y1, _), (x2, y2, _) = places[child], places[parent]
        kind = "predicted" if child == NEW else "instance" if child in taxonomy.instances else ""
        return f'<line class="{kind}" x1="{x1:.0f}" y1="{y1 - BOX / 2:.0f}" x2="{x2:.0f}" y2="{y2 + BOX / 2:.0f}"/>'

    def box(node: int) -> str:
        x, y, room = places[node]
        fits = int((room - 13) / LETTER)
        text = labels[node] if len(labels[node]) <= fits else labels[node][: fits - 1] + "…"
        size = len(text) * LETTER + 10
        id, about = ("", "") if node == NEW else (taxonomy.ids[node], taxonomy.definitions[node])
        return (
            f'<a class="{"start" * (node == start)}" {target(labels[node], id)}>'
            f"<title>{escape(f'{labels[node]}: {about}' if about else labels[node])}</title>"
            f'<rect x="{x - size / 2:.0f}" y="{y - BOX / 2:.0f}" width="{size:.0f}" height="{BOX}" rx="6"/>'
            f'<text x="{x:.0f}" y="{y + 4:.0f}">{escape(text)}</text></a>'
        )

    height = max(rows) * step + BOX + 4
    spoken = escape(" → ".join(labels[node] for node in paths[0]))
    drawing = "".join([*(edge(*ends) for ends in edges), *map(box, levels)])
    size = f'width="{WIDTH}" viewBox="0 0 {WIDTH} {height:.0f}"'
    hidden = dict.fromkeys(
        up for node in levels if node != NEW for up in taxonomy.parents[node] if (node, up) not in edges
    )
    others = ", ".join(
        f"<a {target(taxonomy.label(up), taxonomy.ids[up])}>{escape(taxonomy.label(up))}</a>"
        for up in hidden
        if up not in levels
    )
    also = f'<div class="k-soft">Also under: {others}</div>' if others else ""
    return f'<svg class="k-chain" aria-label="{spoken}" {size}>{drawing}</svg>{also}'


def _room(label: str) -> float:
    return len(label) * LETTER + 14


def _rows(paths: list[list[int]]) -> tuple[dict[int, int], dict[int, list[int]]]:
    """Each node's level from the top, and each level's nodes."""
    levels: dict[int, int] = {}
    for path in paths:
        for level, node in enumerate(reversed(path)):
            levels[node] = max(levels.get(node, 0), level)
    rows = defaultdict(list)
    for node in dict.fromkeys(node for path in paths for node in path):
        rows[levels[node]].append(node)
    for child, parent in dict.fromkeys(edge for path in paths for edge in pairwise(path)):
        for level in range(levels[parent] + 1, levels[child]):
            rows[level] += [] if LANE in rows[level] else [LANE]
    return levels, rows


def _that_fit(taxonomy: Taxonomy, paths: list[list[int]]) -> list[list[int]]:
    """The first path, and as many more as leave every name whole at its full size."""
    kept = paths[:1]
    for path in paths[1:]:
        rows = _rows([*kept, path])[1].values()
        if all(
            sum(_room("" if node == LANE else taxonomy.label(node)) for node in row) <= WIDTH
            for row in rows
            if len(row) > 1
        ):
            kept.append(path)
    return kept
