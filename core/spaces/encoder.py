"""A sentence encoder as a space: it has a vector for any text, and WordNet's nouns as its vocabulary."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from ..files import cache
from ..files.errors import NotReady
from ..files.words import key
from ..taxonomy import wordnet_nouns
from .search import equal_batches, in_parallel, unit
from .space import Space, Vocabulary

# A GPU comes first, if onnxruntime is built for one. Small batches stay in a processor's cache.
BATCH_TOKENS = {"CUDAExecutionProvider": 8192, "CPUExecutionProvider": 256}
MOST_TOKENS = 128
# For so many terms it pays to look them up in the vocabulary; and even to embed that first, once.
LOOK_UP_FROM, BUILD_FROM = 2_000, 30_000


class Encoder:
    """Runs an ONNX model. Texts of equal length share a batch, so nothing is padded."""

    def __init__(self, model: Path, tokenizer: Path, pooling: str) -> None:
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
        self.tokenizer.enable_truncation(MOST_TOKENS)
        self.pooling = pooling

    def feed(self, tokens: list[list[int]]) -> dict[str, np.ndarray]:
        ids = np.array(tokens, np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return {wanted.name: inputs[wanted.name] for wanted in self.session.get_inputs()}

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        tokens = [encoding.ids for encoding in self.tokenizer.encode_batch_fast(list(texts))]
        batches = equal_batches(list(map(len, tokens)), lambda length: self.batch_tokens // length)

        def encode(rows: list[int]) -> np.ndarray:
            states: Any = self.session.run(None, self.feed([tokens[at] for at in rows]))[0]
            return states[:, 0] if self.pooling == "cls" else states.mean(axis=1)

        vectors = np.vstack(in_parallel(encode, batches, "Embedding" if len(texts) > 5000 else ""))
        return unit(vectors[np.argsort(np.concatenate(batches))])


class EncoderSpace(Space):
    def __init__(self, name: str, fingerprint: str, install: Callable[[Path], None]) -> None:
        # Asked for each time, because the cache may be cleared meanwhile.
        self._folder = partial(cache.entry, "encoder", fingerprint, install)
        self.settings = json.loads((self._folder() / "encoder.json").read_bytes())
        self.name, self.fingerprint, self.dimension = name, fingerprint, self.settings["dimension"]

    @cached_property
    def encoder(self) -> Encoder:
        folder = self._folder()
        return Encoder(folder / "model.onnx", folder / "tokenizer.json", self.settings["pooling"])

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
