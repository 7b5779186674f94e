"""Which metric sums a result up, and which epoch a training keeps."""

from collections.abc import Mapping
from typing import Any

HEADLINES = ("spearman", "accuracy", "mrr")


def headline(metrics: Mapping[str, Any], protocol: str = "") -> str:
    names = ("average_precision", *HEADLINES) if protocol == "ranking" else HEADLINES
    return next((name for name in names if name in metrics), "")


def kept_epoch(epochs: list[dict[str, Any]]) -> dict[str, Any]:
    """The one whose weights training keeps: the last with the lowest dev loss, or without a dev part the last."""
    return min(reversed(epochs), key=lambda epoch: epoch.get("dev loss", 0))
