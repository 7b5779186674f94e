"""Finding a table's header: the row that is unlike the columns under it, or that is made of headers' words."""

import re
from collections import Counter
from collections.abc import Sequence

from .grid import Row, cell
from .shapes import WORDY, column_shape, shape

WITHIN = 20  # rows from the top
# Words that hardly ever end a term, and words that may be a term too.
TECHNICAL = {"hyponym", "hypernym", "hypo", "hyper", "id", "uri", "url", "sku", "preflabel", "subcategory"}
NAMING = set(
    "term terms word words name title label category categories product item keyword keywords query phrase "
    "concept tag path breadcrumb".split()
)
ORDINARY = NAMING | set(
    "child parent broader narrower description definition gloss meaning code level tier lvl l cat department "
    "segment family class group type "
    "score rating gold relation split fold verdict target note notes comment slug".split()
)


def words_of(header: str) -> list[str]:
    """`parentID_2` is parent, id and 2."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+", header)]


def plain(header: str) -> str:
    return re.sub(r"[\W_]+", "", header.lower())


def find_header(rows: Sequence[Row], spreadsheet: bool) -> int | None:
    """The header's place among the rows. A single column has one only in a `spreadsheet`."""
    top = [cells for _, cells in rows[: WITHIN + 200]]
    if all(len(cells) == 1 for cells in top):
        return _single_header(top) if spreadsheet else None
    best, found = 0.9, None
    for at, cells in enumerate(top[:WITHIN]):
        as_wide = sum(_count(above) >= _count(cells) and above[0][:1] != "#" for above in top[:at])
        if _count(cells) > 1 and as_wide <= 2:
            # Under rows that could be data, it takes more to be the header.
            evidence = _evidence(cells, [below for below in top[at + 1 :] if below != cells]) - 0.6 * as_wide
            if evidence > best:
                best, found = evidence, at
    return found


def _count(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _single_header(top: list[list[str]]) -> int | None:
    for at, (text,) in enumerate(top[:3]):
        words = words_of(text)
        is_header = (
            plain(text) in ("term", "terms") if at else set(words) <= ORDINARY | {"new", "full", "search"}
        )
        is_root = any(other.startswith((f"{text} >", f"{text}>")) for (other,) in top)
        if is_header and words[-1:] and words[-1] in NAMING and not is_root:
            return at
    return None


def _evidence(cells: list[str], below: list[list[str]]) -> float:
    anywhere = {text for row in below for text in row}
    used = {at for row in below for at, text in enumerate(row) if text}
    if len(used) > 2 * _count(cells):
        return 0  # A title.
    return sum(
        _of_cell(text, [cell(row, at) for row in below], text in anywhere)
        for at, text in enumerate(cells)
        if text
    )


def _of_cell(text: str, column: list[str], recurs: bool) -> float:
    """How strongly one cell speaks for a header, or against it."""
    own, usual = shape(text), column_shape(column)
    words = [word for word in words_of(text) if not word.isdigit()]
    if not words or (own == usual and own not in WORDY and words[-1] not in TECHNICAL | ORDINARY):
        return -1 if own == usual else 0
    if plain(text) in TECHNICAL or words[-1] in TECHNICAL or re.fullmatch(r"(word|term)[12]", plain(text)):
        evidence = 0.5 if recurs else 1.0
    elif recurs or own in ("path", "address"):
        return -0.5
    else:
        evidence = 0.5 if words[-1] in ORDINARY or words[0] == "parent" else 0
    counts = Counter(filter(None, column))
    if usual in ("number", "truth", "split", "address") and own in ("name", "code"):
        return evidence + 1
    if usual in ("code", "sentence", "path") and own == "name" and len(column) > 1:
        return evidence + 0.5
    if len(column) >= 6 and len(counts) > 1 and list(counts.values()).count(1) <= len(counts) / 10:
        return evidence + 0.5  # Every other value of the column comes again.
    return evidence
