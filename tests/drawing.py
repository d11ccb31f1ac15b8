"""Draws small invented chats with Pillow's own font, so that these tests need no browser."""

from PIL import Image, ImageDraw, ImageFont

DARK = {"ground": "#181818", "prose": "#ffffff", "dim": "#6c6c6c", "bubble": "#2b2b2b"}
LIGHT = {"ground": "#ffffff", "prose": "#0d0d0d", "dim": "#999999", "bubble": "#efefef"}


def chat_picture(lines, *, theme=DARK, size=22, blank=4, icons=False):
    """A line is prose, or a pair such as ("row", text) or ("prompt", text). "" ends a paragraph."""
    font, pitch, width = ImageFont.load_default(size), round(1.55 * size), 40 * size
    picture = Image.new("RGB", (width, pitch * (2 * len(lines) + blank + 4)), theme["ground"])
    draw, top = ImageDraw.Draw(picture), size
    for line in lines:
        role, text = line if isinstance(line, tuple) else ("prose", line)
        left = size
        if role == "prompt":
            left = width - 2 * size - draw.textlength(text, font)
            frame = (left - size, top, width - size, top + 2.4 * size)
            draw.rounded_rectangle(frame, size // 2, theme["bubble"])
            top += round(0.6 * size)
        draw.text((left, top), text, theme["dim" if role == "row" else "prose"], font)
        top += {"prompt": 3 * size, "row": pitch + size}.get(role, pitch if text else size)
    for place in range(3 * icons):
        corner = size + 2 * size * place
        draw.rounded_rectangle(
            (corner, top + size // 2, corner + size, top + 3 * size // 2), 5, None, theme["dim"], 2
        )
    return picture.crop((0, 0, width, top + pitch * blank))


def save(picture, path, **settings):
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path, **settings)
    return path


def conversation(screen):
    return [line.text for line in screen.conversation_lines]
