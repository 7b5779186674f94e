"""From what a user writes after `--space` to a space."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from ..files import cache, saved
from ..files.download import hub_file
from ..files.errors import InputError
from ..files.folders import data_folder
from ..files.saved import UPLOAD
from ..files.source import existing_file
from . import in_memory
from .encoder import EncoderSpace
from .encoder_setup import MINILM, install_minilm
from .named_encoders import VERSION, install_named
from .space import Space
from .vector_files import metadata_beside, read_vectors
from .word_space import Block, WordSpace

DEFAULT_SPACE = "minilm"
GLOVE_SPACES = ["glove-50", "glove-100", "glove-200", "glove-300"]
GLOVE = "stanfordnlp/glove", "glove.6B.zip", "1db2080b2d94def6e5b0386a523102f9d8849e9d"
VECTOR_SUFFIXES = {".txt", ".vec", ".bin", ".gz", ".zip", ".tsv"}


def open_space(space: str | Path) -> Space:
    """`minilm`, `glove-50` and so on, a vector file, an encoder's folder or hub name, or a saved space."""
    name = place = str(space)
    if name.startswith(in_memory.PREFIX):
        return in_memory.held(name)
    if saved.is_saved(place):
        item = saved.open_item(place)
        name, place = item.name, item.details.get("place") or str(item.folder / UPLOAD)
    if place == DEFAULT_SPACE:
        return _minilm()
    if place in GLOVE_SPACES:
        local = data_folder() / _member(place)
        return _file(name, local) if local.is_file() else _glove(place)
    path = Path(place).expanduser()
    if path.is_dir():
        files = sorted(file for file in path.rglob("*") if file.suffix in (".json", ".safetensors", ".txt"))
        if not (path / "config.json").is_file():
            raise InputError(
                "this folder holds no encoder (config.json is missing); or name a vector file", place
            )
        return _encoder(name, str(path), cache.digest([cache.file_digest(file) for file in files]))
    if not path.exists() and place != "-" and path.suffix not in VECTOR_SUFFIXES:
        if re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", place):
            return _encoder(name, place, place)
        known = ", ".join([DEFAULT_SPACE, *GLOVE_SPACES])
        raise InputError(
            f"“{place}” is no space. Use {known}, a vector file, or an encoder's folder or owner/name."
        )
    return _file(name, existing_file(place))


def _file(name: str, path: Path) -> Space:
    files = filter(None, [path, metadata_beside(path)])
    return _read(name, path, cache.digest([cache.file_digest(file) for file in files]))


@lru_cache(4)
def _read(name: str, path: Path, fingerprint: str) -> Space:
    return WordSpace(name, fingerprint, lambda: read_vectors(path, name))


@lru_cache(1)
def _minilm() -> Space:
    return EncoderSpace(DEFAULT_SPACE, cache.digest(MINILM), install_minilm)


@lru_cache(2)
def _encoder(name: str, place: str, fingerprint: str) -> Space:
    return EncoderSpace(name, cache.digest(VERSION, fingerprint), lambda folder: install_named(place, folder))


@lru_cache(4)
def _glove(name: str) -> Space:
    def read() -> Iterator[Block]:
        return read_vectors(hub_file(*GLOVE), name, _member(name))

    return WordSpace(name, cache.digest(GLOVE, name), read)


def _member(name: str) -> str:
    return f"glove.6B.{name.removeprefix('glove-')}d.txt"
