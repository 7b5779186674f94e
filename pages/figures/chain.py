"""A concept and everything above it, drawn as a graph in SVG."""

from collections import defaultdict
from collections.abc import Callable
from html import escape
from itertools import pairwise
from statistics import fmean

from core.taxonomy import Taxonomy

WIDTH, BOX, LETTER, NEW = 290, 20, 6.9, -1


def chain_graph(
    taxonomy: Taxonomy, concept: int, target: Callable[[str, str], str], word: str, predicted: bool
) -> str:
    """The root is at the top. If `predicted`, the word is new, and hangs from the concept by a dashed edge."""
    paths = [[NEW] * predicted + path for path in taxonomy.paths(concept)[:12]]
    start = paths[0][0]
    levels: dict[int, int] = {}
    for path in paths:
        for level, node in enumerate(reversed(path)):
            levels[node] = max(levels.get(node, 0), level)
    rows = defaultdict(list)
    for node in dict.fromkeys(node for path in paths for node in path):
        rows[levels[node]].append(node)
    labels = {node: word if node == start else taxonomy.label(node) for node in levels}
    edges = dict.fromkeys(edge for path in paths for edge in pairwise(path))
    for child, parent in edges:  # An edge that skips levels needs a lane of its own through them.
        for level in range(levels[parent] + 1, levels[child]):
            rows[level].append(-2)
    step, width = min(420 / len(rows), 46), max(WIDTH, 95 * max(map(len, rows.values())))
    places: dict[int, tuple[float, float, float]] = {}
    for level, row in sorted(rows.items()):
        # Each node goes under its parents, so that few edges cross.
        under = {
            node: fmean([places[up][0] for low, up in edges if low == node and up in places] or [0])
            for node in row
        }
        for at, node in enumerate(sorted(row, key=under.__getitem__)):
            places[node] = (at + 0.5) * width / len(row), level * step + BOX / 2 + 2, width / len(row)

    def edge(child: int, parent: int) -> str:
        (x1, y1, _), (x2, y2, _) = places[child], places[parent]
        kind = "predicted" if child == NEW else "instance" if child in taxonomy.instances else ""
        return f'<line class="{kind}" x1="{x1:.0f}" y1="{y1 - BOX / 2:.0f}" x2="{x2:.0f}" y2="{y2 + BOX / 2:.0f}"/>'

    def box(node: int) -> str:
        x, y, room = places[node]
        fits = int((room - 10) / LETTER)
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
    size = f'width="{width}" viewBox="0 0 {width} {height:.0f}"'
    return f'<svg class="k-chain" aria-label="{spoken}" {size}>{drawing}</svg>'
