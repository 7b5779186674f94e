"""A word's contexts: the words around it, or the words that it is linked to in a parse."""

from collections.abc import Iterator, Sequence

from .conllu import Token


def window_contexts(words: Sequence[str], window: int) -> list[list[str]]:
    return [[*words[max(at - window, 0) : at], *words[at + 1 : at + 1 + window]] for at in range(len(words))]


def dependency_contexts(tree: Sequence[Token]) -> Iterator[tuple[int, str]]:
    """(A word's position, a context), after Levy and Goldberg (2014). A head has its dependents, as
    `scientist/nsubj`; a dependent has its head, as `discovers/nsubj-1`; a preposition joins the label."""
    prepositions = {
        token.head: token.word for token in reversed(tree) if token.relation == "case" and token.word
    }
    for number, token in enumerate(tree, 1):
        head, label = token.head, token.relation
        if label in ("case", "punct", "prep") or not head:
            continue
        # Stanford's scheme hangs the noun from its preposition.
        if label == "pobj" and tree[head - 1].relation == "prep":
            head, label = tree[head - 1].head, f"prep_{tree[head - 1].word}"
        elif number in prepositions and label.partition(":")[0] in ("obl", "nmod") and label != "nmod:poss":
            label = f"prep_{prepositions[number]}"
        if head and token.word and tree[head - 1].word:
            yield head - 1, f"{token.word}/{label}"
            yield number - 1, f"{tree[head - 1].word}/{label}-1"
