"""Mining pairs from text with the patterns of Hearst (1992). WordNet's vocabulary says where a noun phrase ends."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ..taxonomy import wordnet

# Each pattern's cue, and whether the hypernym comes before it.
PATTERNS = {
    "X such as Y": (r",? \(?such as ", True),
    "X including Y": (r",? (?:including|especially) ", True),
    "Y and other X": (r",? (?:and|or) other ", False),
    "Y is a kind of X": (r" (?:is|are) (?:an? |one )?(?:kind|type|sort)s? of ", False),
}
_CUES = re.compile("|".join(f"({cue})" for cue, _ in PATTERNS.values()))
DETERMINERS = set("a an the some many most all any several various its their his her our your".split())
STOPS = set(
    "of in on at to for with by from as into that which who when where while is are was were be been has "
    "have had can may will would do does not it they he she we you i this these those such other others "
    "etc but if so than about over under between through during without also e g".split()
)
SEPARATORS = {",", "and", "or"}


def mentions(sentence: str) -> Iterator[tuple[str, str, str]]:
    """(hyponym, hypernym, pattern) for each pair that the sentence states."""
    text = " ".join(sentence.lower().split())
    for cue in _CUES.finditer(text):
        pattern, (_, hypernym_first) = list(PATTERNS.items())[(cue.lastindex or 1) - 1]
        before, after = (
            _items(text[: cue.start()][-200:], backwards=True),
            _items(text[cue.end() :][:200], backwards=False),
        )
        hypernyms, hyponyms = (before, after) if hypernym_first else (after, before)
        for hyponym in hyponyms[: 1 if "kind" in pattern else None]:
            if hyponym and hypernyms and hypernyms[0] not in ("", hyponym):
                yield hyponym, hypernyms[0], pattern


def _items(text: str, backwards: bool) -> list[str]:
    """The nouns of the list that starts, or ends, at the cue. The nearest comes first."""
    items: list[list[str]] = [[]]
    joined = False
    for word in re.findall(r"[^\W_]+(?:['-][^\W_]+)*|\S", text)[:: -1 if backwards else 1]:
        if word in SEPARATORS:
            if joined and items[-1] and word == "," and not backwards:
                break  # A list ends with the item after "and".
            joined |= word != ","
            items += [[]] if items[-1] else []
        elif word in STOPS or not word[0].isalnum() or (word in DETERMINERS and items[-1] and not backwards):
            break
        elif word not in DETERMINERS:
            items[-1].append(word)
            if len(items[-1]) == 4:
                break
    return [_noun(tuple(item[::-1] if backwards else item), backwards) for item in items if item]


@lru_cache(2**16)
def _noun(words: tuple[str, ...], ends_phrase: bool) -> str:
    """The lemma of the phrase's head, with the words before it that make a known compound."""
    if not ends_phrase:  # The phrase may run on into a verb: it ends at its first plural, or its last noun.
        nouns = [at for at, word in enumerate(words) if _lemma(word)]
        last = next((at for at in nouns if _lemma(words[at]) != words[at]), max(nouns, default=0))
        words = words[: last + 1]
    compounds = (_lemma(" ".join(words[start:])) for start in range(len(words)))
    new_word = words[-1] if words[-1][0].isalpha() and not wordnet().find(words[-1]) else ""
    return next(filter(None, compounds), new_word)


def _lemma(phrase: str) -> str:
    """The noun that a phrase is a form of, or nothing. Of "glasses" and "glass", the one with more senses."""
    taxonomy = wordnet()
    lemmas = [lemma for sense, lemma in taxonomy.readings(phrase).items() if taxonomy.pos[sense] == "n"]
    return max(lemmas, key=lambda lemma: (lemmas.count(lemma), lemma != phrase), default="")
