import io

import numpy as np
import pytest
from forensics.screens.inspection.symbols import find_symbols
from PIL import Image

from forensics.model.source import Box
from forensics.normalise import CROSS, TICK, WARNING

MEANINGS = {
    **dict.fromkeys("✅✔🟢", TICK),
    **dict.fromkeys("❌✕✗❎🔴", CROSS),
    **dict.fromkeys(("⚠️", "🟡"), WARNING),
    **dict.fromkeys(("📄", "🔵", "•", "→", "O"), None),
}


@pytest.mark.parametrize("em", [16, 28])
@pytest.mark.parametrize("colours", ["color: #eee; background: #181818", "color: #111; background: #fff"])
def test_symbols_are_told_apart_and_other_pictures_are_none(browser, em, colours):
    row = "".join(f'<span style="margin: 1em">{symbol}</span>' for symbol in MEANINGS)
    with browser.new_page(viewport={"width": 4 * em * len(MEANINGS), "height": 4 * em}) as page:
        page.set_content(f"""<body style="{colours}; font: {em}px/3 'DejaVu Sans'">{row}""")
        places = page.eval_on_selector_all("span", "all => all.map(each => each.getBoundingClientRect())")
        picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    boxes = [Box(*(round(place[edge]) for edge in Box._fields)) for place in places]
    found = find_symbols(np.asarray(picture), Box(0, 0, *picture.size), boxes, em)
    texts = [next((each.text for each in found if each.box.overlaps(box)), None) for box in boxes]
    assert dict(zip(MEANINGS, texts, strict=True)) == MEANINGS
