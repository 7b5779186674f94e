"""The settings of training vectors on a corpus, and the words that get one."""

from collections import Counter
from dataclasses import dataclass

from ..files import limits, progress
from ..files.errors import InputError
from .reading import Corpus

METHODS = {"ppmi": "PPMI counts", "skipgram": "skip-gram", "cbow": "CBOW"}
CONTEXTS = ("window", "dependency")
RANGES = {
    "window": (1, 50),
    "dimension": (2, limits.DIMENSIONS),
    "negatives": (1, 100),
    "min_count": (1, 10**6),
}
FEWEST_WORDS, MOST_WORDS = 10, 200_000
SMALL = 200_000  # words of text


@dataclass(frozen=True)
class Recipe:
    method: str = "ppmi"
    context: str = "window"
    window: int = 5
    dimension: int = 100
    negatives: int = 5
    min_count: int = 5
    seed: int = 0

    def __post_init__(self) -> None:
        if self.method not in METHODS or self.context not in CONTEXTS:
            raise InputError(f"The methods are {', '.join(METHODS)}, and the contexts {', '.join(CONTEXTS)}.")
        if self.context == "dependency" and self.method != "ppmi":
            raise InputError("Dependency contexts go with the method ppmi only.")
        for name, (low, high) in RANGES.items():
            if not low <= getattr(self, name) <= high:
                raise InputError(f"The {name.replace('_', ' ')} must be from {low} to {high:,}.")

    def __str__(self) -> str:
        """Two recipes that differ have different names."""
        parts = [METHODS[self.method], f"window {self.window}" if self.context == "window" else "dependency"]
        others = {
            "dimension": "{} dimensions",
            "negatives": "{} negatives",
            "min_count": "minimum count {}",
            "seed": "seed {}",
        }
        parts += [
            text.format(value)
            for name, text in others.items()
            if (value := getattr(self, name)) != getattr(Recipe, name)
        ]
        return ", ".join(parts)


def frequent(counts: Counter[str], recipe: Recipe, corpus: Corpus, what: str = "words") -> dict[str, int]:
    """The commonest words that reach the minimum count, with their counts."""
    if not counts:
        raise InputError(f"the corpus is empty: it has no {what}", corpus.name)
    kept = {word: count for word, count in counts.most_common(MOST_WORDS) if count >= recipe.min_count}
    if len(kept) < FEWEST_WORDS:
        cause = f"{len(kept)} {what} occur {recipe.min_count} times or more, and {FEWEST_WORDS} are needed"
        raise InputError(
            f"the corpus is too small: {cause}; add text or lower the minimum count", corpus.name
        )
    if what == "words" and counts.total() < SMALL:
        progress.note(
            f"{corpus.name} has only {counts.total():,} words, which is too few for good vectors: only its commonest "
            "words will have sensible neighbours. A million words or more give good ones."
        )
    return kept
