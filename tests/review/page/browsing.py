"""What a person does in the page, and what the decisions file then holds."""

from forensics.review.decisions import DEFAULT_FILE, read_decisions

NARROW = {"width": 375, "height": 800}
WIDE = {"width": 1280, "height": 900}
_SCROLLS_SIDEWAYS = """[...document.querySelectorAll("html, dialog > div, .transcript")]
    .some((each) => each.scrollWidth > each.clientWidth)"""


def screen(page):
    """The kind of question and the count of open ones, once its pixels are drawn."""
    page.wait_for_selector("body[data-ready]")
    assert not page.evaluate(_SCROLLS_SIDEWAYS)
    topic = page.evaluate("document.querySelector('[data-topic]')?.dataset.topic")
    return topic, int(page.inner_text("#count").split()[0])


def visit(page, address):
    page.goto(address)
    return screen(page)


def press(page, *keys):
    """The last key leads to another screen."""
    for key in keys[:-1]:
        page.keyboard.press(key)
    with page.expect_navigation():
        page.keyboard.press(keys[-1])
    return screen(page)


def note(words):
    """The keys that type a note and leave its field."""
    return "n", *words, "Escape"


def reopen(page, words):
    """From the list of all questions."""
    with page.expect_navigation():
        page.click(f"td a:has-text('{words}')")
    return screen(page)


def back(page):
    page.go_back()
    return screen(page)


def value(page, name):
    return page.input_value(f"input[name={name}]")


def saved():
    """The answer and the note that stand for each question."""
    return [(each.answer, each.note) for each in read_decisions(DEFAULT_FILE).latest]
