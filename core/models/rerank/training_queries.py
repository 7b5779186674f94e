"""The queries that the ranker learns from: the taxonomy's own terms, asked as if they were new."""

import random
import string
from collections.abc import Iterator
from typing import NamedTuple

from ...datasets.lists import Query
from ...files.words import key
from . import lexical
from .index import TaxonomyIndex, Votes

# Only a lexicon has these.
GIBBERISH = 0.02  # The share of queries that have no answer.
FALSE_ENDINGS = 0.25  # The share of defined concepts that are also asked for under a misleading name.
PLAIN_DEFINITIONS = 0.15  # The share that are also defined in a few plain words.
FAIR = 0.4  # The soft label of an answer that is true, though not the lexicon's own.


class TrainingQuery(NamedTuple):
    query: Query
    labels: Votes  # 1 for each right answer, and less for one that is only fair.
    hidden: set[int]


def training_queries(index: TaxonomyIndex, most: int, seed: int) -> list[TrainingQuery]:
    taxonomy, draw = index.taxonomy, random.Random(seed)
    concepts = [concept for concept, parents in enumerate(taxonomy.parents) if parents]
    draw.shuffle(concepts)
    made: list[TrainingQuery] = []
    for concept in concepts:
        made += _lexicon_queries(index, concept, draw) if taxonomy.lexical else _queries(index, concept, draw)
        if len(made) >= most:
            break
    return made


def _queries(index: TaxonomyIndex, concept: int, draw: random.Random) -> Iterator[TrainingQuery]:
    """A concept by one of its names: alone, which may mean any of its senses, and with its definition."""
    taxonomy = index.taxonomy
    name, definition = key(draw.choice(taxonomy.names[concept])), taxonomy.definitions[concept]
    hidden = {concept, *index.own(name)}
    parents = [parent for sense in taxonomy.senses.get(name, [concept]) for parent in taxonomy.parents[sense]]
    yield TrainingQuery(Query(name), dict.fromkeys(parents, 1.0), hidden)
    if definition:
        yield TrainingQuery(Query(name, definition), dict.fromkeys(taxonomy.parents[concept], 1.0), hidden)


def _lexicon_queries(index: TaxonomyIndex, concept: int, draw: random.Random) -> Iterator[TrainingQuery]:
    """The same, made more like the words that people bring."""
    taxonomy = index.taxonomy
    # Those are seldom capitalised or broad, and hardly ever the names of individuals.
    unusual = [not taxonomy.label(concept).islower(), bool(taxonomy.children[concept])]
    weight = 0.5 ** (sum(unusual) + 2 * (concept in taxonomy.instances))
    if draw.random() > weight:
        return
    for query, labels, hidden in _queries(index, concept, draw):
        fair = dict.fromkeys(_true_heads(index, query.term, list(labels)), FAIR)
        yield TrainingQuery(query, fair | labels, hidden)
        if query.definition and draw.random() < FALSE_ENDINGS:
            other = draw.choice(index.parents[draw.randrange(len(taxonomy))] or [concept])
            name = f"{query.term.split()[0]} {index.labels[other].split()[-1]}"
            yield TrainingQuery(Query(name, query.definition), labels, hidden | set(index.own(name)))
        if query.definition and draw.random() < PLAIN_DEFINITIONS:
            parent = draw.choice(taxonomy.parents[concept])
            named = draw.choice([parent, *taxonomy.parents[parent][:1]])
            definition = f"{draw.choice(['a', 'a type of'])} {draw.choice(taxonomy.names[named])}"
            yield TrainingQuery(Query(query.term, definition), {named: FAIR} | labels, hidden)
    if len(taxonomy.names[concept]) > 1 and draw.random() < 0.5:  # A new word for a known concept.
        synonym = key(taxonomy.names[concept][-1])
        hidden = {sense for sense in index.own(synonym) if index.labels[sense] == synonym}
        parents = taxonomy.parents[concept]
        fair = dict.fromkeys(_true_heads(index, synonym, parents), FAIR)
        yield TrainingQuery(Query(synonym), fair | dict.fromkeys(parents, 1.0), hidden)
    if draw.random() < 3 * GIBBERISH:
        letters = draw.choice([string.ascii_lowercase, "asdfghjkl", "qwertyzxcv"])
        yield TrainingQuery(Query("".join(draw.choices(letters, k=draw.randint(4, 11)))), {}, set())


def _true_heads(index: TaxonomyIndex, term: str, parents: list[int]) -> Iterator[int]:
    """The senses of a compound's head that lie in the compound's own branch, wherever the lexicon has filed it.

    A *chairwoman* is a woman and a *tool bag* is a bag, but a *buttercup* is no cup and a *sea lion* no lion.
    """
    taxonomy, words = index.taxonomy, lexical.words_of(term)
    head = lexical.head_phrase(words) or [""]
    branch = {*parents, *taxonomy.ancestors(parents)}
    endings = [ending for ending in lexical.endings(head) if ending != " ".join(words)]
    for options in (endings, lexical.word_ends(head[-1])):
        for sense in next(filter(None, map(index.named, options)), [])[:2]:
            if sense < len(taxonomy):
                near = (above for above, steps in taxonomy.ancestors([sense]).items() if steps <= 2)
                if any(above in branch and len(taxonomy.ancestors([above])) >= 4 for above in near):
                    yield sense
