"""kindof's public functions. The pages and the commands call these same ones.

>>> from kindof.core import predict
>>> predict("oat milk")[0]["hypernyms"][0]["term"]
'milk'

Each is imported when first used, so looking up a chain loads neither numpy nor torch.
"""

from importlib import import_module
from typing import Any

from .files.errors import InputError, KindofError

_HOMES = {
    "chain": "lookup",
    "neighbours": "similarity",
    "analogy": "similarity",
    "senses": "senses",
    "predict": "predicting",
    "classify": "classifying",
    "evaluate": "evaluating",
    "reproduce": "paper",
    "place": "placing",
    "audit": "auditing",
    "grow": "growing",
    "inspect": "inspecting",
    "with_layout": "inspecting",
    "embed": "embedding",
    "mine": "embedding",
    "prepare": "preparing",
}
__all__ = ["InputError", "KindofError", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f".api.{_HOMES[name]}", __name__), name)
