"""Other encoders give the vectors of sentence-transformers, or are refused."""

import json
import shutil

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from kindof.core import InputError
from kindof.core.spaces import open_space

pytestmark = pytest.mark.full

TEXTS = ["oat milk", "heron", "a tall wading bird with a long neck " * 20]


def reference(model):
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(str(model), device="cpu")


def change(file, **settings):
    file.write_text(json.dumps(json.loads(file.read_text()) | settings))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A BERT of one small layer with random weights, saved by sentence-transformers."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("bert")
    words = dict.fromkeys(
        ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "query", ":", *" ".join(TEXTS).split()]
    )
    BertTokenizer({word: at for at, word in enumerate(words)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(words), **sizes)).save_pretrained(folder)
    reference(folder).save(str(folder / "saved"))
    return folder / "saved"


@pytest.fixture
def encoder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "encoder")


def assert_same_vectors(model, prompt=None):
    expected = reference(model).encode(TEXTS, prompt=prompt, normalize_embeddings=True)
    np.testing.assert_allclose(open_space(model).embed(TEXTS), expected, atol=1e-4)


@pytest.mark.parametrize("mode", ["mean", "cls", "max", "lasttoken", "weightedmean", "mean_sqrt_len_tokens"])
def test_each_pooling(encoder, mode):
    change(encoder / "1_Pooling/config.json", pooling_mode=mode)
    assert_same_vectors(encoder)


def test_a_pooling_in_the_older_form_and_a_default_prompt(encoder):
    flags = {
        "word_embedding_dimension": 16,
        "pooling_mode_mean_tokens": False,
        "pooling_mode_max_tokens": True,
    }
    (encoder / "1_Pooling/config.json").write_text(json.dumps(flags))
    change(
        encoder / "config_sentence_transformers.json", prompts={"ask": "query: "}, default_prompt_name="ask"
    )
    assert_same_vectors(encoder)


def test_e5_by_its_hub_name_gets_its_prompt():
    assert_same_vectors("intfloat/e5-small-v2", "query: ")


def test_the_default_space_is_close_to_its_original():
    expected = reference("sentence-transformers/all-MiniLM-L6-v2").encode(TEXTS[:2])
    assert (open_space("minilm").embed(TEXTS[:2]) * expected).sum(axis=1).min() > 0.95


def drop_weights(folder):
    weights = load_file(folder / "model.safetensors")
    save_file(
        {name: values for name, values in weights.items() if "query" not in name},
        folder / "model.safetensors",
    )


def enlarge(folder):
    change(folder / "config.json", vocab_size=40_000_000)
    (folder / "model.safetensors").unlink()  # It is refused before its weights are needed.


def add_dense(folder):
    modules = [*json.loads((folder / "modules.json").read_text()), {"path": "2", "type": "models.Dense"}]
    (folder / "modules.json").write_text(json.dumps(modules))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (drop_weights, "2 of this encoder's weights are missing"),
        (enlarge, "takes 2.6 GB"),
        (add_dense, "module Dense"),
        (
            lambda folder: change(folder / "1_Pooling/config.json", pooling_mode=["mean", "max"]),
            "mean and max",
        ),
    ],
)
def test_what_would_give_other_vectors_is_refused(encoder, spoil, message):
    spoil(encoder)
    with pytest.raises(InputError, match=message):
        open_space(encoder)


def test_no_code_from_a_model_folder_is_run(tmp_path):
    (tmp_path / "config.json").write_text(
        '{"model_type": "own", "auto_map": {"AutoConfig": "own.C", "AutoModel": "own.M"}}'
    )
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(InputError, match="runs no code"):
        open_space(tmp_path)
    assert not (tmp_path / "ran").exists()
