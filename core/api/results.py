"""What the public functions return: the dicts and lists that `--json` prints, with types and a table view."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeVar, overload

from ..files.memory import without_collector

if TYPE_CHECKING:
    import pandas as pd

Line = dict[str, Any]  # A row of a table.
SHOWN = 60  # Lines in a notebook.


class Record(dict[str, Any]):
    """A dict whose fields are attributes too. A subclass declares them; one that is left out reads as None."""

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name in self or any(
                name in getattr(kind, "__annotations__", ()) for kind in type(self).__mro__
            ):
                return self.get(name)
            raise AttributeError(f"{type(self).__name__} has no field {name}, only {', '.join(self)}")

    def lines(self) -> list[Line]:
        """As rows of a table."""
        return [dict(self)]

    def to_frame(self) -> "pd.DataFrame":
        return frame(self.lines())

    def _repr_html_(self) -> str:
        return as_html(self.lines())


R = TypeVar("R", bound=Record)


class Rows(list[R]):
    """A record for each input row, in order."""

    @without_collector()
    def lines(self) -> list[Line]:
        """As rows of a table. A term with several answers has a row for each."""
        return [line for row in self for line in row.lines()]

    def to_frame(self) -> "pd.DataFrame":
        return frame(self.lines())

    def _repr_html_(self) -> str:
        return as_html(self[: SHOWN + 1].lines())

    @overload
    def __getitem__(self, at: SupportsIndex) -> R: ...
    @overload
    def __getitem__(self, at: slice) -> "Rows[R]": ...
    def __getitem__(self, at: SupportsIndex | slice) -> "R | Rows[R]":
        return Rows(super().__getitem__(at)) if isinstance(at, slice) else super().__getitem__(at)


def frame(lines: Iterable[Line]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(list(lines))


def as_html(lines: list[Line]) -> str:
    shown = frame(lines[:SHOWN]).dropna(axis="columns", how="all").fillna(float("nan"))
    more = f"<p>The first {SHOWN} rows. to_frame() has them all.</p>" if len(lines) > SHOWN else ""
    return shown.to_html(index=False, na_rep="") + more


def ranked_lines(term: str, answers: Iterable[Line], note: str | None) -> list[Line]:
    """A line for each answer, with the term's note on the first."""
    lines = [{"term": term, "rank": rank, **answer} for rank, answer in enumerate(answers, 1)] or [
        {"term": term}
    ]
    return [lines[0] | {"note": note}, *lines[1:]]
