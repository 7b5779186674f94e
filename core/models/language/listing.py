"""How readily the language model goes on with a list of subcategories."""

from collections.abc import Sequence

import numpy as np

from .source import loaded

PROMPT = """Categories and their subcategories
Kitchen > Kettles: Electric Kettles, Stovetop Kettles,
Science > Physics: Optics, Mechanics, Acoustics,
Garden > Lawn Mower Parts: Blades, Lawn Mower Belts,
Clothing > Hats: Berets, Sun Hats,
"""
LONGEST_NAME = 80  # characters


def listed(rows: Sequence[tuple[str, Sequence[str], Sequence[str]]]) -> np.ndarray:
    """For each (term, a category's path, some of its children), the log-probability that the term comes next."""
    texts = [
        (
            " > ".join(map(_name, path)) + ":" + "".join(f" {_name(child)}," for child in children),
            (f" {_name(term)},",),
        )
        for term, path, children in rows
    ]
    return np.array(loaded().likelihoods(PROMPT, texts)).reshape(-1)


def _name(text: str) -> str:
    return " ".join(text.split())[:LONGEST_NAME]
