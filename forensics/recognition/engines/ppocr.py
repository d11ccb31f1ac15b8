"""The default engine: a PP-OCR recogniser run by onnxruntime. The only module that imports the runtime."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime

from forensics.errors import ForensicsError
from forensics.model.pixels import Lattice
from forensics.model.screen import SURE
from forensics.recognition.engines.network import load_network
from forensics.screens.geometry.ink import Pixels
from forensics.screens.lines.crops import FULL_HEIGHT
from forensics.screens.lines.engine import Glyph

_LOW_ROWS = 32
_FIRST_RARE = "\u0180"
_COMMON_SIGNS = frozenset("‘’“”–—•…→←≈≤≥●€−└")
# Where no common character scores this much, the rare ones are scored too.
_CONVINCING_SCORE = 12.0
_KEPT_CHOICES = 10
# Attention grows with the square of the width, and the network was trained on short lines.
_WIDEST = 3200


class Recogniser:
    def __init__(self, model: Path, *, is_quick: bool, threads: int) -> None:
        """`is_quick` gives 8-bit arithmetic and low crops, which are tested on the bundled model only."""
        self.rows = _LOW_ROWS if is_quick else FULL_HEIGHT
        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = threads
        settings.log_severity_level = 3
        # Every crop has another width, so a plan for one shape is never used again.
        settings.enable_mem_pattern = False
        settings.add_session_config_entry("session.intra_op.allow_spinning", "0")
        onnxruntime.disable_telemetry_events()
        try:
            network = load_network(model, is_quick=is_quick)
            self._session = onnxruntime.InferenceSession(network.body, settings, ["CPUExecutionProvider"])
        except Exception as error:
            remedy = "Give a PP-OCR recogniser that carries its character list, or drop --model-dir."
            raise ForensicsError(f"cannot be used as a model ({error}). {remedy}", model) from error
        self._input = self._session.get_inputs()[0].name
        self._characters = network.characters
        self._weights, self._bias = network.head_weights, network.head_bias
        self._common = np.flatnonzero(
            [char < _FIRST_RARE or char in _COMMON_SIGNS for char in network.characters]
        )
        self._common_weights = np.ascontiguousarray(self._weights[:, self._common])
        self._seen: dict[bytes, list[Glyph]] = {}

    def read(self, crops: Sequence[Pixels]) -> list[list[Glyph]]:
        if len(self._seen) > 5000:
            self._seen.clear()
        readings = []
        for crop in crops:
            # Overlapping screenshots repeat lines pixel for pixel.
            key = hashlib.blake2b(crop.tobytes()).digest()
            if key not in self._seen:
                self._seen[key] = self._decode(crop)
            readings.append(self._seen[key])
        return readings

    def lattice(self, crop: Pixels) -> Lattice:
        chances = _softmax(self._features(crop) @ self._weights + self._bias)
        best = np.argpartition(chances, -_KEPT_CHOICES, axis=1)[:, -_KEPT_CHOICES:]
        return [
            {self._characters[index]: float(f"{row[index]:.3g}") for index in indices}
            for row, indices in zip(chances, best, strict=True)
        ]

    def _features(self, crop: Pixels) -> Pixels:
        if crop.shape[1] > _WIDEST:
            middle = _blankest_column(crop)
            return np.concatenate([self._features(crop[:, :middle]), self._features(crop[:, middle:])])
        plane = crop.astype(np.float32) / 127.5 - 1
        features: Pixels = self._session.run(None, {self._input: np.stack([plane] * 3)[None]})[0][0]
        return features

    def _decode(self, crop: Pixels) -> list[Glyph]:
        features = self._features(crop)
        scores = features @ self._common_weights + self._bias[self._common]
        best, chances = self._common[scores.argmax(axis=1)], _softmax(scores).max(axis=1)
        if len(odd := np.flatnonzero(scores.max(axis=1) < _CONVINCING_SCORE)):
            full = _softmax(features[odd] @ self._weights + self._bias)
            best[odd], chances[odd] = full.argmax(axis=1), full.max(axis=1)
        self._doubt_omissions(best, chances, scores)
        starts = np.flatnonzero(np.diff(best, prepend=-1)).tolist()
        frame = crop.shape[1] / len(best)
        return [
            Glyph(self._characters[best[start]], (start + end) / 2 * frame, float(chances[start:end].max()))
            for start, end in zip(starts, [*starts[1:], len(best)], strict=True)
            if best[start]
        ]

    def _doubt_omissions(self, best: Pixels, chances: Pixels, scores: Pixels) -> None:
        """Where a character was nearly read, the one before it carries the doubt."""
        for frame in np.flatnonzero((best == 0) & (chances < SURE)).tolist():
            rival = self._common[1 + scores[frame, 1:].argmax()]
            is_neighbour = rival in best[max(frame - 1, 0) : frame + 2]
            letters = [at for at in range(max(frame - 4, 0), frame) if self._characters[best[at]].strip()]
            if self._characters[rival] != " " and not is_neighbour and letters:
                carrier = [at for at in letters if best[at] == best[letters[-1]]]
                chances[carrier] = np.minimum(chances[carrier], chances[frame])


def _softmax(scores: Pixels) -> Pixels:
    raised = np.exp(scores - scores.max(axis=1, keepdims=True))
    chances: Pixels = raised / raised.sum(axis=1, keepdims=True)
    return chances


def _blankest_column(crop: Pixels) -> int:
    """A multiple of eight, near the middle, that lies in the widest space."""
    lightness = np.convolve(crop.mean(axis=0), np.ones(12), "same")
    choices = np.arange(crop.shape[1] // 24, crop.shape[1] // 12) * 8
    return int(choices[lightness[choices].argmax()])
