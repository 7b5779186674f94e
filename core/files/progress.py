"""Progress events. Work at any depth reports them; a command prints them and a page draws them."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any

Event = dict[str, Any]


def _log(event: Event) -> None:
    """Where nobody listens, as in a notebook, notes go to Python's logging."""
    if "note" in event:
        import logging

        logging.getLogger("kindof").info(event["note"])


_listener: ContextVar[Callable[[Event], None]] = ContextVar("listener", default=_log)


@contextmanager
def listening(listener: Callable[[Event], None]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def recording() -> Iterator[list[Event]]:
    """Collect the events of a block, and pass them on as well."""
    events: list[Event] = []
    outer = _listener.get()

    def keep(event: Event) -> None:
        events.append(event)
        outer(event)

    with listening(keep):
        yield events


def without_epochs() -> AbstractContextManager[None]:
    """Keep the learning curves of a block's side work apart from the one being watched."""
    outer = _listener.get()
    return listening(lambda event: None if "epoch" in event else outer(event))


def step(doing: str, share: float = 0.0) -> None:
    """Say what is being done, and how much of it is finished."""
    _listener.get()({"step": doing, "share": min(share, 1.0)})


def note(text: str) -> None:
    """Tell the user something that does not stop the work."""
    _listener.get()({"note": text})


def epoch(**measures: float | str) -> None:
    """Report one point of a learning curve."""
    _listener.get()({"epoch": measures})


def batches(count: int, size: int, doing: str) -> Iterator[slice]:
    """Slices that cover `count` items, with progress when there are several."""
    for start in range(0, count, size):
        if count > size:
            step(doing, start / count)
        yield slice(start, min(start + size, count))
