"""Terms to vectors, with an index of neighbours: a vector file or a sentence encoder."""

from .catalogue import DEFAULT_SPACE, GLOVE_SPACES, open_space
from .in_memory import SpaceLike, name_of_space
from .index import Index
from .space import Space, Vocabulary

__all__ = [
    "DEFAULT_SPACE",
    "GLOVE_SPACES",
    "Index",
    "Space",
    "SpaceLike",
    "Vocabulary",
    "name_of_space",
    "open_space",
]
