"""Reads one recording from start to end: key frames, their pane, and the history of their lines."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby

from forensics import limits
from forensics.inputs.video import Frame, Video, frames_at
from forensics.model.recording import Recording, lines_of
from forensics.model.screen import Screen
from forensics.model.source import Box
from forensics.recordings.history import frames_of
from forensics.recordings.key_frames import KeyFrames
from forensics.recordings.pane import ReadFrame, corrections, settled_pane
from forensics.recordings.sightings import view_of
from forensics.recordings.tracking import SAMPLE_SECONDS
from forensics.screens.geometry.ink import Pixels

FrameReader = Callable[[Pixels, float, Box | None], Screen]
"""Reads the frame of a second, within a panel if one is given."""


def read_recording(
    path: str, sha256: str, read: FrameReader, progress: Callable[[float], None], threads: int = 1
) -> Recording:
    """`progress` is told the share that has been read."""
    video, chooser = Video(path), KeyFrames()
    done: list[ReadFrame] = []
    limit = None

    def reported() -> Iterator[Frame]:
        for frame in video.frames(SAMPLE_SECONDS, threads):
            progress(frame.time / max(video.seconds, 1))
            yield frame

    for key in chooser.among(reported()):
        if len(done) == limits.KEY_FRAMES:
            limit = f"changes too often, so it was read up to {key.frame.time:.0f} s only. Split it there."
            break
        screen = read(key.frame.pixels, key.frame.time, None)
        done.append(ReadFrame(screen, key.frame.until, key.tracked, key.scene, key.frame.is_damaged))
        scene = [each for each in done if each.scene == key.scene]
        chooser.learn(key.scene, settled_pane(scene), screen.text_size)
    scenes = groupby(done, key=lambda each: each.scene)
    wrong = [correction for _, scene in scenes for correction in corrections(list(scene))]
    times = [each.screen.time or 0.0 for each, _ in wrong]
    for (each, panel), time, pixels in zip(wrong, times, frames_at(path, None, times), strict=True):
        each.screen = read(pixels, time, panel)
    frames = frames_of(view_of(_doubted(each), each.until, each.tracked) for each in done)
    return Recording(
        path, sha256, video.seconds, tuple(lines_of(frames)), tuple(frames), limit or video.fault
    )


def _doubted(read: ReadFrame) -> Screen:
    return replace(read.screen, illegible="the video is damaged here") if read.is_damaged else read.screen
