"""Fetching public data and models: checked against a pinned hash or revision, with progress."""

import hashlib
import io
from contextvars import copy_context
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
        data = download(url, f"Save that file as {local}.")
        if hashlib.sha256(data).hexdigest() != sha256:
            raise MissingError(f"{url} is not the expected file. Save the original as {local}.")
        (folder / local.name).write_bytes(data)

    return cache.entry("download", sha256, fetch) / local.name


def download(url: str, advice: str) -> bytes:
    """The bytes at an address. If they are out of reach, the error has the cause and the `advice`."""
    from http.client import HTTPException, IncompleteRead
    from urllib.request import urlopen

    doing, data = f"Downloading {url.rpartition('/')[2]}", bytearray()
    progress.step(doing)
    try:
        with urlopen(url, timeout=20) as response:
            size = int(response.headers.get("Content-Length", 0))
            while block := response.read(2**16):
                data += block
                progress.step(doing, len(data) / size if size else 0)
        if len(data) < size:
            raise IncompleteRead(b"", size - len(data))
    except (OSError, HTTPException) as error:
        raise MissingError(f"Cannot download {url}: {_cause(error)}. {advice}") from error
    return bytes(data)


def _cause(error: BaseException) -> str:
    """The system's own words, with what usually lies behind them."""
    from urllib.request import getproxies

    cause = str(getattr(error, "reason", "") or error).partition("\n")[0].rstrip(".") or type(error).__name__
    if "CERTIFICATE_VERIFY_FAILED" in cause:
        return (
            f"Python has no certificate that vouches for the server ({cause}). On macOS, run “Install "
            "Certificates.command” in Python's folder; behind a company's proxy, set SSL_CERT_FILE to its certificate"
        )
    if "https" in getproxies():  # Its address is not shown, because it may hold a password.
        return f"{cause}; the proxy in this computer's settings or in HTTPS_PROXY may be at fault"
    return cause


def hub_file(repository: str, name: str, revision: str, sha256: str | None = None) -> Path:
    """A file of a Hugging Face model: from the data folder, the hub's own cache, or the hub."""
    local = data_folder() / repository / name
    if local.is_file():
        return local
    import huggingface_hub

    def fetch(again: bool) -> Path:
        if again or not huggingface_hub.try_to_load_from_cache(repository, name, revision=revision):
            # Offline this fails at once, where the download would go on trying for half a minute.
            address = huggingface_hub.hf_hub_url(repository, name, revision=revision)
            huggingface_hub.get_hf_file_metadata(
                address, timeout=huggingface_hub.constants.HF_HUB_ETAG_TIMEOUT
            )
        options = {"revision": revision, "force_download": again, "tqdm_class": _bar(repository)}
        return Path(huggingface_hub.hf_hub_download(repository, name, **options))

    try:
        path = fetch(again=False)
        return fetch(again=True) if sha256 and cache.file_digest(path) != sha256 else path
    except Exception as error:  # The hub's client raises its HTTP library's errors as well as its own.
        raise MissingError(
            f"Cannot download {name} from https://huggingface.co/{repository}: {_cause(error)}. "
            f"Save that file as {local}."
        ) from error


def hub_folder(repository: str, weights: bool = True) -> Path:
    """A Hugging Face model's settings and vocabulary, and its safetensors weights. None of its code is fetched."""
    from huggingface_hub import snapshot_download

    progress.step(f"Downloading {repository}")
    wanted = ["*.json", "vocab.txt", "merges.txt", *(["model*.safetensors"] if weights else [])]
    try:
        return Path(snapshot_download(repository, allow_patterns=wanted, tqdm_class=_bar(repository)))
    except Exception as error:  # The hub's client raises its HTTP library's errors as well as its own.
        raise MissingError(
            f"“{repository}” is no file or folder here, and cannot be downloaded from https://huggingface.co. "
            "Check the name, or download the model and give its folder."
        ) from error


def _bar(repository: str) -> Any:
    """A progress bar for the hub's client that reports to whoever listens now, from any thread."""
    from huggingface_hub.utils import tqdm

    context = copy_context()

    class Bar(tqdm):
        def __init__(self, *items: Any, **options: Any) -> None:
            super().__init__(*items, **options | {"disable": False, "file": io.StringIO()})

        def display(self, *_: object, **__: object) -> None:
            if self.unit == "B":
                share = self.n / (self.total or float("inf"))
                context.copy().run(progress.step, f"Downloading {repository}", share)

    return Bar
