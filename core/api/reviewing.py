"""A review: incoming terms with their suggested places, and the user's decision on each. Every decision is saved.

A decision's target is a concept's id or, for a term that was accepted in the same review, `row:` and its number.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from ..datasets.lists import Query
from ..datasets.user_files import open_tree
from ..files.errors import InputError
from ..files.folders import write_file
from ..files.saved import Shelf, open_item
from ..files.source import Source, open_source
from ..files.words import key
from ..placement import placer
from ..placement.spellings import first_spellings
from ..spaces import open_space
from ..taxonomy import Taxonomy
from ..taxonomy.edit import extended
from ..taxonomy.files import TreeFile
from .decisions import Decision, Growth, apply_decisions, concept_named, read_decisions
from .placing import Incoming, Row, incoming, placements

SUGGESTIONS, SUGGESTED = "suggestions.json", 8
_deciding = Lock()


class Choice(NamedTuple):
    verdict: str
    target: str = ""
    name: str = ""  # If the term was renamed.


Changes = Mapping[int, Choice | None]  # For some rows; None takes a decision back.


def start_review(shelf: Shelf, taxonomy: str, space: str, wordnet: bool, model: str) -> "Review":
    details = {"taxonomy": taxonomy, "space": space, "wordnet": wordnet, "model": model, "decisions": {}}
    name = f"Review of {open_item(taxonomy).name}"
    return Review(shelf.add("review", name, {SUGGESTIONS: b"[]"}, **details).reference)


def add_batch(review: str, terms: str) -> str:
    """Place the terms that a review does not have yet, among the additions accepted so far too."""
    opened = Review(review)
    had = {_identity(row["term"], row.get("source")) for row in opened.rows}
    batch = {_identity(term.query.term, term.source): term for term in reversed(incoming(open_source(terms)))}
    Review(review).append(opened.placed([term for same, term in reversed(batch.items()) if same not in had]))
    return review


def _identity(term: str, source: Row | None) -> tuple[str, str]:
    return term, source["id"] if source else ""


class Review:
    def __init__(self, reference: str) -> None:
        self.item = open_item(reference)
        file = self.item.folder / SUGGESTIONS
        self.rows = _suggestions(file, file.stat().st_mtime_ns, file.stat().st_size)

    @cached_property
    def tree(self) -> TreeFile:
        return open_tree(open_source(self.item.details["taxonomy"]))

    @property
    def model(self) -> str:
        return self.item.details.get("model", "best")

    @property
    def settings(self) -> dict[str, Any]:
        return {name: self.item.details[name] for name in ("taxonomy", "space", "wordnet")}

    @cached_property
    def stored(self) -> dict[int, Choice]:
        return {int(row): Choice(**choice) for row, choice in self.item.details["decisions"].items()}

    @cached_property
    def decisions(self) -> dict[int, Choice]:
        """Those whose target the taxonomy has, each after the one that it builds on."""
        waiting = {
            row: choice._replace(target=self._id(choice.target))
            for row, choice in sorted(self.stored.items())
        }
        done: dict[int, Choice] = {}
        known = {"", *self.tree.taxonomy.ids}
        while ready := {
            row: choice for row, choice in waiting.items() if choice.target in known and row not in done
        }:
            done |= ready
            known |= {f"row:{row}" for row, choice in ready.items() if choice.verdict == "new"}
        return done

    def _id(self, target: str) -> str:
        """Format 1 may have another id for the concept: a relative URI made absolute, or a path with an id in it."""
        taxonomy = self.tree.taxonomy
        if not target or target.startswith("row:") or target in taxonomy.position:
            return target
        endings = [target.removeprefix("https://example.org/"), target.rpartition(" : ")[2]]
        found = (concept_named(taxonomy, ending) for ending in endings)
        return next((taxonomy.ids[concept] for concept in found if concept is not None), target)

    def name(self, row: int) -> str:
        return self.stored.get(row, Choice("")).name or self.rows[row]["term"]

    @cached_property
    def taxonomy(self) -> Taxonomy:
        """With the accepted terms at its end."""
        added = (
            (
                f"row:{row}",
                choice.name or self.rows[row]["term"],
                self.rows[row].get("definition", ""),
                choice.target,
            )
            for row, choice in self.decisions.items()
            if choice.verdict == "new"
        )
        return _extended(self.tree.taxonomy, tuple(added))

    def placed(self, terms: list[Incoming], hidden: Iterable[int] = ()) -> Sequence[Row]:
        added, details = len(self.taxonomy) - len(self.tree.taxonomy), self.item.details
        index = placer.index_of(self.taxonomy, open_space(details["space"]), details["wordnet"], added)
        return placements(index, terms, SUGGESTED, self.model, tuple(hidden))

    def suggestion(self, row: int, name: str) -> Row:
        """A row's placement as it is now: under this name, and with the terms that have been accepted since."""
        term = Incoming(Query(name, self.rows[row].get("definition", "")), self.rows[row].get("source"))
        return self.placed([term], self.own_concepts(row))[0]

    def own_concepts(self, row: int) -> list[int]:
        """The concept that the row has become, if it has, and those under it."""
        concept = self.taxonomy.position.get(f"row:{row}")
        own = [] if concept is None else [concept]
        return [*own, *self.taxonomy.descendants(own)]

    def open_rows(self) -> list[int]:
        return [row for row in range(len(self.rows)) if row not in self.decisions]

    def sure(self, threshold: float) -> dict[int, Choice]:
        """The open rows' verdicts that reach the threshold. A second spelling becomes another name of the first."""
        choices = {
            row: Choice(found["verdict"], target)
            for row in self.open_rows()
            if (found := self.rows[row])["score"] >= threshold
            if not (target := self._id((found["target"] or {}).get("id", "")))
            or target in self.taxonomy.position
        }
        accepted = [row for row, choice in (self.decisions | choices).items() if choice.verdict == "new"]
        for row, first in zip(accepted, first_spellings(list(map(self.name, accepted))), strict=True):
            if row in choices and accepted[first] != row:
                choices[row] = Choice("same", f"row:{accepted[first]}")
        return choices

    def decide(self, changes: Changes) -> Changes:
        """Record decisions, and return the changes that would undo them. Those made in another tab are kept."""
        with _deciding:
            now = Review(self.item.reference)
            for row, choice in changes.items():
                if (
                    choice
                    and now.taxonomy.position.get(choice.target) in now.own_concepts(row)
                    and len(changes) == 1
                ):
                    raise InputError(f"“{self.name(row)}” cannot go under itself.")
            before = now.stored
            merged = {**before, **changes}
            now.item.update(
                decisions={str(row): choice._asdict() for row, choice in merged.items() if choice}
            )
        return {row: before.get(row) for row in changes}

    def append(self, rows: Sequence[Row]) -> None:
        write_file(self.item.folder / SUGGESTIONS, json.dumps([*self.rows, *rows]).encode())

    def as_decisions(self, decisions: Mapping[int, Choice]) -> list[Decision]:
        """In the order of the rows, with an accepted term's name where it is the target."""
        names = {f"row:{row}": choice.name or self.rows[row]["term"] for row, choice in self.stored.items()}
        return [
            Decision(
                name or self.rows[row]["term"],
                verdict,
                names.get(target, target),
                self.rows[row].get("definition", ""),
            )
            for row, (verdict, target, name) in sorted(decisions.items())
        ]

    def growth(self) -> Growth:
        return apply_decisions(self.tree, self.as_decisions(self.decisions))

    def records(self, decisions: Mapping[int, Choice]) -> list[Row]:
        """A table that `grow --decisions` and `take_decisions` read."""
        return [
            {
                "term": term,
                "verdict": verdict,
                "target": target,
                "definition": definition,
                "incoming": self.rows[row]["term"],
            }
            for row, (term, verdict, target, definition, *_) in zip(
                sorted(decisions), self.as_decisions(decisions), strict=True
            )
        ]

    def take_decisions(self, source: Source) -> Changes:
        """Apply a table of decisions. Its terms that the review lacks become rows."""
        decisions = read_decisions(source)
        # This only checks them.
        apply_decisions(self.tree, [*self.as_decisions(self.decisions), *decisions], source.name)
        free: dict[str, list[int]] = {}
        for row, found in enumerate(self.rows):
            free.setdefault(key(found["term"]), []).append(row)
        rows: list[int] = []
        added: list[Row] = []
        for decision in decisions:
            term = decision.incoming or decision.term
            if not free.get(key(term)):
                free[key(term)] = [len(self.rows) + len(added)]
                added.append(_unplaced(term, decision.definition))
            rows.append(free[key(term)].pop(0))
        targets = {
            key(self.name(row)): f"row:{row}"
            for row, choice in self.decisions.items()
            if choice.verdict == "new"
        }
        targets |= {
            key(one.term): f"row:{row}"
            for row, one in zip(rows, decisions, strict=True)
            if one.verdict == "new"
        }

        def choice(row: int, decision: Decision) -> Choice:
            target = "" if decision.verdict == "outside" else decision.target
            if (
                target not in self.tree.taxonomy.position
                and targets.get(key(target), f"row:{row}") != f"row:{row}"
            ):
                target = targets[key(target)]
            return Choice(
                decision.verdict,
                target,
                decision.term if decision.incoming not in ("", decision.term) else "",
            )

        self.append(added)
        return self.decide(
            {row: choice(row, decision) for row, decision in zip(rows, decisions, strict=True)}
        )


def _unplaced(term: str, definition: str) -> Row:
    return {
        "term": term,
        "definition": definition,
        "verdict": "outside",
        "score": 0.0,
        "target": None,
        "parents": [],
    }


_extended = lru_cache(4)(extended)


@lru_cache(4)
def _suggestions(file: Path, changed: int, size: int) -> list[Row]:
    return list(map(_migrated, json.loads(file.read_bytes())))


def _migrated(row: Row) -> Row:
    """A row of format 1 is a prediction: its hypernyms are the parents."""
    if "hypernyms" not in row:
        return row
    parents = row["hypernyms"]
    first = (
        {"verdict": "new", "score": parents[0]["score"], "target": parents[0]}
        if parents and not row["known"]
        else {}
    )
    return _unplaced(row["term"], row["definition"]) | first | {"parents": parents}
