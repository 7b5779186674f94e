"""The language model's runtime, on a miniature model; and what happens without one."""

import json
import shutil
import socket

import numpy as np
import pytest

from kindof.core import classify, evaluate, predict
from kindof.core.api.preparing import ready_language_model
from kindof.core.files import cache, progress
from kindof.core.files.errors import InputError, MissingError
from kindof.core.models import language
from kindof.core.models.language import prompts, source
from kindof.core.models.language.decoder import Decoder
from kindof.core.runs.spec import Spec
from kindof.core.runs.training import plan
from tests.miniatures import tiny_language_model, tiny_llama  # noqa: F401
from tests.test_faults import command, python

pytestmark = pytest.mark.usefixtures("tiny_language_model")
TERMS = ["oat milk", "dog", "cat", "crème brûlée", "a\nb", "hot rod", "elm", "x" * 300]


@pytest.fixture
def reference(tiny_llama):  # noqa: F811
    """The log-probabilities of the next token after each of some tokens, by `transformers`."""
    import torch
    from transformers import LlamaForCausalLM

    model = LlamaForCausalLM.from_pretrained(tiny_llama, dtype=torch.float32)
    return lambda tokens: model(torch.tensor([tokens])).logits[0].log_softmax(dim=1).detach().numpy()


def tokens_of(*texts):
    return [token for text in texts for token in source.loaded().tokenizer.encode(text).ids]


def test_shared_beginnings_score_as_whole_sentences_do(reference):
    hypernyms = ["dish", "dish of pasta", "dishwasher", "rodent", "a"]
    expected = []
    for hypernym in hypernyms:
        ending = tokens_of(f" {hypernym}.")
        chances = reference(tokens_of(prompts.KINDS, "Udon is a type of") + ending)
        expected.append(chances[np.arange(-len(ending) - 1, -1), ending].sum())
    assert language.likelihoods([("udon", hypernyms)])[0] == pytest.approx(expected, abs=0.5)
    assert language.likelihood([("udon", word) for word in hypernyms]) == pytest.approx(expected, abs=0.5)


def test_a_definition_takes_the_likeliest_token_at_each_step(reference):
    agreeing = 0
    for term in TERMS[:3]:
        tokens = tokens_of(prompts.DEFINITIONS, f"{term} is")
        for _ in range(3):
            tokens.append(int(reference(tokens)[-1].argmax()))
        [line] = source.loaded().complete(prompts.DEFINITIONS, [f"{term} is"], 3)
        agreeing += line.text == source.loaded().tokenizer.decode(tokens[-3:]).strip()
    assert agreeing >= 2  # Rounding may tip a close choice.


def test_no_result_depends_on_its_batch_or_on_what_was_asked_before():
    texts = [(term, (" dish.", " rodent.")) for term in TERMS]
    one, other = Decoder(language.fetch()), Decoder(language.fetch())
    assert one.complete("Words\n", TERMS, 8) == [other.complete("Words\n", [term], 8)[0] for term in TERMS]
    together = np.array(one.likelihoods("Words\n", texts))
    assert (together == [other.likelihoods("Words\n", [text])[0] for text in texts]).all()
    assert (together == one.likelihoods("Words\n", texts)).all()


def test_a_long_batch_says_first_how_long_it_will_take():
    with progress.recording() as events:
        language.announce(10, "terms", 50)
        language.announce(10**7, "terms", 50)
    [event] = [event for event in events if "note" in event]
    assert "10,000,000 terms" in event["note"]
    assert "rerank is quicker" in event["note"]


def test_another_language_model_makes_another_run(monkeypatch):
    keys = [plan(Spec("predictor", model)).key for model in ("best", "rerank")]
    monkeypatch.delenv("KINDOF_LANGUAGE_MODEL")
    assert [plan(Spec("predictor", model)).key in keys for model in ("best", "rerank")] == [False, True]


def test_a_model_of_another_architecture_is_refused(tiny_llama, tmp_path, monkeypatch):  # noqa: F811
    folder = shutil.copytree(tiny_llama, tmp_path / "other")
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"model_type": "gpt2"}))
    monkeypatch.setenv("KINDOF_LANGUAGE_MODEL", str(folder))
    with pytest.raises(InputError, match=r"Llama architecture.*gpt2"):
        language.fetch()


def test_without_it_rerank_answers_and_says_so_but_is_never_evaluated_in_its_place(monkeypatch, toy):
    monkeypatch.setenv("KINDOF_LANGUAGE_MODEL", "none")
    with progress.recording() as events:
        [placed], [scored] = predict("oat milk"), classify([("robin", "bird")])
    assert (placed["model"], scored["model"], "gloss" in placed) == ("rerank", "rerank", False)
    assert sum("rerank answers in place of best" in event.get("note", "") for event in events) == 2
    assert not ready_language_model()
    with pytest.raises(MissingError, match="switched off"):
        evaluate(toy["labelled"], "best", toy["space"], wordnet=False)


@pytest.mark.full
def test_offline_rerank_answers_and_says_where_to_put_it(monkeypatch, tmp_path):
    predict("dog", model="rerank")
    monkeypatch.setenv("KINDOF_LANGUAGE_MODEL", "some/model")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}", "HF_HUB_CACHE": str(tmp_path)}
        ended = python(command("predict", "oat milk", "--json"), no_proxy="*", **hub)
    assert json.loads(ended.stdout)["model"] == "rerank"
    assert "give its folder" in ended.stderr


def test_a_page_does_not_wait_for_it(own_home):
    with cache.building(False):
        assert "not ready" in language.why_missing()
    assert language.why_missing() == ""
