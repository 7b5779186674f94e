"""Making taxonomies: from scratch, or from another with parts added or hidden."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import replace

from ..files import limits
from ..files.cache import digest
from ..files.words import key
from .graph import Taxonomy


class Builder:
    """Collects concepts, each under a handle of the caller's choice, and the edges between them."""

    def __init__(self) -> None:
        self.position: dict[Hashable, int] = {}
        self.ids: list[str] = []
        self.names: list[list[str]] = []
        self.definitions: list[str] = []
        self.parents: list[dict[int, None]] = []

    def concept(self, handle: Hashable, id: str, names: list[str], definition: str = "") -> int:
        concept = self.position.setdefault(handle, len(self.ids))
        if concept == len(self.ids):
            self.ids.append(id)
            self.names.append(names)
            self.definitions.append("")
            self.parents.append({})
        self.definitions[concept] = self.definitions[concept] or definition[: limits.DEFINITION_CHARACTERS]
        return concept

    def edge(self, child: int, parent: int) -> None:
        if child != parent:
            self.parents[child][parent] = None

    def build(self, name: str) -> Taxonomy:
        parents = [list(above) for above in self.parents]
        senses: dict[str, list[int]] = {}
        for concept, names in enumerate(self.names):
            for term in dict.fromkeys(map(key, names)):
                senses.setdefault(term, []).append(concept)
        columns = self.ids, self.names, self.definitions, parents
        return Taxonomy(name, digest(columns), *columns, "n" * len(parents), senses)


def from_pairs(name: str, pairs: Iterable[tuple[str, str, str]]) -> Taxonomy:
    """One concept for each term of these (hyponym, hypernym, hyponym's definition) triples."""
    builder = Builder()
    for hyponym, hypernym, definition in pairs:
        child = builder.concept(key(hyponym), hyponym, [hyponym], definition)
        builder.edge(child, builder.concept(key(hypernym), hypernym, [hypernym]))
    return builder.build(name)


def extended(taxonomy: Taxonomy, added: Sequence[tuple[str, str, str, str]]) -> Taxonomy:
    """With each (id, name, definition, parent's id) at the end. A parent may be an earlier one of them."""
    if not added:
        return taxonomy
    position, senses = dict(taxonomy.position), dict(taxonomy.senses)
    for concept, (id, name, _, _) in enumerate(added, len(taxonomy)):
        position[id] = concept
        senses[key(name)] = [*senses.get(key(name), []), concept]
    ids, names, definitions, parents = zip(*added, strict=True)
    return replace(
        taxonomy,
        fingerprint=digest(taxonomy.fingerprint, added),
        ids=[*taxonomy.ids, *ids],
        names=[*taxonomy.names, *([name] for name in names)],
        definitions=[*taxonomy.definitions, *definitions],
        parents=[*taxonomy.parents, *([position[parent]] for parent in parents)],
        pos=taxonomy.pos + "n" * len(added),
        senses=senses,
    )


def subset(taxonomy: Taxonomy, kept: list[int]) -> Taxonomy:
    """Only these concepts. One whose parent is gone hangs from the nearest ancestors that stay."""
    new = {old: position for position, old in enumerate(kept)}

    def above(concept: int) -> list[int]:
        found = list(taxonomy.parents[concept])
        for parent in found:
            if parent not in new:
                found += [next_up for next_up in taxonomy.parents[parent] if next_up not in found]
        return [new[parent] for parent in found if parent in new and parent != concept]

    senses = {term: [new[old] for old in olds if old in new] for term, olds in taxonomy.senses.items()}
    return replace(
        taxonomy,
        fingerprint=digest(taxonomy.fingerprint, kept),
        ids=[taxonomy.ids[old] for old in kept],
        names=[taxonomy.names[old] for old in kept],
        definitions=[taxonomy.definitions[old] for old in kept],
        parents=[above(old) for old in kept],
        pos="".join(taxonomy.pos[old] for old in kept),
        senses={term: concepts for term, concepts in senses.items() if concepts},
        instances=frozenset(new[old] for old in taxonomy.instances if old in new),
    )


def detach(taxonomy: Taxonomy, words: Collection[str]) -> Taxonomy:
    """Hide these words' own edges and definitions. Their synonyms stay, and they can still be answers."""
    names = list(taxonomy.names)
    definitions = list(taxonomy.definitions)
    parents = list(taxonomy.parents)
    for concept in {concept for word in words for concept in taxonomy.senses.get(word, ())}:
        synonyms = [name for name in names[concept] if key(name) not in words]
        names[concept] = synonyms or names[concept][:1]
        definitions[concept] = ""
        parents[concept] = parents[concept] if synonyms else []
    return replace(
        taxonomy,
        fingerprint=digest(taxonomy.fingerprint, "detach", sorted(words)),
        names=names,
        definitions=definitions,
        parents=parents,
        senses={term: concepts for term, concepts in taxonomy.senses.items() if term not in words},
    )


def without(taxonomy: Taxonomy, words: Collection[str]) -> Taxonomy:
    """Remove these words altogether, as hyponyms and as hypernyms."""
    detached = replace(detach(taxonomy, words), parents=taxonomy.parents)
    return subset(detached, [at for at, names in enumerate(detached.names) if key(names[0]) not in words])
