"""Which language model is wanted, and getting it into the cache.

KINDOF_LANGUAGE_MODEL names another model, by its hub name or its folder, or is `none` to do without.
"""

import os
from functools import lru_cache
from pathlib import Path
from threading import Lock

from ...files import cache
from ...files.download import hub_file, hub_folder
from ...files.errors import MissingError, NotReady
from .decoder import Decoder

VERSION = 1  # Of the converted files and the prompts.
DEFAULT = "HuggingFaceTB/SmolLM2-360M-Instruct"
REVISION = "a10cc1512eabd3dde888204e902eca88bddb4951"
FILES = {
    "config.json": "224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee",
    "tokenizer.json": "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
    "model.safetensors": "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e",
}
_loading = Lock()


def name() -> str:
    return os.environ.get("KINDOF_LANGUAGE_MODEL") or DEFAULT


def is_wanted() -> bool:
    return name() != "none"


def fingerprint() -> str:
    """Of a hub model's name, or of a folder's contents."""
    files = _files_in(Path(name()).expanduser())
    return cache.digest(VERSION, [cache.file_digest(file) for file in files] or name())


def fetch() -> Path:
    """The converted model's folder. The first time, the model is downloaded and converted."""
    if not is_wanted():
        raise MissingError("The language model is switched off: KINDOF_LANGUAGE_MODEL is none.")

    def build(folder: Path) -> None:
        from .convert import convert

        convert(_published_files(), folder, name())

    return cache.entry("language", fingerprint(), build)


def why_missing() -> str:
    """Empty if the model is at hand. It is fetched first, unless building is forbidden, as it is on pages."""
    try:
        fetch()
    except NotReady:
        return "The language model is not ready yet."
    except MissingError as error:
        return str(error)
    return ""


def loaded() -> Decoder:
    folder = fetch()
    with _loading:  # Two tabs must not load it twice.
        return _load(folder)


@lru_cache(1)
def _load(folder: Path) -> Decoder:
    return Decoder(folder)


def _published_files() -> dict[str, Path]:
    if name() == DEFAULT:
        return {file: hub_file(DEFAULT, file, REVISION, sha256) for file, sha256 in FILES.items()}
    local = Path(name()).expanduser()
    return {file.name: file for file in _files_in(local if local.is_dir() else hub_folder(name()))}


def _files_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.glob("*") if file.suffix in (".json", ".safetensors"))
