"""Cuts the stretches that show a test out of a user's recording, which may show anything else too."""

from collections.abc import Sequence

from forensics.custody.capture.stills import Still, StillReader, settled_part
from forensics.inputs.files import InputFile
from forensics.inputs.video import frames_at
from forensics.model.recording import lines_of
from forensics.model.screen import Screen


def stills_of(recording: InputFile, stretch: Sequence[Screen], reader: StillReader) -> list[Still]:
    """One for each key frame, so that between them they show every line that came to rest."""
    frames = [
        frame for frame in stretch if not frame.illegible or (lines_of([frame]) and not _is_damaged(frame))
    ]
    times = [frame.time or 0.0 for frame in frames]
    stills = []
    for frame, time, pixels in zip(
        frames, times, frames_at(recording.path, recording.sha256, times), strict=True
    ):
        is_streaming = any("streaming" in line.flaws for line in frame.lines)
        box = frame.panel
        # A recording's frame ends blank only if no more follows.
        if box and (is_streaming or not (frame.ends_blank or frame.ends_in_icons)):
            box = settled_part(frame, box, lambda line: "streaming" in line.flaws)
        if box:
            stills.append(reader.cut(pixels, box, time, recording.sha256))
    return [still for still in stills if still.screen.conversation_lines]


def _is_damaged(frame: Screen) -> bool:
    return "damaged" in (frame.illegible or "")
