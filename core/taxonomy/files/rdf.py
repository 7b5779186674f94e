"""SKOS thesauri and OWL or RDFS classes. A new concept is described with the properties that its parent has."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ...files import limits
from ...files.layout import Reading
from ...files.source import Source
from ...files.tables.header import plain
from ..edit import Builder
from . import roles
from .tree import Names, NewConcept, TreeFile
from .triples import OWL, RDF, RDFS, SKOS, XL, Text, Triple, Triples, syntax_of

OBO = "http://www.geneontology.org/formats/oboInOwl#"
TYPE, LITERAL_FORM = f"{RDF}type", f"{XL}literalForm"
BROADER, NARROWER, SUBCLASS = f"{SKOS}broader", f"{SKOS}narrower", f"{RDFS}subClassOf"
CONCEPTS, CLASSES = (f"{SKOS}Concept",), (f"{OWL}Class", f"{RDFS}Class")
NAMES = (f"{SKOS}prefLabel", f"{XL}prefLabel", f"{RDFS}label", "http://purl.org/dc/terms/title")
OTHER_NAMES = (f"{SKOS}altLabel", f"{XL}altLabel", f"{OBO}hasExactSynonym")
DEFINITIONS = [f"{SKOS}definition", "http://purl.obolibrary.org/obo/IAO_0000115", f"{RDFS}comment"]
DEFINITIONS += ["http://purl.org/dc/terms/description", f"{SKOS}scopeNote"]
# Of the text, where a name or a definition is a node.
HOLDERS = (LITERAL_FORM, f"{RDF}value", f"{RDFS}label")


def read(source: Source) -> TreeFile | None:
    if not (syntax := syntax_of(source)):
        return None
    graph = Triples(source, syntax)
    broader = [*graph.pairs(BROADER), *((low, high) for high, low in graph.pairs(NARROWER))]
    subclasses = list(graph.pairs(SUBCLASS))
    is_skos = len(broader) >= len(subclasses)
    types = CONCEPTS if is_skos else CLASSES
    edges = broader if is_skos else [edge for edge in subclasses if not any(map(_is_scaffold, edge))]
    typed = (
        node for node, type in graph.pairs(TYPE) if type in types and (is_skos or not _is_scaffold(node))
    )
    nodes = sorted({*typed, *(node for edge in edges for node in edge)})
    limits.check(len(nodes), limits.ROWS, "concepts", source.name)
    named = {node: texts for node in nodes if (texts := _texts(graph, node, NAMES))}
    language = (source.layout or {}).get("language") or _usual_language([*named.values()])
    # The unnamed ones belong to other vocabularies, unless they link two that are here.
    if len(named) > len(nodes) / 2:
        linking = {child for child, _ in edges} & {parent for _, parent in edges}
        nodes = [
            node
            for node in nodes
            if node in named or node in linking or (is_skos and graph.about(node, TYPE))
        ]
    builder = Builder()
    for node in nodes:
        name = _in_language(named.get(node, []), language)[:1] or named.get(node, [])[:1]
        own = name[0].language if name else language
        others = _in_language(_texts(graph, node, OTHER_NAMES), own)
        names = [text.value for text in name] or [re.split(r"[/#]", node.rstrip("/#"))[-1] or node]
        limits.check_term(names[0], "", source.name)
        definition = _in_language(_texts(graph, node, DEFINITIONS), own)[:1]
        builder.concept(
            node, node, names + [text.value for text in others], "".join(d.value for d in definition)
        )
    position = builder.position
    for child, parent in sorted(
        (position[low], position[high]) for low, high in edges if low in position and high in position
    ):
        builder.edge(child, parent)

    def write(added: Sequence[NewConcept], names: Names) -> bytes:
        return graph.extended(list(_statements(graph, is_skos, language, added, names)))

    reading = Reading(source.name, "SKOS" if is_skos else "OWL or RDFS classes", language=language)
    retired = {position[node] for node in _retired(graph) if node in position}
    return TreeFile(
        source, builder.build(source.name), reading, write, graph.suffixes, retired, holds_names=True
    )


def _is_scaffold(node: str) -> bool:
    """A restriction, or one of the classes that OWL and RDFS themselves consist of."""
    return node.startswith(("_:", OWL, RDFS, RDF))


def _retired(graph: Triples) -> Iterator[str]:
    for property, values in graph.by_property.items():
        name = plain(re.split(r"[/#]", property)[-1])
        if name in roles.RETIRED:
            for node, found in values.items():
                texts = (
                    value.value if isinstance(value, Text) else re.split(r"[/#]", value)[-1]
                    for value in found
                )
                if any(roles.is_retired(name, text) for text in texts):
                    yield node
    yield from (node for node, type in graph.pairs(TYPE) if type == f"{OWL}DeprecatedClass")


def _texts(graph: Triples, node: str, properties: Sequence[str]) -> list[Text]:
    found = []
    for property in properties:
        texts: list[Any] = []
        for value in graph.about(node, property):
            if isinstance(value, Text):
                texts.append(value)
            else:
                texts += [text for holder in HOLDERS for text in graph.about(value, holder)]
        found += sorted(text for text in texts if isinstance(text, Text) and text.value)
    return found


def _usual_language(names: list[list[Text]]) -> str:
    """English, which the models know, if many concepts have a name in it; or else the commonest."""
    counts = Counter(language for texts in names for language in {text.language for text in texts})
    english = [language for language, _ in counts.most_common() if language[:2] == "en"]
    if english and counts[english[0]] > len(names) / 4:
        return english[0]
    return min(counts, key=lambda language: (-counts[language], language), default="")


def _in_language(texts: list[Text], language: str) -> list[Text]:
    """Those in the language or one of its regions, then those that name none."""
    fitting = (text for text in texts if text.language.split("-")[0] in (language.split("-")[0], ""))
    return sorted(fitting, key=lambda text: (text.language != language, not text.language))


def _statements(
    graph: Triples, is_skos: bool, language: str, added: Sequence[NewConcept], names: Names
) -> Iterator[Triple]:
    def usual(properties: Sequence[str]) -> str:
        return max(properties, key=lambda property: len(graph.by_property.get(property, ())))

    def naming(node: str, property: str, text: str) -> list[Triple]:
        if not property.startswith(XL):
            return [(node, property, Text(text, language))]
        label = f"{node}-label-{re.sub(r'[^a-z0-9]+', '-', text.lower())}"
        return [
            (node, property, label),
            (label, TYPE, f"{XL}Label"),
            (label, LITERAL_FORM, Text(text, language)),
        ]

    name, other_name, definition = usual(NAMES), usual(OTHER_NAMES), usual(DEFINITIONS[:-1])
    if name.startswith(XL):
        other_name = f"{XL}altLabel"
    types = Counter(type for _, type in graph.pairs(TYPE))
    type = max(CONCEPTS if is_skos else CLASSES, key=types.__getitem__)
    schemes: dict[str, list[Any]] = {}
    for new in added:
        yield new.id, TYPE, type
        yield new.id, BROADER if is_skos else SUBCLASS, new.parent
        own = [*graph.about(new.parent, f"{SKOS}inScheme"), *graph.about(new.parent, f"{SKOS}topConceptOf")]
        schemes[new.id] = schemes.get(new.parent) or list(dict.fromkeys(own))
        yield from ((new.id, f"{SKOS}inScheme", scheme) for scheme in schemes[new.id])
        if new.definition:
            yield new.id, definition, Text(new.definition, language)
        yield from naming(new.id, name, new.term)
        if is_skos and NARROWER in graph.by_property:
            yield new.parent, NARROWER, new.id
    for id, text in names:
        yield from naming(id, other_name, text)
