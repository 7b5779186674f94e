"""Ids for new concepts, in the style of those that a file has."""

import re
import uuid
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count
from string import ascii_uppercase

from ..graph import Taxonomy

_UUID = re.compile(r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}", re.I)
_NUMBERED = re.compile(r"(.*?)([0-9]{1,18})")
_STEP = re.compile(r"([^0-9]?)([0-9]{1,18})")


class FreshIds:
    def __init__(self, ids: Iterable[str], edges: Iterable[tuple[str, str]] = ()) -> None:
        """`edges` are (child, parent). If a child's id extends its parent's, so will the new ones."""
        self.taken = dict.fromkeys(ids)
        # What each parent's children add to its id.
        self.steps: dict[str, list[tuple[str, str]]] = defaultdict(list)
        total = 0
        for child, parent in edges:
            total += 1
            if child.startswith(parent) and (step := _STEP.fullmatch(child, len(parent))):
                self.steps[parent].append((step[1], step[2]))
        styles = Counter((mark, len(digits)) for steps in self.steps.values() for mark, digits in steps)
        self.usual_step = styles.most_common(1)[0][0] if styles.total() > 0.6 * total else None
        numbered = [match for id in self.taken if " > " not in id and (match := _NUMBERED.fullmatch(id))]
        stem, _ = Counter(match[1] for match in numbered).most_common(1)[0] if numbered else ("", 0)
        digits = [match[2] for match in numbered if match[1] == stem]
        self.serial: Iterator[str] | None = None
        if len(digits) > sum(" > " not in id for id in self.taken) / 2:
            width = min(map(len, digits))
            self.serial = (f"{stem}{number:0{width}}" for number in count(max(map(int, digits)) + 1))

    @classmethod
    def of(cls, taxonomy: Taxonomy) -> "FreshIds":
        ids = taxonomy.ids
        return cls(
            ids, ((ids[child], ids[up]) for child, parents in enumerate(taxonomy.parents) for up in parents)
        )

    def under(self, parent: str, term: str) -> str:
        fresh = next(id for id in self._candidates(parent, term) if id not in self.taken)
        self.taken[fresh] = None
        return fresh

    def _candidates(self, parent: str, term: str) -> Iterator[str]:
        if self.usual_step:
            return self._extending(parent, *self.usual_step)
        if self.serial:
            return self.serial
        example = parent if parent in self.taken and " > " not in parent else next(reversed(self.taken), "")
        if _UUID.search(example):
            made = (uuid.uuid5(uuid.NAMESPACE_URL, f"{parent} {term} {number}") for number in count())
            return (_UUID.sub(str(one), example) for one in made)
        namespace, local = re.fullmatch(r"(.*[/#:]|)(.*)", example, re.S).groups()  # type: ignore[union-attr]
        stem = namespace + self._spelled(term, local)
        return chain([stem], (f"{stem}-{number}" for number in count(2)))

    def _extending(self, parent: str, mark: str, width: int) -> Iterator[str]:
        steps = self.steps.get(parent, [])
        if steps:
            mark, width = steps[-1][0], min(len(digits) for _, digits in steps)
        elif not mark:  # A range of codes, such as 31-33, goes on from its first.
            parent = re.sub(r"^(\d+)-\d+$", r"\1", parent)
        start = max((int(digits) for _, digits in steps), default=0) + 1
        if mark:
            return (f"{parent}{mark}{number:0{width}}" for number in count(start))
        # Without a mark, a longer number would look like a child of a shorter one.
        numbers = (f"{number:0{width}}" for number in chain(range(start, 10**width), range(1, start)))
        letters = chain(ascii_uppercase[:-1], (f"Z{number:05}" for number in count()))
        return (parent + step for step in chain(numbers, letters))

    def _spelled(self, term: str, example: str) -> str:
        words = re.findall(r"[^\W_]+", term) or ["new"]
        if re.fullmatch(r"[A-Z][a-z][^\W_]*", example):
            return "".join(word[0].upper() + word[1:] for word in words)
        underscores = sum("_" in id for id in self.taken) > sum("-" in id for id in self.taken)
        return ("_" if underscores else "-").join(words).lower()
