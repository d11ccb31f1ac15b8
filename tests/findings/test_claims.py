from pathlib import Path

import pytest

from forensics.findings import find, load_rules
from forensics.model.conversation import Conversation, Event
from forensics.model.source import Source
from tests.logs import URL, answer, pick, prompt, rollout

LABELLED = Path(__file__).with_name("claims.txt").read_text(encoding="utf-8").splitlines()[1:]


@pytest.mark.parametrize("line", LABELLED, ids=lambda line: line[:50])
def test_the_claims_in_a_sentence(line):
    text, _, labels = line.rpartition(" =>")
    note = Conversation("note", "text", (Event("prose", text.replace("\\n", "\n"), Source("note", 1)),))
    claims = [
        f"{each.kind}:{each.value}" if isinstance(each.value, int) else each.kind
        for each in find(note, load_rules())
        if each.kind in ("cutpoint", "total_lines", "truncation", "cache_miss")
    ]
    assert sorted(claims) == sorted(labels.split())


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("[wordlim:200]", {"kind": "wordlim", "value": 200}),
        ("it showed wordlim_200", {"kind": "wordlim", "value": 200}),
        ("I called open(lineno=0)", {"value": "web.run", "lineno": 0}),
        ('with response_length:"long"', {"value": "web.run", "response_length": "long"}),
        (
            "view_content_chunk 3x for positions 0, 5-13",
            {"value": "view_content_chunk", "positions": "0, 5-13"},
        ),
        ("Total Chunks: 54 (positions 0-53)", {"kind": "chunk_index", "value": 54}),
        ("names seenCORTEX_STEP_TYPE_READ_URL_CONTENT", {"value": "CORTEX_STEP_TYPE_READ_URL_CONTENT"}),
        (f"It said: Failed to fetch {URL}: Cache miss", {"kind": "cache_miss", "value": URL}),
        ("Worked 1 minute, 26 seconds", {"kind": "timer", "value": 86}),
        ("chat timer 1min45s", {"kind": "timer", "value": 105}),
    ],
)
def test_other_markers_as_prose_spells_them(found, text, fields):
    (claim,) = found(text)
    assert claim.items() >= {**fields, "basis": "claimed"}.items()


@pytest.mark.parametrize(
    "text",
    [
        "I did **not** use `web.run`, `read_url_content` or `view_content_chunk`.",
        'The schema has "lineno": [ int ], and the notice reads Note that N bytes were truncated.',
        "The conflict ends at line 1278.",
        "Parsing stops at line 12 because of a missing comma.",
        "I worked for 2 minutes on it.",
        "Output was truncated. The limit is 10,000 tokens.",
    ],
)
def test_an_answer_that_claims_nothing(found, text):
    assert found(rollout(answer(text))) == []


def test_a_claim_counts_once_a_turn(found):
    report = "The view stopped at L40 of 90.\n\nTo sum up, it was cut at line 40."
    log = rollout(prompt("Go"), answer(report), prompt("Again"), answer(report))
    assert pick(found(log, "cutpoint"), "value", "total") == [(40, 90)] * 2


def test_a_claim_quotes_its_own_words_and_line(found):
    (claim,) = found("Notes\n\n**Truncated:** yes. It *stopped* at `L40`, sadly.\n", "cutpoint")
    assert (claim["text"], claim["source"]["line"]) == ("stopped* at `L40", 3)
