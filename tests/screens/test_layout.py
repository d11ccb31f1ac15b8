"""What belongs to the conversation, and what only stands beside it."""

import io

import pytest
from PIL import Image

from tests.drawing import conversation
from tests.screens.scenes import (
    ANSWER,
    BRIGHT,
    DIM,
    EDGE,
    FILL,
    GROUND,
    canvas,
    composer,
    on_photograph,
    read,
    roles,
    typed,
    write,
)


def answered(height=620):
    picture, draw = canvas(height)
    write(draw, 44, 200, *ANSWER)
    return picture, draw


def test_a_pinned_prompt_is_no_header():
    picture, draw = answered()
    draw.rounded_rectangle((40, 14, 860, 74), 8, "#202020", EDGE)
    write(draw, 56, 30, "Count the lines of the page")
    draw.ellipse((820, 32, 842, 54), None, DIM, 2)
    composer(draw, 480)
    assert roles(picture) == [
        ("prompt", "Count the lines of the page"),
        *(("prose", line) for line in ANSWER),
    ]


@pytest.mark.parametrize(
    ("band", "ink"), [("#444444", BRIGHT), ("#e8e8e8", "#101010")], ids=["grey", "inverse"]
)
def test_a_highlighted_line_is_read(band, ink):
    picture, draw = answered()
    draw.rectangle((40, 122, 700, 143), band)
    write(draw, 50, 118, "Count the lines of that file", colour=ink)
    assert conversation(read(picture)) == ["Count the lines of that file", *ANSWER]


def test_a_tray_is_chrome_whatever_it_says():
    picture, draw = answered()
    draw.rounded_rectangle((62, 428, 838, 490), 12, "#222222", EDGE)
    write(draw, 80, 440, "Zwei Aufgaben warten noch")
    composer(draw, 480, outline=EDGE)
    assert conversation(read(picture)) == list(ANSWER)


def test_a_scroll_button_that_touches_the_composer_is_only_a_cover():
    picture, draw = answered()
    write(draw, 44, 446, "Nothing was cut.")
    composer(draw, 480, "Now try it with curl", BRIGHT)
    draw.ellipse((424, 434, 476, 486), FILL)
    draw.line((450, 449, 450, 470), BRIGHT, 2)
    draw.line((442, 462, 450, 470, 458, 462), BRIGHT, 2)
    screen = read(picture)
    assert conversation(screen) == [*ANSWER, "Nothing was cut."]
    assert abs(screen.panel.bottom - 480) <= 4
    assert [cover.left < 450 < cover.right for cover in screen.covers] == [True]


def test_a_plus_sign_is_no_scroll_button():
    picture, draw = canvas(200)
    typed(draw, 20, 100, "Press ctrl  +  t to see the rest")
    assert read(picture).covers == ()


def test_a_composer_that_lost_its_bottom_is_still_chrome():
    picture, draw = answered()
    composer(draw, 480, "Frag etwas", fill=GROUND, outline=EDGE)
    draw.rectangle((0, 592, 900, 620), GROUND)
    assert conversation(read(picture)) == list(ANSWER)


@pytest.mark.parametrize("draft", ["", "and now use curl"])
def test_a_terminals_input_and_status_line_are_chrome(draft):
    picture, draw = canvas(330)
    typed(draw, 10, 60, "● The first view stopped early.")
    typed(draw, 10, 90, "  The shell kept the rest.")
    for y in (200, 250):
        draw.line((10, y, 890, y), EDGE)
    typed(draw, 10, 210, f"❯ {draft}█")
    typed(draw, 38, 262, "main branch, nothing staged", DIM)
    # The cells space a proportional font unevenly.
    found = [text.lstrip("●•").replace(" ", "") for text in conversation(read(picture))]
    assert found == ["Thefirstviewstoppedearly.", "Theshellkepttherest."]


def test_a_terminals_menu_is_the_apps_own(browser):
    text = "● The page has two parts.\n\nWhich part do you need?\n\n  1. The first part\n❯ 2. The second part"
    with browser.new_page(viewport={"width": 700, "height": 300}) as page:
        page.set_content(f"<pre style=\"font: 20px/1.4 'DejaVu Sans Mono'; margin: 30px\">{text}")
        picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    assert [line.role for line in read(picture).conversation_lines] == ["prose", "row", "row", "row"]


def test_a_tray_on_a_cropped_composer_is_chrome():
    picture, draw = canvas(300)
    write(draw, 40, 30, *ANSWER)
    draw.rectangle((30, 170, 870, 300), "#2c2c2c")
    write(draw, 60, 190, "Todos (2/2)", "Fetch the page", "Count its lines")
    assert conversation(read(picture)) == list(ANSWER)


def test_a_photograph_behind_the_window_gives_no_text():
    screen = read(on_photograph(answered()[0]))
    assert (conversation(screen), screen.unread) == (list(ANSWER), ())


@pytest.mark.parametrize("factor", [0.6, 1.3])
@pytest.mark.parametrize("bottom", [620, 420], ids=["whole", "no composer"])
def test_a_sidebar_stays_out_at_any_size(factor, bottom):
    chat, draw = answered()
    write(draw, 44, 100, "I opened the page with the web tool and then with curl.")
    composer(draw, 480)
    picture, side = canvas(width=1200)
    side.rectangle((0, 0, 299, 620), "#242424")
    write(
        side,
        20,
        40,
        "New chat",
        "Search",
        "Plugins",
        "",
        "Count the lines",
        "Compare exports",
        "Fetch a page",
    )
    picture.paste(chat, (300, 0))
    picture = picture.crop((0, 0, 1200, bottom))
    scaled = picture.resize([round(side * factor) for side in picture.size], Image.Resampling.LANCZOS)
    assert conversation(read(scaled))[1:] == list(ANSWER)


def test_a_draft_in_a_cropped_composer_is_flagged_and_no_prose():
    picture, draw = answered()
    composer(draw, 480, "Now try the same little file with curl", BRIGHT)
    screen = read(picture.crop((0, 0, 900, 540)))
    assert screen.may_end_in_draft
    assert [line.text for line in screen.conversation_lines if line.role == "prose"] == list(ANSWER)
