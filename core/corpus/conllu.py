"""Parsed sentences in CoNLL-U."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELD_PARSERS, DEFAULT_FIELDS, parse_line

from ..files.errors import InputError

PARSERS = {"id": DEFAULT_FIELD_PARSERS["id"]}  # The other fields stay text.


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
            if stray := next((token for token in tree if token.head > len(tree)), None):
                raise InputError(
                    f"the head is word {stray.head}, but the sentence has {len(tree)}", file, stray.line
                )
            if tree:
                yield tree
            tree = []
        elif line[0] != "#":
            try:
                tree += _tokens(line, number, len(tree) + 1)
            except (ParseException, ValueError) as error:
                raise InputError(str(error), file, number) from error


def _tokens(line: str, number: int, expected: int) -> list[Token]:
    """The line's word; nothing for a range of words, or for one that is only implied."""
    if (columns := line.count("\t") + 1) != len(DEFAULT_FIELDS):
        raise ValueError(f"CoNLL-U has 10 columns with tabs between them, and this line {columns}")
    fields = parse_line(line.rstrip("\r\n"), DEFAULT_FIELDS, PARSERS)
    if isinstance(fields["id"], tuple):
        return []
    if fields["id"] != expected:
        raise ValueError(f"word {expected} should come here; sentences need an empty line between them")
    if not fields["head"].isdecimal() or len(fields["head"]) > 9:
        raise ValueError(f"the head must be a number, not “{fields['head']}”; is the corpus parsed?")
    return [Token(fields["form"], int(fields["head"]), fields["deprel"], number)]
