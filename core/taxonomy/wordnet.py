"""WordNet 3.0, served from a snapshot: NLTK's reader is slow to load and not safe across threads."""

import gc
import json
from functools import cache as once
from pathlib import Path
from typing import Any

from ..files import cache
from ..files.memory import without_collector
from .graph import Lexicon, Taxonomy

KEY = "3.0", 2  # The versions of WordNet and of the snapshot.


@once
def wordnet() -> Taxonomy:
    """All parts of speech. Only nouns and verbs have hypernyms."""
    return _load("all")


@once
def wordnet_nouns() -> Taxonomy:
    """The part that models learn from and answer with."""
    return _load("nouns")


@once
def frequencies() -> dict[str, int]:
    """How often each lemma occurs in SemCor, the corpus that ranks WordNet's senses."""
    return _read("frequencies")


@once
def slurs() -> frozenset[str]:
    """The ids of the senses that WordNet marks as slurs or as disparaging."""
    return frozenset(_read("slurs"))


@once
def _lexicon() -> Lexicon:
    return _read("lexicon")


def _load(part: str) -> Taxonomy:
    columns = _read(part)
    return Taxonomy(
        **columns | {"instances": frozenset(columns["instances"]), "lexical": True}, lexicon=_lexicon
    )


def snapshot_folder() -> Path:
    def build(folder: Path) -> None:
        from .wordnet_snapshot import write_snapshot

        write_snapshot(folder)

    return cache.entry("wordnet", KEY, build)


def _read(part: str) -> Any:
    data = (snapshot_folder() / f"{part}.json").read_bytes()
    with without_collector():
        snapshot = json.loads(data)
        gc.freeze()  # It lives as long as the process, so the collector need never scan it.
    return snapshot
