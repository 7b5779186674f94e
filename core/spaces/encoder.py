"""A sentence encoder as a space: it has a vector for any text, and WordNet's nouns as its vocabulary."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..files import cache
from ..files.errors import NotReady
from ..files.words import key
from ..taxonomy import wordnet_nouns
from .search import equal_batches, in_parallel, unit
from .space import Space, Vocabulary

# A GPU comes first, if onnxruntime is built for one. Small batches stay in a processor's cache.
BATCH_TOKENS = {"CUDAExecutionProvider": 8192, "CPUExecutionProvider": 256}
# From the tokens' states, as texts × tokens × width, to a vector for each text.
POOLINGS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "mean": lambda states: states.mean(axis=1),
    "mean_sqrt_len_tokens": lambda states: states.sum(axis=1) / states.shape[1] ** 0.5,
    "weightedmean": lambda states: np.average(
        states, axis=1, weights=np.arange(states.shape[1], dtype="f") + 1
    ),
    "cls": lambda states: states[:, 0],
    "lasttoken": lambda states: states[:, -1],
    "max": lambda states: states.max(axis=1),
}
# For so many terms it pays to look them up in the vocabulary; and even to embed that first, once.
LOOK_UP_FROM, BUILD_FROM = 2_000, 30_000


class Settings(NamedTuple):
    dimension: int = 0
    pooling: str = "mean"
    prompt: str = ""  # It goes in front of every text.
    most_tokens: int = 128


class Encoder:
    """Runs an ONNX model. Texts of equal length share a batch, so nothing is padded."""

    def __init__(self, model: Path, tokenizer: Path, settings: Settings) -> None:
        import onnxruntime
        import tokenizers

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The batches are spread over the cores instead.
        options.log_severity_level = 3
        providers = [name for name in BATCH_TOKENS if name in onnxruntime.get_available_providers()]
        self.session = onnxruntime.InferenceSession(model, options, providers)
        self.batch_tokens = BATCH_TOKENS[self.session.get_providers()[0]]
        self.tokenizer = tokenizers.Tokenizer.from_file(str(tokenizer))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(settings.most_tokens)
        self.settings = settings

    def feed(self, tokens: list[list[int]]) -> dict[str, np.ndarray]:
        ids = np.array(tokens, np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return {wanted.name: inputs[wanted.name] for wanted in self.session.get_inputs()}

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        prompted = [self.settings.prompt + text for text in texts]
        # A tokenizer that adds no special tokens gives an empty text none at all.
        tokens = [encoding.ids or [0] for encoding in self.tokenizer.encode_batch_fast(prompted)]
        batches = equal_batches(list(map(len, tokens)), lambda length: self.batch_tokens // length)

        def encode(rows: list[int]) -> np.ndarray:
            states: Any = self.session.run(None, self.feed([tokens[at] for at in rows]))[0]
            return POOLINGS[self.settings.pooling](states)

        vectors = np.vstack(in_parallel(encode, batches, "Embedding" if len(texts) > 5000 else ""))
        return unit(vectors[np.argsort(np.concatenate(batches))])


class EncoderSpace(Space):
    def __init__(self, name: str, fingerprint: str, install: Callable[[Path], None]) -> None:
        # Asked for each time, because the cache may be cleared meanwhile.
        self._folder = partial(cache.entry, "encoder", fingerprint, install)
        self.settings = Settings(**json.loads((self._folder() / "encoder.json").read_bytes()))
        self.name, self.fingerprint, self.dimension = name, fingerprint, self.settings.dimension

    @cached_property
    def encoder(self) -> Encoder:
        folder = self._folder()
        return Encoder(folder / "model.onnx", folder / "tokenizer.json", self.settings)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        words = list(wordnet_nouns().senses)
        return Vocabulary(words, self.index(words), self._lengths(words))

    def knows(self, terms: Sequence[str]) -> np.ndarray:
        return np.ones(len(terms), bool)

    def embed(self, terms: Sequence[str]) -> np.ndarray:
        keys = [key(term) for term in terms]
        if len(keys) >= LOOK_UP_FROM:
            with suppress(NotReady), cache.building(False):
                _ = self.vocabulary
        if len(keys) < BUILD_FROM and "vocabulary" not in vars(self):  # Either way gives the same vectors.
            return self.embed_texts(keys)
        rows = self.vocabulary.rows(keys)
        vectors = self.vocabulary.index.vectors[rows]
        vectors[rows < 0] = self.embed_texts([keys[at] for at in np.flatnonzero(rows < 0)])
        return vectors

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        distinct = {text: at for at, text in enumerate(dict.fromkeys(texts))}
        if not distinct:
            return np.zeros((0, self.dimension), np.float32)
        return self.encoder(list(distinct))[[distinct[text] for text in texts]]

    def _lengths(self, words: Sequence[str]) -> np.ndarray:
        return np.ones(len(words), np.float32)
