"""Rewrites a PP-OCR recogniser's graph for speed, in memory. Unknown layers stay as they are."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from forensics.recognition.engines.onnx_format import array_of, make_node, schema, tensor_of
from forensics.screens.geometry.ink import Pixels

_CONTRIB = "com.microsoft"
# Seven bits: without VNNI, x86 adds pairs of products in 16 bits, and eight would overflow.
_WEIGHT_STEPS = 63
_DEAD_WEIGHT = 1e-12
_GELU = ["Div", "Erf", "Add", "Mul", "Mul"]


@dataclass(frozen=True)
class Network:
    """The graph up to its last layer, and that layer, which scores each character."""

    body: bytes
    head_weights: Pixels
    head_bias: Pixels
    characters: list[str]


def load_network(path: Path, *, is_quick: bool) -> Network:
    """Raises ValueError if the file is not a CTC recogniser that carries its character list."""
    model = schema.ModelProto.FromString(path.read_bytes())
    listed = {entry.key: entry.value for entry in model.metadata_props}.get("character", "")
    graph = _Graph(model.graph)
    weights, bias = graph.cut_head()
    characters = ["", *listed.rstrip("\n").split("\n"), " "]
    if len(characters) != len(bias):
        raise ValueError("its character list is missing or has the wrong length")
    graph.fold_biases()
    graph.drop_dead_weights()
    if is_quick:
        graph.free_height()
        graph.quantise_mixers()
    graph.store()
    model.opset_import.add(domain=_CONTRIB, version=1)
    return Network(model.SerializeToString(), weights, bias, characters)


class _Graph:
    def __init__(self, graph: schema.GraphProto) -> None:
        self._graph = graph
        self._constants = {tensor.name: array_of(tensor) for tensor in graph.initializer}
        self._nodes: list[schema.NodeProto] = []
        aliases: dict[str, str] = {}
        for node in graph.node:
            node.input[:] = [aliases.get(name, name) for name in node.input]
            if node.op_type == "Identity":
                aliases[node.output[0]] = node.input[0]
            elif node.op_type == "Constant":
                self._constants[node.output[0]] = array_of(node.attribute[0].t)
            else:
                self._nodes.append(node)

    def _kinds(self, start: int, count: int) -> list[str]:
        return [node.op_type for node in self._nodes[start : start + count]]

    def cut_head(self) -> tuple[Pixels, Pixels]:
        """Scoring 18,710 characters at every position costs a sixth of the time, and is rarely needed."""
        if self._kinds(len(self._nodes) - 3, 3) != ["MatMul", "Add", "Softmax"]:
            raise ValueError("it does not end in a layer that scores characters")
        product, total, _ = self._nodes[-3:]
        del self._nodes[-3:]
        del self._graph.output[:]
        self._graph.output.add(name=product.input[0]).type.tensor_type.elem_type = schema.TensorProto.FLOAT
        return self._constants[product.input[1]], self._constants[total.input[1]]

    def fold_biases(self) -> None:
        """The export adds each bias in a pass of its own, which keeps the runtime from fusing layers."""
        kept: list[schema.NodeProto] = []
        for node in self._nodes:
            last = kept[-1] if kept else node
            follows = last.op_type == "Conv" and len(last.input) == 2 and node.input[0] == last.output[0]
            bias = self._constants.get(node.input[1]) if follows and node.op_type == "Add" else None
            if bias is not None and bias.shape == (1, len(self._constants[last.input[1]]), 1, 1):
                last.input.append(self._constant(f"{node.output[0]}/bias", bias.ravel()))
                last.output[0] = node.output[0]
            else:
                kept.append(node)
        self._nodes = kept

    def drop_dead_weights(self) -> None:
        """Training leaves some all but zero. Their products are subnormal, which x86 computes very slowly."""
        for name, values in self._constants.items():
            if values.dtype == np.float32 and values.ndim:
                self._constants[name] = np.where(np.abs(values) < _DEAD_WEIGHT, np.float32(0), values)

    def free_height(self) -> None:
        """Lets a crop be lower than the trained 48 rows. Text needs only 32, and time follows the rows."""
        for index, node in enumerate(self._nodes):
            if node.op_type == "AveragePool" and [3, 2] in [list(item.ints) for item in node.attribute]:
                flat = f"{node.output[0]}/flat"
                self._nodes[index : index + 1] = [
                    make_node("ReduceMean", node.input, [flat], axes=[2]),
                    make_node("AveragePool", [flat], node.output, kernel_shape=[1, 2], strides=[1, 2]),
                ]
                self._graph.input[0].type.tensor_type.shape.dim[2].dim_param = "rows"
                return

    def quantise_mixers(self) -> None:
        """Runs each 1x1 convolution, GELU, 1x1 convolution as 8-bit products. They are most of the work."""
        for start in reversed(range(len(self._nodes))):
            block = self._nodes[start : start + 7]
            if self._kinds(start, 7) == ["Conv", *_GELU, "Conv"] and all(map(self._is_pointwise, block[::6])):
                widen, narrow = block[::6]
                name = narrow.output[0]
                nodes = [
                    make_node("Transpose", widen.input[:1], [f"{name}/in"], perm=[0, 2, 3, 1]),
                    self._product(widen, f"{name}/in", f"{name}/wide"),
                    make_node("Gelu", [f"{name}/wide"], [f"{name}/bent"], domain=_CONTRIB),
                    self._product(narrow, f"{name}/bent", f"{name}/out"),
                ]
                end = start + len(block)
                # With the shortcut added before the turn back, the runtime folds that into the next layer.
                if self._kinds(end, 1) == ["Add"] and set(self._nodes[end].input) == {widen.input[0], name}:
                    nodes.append(make_node("Add", [f"{name}/in", f"{name}/out"], [f"{name}/sum"]))
                    name, end = self._nodes[end].output[0], end + 1
                back = make_node("Transpose", nodes[-1].output, [name], perm=[0, 3, 1, 2])
                self._nodes[start:end] = [*nodes, back]

    def _is_pointwise(self, node: schema.NodeProto) -> bool:
        settings = {item.name: list(item.ints) or item.i for item in node.attribute}
        plain = settings.get("group", 1) == 1 and settings.get("strides", [1, 1]) == [1, 1]
        return bool(plain and len(node.input) == 3 and self._constants[node.input[1]].shape[2:] == (1, 1))

    def _product(self, convolution: schema.NodeProto, source: str, target: str) -> schema.NodeProto:
        weights = self._constants[convolution.input[1]][:, :, 0, 0].T
        scales = np.maximum(np.abs(weights).max(axis=0), _DEAD_WEIGHT) / _WEIGHT_STEPS
        inputs = [
            source,
            self._constant(f"{target}/weights", np.rint(weights / scales).astype(np.int8)),
            self._constant(f"{target}/scales", scales.astype(np.float32)),
            "",
            convolution.input[2],
        ]
        return make_node("DynamicQuantizeMatMul", inputs, [target], domain=_CONTRIB)

    def _constant(self, name: str, value: Pixels) -> str:
        self._constants[name] = value
        return name

    def store(self) -> None:
        nodes = [schema.NodeProto.FromString(node.SerializeToString()) for node in self._nodes]
        used = {name for node in nodes for name in node.input}
        for stale in (self._graph.node, self._graph.initializer, self._graph.value_info):
            del stale[:]
        self._graph.node.extend(nodes)
        self._graph.initializer.extend(
            tensor_of(value, name) for name, value in self._constants.items() if name in used
        )
