"""From a task's name, or a user's file, to a dataset."""

import json
import zipfile
from collections.abc import Callable
from functools import cache as once
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from ..files import progress
from ..files.cache import file_digest
from ..files.download import data_file
from ..files.errors import InputError
from ..files.folders import ASSETS
from ..files.source import Source, is_reference, open_source
from ..taxonomy import wordnet_nouns
from .dataset import Dataset, edges
from .lists import NotPairs, read_pairs
from .pairs import Pairs
from .user_files import check_direction, own_form, unknown_form

WORDNET = "wordnet-unseen"  # What models learn from by default. Its split matters only when they are tested.
SAMPLE, NEW_WORDS = "sample-pairs", "sample-new-words"
GITHUB = "https://raw.githubusercontent.com"
WEEDS = f"{GITHUB}/SussexCompSem/learninghypernyms/8c7b1e48bfcaa88a91881d0521c67b0b53b5158c/data"
HYPERLEX = f"{GITHUB}/ivulic/hyperlex/ccb416191a46e37f7104a530e7c23f260e066e8c/hyperlex-data.zip"
DOWNLOADS = {
    "weeds-bless": (
        "weeds/BLESS_ent-pairs.json",
        f"{WEEDS}/BLESS_ent-pairs.json",
        "c191ee020d6fdb7bac811ef851623cc6f6c216d3e03a067807a56b0d1ed92a83",
    ),
    "weeds-wordnet": (
        "weeds/entpairs2_wiki100.json",
        f"{WEEDS}/entpairs2_wiki100.json",
        "ef0991d3f11c814b4a23537762b5422b53fae9460b469272cadeda2a8966deaa",
    ),
    "hyperlex": (
        "hyperlex/hyperlex-data.zip",
        HYPERLEX,
        "27ef061e2f711d8e8a53b9fe204eaf06c596ef53d95bbed81ae52c6eebe5713b",
    ),
}
TASKS = {
    "wordnet-unseen": "WordNet, split by word: test words are new to the model",
    "wordnet-pairs": "WordNet, split by pair as in the paper",
    "wordnet-monosemous": "WordNet, hyponyms with one sense",
    "wordnet-monosemous-both": "WordNet, both words with one sense",
    "weeds-bless": "Weeds and others' BLESS pairs, true and false",
    "weeds-wordnet": "Weeds and others' WordNet pairs, true and false",
    SAMPLE: "A small sample of everyday pairs, true and false",
    "hyperlex": "HyperLex: pairs graded by people, lexical split",
}


def open_dataset(data: str | Path | Source) -> Dataset:
    """A task's name, or a file that holds pairs or a taxonomy."""
    if data in DOWNLOADS:
        path = data_file(*DOWNLOADS[str(data)])
        return _benchmark(str(data), path, file_digest(path))
    if data in (SAMPLE, NEW_WORDS):
        file = ASSETS / "samples" / f"{str(data).removeprefix('sample-')}.csv"
        return _read(Source(str(data), file.read_bytes()))[0]
    if data == "wordnet":
        return _wordnet(WORDNET)
    if data in TASKS:
        return _wordnet(str(data))
    if isinstance(data, str) and not (
        Path(data).suffix or Path(data).exists() or is_reference(data) or data == "-"
    ):
        raise InputError(f"“{data}” is neither a file nor a task. The tasks are {', '.join(TASKS)}.")
    return _users(open_source(data))


def is_users_tree(data: str) -> bool:
    """Whether this is a file that holds a taxonomy, rather than a task or a list of pairs."""
    return (Path(data).exists() or is_reference(data)) and own_form(open_source(data)) is not None


def _users(source: Source) -> Dataset:
    dataset, notes = _read(source)
    for note in notes:
        progress.note(note)
    return dataset


@lru_cache(4)
def _read(source: Source) -> tuple[Dataset, list[str]]:
    if tree := own_form(source):
        dataset, summary = Dataset(source.name, source.fingerprint, None, lambda: tree.taxonomy), tree.summary
    else:
        try:
            pairs, table = read_pairs(source)
        except NotPairs as error:
            raise unknown_form(error) from error
        if "label" not in table.columns:
            check_direction(table)
        dataset = Dataset(source.name, source.fingerprint, lambda: pairs[~np.isnan(pairs.labels)])
        summary = table.summary("pairs")
    return dataset, list(filter(None, [summary, dataset.taxonomy.cycle_note(range(len(dataset.taxonomy)))]))


@lru_cache(3)
def _benchmark(name: str, path: Path, fingerprint: str) -> Dataset:
    graded = name == "hyperlex"
    try:
        pairs = _hyperlex(path) if graded else Pairs.from_rows(json.loads(path.read_bytes()))
    except (ValueError, KeyError, TypeError, zipfile.BadZipFile) as error:
        raise InputError(f"this is not the published {name} file ({error})", str(path)) from error
    return Dataset(name, fingerprint, lambda: pairs, hides_its_words=not graded)


def _hyperlex(path: Path) -> Pairs:
    with zipfile.ZipFile(path) as archive:
        return Pairs.from_rows(
            (row[0], row[1], float(row[4]) / 6, split)
            for split, file in {"train": "training", "dev": "dev", "test": "test"}.items()
            for line in archive.read(f"splits/lexical/hyperlex_{file}_all_lexical.txt")
            .decode()
            .splitlines()[1:]
            if (row := line.split())
        )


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
