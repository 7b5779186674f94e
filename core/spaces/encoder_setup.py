"""Turning the default encoder into a quantised ONNX file in the cache."""

import json
import logging
import shutil
from pathlib import Path
from types import SimpleNamespace

from ..files import progress
from ..files.download import hub_file
from ..files.folders import ASSETS
from .encoder import Encoder, Settings

MINILM = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
MINILM_FILES = {
    "onnx/model.onnx": "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
AGREEMENT = 0.97  # The mean cosine to the original's vectors below which quantising is not worth it.


def install_minilm(folder: Path) -> None:
    model, tokenizer = (hub_file(MINILM[0], name, MINILM[1], sha256) for name, sha256 in MINILM_FILES.items())
    shutil.copyfile(tokenizer, folder / "tokenizer.json")
    _quantise(model, folder)


def _quantise(original: Path, folder: Path) -> None:
    """To 8 bits with fixed scales. Scales taken from each batch would make a vector depend on its batch."""
    import onnx
    import onnxruntime
    from onnxruntime import quantization

    progress.step("Preparing the encoder")
    target = folder / "model.onnx"
    texts = (ASSETS / "calibration.txt").read_text("utf-8").splitlines()
    reference = Encoder(original, folder / "tokenizer.json", Settings())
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
    quantised = Encoder(target, folder / "tokenizer.json", Settings())(texts)
    if (quantised * expected).sum(axis=1).mean() < AGREEMENT:
        shutil.copyfile(original, target)
    (folder / "encoder.json").write_text(json.dumps(Settings(expected.shape[1])._asdict()))
