"""A miniature WordNet and a miniature language model, on which every part trains in seconds."""

import json
import re
import shutil
from dataclasses import dataclass
from functools import cache

import pytest

from kindof.core.datasets import Pairs
from kindof.core.files.cache import entry
from kindof.core.files.folders import ASSETS
from kindof.core.models.language import prompts
from kindof.core.spaces import Space
from kindof.core.taxonomy import Taxonomy, wordnet_nouns
from kindof.core.taxonomy.edit import subset
from kindof.core.taxonomy.wordnet import KEY
from kindof.core.taxonomy.wordnet_snapshot import as_columns

BRANCHES = ["carnivore.n.01", "edible_fruit.n.01", "furniture.n.01", "musical_instrument.n.01"]


@cache
def lexicon():
    """Four branches of WordNet, two levels deep, with all that is above them."""
    nouns = wordnet_nouns()
    tops = [nouns.position[id] for id in BRANCHES]
    below = [concept for concept, steps in nouns.descendants(tops).items() if steps <= 2]
    return subset(nouns, sorted({*tops, *below, *nouns.ancestors(tops)}))


def install_wordnet(real):
    """In place of WordNet, put the senses of the samples' words in the cache, with all that is above them."""
    whole = Taxonomy(**json.loads((real / "all.json").read_bytes()))
    texts = (file.read_text("utf-8") for file in (ASSETS / "samples").iterdir())
    words = set(re.findall(r"[a-z]+", " ".join(texts).lower()))
    concepts = {concept for word in words for concept in whole.find(word)}
    small = subset(whole, sorted({*concepts, *whole.ancestors(concepts)}))

    def build(folder):
        shutil.copytree(real, folder, dirs_exist_ok=True)
        nouns = subset(small, list(range(small.pos.count("n"))))
        for part, taxonomy in {"all": small, "nouns": nouns}.items():
            (folder / f"{part}.json").write_text(json.dumps(as_columns(taxonomy)))

    entry("wordnet", KEY, build)


@dataclass
class Data:
    """Training data as a model sees it."""

    taxonomy: Taxonomy
    space: Space
    seed: int = 0
    dev: Pairs = Pairs.from_rows([])  # noqa: RUF009
    candidates: None = None
    wordnet: None = None
    labelled: bool = False
    may_use_wordnet: bool = False


@pytest.fixture(scope="session")
def tiny_llama(tmp_path_factory):
    """The folder of a Llama with two layers of random weights."""
    import tokenizers
    import torch
    from transformers import LlamaConfig, LlamaForCausalLM

    folder, tokenizer = tmp_path_factory.mktemp("llama"), tokenizers.ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(
        [prompts.DEFINITIONS, prompts.QUESTIONS], vocab_size=400, show_progress=False
    )
    tokenizer.save(str(folder / "tokenizer.json"))
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_attention_heads": 4, "num_key_value_heads": 2}
    config = LlamaConfig(
        vocab_size=tokenizer.get_vocab_size(), num_hidden_layers=2, initializer_range=0.15, **sizes
    )
    model = LlamaForCausalLM(config)
    for name, gains in model.named_parameters():
        if "norm" in name:
            torch.nn.init.uniform_(gains, 0.5, 1.5)
    model.to(torch.bfloat16).save_pretrained(folder)
    return folder


@pytest.fixture
def tiny_language_model(tiny_llama, monkeypatch):
    monkeypatch.setenv("KINDOF_LANGUAGE_MODEL", str(tiny_llama))
    return tiny_llama
