"""Parsed sentences in CoNLL-U."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from ..files.errors import InputError


class Token(NamedTuple):
    form: str
    head: int  # Counted from 1; 0 for the root.
    relation: str
    line: int

    @property
    def word(self) -> str:
        """Lower-cased and without spaces; empty for punctuation."""
        return "_".join(self.form.lower().split()) if any(map(str.isalnum, self.form)) else ""


def trees(lines: Iterable[str], file: str) -> Iterator[list[Token]]:
    tree: list[Token] = []
    for number, line in enumerate(chain(lines, [""]), 1):
        if not line.strip():
            for token in (token for token in tree if token.head > len(tree)):
                raise InputError(
                    f"the head is word {token.head}, but the sentence has {len(tree)}", file, token.line
                )
            if tree:
                yield tree
            tree = []
        elif line[0] != "#":
            fields = line.rstrip("\r\n").split("\t")
            if len(fields) != 10:
                raise InputError(
                    f"CoNLL-U has 10 columns with tabs between them, and this line {len(fields)}",
                    file,
                    number,
                )
            if "-" in fields[0] or "." in fields[0]:  # Several words, or one that is only implied.
                continue
            if fields[0] != str(len(tree) + 1):
                raise InputError(
                    f"word {len(tree) + 1} should come here; sentences need an empty line between them",
                    file,
                    number,
                )
            if not fields[6].isdecimal() or len(fields[6]) > 9:
                raise InputError(
                    f"the head must be a number, not “{fields[6]}”; is the corpus parsed?", file, number
                )
            tree.append(Token(fields[1], int(fields[6]), fields[7], number))
