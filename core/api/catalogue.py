"""What there is to choose from: models, spaces and data."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from ..datasets import TASKS, WORDNET, open_dataset
from ..datasets.catalogue import NEW_WORDS, SAMPLE
from ..datasets.published import PUBLISHED
from ..files import cache
from ..files.errors import KindofError
from ..models import MODELS, Kind, settings_of
from ..models.language import is_wanted as language_model_is_wanted
from ..runs.spec import Spec
from ..runs.training import available
from ..spaces import DEFAULT_SPACE, GLOVE_SPACES, open_space
from ..taxonomy import Taxonomy

__all__ = [
    "DEFAULT_SPACE",
    "GLOVE_SPACES",
    "MODELS",
    "NEW_WORDS",
    "SAMPLE",
    "TASKS",
    "WORDNET",
    "Kind",
    "Spec",
    "Taxonomy",
    "at_hand",
    "available",
    "language_model_is_wanted",
    "open_dataset",
    "open_space",
    "settings_of",
    "stock_spaces",
    "stock_tasks",
]

T = TypeVar("T")


def at_hand(open: Callable[[str], T], name: str) -> T | None:
    """What the name opens, if that needs no download and no building."""
    with suppress(KindofError), cache.building(False):
        return open(name)
    return None


def stock_spaces() -> list[str]:
    """The default space, and the sizes of GloVe that need no download."""
    return [DEFAULT_SPACE, *(name for name in GLOVE_SPACES if at_hand(open_space, name))]


def stock_tasks(for_training: bool, may_download: bool) -> list[str]:
    def is_offered(task: str) -> bool:
        if task not in PUBLISHED:
            return True
        if for_training and PUBLISHED[task].protocol != "splits":
            return False
        return may_download or at_hand(open_dataset, task) is not None

    return list(filter(is_offered, TASKS))
