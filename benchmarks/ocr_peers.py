"""Reads images with a peer's default settings, in two processes of one thread each. Prints JSON.

python -m benchmarks.ocr_peers pytesseract|rapidocr IMAGE...
"""

import json
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from typing import Any

PROCESSES = 2


def _pytesseract(path: str) -> str:
    import pytesseract
    from PIL import Image

    return pytesseract.image_to_string(Image.open(path))


@cache
def _rapidocr_engine() -> Any:
    import cv2
    from rapidocr import RapidOCR

    cv2.setNumThreads(1)
    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    return RapidOCR(params={"Global.log_level": "error", **threads})


def _rapidocr(path: str) -> str:
    return "\n".join(_rapidocr_engine()(path).txts or ())


PEERS = {"pytesseract": _pytesseract, "rapidocr": _rapidocr}

if __name__ == "__main__":
    os.environ.update(OMP_THREAD_LIMIT="1", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    peer, *paths = sys.argv[1:]
    with ProcessPoolExecutor(PROCESSES) as pool:
        print(json.dumps(dict(zip(paths, pool.map(PEERS[peer], paths), strict=True))))
