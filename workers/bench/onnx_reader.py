"""The reader's layers and last exit as an ONNX Runtime session, with that library's fused operators."""

from collections.abc import Callable
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from nativelike.model.compute.simd import FAST_INT8
from nativelike.model.reading.stored import Stored

FUSED = "com.microsoft"
LARGEST_WEIGHT = 127 if FAST_INT8 else 63
"""Without VNNI, ONNX Runtime adds pairs of products in 16 bits, which eight-bit weights would overflow."""


class _Graph:
    def __init__(self, stored: Stored, *, int8: bool) -> None:
        self._stored, self._int8 = stored, int8
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def node(self, kind: str, *inputs: str | np.ndarray, outputs: int = 1, domain: str = FUSED, **options: Any) -> Any:
        """The name of its output, or of each."""
        names = [f"{len(self.nodes)}.{n}" for n in range(outputs)]
        given = [own if isinstance(own, str) else self._constant(own) for own in inputs]
        self.nodes.append(helper.make_node(kind, given, names, domain=domain, **options))
        return names if outputs > 1 else names[0]

    def linear(self, name: str, x: str, *, exact: bool = False) -> str:
        weight, bias = self._stored.floats(f"{name}.weight").T, self._stored.floats(f"{name}.bias")
        if exact or not self._int8:
            return self.node("Add", self.node("MatMul", x, weight, domain=""), bias, domain="")
        scale = np.abs(weight).max(0).clip(1e-12) / LARGEST_WEIGHT
        return self.node("DynamicQuantizeMatMul", x, np.rint(weight / scale).astype(np.int8), scale, "", bias)

    def norm(self, name: str, x: str, change: str) -> str:
        weight, bias = self._stored.floats(f"{name}.weight"), self._stored.floats(f"{name}.bias")
        return self.node("SkipLayerNormalization", change, x, weight, bias, epsilon=self._stored.shape.epsilon)

    def _constant(self, array: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return self.constants[-1].name


def onnx_reader(stored: Stored, *, int8: bool) -> Callable[[np.ndarray], np.ndarray]:
    """From embeddings, as (passage, piece, width), to outputs. On one thread."""
    graph, x, shape = _Graph(stored, int8=int8), "x", stored.shape
    for number in range(shape.layers):
        layer = f"encoder.layers.{number}."
        together = graph.linear(layer + "query_key_value", x)
        query_key_value = graph.node("Split", together, outputs=3, domain="", axis=2)
        attended = graph.node("MultiHeadAttention", *query_key_value, num_heads=shape.heads)
        x = graph.norm(layer + "attention_norm", x, graph.linear(layer + "mix", attended))
        change = graph.linear(layer + "down", graph.node("Gelu", graph.linear(layer + "up", x)))
        x = graph.norm(layer + "output_norm", x, change)
    y = graph.linear(f"exits.{len(shape.exits) - 1}", x, exact=True)
    ends = ([helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [None] * 3)] for name in ("x", y))
    inputs, outputs = ends
    model = helper.make_model(
        helper.make_graph(graph.nodes, "reader", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
        ir_version=8,
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    return lambda x: session.run(None, {"x": x})[0]
