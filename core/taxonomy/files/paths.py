"""Taxonomies written as `A > B > C`: one path a line, or a column of them, with or without an id in front."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ...files.errors import InputError
from ...files.tables import NewRow, Table
from ...files.tables.shapes import shape, spread
from . import roles
from .new_rows import SEPARATORS, RowMaker
from .tree import Names, NewConcept, PathRow, TreeFile, from_paths

PATH = ("path", "fullpath", "categorypath", "fullname", "breadcrumb", "category", "categories", "taxonomy")
# What may stand between an id and its path.
_GAPS = [
    re.compile(rf"([^\s>]+?)({gap})(\S.*)") for gap in (r" *\t+", r" +[-–:|=] +", r": +", r"[,;] ?", r" +")
]


def read(table: Table) -> TreeFile | None:
    if table.given & {"level 1", "code", "parent"}:
        return None
    comments = [row for row in table.rows if row[1][0][:1] == "#"]
    table.rows = [row for row in table.rows if row[1][0][:1] != "#"]
    full = (at for at in range(min(table.width, 40)) if table.values(at).count("") < len(table.rows) / 3)
    candidates = [*table.headed(PATH), *full]
    table.assign(
        "path", (at for at in candidates if _separator(table.values(at)) and _stands_alone(table, at))
    )
    if "path" not in table.columns:
        return None
    if table.header:
        for row in comments:
            table.skip(row, "a comment")
    separator = _separator(table.column("path")) or SEPARATORS[0]
    table.require("path")
    gap = _assign_ids(table, separator)
    _skip_titles(table, separator, gap)
    table.assign_by_header({"definition": roles.ABOUT} if _one_row_each(table) else {})
    texts, ids = table.column("path"), table.column("id")
    if gap:
        matches = list(map(gap.fullmatch, texts))
        ids = [match[1] if match else "" for match in matches]
        texts = [match[3] if match else text for match, text in zip(matches, texts, strict=True)]
    rows = (
        PathRow(line, _names(text, separator, table.file, line), id, definition)
        for (line, _), text, id, definition in zip(
            table.rows, texts, ids, table.column("definition"), strict=True
        )
    )
    taxonomy, concepts = from_paths(table.file, rows)

    def write(added: Sequence[NewConcept], names: Names) -> bytes:
        def text(new: NewConcept) -> str:
            front = _front(new.id, [match for match in matches if match]) if gap else ""
            return front + separator.join(new.path)

        if not _one_row_each(table):  # A list of products, which says nothing more of their categories.
            return table.grid.extended([NewRow(table.new_row(path=text(new))) for new in added])
        maker = RowMaker(table, taxonomy, concepts)
        return table.grid.extended([maker.row(new, path=text(new), id=new.id) for new in added])

    in_lines = table.width == 1 and not table.header
    reading = replace(table.reading("paths"), columns={}) if in_lines else table.reading("a column of paths")
    refusal = partial(_refusal, separator)
    return TreeFile(
        table.grid.source, taxonomy, reading, write, table.grid.suffixes, has_ids=any(ids), refusal=refusal
    )


def _separator(texts: Sequence[str]) -> str | None:
    """Such signs occur in names too, so paths must share roots and, with slashes or bars, parents."""
    sample = [text for text in texts[:2000] if text]
    for separator in SEPARATORS:
        deep = [text for text in sample if separator in text and not re.search(r"<\S.*>", text)]
        if len(deep) <= 0.3 * len(sample) or (separator == ">" and any(" >> " in text for text in deep)):
            continue
        if separator.strip() == ">":
            roots = [text.partition(separator)[0].rpartition(" ")[2] for text in (*sample, *deep)]
            counts = Counter(roots[: len(sample)])
            shared = sum(counts[root] > 1 for root in roots[len(sample) :])
            fits = len(deep) == len(sample) or shared > len(deep) / 2
        else:
            parents = Counter(text.rpartition(separator)[0] for text in deep)
            shared = sum(count for parent, count in parents.items() if count > 1 or parent in sample)
            fits = len(parents) > 1 and shared > 0.7 * len(deep) and not any(map(_is_address, deep))
        if fits:
            return separator
    return None


def _is_address(text: str) -> bool:
    return shape(text) in ("address", "number") or text.startswith("/") or "://" in text


def _stands_alone(table: Table, at: int) -> bool:
    """Whether a column is whole paths. Without a header, the commas in "Figs, Dried" may have cut them up."""
    if table.header or table.width == 1:  # Beside a column of terms, they are those terms' parents.
        beside_terms = any(other != at for other in table.headed(["term", "child"]))
        return not beside_terms and not roles.PARENT.fullmatch(table.headers[at])
    if table.grid.delimiter not in (",", ";", "|"):
        return True
    even = sum(len(cells) == table.width for _, cells in table.rows) > 0.95 * len(table.rows)
    distinct = [len(set(table.values(column))) > 0.95 * len(table.rows) for column in range(at + 1)]
    return even and all(distinct)


def _one_row_each(table: Table) -> bool:
    """Whether each row is a concept, rather than a product that is filed under one."""
    paths = table.column("path")
    names = [table.values(at) for at in table.headed(roles.NAME) if at != table.columns["path"]][:1]
    named = all(sum(map(str.endswith, paths, column)) > len(paths) / 2 for column in names)
    return named and len(set(paths)) > 0.95 * len(paths)


def _assign_ids(table: Table, separator: str) -> re.Pattern[str] | None:
    """Find the column of ids. Failing that, give the pattern of an id in front of each path, if there is one."""
    if _one_row_each(table):
        before = range(table.columns["path"])
        unique = (at for at in before if table.shapes[at] != "name" or not table.header)
        table.assign(
            "id",
            [
                *table.headed(roles.ID),
                *(at for at in unique if len(set(table.values(at))) == len(table.rows)),
            ],
        )
    if "id" in table.columns:
        return None
    texts = spread(table.column("path"), 2000)
    for gap in _GAPS:
        matches = [
            match for match in map(gap.fullmatch, texts) if match and match[3][0] != separator.strip()[0]
        ]
        ids = [match[1] for match in matches]
        roots = {match[3].split(separator)[0] for match in matches}
        if len(matches) > 0.7 * len(texts) and len(set(ids)) > 0.95 * len(ids):
            coded = sum(bool(re.search(r"[\d/]", id)) for id in ids) > 0.8 * len(ids)
            if coded or (gap is not _GAPS[-1] and len(roots) < len(ids) / 2):
                return gap
    return None


def _skip_titles(table: Table, separator: str, gap: re.Pattern[str] | None) -> None:
    """Opening lines that lack the id which the others have, or that stand apart with nothing under them."""
    if table.header or table.width > 1:
        return
    top = table.rows[:4]
    apart = max((at for at in range(1, len(top)) if top[at][0] > top[at - 1][0] + 1), default=0)
    for at, row in enumerate(top):
        text = row[1][0]
        if gap:
            is_title = not (match := gap.fullmatch(text)) or (at < apart and not re.search(r"\d", match[1]))
        else:
            is_title = at < apart and not any(
                cells[0].startswith(text + separator) for _, cells in table.rows
            )
        if separator in text or not is_title:
            return
        table.skip(row, "a title")
        table.rows = table.rows[1:]


def _front(id: str, matches: list[re.Match[str]]) -> str:
    """An id and its gap, padded if the file's paths start in one column."""
    first, last = matches[0], matches[-1]
    if "  " in first[2] + last[2] and first.start(3) == last.start(3):
        mark = last[2].lstrip(" ")
        return f"{id} ".ljust(last.start(3) - len(mark)) + mark
    return id + last[2]


def _split(text: str, separator: str) -> list[str]:
    if separator == " > " and text.count(">") != text.count(" > "):  # Some have uneven spaces around them.
        return [name.strip() for name in re.split(r"(?<!\s)\s+>(?![\d=])\s*|(?<![\w/])>\s+", text)]
    return [name.strip() for name in text.split(separator)]


def _names(text: str, separator: str, file: str, line: int) -> list[str]:
    names = _split(text, separator)
    names = names[:-1] if len(names) > 1 and not names[-1] else names
    if not all(names):
        raise InputError("a level of this path is empty", file, line)
    return names


def _refusal(separator: str, term: str) -> str | None:
    if _split(separator.join(["a", term, "b"]), separator) != ["a", term, "b"]:
        return f"it holds “{separator.strip()}”, which divides the levels of a path"
    return None
