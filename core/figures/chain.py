"""A concept and everything above it as a graph: where each name goes, and the drawing in SVG."""

from collections import defaultdict
from collections.abc import Callable
from html import escape
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from ..files.words import key
from ..taxonomy import Taxonomy

WIDTH, BOX, LETTER = 250, 20, 6.6  # pixels
NEW, LANE = -1, -2  # In place of a concept: the new word, and room for an edge that skips a level.


class Node(NamedTuple):
    label: str
    id: str
    definition: str
    x: float  # Of its middle, from the top left.
    y: float
    text: str  # The label, cut to fit.

    @property
    def width(self) -> float:
        return len(self.text) * LETTER + 10

    @property
    def about(self) -> str:
        return f"{self.label}: {self.definition}" if self.definition else self.label


class Edge(NamedTuple):
    child: Node
    parent: Node
    kind: str  # "predicted", "instance" or nothing.


class ChainLayout(NamedTuple):
    nodes: list[Node]  # The word first.
    edges: list[Edge]
    height: float
    first_path: list[str]
    also_under: list[tuple[str, str]]  # The label and id of each parent that there was no room for.


def lay_out_chain(taxonomy: Taxonomy, concept: int, word: str, predicted: bool) -> ChainLayout:
    """The root is at the top. If `predicted`, the word is new, and hangs from the concept."""
    paths = _that_fit(taxonomy, taxonomy.paths(concept)[:12])
    if predicted:
        paths = [[NEW, *path] for path in paths]
    else:
        lemma = taxonomy.readings(word)[concept]
        word = next((name for name in taxonomy.names[concept] if key(name) == lemma), lemma)
    start = paths[0][0]
    levels, rows = _rows(paths)
    labels = {node: word if node == start else taxonomy.label(node) for node in levels}
    edges = dict.fromkeys(edge for path in paths for edge in pairwise(path))
    step = min(440 / len(rows), 46)
    nodes: dict[int, Node] = {}
    for level, row in sorted(rows.items()):
        # Each node goes under its parents, so that few edges cross.
        under = {
            node: fmean([nodes[up].x for low, up in edges if low == node and up in nodes] or [0])
            for node in row
        }
        rooms = {node: _room(labels.get(node, "")) for node in row}
        left = 0.0
        for node in sorted(row, key=under.__getitem__):
            room = rooms[node] * WIDTH / sum(rooms.values())
            if node != LANE:
                label, fits = labels[node], int((room - 13) / LETTER)
                id, definition = ("", "") if node == NEW else (taxonomy.ids[node], taxonomy.definitions[node])
                text = label if len(label) <= fits else label[: fits - 1] + "…"
                nodes[node] = Node(label, id, definition, left + room / 2, level * step + BOX / 2 + 2, text)
            left += room

    def kind(child: int) -> str:
        return "predicted" if child == NEW else "instance" if child in taxonomy.instances else ""

    left_out = dict.fromkeys(
        up for node in levels if node != NEW for up in taxonomy.parents[node] if up not in levels
    )
    return ChainLayout(
        [nodes[start], *(nodes[node] for node in levels if node != start)],
        [Edge(nodes[child], nodes[parent], kind(child)) for child, parent in edges],
        max(rows) * step + BOX + 4,
        [labels[node] for node in paths[0]],
        [(taxonomy.label(up), taxonomy.ids[up]) for up in left_out],
    )


def as_svg(layout: ChainLayout, target: Callable[[str, str], str]) -> str:
    def line(edge: Edge) -> str:
        low, up = edge.child, edge.parent
        ends = f'x1="{low.x:.0f}" y1="{low.y - BOX / 2:.0f}" x2="{up.x:.0f}" y2="{up.y + BOX / 2:.0f}"'
        return f'<line class="{edge.kind}" {ends}/>'

    def box(node: Node) -> str:
        corner = f'x="{node.x - node.width / 2:.0f}" y="{node.y - BOX / 2:.0f}"'
        return (
            f'<a class="{"start" if node is layout.nodes[0] else ""}" {target(node.label, node.id)}>'
            f"<title>{escape(node.about)}</title>"
            f'<rect {corner} width="{node.width:.0f}" height="{BOX}" rx="6"/>'
            f'<text x="{node.x:.0f}" y="{node.y + 4:.0f}">{escape(node.text)}</text></a>'
        )

    drawing = "".join([*map(line, layout.edges), *map(box, layout.nodes)])
    spoken = escape(" → ".join(layout.first_path))
    size = f'width="{WIDTH}" viewBox="0 0 {WIDTH} {layout.height:.0f}"'
    others = ", ".join(f"<a {target(label, id)}>{escape(label)}</a>" for label, id in layout.also_under)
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
            if LANE not in rows[level]:
                rows[level].append(LANE)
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
