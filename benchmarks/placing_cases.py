"""The cases that the placing ranker learns from and is measured on."""

import csv
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kindof.core.api.arrows import family
from kindof.core.datasets.user_files import open_tree
from kindof.core.files.source import Source, open_source
from kindof.core.placement import cases
from kindof.core.placement.cases import Case
from kindof.core.placement.features import Described, describe
from kindof.core.placement.index import TreeIndex
from kindof.core.placement.terms import Question
from kindof.core.spaces import DEFAULT_SPACE, open_space
from kindof.core.taxonomy import Taxonomy, wordnet_nouns
from kindof.core.taxonomy.edit import Builder, subset

from .common import data

SHOPS = (
    "animals-pet-supplies arts-entertainment business-industrial electronics furniture health-beauty "
    "sporting-goods vehicles-parts"
).split()
# Branches of WordNet, for fields other than shopping.
FIELDS = (
    "illness.n.01 discipline.n.01 professional.n.01 clothing.n.01 music_genre.n.01 building.n.01 bird.n.01 "
    "natural_phenomenon.n.01 crime.n.01 chemical_process.n.01 cost.n.01 geological_formation.n.01 document.n.01 "
    "tool.n.01 emotion.n.01 software.n.01"
).split()
CATEGORIES = (
    "bird.n.01 tree.n.01 flower.n.01 insect.n.01 dog.n.01 fish.n.01 reptile.n.01 rodent.n.01 hand_tool.n.01 "
    "garment.n.01 vehicle.n.01 boat.n.01 weapon.n.01 fabric.n.01 sport.n.01 metallic_element.n.01 mineral.n.01 "
    "disease.n.01 science.n.01 language.n.01 building.n.01 room.n.01 dancing.n.01 organ.n.01 emotion.n.01 "
    "vegetable.n.01 edible_nut.n.01 beverage.n.01 cheese.n.01 herb.n.02 container.n.01 plaything.n.01 relative.n.01 "
    "musical_instrument.n.01 furniture.n.01 home_appliance.n.01 craftsman.n.03 body_of_water.n.01"
).split()
EVERYDAY_TREES = 50


class Example(NamedTuple):
    source: str  # A shop's name, or "wordnet".
    origin: str  # "real", "simulated", "small" or "title".
    case: Case
    described: Described


def tree(name: str) -> Taxonomy:
    return open_tree(open_source(data(name))).taxonomy


def incoming(shop: str, taxonomy: Taxonomy) -> list[Case]:
    """What really came in: the categories that were added later, respelled ones, and strays."""
    with data(f"deepened/{shop}.incoming.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    found = []
    for row in rows:
        targets = [taxonomy.position[row["target"]]] if row["target"] else []
        kind = row["verdict"]
        if kind == "new":
            kind = "sibling" if taxonomy.children[targets[0]] else "child"
        found.append(Case(kind, Question(row["term"]), targets))
    return found


def described(
    taxonomy: Taxonomy, asked: Sequence[Case], wordnet: bool = True
) -> list[tuple[Case, Described]]:
    index = TreeIndex(taxonomy, open_space(DEFAULT_SPACE), wordnet)
    return list(zip(asked, describe(index, [case.question for case in asked]), strict=True))


def examples() -> Iterator[Example]:
    draw = random.Random(0)
    shops = {shop: tree(f"deepened/{shop}.txt") for shop in SHOPS}
    fields = [_branch(root, draw) for root in FIELDS]
    for shop, taxonomy in shops.items():
        real = incoming(shop, taxonomy)
        strays = [
            names[0] for other in [*shops.values(), *fields] if other is not taxonomy for names in other.names
        ]
        leaves = [leaf for leaf, children in enumerate(taxonomy.children) if not children]
        grown = _grown(taxonomy, real)
        plan = [
            ("real", taxonomy, real, True),
            ("real", taxonomy, draw.sample(real, len(real) // 8), False),
            (
                "simulated",
                taxonomy,
                _simulated(taxonomy, strays, draw, sibling=600, child=200, same=100, outside=120),
                True,
            ),
            ("simulated", taxonomy, cases.simulated(taxonomy, strays, 20, seed=1), False),
            (
                "simulated",
                grown,
                _simulated(grown, strays, draw, sibling=120, child=0, same=20, outside=20),
                True,
            ),
            (
                "title",
                taxonomy,
                [cases.as_title(taxonomy, leaf, draw) for leaf in draw.sample(leaves, 40)],
                True,
            ),
        ]
        plan += [
            ("small", small, cases.simulated(small, strays, 8) + _categories(small, 4), True)
            for small in _small_trees(taxonomy, draw)
        ]
        plan.append(("simulated", taxonomy, _categories(taxonomy, 40), True))
        for origin, asked_of, asked, wordnet in plan:
            yield from (Example(shop, origin, *one) for one in described(asked_of, asked, wordnet))
    for taxonomy in fields:
        strays = [
            names[0] for other in [*shops.values(), *fields] if other is not taxonomy for names in other.names
        ]
        for asked_of, most in [(taxonomy, 40), *((small, 6) for small in _small_trees(taxonomy, draw, 2))]:
            asked = [
                _as_new_word(case, draw)
                for case in cases.simulated(asked_of, strays, most) + _categories(asked_of, most // 3)
            ]
            asked += _synonyms(asked_of, draw, most)
            yield from (Example("wordnet", "simulated", *one) for one in described(asked_of, asked))

    strays = [names[0] for taxonomy in shops.values() for names in taxonomy.names]
    for _ in range(EVERYDAY_TREES):
        yield from (Example("wordnet", "small", *one) for one in described(*_everyday(draw, strays)))


def _simulated(taxonomy: Taxonomy, strays: list[str], draw: random.Random, **most: int) -> list[Case]:
    made = cases.simulated(taxonomy, strays, max(most.values()), draw.randrange(1000))
    return [
        case for kind, count in most.items() for case in [one for one in made if one.kind == kind][:count]
    ]


def _categories(taxonomy: Taxonomy, most: int) -> list[Case]:
    """Whole branches taken out, or the ranker would file a new *Vegetables* under *Fruit*."""
    draw = random.Random(len(taxonomy))
    inner = [
        concept for concept, parents in enumerate(taxonomy.parents) if parents and taxonomy.children[concept]
    ]
    made = (
        cases.among_siblings(taxonomy, concept, draw) for concept in draw.sample(inner, min(most, len(inner)))
    )
    return [case for case in made if case]


def _everyday(draw: random.Random, strays: list[str]) -> tuple[Taxonomy, list[Case]]:
    """A small tree of familiar words, as someone might write it from memory. WordNet's entries may be read."""
    nouns, space, builder = wordnet_nouns(), open_space(DEFAULT_SPACE), Builder()
    asked: list[Case] = []
    root = builder.concept("things", "things", ["things"])
    for id in draw.sample(CATEGORIES, draw.randint(4, 9)):
        concept = nouns.position[id]
        parent = builder.concept(id, id, [nouns.label(concept)])
        builder.edge(parent, root)
        below = nouns.descendants([concept])
        familiar = (arrow.hyponym for arrow in family(nouns, space, nouns.label(concept), concept, 30))
        senses = {name: next(sense for sense in nouns.find(name) if sense in below) for name in familiar}
        plain = [
            name
            for name, sense in senses.items()
            if set(senses.values()).isdisjoint(nouns.descendants([sense])) or draw.random() < 0.3
        ]
        members = draw.sample(plain, min(draw.randint(3, 7), len(plain)))
        for name in members:
            builder.edge(member := builder.concept(name, name, [name]), parent)
            kinds = [nouns.label(kind) for kind in nouns.children[senses[name]]]
            asked += [
                Case("child", Question(kind), [member])
                for kind in draw.sample(kinds, min(len(kinds), draw.randint(0, 1)))
            ]
        chosen = {senses[name] for name in members}
        others = [
            name
            for name in plain
            if name not in members and chosen.isdisjoint(nouns.ancestors([senses[name]]))
        ]
        asked += [
            Case("sibling", Question(name), [parent]) for name in draw.sample(others, min(4, len(others)))
        ]
    taxonomy = builder.build("everyday")
    asked += [Case("outside", Question(term)) for term in draw.sample(strays, 3)]
    return taxonomy, asked + _categories(taxonomy, 2)


def _grown(taxonomy: Taxonomy, real: list[Case]) -> Taxonomy:
    lines = [
        *taxonomy.ids,
        *(f"{taxonomy.ids[c.targets[0]]} > {c.question.term}" for c in real if c.verdict == "new"),
    ]
    return open_tree(Source("grown.txt", "\n".join(lines).encode())).taxonomy


def _small_trees(taxonomy: Taxonomy, draw: random.Random, count: int = 5) -> Iterator[Taxonomy]:
    """A few families each, with at most six children."""
    families = [concept for concept, children in enumerate(taxonomy.children) if len(children) > 2]
    for _ in range(count):
        chosen = draw.sample(families, min(draw.randint(3, 9), len(families)))
        children = (
            c for up in chosen for c in draw.sample(taxonomy.children[up], min(6, len(taxonomy.children[up])))
        )
        yield subset(
            taxonomy, sorted({*chosen, *children, *(up for c in chosen for up in taxonomy.parents[c])})
        )


def _branch(root: str, draw: random.Random, most: int = 450) -> Taxonomy:
    """The top of one of WordNet's branches as a user would have it: one name each, and no definitions."""
    nouns, builder = wordnet_nouns(), Builder()
    concepts = [nouns.position[root], *nouns.descendants([nouns.position[root]])]
    for concept in [concept for concept in concepts if concept not in nouns.instances][:most]:
        child = builder.concept(concept, nouns.ids[concept], [nouns.label(concept)])
        for parent in nouns.parents[concept]:
            if parent in builder.position:
                builder.edge(child, builder.position[parent])
    return builder.build(root)


def _as_new_word(case: Case, draw: random.Random) -> Case:
    """WordNet's own entry would give the answer away. Some get their definition, as a user might give it."""
    nouns = wordnet_nouns()
    senses = nouns.find(case.question.term)
    definition = nouns.definitions[senses[0]] if len(senses) == 1 and draw.random() < 0.4 else ""
    return case._replace(
        question=case.question._replace(definition=definition, own_entry=draw.random() < 0.15)
    )


def _synonyms(taxonomy: Taxonomy, draw: random.Random, most: int) -> list[Case]:
    nouns = wordnet_nouns()
    others = [(c, name) for c, id in enumerate(taxonomy.ids) for name in nouns.names[nouns.position[id]][1:]]
    others = [(concept, name) for concept, name in others if not taxonomy.find(name)]
    return [
        Case("same", Question(name, own_entry=draw.random() < 0.5), [concept])
        for concept, name in draw.sample(others, min(most, len(others)))
    ]
