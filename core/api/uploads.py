"""Keeping users' files."""

import io
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from ..files.errors import InputError, KindofError
from ..files.folders import ASSETS, remove
from ..files.layout import Layout
from ..files.saved import UPLOAD, Damaged, Item, Shelf, open_item
from ..files.source import Source, open_source
from ..files.tables import Table, find_table, first_readable
from ..runs.jobs import QUEUE
from ..spaces import open_space
from ..spaces.vector_files import is_metadata
from ..taxonomy import wordnet_nouns
from .inspecting import KINDS, inspect
from .placing import is_taxonomy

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


def add_upload(shelf: Shelf, kind: str, source: Source, **details: Any) -> Item:
    """Save a file, or find the item that already holds it. Vectors and corpora are read later, by a job.

    A list that cannot be read is kept only if it is a table, whose layout the user can then set.
    """
    if kind in KINDS:
        try:
            inspect(source, "taxonomy" if kind == "terms" and is_taxonomy(source) else kind)
        except InputError:
            if not (table := raw_table(source)) or (table.width < 2 and len(table.grid.sheets) < 2):
                raise
    name = PurePosixPath(source.name.replace("\\", "/")).name or "upload"
    for item in shelf.items(kind):
        if item.details.get("file") == name and open_source(item.reference).data == source.data:
            return item
    details |= {"file": name, "size": len(source.data), "layout": source.layout}
    return shelf.add(kind, name, {UPLOAD: source.data}, **details)


def raw_table(source: Source) -> Table | None:
    """The file's likeliest table, with no roles but the user's. None if it is no table."""
    with suppress(InputError):
        return first_readable(source, find_table)
    return None


def change_layout(shelf: Shelf, item: Item, layout: Layout | None) -> Item:
    """The same file, read another way. Runs and reviews on the old reading keep it."""
    source = replace(open_source(item.reference), layout=layout)
    inspect(source, item.kind)
    changed = shelf.add(item.kind, item.name, {UPLOAD: source.data}, **item.details | {"layout": layout})
    with suppress(InputError):
        delete(shelf, item)
    return changed


def delete(shelf: Shelf, item: Item | Damaged) -> None:
    """Delete saved work, unless a job or other saved work needs it."""
    if jobs := QUEUE.using(item.reference):
        raise InputError(
            f"“{item.name}” is in use by the job “{jobs[0].title}”. Cancel that, or wait until it ends."
        )
    shelf.delete(item)


def add_vectors(shelf: Shelf, files: Sequence[Source]) -> Item:
    """One vector file, or the Embedding Projector's two, which are kept as one archive."""
    if len(files) == 1:
        return add_upload(shelf, "space", files[0], loading=True)
    vectors, labels = sorted(files, key=lambda file: (is_metadata(file.name), -len(file.data)))[:2]
    if len(files) > 2 or {vectors.suffix, labels.suffix} != {".tsv"}:
        raise InputError("Give one vector file, or the Embedding Projector's two TSV files.")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, file in {"vectors.tsv": vectors, "metadata.tsv": labels}.items():
            archive.writestr(zipfile.ZipInfo(name), file.data)
    return add_upload(shelf, "space", Source(f"{vectors.name}.zip", packed.getvalue()), loading=True)


def add_place(shelf: Shelf, place: str) -> Item:
    """A space that stays where it is: a large file or an encoder's folder on this computer, or a name."""
    path = Path(place).expanduser()
    place = str(path.resolve()) if path.exists() else place
    same = (item for item in shelf.items("space") if item.details.get("place") == place)
    return next(same, None) or shelf.add("space", path.name, place=place, loading=True)


def load_space(space: str) -> str:
    """Read a space that was just added. From then on it is offered; if it cannot be read, it is not kept."""
    item = open_item(space)
    try:
        describe_space(space)
    except KindofError:
        remove(item.folder)
        raise
    return item.update(loading=False).reference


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
