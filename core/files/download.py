"""Fetching public data and models: checked against a pinned hash or revision, with progress."""

import hashlib
import io
from pathlib import Path
from typing import Any

from . import cache, progress
from .errors import MissingError
from .folders import data_folder


def data_file(name: str, url: str, sha256: str) -> Path:
    """The file `name` in the data folder if it is there, or else a cached download of it."""
    local = data_folder() / name
    if local.is_file():
        return local

    def fetch(folder: Path) -> None:
        from http.client import HTTPException
        from urllib.request import urlopen

        progress.step(f"Downloading {local.name}")
        try:
            with urlopen(url, timeout=20) as response:
                data = response.read()
        except (OSError, HTTPException) as error:
            raise MissingError(f"Cannot download {url} ({error}). Save that file as {local}.") from error
        if hashlib.sha256(data).hexdigest() != sha256:
            raise MissingError(f"{url} is not the expected file. Save the original as {local}.")
        (folder / local.name).write_bytes(data)

    return cache.entry("download", sha256, fetch) / local.name


def hub_file(repository: str, name: str, revision: str, sha256: str | None = None) -> Path:
    """A file of a Hugging Face model: from the data folder, the hub's own cache, or the hub."""
    local = data_folder() / repository / name
    if local.is_file():
        return local
    import huggingface_hub
    from huggingface_hub.utils import tqdm

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": False, "file": io.StringIO()})

        def display(self, *_: object, **__: object) -> None:
            progress.step(f"Downloading {repository}", self.n / (self.total or float("inf")))

    def fetch(again: bool) -> Path:
        if again or not huggingface_hub.try_to_load_from_cache(repository, name, revision=revision):
            # Offline this fails at once, where the download would go on trying for half a minute.
            address = huggingface_hub.hf_hub_url(repository, name, revision=revision)
            huggingface_hub.get_hf_file_metadata(
                address, timeout=huggingface_hub.constants.HF_HUB_ETAG_TIMEOUT
            )
        options = {"revision": revision, "force_download": again, "tqdm_class": Bar}
        return Path(huggingface_hub.hf_hub_download(repository, name, **options))

    try:
        path = fetch(again=False)
        return fetch(again=True) if sha256 and cache.file_digest(path) != sha256 else path
    except Exception as error:  # The hub's client raises its HTTP library's errors as well as its own.
        raise MissingError(
            f"Cannot download {name} from https://huggingface.co/{repository}. Save that file as {local}."
        ) from error
