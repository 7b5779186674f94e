"""When two spellings are the same term, and which spellings are close."""

import hashlib
import unicodedata
from collections.abc import Collection, Iterable


def key(term: str) -> str:
    """The form under which a term is looked up: `Ice_Cream` becomes `ice cream`."""
    if not term.isascii():
        term = unicodedata.normalize("NFC", term).replace("’", "'")
    return " ".join(term.lower().replace("_", " ").split()) or term


def spaced(term: str) -> str:
    return term.replace("_", " ").strip(" ") or term


def as_path(names: Iterable[str]) -> str:
    return " > ".join(names)


def stable_share(text: str, salt: object = "") -> float:
    """A number in [0, 1) that looks random, and depends on the text and the salt alone."""
    return int.from_bytes(hashlib.blake2b(f"{salt}|{text}".encode(), digest_size=6).digest()) / 2**48


def close_spellings(term: str, known: Collection[str], count: int = 5) -> list[str]:
    from rapidfuzz import distance, process

    scorer = distance.OSA.normalized_similarity
    return [
        match[0] for match in process.extract(key(term), known, scorer=scorer, limit=count, score_cutoff=0.65)
    ]


def unknown_note(term: str, place: str, close: list[str]) -> str:
    return f"“{term}” is not in {place}." + (f" Close spellings: {', '.join(close)}." if close else "")
