"""SKOS thesauri, in Turtle, N-Triples or RDF/XML."""

import re
from collections.abc import Sequence
from itertools import count
from typing import Any

from ...files import limits
from ...files.errors import InputError
from ...files.source import Source
from ..edit import Builder
from .tree import Addition, TreeFile

NAMESPACE = b"www.w3.org/2004/02/skos/core#"
SUFFIXES = (".ttl", ".nt", ".rdf", ".xml", ".owl", ".skos")


def read(source: Source) -> TreeFile | None:
    if source.suffix not in SUFFIXES and NAMESPACE not in source.data[:5000]:
        return None
    from rdflib import RDF, SKOS, Literal, URIRef

    is_xml = re.match(r"\s*<(\?xml|!|rdf:)", source.text)
    syntax = "xml" if is_xml else "nt" if source.suffix == ".nt" else "turtle"
    graph = _parse(source, syntax)
    edges = {
        *graph.subject_objects(SKOS.broader),
        *((low, high) for high, low in graph.subject_objects(SKOS.narrower)),
    }
    nodes = sorted(
        {node for edge in edges for node in edge} | set(graph.subjects(RDF.type, SKOS.Concept)), key=str
    )
    limits.check(len(nodes), limits.ROWS, "concepts", source.name)

    def texts(node: Any, predicate: Any) -> list[Any]:
        """In English if there is any, as the encoder is; otherwise in whatever there is."""
        found = sorted(graph.objects(node, predicate), key=lambda text: (_language(text), str(text)))
        return [text for text in found if _language(text)[:2] in ("en", "")] or found[:1]

    builder = Builder()
    for node in nodes:
        preferred = texts(node, SKOS.prefLabel)[:1] or [re.split(r"[/#]", str(node).rstrip("/#"))[-1]]
        names = [str(name).strip() or str(node) for name in preferred + texts(node, SKOS.altLabel)]
        definition = str(next(iter(texts(node, SKOS.definition)), ""))
        limits.check_term(max(names, key=len), definition, source.name)
        builder.concept(node, str(node), names, definition)
    for child, parent in sorted((builder.position[low], builder.position[high]) for low, high in edges):
        builder.edge(child, parent)

    def grown(additions: Sequence[Addition]) -> bytes:
        bigger = _parse(source, syntax)
        for new in additions:
            parent = nodes[new.parent]
            base = re.sub(r"[^/#:]*$", "", str(parent)) + re.sub(r"[^a-z0-9]+", "-", new.term.lower()).strip(
                "-"
            )
            uris = (URIRef(base + (f"-{number}" if number else "")) for number in count())
            node = next(uri for uri in uris if (uri, None, None) not in bigger)
            language = _language(next(iter(texts(parent, SKOS.prefLabel)), "")) or None
            facts = [
                (RDF.type, SKOS.Concept),
                (SKOS.prefLabel, Literal(new.term, language)),
                (SKOS.broader, parent),
            ]
            facts += [(SKOS.definition, Literal(new.definition, language))] if new.definition else []
            facts += [(SKOS.inScheme, scheme) for scheme in graph.objects(parent, SKOS.inScheme)]
            for fact in facts:
                bigger.add((node, *fact))
            if (None, SKOS.narrower, None) in graph:
                bigger.add((parent, SKOS.narrower, node))
        return bigger.serialize(format=syntax, encoding="utf-8")

    return TreeFile(builder.build(source.name), "SKOS", grown)


def _language(text: Any) -> str:
    return getattr(text, "language", None) or ""


def _parse(source: Source, syntax: str) -> Any:
    import rdflib

    if syntax == "xml" and re.search(r"<!ENTITY[^>]*(&|SYSTEM|PUBLIC)", source.text):
        raise InputError("XML entities that refer to other entities or files are not read", source.name)
    try:
        # A fixed base keeps the working folder's path out of relative ids.
        return rdflib.Graph().parse(data=source.text, format=syntax, publicID="https://example.org/")
    except Exception as error:  # Each of rdflib's parsers has errors of its own.
        raise InputError(f"not valid RDF ({' '.join(str(error).split())[:200]})", source.name) from error
