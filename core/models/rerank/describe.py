"""Step 2: describe each candidate by named features, with values of the order of 1."""

import math
from typing import NamedTuple

import numpy as np

from ...spaces.search import unit
from . import lexical
from .index import TaxonomyIndex, Votes
from .retrieve import Retrieved

Column = np.ndarray | list[float] | float  # A value for each candidate, or one for all.


class Features(NamedTuple):
    # Spelling
    ending: Column = 0  # The term ends in the candidate's name: oat *milk*.
    word_end: Column = 0  # Its last word does: chair*woman*.
    name_covered: Column = 0  # The share of the name's words that are in the term.
    same_head: Column = 0  # The candidate is the parent of names that end in the same word,
    same_suffix: Column = 0  # in the same letters,
    same_word: Column = 0  # or that share another word with the term.
    # The definition
    definition_length: Column = 0
    genus: Column = 0  # The definition's first phrase ends in the candidate's name.
    mention: Column = 0  # It holds that name, and the earlier the better.
    same_genus: Column = 0  # The candidate is the parent of concepts that are defined alike,
    genus_branch: Column = 0  # or is in their branch.
    # Neighbours
    nearest: Column = 0  # The nearest one's cosine, which is low for a word that the encoder does not know.
    neighbour: Column = 0  # The candidate is a neighbour itself,
    neighbour_parent: Column = 0  # is their parent,
    ridge_parent: Column = 0  # is that when near-duplicates share one vote,
    neighbour_branch: Column = 0  # or is in their branch.
    # Cosines with the query
    name_cosine: Column = 0
    sense_cosine: Column = 0
    context_cosine: Column = 0  # Of the sense with the query less the name: *gaming*, for a gaming mouse.
    parent_cosine: Column = 0
    children_cosine: Column = 0
    # The candidate alone
    children: Column = 0
    leaf: Column = 0
    sense_rank: Column = 0  # 1 for its name's commonest sense, 1/2 for the next.
    # For other data than WordNet: the candidate has the name of the term's parent or ancestor there.
    wordnet_parent: Column = 0
    wordnet_ancestor: Column = 0
    wordnet_predicted_parent: Column = 0
    wordnet_predicted_ancestor: Column = 0


def rule_of_thumb() -> np.ndarray:
    """The weights that the ranker starts from."""
    rule = Features(
        ending=1.5,
        genus=3,
        mention=1.5,
        neighbour_parent=3,
        sense_cosine=2,
        children_cosine=1,
        leaf=-1,
        wordnet_parent=1.5,
        wordnet_ancestor=2,
        wordnet_predicted_ancestor=1,
    )
    return np.array(rule, np.float32)


def describe(index: TaxonomyIndex, found: Retrieved) -> np.ndarray:
    """A table of candidates × features."""
    concepts, votes, text = found.candidates, found.votes, found.text_vector
    if not concepts:
        return np.zeros((0, len(Features._fields)), np.float32)

    def share(signal: Votes) -> Column:
        return np.sqrt([signal.get(concept, 0) for concept in concepts]) if signal else 0

    names, senses = index.name_vectors(concepts), index.sense_vectors(concepts)
    context = unit(text - (names @ text)[:, None] * names)
    parents = [index.first_parent(concept, found.hidden) for concept in concepts]
    child_counts, child_sums = index.visible_children(concepts, found.hidden)
    term_words = set(lexical.words_of(found.query.term))
    name_words = [lexical.words_of(index.labels[concept]) for concept in concepts]
    features = Features(
        ending=share(votes.ending),
        word_end=share(votes.word_end),
        name_covered=[len(term_words.intersection(words)) / max(len(words), 1) for words in name_words],
        same_head=share(votes.same_head),
        same_suffix=share(votes.same_suffix),
        same_word=share(votes.same_word),
        definition_length=min(math.log1p(len(found.query.definition.split())) / 2, 2),
        genus=share(votes.genus),
        mention=share(votes.mention),
        same_genus=share(votes.same_genus),
        genus_branch=in_branch(index, found, concepts, index.climb(votes.same_genus, found.hidden)),
        nearest=2 * found.nearest,
        neighbour=share(votes.neighbour),
        neighbour_parent=share(votes.neighbour_parent),
        ridge_parent=share(votes.ridge_parent),
        neighbour_branch=in_branch(index, found, concepts, votes.neighbour_ancestor),
        name_cosine=2 * names @ found.term_vector,
        sense_cosine=2 * senses @ text,
        context_cosine=4 * (senses * context).sum(axis=1),
        parent_cosine=2 * index.sense_vectors(parents) @ text,
        children_cosine=2 * (unit(child_sums) @ text) * (child_counts > 0),
        children=np.log1p(child_counts) / 3,
        leaf=child_counts == 0,
        sense_rank=[1 / index.sense_rank(concept) for concept in concepts],
        wordnet_parent=share(found.wordnet.parent),
        wordnet_ancestor=share(found.wordnet.ancestor),
        wordnet_predicted_parent=share(found.wordnet.predicted_parent),
        wordnet_predicted_ancestor=share(found.wordnet.predicted_ancestor),
    )
    return as_table(features, len(concepts))


def as_table(columns: tuple[Column, ...], candidates: int) -> np.ndarray:
    table = np.empty((candidates, len(columns)), np.float32)
    for at, column in enumerate(columns):
        table[:, at] = column
    return table


def in_branch(index: TaxonomyIndex, found: Retrieved, concepts: list[int], votes: Votes) -> Column:
    """The votes on each concept and on its nearest ancestors, which tell a true ending from a false one."""
    if not votes:
        return 0
    totals = []
    for concept in concepts:
        total = votes.get(concept, 0)
        for weight in (0.8, 0.64, 0.5, 0.4):
            below, concept = concept, index.first_parent(concept, found.hidden)
            if concept == below:
                break
            total += weight * votes.get(concept, 0)
        totals.append(total)
    return np.sqrt(totals)
