"""What testing a model gives."""

from collections.abc import Mapping
from typing import Any

from ..evaluation.reports import headline
from .results import Line, Record


class Report(Record):
    """One model on one split."""

    task: str
    model: str
    space: str | None  # None for a user's own model.
    split: str
    protocol: str | None
    trained_on: str | None  # If not on this task.
    n: int
    coverage: float  # The share of the pairs that the model could score.
    metrics: dict[str, float]
    intervals: dict[str, list[float]]  # 95%, by the bootstrap.
    # How many of the pairs were in its `training` data, and how many `wordnet` has.
    seen: dict[str, int | None]
    unseen: dict[str, Any]  # For the other pairs: `n`, how many are `true`, and `metrics`.
    controls: dict[str, dict[str, float]]
    # `against` the first model: each metric's `difference`, `low`, `high` and `p`.
    paired: dict[str, Any] | None

    @property
    def headline(self) -> str:
        """The metric that best sums it up."""
        return headline(self.metrics, self.protocol or "")

    def lines(self) -> list[Line]:
        return [self.line(every_interval=True)]

    def line(self, every_interval: bool = False) -> Line:
        line = {name: value for name, value in self.items() if not isinstance(value, dict)}
        line["coverage"] = round(self.coverage, 4)
        main = self.headline
        for name in sorted(self.metrics, key=lambda name: name != main):
            line[name] = round(self.metrics[name], 4)
            if every_interval or name == main:
                line[f"{name} low"], line[f"{name} high"] = (round(end, 4) for end in self.intervals[name])
        for control, metrics in self.get("controls", {}).items():
            line |= self._summed_up(control, metrics)
        if "seen" in self:  # Runs that an earlier release saved lack it.
            line |= {
                "in training": self.seen["training"],
                "in WordNet": self.seen["wordnet"],
                "others": self.unseen["n"],
            }
            line |= self._summed_up("others'", self.unseen["metrics"])
        if self.paired and (gap := self.paired["metrics"].get(main)):
            line |= {
                "against": self.paired["against"],
                "difference": round(gap["difference"], 4),
                "p": round(gap["p"], 3),
            }
        return line

    def _summed_up(self, title: str, metrics: Mapping[str, float]) -> Line:
        name = headline(metrics) if title == "swapped" else headline(metrics, self.protocol or "")
        return {f"{title} {name}": round(metrics[name], 4)} if name else {}
