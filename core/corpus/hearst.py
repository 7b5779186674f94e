"""Mining pairs from text with the patterns of Hearst (1992).

There is no parser. WordNet's vocabulary says where a noun phrase ends, and a doubtful phrase gives no pair.
Nor does a pair of words that WordNet has in distant branches.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..taxonomy import wordnet, wordnet_nouns

# Each pattern's cue, and whether the hypernym comes before it.
PATTERNS = {
    "X such as Y": (r",? \(?such as ", True),
    "such X as Y": (r"\b[Ss]uch (?=(?:[\w-]+ ){1,3}as )", True),
    "X including Y": (r",? including (?!(?:its|their|his|her)\b)", True),
    "Y and other X": (r",? (?:and|or) other ", False),
    "Y is a kind of X": (r" (?:is|are) (?:an? |one )(?:kind|type|sort) of ", False),
}
_CUES = re.compile("|".join(f"({cue})" for cue, _ in PATTERNS.values()))
_TOKEN = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*|\S")
DETERMINERS = set(
    "a an the some many most all any several various its their his her our your my both other".split()
)
PREPOSITIONS = set(
    "of in on at to for with by from as into about over under between through during without within among "
    "against across like unlike than".split()
)
STOPS = PREPOSITIONS | set(
    "that which who whose when where while is are was were be been being has have had can could may might will "
    "would should must do does did not it they he she we you i this these those such others etc but if so "
    "because although also here there then now often more less only even one two three".split()
)
# Such a hypernym says nothing of what a thing is.
VAGUE = set(
    "thing way kind type sort form part case example aspect factor issue matter area number variety range other "
    "detail feature item reason purpose mean term one member source use time place people element "
    "information context opportunity change need".split()
)
SEPARATORS = {",", "and", "or"}
MOST_WORDS = 4


class Phrase(NamedTuple):
    words: tuple[str, ...]
    beyond: str  # The word on its far side from the cue.


def mentions(sentence: str) -> Iterator[tuple[str, str, str]]:
    """(hyponym, hypernym, pattern) for each pair that the sentence states."""
    text = " ".join(sentence.split())
    for cue in _CUES.finditer(text):
        pattern, (_, hypernym_first) = list(PATTERNS.items())[(cue.lastindex or 1) - 1]
        before, after = text[: cue.start()][-200:], text[cue.end() :][:200]
        if pattern == "such X as Y":
            before, _, after = after.partition(" as ")
        left, right = _TOKEN.findall(before), _TOKEN.findall(after)
        if hypernym_first:
            hypernym = _hypernym_before(left, "including" in pattern)
            hyponyms = [_opening_noun(one) for one in _phrases(right)]
        else:
            hypernym = _hypernym_after(right, plural="kind" not in pattern)
            hyponyms = _hyponyms_before(left)[: 1 if "kind" in pattern else None]
        if hypernym and hypernym not in VAGUE:
            for hyponym in hyponyms:
                if hyponym not in ("", hypernym, *VAGUE) and _may_be_kin(hyponym, hypernym):
                    yield hyponym, hypernym, pattern


@lru_cache(2**16)
def _may_be_kin(hyponym: str, hypernym: str) -> bool:
    """Where WordNet has both words and no sense of one lies near the other's, the cue belongs to another noun."""
    nouns = wordnet_nouns()
    ones, others = nouns.find(hyponym), nouns.find(hypernym)
    if not ones or not others:
        return True
    general = [sense for sense in others if sense not in nouns.instances]
    above = nouns.ancestors(general)
    near = {
        *general,
        *(concept for concept, steps in above.items() if steps <= 2 and len(nouns.path(concept)) > 4),
    }
    return not near.isdisjoint(nouns.ancestors(ones))


def _phrases(tokens: list[str], backwards: bool = False) -> list[Phrase]:
    """The items of the list that starts, or ends, at the cue. The nearest comes first."""
    items: list[Phrase] = []
    words: list[str] = []
    joined = False
    for token in [*(reversed(tokens) if backwards else tokens), "."]:
        low = token.lower()
        if low in DETERMINERS and (backwards or not words):
            continue
        if token[0].isalnum() and low not in STOPS | SEPARATORS | DETERMINERS:
            words.append(token)
            continue
        if words:
            items.append(Phrase(tuple(reversed(words) if backwards else words), low))
        # A list ends with the item after "and", or where a verb has crept into an item.
        if low not in SEPARATORS or (joined and words and not backwards) or len(words) > MOST_WORDS:
            break
        joined |= low != ","
        words = []
    if not backwards and not joined and len(items) > 1 and items[-1].beyond not in (".", ")", ";", "etc"):
        # Without "and", the comma has ended the list: *metals, including iron, conduct heat*.
        return items[:1]
    return items


def _hypernym_before(tokens: list[str], loose: bool) -> str:
    """In *diseases of plants such as rust* either noun may be meant, so two plurals that close give nothing.

    A `loose` cue, which may also name parts, is trusted only where no other noun is that close.
    """
    phrases = _phrases(tokens, backwards=True)
    if not phrases or tokens[-1] != phrases[0].words[-1]:
        return ""
    phrase = phrases[0]
    if phrase.beyond in ("by", "at") or (loose and phrase.beyond in ("of", "and", "or")):
        return ""
    if phrase.beyond in PREPOSITIONS and phrase.beyond != "as":
        earlier = [
            token.lower() for token in tokens[: -len(phrase.words)] if token.lower() not in DETERMINERS
        ][-2:-1]
        if any(_is_plural(word) and _lemma(word) not in ("kind", "type", "sort") for word in earlier):
            return ""
    is_subject = len(tokens) == len(phrase.words)
    return _closing_noun(phrase.words) if _is_plural(phrase.words[-1].lower()) or is_subject else ""


def _hypernym_after(tokens: list[str], plural: bool) -> str:
    phrases = _phrases(tokens)
    if not phrases:
        return ""
    words = _noun_part(phrases[0].words)
    if not words or (words == phrases[0].words and phrases[0].beyond == "of"):
        return ""  # *Other forms of life* are not just forms.
    is_sure = (
        _is_plural(words[-1].lower()) or (len(words) == 1 and _is_only_noun(words[0].lower())) or not plural
    )
    return _closing_noun(words) if is_sure else ""


def _hyponyms_before(tokens: list[str]) -> list[str]:
    """Going back, the list ends at the item that has a verb or a preposition in front of it."""
    found: list[str] = []
    for phrase in _phrases(tokens, backwards=True):
        if found and (phrase.beyond in PREPOSITIONS and len(found) == 1):
            break  # It may be an opening phrase: *in Europe, wolves and other animals*.
        found.append("" if phrase.beyond == "of" else _with_modifier(phrase.words))
        if len(phrase.words) > 2 or not found[-1]:
            break
    return found


def _opening_noun(phrase: Phrase) -> str:
    """The noun that a phrase starts with. It may run on into a verb, or be only the start of a longer name."""
    words = _noun_part(phrase.words)
    if not words or (words == phrase.words and phrase.beyond == "of"):
        return ""
    return _with_modifier(words)


def _with_modifier(words: tuple[str, ...]) -> str:
    """A *screen reader* is software, but a reader is not, so a hyponym keeps the noun in front of its head."""
    noun = _closing_noun(words)
    front = words[-2].lower() if len(words) > 1 and noun and " " not in noun else ""
    is_modifier = front[:1].isalpha() and not _is_plural(front) and _usual_part(front) in ("n", "")
    return f"{front} {noun}" if is_modifier else noun


def _noun_part(words: tuple[str, ...]) -> tuple[str, ...]:
    """Up to a name's last capital, the first plural, or the noun before a verb."""
    if (
        len(words) <= 3
        and _is_plural(words[-1].lower())
        and all(_usual_part(word.lower()) in "na" for word in words)
    ):
        return words
    for at, word in enumerate(words[:MOST_WORDS]):
        low, following = word.lower(), words[at + 1] if at + 1 < len(words) else ""
        if not following:
            return words
        if following[0].isupper() or _lemma(f"{low} {following.lower()}"):
            continue
        is_noun = word[0].isupper() or _usual_part(low) in ("n", "")
        if is_noun and (
            _is_plural(low) or (_usual_part(following) in ("v", "r") and not _is_plural(following))
        ):
            return words[: at + 1]
    return ()


@lru_cache(2**16)
def _closing_noun(words: tuple[str, ...]) -> str:
    """A whole name; or the lemma of the phrase's head, with the words before it that make a known compound."""
    low = [word.lower() for word in words]
    if len(words) > 1 and words[-1][0].isupper() and words[-2][0].isupper():
        start = max((at + 1 for at, word in enumerate(words) if not word[0].isupper()), default=0)
        return " ".join(low[start:]) if len(low[-1]) > 1 else ""  # An initial's full stop has cut it short.
    if not low[-1][0].isalpha() or "'" in low[-1] or len(low[-1]) < 2:
        return ""
    if words[-1][0].isupper() and not _is_plural(low[-1]):
        return low[-1] if _usual_part(low[-1]) in ("n", "") else ""
    compound = next(filter(None, (_lemma(" ".join(low[start:])) for start in range(len(low)))), "")
    if " " in compound or _is_plural(low[-1]) or _usual_part(low[-1]) == "n":
        return compound
    return "" if _usual_part(low[-1]) else low[-1]


@lru_cache(2**16)
def _parts(word: str) -> Counter[str]:
    return Counter(wordnet().pos[sense] for sense in wordnet().find(word))


def _usual_part(word: str) -> str:
    """The part of speech that has most of the word's senses; nothing for a word that WordNet lacks."""
    parts = _parts(word)
    return max(parts, key=lambda part: (parts[part], part == "n"), default="")


def _is_only_noun(word: str) -> bool:
    return _parts(word).keys() == {"n"}


def _is_plural(word: str) -> bool:
    return any(lemma != word for lemma in _lemmas(word))


@lru_cache(2**16)
def _lemmas(phrase: str) -> list[str]:
    taxonomy = wordnet()
    return [lemma for sense, lemma in taxonomy.readings(phrase).items() if taxonomy.pos[sense] == "n"]


def _lemma(phrase: str) -> str:
    """The noun that a phrase is a form of, or nothing. Of "glasses" and "glass", the one with more senses."""
    lemmas = _lemmas(phrase)
    return max(lemmas, key=lambda lemma: (lemmas.count(lemma), lemma != phrase), default="")
