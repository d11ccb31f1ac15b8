"""Two exports of one conversation. No pixel is involved, so every character counts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics.compare.comparison import compare
from forensics.findings import load_rules
from forensics.model.change import EDITS
from forensics.model.conversation import Conversation, Event
from forensics.model.source import Source
from forensics.recognition.inspector import PixelInspector
from forensics.recognition.options import ReadOptions
from tests import logs
from tests.compare.conftest import PROMPT, changes, log, remark

ANSWER = "The first view stopped at L305 of 1864 lines. The saved file was not cut, and it ends well."
RULES = load_rules(None)
INSPECTOR = PixelInspector(ReadOptions())


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("L305", "L3O5", [("changed", "L305", "L3O5")]),
        ("well.", "well?", [("changed", "well.", "well?")]),
        ("well.", "well. That is all.", [("added", "", "That is all.")]),
        ("The first", "The **first**", []),
        ("it ends", "it <EOF> ends", [("added", "", "<EOF>")]),
        ("not", "~~not~~", [("changed", "not", "~~not~~")]),
    ],
)
def test_two_logs(compared, old, new, expected):
    assert changes(compared(log(ANSWER), log(ANSWER.replace(old, new)))) == expected


def test_a_chat_that_went_on_is_no_edit_but_a_lost_turn_is_not_cleared(compared):
    longer = [*log(ANSWER), *log("Nothing else turned up there.", prompt="Please look once more for me")]
    assert compared(log(ANSWER), longer).verdict == "unchanged"
    assert compared(longer, log(ANSWER)).verdict == "inconclusive"


def test_commentary_lost_between_two_logs_is_an_edit(compared):
    said = "The viewer gave me only a window."
    assert changes(compared(log(ANSWER, remark(said)), log(ANSWER))) == [("removed", said, "")]


def test_a_paste_against_a_log(compared):
    paste = f"{PROMPT}\nWorked for 38s\nRan 2 commands\n{ANSWER}"
    later = log(ANSWER, remark("I will open the page with the web tool first."))
    assert changes(compared(paste, later)) == []
    assert changes(compared(paste.replace("not cut", "cut"), later)) == [("added", "", "not")]


def test_a_log_that_disagrees_with_itself_is_reported(compared):
    records = log(ANSWER)
    records[-1] = logs.event("task_complete", last_agent_message=ANSWER.replace("305", "385"))
    assert [anomaly.kind for anomaly in compared(log(ANSWER), records).anomalies] == ["copies_differ"]


def conversation(text, marks_speakers=True):
    event = Event("prose", text, Source("log", 1), final=True)
    return Conversation("log", "invented", (event,), marks_speakers=marks_speakers)


WORDS = st.sampled_from(["the", "view", "was", "cut", "not", "page", "305", "ends."])


@given(st.lists(WORDS, min_size=30, max_size=60), st.data())
def test_any_edit_is_found_and_its_quotes_rebuild_the_counts(words, data):
    start = data.draw(st.integers(0, len(words)))
    end = data.draw(st.integers(start, min(start + 4, len(words))))
    later = [*words[:start], *data.draw(st.lists(WORDS, max_size=4)), *words[end:]]
    found = compare(conversation(" ".join(words)), conversation(" ".join(later)), INSPECTOR, RULES).changes
    assert any(change.kind in EDITS for change in found) == (later != words)
    went, came = (" ".join(getattr(change, side) for change in found).split() for side in ("before", "after"))
    assert sorted(words + came) == sorted(later + went)


@given(
    st.lists(st.sampled_from([*"\n\n  `*|-#>[]()<1.", "```", "word", "a b c", "\ue200", "字"])), st.booleans()
)
def test_no_text_differs_from_itself(parts, marks_speakers):
    record = conversation("".join(parts), marks_speakers)
    assert compare(record, record, INSPECTOR, RULES).changes == ()


@pytest.mark.parametrize(("one", "other"), [("✅", "❌"), ("a != b", "a == b"), ("L1", "11")])
def test_a_paste_is_not_folded_as_pixels_are(compared, one, other):
    assert (
        compared(f"{PROMPT}\nIt was {one} there. {ANSWER}", log(f"It was {other} there. {ANSWER}")).verdict
        == "edited"
    )


def test_an_export_from_the_middle_of_a_turn_accuses_nothing(compared):
    said = remark("I will open the page with the web tool first.")
    assert changes(compared([*logs.prompt(PROMPT), said], log(ANSWER, said))) == []


def test_a_paste_of_the_second_of_two_like_turns(compared):
    second = ANSWER.replace("305", "412")
    assert changes(compared(f"{PROMPT}\n{second}", [*log(ANSWER), *log(second)])) == []


def test_an_export_that_lacks_a_pastes_earlier_turns_is_one_question(compared):
    turns = [
        (
            "Say what the tool can open for me",
            "It opens any public page, and gives a view of its first lines.",
        ),
        ("Say how long such a view may be", "A view holds some hundreds of lines, and then it simply stops."),
        (PROMPT, ANSWER),
    ]
    paste = "".join(f"User: {prompt}\n\nGitHub Copilot: {answer}\n\n" for prompt, answer in turns)
    assert [kind for kind, _, _ in changes(compared(paste, log(ANSWER)))] == ["unclear"]
