"""An RDF file's statements, parsed by rdflib; and more statements, written after the file's own in its syntax."""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from ...files.errors import InputError
from ...files.source import Edit, Source
from ...files.tables.json_text import JsonEditor, is_json, parse

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
XL = "http://www.w3.org/2008/05/skos-xl#"
BASE = "https://relative.invalid/"  # Taken off again, so that a relative id stays relative.
SUFFIXES = {
    "turtle": (".ttl", ".n3"),
    "nt": (".nt", ".ttl"),
    "xml": (".rdf", ".xml", ".owl", ".skos"),
    "json-ld": (".jsonld", ".json"),
}
_PREFIX = re.compile(r"^[ \t]*@?prefix\s+([\w.-]*):\s*<([^>]*)>", re.I | re.M)
_STATEMENT = re.compile(r"^(<[^>\s]*>|_:\S+)\s+<[a-z]+:[^>\s]*>\s+[<\"_]", re.M)


class Text(NamedTuple):
    value: str
    language: str = ""


Triple = tuple[str, str, str | Text]


def syntax_of(source: Source) -> str | None:
    """By what the file holds, since a pipe has no name and `.owl` may be either."""
    opening = source.text[:20_000]
    if is_json(source):
        return "json-ld" if re.search(r'"@(context|graph|id)"\s*:', opening) else None
    if re.match(r"\s*<(\?xml|!|[\w.-]+:RDF\b)", opening):
        return "xml"
    if _PREFIX.search(opening):
        return "turtle"
    if _STATEMENT.search(opening):
        return "nt" if source.suffix == ".nt" else "turtle"
    return "turtle" if source.suffix in (".ttl", ".nt", ".rdf", ".owl", ".skos") else None


class Triples:
    def __init__(self, source: Source, syntax: str) -> None:
        self.source, self.syntax, self.suffixes = source, syntax, SUFFIXES[syntax]
        self.by_property: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
        self._check_self_contained()
        self._parse()
        self.by_property = dict(self.by_property)

    def about(self, node: str, property: str) -> list[Any]:
        values = self.by_property.get(property)
        return values.get(node, []) if values else []

    def pairs(self, property: str) -> Iterator[tuple[str, str]]:
        """The nodes that the property links."""
        for node, values in self.by_property.get(property, {}).items():
            yield from ((node, value) for value in values if isinstance(value, str))

    def _check_self_contained(self) -> None:
        source = self.source
        if self.syntax == "xml" and re.search(r"<!ENTITY[^>]*(&|SYSTEM|PUBLIC)", source.text):
            raise InputError("XML entities that refer to other entities or files are not read", source.name)
        values = [parse(source.text, source.name)] if self.syntax == "json-ld" else []
        while values:
            value = values.pop()
            if isinstance(value, dict):
                if "@import" in value or _names_a_document(value.get("@context")):
                    cause = "its @context is in another document, which kindof does not fetch; put it into the file"
                    raise InputError(cause, source.name)
                values += value.values()
            elif isinstance(value, list):
                values += value

    def _parse(self) -> None:
        import rdflib

        def plain(term: Any) -> Any:
            if isinstance(term, rdflib.Literal):
                return Text(str(term).strip(), term.language or "")
            return f"_:{term}" if isinstance(term, rdflib.BNode) else str(term).removeprefix(BASE)

        class Collector(rdflib.store.Store):
            """rdflib's own store would spend as long on its indexes as the parser does on the file."""

            context_aware = formula_aware = graph_aware = True

            def add(_, triple: Any, *context: Any, **quoted: Any) -> None:
                self.by_property[str(triple[1])][plain(triple[0])].append(plain(triple[2]))

            def add_graph(_, graph: Any) -> None:
                pass

        # It reports each odd literal, with a traceback.
        logging.getLogger("rdflib").setLevel(logging.CRITICAL)
        try:
            rdflib.Graph(Collector()).parse(data=self.source.text, format=self.syntax, publicID=BASE)
        except Exception as error:  # Each of rdflib's parsers has errors of its own.
            cause = " ".join(str(error).split())[:200]
            raise InputError(f"not valid RDF ({cause})", self.source.name) from error

    def extended(self, triples: Sequence[Triple]) -> bytes:
        if any(str(part).startswith("_:") for triple in triples for part in triple):
            raise InputError("nothing can be added to a concept that has no URI", self.source.name)
        nodes = [
            (node, [triple[1:] for triple in same])
            for node, same in groupby(triples, lambda triple: triple[0])
        ]
        writers = {"xml": self._as_xml, "json-ld": self._as_json}
        return writers.get(self.syntax, self._as_turtle)(nodes)

    def _as_turtle(self, nodes: list[tuple[str, list[Any]]]) -> bytes:
        prefixes = dict(_PREFIX.findall(self.source.text))

        def spelled(part: str | Text) -> str:
            if isinstance(part, Text):
                text = json.dumps(part.value, ensure_ascii=False)
                return f"{text}@{part.language}" if part.language else text
            if prefixes and part == f"{RDF}type":
                return "a"
            for prefix, namespace in prefixes.items():
                if part.startswith(namespace) and re.fullmatch(r"\w[\w-]*", part[len(namespace) :], re.ASCII):
                    return f"{prefix}:{part[len(namespace) :]}"
            return f"<{part}>"

        lines = []
        for node, facts in nodes:
            texts = [f"{spelled(property)} {spelled(value)}" for property, value in facts]
            if prefixes:
                lines.append(f"{spelled(node)} {' ; '.join(texts)} .")
            else:  # N-Triples, which Turtle's readers take too.
                lines += [f"{spelled(node)} {text} ." for text in texts]
        return self.source.edited([self.source.appending(lines)])

    def _as_xml(self, nodes: list[tuple[str, list[Any]]]) -> bytes:
        from xml.sax.saxutils import (  # It loads urllib, which would slow every command's start.
            escape,
            quoteattr,
        )

        text = self.source.verbatim
        closing = [*re.finditer(r"</(?:[\w.-]+:)?RDF\s*>", text)]
        if not closing:
            raise InputError(
                "nothing can be added to RDF/XML that is not enclosed in rdf:RDF", self.source.name
            )
        root = re.search(r"<(?:[\w.-]+:)?RDF\b[^>]*>", text)
        declared = {
            uri: prefix
            for prefix, uri in re.findall(r"""xmlns:([\w.-]+)=["']([^"']*)""", root[0] if root else "")
        }
        own = "" if declared.get(RDF) == "rdf" else f' xmlns:rdf="{RDF}"'
        lines = []
        for node, facts in nodes:
            lines.append(f"  <rdf:Description{own} rdf:about={quoteattr(node)}>")
            for property, value in facts:
                name = re.split(r"[/#]", property)[-1]
                namespace = property.removesuffix(name)
                tag = f"{declared[namespace]}:{name}" if namespace in declared else name
                opening = tag if namespace in declared else f'{tag} xmlns="{namespace}"'
                if isinstance(value, Text):
                    language = f' xml:lang="{value.language}"' if value.language else ""
                    lines.append(f"    <{opening}{language}>{escape(value.value)}</{tag}>")
                else:
                    lines.append(f"    <{opening} rdf:resource={quoteattr(value)}/>")
            lines.append("  </rdf:Description>")
        added = "".join(line + self.source.newline for line in lines)
        if not re.search(r"""^[^>]*encoding=["']utf-""", text, re.I):
            added = added.encode("ascii", "xmlcharrefreplace").decode()
        return self.source.edited([Edit(closing[-1].start(), added)])

    def _as_json(self, nodes: list[tuple[str, list[Any]]]) -> bytes:
        def spelled(value: str | Text) -> dict[str, str]:
            if not isinstance(value, Text):
                return {"@id": value}
            return {"@value": value.value} | ({"@language": value.language} if value.language else {})

        objects = []
        for node, facts in nodes:
            described: dict[str, Any] = {"@id": node}
            for property, value in facts:
                if property == f"{RDF}type":
                    described["@type"] = value
                else:
                    described.setdefault(property, []).append(spelled(value))
            objects.append(described)
        editor, document = JsonEditor(self.source), parse(self.source.text, self.source.name)
        if isinstance(document, list):
            editor.extend((), objects)
        else:
            editor.add_under(
                (), "@graph" if isinstance(document.get("@graph"), list) else "@included", objects
            )
        return editor.result()


def _names_a_document(context: Any) -> bool:
    return isinstance(context, str) or (isinstance(context, list) and any(map(_names_a_document, context)))
