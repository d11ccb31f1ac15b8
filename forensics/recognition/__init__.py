"""Runs the OCR engines: worker processes, the cache, and the second reading of a crop."""

import os

# Without this, importing onnxruntime looks up a Microsoft host and leaves a device id in the home folder.
# Its call that turns telemetry off comes too late. Every way to the runtime leads through this package.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
