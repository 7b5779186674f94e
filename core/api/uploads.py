"""Keeping users' files. Each is read first, so that nothing unreadable is saved."""

import io
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from ..datasets.catalogue import open_tree
from ..datasets.lists import raw_table, read_pairs, read_terms
from ..files.errors import InputError
from ..files.folders import ASSETS
from ..files.saved import Item, Shelf
from ..files.source import UPLOAD, Source, open_source
from ..spaces import open_space
from ..spaces.vector_files import is_metadata
from ..taxonomy import wordnet_nouns

READERS: dict[str, Callable[[Source], object]] = {
    "pairs": raw_table,
    "taxonomy": open_tree,
    "terms": read_terms,
}
SAMPLES = {
    "pairs": "pairs.csv",
    "taxonomy": "shop.txt",
    "terms": "new-products.csv",
    "space": "tiny-vectors.txt",
}


def sample_path(kind: str) -> Path:
    return ASSETS / "samples" / SAMPLES[kind]


def sample(kind: str) -> Source:
    return Source(SAMPLES[kind], sample_path(kind).read_bytes())


def add_upload(shelf: Shelf, kind: str, source: Source) -> Item:
    """Save a file, or find the item that already holds it. Vectors and corpora are read later, by a job."""
    if kind in READERS:
        READERS[kind](source)
    name = PurePosixPath(source.name.replace("\\", "/")).name or "upload"
    for item in shelf.items(kind):
        if item.details.get("file") == name and open_source(item.reference).data == source.data:
            return item
    return shelf.add(kind, name, {UPLOAD: source.data}, file=name, layout=source.layout)


def correct_columns(shelf: Shelf, item: Item, header: bool, columns: dict[str, int]) -> Item:
    """The same pair list, read another way. Runs on the old reading keep it."""
    source = replace(open_source(item.reference), layout={"header": header, "columns": columns})
    read_pairs(source)
    corrected = shelf.add("pairs", item.name, {UPLOAD: source.data}, file=source.name, layout=source.layout)
    with suppress(InputError):
        shelf.delete(item)
    return corrected


def add_vectors(shelf: Shelf, files: Sequence[Source]) -> Item:
    """One vector file, or the Embedding Projector's two, which are kept as one archive."""
    if len(files) == 1:
        return add_upload(shelf, "space", files[0])
    vectors, labels = sorted(files, key=lambda file: (is_metadata(file.name), -len(file.data)))[:2]
    if len(files) > 2 or {vectors.suffix, labels.suffix} != {".tsv"}:
        raise InputError("Give one vector file, or the Embedding Projector's two TSV files.")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, file in {"vectors.tsv": vectors, "metadata.tsv": labels}.items():
            archive.writestr(zipfile.ZipInfo(name), file.data)
    return add_upload(shelf, "space", Source(f"{vectors.name}.zip", packed.getvalue()))


def add_place(shelf: Shelf, place: str) -> Item:
    """A space that stays where it is: a large file or an encoder's folder on this computer, or a name."""
    path = Path(place).expanduser()
    place = str(path.resolve()) if path.exists() else place
    same = (item for item in shelf.items("space") if item.details.get("place") == place)
    return next(same, None) or shelf.add("space", path.name, place=place)


def describe_space(space: str) -> dict[str, Any]:
    """Its size, how many of WordNet's nouns it has, and the measured recall of its Annoy index."""
    opened = open_space(space)
    forest = opened.vocabulary.index.forest
    return {
        "name": opened.name,
        "words": len(opened.vocabulary.words),
        "dimension": opened.dimension,
        "coverage": float(opened.knows(list(wordnet_nouns().senses)).mean()),
        "recall": forest.recall if forest else None,
        "notes": list(opened.notes),
    }
