"""Running a converted model. A prompt is worked out once, and so is a text that several endings share.

Only texts of equal length share a batch, so a text's result is the same alone and in any company.
"""

import json
import time
from collections.abc import Callable, Hashable, Sequence, Sized
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from ...spaces.search import equal_batches, in_parallel

R = TypeVar("R")
State = list[list[np.ndarray]]  # Each layer's keys and values, as texts × heads × tokens × width.
WRITTEN_TOGETHER, SCORED_TOKENS = 24, 128  # The size of a batch.
REMEMBERED = 50_000


class Line(NamedTuple):
    text: str
    confidence: float  # The mean log-probability of its tokens.


@dataclass
class Tree:
    """A text and its endings as one row of tokens, in which each token sees only those that lead to it."""

    tokens: list[int]
    visible: np.ndarray  # tokens × tokens
    endings: list[tuple[list[int], list[int]]]  # The places that predict each ending, and its tokens.

    def __len__(self) -> int:
        return len(self.tokens)


class Decoder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        import tokenizers

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The batches are spread over the cores instead.
        options.enable_cpu_mem_arena = False  # Or each layer would hold on to its own working memory.
        options.log_severity_level = 3
        self.settings = json.loads((folder / "settings.json").read_bytes())
        *self.layers, self.output = in_parallel(
            lambda name: onnxruntime.InferenceSession(
                folder / f"{name}.onnx", options, ["CPUExecutionProvider"]
            ),
            [*range(self.settings["layers"]), "output"],
        )
        self.embeddings = np.load(folder / "embeddings.npy", mmap_mode="r")
        self.tokenizer = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._prompts: dict[str, State] = {}
        self._remembered: dict[Hashable, Any] = {}

    def complete(self, prompt: str, texts: Sequence[str], most: int) -> list[Line]:
        """The likeliest way to go on from the prompt and each text, up to the sentence's end or `most` tokens."""
        work = partial(self._write, self._prompt(prompt), most)
        return self._in_batches((prompt, most), texts, self._tokens, work, lambda _: WRITTEN_TOGETHER)

    def likelihoods(self, prompt: str, texts: Sequence[tuple[str, tuple[str, ...]]]) -> list[np.ndarray]:
        """For each (text, endings), the log-probability of each ending after the prompt and the text."""
        work = partial(self._score, self._prompt(prompt))
        return self._in_batches(
            prompt, texts, self._tree, work, lambda length: SCORED_TOKENS // max(length, 1)
        )

    def seconds_a_token(self) -> float:
        """On one core, by a short trial."""
        start = time.perf_counter()
        self._forward(self._empty(1), self._empty(1), np.arange(64)[None], np.tri(64))
        return (time.perf_counter() - start) / 64

    def _in_batches(
        self,
        task: Hashable,
        texts: Sequence[Any],
        encode: Callable[[Any], Sized],
        work: Callable[[list[Any]], list[R]],
        size: Callable[[int], int],
    ) -> list[R]:
        """`work`'s result for each text. Results are remembered, since a page asks again at every click."""
        results = {text: self._remembered.get((task, text)) for text in texts}
        new = [text for text, result in results.items() if result is None]
        encoded = list(map(encode, new))
        batches = equal_batches(list(map(len, encoded)), size)
        done = in_parallel(lambda rows: work([encoded[row] for row in rows]), batches)
        if len(self._remembered) > REMEMBERED:
            self._remembered.clear()
        for row, result in zip(chain(*batches), chain(*done), strict=True):
            results[new[row]] = self._remembered[task, new[row]] = result
        return [cast(R, results[text]) for text in texts]

    def _write(self, prompt: State, most: int, starts: list[list[int]]) -> list[Line]:
        written: list[list[int]] = [[] for _ in starts]
        totals, rows = [0.0] * len(starts), list(range(len(starts)))
        tokens, past, visible = np.array(starts), self._empty(len(starts)), np.tri(len(starts[0]))
        for _ in range(most):
            hidden, past = self._forward(prompt, past, tokens, visible)
            for row, chances in zip(rows, self._next_token(hidden[:, -1]), strict=True):
                written[row].append(int(chances.argmax()))
                totals[row] += float(chances.max())
            going = [at for at, row in enumerate(rows) if not self._ends_sentence(written[row][-1])]
            if not going:
                break
            if len(going) < len(rows):
                rows = [rows[at] for at in going]
                past = [[part[going] for part in layer] for layer in past]
            tokens = np.array([written[row][-1:] for row in rows])
            visible = np.ones((1, past[0][0].shape[2] + 1))
        texts = [self.tokenizer.decode(ids).partition("\n")[0].strip() for ids in written]
        return [Line(text, total / len(ids)) for text, total, ids in zip(texts, totals, written, strict=True)]

    def _ends_sentence(self, token: int) -> bool:
        text = self.tokenizer.decode([token])
        return text in ("", ".") or "\n" in text

    def _score(self, prompt: State, trees: list[Tree]) -> list[np.ndarray]:
        if not trees[0].tokens:
            return [np.zeros(0) for _ in trees]
        tokens = np.array([tree.tokens for tree in trees])
        visible = np.array([tree.visible for tree in trees])
        hidden, _ = self._forward(prompt, self._empty(len(trees)), tokens, visible)
        # The vocabulary is large, so only these places get probabilities.
        asked = np.zeros(tokens.shape, bool)
        for row, tree in zip(asked, trees, strict=True):
            row[[place for places, _ in tree.endings for place in places]] = True
        chances, lines = self._next_token(hidden[asked]), asked.cumsum().reshape(asked.shape) - 1
        return [
            np.array([chances[line[places], ids].sum() for places, ids in tree.endings])
            for line, tree in zip(lines, trees, strict=True)
        ]

    def _tree(self, text_and_endings: tuple[str, Sequence[str]]) -> Tree:
        text, endings = text_and_endings
        start = self._tokens(text)
        places: dict[tuple[int, ...], int] = {}  # Of each distinct beginning's last token.
        paths, scored = [], []
        for ending in map(self._tokens, endings):
            read = start + ending[:-1]
            paths.append([places.setdefault(tuple(read[: at + 1]), len(places)) for at in range(len(read))])
            scored.append((paths[-1][len(start) - 1 :], ending))
        visible = np.zeros((len(places), len(places)))
        for path in paths:
            visible[np.ix_(path, path)] = np.tri(len(path))
        return Tree([beginning[-1] for beginning in places], visible, scored)

    def _forward(
        self, prompt: State, past: State, tokens: np.ndarray, visible: np.ndarray
    ) -> tuple[np.ndarray, State]:
        """The last layer's output for some new tokens. `visible` marks the past and new tokens that each sees."""
        settings, length = self.settings, prompt[0][0].shape[2]
        visible = np.broadcast_to(visible, (*tokens.shape, visible.shape[-1]))
        positions = length + visible.sum(axis=2, keepdims=True) - 1
        angles = positions * settings["theta"] ** -(np.arange(0, settings["width"], 2) / settings["width"])
        mask = np.where(visible, 0, -1e30).repeat(settings["query_heads"] // settings["heads"], axis=1)
        floats = {
            "x": self.embeddings[tokens],
            "cos": np.cos(angles),
            "sin": np.sin(angles),
            "mask": mask[:, None],
        }
        feed: dict[str, Any] = {name: values.astype(np.float32) for name, values in floats.items()}
        feed["lengths"] = np.array([length, visible.shape[2]], np.int64)
        state = []
        for layer, shared, own in zip(self.layers, prompt, past, strict=True):
            feed |= {"prompt_k": shared[0], "prompt_v": shared[1], "past_k": own[0], "past_v": own[1]}
            feed["x"], *keys_and_values = layer.run(None, feed)
            state.append(keys_and_values)
        return feed["x"], state

    def _next_token(self, hidden: np.ndarray) -> np.ndarray:
        return self.output.run(None, {"x": hidden})[0]

    def _prompt(self, prompt: str) -> State:
        if prompt not in self._prompts:
            tokens = np.array([self.tokenizer.encode(prompt).ids])
            nothing = self._empty(1)
            self._prompts[prompt] = self._forward(nothing, nothing, tokens, np.tri(tokens.shape[1]))[1]
        return self._prompts[prompt]

    def _empty(self, texts: int) -> State:
        nothing = np.zeros((texts, self.settings["heads"], 0, self.settings["width"]), np.float32)
        return [[nothing, nothing]] * len(self.layers)

    def _tokens(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False).ids
