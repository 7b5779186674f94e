"""The cache: folders that are built once, named by a hash of what went in, and safe to delete."""

import hashlib
import json
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple, TypeVar

from .errors import InputError, NotReady, StorageError
from .folders import cache_folder, draft, guests_folder, remove, write_file, writing

T = TypeVar("T")
VERSION = 1  # Raise it when the same inputs would now build something else.
MANIFEST, EVICTION = "manifest.json", "last eviction"
DEFAULT_CAP_GB = 20
_may_build = ContextVar("may_build", default=True)
_guest = ContextVar("guest", default="")


class Entry(NamedTuple):
    path: Path
    kind: str
    size: int
    used: float


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:24]


def file_digest(path: Path) -> str:
    """A hash of a file's contents. A large file is read again only after it has changed."""
    if path.stat().st_size < 2**24:
        return _sha256(path)
    state = (str(path.resolve()), *_state(path), path.stat().st_ino)
    return (
        entry("digest", state, lambda to: (to / "sha256").write_text(_sha256(path))) / "sha256"
    ).read_text()


def _sha256(path: Path) -> str:
    with path.open("rb") as handle:
        return hashlib.file_digest(handle, "sha256").hexdigest()


def entry(kind: str, key: object, build: Callable[[Path], object]) -> Path:
    """The folder for `key`. If it is missing or damaged, `build` fills it first, in one process only."""
    name = f"{kind}-{digest(VERSION, key)}"
    folders = [cache_folder() / name, *([guests_folder() / guest() / "cache" / name] if guest() else [])]
    for folder in folders:
        if _is_whole(folder):
            with suppress(OSError):  # A read-only cache still serves.
                os.utime(folder)
            return folder
    if not _may_build.get():
        raise NotReady(name)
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


@contextmanager
def for_guest(name: str) -> Iterator[None]:
    """A guest reads the shared cache, but what is built for them lies with their own work, and goes with it."""
    token = _guest.set(name)
    try:
        yield
    finally:
        _guest.reset(token)


def guest() -> str:
    return _guest.get()


def entries() -> list[Entry]:
    """What the cache holds, least recently used first."""
    found = []
    for folder in [*cache_folder().glob("[a-z]*-*/"), *guests_folder().glob("*/cache/[a-z]*-*/")]:
        with suppress(OSError):  # Another process may be deleting it.
            size = sum(file.stat().st_size for file in folder.iterdir())
            if re.fullmatch(r"[a-z-]+-[0-9a-f]{24}", folder.name):
                found.append(Entry(folder, folder.name.rpartition("-")[0], size, folder.stat().st_mtime))
    return sorted(found, key=lambda entry: entry.used)


def clear() -> None:
    for held in entries():
        _evict(held.path)


def despite_clearing(work: Callable[[], T]) -> T:
    """Do the work again if it fails after another process has taken something out of the cache."""
    while True:
        before = _last_eviction()
        try:
            return work()
        except BrokenPipeError:
            raise
        except Exception:  # Each library has an error of its own for a file that is gone.
            after = _last_eviction()
            if after == before or after.startswith(f"{os.getpid()} "):
                raise


def cap() -> float:
    """The most bytes that the cache keeps."""
    try:
        return float(os.environ.get("KINDOF_CACHE_GB", DEFAULT_CAP_GB)) * 1e9
    except ValueError:
        raise InputError("KINDOF_CACHE_GB must be a number of gigabytes") from None


def _last_eviction() -> str:
    try:
        return (cache_folder() / EVICTION).read_text()
    except OSError:
        return ""


def _evict(folder: Path) -> None:
    with suppress(OSError):  # Clearing must work on a full disk.
        (cache_folder() / EVICTION).write_text(f"{os.getpid()} {time.time_ns()}")
    with writing(folder), suppress(FileNotFoundError):
        remove(folder.rename(folder.with_name(f".{folder.name}.{os.urandom(4).hex()}.draft")))


def _state(file: Path) -> list[int]:
    status = file.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def _manifest(folder: Path) -> dict[str, dict[str, object]]:
    return {file.name: {"state": _state(file), "sha256": _sha256(file)} for file in _contents(folder)}


def _contents(folder: Path) -> list[Path]:
    return [file for file in folder.iterdir() if file.name != MANIFEST and not file.name.startswith(".")]


def _is_whole(folder: Path) -> bool:
    """Files whose size and times are as recorded are trusted. If any has changed, the contents are checked."""
    try:
        recorded = json.loads((folder / MANIFEST).read_bytes())
        if {file.name: _state(file) for file in _contents(folder)} == {
            n: r["state"] for n, r in recorded.items()
        }:
            return True
        found = _manifest(folder)
        if {name: r["sha256"] for name, r in found.items()} != {
            name: r["sha256"] for name, r in recorded.items()
        }:
            return False
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return False
    with suppress(StorageError):  # They were only copied or touched, and need not be read again next time.
        write_file(folder / MANIFEST, json.dumps(found).encode())
    return True


def _build(folder: Path, build: Callable[[Path], object]) -> None:
    for leftover in [folder, *folder.parent.glob(f".{folder.name}.*.draft")]:
        remove(leftover)
    with draft(folder) as path:
        path.mkdir()
        build(path)
        (path / MANIFEST).write_text(json.dumps(_manifest(path)))


def _trim(keep: Path) -> None:
    held = entries()
    excess = sum(entry.size for entry in held) - cap()
    for oldest in held:
        if excess > 0 and oldest.path != keep:
            _evict(oldest.path)
            excess -= oldest.size
