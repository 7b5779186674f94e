"""Turning a published encoder into a quantised ONNX file in the cache. No code from its repository is run."""

import json
import logging
import shutil
import warnings
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from ..files import progress
from ..files.download import hub_file, hub_folder
from ..files.errors import InputError
from ..files.folders import ASSETS
from .encoder import Encoder

MINILM = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
MINILM_FILES = {
    "onnx/model.onnx": "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
AGREEMENT = 0.97  # The mean cosine to the original's vectors below which quantising is not worth it.


def install_minilm(folder: Path) -> None:
    model, tokenizer = (hub_file(MINILM[0], name, MINILM[1], sha256) for name, sha256 in MINILM_FILES.items())
    shutil.copyfile(tokenizer, folder / "tokenizer.json")
    _quantise(model, folder, "mean")


def install_named(name: str, folder: Path) -> None:
    """Export an encoder from a folder or the hub. Only safetensors and transformers' own classes are loaded."""
    source = Path(name) if Path(name).is_dir() else hub_folder(name)
    progress.step(f"Converting {name}")
    pooling = _pooling(source, name)
    import torch
    import transformers

    transformers.logging.disable_progress_bar()
    options = {"trust_remote_code": False, "local_files_only": True}
    try:
        model = transformers.AutoModel.from_pretrained(
            source, use_safetensors=True, dtype=torch.float32, **options
        )
        transformers.AutoTokenizer.from_pretrained(source, **options).backend_tokenizer.save(
            str(folder / "tokenizer.json")
        )
        _export(model, folder / "exported.onnx")
    except Exception as error:  # transformers raises whatever the model's configuration leads it into.
        cause = "kindof loads only standard encoders with safetensors weights, and runs no code that comes with one"
        raise InputError(f"{cause} ({str(error).splitlines()[0]})", name) from error
    _quantise(folder / "exported.onnx", folder, pooling)
    (folder / "exported.onnx").unlink()


def _pooling(source: Path, name: str) -> str:
    if any(source.glob("*_Dense")):
        raise InputError("encoders with a dense layer after pooling are not supported", name)
    file = source / "1_Pooling" / "config.json"
    settings = json.loads(file.read_bytes()) if file.is_file() else {}
    return (
        "cls" if settings.get("pooling_mode_cls_token") or settings.get("pooling_mode") == "cls" else "mean"
    )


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


def _quantise(original: Path, folder: Path, pooling: str) -> None:
    """To 8 bits with fixed scales. Scales taken from each batch would make a vector depend on its batch."""
    import onnx
    import onnxruntime
    from onnxruntime import quantization

    progress.step("Preparing the encoder")
    target, texts = folder / "model.onnx", (ASSETS / "calibration.txt").read_text("utf-8").splitlines()
    reference = Encoder(original, folder / "tokenizer.json", pooling)
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(target)
    options.log_severity_level = 3
    model = onnx.load(original)
    if model.opset_import[0].version < 17:
        model = onnx.version_converter.convert_version(model, 17)
    onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    model = onnx.load(target)
    weights = {tensor.name for tensor in model.graph.initializer}
    feeds = (reference.feed([reference.tokenizer.encode(text).ids]) for text in texts)
    logging.disable(logging.WARNING)  # It advises the optimisation that has just been done.
    try:
        quantization.quantize_static(
            model,
            target,
            SimpleNamespace(get_next=lambda: next(feeds, None)),
            op_types_to_quantize=["MatMul"],
            nodes_to_quantize=[
                node.name for node in model.graph.node if weights.intersection(node.input[1:2])
            ],
            per_channel=True,
            reduce_range=True,  # Processors without VNNI overflow on full 8-bit weights.
            activation_type=quantization.QuantType.QUInt8,
            extra_options={"OpTypesToExcludeOutputQuantization": ["MatMul"], "DefaultTensorType": 1},
        )
    finally:
        logging.disable(logging.NOTSET)
    expected = reference(texts)
    if (Encoder(target, folder / "tokenizer.json", pooling)(texts) * expected).sum(axis=1).mean() < AGREEMENT:
        shutil.copyfile(original, target)
    (folder / "encoder.json").write_text(json.dumps({"dimension": expected.shape[1], "pooling": pooling}))
