"""Invented windows, drawn with Pillow alone."""

from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from forensics.recognition.engines.loading import engine_for
from forensics.recognition.options import ReadOptions, labels_for
from forensics.screens.analysis import read_picture

LABELS = labels_for(ReadOptions())
SIZE, CELL, PITCH = 22, 13, 30
FONT = ImageFont.load_default(SIZE)
GROUND, FILL, EDGE, DIM, BRIGHT = "#181818", "#2c2c2c", "#555555", "#777777", "#f0f0f0"
ANSWER = ("The first view stopped at L305 of 1864 lines.", "The shell kept the rest of the page.")


def read(picture):
    return read_picture(np.asarray(picture), engine_for(ReadOptions()), LABELS, None)


def roles(picture):
    return [(line.role, line.text) for line in read(picture).conversation_lines]


def canvas(height=620, width=900):
    picture = Image.new("RGB", (width, height), GROUND)
    return picture, ImageDraw.Draw(picture)


def write(draw, left, top, *lines, colour=BRIGHT):
    for number, line in enumerate(lines):
        draw.text((left, top + number * PITCH), line, colour, FONT)


def typed(draw, left, top, text, colour=BRIGHT):
    """One character a cell. Pillow's font has no box glyphs, so those are drawn."""
    for place, char in enumerate(text):
        x, y = left + place * CELL + CELL // 2, top + PITCH // 2
        if char in "└├":
            draw.line((x, top, x, y if char == "└" else top + PITCH - 1), colour, 2)
        if char in "└├─":
            draw.line((x - CELL // 2 * (char == "─"), y, x + CELL // 2, y), colour, 2)
        elif char == "●":
            draw.ellipse((x - 5, y - 5, x + 5, y + 5), colour)
        elif char == "❯":
            draw.line((x - 4, y - 7, x + 3, y, x - 4, y + 7), colour, 2)
        elif char == "█":
            draw.rectangle((x - 6, top + 2, x + 6, top + PITCH - 3), colour)
        else:
            draw.text((x, top + SIZE), char, colour, FONT, anchor="ms")
        if char in "il":
            # Monospace fonts fill the cell of a narrow letter with serifs.
            draw.line((x - 4, top + SIZE - 1, x + 4, top + SIZE - 1), colour, 1)
            rise = 11 if char == "i" else 16
            draw.line((x - 4, top + SIZE - rise, x, top + SIZE - rise), colour, 1)


def composer(draw, top, hint="Ask for follow-up changes", colour=DIM, fill=FILL, outline=None):
    draw.rounded_rectangle((40, top, 860, top + 120), 20, fill, outline)
    write(draw, 60, top + 14, hint, colour=colour)
    write(draw, 60, top + 76, "Full access", colour=DIM)
    draw.ellipse((808, top + 70, 848, top + 110), "#aaaaaa")


def on_photograph(picture):
    grain = Image.frombytes("RGB", (160, 120), Random(3).randbytes(160 * 120 * 3))
    wallpaper = grain.resize((picture.width + 240, picture.height + 200), Image.Resampling.BICUBIC)
    wallpaper.paste(picture, (120, 100))
    return wallpaper
