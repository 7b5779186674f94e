"""A report as one row of a table."""

from typing import Any

HEADLINES = ("spearman", "accuracy", "mrr")


def headline(metrics: dict[str, Any]) -> str:
    """The metric that best sums a result up."""
    return next((name for name in HEADLINES if name in metrics), "")


def kept_epoch(epochs: list[dict[str, Any]]) -> dict[str, Any]:
    """The one whose weights training keeps: the last with the lowest dev loss, or without a dev part the last."""
    return min(reversed(epochs), key=lambda epoch: epoch.get("dev loss", 0))


def flat(report: dict[str, Any], every_interval: bool = False) -> dict[str, Any]:
    row = {name: value for name, value in report.items() if not isinstance(value, dict)}
    row["coverage"] = round(row["coverage"], 4)
    main = headline(report["metrics"])
    for name in sorted(report["metrics"], key=main.__ne__):
        row[name] = round(report["metrics"][name], 4)
        if every_interval or name == main:
            row[f"{name} low"], row[f"{name} high"] = (round(end, 4) for end in report["intervals"][name])
    for control, metrics in report.get("controls", {}).items():
        if name := headline(metrics):
            row[f"{control} {name}"] = round(metrics[name], 4)
    return row
