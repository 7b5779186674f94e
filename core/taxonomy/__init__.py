"""Concepts and their is-a edges: WordNet, or a user's own tree."""

from .graph import Taxonomy
from .wordnet import wordnet, wordnet_nouns

__all__ = ["Taxonomy", "wordnet", "wordnet_nouns"]
