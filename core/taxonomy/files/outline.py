"""An outline: one name a line, indented, bulleted or numbered under its parent."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...files.layout import Reading
from ...files.source import Edit, Source
from ...files.tables import is_plain_text
from ...files.tables.delimited import DELIMITERS, check_lines, lines
from .tree import Names, NewConcept, PathRow, TreeFile, from_paths

_LINE = re.compile(r"(?P<indent>\s*)(?P<bullet>[-*+•–—]+ +)?(?P<number>\d+(?:\.\d+)*\.? +)?(?P<name>\S.*)")


@dataclass
class Entry:
    indent: str
    bullet: str
    number: str
    name: str
    line: int = 0
    children: list["Entry"] = field(default_factory=list)

    @property
    def depth(self) -> tuple[int, int, int]:
        return len(self.indent.expandtabs(4)), len(self.bullet.strip()), self.number.strip(". ").count(".")

    @property
    def last_line(self) -> int:
        return max([self.line, *(child.last_line for child in self.children if child.line)])


def read(source: Source) -> TreeFile | None:
    if not is_plain_text(source) or not _is_outline(_entries(source.text[:50_000])[:300]):
        return None
    check_lines(source)
    entries, rows = _entries(source.text), []
    trail: list[Entry] = []
    for entry in entries:
        while trail and trail[-1].depth >= entry.depth:
            trail.pop()
        if trail:
            trail[-1].children.append(entry)
        trail.append(entry)
        rows.append(PathRow(entry.line, [step.name for step in trail[:101]]))
    taxonomy, concepts = from_paths(source.name, rows)

    def write(added: Sequence[NewConcept], names: Names) -> bytes:
        known = {taxonomy.ids[concept]: entry for concept, entry in zip(concepts, entries, strict=True)}
        return _write(source, known, added)

    return TreeFile(
        source, taxonomy, Reading(source.name, "an outline"), write, (".md",), has_ids=False, refusal=_refusal
    )


def _refusal(term: str) -> str | None:
    return (
        "its first sign would be taken for a bullet or a comment" if re.match(r"#|[-*+•–—]+ ", term) else None
    )


def _entries(text: str) -> list[Entry]:
    matches = [
        (line, _LINE.fullmatch(raw.rstrip())) for line, raw in lines(text) if raw.strip()[:1] not in "#"
    ]
    found = [(line, match.groupdict("")) for line, match in matches if match]
    numbered = sum(bool(parts["number"]) for _, parts in found)
    if numbered < 0.9 * len(found):  # The number in "35 mm film" is part of a name.
        for _, parts in found:
            parts.update(number="", name=parts["number"] + parts["name"])
    return [
        Entry(parts["indent"], parts["bullet"], parts["number"], parts["name"], line) for line, parts in found
    ]


def _is_outline(entries: list[Entry]) -> bool:
    names = [entry.name for entry in entries]
    deeper = sum(entry.depth > entries[0].depth for entry in entries)
    in_cells = any(sum(mark in name for name in names) > 0.8 * len(names) for mark in (*DELIMITERS, ">"))
    return deeper >= max(0.3 * len(entries), 1) and not in_cells and not any("\t" in name for name in names)


def _write(source: Source, known: dict[str, Entry], added: Sequence[NewConcept]) -> bytes:
    """Each new line goes after the last one under its parent, and is set like the parent's other children."""
    parent = next(entry for entry in known.values() if entry.children)
    example = parent.children[0]
    more_indent = example.indent.removeprefix(parent.indent)
    more_bullet = example.bullet.removesuffix(parent.bullet)
    new_children: dict[str, list[str]] = {}
    counts = {id: len(entry.children) for id, entry in known.items()}
    for new in added:
        above = known[new.parent]
        like = above.children[-1] if above.children else None
        counts[new.parent] = counts.get(new.parent, 0) + 1
        number = ""
        if example.number:
            front = above.number.strip(". ") + "." if example.depth[2] else ""
            number = f"{front}{counts[new.parent]}" + (". " if example.number.strip().endswith(".") else " ")
        indent = like.indent if like else above.indent + more_indent
        bullet = like.bullet if like else _bullet(above, example, more_indent, more_bullet)
        known[new.id] = Entry(indent, bullet, number, new.term)
        new_children.setdefault(new.parent, []).append(new.id)

    def block(id: str) -> str:
        entries = [(known[child], block(child)) for child in new_children.get(id, [])]
        return "".join(
            f"{source.newline}{e.indent}{e.bullet}{e.number}{e.name}{below}" for e, below in entries
        )

    ends = source.line_ends()
    # Where a parent and its last child end in one line, the child's additions come first.
    parents = sorted((id for id in new_children if known[id].line), key=lambda id: -known[id].line)
    return source.edited(Edit(ends[known[id].last_line - 1], block(id)) for id in parents)


def _bullet(above: Entry, example: Entry, more_indent: str, more_bullet: str) -> str:
    """Without indents, the depth is the number of dashes."""
    if more_indent or not more_bullet:
        return above.bullet or example.bullet
    return more_bullet.strip() + (above.bullet or " ")
