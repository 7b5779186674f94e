"""Where things are kept, and how a folder or a file is written all at once or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError, StorageError

PROJECT = Path(__file__).resolve().parents[2]
ASSETS = PROJECT / "assets"


def cache_folder() -> Path:
    return _folder("cache")


def saved_folder() -> Path:
    return _folder("saved")


def guests_folder() -> Path:
    return cache_folder() / "guests"


def data_folder() -> Path:
    """Where users put downloads that kindof cannot fetch itself."""
    return Path(os.environ.get("KINDOF_DATA") or _folder("data")).expanduser().absolute()


def _folder(name: str) -> Path:
    if home := os.environ.get("KINDOF_HOME"):
        return Path(home).expanduser().absolute() / name
    import platformdirs

    base = platformdirs.user_cache_path if name == "cache" else platformdirs.user_data_path
    return base("kindof", appauthor=False) / name


@contextmanager
def writing(target: Path) -> Iterator[None]:
    """Turn a full disk or a read-only folder into a message."""
    try:
        yield
    except OSError as error:
        raise StorageError(f"Cannot write {target}: {error.strerror or error}.") from error


@contextmanager
def draft(target: Path) -> Iterator[Path]:
    """A path to write a file or a folder to. It takes the target's place once it is whole and on disk."""
    path = target.with_name(f".{target.name}.{os.urandom(4).hex()}.draft")
    try:
        with writing(target):
            yield path
            for file in path.iterdir() if path.is_dir() else [path]:
                with file.open("r+b") as handle:
                    os.fsync(handle.fileno())
            path.replace(target)
    finally:
        remove(path)


def check_target(out: str | Path, *inputs: str | Path | None) -> Path:
    """Refuse, before the work, to write where there is no folder or over what is being read."""
    target = Path(out).expanduser()
    if target.is_dir() or not target.parent.is_dir():
        raise InputError("cannot be written: it is a folder, or its folder does not exist", str(out))
    if any(file and target.resolve() == Path(file).expanduser().resolve() for file in inputs):
        raise InputError("this is also an input file, and would be overwritten", str(out))
    return target


def write_file(target: Path, data: bytes) -> None:
    with draft(target) as path:
        path.write_bytes(data)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    elif path.exists():
        path.unlink()
