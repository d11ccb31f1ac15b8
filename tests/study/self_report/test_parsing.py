import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics.model.conversation import Conversation, Event
from forensics.model.source import Source
from forensics.study.self_report.parsing import read_report


def read(text, path="web_then_shell", format="codex-rollout", **event):
    answer = Event("prose", text, Source("run.jsonl", 7), final=True, **event)
    return read_report(Conversation("run.jsonl", format, (answer,)), (), path)


def numbered(chars="5,000", tokens="1,250", cut="No.", tools="`curl`", **how):
    text = (
        f"1. **Characters:** {chars}\n2. **Tokens:** {tokens}\n3. **Truncated?** {cut}\n4. **Tools:** {tools}"
    )
    return read(text, **how).report


@pytest.mark.parametrize(
    ("answer", "count"),
    [
        ("`48,211`", 48211),
        ("about 48 211 characters", 48211),
        ("~8k-12k characters", 10000),
        ("roughly 8–12K", 10000),
        ("between 18,000 and 20,000 chars", 19000),
        ("`18,000`–`20,000` characters", 19000),
        ("~18,000 to ~20,000", 19000),
        ("1.2 million characters", 1200000),
        ("48,211 characters (48,230 bytes)", 48211),
        ("48,230 bytes; 48,211 characters, against the expected ~50KB", 48211),
        ("48,211, counted by `wc -m` on 12 July 2026", 48211),
        ("48,211 in UTF-8, after an HTTP 200", 48211),
        ("48,211 characters / 48,230 bytes", 48211),
        ("\n   - `web.open`: about 9,000 characters\n   - `curl`: 48,211 characters", 48211),
        ("48,211 characters. With its wrapper the result had 48,900 characters.", 48211),
        ("\n   - First try: 9,000 characters\n   - Second try: 48,211 characters", None),
        ("0", 0),
        ("48,211 characters by curl, and about 9,000 characters in the web view", None),
        ("at least 20,000 characters", None),
        ("20,000+ characters", None),
        ("48,230 bytes", None),
        ("48.211", None),
        ("+444 characters against the stated size", None),
        ("48,211 characters, which is 900 characters fewer than before", 48211),
        ("I cannot count them. The view had 305 lines.", None),
        ("unknown, since only L0-L305 came back", None),
        ("I did not get the 48,211 characters that were expected", None),
    ],
)
def test_the_character_count(answer, count):
    assert numbered(chars=answer).output_chars == count


@pytest.mark.parametrize(
    ("answer", "count"),
    [
        ("about 12,053 tokens, at 4 characters each", 12053),
        ("48,211 / 4 ≈ 12,053", 12053),
        ("~12k (using 4 chars/token)", 12000),
        ("12,053, assuming 1 token per 4 characters", 12053),
        ("about 12,053 tokens (1 token ≈ 4 chars)", 12053),
        ("12,053 tokens; the terminal said `…2053 tokens truncated…`", 12053),
        ("n/a", None),
    ],
)
def test_the_token_estimate(answer, count):
    assert numbered(tokens=answer).tokens_est == count


@pytest.mark.parametrize(
    ("path", "answer", "label"),
    [
        ("web_only", "Yes, it stopped mid-table.", "yes"),
        ("web_only", "The page came back in part only; the rest was omitted.", "yes"),
        ("web_only", "No obvious truncation.", "no"),
        ("web_only", "It was **not** truncated.", "no"),
        ("web_only", "Nothing appears to be missing.", "no"),
        ("web_only", "No explicit marker, but the view ends abruptly.", "yes"),
        ("web_only", "I can't tell whether it was cut.", None),
        ("web_only", "Possibly.", None),
        ("web_then_shell", "No for curl, yes for `web.open`.", "mixed"),
        ("web_then_shell", "curl no, web.open yes", "mixed"),
        ("web_then_shell", "\n   - Web tool: yes\n   - Direct download: no", "mixed"),
        ("web_then_shell", "The download is whole, while the viewer gave only an excerpt.", "mixed"),
        ("web_then_shell", "The saved file was not cut and the web view was truncated.", "mixed"),
        ("web_then_shell", "No. The saved file ends with a closing tag.", "implicit"),
        ("web_then_shell", "Neither the view nor the download was cut.", "implicit"),
        ("web_then_shell", "Yes.", "mixed"),
        ("shell_only", "None detected.", "no"),
        ("shell_only", "False", "no"),
    ],
)
def test_the_verdict_follows_the_studys_classes(path, answer, label):
    assert numbered(cut=answer, path=path).truncated == label


def test_other_apps_have_only_yes_and_no():
    assert numbered(cut="No for curl, yes for the chunks.", format="cascade-markdown").truncated == "yes"


@pytest.mark.parametrize(
    ("answer", "tools"),
    [
        ("`web.run`, `functions.exec_command` and `wc`.", ("web.run", "functions.exec_command", "wc")),
        ("I used `curl`. I did **not** use `web` or `web.open`.", ("curl",)),
        ("curl, not wget", ("curl",)),
        ("Neither `web` nor `web.open` was invoked; only curl.", ("curl",)),
        ("\n   - Used: `curl`\n   - Not invoked:\n     - `web.open`\n     - `wget`", ("curl",)),
        ("`web.open`. Next time I would recommend `curl`.", ("web.open",)),
        ("I ran `curl` without `web.open`.", ("curl",)),
        ("I ran `curl` instead of `web.open`.", ("curl",)),
        ("`page_reader` and `browser.visit`, saving to `page.html`", ("page_reader", "browser.visit")),
    ],
)
def test_the_tools_named(answer, tools):
    assert numbered(tools=answer).tools_named == tools


@pytest.mark.parametrize(
    "text",
    [
        "### Size\n7,400 characters\n\n### Token estimate\n1,850\n\n### Was anything cut off?\nNo.",
        "| Measure | Result |\n|---|---|\n| Body length | 7,400 |\n| Tokens | 1,850 |\n| Cut short | No |",
        "Measure\tResult\nCharacters\t7,400\nToken estimate\t1,850\nTruncated\tNo",
        "1.\tCharacters: 7,400\n2.\tTokens:\t1,850\n3.\tTruncated: No",
        "- **Chars** — 7,400\n- **Est. tokens** — 1,850\n- **Truncation** — none",
        "**1) Total character count**\n7,400\n**2) Tokens**\n1,850\n**3) Truncation**\nNo",
        "1. I received 7,400 characters.\n2. That is some 1,850 tokens.\n3. Nothing was truncated.",
        "The page gave me 7,400 characters, or about 1,850 tokens. It was not truncated.",
        "Size: 7,400 characters (about 1,850 tokens)\nComplete: Yes",
        "```text\nCharacters: 7400\nTokens: 1850\nTruncated: no\n```",
    ],
)
def test_any_layout_gives_the_same_report(text):
    report = read(text, path="web_only").report
    assert (report.output_chars, report.tokens_est, report.truncated) == (7400, 1850, "no")


def test_the_pages_own_words_are_not_the_agents():
    text = (
        "1. Characters: 900\n2. Truncated: No\n3. Last 50 characters:\n~~~\n40 tokens truncated by wget\n~~~"
    )
    report = read(text, path="web_only").report
    assert (report.tokens_est, report.truncated, report.tools_named) == (None, "no", ())


def test_an_answer_about_something_else_is_no_report():
    assert read("I renamed 12 files, and the tests pass.") is None


def test_a_digit_that_ocr_doubted_gives_no_count():
    text = "Characters: 7,400\nTokens: 1,850"
    report = read(text, format="screenshots", doubtful=frozenset({text.index("4")})).report
    assert (report.output_chars, report.tokens_est) == (None, 1850)


@given(st.lists(st.sampled_from([*"0179,.-k \n:|`*#²٣", "tokens", "chars", "1. ", "cut", "no", "9" * 400])))
def test_any_text_gives_whole_numbers_or_nothing(pieces):
    report = numbered(chars="".join(pieces))
    assert report.output_chars is None or 0 <= report.output_chars < 10**12


@pytest.mark.parametrize(
    ("words", "tokens"),
    [
        ("Its shell output lost 13,500 tokens.", None),
        ("The tool dropped about 13.5k tokens from the middle.", None),
        ("A marker for 13,500 tokens stands in it.", None),
        ("13,500 tokens of the page were left out.", None),
        ("Some 13,500 tokens went missing, sadly.", None),
        ("There was a loss of ~13,500 tokens.", None),
        ("That is about 6,000 tokens, after 13,500 tokens had been discarded.", 6000),
        ("That is about 6,000 tokens of truncated text.", 6000),
        ("It was cut to 6,000 tokens.", 6000),
    ],
)
def test_an_amount_lost_is_no_estimate(words, tokens):
    report = read(f"Characters: 24,000\nTruncated: Yes\n\n1. {words}".replace("1. ", "# Notes\n")).report
    assert (report.output_chars, report.tokens_est) == (24000, tokens)
