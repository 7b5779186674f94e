"""A concept's name or a term, taken apart into words, conjuncts and heads."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from ..taxonomy.forms import stem

PREPOSITIONS = {"of", "for", "in", "on", "with", "to", "by", "from", "at", "without"}
CONJUNCTIONS = {"and", "or", ",", "/", ";"}
SMALL_WORDS = PREPOSITIONS | CONJUNCTIONS | {"a", "an", "the", "s", "(", ")", "-"}


class Name(NamedTuple):
    text: str  # In lower case, for the encoder.
    words: tuple[str, ...]  # As typed, without the small ones.
    conjuncts: tuple[tuple[str, ...], ...]  # *Eye Drops & Lubricants for Pets* has eye drops, and lubricants.
    spelling: str  # Equal for *Pet Leashes* and *pet-leash*.
    abbreviation: str  # Its letters, if it is one such as *MRI* or *QoS*.

    @property
    def head(self) -> str:
        return self.conjuncts[-1][-1]

    @property
    def initials(self) -> str:
        return "".join(word[0] for word in self.words)


@lru_cache(2**16)
def analyse(name: str) -> Name:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])|_", " ", name).replace("&", " and ")
    plain = "".join(
        sign for sign in unicodedata.normalize("NFKD", spaced.lower()) if not unicodedata.combining(sign)
    )
    tokens = re.findall(r"[^\W_]+|[,/;()]|(?<=\s)-(?=\s)", plain.replace("'", "").replace("’", ""))
    words = tuple(token for token in tokens if token not in SMALL_WORDS) or tuple(tokens) or (plain,)
    conjuncts: list[list[str]] = [[]]
    for token in tokens:
        if token in PREPOSITIONS | {"(", "-"} and conjuncts[-1]:
            break
        if token in CONJUNCTIONS:
            conjuncts.append([])
        elif token not in SMALL_WORDS:
            conjuncts[-1].append(token)
    parts = tuple(tuple(part) for part in conjuncts if part) or (words,)
    signs = "".join(re.findall(r"[+#<>=%]", name))  # C is not C++.
    is_short = re.fullmatch(r"\w{2,8}", name) and sum(map(str.isupper, name)) > max(len(name) / 2, 1)
    abbreviation = name.removesuffix("s").lower() if is_short else ""
    return Name(
        " ".join(spaced.lower().split()) or name,
        words,
        parts,
        "".join(map(stem, words)) + signs,
        abbreviation,
    )
