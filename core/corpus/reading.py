"""Streaming a corpus: plain text, CoNLL-U, or WordNet's glosses."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from ..files import cache, progress, saved
from ..files.errors import InputError
from ..files.saved import UPLOAD
from ..files.source import decode, existing_file
from ..taxonomy import wordnet
from . import conllu

GLOSSES = "glosses"
LONGEST = 20_000  # characters. A longer line is taken in pieces.
_WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-z])")


def tokens(sentence: str) -> list[str]:
    return _WORD.findall(sentence.lower())


@dataclass(frozen=True)
class Corpus:
    name: str
    path: Path | None  # None for the glosses.

    @cached_property
    def fingerprint(self) -> str:
        return cache.file_digest(self.path) if self.path else wordnet().fingerprint

    @cached_property
    def parsed(self) -> bool:
        """Whether it is CoNLL-U."""
        first = next((line for line in self._lines("") if line.strip() and line[0] != "#"), "")
        return self.name.lower().endswith((".conllu", ".conll")) or bool(
            re.match(r"1(-\d+)?\t([^\t]*\t){5}", first)
        )

    def sentences(self, doing: str) -> Iterator[str]:
        if self.parsed:
            return (" ".join(token.form for token in tree) for tree in self.trees(doing))
        return (
            sentence
            for line in self._lines(doing)
            for sentence in _SENTENCE_END.split(line.strip())
            if sentence
        )

    def words(self, doing: str) -> Iterator[list[str]]:
        """Each sentence's lower-cased words."""
        if self.parsed:
            return ([token.word for token in tree if token.word] for tree in self.trees(doing))
        return map(tokens, self.sentences(doing))

    def trees(self, doing: str) -> Iterator[list[conllu.Token]]:
        if not self.parsed:
            raise InputError(
                "dependency contexts need a parsed corpus in CoNLL-U, and this is plain text", self.name
            )
        return conllu.trees(self._lines(doing), self.name)

    def _lines(self, doing: str) -> Iterable[str]:
        return self._file_lines(self.path, doing) if self.path else _glosses(doing)

    def _file_lines(self, path: Path, doing: str) -> Iterator[str]:
        size, carried = path.stat().st_size, ""
        with path.open("rb") as file:
            start = file.read(2**20)
        # Cut after a whole character: in UTF-16 the even length does that, and elsewhere the last space.
        whole = start if len(start) == size or b"\0" in start else start[: start.rfind(b" ") + 1]
        with path.open("rb") as file, io.TextIOWrapper(file, decode(whole, self.name)[1]) as text:
            try:
                for number, piece in enumerate(iter(partial(text.readline, LONGEST), "")):
                    if doing and (number % 20_000 == 0 or len(piece) == LONGEST):
                        progress.step(doing, file.tell() / size)
                    line, carried = carried + piece.lstrip("\ufeff"), ""
                    if len(piece) == LONGEST and " " in piece and not piece.endswith("\n"):
                        line, _, carried = line.rpartition(" ")
                    yield line
            except UnicodeDecodeError as error:
                raise InputError(
                    f"it starts as {text.encoding} but does not go on so; save it as UTF-8", self.name
                ) from error
        yield carried


def open_corpus(corpus: str | Path) -> Corpus:
    """`glosses`, a file, or a saved upload."""
    if saved.is_saved(corpus):
        item = saved.open_item(str(corpus))
        return Corpus(item.details["file"], item.folder / UPLOAD)
    if corpus == GLOSSES and not Path(corpus).is_file():
        return Corpus("WordNet's glosses", None)
    return Corpus(str(corpus), existing_file(corpus))


def _glosses(doing: str) -> Iterator[str]:
    """Each definition after the word that it defines, and each example."""
    taxonomy = wordnet()
    for concept, definition in enumerate(taxonomy.definitions):
        if doing and concept % 10_000 == 0:
            progress.step(doing, concept / len(taxonomy))
        yield f"{taxonomy.label(concept)}: {definition}"
        yield from taxonomy.examples(concept)
