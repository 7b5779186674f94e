"""From an inflected form to the lemmas that it may stand for. Nouns go by `stem`, the rest by WordNet's rules."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

Irregular = Mapping[str, Mapping[str, list[str]]]  # part of speech → form → lemmas

PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
ENDINGS = {
    "v": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "a": "er: est: er:e est:e",
    "r": "",
}
_RULES = {pos: [rule.split(":") for rule in rules.split()] for pos, rules in ENDINGS.items()}
IRREGULAR_ENDINGS = dict(
    pair.split(":")
    for pair in "knives:knife wives:wife lives:life leaves:leaf loaves:loaf halves:half calves:calf elves:elf "
    "wolves:wolf scarves:scarf hooves:hoof thieves:thief men:man children:child feet:foot teeth:tooth "
    "geese:goose mice:mouse lenses:lens gases:gas canvases:canvas atlases:atlas irises:iris quizzes:quiz "
    "waltzes:waltz buses:bus".split()
)
# These only end like one of those plurals.
NO_PLURALS = {"olives", "ramen", "amen", "omen", "semen", "yemen", "pumice", "abuses"}


def lemmas(term: str, pos: str, irregular: Irregular) -> Iterator[str]:
    """Guesses, to be checked against a vocabulary. One word of a phrase may be inflected."""
    exceptions = irregular.get(pos, {})
    yield from exceptions.get(term, ())
    words = term.split()
    for at in dict.fromkeys([len(words) - 1, 0] if words else []):
        for base in exceptions.get(words[at]) or _detach(words[at], pos):
            yield " ".join([*words[:at], base, *words[at + 1 :]])


@lru_cache(2**17)
def stem(word: str) -> str:
    """One form for a lower-case noun's singular and plural. It is for matching, and need not be a word."""
    word = _regular(word)
    if len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    # A plural does not show whether its singular ends in e: smoothies and berries, shoes and tomatoes.
    if len(word) > 3 and word.endswith("ie"):
        return word[:-2] + "y"
    if len(word) > 3 and word.endswith(("oe", "xe", "che", "she", "sse", "zze")):
        return word[:-1]
    if len(word) > 4 and word.endswith("use"):  # As viruses, whose singular has lost its s above.
        return word[:-2]
    return word


def _regular(word: str) -> str:
    """The singular of an irregular plural. Any other word stays as it is."""
    if word.endswith(tuple(IRREGULAR_ENDINGS)) and word not in NO_PLURALS:
        plural = next(filter(word.endswith, IRREGULAR_ENDINGS))
        return word.removesuffix(plural) + IRREGULAR_ENDINGS[plural]
    return word


def _detach(word: str, pos: str) -> list[str]:
    if word.endswith("ss") or len(word) <= 3:  # Or else "boss" is the genus Bos, and "gas" gallium.
        return []
    if pos != "n":
        return [word.removesuffix(old) + new for old, new in _RULES[pos] if word.endswith(old)]
    guesses = [_regular(word), word[:-1], word[:-2], word[:-3] + "y"] if word[-1] == "s" else [_regular(word)]
    return [guess for guess in dict.fromkeys(guesses) if guess != word and stem(guess) == stem(word)]
