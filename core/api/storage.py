"""Saved work, guests' shelves, and the cache."""

from collections import Counter

from ..files import cache, guests
from ..files.folders import ASSETS, PROJECT, cache_folder
from ..files.network import is_loopback
from ..files.saved import UPLOAD, Damaged, Item, Shelf, open_item
from .results import Record, Rows

__all__ = [
    "ASSETS",
    "PROJECT",
    "UPLOAD",
    "Damaged",
    "Item",
    "Shelf",
    "cache",
    "cache_contents",
    "cache_folder",
    "cache_use",
    "guests",
    "is_loopback",
    "open_item",
]


def cache_contents() -> Rows[Record]:
    """How much the cache holds of each kind, the largest first."""
    sizes: Counter[str] = Counter()
    for entry in cache.entries():
        sizes[entry.kind] += entry.size
    return Rows(Record(kind=kind, megabytes=round(size / 1e6, 1)) for kind, size in sizes.most_common())


def cache_use() -> str:
    return f"{sum(entry.size for entry in cache.entries()) / 1e9:.2f} GB of at most {cache.cap() / 1e9:g}"
