"""The errors that kindof raises on purpose. Their messages are written for the user."""


class KindofError(Exception):
    """The base of every error below."""


class InputError(KindofError):
    """Something that the user gave is wrong. Names the file and line where there is one."""

    def __init__(self, cause: str, file: str | None = None, line: int | None = None) -> None:
        place = f"{file}, line {line}" if line else file
        super().__init__(f"{place}: {cause}" if place else cause)


class MissingError(KindofError):
    """Data or a model is neither on this computer nor within reach. Says what to put where."""


class StorageError(KindofError):
    """A folder cannot be written to."""


class NotReady(KindofError):
    """Something would have to be built first, and the caller asked not to wait."""
