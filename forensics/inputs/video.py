"""Turns a recording into frames. The only module that decodes video."""

from typing import Any

import cv2
from numpy.typing import NDArray

from forensics.errors import InputError


def frame_at(path: str, sha256: str | None, time: float) -> NDArray[Any]:
    """The frame whose second is `time`, in OpenCV's order of colours."""
    capture = cv2.VideoCapture(path, cv2.CAP_FFMPEG)
    while capture.grab():
        if round(capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, 3) >= time:
            return capture.retrieve()[1]
    raise InputError(f"has no frame at {time} s. Run again once it is fully written.", path)
