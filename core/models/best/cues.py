"""What a term's spelling and its definition's wording say about its hypernym, as weighted strings."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from ...taxonomy.forms import stem
from .sparse import Votes

Cues = dict[str, float]
PREPOSITIONS = {"of", "for", "in", "on", "with", "to", "by", "from", "at", "de", "without", "into", "between"}
BOUNDARIES = PREPOSITIONS | set(
    "that which who whose whom where when as used made having consisting containing found is are was has "
    "have especially usually often typically about over under through against after before during such "
    "than characterized located formed produced caused designed native similar capable responsible , ; : "
    ".".split()
)
FILLERS = {"a", "an", "the", "any", "one", "some", "or", "and", "various", "several", "numerous", "either"}
SMALL_WORDS = PREPOSITIONS | {"a", "an", "the", "and", "or", "s"}
EMPTY_HEADS = {"type", "kind", "form", "variety", "sort", "specie", "piece", "style", "breed", "brand"}


def words_of(text: str) -> list[str]:
    return [stem(word) for word in re.findall(r"[^\W_]+", text.lower())]


@lru_cache(2**14)
def phrase(text: str) -> str:
    return " ".join(words_of(text))


def holds(text: str, name: str) -> bool:
    return f" {phrase(name)} " in f" {phrase(text)} "


def head_phrase(words: list[str]) -> list[str]:
    """*court of law* is a court."""
    return words[: next((at for at, word in enumerate(words) if at and word in PREPOSITIONS), len(words))]


def of_name(name: str) -> dict[str, Cues]:
    """What a known name is filed under, and what a term looks for among such names."""
    words = words_of(name)
    head = head_phrase(words)[-1] if words else ""
    return {
        "whole": {" ".join(words): 1},
        "same head": {head: 1} if len(words) > 1 else {},
        "same start": {words[0]: 1} if len(words) > 1 else {},
        "same suffix": {head[-length:]: length**3 for length in (3, 4, 6) if len(head) > length + 1},
        "same word": dict.fromkeys((word for word in words if word not in PREPOSITIONS), 1),
    }


def inside_term(term: str) -> dict[str, Cues]:
    """Phrases within a term that may be the whole name of a concept."""
    words = words_of(term)
    head = head_phrase(words)
    last = head[-1] if head else ""
    spans = _spans(words)
    return {
        "ending": {
            " ".join(head[at:]): 4.0**-rank for rank, at in enumerate(range(head == words, len(head))[:6])
        },
        "inside": {
            text: (end - start) / len(words) for start, end, text in spans if end - start < len(words)
        },
        "word end": {last[at:]: (1 - at / len(last)) ** 2 for at in range(2, len(last) - 2)[:30]},
        "word start": {last[:at]: (at / len(last)) ** 2 for at in range(4, len(last))[:30]},
        "respelled": {" ".join(words): 1, "".join(words): 1},
    }


def inside_definition(definition: str) -> dict[str, Cues]:
    """Phrases that a definition mentions. Its genus, the head of its first phrase, is usually the hypernym."""
    chunks = _chunks(definition)
    found: dict[str, Cues] = {"genus": {}, "next genus": {}, "opening": {}, "mention": {}}
    before = 0
    for number, chunk in enumerate(chunks):
        for start, end, text in _spans(chunk):
            size = min(end - start, 2) ** 2 / 4
            found["mention"].setdefault(text, 1 / (1 + (before + end - 1) / 2) ** 2)
            if not number:
                found["opening"][text] = size
            if end == len(chunk) and number < 3:
                found["next genus" if number else "genus"].setdefault(text, size / max(number, 1) ** 2)
        before += len(chunk) + 1
    for _, _, text in _spans(words_of(definition)[:12]):  # Names such as "body of water" cross a boundary.
        if " " in text:
            found["mention"].setdefault(text, 0.5)
    return found


def genus(definition: str) -> Cues:
    """The genus word, alone and with the words beside it: *unit*, *monetary unit*, *unit > length*."""
    chunks = _chunks(definition)
    if not chunks:
        return {}
    following = chunks[1][-1] if len(chunks) > 1 else ""
    return {chunks[0][-1]: 1, " ".join(chunks[0][-2:]) + " <": 5, f"{chunks[0][-1]} > {following}": 5}


def _chunks(definition: str) -> list[list[str]]:
    """The definition's first phrases, less asides and openings such as "in music," and "a fugue is"."""
    text = re.sub(
        r"\([^)]*\)|^(in|of) [\w ]{1,30},|^([\w'-]+ ){1,4}(is|are|refers to) (?=an? |the )",
        " ",
        definition[:400].lower(),
    )
    chunks: list[list[str]] = [[]]
    tokens = re.findall(r"[^\W_]+|[,;:.]", text)[:40]
    for word, following in zip(tokens, [*tokens[1:], ""], strict=False):
        participle = word.endswith(("ing", "ed")) and following in BOUNDARIES | FILLERS and following != "of"
        if word in BOUNDARIES or (participle and chunks[-1] and following.isalpha()):
            if word == "of" and len(chunks) == 1 and EMPTY_HEADS.intersection(chunks[0][-1:]):
                chunks.pop()
            chunks += [] if chunks and not chunks[-1] else [[]]
        elif word not in FILLERS:
            chunks[-1].append(stem(word))
    return list(filter(None, chunks))


def _spans(words: list[str]) -> list[tuple[int, int, str]]:
    ranges = (
        (start, end)
        for start in range(len(words))
        for end in range(start + 1, min(start + 3, len(words)) + 1)
    )
    return [(start, end, " ".join(words[start:end])) for start, end in ranges]


def _hashes(texts: Iterable[str]) -> np.ndarray:
    return np.frombuffer(
        b"".join(hashlib.blake2b(text.encode(), digest_size=8).digest() for text in texts), np.int64
    )


def file_under(cues: Sequence[Cues]) -> np.ndarray:
    """Postings: each cue's hash above the row that has it, sorted by hash."""
    postings = np.stack([_hashes(cue for row in cues for cue in row), _owners(cues)])
    return postings[:, np.argsort(postings[0], kind="stable")].copy(order="C")


def look_up(postings: np.ndarray, cues: Sequence[Cues], width: int, rarity: float = 0) -> Votes:
    """Each query's votes for the rows that share its cues. With `rarity`, a common cue counts for less."""
    hashes = _hashes(cue for row in cues for cue in row)
    starts = np.searchsorted(postings[0], hashes)
    counts = np.searchsorted(postings[0], hashes, "right") - starts
    weights = np.array([weight for row in cues for weight in row.values()]) / np.maximum(counts, 1) ** rarity
    places = (starts - np.cumsum(counts) + counts).repeat(counts) + np.arange(counts.sum())
    cells = _owners(cues).repeat(counts), postings[1, places]
    return Votes((weights.repeat(counts).astype(np.float32), cells), (len(cues), width))


def _owners(cues: Sequence[Cues]) -> np.ndarray:
    return np.arange(len(cues)).repeat([len(row) for row in cues])


def trigrams(text: str) -> np.ndarray:
    """Letter triples as numbers below 2**15, to tell words from noise."""
    letters = np.frombuffer(f"  {text} ".encode(), np.uint8).astype(np.int64) & 31
    return letters[:-2] << 10 | letters[1:-1] << 5 | letters[2:]
