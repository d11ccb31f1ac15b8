"""Calibrates the trained network, and writes it as the ONNX file that forensics ships."""

from collections.abc import Sequence
from pathlib import Path

import onnx
import torch

from forensics.screens.lines.strips import ROWS
from training.alphabet import ALPHABET
from training.batches import Batch
from training.fitting import scores_of, text_loss
from training.network import Network, Reader

_TEMPERATURES = [step / 20 for step in range(16, 31)]


@torch.no_grad()
def export(network: Network, checks: Sequence[Batch], file: Path) -> None:
    """`checks` are of pages that it was not trained on."""
    scores = [(scores_of(network.eval(), batch)[0], batch) for batch in checks]
    temperature = min(_TEMPERATURES, key=lambda t: sum(float(text_loss(s / t, batch)) for s, batch in scores))
    torch.onnx.export(
        Reader(network, temperature).eval(),
        (torch.zeros(1, 3, ROWS, 64),),
        file,
        input_names=["planes"],
        output_names=["characters", "frames"],
        dynamic_axes={"planes": {3: "columns"}, "characters": {0: "steps"}, "frames": {0: "frames"}},
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load(file)
    # Without the blank, as PP-OCR lists its characters.
    onnx.helper.set_model_props(model, {"alphabet": ALPHABET[1:], "temperature": str(temperature)})
    onnx.save(model, file)
