"""Things that lie over text. Each is drawn on a layer of its own, whose opacity says what it hides."""

from collections.abc import Callable
from functools import cache
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from forensics.screens.geometry.ink import Pixels
from training.wording import Writer

Colour = tuple[int, ...]

_ARROW = ((0, 0), (0, 17), (4.2, 13.2), (7, 19.5), (9.6, 18.3), (7, 12.2), (12.2, 12.2))
_HAND = ((5, 1), (7, 0), (8, 2), (8, 6), (15, 8), (16, 14), (14, 20), (6, 20), (0, 11), (2, 9), (5, 12))
_BEAM = (
    (0, 0), (7, 0), (7, 2), (4.6, 2), (4.6, 16), (7, 16), (7, 18),
    (0, 18), (0, 16), (2.4, 16), (2.4, 2), (0, 2),
)  # fmt: skip
_VIVID = (
    (255, 40, 40),
    (255, 59, 48),
    (230, 20, 60),
    (255, 140, 0),
    (40, 200, 70),
    (30, 120, 255),
    (255, 220, 0),
)
_LABEL_FONTS = ("LiberationSans-Regular.ttf", "DejaVuSans.ttf", "NotoSans-Regular.ttf", "Inter-Regular.otf")


@cache
def _font(name: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(name, size)


def label_font(rng: Random, size: int) -> ImageFont.FreeTypeFont:
    return _font(rng.choice(_LABEL_FONTS), size)


class Cover:
    """A cover of a random kind, near the point (`x`, `y`) of a picture whose text has the size `em`."""

    def __init__(self, rng: Random, picture: Pixels, ground: Colour, x: float, y: float, em: float) -> None:
        self._rng, self._picture, self._ground = rng, picture, ground
        # Some covers have smooth edges, and some have none.
        self._zoom = zoom = rng.choice((1, 2, 2))
        self._x, self._y, self._em = x * zoom, y * zoom, em * zoom
        self._layer = Image.new("RGBA", (picture.shape[1] * zoom, picture.shape[0] * zoom))
        self._pen = ImageDraw.Draw(self._layer)
        self._has_shadow = False

    def lay(self) -> tuple[Pixels, Pixels]:
        """The picture with the cover on it, and true where it is hidden."""
        kinds: dict[Callable[[], None], int] = {self._pointer: 8, self._tooltip: 11, self._button: 4}
        kinds |= {self._mark: 3, self._paint: 2, self._smear: 1, self._other_picture: 1}
        self._rng.choices(list(kinds), list(kinds.values()))[0]()
        layer, picture = self._layer.reduce(self._zoom), Image.fromarray(self._picture)
        opacity = layer.getchannel("A")
        if self._has_shadow:
            depth = self._rng.uniform(0.1, 0.45)
            shadow = opacity.filter(ImageFilter.BoxBlur(self._em / self._zoom * self._rng.uniform(0.08, 0.4)))
            picture.paste((0, 0, 0), (0, 1), shadow.point(lambda value: value * depth))
        picture.paste(layer, mask=layer)
        return np.asarray(picture), np.asarray(opacity) > 100

    def _grey(self, least: int, most: int) -> Colour:
        return (self._rng.randint(least, most),) * 3

    def _any_colour(self) -> Colour:
        return tuple(self._rng.randrange(256) for _ in range(3))

    def _near_ground(self, least: int, most: int) -> Colour:
        step = self._rng.randint(least, most) * (-1 if self._ground[1] > 127 else 1)
        return tuple(min(max(level + step, 0), 255) for level in self._ground)

    def _legible_on(self, fill: Colour) -> Colour:
        return self._grey(0, 70) if fill[1] > 127 else self._grey(190, 255)

    def _box(self, width: float, height: float) -> tuple[float, float, float, float]:
        return self._x - width / 2, self._y - height / 2, self._x + width / 2, self._y + height / 2

    def _pointer(self) -> None:
        rng = self._rng
        unit = self._em / 14 * rng.choice((rng.uniform(0.45, 1.3), rng.uniform(0.8, 2.2)))
        shape = rng.choice((_ARROW, _ARROW, _ARROW, _ARROW, _HAND, _BEAM))
        points = [(self._x + (x - 5) * unit, self._y + (y - 9) * unit) for x, y in shape]
        fill, rim = rng.sample(("black", "white"), 2)
        width = max(1, round(unit * rng.uniform(0.3, 1.3))) if shape is not _BEAM else 1
        self._pen.polygon(points, fill=fill, outline=rim, width=width)
        self._has_shadow = rng.random() < 0.3

    def _tooltip(self) -> None:
        """Also a menu, a toast or a tray."""
        rng, writer = self._rng, Writer(self._rng)
        size = max(
            6,
            round(
                self._em * rng.choice((rng.uniform(0.7, 1.05), rng.uniform(0.45, 1.3), rng.uniform(0.9, 2.4)))
            ),
        )
        font = label_font(rng, size)
        lines = [
            " ".join(writer.word("en") for _ in range(rng.randint(1, 4))).capitalize()
            for _ in range(rng.choice((1, 1, 1, 1, 2, 3)))
        ]
        across, down = size * rng.uniform(0.4, 1), size * rng.uniform(0.22, 0.6)
        box = self._box(max(map(font.getlength, lines)) + 2 * across, size * 1.25 * len(lines) + 2 * down)
        fill = rng.choice(
            (self._grey(20, 70), self._grey(225, 255), self._near_ground(0, 30), self._any_colour())
        )
        # With neither a shade nor a border, its words would be ordinary text.
        is_faint = abs(fill[1] - self._ground[1]) < 6
        border = self._near_ground(25, 90) if is_faint or rng.random() < 0.25 else None
        self._pen.rounded_rectangle(box, size * rng.uniform(0, 0.6), fill, border, self._zoom)
        for number, line in enumerate(lines):
            place = box[0] + across, box[1] + down + number * 1.25 * size
            self._pen.text(place, line, self._legible_on(fill), font)
        self._has_shadow = rng.random() < 0.4

    def _button(self) -> None:
        """The round button that scrolls to the end. Its disc may have the ground's own colour."""
        rng, x, y = self._rng, self._x, self._y
        side = self._em * rng.uniform(1.5, 2.8)
        fill = rng.choice(
            (self._ground, self._near_ground(0, 12), self._near_ground(8, 50), self._grey(0, 255))
        )
        border = self._near_ground(8, 60) if rng.random() < 0.7 else None
        self._pen.ellipse(self._box(side, side), fill, border, self._zoom)
        arm, ink = self._em * rng.uniform(0.25, 0.42), self._legible_on(fill)
        width, has_stem = max(1, round(self._em * rng.uniform(0.06, 0.13))), rng.random() < 0.75
        tip = y + arm * (1.15 if has_stem else 0.5)
        self._pen.line([(x - arm, tip - arm), (x, tip), (x + arm, tip - arm)], ink, width)
        if has_stem:
            self._pen.line([(x, y - 1.15 * arm), (x, tip)], ink, width)
        self._has_shadow = rng.random() < 0.3

    def _mark(self) -> None:
        """What people draw on a capture."""
        rng, em = self._rng, self._em
        colour, width = rng.choice(_VIVID), max(1, round(em * rng.uniform(0.08, 0.3)))
        left, top, right, bottom = self._box(em * rng.uniform(2, 10), em * rng.uniform(1.2, 5))
        if rng.random() < 0.5:
            rng.choice((self._pen.ellipse, self._pen.rectangle))(
                (left, top, right, bottom), None, colour, width
            )
            return
        points = [(rng.uniform(left, right), rng.uniform(top, bottom)) for _ in range(rng.choice((1, 1, 6)))]
        self._pen.line([*points, (self._x, self._y)], colour, width)
        if rng.random() < 0.5:
            self._pen.regular_polygon(
                (self._x, self._y, em * rng.uniform(0.3, 0.8)), 3, rng.randrange(120), colour
            )

    def _paint(self) -> None:
        rng, em = self._rng, self._em
        fill = rng.choice(
            (self._grey(0, 20), self._grey(0, 255), self._any_colour(), self._near_ground(0, 30))
        )
        box = self._box(em * rng.uniform(0.7, 8), em * rng.uniform(0.8, 3))
        if rng.random() < 0.7:
            rng.choice((self._pen.rectangle, self._pen.rectangle, self._pen.ellipse))(box, fill)
        else:
            self._pen.polygon(
                [(rng.uniform(box[0], box[2]), rng.uniform(box[1], box[3])) for _ in range(6)], fill
            )

    def _smear(self) -> None:
        """Blurred or pixelated, as people hide a name."""
        rng, (height, width) = self._rng, self._picture.shape[:2]
        cell = self._em / self._zoom * rng.uniform(0.35, 0.7)
        small = cv2.resize(
            self._picture, (int(width / cell) + 1, int(height / cell) + 1), interpolation=cv2.INTER_AREA
        )
        method = rng.choice((Image.Resampling.NEAREST, Image.Resampling.BICUBIC))
        self._paste(Image.fromarray(small).resize(self._layer.size, method), rng.uniform(1.1, 2))

    def _other_picture(self) -> None:
        rng = self._rng
        size = rng.randint(4, 120), rng.randint(2, 12)
        noise = Image.frombytes("RGB", size, rng.randbytes(3 * size[0] * size[1]))
        self._paste(noise.resize(self._layer.size, Image.Resampling.BICUBIC), rng.uniform(1.6, 4))

    def _paste(self, picture: Image.Image, height_ems: float) -> None:
        left, top, right, bottom = map(
            round, self._box(self._em * self._rng.uniform(2, 9), self._em * height_ems)
        )
        self._layer.paste(picture.crop((left, top, right, bottom)), (left, top))
