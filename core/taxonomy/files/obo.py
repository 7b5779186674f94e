"""OBO, the flat format of biomedical ontologies."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...files import limits
from ...files.layout import Reading, Skipped
from ...files.source import Edit, Source
from ...files.tables.delimited import lines
from ..edit import Builder
from .tree import Names, NewConcept, TreeFile

_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(\w*)')
_PLAIN = re.compile(r"(?:[^\\\s]|\\.|\s(?![!{]))*")  # Up to a comment or a modifier.


@dataclass
class Stanza:
    line: int
    last_line: int = 0
    tags: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def read(source: Source) -> TreeFile | None:
    if not re.search(r"(^|[\r\n])\[Term\]\s*[\r\n]\w+:", source.text):
        return None
    stanzas = _stanzas(source)
    builder, retired, reading = Builder(), set(), Reading(source.name, "OBO")
    by_id: dict[str, Stanza] = {}
    for stanza in stanzas:
        line, tags = stanza.line, stanza.tags
        id, name = (_plain(next(iter(tags[tag]), "")) for tag in ("id", "name"))
        if not id or not name:
            reading.skipped.append(Skipped(line, "no id or no name", id))
            continue
        synonyms = [text for text, scope in map(_quoted, tags["synonym"]) if text and scope == "EXACT"]
        limits.check_term(name, "", source.name, line)
        concept = builder.concept(id, id, [name, *synonyms], _quoted(next(iter(tags["def"]), ""))[0])
        by_id[id] = stanza
        if "true" in map(_plain, tags["is_obsolete"]):
            retired.add(concept)
    for id, stanza in by_id.items():
        for parent in map(_plain, stanza.tags["is_a"]):
            if parent in by_id:
                builder.edge(builder.position[id], builder.position[parent])

    def write(added: Sequence[NewConcept], names: Names) -> bytes:
        synonyms = defaultdict(list)
        for id, name in names:
            synonyms[id].append(f'synonym: "{_escaped(name)}" EXACT []')
        namespaces = {id: stanza.tags["namespace"][:1] for id, stanza in by_id.items()}
        written = []
        for new in added:
            namespaces[new.id] = namespaces[new.parent]
            written += ["", "[Term]", f"id: {new.id}", f"name: {_escaped(new.term, '!{')}"]
            written += [f"namespace: {name}" for name in namespaces[new.id]]
            written += [f'def: "{_escaped(new.definition)}" []'] if new.definition else []
            written += [*synonyms.pop(new.id, []), f"is_a: {new.parent} ! {new.path[-2]}"]
        ends = source.line_ends()
        inserted = (
            Edit(ends[by_id[id].last_line - 1], source.newline + text)
            for id, texts in synonyms.items()
            for text in texts
        )
        return source.edited([*inserted, source.appending(written)])

    return TreeFile(source, builder.build(source.name), reading, write, (".obo",), retired, holds_names=True)


def _stanzas(source: Source) -> list[Stanza]:
    """Those that are headed [Term]."""
    stanzas: list[Stanza] = []
    stanza = Stanza(1)
    for line, text in lines(source.text):
        if text.startswith("["):
            stanza = Stanza(line)
            if text.strip() == "[Term]":
                stanzas.append(stanza)
                limits.check(len(stanzas), limits.ROWS, "concepts", source.name)
        elif ":" in text:
            tag, _, value = text.partition(":")
            stanza.tags[tag.strip()].append(value.strip())
            stanza.last_line = line
    return stanzas


def _plain(value: str) -> str:
    return _unescaped(_PLAIN.match(value)[0]).strip()  # type: ignore[index]


def _quoted(value: str) -> tuple[str, str]:
    """The text in quotes, and the word after it."""
    match = _QUOTED.match(value)
    return (_unescaped(match[1]), match[2]) if match else ("", "")


def _unescaped(text: str) -> str:
    return (
        re.sub(r"\\(.)", lambda match: " " if match[1] in "nWt" else match[1], text) if "\\" in text else text
    )


def _escaped(text: str, marks: str = '"') -> str:
    return re.sub(rf"([\\{marks}])", r"\\\1", text)
