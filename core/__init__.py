"""kindof's public functions and classes. The pages and the commands call these same ones.

>>> from kindof.core import predict
>>> predict("oat milk")[0].hypernyms[0].term
'milk'

Each is imported when first used, so looking up a chain loads neither numpy nor torch.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

if __name__ != "kindof.core":  # A second copy would have errors, locks and loaded models of its own.
    raise ImportError("Import this package as kindof.core. In a checkout, run `pip install -e .` first.")

from .files.errors import InputError, KindofError

# By default the threads of torch and numpy spin while they wait, which stalls them on a busy computer.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("GOMP_SPINCOUNT", "2000")  # A few microseconds, which bridge a small network's steps.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")

_HOMES = {
    "Classifier": "estimators",
    "Predictor": "estimators",
    "analogy": "similarity",
    "audit": "auditing",
    "chain": "lookup",
    "classify": "classifying",
    "compare": "comparing",
    "embed": "embedding",
    "evaluate": "evaluating",
    "grow": "growing",
    "inspect": "inspecting",
    "mine": "embedding",
    "neighbours": "similarity",
    "offsets": "offsets",
    "place": "placing",
    "predict": "predicting",
    "prepare": "preparing",
    "reproduce": "paper",
    "senses": "senses",
    "with_layout": "inspecting",
}
__all__ = [
    "Classifier",
    "InputError",
    "KindofError",
    "Predictor",
    "analogy",
    "audit",
    "chain",
    "classify",
    "compare",
    "embed",
    "evaluate",
    "grow",
    "inspect",
    "mine",
    "neighbours",
    "offsets",
    "place",
    "predict",
    "prepare",
    "reproduce",
    "senses",
    "with_layout",
]

if TYPE_CHECKING:
    from .api.auditing import audit
    from .api.classifying import classify
    from .api.comparing import compare
    from .api.embedding import embed, mine
    from .api.estimators import Classifier, Predictor
    from .api.evaluating import evaluate
    from .api.growing import grow
    from .api.inspecting import inspect, with_layout
    from .api.lookup import chain
    from .api.offsets import offsets
    from .api.paper import reproduce
    from .api.placing import place
    from .api.predicting import predict
    from .api.preparing import prepare
    from .api.senses import senses
    from .api.similarity import analogy, neighbours
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"kindof.core has no {name}")
        return getattr(import_module(f".api.{_HOMES[name]}", __name__), name)

    def __dir__() -> list[str]:
        return __all__
