"""A table of codes that nest, such as 91, 911 and 9111: a code's parent is its longest prefix."""

import re
from itertools import pairwise

from ...files.tables import Table
from ...files.tables.header import words_of
from . import roles
from .ids import tree_of
from .tree import TreeFile


def read(table: Table) -> TreeFile | None:
    if table.given & {"path", "level 1", "id", "parent"} or table.width < 2:
        return None
    table.assign("code", (at for at in table.free("number", "code") if _nests(table, at)))
    if "code" not in table.columns:
        return None
    roles.assign_name(table)
    if "name" not in table.columns:
        return None
    return tree_of(table, "a table of nested codes", _parents(table.column("code")))


def _nests(table: Table, at: int) -> bool:
    codes = [code for code in table.values(at) if code]
    if len(set(codes)) < 0.95 * len(codes) or sum(map(bool, _parents(codes))) < max(0.6 * len(codes), 2):
        return False
    if sum(bool(re.search(r"\d[.-]\d", code)) for code in codes) > len(codes) / 2:
        return True
    # Row numbers nest too (1, 12, 123), but they only grow, where a tree's codes climb back from 9113 to 912.
    if all(map(str.isdecimal, codes)) and all(len(one) <= len(other) for one, other in pairwise(codes)):
        return "code" in words_of(table.names[at]) and not _counts_up(codes)
    in_order = sum(one < other for one, other in pairwise(codes)) > 0.7 * len(codes)
    return in_order or "code" in words_of(table.names[at])


def _counts_up(codes: list[str]) -> bool:
    return len(codes[-1]) < 10 and int(codes[-1]) - int(codes[0]) < 3 * len(codes)


def _parents(codes: list[str]) -> list[str]:
    known = {code: code for code in codes if code}
    known |= {code.rstrip("."): code for code in known}
    ranges = [match for code in codes if (match := re.fullmatch(r"(\d\d)-(\d\d)", code))]
    if len(ranges) < len(codes) / 20:  # 31-33 stands for 31, 32 and 33.
        known |= {
            f"{number:02}": span[0] for span in ranges for number in range(int(span[1]), int(span[2]) + 1)
        }

    def longest(code: str, at_marks: bool) -> str:
        ends = (
            end
            for end in range(len(code.rstrip(".")[:100]) - 1, 0, -1)
            if not (at_marks and code[end].isalnum())
        )
        return next((known[code[:end]] for end in ends if known.get(code[:end], code) != code), "")

    anywhere, at_marks = ([longest(code, at_marks) for code in codes] for at_marks in (False, True))
    # 1.10 lies under 1 where marks divide the levels, and 01.11 under 01.1 where digits do.
    by_marks = sum(one == other for one, other in zip(anywhere, at_marks, strict=True)) > 0.6 * len(codes)
    return at_marks if by_marks else anywhere
