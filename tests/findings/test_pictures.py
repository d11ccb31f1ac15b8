"""The same rules on text as OCR gives it: wrapped, and with its usual slips."""

import pytest

from forensics.findings import find, load_rules
from forensics.model.conversation import Conversation, Event, Span
from forensics.model.source import Box, Source

SHOT = Source("shot.png", box=Box(0, 0, 90, 10))
HEADER = "citeturn0view0 [wordlim: 200] Source: open("
HEADER += '{"ref_id":"https://example.com/gu\nide","lineno":7});\nTotal lines: 90'


def pictured(kind, *events):
    findings = find(Conversation("shot.png", "screenshots", events), load_rules())
    return [finding for finding in findings if finding.kind == kind]


@pytest.mark.parametrize(
    ("event_kind", "text", "kind", "value"),
    [
        ("tool_output", "start...4210 tokens\ntruncated...end", "truncation", 4210),
        ("tool_output", "start…42\n10 tokcns trun\ncated…end", "truncation", 4210),
        ("tool_output", "[wordIim：200]", "wordlim", 200),
        ("tool_output", "Note that 310 bytes in this\ntool’s output were truncated", "truncation", 310),
        (
            "tool_output",
            "step: C0RTEX_STEP TYPE_READ_\nURL_CONTENT: Failed",
            "internal_leak",
            "CORTEX_STEP_TYPE_READ_URL_CONTENT",
        ),
        (
            "tool_output",
            "L0: Failed to fetch https://example.com/gu\nide: Cache\nmiss",
            "cache_miss",
            "https://example.com/guide",
        ),
        ("prose", "The web view stopped at\nL318, well short", "cutpoint", 318),
        ("prose", "It gave TotaI lines: 640", "total_lines", 640),
        ("row", "Worked for 2m 33s >", "timer", 153),
        ("row", "Searched the web", "app_row", "Searched the web"),
    ],
)
def test_a_marker_survives_ocr(event_kind, text, kind, value):
    (finding,) = pictured(kind, Event(event_kind, text, SHOT))
    assert (finding.value, finding.details.get("doubtful")) == (value, None)


@pytest.mark.parametrize(
    ("text", "unsure"), [("…42l0 tokens truncated…", ()), ("…4210 tokens truncated…", (2,))]
)
def test_a_doubtful_digit_is_marked(text, unsure):
    (finding,) = pictured("truncation", Event("tool_output", text, SHOT, doubtful=frozenset(unsure)))
    assert (finding.value, finding.details["doubtful"], finding.text) == (4210, True, text)


def test_a_finding_is_boxed_around_its_own_words():
    boxes = {0: Box(0, 0, 40, 10), 7: Box(50, 0, 90, 10), 21: Box(0, 12, 30, 22), 26: Box(40, 12, 90, 22)}
    spans = tuple(Span(start, Source("shot.png", box=box)) for start, box in boxes.items())
    (finding,) = pictured("cutpoint", Event("prose", "Sadly, it stopped at\nL318 today", SHOT, spans=spans))
    assert finding.source.box == Box(0, 0, 90, 22)


def test_a_card_gives_its_call_and_a_cutpoint_only_if_its_end_is_in_view():
    card = [Event("tool_output", HEADER, SHOT), Event("tool_output", "L6: Six\nL7: Seven", SHOT)]
    (call,) = pictured("tool_call", *card)
    assert (call.details["url"], call.details["lineno"]) == ("https://example.com/guide", 7)
    assert pictured("cutpoint", *card) == []
    assert [each.value for each in pictured("cutpoint", *card, Event("prose", "Done.", SHOT))] == [7]


def test_each_of_cascades_rows_for_a_page_is_one_fetch_and_its_card_is_none():
    rows = [
        "Allow web request?",
        "https://tides.example.com/north-pier",
        "Read page tides.example.com",
        "⊕ Read page tides.example.com ›",
        "Allow web request?\nhttps://moon.example.org/\nRead page moon.example.org",
    ]
    events = [
        Event("row", text, Source("shot.png", box=Box(0, 20 * at, 90, 20 * at + 10)))
        for at, text in enumerate(rows)
    ]
    said = Event("prose", "Read page tides.example.com", SHOT)
    assert [
        (each.value, each.basis, each.details["host"]) for each in pictured("tool_call", *events, said)
    ] == [
        ("read_url_content", "observed", host)
        for host in ("tides.example.com", "tides.example.com", "moon.example.org")
    ]
