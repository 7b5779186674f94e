"""From a task's name, or a user's file, to a dataset."""

from collections.abc import Callable
from functools import cache as once
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from ..files import progress
from ..files.errors import InputError
from ..files.folders import ASSETS
from ..files.source import Source, is_reference, open_source
from ..taxonomy import wordnet_nouns
from . import semeval
from .dataset import Dataset, edges
from .labels import reversed_rows
from .lists import NotPairs, read_pairs
from .pairs import Pairs
from .published import PUBLISHED, open_published
from .user_files import check_direction, own_form, unknown_form

WORDNET = "wordnet-unseen"  # What models learn from by default. Its split matters only when they are tested.
SAMPLE, NEW_WORDS = "sample-pairs", "sample-new-words"
TASKS = {
    "wordnet-unseen": "WordNet, split by word: test words are new to the model",
    "wordnet-pairs": "WordNet, split by pair as in the paper",
    "wordnet-monosemous": "WordNet, hyponyms with one sense",
    "wordnet-monosemous-both": "WordNet, both words with one sense",
    SAMPLE: "A small sample of everyday pairs, true and false",
    **{name: published.about for name, published in PUBLISHED.items()},
}


def open_dataset(data: str | Path | Source) -> Dataset:
    """A task's name, or a file that holds pairs or a taxonomy."""
    if data in PUBLISHED:
        return open_published(str(data))
    if data in (SAMPLE, NEW_WORDS):
        file = ASSETS / "samples" / f"{str(data).removeprefix('sample-')}.csv"
        return _read(Source(str(data), file.read_bytes()))[0]
    if data == "wordnet":
        return _wordnet(WORDNET)
    if data in TASKS:
        return _wordnet(str(data))
    if isinstance(data, str) and not (Path(data).suffix or _is_file(data) or data == "-"):
        raise InputError(f"“{data}” is neither a file nor a task. The tasks are {', '.join(TASKS)}.")
    dataset, notes = _read(_source(data))
    for note in notes:
        progress.note(note)
    return dataset


def is_users_tree(data: str) -> bool:
    """Whether this is a file that holds a taxonomy, rather than a task or a list of pairs."""
    return data not in TASKS and _is_file(data) and own_form(_source(data)) is not None


def _is_file(data: str) -> bool:
    return is_reference(data) or Path(data).exists()


def _source(data: str | Path | Source) -> Source:
    source = open_source(data)
    return semeval.as_pair_list(source) or source


@lru_cache(4)
def _read(source: Source) -> tuple[Dataset, list[str]]:
    if tree := own_form(source):
        dataset = Dataset(source.name, source.fingerprint, None, lambda: tree.taxonomy, source=source)
        summary = tree.summary
    else:
        dataset, summary = _of_pairs(source)
    return dataset, list(filter(None, [summary, dataset.taxonomy.cycle_note(range(len(dataset.taxonomy)))]))


def _of_pairs(source: Source) -> tuple[Dataset, str]:
    try:
        pairs, table = read_pairs(source)
    except NotPairs as error:
        raise unknown_form(error) from error
    if "label" not in table.columns:
        check_direction(table)
    reversed_pairs = frozenset(pairs[reversed_rows(table)])
    dataset = Dataset(
        source.name,
        source.fingerprint,
        lambda: pairs[~np.isnan(pairs.labels)],
        protocol="direction" if reversed_pairs else "splits",
        reversed_pairs=reversed_pairs,
        source=source,
    )
    three_way = (
        " Its labels 1, -1 and 0 are read as hypernym, hyponym and neither; --true 1 makes it a two-way task."
    )
    return dataset, table.summary("pairs") + (three_way if reversed_pairs else "")


@once
def _wordnet(name: str) -> Dataset:
    monosemous_sides = {"wordnet-monosemous": 1, "wordnet-monosemous-both": 2}.get(name, 0)
    read: Callable[[], Pairs] = partial(_wordnet_pairs, monosemous_sides)
    return Dataset(name, name, read, wordnet_nouns, "hyponym" if name == WORDNET else "pair", is_wordnet=True)


def _wordnet_pairs(monosemous_sides: int) -> Pairs:
    senses = wordnet_nouns().senses
    lowered = dict.fromkeys(zip(*edges(wordnet_nouns()).keys, strict=True))
    return Pairs.from_rows(
        pair for pair in lowered if all(len(senses[word]) == 1 for word in pair[:monosemous_sides])
    )
