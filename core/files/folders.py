"""Where things are kept, and how a folder or a file is written all at once or not at all."""

import errno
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
    except StorageError:
        raise
    except Exception as error:
        if cause := _storage_fault(error, target):
            raise StorageError(f"Cannot write {target}: {cause}.") from error
        raise


def _storage_fault(error: BaseException, target: Path) -> str | None:
    """Libraries wrap the system's error in their own, or say only that they failed."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    full = [os.strerror(number) for number in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)]
    cause: BaseException | None = error
    while cause:
        if found := next((text for text in full if text in str(cause)), None):
            return found
        cause = cause.__cause__ or cause.__context__
    folder = next(folder for folder in (target, *target.absolute().parents) if folder.is_dir())
    if shutil.disk_usage(folder).free < 2**20:
        return full[0]
    return str(error) if isinstance(error, OSError) else None


@contextmanager
def draft(target: Path) -> Iterator[Path]:
    """A path to write a file or a folder to. It takes the target's place once it is whole and on disk.

    A link to the target stays a link, and a file keeps its mode.
    """
    if target.is_fifo() or target.is_char_device():
        with writing(target):
            yield target
        return
    real = target.resolve()
    path = real.with_name(f".{real.name[:100]}.{os.urandom(4).hex()}.draft")
    try:
        with writing(target):
            if real.is_file():
                real.open("r+b").close()  # Renaming would replace a file that may not be written.
                path.touch(0o600)
            yield path
            for file in path.iterdir() if path.is_dir() else [path]:
                with file.open("r+b") as handle:
                    os.fsync(handle.fileno())
            if real.is_file():
                shutil.copymode(real, path)
            path.replace(real)
    finally:
        remove(path)


def check_target(out: str | Path, *inputs: str | Path | None) -> Path:
    """Refuse, before the work, to write where there is no folder or over what is being read."""
    target = Path(out).expanduser()
    if target.is_dir() or not target.resolve().parent.is_dir():
        raise InputError("cannot be written: it is a folder, or its folder does not exist", str(out))
    if any(file and _would_change(target, Path(file).expanduser()) for file in inputs):
        raise InputError("this is also an input file, and would be overwritten", str(out))
    if target.is_file() and any(
        target.resolve().is_relative_to(own.resolve()) for own in (saved_folder(), cache_folder())
    ):
        raise InputError("this is one of kindof's own files, and would be overwritten", str(out))
    return target


def _would_change(target: Path, read: Path) -> bool:
    if target.is_file() and os.path.exists(read):  # noqa: PTH110 (An input may be any text, however long.)
        return target.samefile(read) or target.resolve().is_relative_to(read.resolve())
    return target.absolute() == read.absolute()


def write_file(target: Path, data: bytes) -> None:
    with draft(target) as path:
        path.write_bytes(data)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    elif os.path.lexists(path):
        path.unlink(missing_ok=True)
