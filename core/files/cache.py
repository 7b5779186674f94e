"""The cache: folders that are built once, named by a hash of what went in, and safe to delete."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from .errors import InputError, NotReady
from .folders import cache_folder, draft, remove, writing

VERSION = 1  # Raise it when the same inputs would now build something else.
MANIFEST = "sizes.json"
DEFAULT_CAP_GB = 20
_may_build = ContextVar("may_build", default=True)


class Entry(NamedTuple):
    path: Path
    kind: str
    size: int
    used: float


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:24]


def file_digest(path: Path) -> str:
    """A hash of a file's contents. A large file is read again only after it has changed."""

    def read() -> str:
        with path.open("rb") as handle:
            return hashlib.file_digest(handle, "sha256").hexdigest()

    stat = path.stat()
    if stat.st_size < 2**24:
        return read()
    state = (str(path.resolve()), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino)
    return (entry("digest", state, lambda to: (to / "sha256").write_text(read())) / "sha256").read_text()


def entry(kind: str, key: object, build: Callable[[Path], object]) -> Path:
    """The folder for `key`. If it is missing or damaged, `build` fills it first, in one process only."""
    folder = cache_folder() / f"{kind}-{digest(VERSION, key)}"
    if _is_whole(folder):
        with suppress(OSError):  # A read-only cache still serves.
            os.utime(folder)
        return folder
    if not _may_build.get():
        raise NotReady(folder.name)
    from filelock import FileLock

    with writing(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not _is_whole(folder):
                _build(folder, build)
    _trim(keep=folder)
    return folder


@contextmanager
def building(allowed: bool) -> Iterator[None]:
    """Where building is not allowed, anything that the cache lacks raises `NotReady`."""
    token = _may_build.set(allowed)
    try:
        yield
    finally:
        _may_build.reset(token)


def entries() -> list[Entry]:
    """What the cache holds, least recently used first."""
    found = []
    for manifest in cache_folder().glob(f"[a-z]*/{MANIFEST}"):
        with suppress(OSError):  # Another process may be deleting it.
            folder = manifest.parent
            size = sum(file.stat().st_size for file in folder.iterdir())
            found.append(Entry(folder, folder.name.rpartition("-")[0], size, folder.stat().st_mtime))
    return sorted(found, key=lambda entry: entry.used)


def clear() -> None:
    for held in entries():
        remove(held.path)


def cap() -> float:
    """The most bytes that the cache keeps."""
    try:
        return float(os.environ.get("KINDOF_CACHE_GB", DEFAULT_CAP_GB)) * 1e9
    except ValueError:
        raise InputError("KINDOF_CACHE_GB must be a number of gigabytes") from None


def _is_whole(folder: Path) -> bool:
    try:
        sizes = json.loads((folder / MANIFEST).read_bytes())
        return all((folder / name).stat().st_size == size for name, size in sizes.items())
    except (OSError, ValueError):
        return False


def _build(folder: Path, build: Callable[[Path], object]) -> None:
    for leftover in [folder, *folder.parent.glob(f".{folder.name}.*.draft")]:
        remove(leftover)
    with draft(folder) as path:
        path.mkdir()
        build(path)
        (path / MANIFEST).write_text(json.dumps({file.name: file.stat().st_size for file in path.iterdir()}))


def _trim(keep: Path) -> None:
    held = entries()
    excess = sum(entry.size for entry in held) - cap()
    for oldest in held:
        if excess > 0 and oldest.path != keep:
            remove(oldest.path)
            excess -= oldest.size
