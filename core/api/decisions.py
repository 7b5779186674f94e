"""Decisions on incoming terms, and what they do to a taxonomy's file. No model is involved."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..files import limits, progress
from ..files.errors import InputError
from ..files.memory import without_collector
from ..files.source import Source
from ..files.tables import Grid, find_table, first_readable
from ..files.tables.table import DEFINITION
from ..files.words import as_path, key
from ..placement.names import analyse
from ..taxonomy import Taxonomy
from ..taxonomy.files import Addition, OtherName, TreeFile

VERDICTS = ("new", "same", "outside")


class Decision(NamedTuple):
    term: str
    verdict: str  # "new" under the target, the "same" as it, or "outside".
    target: str = ""  # A concept's id, or another new term.
    definition: str = ""
    line: int | None = None  # In the table that it came from.
    incoming: str = ""  # The term before it was renamed.


@dataclass
class Growth:
    """What some decisions do to a file."""

    tree: TreeFile
    additions: list[Addition] = field(default_factory=list)
    names: list[OtherName] = field(default_factory=list)
    outcomes: list[str] = field(default_factory=list)  # For each decision, in words.
    # From a spelling and a parent to its addition.
    _places: dict[tuple[str, int], int] = field(default_factory=dict)

    def add(self, term: str, definition: str, parent: int) -> tuple[str, int]:
        """The outcome, and the term's concept. Two spellings under one parent are added once."""
        taxonomy, place = self.tree.taxonomy, (analyse(term).spelling, parent)
        old = (
            concept for concept in taxonomy.senses.get(key(term), []) if parent in taxonomy.parents[concept]
        )
        if (there := next(old, self._places.get(place))) is not None:
            return "there already", there
        self._places[place] = len(taxonomy) + len(self.additions)
        self.additions.append(
            Addition(term, definition if self.tree.source.can_hold(definition) else "", parent)
        )
        return "added", self._places[place]

    def add_name(self, term: str, concept: int) -> str:
        if concept in self.tree.taxonomy.senses.get(key(term), []) or OtherName(term, concept) in self.names:
            return "there already"
        self.names.append(OtherName(term, concept))
        return "another name" if self.tree.holds_names else "another name, which this form has no place for"

    @without_collector()
    def file(self) -> bytes:
        return self.tree.grown(self.additions, self.names)

    def added(self) -> list[dict[str, Any]]:
        """The additions alone, and the other names, as a table."""
        taxonomy, new = self.tree.taxonomy, self.tree.new_concepts(self.additions)
        rows = [
            {
                "term": one.term,
                "verdict": "new",
                "target": one.parent,
                "id": one.id,
                "path": as_path(one.path),
            }
            | {"definition": one.definition}
            for one in new
        ]
        for term, concept in self.names:
            if concept < len(taxonomy):
                id, path = taxonomy.ids[concept], taxonomy.path(concept)
            else:
                id, path = new[concept - len(taxonomy)][:2]
            rows.append({"term": term, "verdict": "same", "target": id, "path": as_path(path)})
        return rows


def read_decisions(source: Source) -> list[Decision]:
    def read(grid: Grid) -> list[Decision]:
        table = find_table(grid)
        table.assign_by_header({role: [role] for role in ("term", "verdict", "target", "incoming")})
        table.assign_by_header({"definition": DEFINITION})
        if not table.columns.keys() >= {"term", "verdict", "target"}:
            raise InputError(
                f"decisions need the columns term, verdict and target, not {table.seen()}", table.file
            )
        table.require("term", "verdict")
        progress.note(table.summary("decisions"))
        terms, verdicts, targets, definitions = map(table.column, ("term", "verdict", "target", "definition"))
        lines = (line for line, _ in table.rows)
        return list(
            map(
                Decision,
                terms,
                map(str.lower, verdicts),
                targets,
                definitions,
                lines,
                table.column("incoming"),
            )
        )

    return first_readable(source, read)


@without_collector()
def apply_decisions(tree: TreeFile, decisions: Sequence[Decision], file: str | None = None) -> Growth:
    """A term that the file has already, or cannot hold, is left out with a note, and the rest go on."""
    growth = Growth(tree, outcomes=["left out"] * len(decisions))
    decisions = [decision._replace(term=_one_line(decision.term)) for decision in decisions]
    new_terms: dict[str, int | None] = {}  # Each one's concept, or None if it was left out.
    for at in _parents_first(tree, decisions, file):
        term, verdict, target, definition, *_ = decisions[at]
        is_new = key(target) in new_terms and target not in tree.taxonomy.position
        concept = new_terms[key(target)] if is_new else concept_named(tree.taxonomy, target)
        obstacle = tree.obstacle(term) if verdict == "new" or tree.holds_names else None
        if concept is None or obstacle:
            growth.outcomes[at] = f"left out: {obstacle or f'“{target}” was left out'}"
            progress.note(f"“{term}” is {growth.outcomes[at]}.")
            new_terms.setdefault(key(term), None)
        elif verdict == "same":
            growth.outcomes[at] = growth.add_name(term, concept)
        else:
            growth.outcomes[at], added = growth.add(term, _one_line(definition), concept)
            new_terms.setdefault(key(term), added)
    return growth


def _one_line(text: str) -> str:
    return " ".join("".join(sign if sign >= " " else " " for sign in text).split())


def concept_named(taxonomy: Taxonomy, target: str) -> int | None:
    """By its id; or else by its path or its name, if that is one concept's alone."""
    if (concept := taxonomy.position.get(target)) is not None:
        return concept
    steps = [key(step) for step in target.split(" > ")]
    fitting = [
        concept
        for concept in taxonomy.senses.get(steps[-1], ())
        if list(map(key, taxonomy.path(concept)))[-len(steps) : -1] == steps[:-1]
    ]
    return fitting[0] if len(fitting) == 1 else None


def _parents_first(tree: TreeFile, decisions: Sequence[Decision], file: str | None) -> list[int]:
    """The decisions that do something, in their order, but each after the new term that it refers to."""
    new: dict[str, int] = {}
    for at, decision in enumerate(decisions):
        limits.check_term(decision.term, decision.definition, file, decision.line)
        if decision.verdict not in VERDICTS or not decision.term:
            cause = (
                f"“{decision.verdict}” is no verdict; use {', '.join(VERDICTS)}"
                if decision.term
                else "a term is empty"
            )
            raise InputError(cause, file, decision.line)
        if decision.verdict == "new":
            new.setdefault(key(decision.term), at)
    order: dict[int, None] = {}
    for start in (at for at, decision in enumerate(decisions) if decision.verdict != "outside"):
        trail = [start]
        while trail[-1] not in order:
            term, _, target, _, line, _ = decisions[trail[-1]]
            above = new.get(key(target), trail[-1])
            if target in tree.taxonomy.position or (
                above == trail[-1] and concept_named(tree.taxonomy, target) is not None
            ):
                break
            if above == trail[-1]:
                retired = target in tree.whole.position
                cause = (
                    f"the concept “{target}” is retired"
                    if retired
                    else f"no concept has the id “{target}”, nor that name alone"
                )
                raise InputError(
                    cause if target else f"“{term}” has no target", file or tree.source.name, line
                )
            if above in trail:
                raise InputError(f"“{term}” and “{target}” would lie under each other", file, line)
            trail.append(above)
        order |= dict.fromkeys(reversed(trail))
    return list(order)
