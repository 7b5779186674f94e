"""From an inflected form to the lemmas that it may stand for, by WordNet's rules of detachment."""

from collections.abc import Iterator, Mapping

Irregular = Mapping[str, Mapping[str, list[str]]]  # part of speech → form → lemmas

PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
ENDINGS = {
    "n": "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
    "v": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "a": "er: est: er:e est:e",
    "r": "",
}
_RULES = {pos: [rule.split(":") for rule in rules.split()] for pos, rules in ENDINGS.items()}


def lemmas(term: str, pos: str, irregular: Irregular) -> Iterator[str]:
    """Guesses, to be checked against a vocabulary. One word of a phrase may be inflected."""
    exceptions = irregular.get(pos, {})
    yield from exceptions.get(term, ())
    words = term.split()
    for at in dict.fromkeys([len(words) - 1, 0] if words else []):
        for base in exceptions.get(words[at]) or _detach(words[at], pos):
            yield " ".join([*words[:at], base, *words[at + 1 :]])


def stem(word: str) -> str:
    """One rough form for a noun's singular and plural, for matching names in any taxonomy."""
    if len(word) <= 3 or word[-1] != "s" or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]


def _detach(word: str, pos: str) -> list[str]:
    if word.endswith("ss") or len(word) <= 3:  # Or else "boss" is the genus Bos, and "gas" gallium.
        return []
    return [word.removesuffix(old) + new for old, new in _RULES[pos] if word.endswith(old)]
