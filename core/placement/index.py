"""A taxonomy prepared for placing terms in it: its names as vectors and words, and its edges as arrays."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..spaces import Space
from ..taxonomy import Taxonomy
from ..taxonomy.forms import stem
from .lexicon import NO_ENTRY, look_up
from .names import Name, analyse

MOST_WORDS, MOST_HEADS, MOST_ANCESTORS = 6, 3, 5


class TreeIndex:
    def __init__(self, taxonomy: Taxonomy, space: Space, wordnet: bool = True, added: int = 0) -> None:
        """The last `added` concepts are embedded apart, so that the others' vectors come from the cache."""
        self.taxonomy = taxonomy
        self.space = space
        self.wordnet = wordnet
        self.size = len(taxonomy)
        self.names = [analyse(names[0]) for names in taxonomy.names]
        self._index_edges()
        self._index_spellings()
        old = self.size - added
        self.name_vectors = self._vectors([name.text for name in self.names], old)
        self.context_vectors = self._vectors(list(map(self._in_context, range(self.size))), old)
        others = [name.text for name in self.spellings[self.size :]]
        self.other_name_vectors = self._vectors(others, int((self.owners[self.size :] < old).sum()))
        self._index_words(old)
        entries = [look_up(name) if wordnet else NO_ENTRY for name in self.names]
        self.senses = Postings(entry.senses for entry in entries)
        self.whole_senses = Postings(entry.whole for entry in entries)
        self.near_senses = Postings(entry.near for entry in entries)

    def namesakes(self, term: str) -> list[int]:
        """The concepts that the term is a name of, in the singular or the plural."""
        return self._by_spelling.get(analyse(term).spelling, [])

    def _vectors(self, texts: Sequence[str], cached: int) -> np.ndarray:
        return np.vstack([self.space.index(texts[:cached]).vectors, self.space.embed_texts(texts[cached:])])

    def _in_context(self, concept: int) -> str:
        """A name such as *Covers* means little without those above it."""
        names = [self.names[step].text for step in dict.fromkeys(self.line[concept, :3].tolist())]
        definition = self.taxonomy.definitions[concept][:200]
        return ", ".join(names) + (f": {definition}" if definition else "")

    def _index_edges(self) -> None:
        parents = self.taxonomy.parents
        self.parent = np.array([above[0] if above else concept for concept, above in enumerate(parents)])
        self.is_root = self.parent == np.arange(self.size)
        steps = [np.arange(self.size)]
        for _ in range(MOST_ANCESTORS):
            steps.append(self.parent[steps[-1]])
        self.line = np.stack(steps, axis=1)  # Each concept, its parent, and so on up. A root repeats.
        self.depth = (self.line[:, 1:] != self.line[:, :-1]).sum(axis=1)
        edges = np.array([(up, child) for child, above in enumerate(parents) for up in above]).reshape(-1, 2)
        self.down = csr_array((np.ones(len(edges), np.float32), edges.T), (self.size, self.size))

    def _index_spellings(self) -> None:
        """Every name, each concept's first one first."""
        others = [(c, analyse(name)) for c, names in enumerate(self.taxonomy.names) for name in names[1:]]
        self.spellings = self.names + [name for _, name in others]
        self.owners = np.array([*range(self.size), *(concept for concept, _ in others)])
        self.letters = [name.spelling for name in self.spellings]
        self._by_spelling: dict[str, list[int]] = {}
        for spelling, concept in dict.fromkeys(zip(self.letters, self.owners.tolist(), strict=True)):
            self._by_spelling.setdefault(spelling, []).append(concept)
        self.sorted_letters = [" ".join(sorted(map(stem, name.words))) for name in self.spellings]
        self.initials = Postings({name.initials: 1.0} if len(name.words) > 1 else {} for name in self.names)
        self.all_initials = [name.initials if len(name.words) > 1 else "" for name in self.names]
        self.abbreviations = [name.abbreviation for name in self.names]
        self.phrases = Postings({phrase(part): 1.0 for part in name.conjuncts} for name in self.names)

    def _index_words(self, old: int) -> None:
        """Words are numbered from 1, and 0 fills the places of a short name."""
        typed = {word: None for name in self.names[:old] for word in name.words}
        cached = len({stem(word) for word in typed})
        self.typed_words = list(typed | {word: None for name in self.names[old:] for word in name.words})
        first: dict[str, str] = {}
        for word in self.typed_words:
            first.setdefault(stem(word), word)
        self.word_numbers = {word: number for number, word in enumerate(first, 1)}
        vectors = self._vectors(list(first.values()), cached)
        self.word_vectors = np.vstack([np.zeros((1, self.space.dimension), np.float32), vectors])
        self.words = self._numbered((name.words for name in self.names), MOST_WORDS)
        counts = np.bincount(self.words.ravel(), minlength=len(self.word_vectors))
        self.rarity = np.r_[0, 1 / np.sqrt(np.maximum(counts[1:], 2) / 2)].astype(np.float32)
        self.heads = self._numbered(
            ([part[-1] for part in name.conjuncts] for name in self.names), MOST_HEADS
        )
        above = self.words[self.line[:, 1:]].reshape(self.size, 1, -1)
        inherited = (self.words[..., None] == above).any(axis=2) & ~self.is_root[:, None]
        self.is_word, self.is_own = self.words > 0, (self.words > 0) & ~inherited
        self.is_modifier = self.is_word & (self.words[..., None] != self.heads[:, None]).all(axis=2)

    def _numbered(self, names: Iterable[Sequence[str]], most: int) -> np.ndarray:
        """The last words come first, since they matter most."""
        rows = [[self.word_numbers[stem(word)] for word in reversed(words)][:most] for words in names]
        return np.array([row + [0] * (most - len(row)) for row in rows])


def phrase(words: Sequence[str]) -> str:
    return "".join(map(stem, words))


def endings(name: Name) -> dict[str, float]:
    """The phrases that a term's conjuncts end in, the longer ones with more weight."""
    return {
        phrase(part[-count:]): min(count, 3) / 3
        for part in name.conjuncts
        for count in range(1, len(part) + 1)
    }


class Postings:
    """From keys, such as senses or phrases, to the concepts that have them."""

    def __init__(self, rows: Iterable[Mapping[Any, float]]) -> None:
        self.found: dict[object, list[tuple[int, float]]] = defaultdict(list)
        self.size = 0
        for row in rows:
            for key, weight in row.items():
                self.found[key].append((self.size, weight))
            self.size += 1

    def best(self, wanted: Mapping[Any, float]) -> np.ndarray:
        """For each concept, the largest product of weights over the keys that it shares."""
        values = np.zeros(self.size, np.float32)
        for key, weight in wanted.items():
            for concept, own in self.found.get(key, ()):
                values[concept] = max(float(values[concept]), weight * own)
        return values
