"""A worker process: one JSON request a line in, one JSON reply a line out."""

import json
import os
import signal
import sys
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from forensics.errors import ForensicsError, InputError
from forensics.inputs.images import open_picture
from forensics.model.source import Box
from forensics.recognition.installed import model_file
from forensics.recognition.pool import Message
from forensics.recognition.second_reading import STRETCHES
from forensics.screens.analysis import read_screen
from forensics.screens.geometry.page import written_ink
from forensics.screens.lines.crops import cut
from forensics.screens.lines.engine import Engine

if TYPE_CHECKING:
    from forensics.recognition.engines.ppocr import Recogniser


@cache
def _recogniser(folder: str | None, is_quick: bool, threads: int) -> "Recogniser":
    from forensics.recognition.engines.ppocr import Recogniser

    return Recogniser(model_file(Path(folder) if folder else None), is_quick=is_quick, threads=threads)


def _engine(request: Message) -> Engine:
    if request["engine"] == "tesseract":
        from forensics.recognition.engines.tesseract import Tesseract

        return Tesseract()
    return _recogniser(request["model_dir"], not request["model_dir"], request["threads"])


def _read(request: Message) -> Message:
    region = request["region"] and Box(*request["region"])
    return {"screen": asdict(read_screen(request["path"], request["sha256"], _engine(request), region))}


def _read_again(request: Message) -> Message:
    recogniser = _recogniser(request["model_dir"], False, request["threads"])
    ink, _, _ = written_ink(np.asarray(open_picture(request["path"], request["sha256"])))
    return {
        "lattices": [
            [recogniser.lattice(cut(ink, Box(*box), request["em"], stretch).pixels) for stretch in STRETCHES]
            for box in request["boxes"]
        ]
    }


def serve() -> None:
    # The parent handles Ctrl-C, and stops its workers itself.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Whatever a library prints must not land among the replies.
    replies = os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(2, 1)
    cv2.setNumThreads(1)
    for line in sys.stdin:
        request = json.loads(line)
        try:
            reply = _read_again(request) if "boxes" in request else _read(request)
        except InputError as error:
            reply = {"problem": {"message": error.message}}
        except ForensicsError as error:
            reply = {"fatal": {"message": error.message, "path": error.path}}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    serve()
