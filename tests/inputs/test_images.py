"""An image as people really save it reads as a clean one does, and a broken one costs only itself."""

import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

import forensics
from tests.drawing import LIGHT, chat_picture, conversation, save

LINES = ["The first view stopped at L305 of 1864 lines.", "None N/A 007 and 30049 were left as they are."]


def clean():
    return chat_picture(LINES, theme=LIGHT, blank=1)


def bare(colour):
    picture = Image.new("RGBA", clean().size, colour)
    picture.putalpha(ImageOps.invert(clean().convert("L")))
    return picture


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    return clean().rotate(90, expand=True), {"exif": exif, "quality": 95}


VARIANTS = {
    "black on transparent.png": lambda: (bare("black"), {}),
    "white on transparent.png": lambda: (bare("white"), {}),
    "16 bit.png": lambda: (Image.fromarray(np.asarray(clean().convert("L")).astype(np.uint16) * 257), {}),
    "cmyk.jpg": lambda: (clean().convert("CMYK"), {"quality": 95}),
    "turned.jpg": turned,
    "palette.gif": lambda: (clean(), {}),
    "shot.webp": lambda: (clean(), {"lossless": True}),
    "shot.tiff": lambda: (clean(), {}),
    "é/Screenshot at 4.42.48\u202fPM.png": lambda: (clean(), {}),
    "a png named.txt": lambda: (clean(), {"format": "PNG"}),
}


@pytest.fixture(scope="module")
def variants(tmp_path_factory):
    folder = tmp_path_factory.mktemp("variants")
    for name, make in VARIANTS.items():
        picture, settings = make()
        save(picture, folder / name, **settings)
    return folder, {screen.path: screen for screen in forensics.ocr(folder).images}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_reads_as_the_clean_file(variants, name):
    folder, screens = variants
    assert conversation(screens[str(folder / name)]) == LINES


def test_heic_is_read():
    """The file is `clean()`, saved once, since the library only decodes."""
    assert conversation(forensics.ocr(Path(__file__).with_name("invented.heic")).images[0]) == LINES


def test_a_name_typed_with_a_plain_space_is_found(variants):
    assert conversation(forensics.ocr(variants[0] / "é/Screenshot at 4.42.48 PM.png").images[0]) == LINES


def test_a_very_tall_capture_is_read_to_its_end(tmp_path):
    tall = Image.new("RGB", (clean().width, 34_000), "white")
    tall.paste(clean(), (0, 0))
    tall.paste(chat_picture(["The last line has 77 words."], theme=LIGHT), (0, 33_700))
    [screen] = forensics.ocr(save(tall, tmp_path / "tall.png")).images
    assert conversation(screen) == [*LINES, "The last line has 77 words."]
    assert screen.conversation_lines[-1].box.top > 33_700


def png_claiming(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + zlib.compress(b"\0")) + chunk(b"IEND")


def test_each_broken_file_is_named_and_the_rest_is_read(tmp_path):
    good = save(clean(), tmp_path / "good.png")
    broken = {
        "empty.png": (b"", "empty"),
        "half.png": (good.read_bytes()[:900], "incomplete"),
        "heic.png": (b"\0\0\0\x18ftypheic" + bytes(40), "incomplete"),
        "bomb.png": (png_claiming(60_000, 60_000), "pixels"),
        "words.png": (b"not an image", "not an image"),
    }
    for name, (content, _) in broken.items():
        (tmp_path / name).write_bytes(content)
    save(Image.new("RGB", (1, 1)), tmp_path / "dot.png")
    result = forensics.ocr(tmp_path)
    messages = {problem.path: problem.message for problem in result.problems}
    assert all(word in messages[str(tmp_path / name)] for name, (_, word) in broken.items()), messages
    assert "no conversation" in messages[str(tmp_path / "dot.png")]
    assert conversation(result.images[-1]) == LINES
    assert result.exit_code == 3
