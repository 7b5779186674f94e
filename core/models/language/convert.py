"""Turning a published Llama-style model into 8-bit ONNX files, one for each layer. No code of its own is run."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  It teaches numpy the weights' bfloat16.
import numpy as np
import onnx
from safetensors import SafetensorError, safe_open
from scipy.linalg import hadamard

from ...files import progress
from ...files.errors import InputError

BLOCK = 64
# Inputs and weights are both turned by this rotation. Their product stays the same, but the few huge
# values of a language model are spread over their block, and so survive the rounding.
ROTATION = (hadamard(BLOCK) / BLOCK**0.5).astype(np.float32)
LARGEST_WEIGHT = 63  # Processors without VNNI overflow on full 8-bit weights.
HEADER = '<ir_version: 10, opset_import: ["": 23, "com.microsoft": 1, "own": 1]>'
# Each token is scaled by itself and then multiplied in whole numbers, so that none depends on its batch.
FUNCTIONS = """
<domain: "own", opset_import: ["": 23]>
Round(x, rotation) => (rounded, step) {
    by_block = Constant<value_ints = [-1, 64]>()
    last = Constant<value_ints = [-1]>()
    one = Constant<value_float = 1.0>()
    top = Constant<value_float = 127.0>()
    zero = Constant<value = uint8 {128}>()
    blocks = Reshape(x, by_block)
    turned_blocks = MatMul(blocks, rotation)
    shape = Shape(x)
    turned = Reshape(turned_blocks, shape)
    sizes = Abs(turned)
    largest = ReduceMax(sizes, last)
    step = Div(largest, top)
    steps = Div(turned, step)
    rounded = QuantizeLinear(steps, one, zero)
}
<domain: "own", opset_import: ["": 23, "com.microsoft": 1]>
Linear(rounded, step, weights, scales) => (y) {
    one = Constant<value_float = 1.0>()
    zero = Constant<value = uint8 {128}>()
    steps = com.microsoft.MatMulIntegerToFloat(rounded, weights, one, scales, zero)
    y = Mul(steps, step)
}"""
# The shared prompt's keys and values are kept apart from each text's own, so that they are never copied.
LAYER = """
layer (float[B,T,D] x, float[B,T,R] cos, float[B,T,R] sin, float[B,1,Q,A] mask, int64[2] lengths,
       float[1,H,P,W] prompt_k, float[1,H,P,W] prompt_v, float[B,H,S,W] past_k, float[B,H,S,W] past_v)
   => (float[B,T,D] y, float[B,H,N,W] k, float[B,H,N,W] v)
<int64[4] by_head = {{0, 0, {heads}, -1}}, int64[4] by_query = {{0, 0, -1, {width}}},
 int64[4] by_token = {{0, 0, -1, {group}}}, int64[3] flat = {{0, 0, -1}}, float scale = {{{scale}}}>
{{
    normed = RMSNormalization<epsilon = {epsilon}>(x, ones)
    normed_8, normed_step = own.Round(normed, rotation)
    q0 = own.Linear(normed_8, normed_step, q_proj, q_proj_scales)
    q1 = RotaryEmbedding<num_heads = {query_heads}>(q0, cos, sin)
    q2 = Reshape(q1, by_head)
    q3 = Transpose<perm = [0, 2, 1, 3]>(q2)
    q4 = Reshape(q3, by_query)
    q = Mul(q4, scale)
    k0 = own.Linear(normed_8, normed_step, k_proj, k_proj_scales)
    k1 = RotaryEmbedding<num_heads = {heads}>(k0, cos, sin)
    k2 = Reshape(k1, by_head)
    k3 = Transpose<perm = [0, 2, 1, 3]>(k2)
    k = Concat<axis = 2>(past_k, k3)
    v0 = own.Linear(normed_8, normed_step, v_proj, v_proj_scales)
    v1 = Reshape(v0, by_head)
    v2 = Transpose<perm = [0, 2, 1, 3]>(v1)
    v = Concat<axis = 2>(past_v, v2)

    to_prompt = com.microsoft.FusedMatMul<transB = 1>(q, prompt_k)
    to_text = com.microsoft.FusedMatMul<transB = 1>(q, k)
    to_visible = Add(to_text, mask)
    to_both = Concat<axis = 3>(to_prompt, to_visible)
    attention = Softmax(to_both)
    on_prompt, on_text = Split<axis = 3>(attention, lengths)
    from_prompt = MatMul(on_prompt, prompt_v)
    from_text = MatMul(on_text, v)
    read0 = Add(from_prompt, from_text)
    read1 = Reshape(read0, by_token)
    read2 = Transpose<perm = [0, 2, 1, 3]>(read1)
    read = Reshape(read2, flat)
    read_8, read_step = own.Round(read, rotation)
    attended = own.Linear(read_8, read_step, o_proj, o_proj_scales)
    middle = Add(x, attended)

    inputs = RMSNormalization<epsilon = {epsilon}>(middle, ones)
    inputs_8, inputs_step = own.Round(inputs, rotation)
    gate = own.Linear(inputs_8, inputs_step, gate_proj, gate_proj_scales)
    silu = com.microsoft.QuickGelu<alpha = 1.0>(gate)
    up = own.Linear(inputs_8, inputs_step, up_proj, up_proj_scales)
    gated = Mul(silu, up)
    gated_8, gated_step = own.Round(gated, rotation)
    down = own.Linear(gated_8, gated_step, down_proj, down_proj_scales)
    y = Add(middle, down)
}}"""
OUTPUT = """
output (float[T,D] x) => (float[T,V] log_probabilities)
{{
    normed = RMSNormalization<epsilon = {epsilon}>(x, ones)
    normed_8, normed_step = own.Round(normed, rotation)
    logits = own.Linear(normed_8, normed_step, lm_head, lm_head_scales)
    log_probabilities = LogSoftmax(logits)
}}"""

# A layer's matrices, each with the normalisation whose gains are folded into it.
PROJECTIONS = {
    "self_attn.q_proj": "input_layernorm",
    "self_attn.k_proj": "input_layernorm",
    "self_attn.v_proj": "input_layernorm",
    "self_attn.o_proj": "",
    "mlp.gate_proj": "post_attention_layernorm",
    "mlp.up_proj": "post_attention_layernorm",
    "mlp.down_proj": "",
}


def convert(source: Mapping[str, Path], folder: Path, name: str) -> None:
    """Fill `folder` from the configuration, tokenizer and safetensors files, given by name."""
    try:
        settings = _settings(json.loads(source["config.json"].read_bytes()))
        opened = [safe_open(path, "np") for file, path in source.items() if file.endswith(".safetensors")]
        files = {tensor: file for file in opened for tensor in file.keys()}  # noqa: SIM118

        def read(tensor: str) -> np.ndarray:
            return files[tensor].get_tensor(tensor).astype(np.float32)

        for layer in range(settings["layers"]):
            progress.step("Preparing the language model", layer / settings["layers"])
            weights = {}
            for part, norm in PROJECTIONS.items():
                gains = read(f"model.layers.{layer}.{norm}.weight") if norm else np.float32(1)
                weights[part.partition(".")[2]] = read(f"model.layers.{layer}.{part}.weight") * gains
            _save(LAYER, settings, weights, folder / f"{layer}.onnx")
        embeddings = read("model.embed_tokens.weight")
        np.save(folder / "embeddings.npy", embeddings.astype(np.float16))
        head = read("lm_head.weight") if "lm_head.weight" in files else embeddings
        head *= read("model.norm.weight")
        _save(OUTPUT, settings, {"lm_head": head}, folder / "output.onnx")
        shutil.copyfile(source["tokenizer.json"], folder / "tokenizer.json")
    except (KeyError, ValueError, SafetensorError) as error:
        wanted = "a model of the Llama architecture, with config.json, tokenizer.json and safetensors weights"
        raise InputError(f"the language model must be {wanted} ({error})", name) from error
    (folder / "settings.json").write_text(json.dumps(settings))


def _settings(config: dict[str, Any]) -> dict[str, Any]:
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {"rope_type": "default"}
    if config["model_type"] != "llama":
        raise ValueError(f"this is {config['model_type']}")
    if config.get("attention_bias") or config.get("mlp_bias") or rope.get("rope_type") != "default":
        raise ValueError("biases and scaled positions are not supported")
    query_heads = config["num_attention_heads"]
    heads = config.get("num_key_value_heads", query_heads)
    width = config.get("head_dim") or config["hidden_size"] // query_heads
    return {
        "layers": config["num_hidden_layers"],
        "size": config["hidden_size"],
        "query_heads": query_heads,
        "heads": heads,
        "width": width,
        "group": width * query_heads // heads,
        "scale": width**-0.5,
        "epsilon": f"{config['rms_norm_eps']:.12f}",
        "theta": rope.get("rope_theta") or config.get("rope_theta", 10_000),
    }


def _save(graph: str, settings: dict[str, Any], weights: dict[str, np.ndarray], path: Path) -> None:
    tensors = {"rotation": ROTATION, "ones": np.ones(settings["size"], np.float32)}
    for name, weight in weights.items():
        turned = (weight.reshape(-1, BLOCK) @ ROTATION).reshape(weight.shape)
        scales = np.maximum(np.maximum(turned.max(axis=1), -turned.min(axis=1)), 1e-12) / LARGEST_WEIGHT
        turned /= scales[:, None]
        tensors |= {name: np.rint(turned, out=turned).astype(np.int8).T, f"{name}_scales": scales}
    model = onnx.parser.parse_model(HEADER + graph.format(**settings) + FUNCTIONS)
    model.graph.initializer.extend(onnx.numpy_helper.from_array(v, name) for name, v in tensors.items())
    onnx.save(model, path)
