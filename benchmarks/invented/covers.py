"""Things that lie over a screenshot's text. Each draws at a word's box, and gives the area that it harmed."""

from collections.abc import Callable

from PIL import Image, ImageDraw, ImageFont

from forensics.model.source import Box

# In font sizes, from the tip.
_ARROW_EM = ((0, 0), (0, 1.25), (0.3, 0.98), (0.52, 1.45), (0.72, 1.36), (0.5, 0.9), (0.9, 0.9))
_TOOLTIP_TEXT = "Copy to clipboard"


def pointer(image: Image.Image, word: Box, em: float) -> Box:
    left, top = word.middle_x - 0.3 * em, word.top + 0.1 * em
    outline = [(left + across * em, top + down * em) for across, down in _ARROW_EM]
    ImageDraw.Draw(image).polygon(outline, "black", "white", max(round(em / 12), 1))
    return Box(int(left), int(top), round(left + 0.9 * em) + 1, round(top + 1.45 * em) + 1)


def tooltip(image: Image.Image, word: Box, em: float) -> Box:
    """Its words stand nearly on the line's own baseline, which is the worst place for them."""
    font, draw = ImageFont.load_default(round(0.9 * em)), ImageDraw.Draw(image)
    left, middle, padding = round(word.middle_x), round(word.middle_y), round(0.6 * em)
    width = round(draw.textlength(_TOOLTIP_TEXT, font)) + 2 * padding
    box = Box(left, middle - round(0.9 * em), left + width, middle + round(0.9 * em))
    is_dark = sum(_ground(image, word)) < 3 * 128
    fill, ink = ("#3c3c40", "#eeeeee") if is_dark else ("#e4e4e0", "#222222")
    draw.rounded_rectangle(box, round(0.3 * em), fill, "#888888")
    draw.text((left + padding, middle), _TOOLTIP_TEXT, ink, font, "lm")
    return box.grown(1, 1)


def painted_out(image: Image.Image, word: Box, em: float) -> Box:
    """In the colour of the ground, so that only a hole shows it."""
    box = word.grown(1, 1)
    ImageDraw.Draw(image).rectangle(box, _ground(image, word))
    return box.grown(1, 1)


def fade(image: Image.Image, word: Box, em: float) -> Box:
    """The word's line fades out towards its feet, from a little before the word to well after it."""
    box = Box(word.left - round(3 * em), word.top, word.right + round(12 * em), word.bottom + 1)
    box = box.clipped(Box(0, 0, *image.size))
    veil = Image.linear_gradient("L").point(lambda level: min(round(1.45 * level), 255))
    size = box.width, box.height
    image.paste(Image.new(image.mode, size, _ground(image, word)), box, veil.resize(size))
    return box


def _ground(image: Image.Image, word: Box) -> tuple[int, int, int]:
    around = image.crop(word.grown(4, 2)).convert("RGB")
    return max(around.getcolors(around.width * around.height))[1]


COVERS: dict[str, Callable[[Image.Image, Box, float], Box]] = {
    "pointer": pointer,
    "tooltip": tooltip,
    "painted out": painted_out,
    "fade": fade,
}
