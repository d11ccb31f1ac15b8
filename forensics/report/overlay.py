"""Draws what was read onto a copy of the screenshot, and saves a recording's key frames."""

import io
from collections.abc import Iterator

from PIL import Image, ImageDraw, ImageFont, PngImagePlugin

from forensics.inputs.images import open_picture
from forensics.model.recording import Recording
from forensics.model.screen import Screen
from forensics.model.source import Box
from forensics.version import VERSION

_COLOURS = {
    "prompt": "#1f8fff",
    "prose": "#12a850",
    "row": "#e08a00",
    "tool_output": "#b05cff",
    "timer": "#00a9b5",
    "unknown": "#c9b400",
    "chrome": "#8a8a8a",
    "flaw": "#f03030",
    "panel": "#ff2fa0",
}


def overlay_png(screen: Screen) -> bytes:
    return _signed_png(_marked(open_picture(screen.path, screen.sha256), screen))


def frame_pngs(recording: Recording, overlay: bool) -> Iterator[bytes]:
    """Each key frame, and with `overlay` its marked copy after it."""
    from forensics.inputs.video import frames_at

    times = [frame.time or 0.0 for frame in recording.frames]
    for frame, pixels in zip(
        recording.frames, frames_at(recording.path, recording.sha256, times), strict=True
    ):
        picture = Image.fromarray(pixels[..., ::-1])
        yield _signed_png(picture)
        if overlay:
            yield _signed_png(_marked(picture, frame))


def _marked(picture: Image.Image, screen: Screen) -> Image.Image:
    draw = ImageDraw.Draw(picture)
    em = screen.text_size or 14
    pen, font = max(1, round(em / 14)), ImageFont.load_default(max(9, round(0.55 * em)))
    marks: list[tuple[Box, str, str]] = [
        (line.box, name, ", ".join([name, *line.flaws]))
        for line in screen.lines
        for name in [line.role or ("chrome" if line.region == "chrome" else "unknown")]
    ]
    marks += [(box, "flaw", "unread") for box in screen.unread] + [(box, "flaw", "") for box in screen.covers]
    if screen.panel:
        draw.rectangle(screen.panel.grown(-1, -1), outline=_COLOURS["panel"], width=2 * pen)
    for box, kind, label in marks:
        colour = _COLOURS["flaw" if "," in label else kind]
        draw.rectangle(box.grown(pen, pen), outline=colour, width=pen)
        left = min(box.right + 4 * pen, picture.width - draw.textlength(label, font))
        if label:
            draw.rectangle(draw.textbbox((left, box.top), label, font), fill=colour)
            draw.text((left, box.top), label, fill="white", font=font)
    return picture


def _signed_png(picture: Image.Image) -> bytes:
    stream, signature = io.BytesIO(), PngImagePlugin.PngInfo()
    signature.add_text("Software", f"forensics {VERSION}")
    # A colour profile would come first, and push the signature out of the file's head.
    picture.save(stream, "PNG", pnginfo=signature, icc_profile=None)
    return stream.getvalue()
