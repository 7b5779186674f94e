"""A small language model on the user's own processor. It writes definitions, and scores pairs.

>>> define(["macbook"])[0].text
'a laptop computer'

No result depends on what else is asked with it, or was asked before.
"""

from collections.abc import Sequence

import numpy as np

from ...files import progress
from ...spaces.search import CORES
from . import prompts
from .decoder import Line
from .source import fetch, fingerprint, is_wanted, loaded, why_missing

__all__ = ["fetch", "fingerprint", "is_wanted", "why_missing"]

Pair = tuple[str, str]  # A hyponym X and a hypernym H.
DEFINITION_TOKENS = 12
LONGEST_TEXT = 200  # Characters of a term or a definition that the model reads.


def define(terms: Sequence[str]) -> list[Line]:
    """A short definition of each term, with the model's confidence. It invents one for a word that it lacks."""
    lines = loaded().complete(prompts.DEFINITIONS, [f"{_subject(x)} is" for x in terms], DEFINITION_TOKENS)
    return [Line(line.text.removesuffix("."), line.confidence) for line in lines]


def likelihood(pairs: Sequence[Pair]) -> np.ndarray:
    """The log-probability of H after "X is a type of"."""
    return np.array([chances[0] for chances in likelihoods([(x, [h]) for x, h in pairs])])


def likelihoods(choices: Sequence[tuple[str, Sequence[str]]]) -> list[np.ndarray]:
    """The same for each X with several H, at a fraction of the cost."""
    texts = [
        (f"{_subject(x)} is a type of", tuple(f" {_line(h)}." for h in options)) for x, options in choices
    ]
    return loaded().likelihoods(prompts.KINDS, texts)


def prior(hypernyms: Sequence[str]) -> np.ndarray:
    """The log-probability of each H as the hypernym of nothing in particular."""
    texts = [(" of", (f" {_line(h)}.",)) for h in hypernyms]
    return np.array(loaded().likelihoods(f"{prompts.KINDS}This is a type", texts)).reshape(-1)


def agreement(pairs: Sequence[Pair]) -> np.ndarray:
    """The log-odds of "Yes" when the model is asked whether X is a kind of H."""
    texts = [(f" {_line(x)} a kind of {_line(h)}?", (" Yes", " No")) for x, h in pairs]
    return np.array([yes - no for yes, no in loaded().likelihoods(f"{prompts.QUESTIONS}Is", texts)])


def association(pairs: Sequence[Pair]) -> np.ndarray:
    """The log-probability of H after "X and": high for siblings, parts and wholes, and low for hypernyms."""
    texts = [(f"{_line(x)} and", (f" {_line(h)}\n",)) for x, h in pairs]
    return np.array(loaded().likelihoods(prompts.COMPANIONS, texts)).reshape(-1)


def announce(count: int, items: str, tokens_each: int) -> None:
    """Before a long batch, say how long it will take on this computer."""
    if count * tokens_each < 10_000:
        return
    seconds = count * tokens_each * loaded().seconds_a_token() / CORES
    if seconds > 20:
        time = f"{seconds / 60:.0f} minutes" if seconds > 90 else f"{round(seconds, -1):.0f} seconds"
        progress.note(
            f"The language model will take about {time} for {count:,} {items}. The model rerank is quicker."
        )


def _line(text: str) -> str:
    return " ".join(text.split())[:LONGEST_TEXT]


def _subject(term: str) -> str:
    line = _line(term)
    return line[:1].upper() + line[1:]
