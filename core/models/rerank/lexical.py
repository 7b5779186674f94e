"""What a term's spelling and its definition's wording say about its hypernym. Words are compared by stem."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from ...taxonomy.forms import stem

Words = Sequence[str]
PREPOSITIONS = {"of", "for", "in", "on", "with", "to", "by", "from", "at", "de", "without", "into", "between"}
# A noun phrase ends before any of these.
BOUNDARIES = PREPOSITIONS | set(
    "that which who whose whom where when as used made having consisting containing found is are was has "
    "have especially usually often typically about over under through against after before during such "
    "than characterized located formed produced caused designed native similar capable responsible worn "
    "known built sold held done taken given grown involving featuring using , ; : .".split()
)
FILLERS = {"a", "an", "the", "any", "one", "some", "or", "and", "various", "several", "numerous", "either"}
SMALL_WORDS = BOUNDARIES | FILLERS
EMPTY_HEADS = {"type", "kind", "form", "variety", "sort", "piece", "style", "breed", "brand", stem("species")}
# Asides, and openings such as "in music," and "a fugue is".
PREAMBLE = re.compile(r"\([^)]*\)|^(in|of) [\w ]{1,30},|^([\w'-]+ ){1,4}(is|are|refers to) (?=an? |the )")
LONGEST_NAME = 3  # In words, of those that are looked for in a text.


def entry(term: str, definition: str) -> str:
    """A term with its definition, as one text to embed."""
    return f"{term}: {definition}" if definition else term


@lru_cache(2**15)
def words_of(text: str) -> Words:
    return tuple(map(stem, re.findall(r"[^\W_]+", _plain(text))))


def phrase(text: str) -> str:
    """The form under which names are matched: *Chef's Knives* and *chef's knife* have the same."""
    return " ".join(words_of(text))


def holds(text: str, name: str) -> bool:
    return f" {phrase(name)} " in f" {phrase(text)} "


def ends_in(term: str, name: str) -> bool:
    return f" {phrase(term)}".endswith(f" {phrase(name)}")


def head_phrase(words: Words) -> Words:
    """The words up to the head: a *court of law* is a court."""
    for at, word in enumerate(words):
        if at and word in PREPOSITIONS:
            return words[:at]
    return words


def endings(words: Words) -> list[str]:
    """The phrases that end in the last word, longest first."""
    return [" ".join(words[start:]) for start in range(max(len(words) - LONGEST_NAME, 0), len(words))]


def word_ends(word: str) -> list[str]:
    """What may be the head of a closed compound, longest first: *woman* in *chairwoman*."""
    return [word[start:] for start in range(max(2, len(word) - 30), len(word) - 2)]


def spans(words: Words) -> Iterator[tuple[str, int]]:
    """Every short phrase among the words, with the position of its last word."""
    for last in range(len(words)):
        for ending in endings(words[: last + 1]):
            yield ending, last


def noun_phrases(definition: str) -> list[list[str]]:
    """A definition's first phrases. The first one ends in the genus, which is usually the hypernym."""
    tokens = re.findall(r"[^\W_]+|[,;:.]", PREAMBLE.sub(" ", _plain(definition[:400])))[:40]
    phrases: list[list[str]] = [[]]
    for word, following in zip(tokens, [*tokens[1:], ""], strict=False):
        if word == "of" and len(phrases) == 1 and EMPTY_HEADS.intersection(phrases[0][-1:]):
            phrases = [[]]
        elif word in BOUNDARIES or (phrases[-1] and _is_participle(word, following)):
            if phrases[-1]:
                phrases.append([])
        elif word not in FILLERS:
            phrases[-1].append(stem(word))
    return [words for words in phrases if words]


def traits(names: Iterable[str], definition: str) -> dict[str, set[str]]:
    """What a concept, or a term, may have in common with its siblings."""
    found: dict[str, set[str]] = {"head": set(), "suffix": set(), "word": set(), "genus": set()}
    for words in filter(None, map(words_of, names)):
        head = head_phrase(words)[-1]
        if len(words) > 1:
            found["head"].add(head)
            found["word"].update(word for word in words if word != head and word not in PREPOSITIONS)
        found["suffix"].update(head[-length:] for length in (4, 6) if len(head) > length + 1)
    if phrases := noun_phrases(definition):
        genus = phrases[0]
        found["genus"].update([genus[-1], " ".join(genus[-2:])])
        found["genus"].update(f"{genus[-1]} of {following[-1]}" for following in phrases[1:2])
    return found


def _is_participle(word: str, following: str) -> bool:
    """As in "a sport played on a court", but not in "a feeling of" or "a wild flowering plant"."""
    opens_a_phrase = (
        following.isalpha() and following != "of" and (following in BOUNDARIES or following in FILLERS)
    )
    return len(word) > 5 and word.endswith(("ing", "ed")) and opens_a_phrase


def _plain(text: str) -> str:
    """In lower case and without accents."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(c))
