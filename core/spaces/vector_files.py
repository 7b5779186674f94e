"""Opening a vector file, plain or packed, and telling which format it has."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path, PurePath
from typing import IO, Any

from ..files import limits, progress
from ..files.errors import InputError
from ..files.source import Source
from . import vector_formats as formats
from .word_space import Block

IMPOSTORS = {
    rb"\s*<(!doctype|html|\?xml|head)": "an HTML page, perhaps an error from a download",
    rb"version https://git-lfs": "a Git LFS pointer; fetch the real file with `git lfs pull`",
    rb"\x80[\x02-\x05]|\(dp\d|ccopy_reg": "a Python pickle, which can run code; save it as word2vec text",
    rb"\x93NUMPY": "a numpy array, which has no words; save it as word2vec text",
    rb"\xba\x16\x4f\x2f": "a fastText model; use its .vec file",
    rb"\xff\xfe|\xfe\xff": "UTF-16 text; save it as UTF-8",
}


def metadata_beside(path: Path) -> Path | None:
    """The Embedding Projector keeps its labels in a second TSV file."""
    if path.suffix.lower() != ".tsv":
        return None
    labels = sorted(other for other in path.parent.glob("*.tsv") if is_metadata(other.name) and other != path)
    alike = [other for other in labels if other.name[:3] == path.name[:3]]
    return next(iter(alike if len(labels) > 1 else labels), None)


def read_vectors(path: Path, name: str, member: str | None = None) -> Iterator[Block]:
    try:
        with ExitStack() as stack:
            raw = stack.enter_context(path.open("rb"))
            stream, metadata = _unpack(raw, name, member)
            if metadata is None and (beside := metadata_beside(path)):
                metadata = beside.read_bytes()
            for block in _read(io.BufferedReader(stream, 2**20), name, metadata):
                limits.check(stream.tell(), limits.UNPACKED_VECTOR_BYTES, "bytes once unpacked", name)
                progress.step(f"Reading {PurePath(name).name}", raw.tell() / path.stat().st_size)
                yield block
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(f"the file is damaged or cut short ({error})", name) from error


def is_metadata(name: str) -> bool:
    return re.search(r"meta|label", PurePath(name).name, re.IGNORECASE) is not None


def _unpack(raw: IO[bytes], name: str, member: str | None) -> tuple[Any, bytes | None]:
    magic = raw.read(4)
    raw.seek(0)
    if magic.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=raw), None
    if magic != b"PK\x03\x04":
        return raw, None
    archive = zipfile.ZipFile(raw)
    limits.check_archive(archive, limits.UNPACKED_VECTOR_BYTES, name)
    ignored = re.compile(r"(^|/)(__MACOSX|\.|readme|licen[cs]e)|/$|\.(json|md|pbtxt)$", re.IGNORECASE)
    files = [file for file in archive.namelist() if not ignored.search(file) and member in (None, file)]
    if any(file.endswith(".pkl") for file in files):
        raise InputError(
            "this looks like a PyTorch pickle, which can run code; save it as word2vec text", name
        )
    labels = [file for file in files if is_metadata(file) and len(files) > 1]
    vectors = [file for file in files if file not in labels]
    if len(vectors) != 1:
        raise InputError(
            f"the archive must hold one vector file, not {len(vectors)} ({', '.join(vectors[:5])})", name
        )
    if labels:
        limits.check(archive.getinfo(labels[0]).file_size, limits.FILE_BYTES, "bytes of labels", name)
    return archive.open(vectors[0]), archive.read(labels[0]) if labels else None


def _read(stream: io.BufferedReader, name: str, metadata: bytes | None) -> Iterator[Block]:
    if stream.peek(3).startswith(b"\xef\xbb\xbf"):
        stream.read(3)
    start = stream.peek(2**20)
    for pattern, what in IMPOSTORS.items():
        if re.match(pattern, start, re.IGNORECASE):
            raise InputError(f"these are not vectors: it looks like {what}", name)
    if header := re.match(rb"(\d{1,18})[ \t]+(\d{1,18})[ \t]*(\r?\n|\r)", start):
        stream.read(header.end())
        count, dimension = int(header[1]), int(header[2])
        limits.check(count, limits.WORDS, "words in a space", name, 1)
        limits.check(dimension, limits.DIMENSIONS, "dimensions", name, 1)
        binary = formats.is_binary(start[header.end() :], dimension)
        blocks = (
            formats.binary(stream, name, dimension) if binary else formats.text(stream, name, dimension, 2)
        )
        return formats.counted(blocks, count, name, "the header promises {:,} words")
    rows = [line.split() for line in start.splitlines()[:50] if line.strip()]
    if not rows:
        raise InputError("the file is empty", name)
    if b"\t" in start and all(formats.trailing_numbers(row) == len(row) for row in rows):
        if metadata is None:
            raise InputError(
                "these vectors have no words; put the Projector's metadata.tsv beside them", name
            )
        return formats.projector(stream, name, len(rows[0]), Source(name, metadata).text)
    widths = [formats.trailing_numbers(row[1:]) for row in rows]
    return formats.text(stream, name, max(widths, key=widths.count), 1)
