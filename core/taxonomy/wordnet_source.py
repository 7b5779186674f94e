"""Finding a copy of WordNet 3.0 and reading it, once, through NLTK."""

import io
import json
import os
import re
import sys
import warnings
from collections import Counter
from dataclasses import fields
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from ..files import progress
from ..files.cache import digest
from ..files.errors import MissingError
from ..files.folders import data_folder
from ..files.memory import without_collector
from ..files.words import key, spaced
from .edit import subset
from .forms import PARTS_OF_SPEECH
from .graph import Taxonomy

RELATIONS = {
    "parts": "part_meronyms",
    "part of": "part_holonyms",
    "members": "member_meronyms",
    "member of": "member_holonyms",
    "made of": "substance_meronyms",
    "goes into": "substance_holonyms",
    "entails": "entailments",
    "causes": "causes",
    "similar to": "similar_tos",
}

SLUR_DOMAINS = {"ethnic_slur.n.01", "disparagement.n.01"}
SLUR_WORDING = re.compile(
    r"\((ethnic slur|offensive|derogatory)|(offensive|derogatory|disparaging|pejorative)( \w+)? (terms?|names?)\b"
)


class _Reader(WordNetCorpusReader):
    """Reads Debian's copy too, which has no table of lexicographer files. kindof uses none."""

    def open(self, file: str) -> Any:
        if file == "lexnames":
            return io.StringIO("".join(f"{number} {number} 0\n" for number in range(45)))
        return super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        return None


@without_collector()
def write_snapshot(folder: Path) -> None:
    progress.step("Reading WordNet")
    reader = locate()
    synsets = []
    for number, pos in enumerate(PARTS_OF_SPEECH):
        # By name, because offsets differ between copies of WordNet.
        synsets += sorted(reader.all_synsets(pos), key=lambda synset: synset.name())
        progress.step("Reading WordNet", 0.4 + number / 10)
    whole = _taxonomy(reader, synsets)
    nouns = subset(whole, list(range(whole.pos.count("n"))))
    frequencies: Counter[str] = Counter()
    with reader.open("cntlist.rev") as counts:
        for sense, _, count in map(str.split, counts.read().splitlines()):
            frequencies[key(sense.partition("%")[0])] += int(count)
    parts = {
        "all": _columns(whole),
        "nouns": _columns(nouns),
        "lexicon": _lexicon(synsets),
        "frequencies": frequencies,
        "slurs": [synset.name() for synset in synsets if _is_slur(synset)],
    }
    for part, content in parts.items():
        (folder / f"{part}.json").write_text(json.dumps(content, separators=(",", ":")))


def _taxonomy(reader: _Reader, synsets: list[Any]) -> Taxonomy:
    pos = "".join(synset.pos().replace("s", "a") for synset in synsets)
    position = {
        (part, synset.offset()): at for at, (part, synset) in enumerate(zip(pos, synsets, strict=True))
    }

    def above(synset: Any) -> list[int]:
        return sorted(
            position[up.pos(), up.offset()] for up in synset.hypernyms() + synset.instance_hypernyms()
        )

    columns: tuple[Any, ...] = (
        [synset.name() for synset in synsets],
        [[spaced(name) for name in synset.lemma_names()] for synset in synsets],
        [synset.definition().strip("; ") for synset in synsets],
        [above(synset) for synset in synsets],
    )
    senses = {
        key(lemma): [position[part, offset] for part in PARTS_OF_SPEECH for offset in offsets.get(part, ())]
        for lemma, offsets in sorted(reader._lemma_pos_offset_map.items())
    }
    irregular = {
        part: {
            key(form): [key(lemma) for lemma in lemmas]
            for form, lemmas in reader._exception_map[part].items()
        }
        for part in PARTS_OF_SPEECH
    }
    instances = frozenset(at for at, synset in enumerate(synsets) if synset.instance_hypernyms())
    ids, names, definitions, parents = columns
    return Taxonomy(
        "WordNet", digest(columns), ids, names, definitions, parents, pos, senses, instances, irregular
    )


def _lexicon(synsets: list[Any]) -> dict[str, dict[str, list[str]]]:
    lexicon: dict[str, dict[str, list[str]]] = {name: {} for name in ["examples", "antonyms", *RELATIONS]}
    for synset in synsets:
        related = {name: getattr(synset, method)() for name, method in RELATIONS.items()}
        related["antonyms"] = [other.synset() for lemma in synset.lemmas() for other in lemma.antonyms()]
        entries = {
            name: sorted({other.name() for other in others}) for name, others in related.items() if others
        }
        for name, values in (entries | {"examples": synset.examples()}).items():
            if values:
                lexicon[name][synset.name()] = values
    return lexicon


def _is_slur(synset: Any) -> bool:
    """WordNet marks most by their domain of usage, and the rest in their definition."""
    domains = {domain.name() for domain in synset.usage_domains()}
    return bool(domains & SLUR_DOMAINS or SLUR_WORDING.search(synset.definition()))


def _columns(taxonomy: Taxonomy) -> dict[str, Any]:
    columns = {
        field.name: getattr(taxonomy, field.name) for field in fields(taxonomy) if field.name != "lexicon"
    }
    return columns | {"instances": sorted(taxonomy.instances)}


def locate() -> _Reader:
    """NLTK's own copy, a system copy, or a download, in that order."""
    folders = [os.environ.get("WNSEARCHDIR"), "/usr/share/wordnet", data_folder() / "wordnet"]
    # `./run` unpacks Debian's package into the virtual environment when NLTK's server is out of reach.
    folders.append(Path(sys.prefix, "usr/share/wordnet"))
    copies = [
        str(Path(folder).resolve()) for folder in folders if folder and Path(folder, "data.noun").is_file()
    ]
    nltk.data.path.extend(copies)
    for root in filter(None, [_nltk_copy(), *copies]):
        if (reader := _read(root)).get_version() == "3.0":
            return reader
    progress.step("Downloading WordNet")
    if _is_online() and nltk.download("wordnet", quiet=True) and (root := _nltk_copy()):
        return _read(root)
    raise MissingError(
        "WordNet 3.0 is not on this computer and cannot be downloaded. Install Debian's wordnet-base, "
        f"or put WordNet's database files (data.noun and the rest) in {data_folder() / 'wordnet'}."
    )


def _read(root: Any) -> _Reader:
    with warnings.catch_warnings(action="ignore"):  # It warns that other languages are missing.
        return _Reader(root, None)


def _nltk_copy() -> Any:
    for resource in ("corpora/wordnet", "corpora/wordnet.zip/wordnet/"):
        try:
            return nltk.data.find(resource)
        except LookupError:
            continue
    return None


def _is_online() -> bool:
    """Offline, NLTK's downloader takes two minutes to give up."""
    from urllib.request import urlopen

    try:
        urlopen(nltk.downloader.Downloader.DEFAULT_URL, timeout=5).close()
    except OSError:
        return False
    return True
