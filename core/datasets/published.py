"""The published benchmark sets: where each comes from, and how it is read."""

import csv
import json
import zipfile
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ..files.cache import file_digest
from ..files.download import data_file
from ..files.errors import InputError
from .dataset import Dataset, Protocol
from .pairs import Pairs

GITHUB = "https://raw.githubusercontent.com"
ADDRESSES = {  # For each folder of the data folder.
    "weeds": f"{GITHUB}/SussexCompSem/learninghypernyms/8c7b1e48bfcaa88a91881d0521c67b0b53b5158c/data",
    "hyperlex": f"{GITHUB}/ivulic/hyperlex/ccb416191a46e37f7104a530e7c23f260e066e8c",
    "detection": f"{GITHUB}/facebookresearch/hypernymysuite/6891e0eb14edc1abcaa613cadd44a41f5811fae4/data",
}


def _weeds(path: Path) -> Pairs:
    return Pairs.from_rows(json.loads(path.read_bytes()))


def _hyperlex(path: Path) -> Pairs:
    rows = []
    with zipfile.ZipFile(path) as archive:
        for split, file in {"train": "training", "dev": "dev", "test": "test"}.items():
            lines = archive.read(f"splits/lexical/hyperlex_{file}_all_lexical.txt").decode().splitlines()
            rows += [(row[0], row[1], float(row[4]) / 6, split) for row in map(str.split, lines[1:]) if row]
    return Pairs.from_rows(rows)


def _detection(path: Path) -> Pairs:
    """The label -1 marks a pair that is true the other way round."""
    labels = {"True": 1, "1": 1, "False": 0, "0": 0, "-1": -1}
    splits = {"val": "dev", "test": "test"}
    rows = csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    return Pairs.from_rows(
        (row["word1"], row["word2"], labels[row["label"]], splits[row.get("fold", "test")]) for row in rows
    )


class Published(NamedTuple):
    about: str
    file: str  # In the data folder.
    sha256: str
    read: Callable[[Path], Pairs]
    protocol: Protocol = "splits"


PUBLISHED = {
    "weeds-bless": Published(
        "Weeds and others' BLESS pairs, true and false",
        "weeds/BLESS_ent-pairs.json",
        "c191ee020d6fdb7bac811ef851623cc6f6c216d3e03a067807a56b0d1ed92a83",
        _weeds,
    ),
    "weeds-wordnet": Published(
        "Weeds and others' WordNet pairs, true and false",
        "weeds/entpairs2_wiki100.json",
        "ef0991d3f11c814b4a23537762b5422b53fae9460b469272cadeda2a8966deaa",
        _weeds,
    ),
    "hyperlex": Published(
        "HyperLex: pairs graded by people, lexical split",
        "hyperlex/hyperlex-data.zip",
        "27ef061e2f711d8e8a53b9fe204eaf06c596ef53d95bbed81ae52c6eebe5713b",
        _hyperlex,
    ),
    "bless": Published(
        "BLESS: hypernyms among siblings, parts and random words",
        "detection/bless.tsv",
        "bfe8f66540fb08b46e42ea690d49aa8c57c979fa9c9eb6900f1484cfc2b4fdb8",
        _detection,
        "ranking",
    ),
    "wbless": Published(
        "WBLESS: hypernyms against reversed and other pairs",
        "detection/wbless.tsv",
        "24a3d202fb05883c93ec214982b697569325e372791819568c6f8ad125d1aa76",
        _detection,
        "threshold",
    ),
    "bibless": Published(
        "BiBLESS: hypernym, hyponym or neither",
        "detection/bibless.tsv",
        "ceb040e7fb59d401b0049980ffcb056935d7b910b5e354749e1613f8f258516e",
        _detection,
        "direction",
    ),
    "leds": Published(
        "LEDS: WordNet's hypernyms against reversed and random pairs",
        "detection/leds.tsv",
        "aadbfd66301d6c50a8bd0408f874be27f3adc9675ab18a2ea7b2ac7a65fbbaa1",
        _detection,
        "ranking",
    ),
    "evalution": Published(
        "EVALution: hypernyms among synonyms, antonyms, parts and attributes",
        "detection/eval.tsv",
        "2ef2cbdbb7e6afee2c2c4604116f7ab33944cc8ced1f636f6ee50470810ad163",
        _detection,
        "ranking",
    ),
    "shwartz": Published(
        "Shwartz and others' pairs from knowledge bases, many of them names",
        "detection/shwartz.tsv",
        "148e6a1fe206269763ff32a970bd33315a187cf21cbd7030782815301bf468a0",
        _detection,
        "ranking",
    ),
}


def open_published(name: str) -> Dataset:
    published = PUBLISHED[name]
    folder, file = published.file.split("/")
    path = data_file(published.file, f"{ADDRESSES[folder]}/{file}", published.sha256)
    return _read(name, path, file_digest(path))


@lru_cache(4)
def _read(name: str, path: Path, fingerprint: str) -> Dataset:
    published = PUBLISHED[name]
    try:
        signed = published.read(path)
    except (ValueError, KeyError, TypeError, zipfile.BadZipFile) as error:
        raise InputError(f"this is not the published {name} file ({error})", str(path)) from error
    pairs = replace(signed, labels=signed.labels.clip(0))
    return Dataset(
        name,
        fingerprint,
        lambda: pairs,
        hides_its_words=published.read is _weeds,
        protocol=published.protocol,
        reversed_pairs=frozenset(signed[signed.labels < 0]),
    )
