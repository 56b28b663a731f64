# /// script
# dependencies = ["huggingface_hub", "numpy", "onnx", "safetensors"]
# ///
"""Exports a BERT sentence model to ONNX, for a hub mirror that has only its safetensors file.

`uv run benchmarks/alignment_tools/export_model.py NAME DIRECTORY` writes it for `--embeddings`.
The graph is built directly, which avoids a dependency on PyTorch.
"""

import json
import sys
from pathlib import Path

import numpy as np
import onnx
from huggingface_hub import snapshot_download
from onnx import helper, numpy_helper
from safetensors.numpy import load_file


class BertGraph:
    def __init__(self, config, parameters):
        self.config, self.parameters = config, parameters
        self.nodes, self.constants = [], []

    def add_node(self, operator, *inputs, **attributes):
        """Add a node and return its output's name. Each of `inputs` is a name or a constant."""
        names = []
        for value in inputs:
            if not isinstance(value, str):
                name = f"constant{len(self.constants)}"
                self.constants.append(numpy_helper.from_array(np.asarray(value), name))
            names.append(value if isinstance(value, str) else name)
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def add_linear(self, states, name):
        product = self.add_node("MatMul", states, self.parameters[f"{name}.weight"].T)
        return self.add_node("Add", product, self.parameters[f"{name}.bias"])

    def add_normalized_sum(self, left, right, name):
        scale, bias = (self.parameters[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        total, epsilon = self.add_node("Add", left, right), self.config["layer_norm_eps"]
        return self.add_node("LayerNormalization", total, scale, bias, epsilon=epsilon)

    def add_embeddings(self):
        words, positions, types = (
            self.parameters[f"embeddings.{kind}_embeddings.weight"]
            for kind in ("word", "position", "token_type")
        )
        length = self.add_node("Shape", "input_ids", start=1)
        offsets = self.add_node("Slice", positions + types[0], [0], length)
        tokens = self.add_node("Gather", words, "input_ids")
        return self.add_normalized_sum(tokens, offsets, "embeddings")

    def add_layer(self, states, mask_bias, name):
        add, head_count = self.add_node, self.config["num_attention_heads"]

        def split_heads(part, axes):
            projected = self.add_linear(states, f"{name}.attention.self.{part}")
            return add("Transpose", add("Reshape", projected, [0, 0, head_count, -1]), perm=axes)

        scores = add("MatMul", split_heads("query", [0, 2, 1, 3]), split_heads("key", [0, 2, 3, 1]))
        scale = np.float32((self.config["hidden_size"] / head_count) ** -0.5)
        attention = add("Softmax", add("Add", add("Mul", scores, scale), mask_bias))
        values = add("MatMul", attention, split_heads("value", [0, 2, 1, 3]))
        values = add("Reshape", add("Transpose", values, perm=[0, 2, 1, 3]), [0, 0, -1])
        attended = self.add_linear(values, f"{name}.attention.output.dense")
        states = self.add_normalized_sum(attended, states, f"{name}.attention.output")
        hidden = add("Gelu", self.add_linear(states, f"{name}.intermediate.dense"))
        output = self.add_linear(hidden, f"{name}.output.dense")
        return self.add_normalized_sum(output, states, f"{name}.output")

    def build_model(self):
        add, types = self.add_node, onnx.TensorProto
        mask = add("Cast", add("Unsqueeze", "attention_mask", [1, 2]), to=types.FLOAT)
        mask_bias = add("Mul", add("Sub", mask, np.float32(1)), np.float32(1e9))
        states = self.add_embeddings()
        for layer in range(self.config["num_hidden_layers"]):
            states = self.add_layer(states, mask_bias, f"encoder.layer.{layer}")
        inputs = [
            helper.make_tensor_value_info(name, types.INT64, ["batch", "token"])
            for name in ("input_ids", "attention_mask")
        ]
        output = helper.make_tensor_value_info(states, types.FLOAT, ["batch", "token", "hidden"])
        graph = helper.make_graph(self.nodes, "bert", inputs, [output], self.constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)


if __name__ == "__main__":
    directory = Path(sys.argv[2])
    files = ["config.json", "tokenizer.json", "model.safetensors"]
    snapshot_download(sys.argv[1], local_dir=directory, allow_patterns=files)
    config = json.loads((directory / "config.json").read_bytes())
    model = BertGraph(config, load_file(directory / "model.safetensors")).build_model()
    onnx.save(model, directory / "model.onnx")
