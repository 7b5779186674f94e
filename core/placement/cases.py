"""Questions with known answers, made from any taxonomy. They cover the four things that an incoming term can be."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..files.words import key
from ..taxonomy import Taxonomy, wordnet_nouns
from .names import analyse
from .terms import Question

KINDS = {
    "sibling": "new, beside others",
    "child": "new, under a leaf",
    "same": "another spelling or name",
    "outside": "outside",
}
BRANDS = "Acme Norvik Zento Belmar Kivo ProLine Urban Nimbus".split()
TRAITS = "black blue large small premium classic portable new heavy-duty lightweight".split()
TAILS = ["", "", ", 2 pack", " - size M", " (set of 4)", " 500g", " for home", " with case", " XL", " sale"]


class Case(NamedTuple):
    kind: str
    question: Question
    targets: Sequence[int] = ()  # Each is right.

    @property
    def verdict(self) -> str:
        return self.kind if self.kind in ("same", "outside") else "new"


def simulated(taxonomy: Taxonomy, strays: Sequence[str], most: int, seed: int = 0) -> list[Case]:
    """Up to `most` cases of each kind. `strays` are terms from elsewhere."""
    draw = random.Random(seed)
    concepts = [concept for concept, parents in enumerate(taxonomy.parents) if parents]
    leaves = [concept for concept in concepts if not taxonomy.children[concept]]
    makers: list[tuple[Callable[[Taxonomy, int, random.Random], Case | None], list[int]]] = [
        (among_siblings, leaves),
        (under_leaf, concepts),
        (respelled, concepts),
    ]
    cases = []
    for make, among in makers:
        made = (make(taxonomy, concept, draw) for concept in draw.sample(among, min(3 * most, len(among))))
        cases += [case for case in made if case][:most]
    foreign = [term for term in strays if not taxonomy.find(term)]
    outside = [*hidden_branches(taxonomy, draw, most // 2)]
    outside += [Case("outside", Question(term)) for term in draw.sample(foreign, min(most, len(foreign)))]
    return cases + outside[: max(min(most, len(concepts)), 1)]


def among_siblings(taxonomy: Taxonomy, concept: int, draw: random.Random) -> Case | None:
    """A concept is taken out with all that lies under it, and belongs beside its siblings."""
    if len(taxonomy.children[taxonomy.parents[concept][0]]) < 2:
        return None
    return _asked("sibling", taxonomy, concept, [concept, *taxonomy.descendants([concept])])


def under_leaf(taxonomy: Taxonomy, concept: int, draw: random.Random) -> Case | None:
    """All that lies under a concept's parent is taken out, so that the parent is a leaf."""
    parent = taxonomy.parents[concept][0]
    below = taxonomy.descendants([parent])
    if not taxonomy.parents[parent] or len(below) > max(len(taxonomy) / 4, 8) or parent in below:
        return None
    return _asked("child", taxonomy, concept, list(below))


def _asked(kind: str, taxonomy: Taxonomy, concept: int, hidden: list[int]) -> Case | None:
    if set(taxonomy.senses[key(taxonomy.label(concept))]) - set(hidden):
        return None  # Its name is there a second time, so it would rightly be taken for that.
    question = Question(taxonomy.label(concept), taxonomy.definitions[concept], hidden)
    return Case(kind, question, [parent for parent in taxonomy.parents[concept] if parent not in hidden])


def respelled(taxonomy: Taxonomy, concept: int, draw: random.Random) -> Case | None:
    name = taxonomy.label(concept)
    if len(taxonomy.senses[key(name)]) > 1:
        return None
    changes = [_singular, _singular, _slip, _slip, _slip, _joined, _reordered, _abbreviated, _abbreviated]
    term = draw.choice(changes)(name.lower().replace("&", "and"), draw)
    return Case("same", Question(term), [concept]) if term.strip() else None


def hidden_branches(taxonomy: Taxonomy, draw: random.Random, most: int) -> Iterator[Case]:
    """Where there are several roots, a whole one is taken out, and what lay under it belongs nowhere."""
    roots = [
        concept
        for concept, parents in enumerate(taxonomy.parents)
        if not parents and taxonomy.children[concept]
    ]
    if len(roots) <= 2:
        return
    for root in draw.choices(roots, k=most):
        below = list(taxonomy.descendants([root]))
        if len(below) < len(taxonomy) / 2:
            case = _asked("outside", taxonomy, draw.choice(below), [root, *below])
            if case and not case.targets:
                yield case


def as_title(taxonomy: Taxonomy, concept: int, draw: random.Random) -> Case:
    """A product's title, which belongs under the concept that it mentions."""
    thing = _singular(" ".join(draw.choice(analyse(taxonomy.label(concept)).conjuncts[-1:])), draw)
    front = [*draw.sample(BRANDS, draw.randint(0, 1)), *draw.sample(TRAITS, draw.randint(1, 2))]
    return Case("child", Question(" ".join([*front, thing]) + draw.choice(TAILS)), [concept])


def _singular(name: str, draw: random.Random) -> str:
    """Or, of a name that is no plural, perhaps the plural."""
    front, space, last = name.rpartition(" ")
    for lemma in wordnet_nouns().readings(last).values():
        if lemma != last.lower():
            return front + space + (lemma.capitalize() if last.istitle() else lemma)
    return name + draw.choice(["", "s"])


def _slip(name: str, draw: random.Random) -> str:
    """Two letters swapped, or one dropped, doubled or mistaken."""
    places = [at for at in range(2, len(name) - 2) if name[at - 2 : at + 3].isalpha()]
    if not places:
        return name
    at = draw.choice(places)
    one, other = name[at], name[at + 1]
    slips = [other + one, other + one, other, one + one + other, draw.choice("aeiou") + other]
    return name[:at] + draw.choice(slips) + name[at + 2 :]


def _joined(name: str, draw: random.Random) -> str:
    return name.replace("-", " ") if "-" in name else name.replace(" ", draw.choice(["", "-"]), 1)


def _reordered(name: str, draw: random.Random) -> str:
    first, conjunction, second = name.partition(" and ")
    if conjunction:
        return f"{second} and {first}" if " " not in first + second else name
    *front, last = name.split() or [name]
    return draw.choice([f"{last}, {' '.join(front)}", f"{last} for {' '.join(front)}"]) if front else name


def _abbreviated(name: str, draw: random.Random) -> str:
    """The initials, now and then with a letter from inside a word."""
    words = analyse(name).words
    letters = "".join(word[0] + (draw.choice(word) if draw.random() < 0.15 else "") for word in words).upper()
    return draw.choice([letters, letters, f"{name} ({letters})"]) if len(words) > 2 else name
