"""Turns a screenshot into pictures that a page can hold inside itself."""

import base64
import hashlib
import io
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from PIL import ExifTags, Image

from forensics.errors import InputError
from forensics.inputs.images import open_picture
from forensics.limits import MEBIBYTE
from forensics.model.pane import Pane, Still
from forensics.model.source import Box

_OWN_BYTES_AT_MOST = 4 * MEBIBYTE
_REDUCED_PIXELS = 6_000_000
_LONGEST_JPEG_SIDE = 60_000
# A crop shows this many line heights across, which enlarges a line to about twice its usual size.
_CROP_LINES_ACROSS = 15
_LINE_HEIGHTS = (12, 48)
_COVER = "#808080"


@dataclass(frozen=True)
class Picture:
    uri: str
    # The part of the screenshot that it shows, in the file's own pixels.
    area: Box


@dataclass(frozen=True)
class Pictures:
    overview: Picture | None
    crops: Mapping[Box, Picture]


def pictures_of(
    still: Still, sha256: str, pane: Pane, boxes: Collection[Box], *, whole: bool
) -> Pictures | None:
    """Its pane or the `whole` of it, and a crop around each box. None if the file has changed since."""
    path, time = still
    own = _own_bytes(path, sha256) if whole and time is None and not pane.secrets else None
    if own and not boxes:
        return Pictures(own, {})
    if not (image := _opened(still, sha256, pane)):
        return None
    bounds = _bounds(image, None if whole else pane.box)
    overview = own or Picture(_encoded(_reduced(image.crop(bounds)), "JPEG"), bounds)
    return Pictures(overview, _crops(image, bounds, {box: _surroundings(box) for box in boxes}))


def crops_of(still: Still, sha256: str, pane: Pane, areas: Mapping[Box, Box]) -> Pictures | None:
    """Only the area that is given for each box. None if the file has changed since."""
    if not areas:
        return Pictures(None, {})
    image = _opened(still, sha256, pane)
    return Pictures(None, _crops(image, _bounds(image, pane.box), areas)) if image else None


def _opened(still: Still, sha256: str, pane: Pane) -> Image.Image | None:
    """With its credentials covered."""
    try:
        image = open_picture(still[0], sha256, still[1])
    except InputError:
        return None
    for secret in pane.secrets:
        image.paste(_COVER, secret.grown(secret.height // 3, secret.height // 4))
    return image


def _bounds(image: Image.Image, pane: Box | None) -> Box:
    whole = Box(0, 0, *image.size)
    return pane.clipped(whole) if pane else whole


def _crops(image: Image.Image, bounds: Box, areas: Mapping[Box, Box]) -> dict[Box, Picture]:
    """PNG, so that a crop holds the very pixels."""
    clipped = {box: area.clipped(bounds) for box, area in areas.items()}
    return {
        box: Picture(_encoded(image.crop(area), "PNG"), area)
        for box, area in clipped.items()
        if area.width > 0 and area.height > 0
    }


def _own_bytes(path: str, sha256: str) -> Picture | None:
    """The file itself, if a browser draws it as we read it. A reader can then check its hash."""
    try:
        if Path(path).stat().st_size > _OWN_BYTES_AT_MOST:
            return None
        data = Path(path).read_bytes()
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG")) as header:
            turned = "exif" in header.info and header.getexif().get(ExifTags.Base.Orientation, 1) != 1
            if turned or hashlib.sha256(data).hexdigest() != sha256:
                return None
            return Picture(_uri(data, "PNG" if header.format == "PNG" else "JPEG"), Box(0, 0, *header.size))
    except (OSError, ValueError, Image.DecompressionBombError):
        return None


def _surroundings(box: Box) -> Box:
    line = min(max(box.height, _LINE_HEIGHTS[0]), _LINE_HEIGHTS[1])
    return box.grown(max((line * _CROP_LINES_ACROSS - box.width) // 2, line // 2), round(line * 0.4))


def _reduced(image: Image.Image) -> Image.Image:
    width, height = image.size
    factor = min(1, (_REDUCED_PIXELS / (width * height)) ** 0.5, _LONGEST_JPEG_SIDE / max(width, height))
    return image.resize((max(round(width * factor), 1), max(round(height * factor), 1)))


def _encoded(image: Image.Image, kind: str) -> str:
    buffer = io.BytesIO()
    image.save(buffer, kind, quality=88)
    return _uri(buffer.getvalue(), kind)


def _uri(data: bytes, kind: str) -> str:
    return f"data:image/{kind.lower()};base64,{base64.b64encode(data).decode('ascii')}"
