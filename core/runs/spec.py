"""Everything that defines a run, as plain values that fit in JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from ..datasets import WORDNET
from ..files.errors import InputError
from ..models import Kind, create, settings_of
from ..spaces import DEFAULT_SPACE


@dataclass(frozen=True)
class Spec:
    kind: Kind
    model: str = "best"
    space: str = DEFAULT_SPACE
    data: str = WORDNET  # A task's name, a file, or a saved upload.
    holdout: str = "none"  # See `evaluation.splits.split`.
    settings: dict[str, Any] = field(default_factory=dict, hash=False)
    seed: int = 0
    candidates: str | None = None  # A file of allowed answers.
    wordnet: bool = True  # As background knowledge, for other data.
    unseen: str | None = None  # A task whose words are removed from the data.
    # Spaces that it is compared with: only what all of them know is asked or answered.
    among: Sequence[str] = ()
    archive: str | None = None  # A file with the weights to use, in place of training; see `archives.py`.

    def __post_init__(self) -> None:
        """Check the model and its settings, and keep only those that differ from the defaults."""
        if not isinstance(self.seed, int) or self.seed < 0:
            raise InputError(f"The seed must be a whole number, 0 or more, not {self.seed!r}.")
        if not self.data.strip():
            raise InputError("The name of the training data is empty. Give a file or a task.")
        model = create(self.kind, self.model, self.settings)
        given = {name: getattr(model, name) for name in sorted(self.settings)}
        changed = {name: value for name, value in given.items() if value != settings_of(model)[name].default}
        object.__setattr__(self, "settings", changed)
        object.__setattr__(self, "among", tuple(self.among))  # JSON makes a list of it.

    @classmethod
    def saved(cls, fields: Mapping[str, Any]) -> "Spec":
        """A saved run's spec, less any settings that its model has since lost."""
        offered = settings_of(create(fields["kind"], fields["model"]))
        settings = {name: value for name, value in fields["settings"].items() if name in offered}
        return cls(**{**fields, "settings": settings})

    def but(self, **changes: Any) -> "Spec":
        return replace(self, **changes)

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)
