"""Building what answers need ahead of time."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from ..datasets import open_dataset
from ..models import MODELS, language
from ..runs import training
from ..runs.spec import Spec
from ..spaces import DEFAULT_SPACE, Space, open_space
from ..taxonomy import Taxonomy, wordnet
from .placing import ready_index
from .predicting import is_placed

PAPER_MODELS = ("nn", "offset", "affine", "ffnn4")  # Shown on Explore beside the chosen model.


def ready_taxonomy(data: str) -> Taxonomy:
    dataset = open_dataset(data)
    return wordnet() if dataset.is_wordnet else dataset.taxonomy


def ready_space(space: str) -> Space:
    opened = open_space(space)
    _ = opened.vocabulary.index.forest
    return opened


def ready_model(spec: Mapping[str, Any]) -> bool:
    """Have all that the model needs in order to answer at once."""
    wanted = Spec(**spec)
    if is_placed(wanted):
        ready_index(wanted.data, wanted.space, wanted.wordnet)
    else:
        _ = training.train(wanted).warm
    return True


def ready_language_model() -> bool:
    """Fetch it, with the runs that use it. False if it is switched off."""
    if not language.is_wanted():
        return False
    for kind in MODELS:
        training.train(Spec(kind))
    return True


def _run(kind: str, model: str) -> Callable[[], object]:
    return partial(ready_model, {"kind": kind, "model": model})


# In the order that gets a first answer soonest.
STAGES: dict[str, Callable[[], object]] = {
    "WordNet": wordnet,
    "the sentence encoder": partial(open_space, DEFAULT_SPACE),
    "neighbours": partial(ready_space, DEFAULT_SPACE),
    **{f"the rerank {kind}": _run(kind, "rerank") for kind in MODELS},
    **{f"the {model} predictor": _run("predictor", model) for model in PAPER_MODELS},
    "the language model": ready_language_model,
}
DEFAULT_RUNS = [
    *(Spec(kind, model) for model in ("rerank", "best") for kind in MODELS),
    *(Spec("predictor", model) for model in PAPER_MODELS),
]

# Their weights come with kindof. The control is in every report on a benchmark that has no training part.
SHIPPED_RUNS = [*DEFAULT_RUNS, Spec("classifier", "hypernym-only")]


def prepare() -> None:
    """Download and build all that the default settings need, so that nothing waits or needs the network later.

    >>> prepare()
    """
    for _ in stages():
        pass


def stages() -> Iterator[str]:
    """Yield each stage's name when it is done."""
    for name, build in STAGES.items():
        if build() is not False:
            yield name
