"""Building every default cache, in the order that gets a first answer soonest."""

from collections.abc import Callable, Iterator
from functools import partial

from ..spaces import DEFAULT_SPACE, open_space
from ..taxonomy import wordnet
from .classifying import classify
from .predicting import predict
from .similarity import neighbours

STAGES: dict[str, Callable[[], object]] = {
    "WordNet": wordnet,
    "the sentence encoder": partial(open_space, DEFAULT_SPACE),
    "neighbours": partial(neighbours, "dog", exact=False),
    "the nn predictor": partial(predict, "dog", model="nn"),
    "the best predictor": partial(predict, "dog"),
    "the best classifier": partial(classify, [("dog", "animal")]),
    **{
        f"the {model} predictor": partial(predict, "dog", model=model)
        for model in ("offset", "affine", "ffnn4")
    },
    "the mlp1 classifier": partial(classify, [("dog", "animal")], model="mlp1"),
}


def prepare() -> None:
    """Download and build all that the default settings need, so that nothing waits or needs the network later."""
    for _ in stages():
        pass


def stages() -> Iterator[str]:
    """Yield each stage's name when it is done."""
    for name, build in STAGES.items():
        build()
        yield name
