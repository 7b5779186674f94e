"""How a file is read: what the user says of it, and what kindof then finds."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypedDict


class Layout(TypedDict, total=False):
    """What a user says of a file. Whatever is left out is worked out from the file's values."""

    sheet: str  # Of a workbook; in JSON, the key that holds the table.
    header: bool  # Whether the table has one.
    header_row: int  # Its line, from 1.
    columns: dict[str, int]  # Every role that has a column, with its position from 0.
    named: dict[str, str]  # Only some roles, each with a header, a number from 1, or "none".
    true: list[str]  # The labels that mean "is a kind of".
    false: list[str]  # Those that mean "is not". By default, all the others.
    language: str  # Of the names and definitions in RDF.


class Skipped(NamedTuple):
    line: int
    reason: str
    text: str


@dataclass
class Reading:
    """How a file was read, for pages to show and commands to print."""

    file: str
    form: str
    sheet: str = ""
    header_row: int | None = None
    columns: dict[str, str] = field(default_factory=dict)  # From each role to its column's name.
    labels: dict[str, str] = field(default_factory=dict)  # From each label to what it means.
    language: str = ""
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def summary(self, found: str) -> str:
        """A sentence on what was `found` and how, and then the notes."""
        how = [f"sheet “{self.sheet}”"] if self.sheet else []
        how += [f"header in line {self.header_row}"] if self.header_row else []
        how += [f"{role} = {name}" for role, name in self.columns.items()]
        text = f"{self.file}: {found} as {self.form}"
        if how:
            text += f" ({', '.join(how)})"
        if self.skipped:
            some = "; ".join(f"line {skip.line}: {skip.reason}" for skip in sorted(self.skipped)[:3])
            text += f", {len(self.skipped):,} skipped ({some}{'; …' if len(self.skipped) > 3 else ''})"
        return " ".join([f"{text}.", *self.notes])

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {"skipped": [skip._asdict() for skip in sorted(self.skipped)]}
