"""Turns an image file into upright, opaque, 8-bit pixels. The only module that parses image formats."""

import hashlib
import io
import re
import warnings
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, ImageStat, PngImagePlugin

from forensics import limits
from forensics.errors import InputError
from forensics.inputs.files import describe_os_error
from forensics.provenance import head_of

_FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "BMP", "GIF")
_MOMENT = "Moment"


def open_picture(path: str, sha256: str | None = None, time: float | None = None) -> Image.Image:
    """The image as RGB, in the coordinates that every box uses. With `sha256`, it must still match.

    With `time`, the file is a recording, and the picture is its frame of that second.
    """
    if time is not None:
        from forensics.inputs.video import frame_at

        return Image.fromarray(frame_at(path, sha256, time)[..., ::-1])
    data = _read_bytes(path)
    if sha256 and hashlib.sha256(data).hexdigest() != sha256:
        raise InputError("changed while it was being read. Run again once it is fully written.", path)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            picture = Image.open(io.BytesIO(data), formats=_formats_for(data))
            if picture.width * picture.height > limits.IMAGE_PIXELS:
                raise Image.DecompressionBombError
            if picture.format == "TIFF" and getattr(picture, "is_animated", False):
                raise InputError("is a TIFF of several pages. Save each page as a PNG of its own.", path)
            ImageOps.exif_transpose(picture, in_place=True)
            return _opaque(_eight_bit(picture))
    except Image.DecompressionBombError as error:
        message = f"has more than {limits.IMAGE_PIXELS:,} pixels. Split it into smaller images."
        raise InputError(message, path) from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise InputError("is a damaged or incomplete image. Copy or capture it again.", path) from error


@lru_cache(maxsize=1)
def open_colours(path: str, sha256: str, time: float | None = None) -> NDArray[np.uint8]:
    """As `open_picture`. The last is kept, since the diff looks again at a picture that was just read."""
    return np.asarray(open_picture(path, sha256, time))


def png_of(colours: NDArray[np.uint8], moment: tuple[str, float]) -> bytes:
    """A still, which states what it was cut from and when."""
    notes, stream = PngImagePlugin.PngInfo(), io.BytesIO()
    notes.add_text(_MOMENT, "{} {:.3f};".format(*moment))
    Image.fromarray(colours).save(stream, "PNG", pnginfo=notes, compress_level=2)
    return stream.getvalue()


def moment_of(path: str) -> tuple[str, float] | None:
    """What `png_of` was given, or None for any other picture."""
    found = re.search(rf"tEXt{_MOMENT}\0(\w+) (\d+\.\d+);".encode(), head_of(path))
    return (found[1].decode(), float(found[2])) if found else None


def _formats_for(data: bytes) -> tuple[str, ...]:
    if data[4:8] != b"ftyp":
        return _FORMATS
    # Importing it would slow down every other picture.
    from pi_heif import register_heif_opener

    register_heif_opener()
    return "AVIF", "HEIF"


def _read_bytes(path: str) -> bytes:
    try:
        if Path(path).stat().st_size > limits.IMAGE_BYTES:
            message = (
                f"is larger than {limits.IMAGE_BYTES // limits.MEBIBYTE} MB. Split it, or save it as PNG."
            )
            raise InputError(message, path)
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(describe_os_error(error), path) from error


def _eight_bit(picture: Image.Image) -> Image.Image:
    """Pillow clips deep images to white where it should scale them."""
    if not picture.mode.startswith(("I", "F")):
        return picture
    values = np.nan_to_num(np.asarray(picture, dtype=np.float32)).clip(0)
    return Image.fromarray((values * (255 / max(float(values.max()), 1e-6))).astype(np.uint8))


def _opaque(picture: Image.Image) -> Image.Image:
    if not picture.has_transparency_data:
        return picture if picture.mode == "RGB" else picture.convert("RGB")
    picture = picture if picture.mode == "RGBA" else picture.convert("RGBA")
    # Most captures carry an alpha channel that they do not use.
    if picture.getchannel("A").getextrema() == (255, 255):
        return picture.convert("RGB")
    # The backdrop is the opposite of what is drawn, so that bare text of either colour shows.
    sample = picture.resize((-(-picture.width // 4), -(-picture.height // 4)), Image.Resampling.NEAREST)
    drawn = sample.getchannel("A").point(lambda alpha: 255 * (alpha > 127))
    is_light = drawn.getbbox() is not None and ImageStat.Stat(sample.convert("L"), drawn).mean[0] > 127
    backdrop = Image.new("RGB", picture.size, "black" if is_light else "white")
    backdrop.paste(picture, mask=picture)
    return backdrop
