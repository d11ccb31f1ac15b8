"""Turns a recording into frames. The only module that decodes video."""

import hashlib
import os
import re
import tempfile
import threading
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import IO, Any

import cv2
from numpy.typing import NDArray

from forensics import limits
from forensics.errors import InputError
from forensics.inputs.files import describe_os_error

_GIF_DELAY = re.compile(rb"\x21\xf9\x04.(..)", re.DOTALL)
_GIF_TRAILER = b";"
# How FFmpeg's libraries begin a complaint. They decode on, and paint over what is missing.
_COMPLAINT = re.compile(rb"^\[(?:h264|hevc|vp\d|mpeg4|mjpeg|gif) @ ", re.MULTILINE)
# All threads share one standard error.
_STANDARD_ERROR = threading.RLock()
_FAILURES_IN_A_ROW = 100
_WORTH_A_SEEK_SECONDS = 5.0
_ROUNDING_SECONDS = 0.0015
_FIRST_LEAD_SECONDS = 4.0
# A header's length is a frame count over a mean rate, so it is a little off even in a sound file.
_HEADER_SLACK_SECONDS = 1.0


@dataclass(frozen=True, slots=True)
class Frame:
    # On screen from `time` until `until`, in seconds.
    time: float
    until: float
    # Blue, green, red.
    pixels: NDArray[Any]
    # Decoded from damaged data, so the picture may be partly an older one.
    is_damaged: bool = False


class Video:
    """A recording, with the time of each frame as its container lists them."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._damage: list[float] = []
        with _complaints(), _opened(path, cv2.CAP_PROP_FORMAT, -1) as packets:
            width, height = packets.get(cv2.CAP_PROP_FRAME_WIDTH), packets.get(cv2.CAP_PROP_FRAME_HEIGHT)
            count, rate = packets.get(cv2.CAP_PROP_FRAME_COUNT), packets.get(cv2.CAP_PROP_FPS)
            if width * height > limits.FRAME_PIXELS:
                raise InputError(f"has frames of over {limits.FRAME_PIXELS:,} pixels. Record less.", path)
            is_gif = _edge_of(path, 3) == b"GIF"
            self._times, self._fresh_starts, last_delay = _list_packets(packets, is_gif)
        if not self._times:
            raise _unreadable(path)
        steps = [later - earlier for earlier, later in pairwise(self._times)]
        self.seconds = round(self._times[-1] + (last_delay or min(steps, default=0.0)), 3)
        if self.seconds > limits.RECORDING_SECONDS:
            raise InputError(f"is longer than {limits.RECORDING_SECONDS / 3600:.0f} hours. Split it.", path)
        lacks_frames = len(self._times) < count and count > rate * (self.seconds + _HEADER_SLACK_SECONDS) > 0
        self._is_cut_off = _edge_of(path, -1) != _GIF_TRAILER if is_gif else lacks_frames

    def frames(self, step: float, threads: int = 1) -> Iterator[Frame]:
        """The frame on screen at each multiple of `step` seconds, once each, and the last one.

        It decodes in sequence. A frame can be fetched only before the next is decoded, so the list of times
        says which frames will stay. A trimmed file's list is shifted, and then every frame is fetched.
        """
        held: Frame | None = None
        latest, expected, is_listed = -1.0, self._times[0], True
        with _complaints() as complaints, _opened(self.path, cv2.CAP_PROP_N_THREADS, threads) as capture:
            for time in (time for time in self._decode(capture, complaints) if time > latest):
                if held and time // step > held.time // step:
                    yield replace(held, until=time)
                is_listed = is_listed and abs(time - expected) <= _ROUNDING_SECONDS
                following = bisect_right(self._times, time + _ROUNDING_SECONDS)
                expected = self._times[following] if following < len(self._times) else time + step
                stays = not is_listed or expected // step > time // step
                is_fetched, pixels = capture.retrieve() if stays else (False, None)
                held = (
                    Frame(time, time, pixels, self._is_damaged_at(time))
                    if is_fetched and pixels is not None
                    else None
                )
                latest = time
        if latest < 0:
            raise _unreadable(self.path)
        self._is_cut_off |= latest < self._times[-1] - _HEADER_SLACK_SECONDS and bool(self._damage)
        self.seconds = round(self.seconds - self._times[-1] + latest, 3)
        held = held or Frame(latest, latest, frame_at(self.path, None, latest), self._is_damaged_at(latest))
        yield replace(held, until=self.seconds)

    @property
    def fault(self) -> str | None:
        """What is wrong with the file, once its frames have been read."""
        if self._damage and not (self._is_cut_off and self._damage[0] > self.seconds - _HEADER_SLACK_SECONDS):
            return f"is damaged at {self._damage[0]:.1f} s. What could be read was kept. Copy it again."
        if self._is_cut_off:
            return f"is cut off after {self.seconds:.1f} s. What came before was read. Copy it again."
        return None

    def _decode(self, capture: cv2.VideoCapture, complaints: IO[bytes]) -> Iterator[float]:
        time, failures, heard = 0.0, 0, 0
        while failures < _FAILURES_IN_A_ROW:
            is_decoded = capture.grab()
            if (size := os.fstat(complaints.fileno()).st_size) > heard:
                complaints.seek(heard)
                heard = size
                if _COMPLAINT.search(complaints.read()):
                    self._damage.append(time)
            failures = 0 if is_decoded else failures + 1
            if is_decoded:
                time = _time_of(capture)
                yield time

    def _is_damaged_at(self, time: float) -> bool:
        """Damage lasts until a frame that is coded without the ones before it."""
        starts = self._fresh_starts
        return bool(self._damage) and bisect_right(starts, self._damage[-1]) == bisect_right(starts, time)


def frame_at(path: str, sha256: str | None, time: float) -> NDArray[Any]:
    """The pixels of the frame whose second is `time`. With `sha256`, the file must still match."""
    return next(frames_at(path, sha256, [time]))


def frames_at(path: str, sha256: str | None, times: Iterable[float]) -> Iterator[NDArray[Any]]:
    """As `frame_at`, and quicker for times that rise."""
    try:
        status = Path(path).stat()
        has_changed = sha256 and _digest(path, status.st_size, status.st_mtime_ns) != sha256
    except OSError as error:
        raise InputError(describe_os_error(error), path) from error
    if has_changed:
        raise InputError("changed while it was being read. Run again once it is fully written.", path)
    # A GIF's frame is drawn over all before it, so it cannot be sought.
    is_gif = _edge_of(path, 3) == b"GIF"
    with ExitStack() as opened:
        capture = None
        for time in times:
            # At a variable rate a seek lands seconds late, though it tells truly where.
            lead = time if is_gif else 0.0
            with _complaints():
                if capture and not (is_gif or time - _time_of(capture) < _WORTH_A_SEEK_SECONDS):
                    capture = None
                while capture is None or not _advance_to(capture, time):
                    if lead > 3 * time + _FIRST_LEAD_SECONDS:
                        raise InputError(f"has no frame at {time} s. Copy it again.", path)
                    opened.close()
                    capture = opened.enter_context(_opened(path))
                    if lead < time:
                        capture.set(cv2.CAP_PROP_POS_MSEC, 1000 * (time - lead))
                    lead = 3 * lead + _FIRST_LEAD_SECONDS
            yield capture.retrieve()[1]


def _advance_to(capture: cv2.VideoCapture, time: float) -> bool:
    failures = 0
    while failures < _FAILURES_IN_A_ROW:
        failures = 0 if capture.grab() else failures + 1
        if not failures and _time_of(capture) >= time:
            return _time_of(capture) == time
    return False


def _list_packets(packets: cv2.VideoCapture, is_gif: bool) -> tuple[list[float], list[float], float]:
    """The frames' times, those of the frames that are coded alone, and how long a GIF holds its last."""
    times, fresh_starts, delay = set(), [], 0.0
    while packets.grab():
        times.add(time := _time_of(packets))
        if packets.get(cv2.CAP_PROP_LRF_HAS_KEY_FRAME):
            fresh_starts.append(time)
        if is_gif and (control := _GIF_DELAY.search(packets.retrieve()[1].tobytes())):
            delay = int.from_bytes(control[1], "little") / 100
    return sorted(times), sorted(fresh_starts), delay


def _time_of(capture: cv2.VideoCapture) -> float:
    return round(capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, 3)


@contextmanager
def _opened(path: str, *settings: int) -> Iterator[cv2.VideoCapture]:
    # FFmpeg would take a relative name with a colon for an address.
    capture = cv2.VideoCapture(str(Path(path).absolute()), cv2.CAP_FFMPEG, settings)
    try:
        if not capture.isOpened():
            raise _unreadable(path)
        yield capture
    finally:
        capture.release()


@contextmanager
def _complaints() -> Iterator[IO[bytes]]:
    """What the decoder writes to standard error, which is the only place where it reports damage."""
    with _STANDARD_ERROR, tempfile.TemporaryFile("a+b", buffering=0) as heard:
        standard_error = os.dup(2)
        os.dup2(heard.fileno(), 2)
        try:
            yield heard
        finally:
            os.dup2(standard_error, 2)
            os.close(standard_error)


def _unreadable(path: str) -> InputError:
    return InputError(
        "has no picture that can be read: it is sound only, was cut off before the recorder finished it, "
        "or has an unknown codec. Copy it again, or export it as H.264.",
        path,
    )


def _edge_of(path: str, count: int) -> bytes:
    """The first `count` bytes, or the last if it is negative."""
    with Path(path).open("rb") as stream:
        stream.seek(min(count, 0), os.SEEK_END if count < 0 else os.SEEK_SET)
        return stream.read(abs(count))


@lru_cache(maxsize=64)
def _digest(path: str, size: int, modified: int) -> str:
    with Path(path).open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
