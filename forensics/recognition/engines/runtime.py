"""Opens an ONNX model. The only module that imports onnxruntime."""

from pathlib import Path
from typing import TypeAlias

import onnxruntime

Session: TypeAlias = onnxruntime.InferenceSession


def open_session(model: Path) -> Session:
    settings = onnxruntime.SessionOptions()
    # Lines are short, so cores are better spent on other pictures.
    settings.intra_op_num_threads = 1
    settings.log_severity_level = 3
    # Every line has another width, so a plan for one shape is never used again.
    settings.enable_mem_pattern = False
    onnxruntime.disable_telemetry_events()
    return Session(str(model), settings, ["CPUExecutionProvider"])
