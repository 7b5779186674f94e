"""What models learn from and are tested on: pair lists, taxonomies and the benchmark sets."""

from .catalogue import TASKS, WORDNET, open_dataset
from .dataset import Dataset
from .pairs import Pairs

__all__ = ["TASKS", "WORDNET", "Dataset", "Pairs", "open_dataset"]
