"""Reading WordNet through NLTK, once, into the files of a snapshot."""

import json
import re
from collections import Counter
from dataclasses import fields
from pathlib import Path
from typing import Any

from ..files import progress
from ..files.cache import digest
from ..files.memory import without_collector
from ..files.words import key, spaced
from .edit import subset
from .forms import PARTS_OF_SPEECH
from .graph import Taxonomy
from .wordnet_source import Reader, locate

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
        "all": as_columns(whole),
        "nouns": as_columns(nouns),
        "lexicon": _lexicon(synsets),
        "frequencies": frequencies,
        "slurs": [synset.name() for synset in synsets if _is_slur(synset)],
    }
    for part, content in parts.items():
        (folder / f"{part}.json").write_text(json.dumps(content, separators=(",", ":")))


def _taxonomy(reader: Reader, synsets: list[Any]) -> Taxonomy:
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


def as_columns(taxonomy: Taxonomy) -> dict[str, Any]:
    columns = {
        field.name: getattr(taxonomy, field.name) for field in fields(taxonomy) if field.name != "lexicon"
    }
    return columns | {"instances": sorted(taxonomy.instances)}
