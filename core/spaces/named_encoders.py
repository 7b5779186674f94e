"""Exporting a user's sentence encoder to ONNX, so that it gives the vectors of sentence-transformers.

What would give other vectors is refused. No code from the model's repository is run.
"""

import json
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ..files import progress
from ..files.download import hub_folder
from ..files.errors import InputError, KindofError
from .encoder import POOLINGS, Encoder, Settings
from .search import unit

VERSION = 2  # Raise it when the same model would give other vectors.
MOST_BYTES = 2**31 - 2**24  # What an ONNX file holds, less room for the graph.
MOST_TOKENS = 512
LOCAL = {"trust_remote_code": False, "local_files_only": True}
# The names of the poolings in older files of sentence-transformers.
FLAGS = {
    "cls_token": "cls",
    "mean_tokens": "mean",
    "max_tokens": "max",
    "weightedmean_tokens": "weightedmean",
}
TRIAL = ["heron", "a tall wading bird with a long neck, which stands still in shallow water and spears fish"]


def install_named(name: str, folder: Path) -> None:
    """`name` is a folder or a hub name. All that its settings can tell is checked before its weights are fetched."""
    import transformers

    transformers.logging.disable_progress_bar()
    is_local = Path(name).is_dir()
    source = Path(name) if is_local else hub_folder(name, weights=False)
    with _refusing(name):
        settings = _settings(source, name)
        _check_size(source, name)
    source = source if is_local else hub_folder(name)
    progress.step(f"Converting {name}")
    with _refusing(name):
        model = _load(source, name)
        tokenizer = transformers.AutoTokenizer.from_pretrained(source, **LOCAL)
        tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
        _export(model, folder / "model.onnx")
        exported = Encoder(folder / "model.onnx", folder / "tokenizer.json", settings)(TRIAL)
        expected = np.vstack([_embed(model, tokenizer, settings, text) for text in TRIAL])
    if not np.allclose(exported, expected, atol=1e-3):
        raise InputError("this encoder gives other vectors once it is exported to ONNX", name)
    (folder / "encoder.json").write_text(json.dumps(settings._replace(dimension=expected.shape[1])._asdict()))


@contextmanager
def _refusing(name: str) -> Iterator[None]:
    try:
        yield
    except KindofError:
        raise
    except Exception as error:  # transformers raises whatever the model's configuration leads it into.
        cause = "kindof loads only standard encoders with safetensors weights, and runs no code that comes with one"
        first_line = str(error).partition("\n")[0]
        raise InputError(f"{cause} ({first_line})", name) from error


def _json(file: Path) -> Any:
    return json.loads(file.read_bytes()) if file.is_file() else {}


def _settings(source: Path, name: str) -> Settings:
    modules = {module["type"].rpartition(".")[2]: module["path"] for module in _json(source / "modules.json")}
    if others := modules.keys() - {"Transformer", "Pooling", "Normalize"}:
        raise InputError(f"encoders with a module {', '.join(sorted(others))} are not supported", name)
    pooling = _json(source / modules.get("Pooling", "1_Pooling") / "config.json")
    modes = _pooling_modes(pooling)
    if len(modes) != 1 or modes[0] not in POOLINGS:
        raise InputError(f"the pooling “{' and '.join(modes)}” is not supported", name)
    prompt = _prompt(source, name)
    if prompt and not pooling.get("include_prompt", True):
        raise InputError("encoders that leave their prompt out of the pooling are not supported", name)
    lengths = [
        _json(source / "sentence_bert_config.json").get("max_seq_length"),
        _json(source / "tokenizer_config.json").get("model_max_length"),
        _json(source / "config.json").get("max_position_embeddings"),
        MOST_TOKENS,
    ]
    return Settings(pooling=modes[0], prompt=prompt, most_tokens=int(min(filter(None, lengths))))


def _pooling_modes(pooling: dict[str, Any]) -> list[str]:
    if modes := pooling.get("pooling_mode"):
        return [modes] if isinstance(modes, str) else modes
    flags = [flag.removeprefix("pooling_mode_") for flag in pooling if flag.startswith("pooling_mode_")]
    return [FLAGS.get(flag, flag) for flag in flags if pooling[f"pooling_mode_{flag}"]] or ["mean"]


def _prompt(source: Path, name: str) -> str:
    """The one that the model names as its default. E5 needs one that only its model card names."""
    settings = _json(source / "config_sentence_transformers.json")
    prompts = settings.get("prompts") or {}
    if default := settings.get("default_prompt_name"):
        return prompts[default]
    names = f"{Path(name).name} {_json(source / 'config.json').get('_name_or_path', '')}"
    return "query: " if re.search(r"\be5-(small|base|large)(?!-instruct)", names.lower()) else ""


def _check_size(source: Path, name: str) -> None:
    import torch
    from transformers import AutoConfig, AutoModel

    with torch.device("meta"):  # Shapes without weights.
        model = AutoModel.from_config(AutoConfig.from_pretrained(source, **LOCAL), trust_remote_code=False)
    size = 4 * sum(weights.numel() for weights in model.parameters())
    if size > MOST_BYTES:
        advice = "From Python, give its `encode` function as the space"
        raise InputError(f"this encoder takes {size / 1e9:.1f} GB, and the limit is 2 GB. {advice}", name)


def _load(source: Path, name: str) -> Any:
    import torch
    from transformers import AutoModel

    options = {"use_safetensors": True, "dtype": torch.float32, "output_loading_info": True}
    model, loading = AutoModel.from_pretrained(source, **options, **LOCAL)
    # transformers fills missing weights at random. BERT's pooler is often left out, and is never used.
    if missing := sorted(weights for weights in loading["missing_keys"] if "pooler" not in weights):
        raise InputError(f"{len(missing)} of this encoder's weights are missing, such as {missing[0]}", name)
    model.config.use_cache = False
    return model.eval()


def _embed(model: Any, tokenizer: Any, settings: Settings, text: str) -> np.ndarray:
    tokens = tokenizer(
        settings.prompt + text, truncation=True, max_length=settings.most_tokens, return_tensors="pt"
    )
    return unit(POOLINGS[settings.pooling](model(input_ids=tokens["input_ids"])[0].detach().numpy()))


def _export(model: Any, target: Path) -> None:
    import torch

    class States(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = model

        def forward(self, input_ids: torch.Tensor) -> torch.Tensor:
            return self.model(input_ids=input_ids)[0]

    axes = {"input_ids": {0: "texts", 1: "tokens"}}
    with warnings.catch_warnings(action="ignore"):
        example = (torch.full((2, 5), 7),)
        torch.onnx.export(
            States().eval(), example, target, input_names=[*axes], dynamic_axes=axes, dynamo=False
        )
