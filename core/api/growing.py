"""Giving a taxonomy's file back with the user's decisions in it. No model is involved."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from ..datasets.user_files import open_tree
from ..files import limits, progress
from ..files.errors import InputError
from ..files.source import Source, open_source
from ..files.tables import Grid, find_table, first_readable
from ..files.tables.table import DEFINITION
from ..files.words import key
from ..taxonomy.files import Addition, OtherName, TreeFile

VERDICTS = ("new", "same", "outside")
# Files with these endings are expected to have one form. Any other, such as .txt, may hold any text.
_TELLING = (
    ".xlsx .xlsm .xls .csv .tsv .json .jsonl .jsonld .ttl .nt .rdf .xml .owl .obo .gz .zip .pdf".split()
)


class Decision(NamedTuple):
    term: str
    verdict: str  # "new" under the target, the "same" as it, or "outside".
    target: str = ""  # A concept's id, or another new term.
    definition: str = ""
    line: int | None = None  # In the table that it came from.


@dataclass
class Growth:
    """What some decisions do to a file."""

    tree: TreeFile
    additions: list[Addition] = field(default_factory=list)
    names: list[OtherName] = field(default_factory=list)
    outcomes: list[str] = field(default_factory=list)  # For each decision, in words.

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
                "path": " > ".join(one.path),
            }
            | {"definition": one.definition}
            for one in new
        ]
        for term, concept in self.names:
            is_old = concept < len(taxonomy)
            id, path = (
                (taxonomy.ids[concept], taxonomy.path(concept))
                if is_old
                else new[concept - len(taxonomy)][:2]
            )
            rows.append({"term": term, "verdict": "same", "target": id, "path": " > ".join(path)})
        return rows


def grow(taxonomy: str | Path | Source, placed: str | Path | Source | Iterable[Sequence[str]]) -> bytes:
    """The taxonomy's own file, plus each (term, parent's id) or (term, parent's id, definition).

    `placed` may also be a table of decisions, with `term`, `verdict` and `target`.

    >>> grow("assets/samples/shop.txt", [("Blueberries", "Groceries > Fruit")])[-32:]
    b'Groceries > Fruit > Blueberries\\n'
    """
    tree = open_tree(open_source(taxonomy))
    if isinstance(placed, str | Path | Source):
        source = open_source(placed)
        return apply_decisions(tree, read_decisions(source), source.name).file()
    return apply_decisions(tree, [Decision(term, "new", *rest) for term, *rest in placed]).file()  # type: ignore[arg-type]


def read_decisions(source: Source) -> list[Decision]:
    def read(grid: Grid) -> list[Decision]:
        table = find_table(grid)
        table.assign_by_header(
            {role: [role] for role in ("term", "verdict", "target")} | {"definition": DEFINITION}
        )
        if not table.columns.keys() >= {"term", "verdict", "target"}:
            raise InputError(
                f"decisions need the columns term, verdict and target, not {table.seen()}", table.file
            )
        table.require("term", "verdict")
        table.check_lengths("term", "definition")
        progress.note(table.summary("decisions"))
        verdicts = [verdict.lower() for verdict in table.column("verdict")]
        lines = (line for line, _ in table.rows)
        return list(
            map(
                Decision,
                table.column("term"),
                verdicts,
                table.column("target"),
                table.column("definition"),
                lines,
            )
        )

    return first_readable(source, read)


def apply_decisions(tree: TreeFile, decisions: Sequence[Decision], file: str | None = None) -> Growth:
    """A term that the file has already, or cannot hold, is left out with a note, and the rest go on."""
    taxonomy, growth = tree.taxonomy, Growth(tree, outcomes=["left out"] * len(decisions))
    decisions = [
        decision._replace(term=_one_line(decision.term), definition=_one_line(decision.definition))
        for decision in decisions
    ]
    concepts: dict[str, int | None] = {}  # Of the new terms; None for one that was left out.
    added: dict[tuple[str, int], int] = {}
    named: set[tuple[str, int]] = set()
    for at in _parents_first(tree, decisions, file):
        term, verdict, target, definition, _ = decisions[at]
        concept = (
            _concept(tree, target)
            if key(target) not in concepts or target in taxonomy.position
            else concepts[key(target)]
        )
        obstacle = f"“{target}” was left out" if concept is None else tree.obstacle(term)
        if verdict == "same" and not tree.holds_names and concept is not None:
            obstacle = None
        if obstacle or concept is None:
            progress.note(f"“{term}” is left out: {obstacle}.")
            growth.outcomes[at] = f"left out: {obstacle}"
            concepts.setdefault(key(term), None)
            continue
        known = taxonomy.senses.get(key(term), [])
        if verdict == "same":
            concepts.setdefault(key(term), concept)
            growth.outcomes[at] = "there already"
            if concept not in known and (key(term), concept) not in named:
                named.add((key(term), concept))
                growth.names.append(OtherName(term, concept))
                growth.outcomes[at] = (
                    "another name" if tree.holds_names else "another name, which this form cannot hold"
                )
            continue
        there = next(
            (old for old in known if concept in taxonomy.parents[old]), added.get((key(term), concept))
        )
        growth.outcomes[at] = "added" if there is None else "there already"
        if there is None:
            there = added[key(term), concept] = len(taxonomy) + len(growth.additions)
            growth.additions.append(
                Addition(term, definition if tree.source.can_hold(definition) else "", concept)
            )
        concepts.setdefault(key(term), there)
    return growth


def _one_line(text: str) -> str:
    return " ".join("".join(sign if sign >= " " else " " for sign in text).split())


def _concept(tree: TreeFile, target: str) -> int | None:
    """By its id; or else by its path or its name, if that is one concept's alone."""
    taxonomy = tree.taxonomy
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
            term, _, target, _, line = decisions[trail[-1]]
            above = new.get(key(target), trail[-1])
            if target in tree.taxonomy.position or (
                above == trail[-1] and _concept(tree, target) is not None
            ):
                break
            if above == trail[-1]:
                retired = target in tree.whole.position
                cause = (
                    f"the concept “{target}” is retired" if retired else f"no concept has the id “{target}”"
                )
                raise InputError(
                    cause if target else f"“{term}” has no target", file or tree.source.name, line
                )
            if above in trail:
                raise InputError(f"“{term}” and “{target}” would lie under each other", file, line)
            trail.append(above)
        order |= dict.fromkeys(reversed(trail))
    return list(order)


def check_suffix(tree: TreeFile, out: str | Path) -> None:
    """A grown file keeps its form, so its name must not promise another."""
    suffix, own = PurePath(out).suffix.lower(), tree.source.suffix
    is_text = not tree.source.is_workbook
    if suffix not in (own, *tree.suffixes) and (suffix in _TELLING or not is_text):
        wanted = own or next(iter(tree.suffixes), ".txt")
        raise InputError(f"a grown taxonomy keeps its form, so the name must end in {wanted}", str(out))
