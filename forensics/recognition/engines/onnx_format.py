"""Reads and writes the parts of an ONNX file, with the onnx package's schema and none of the rest of it.

`onnx.helper` imports ml_dtypes, whose number types are not used here and take each worker over a second.
"""

import importlib.util
from collections.abc import Sequence
from types import ModuleType
from typing import TYPE_CHECKING

import numpy as np

from forensics.recognition.installed import home_of
from forensics.screens.geometry.ink import Pixels

__all__ = ["array_of", "make_node", "schema", "tensor_of"]


def _load_schema() -> ModuleType:
    spec = importlib.util.spec_from_file_location("onnx_schema", home_of("onnx") / "onnx_ml_pb2.py")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


if TYPE_CHECKING:
    from onnx import onnx_ml_pb2 as schema
else:
    schema = _load_schema()

_TYPES: dict[int, str] = {1: "<f4", 2: "u1", 3: "i1", 6: "<i4", 7: "<i8", 9: "?"}


def array_of(tensor: schema.TensorProto) -> Pixels:
    """Raises KeyError for a number type that no PP-OCR recogniser uses."""
    kind = _TYPES[tensor.data_type]
    if tensor.raw_data:
        return np.frombuffer(tensor.raw_data, kind).reshape(tuple(tensor.dims))
    return np.array(tensor.float_data or tensor.int64_data or tensor.int32_data, kind).reshape(
        tuple(tensor.dims)
    )


def tensor_of(array: Pixels, name: str) -> schema.TensorProto:
    kind = next(number for number, code in _TYPES.items() if np.dtype(code) == array.dtype)
    return schema.TensorProto(name=name, dims=array.shape, data_type=kind, raw_data=array.tobytes())


def make_node(
    kind: str, inputs: Sequence[str], outputs: Sequence[str], domain: str = "", **lists: Sequence[int]
) -> schema.NodeProto:
    node = schema.NodeProto(op_type=kind, input=inputs, output=outputs, domain=domain)
    for name, numbers in lists.items():
        node.attribute.add(name=name, ints=numbers, type=schema.AttributeProto.INTS)
    return node
