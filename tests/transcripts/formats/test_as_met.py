"""Exports as people really keep them: indented, reformatted, doubled or run together."""

import json

import pytest

from forensics.api.diff import diff
from tests.logs import URL, calls, said, save
from tests.transcripts.exports import history, paragraphs, tagged

AGENT = "_**Agent**_"
FULL = tagged("web_fetch", f'Parameters:\n\n```json\n{{"url": "{URL}"}}\n```\nStatus: **completed**')
STUB = tagged("web_fetch", "")


def of_kind(conversation, wanted):
    return [text for kind, text in said(conversation) if kind == wanted]


@pytest.mark.parametrize(
    ("app", "blocks", "urls"),
    [
        ("cursoride", [FULL, STUB, FULL, AGENT, STUB], [URL, URL]),
        ("Cursor IDE", [STUB, STUB], [None, None]),
        ("cursoride", [FULL, STUB, STUB], [URL, None]),
        ("cursoride", [FULL, "Once more.", STUB], [URL, None]),
        ("cursoride", [FULL, tagged("list_dir", "")], [URL, None]),
        ("Claude Code", [FULL, AGENT, STUB], [URL, None]),
    ],
)
def test_only_a_stub_that_follows_its_twin_is_no_call(read, app, blocks, urls):
    conversation = read(history(app, AGENT, *blocks))
    assert ([call.url for call in calls(conversation)], conversation.problems) == (urls, ())


@pytest.mark.parametrize("between", [AGENT, "---"])
@pytest.mark.parametrize(
    "page",
    [
        "---\ntitle: Tides\n---\n\nWords",
        "Words\n\n\\```sh\nls\n\\```\n\n---\n\nMore",
        "Words\n\n```sh\nls\n```\n\n---\n\nMore",
        "Words\n\n```\nls\n---\n```\n\n***\n\nMore",
        "_**User**_\n\nTool use: **Bash**\n\nWords",
    ],
)
def test_a_result_runs_to_its_own_closing_fence(read, page, between):
    call = f"Tool use: **WebFetch** `{URL}`\n\nResult:\n\n```\n{page}\n```"
    conversation = read(
        history("cursor", AGENT, call, between, "Done.", "---", "_**User**_", "Again", AGENT, call)
    )
    assert of_kind(conversation, "tool_output") == [page] * 2
    assert (of_kind(conversation, "prose"), of_kind(conversation, "prompt")) == (["Done."], ["Again"])
    assert conversation.problems == ()


def test_a_result_whose_own_fence_is_cut_off_ends_with_its_call(read):
    page = "Words\n\n```sh\nls"
    for call in (f"Tool use: **Read**\n\n```\n{page}\n```", tagged("Read", f"```text\n{page}\n```")):
        conversation = read(history("Claude Code", AGENT, call, AGENT, "Done."))
        assert (said(conversation)[1:], conversation.problems) == (
            [("tool_output", page), ("prose", "Done.")],
            (),
        )


@pytest.mark.parametrize(
    ("name", "body", "asked"),
    [
        ("web_fetch", f"Sum up {URL}.\n\nResult: It is short.", [URL]),
        ("web_fetch", f"Compare ({URL}), and https://example.org/a_(b)!", [URL, "https://example.org/a_(b)"]),
        ("web_fetch", f"Sum up [it]({URL})\n\nResult: See https://example.org/", [URL]),
        ("web_fetch", "Sum it up.\n\nResult:\n```text\nSee\nhttps://example.org/\n```", [None]),
        ("google_web_search", "Query: tide `tables`\n\nResult: None found.", ["tide `tables`"]),
    ],
)
def test_geminis_pages_are_those_of_its_prompt(read, name, body, asked):
    conversation = read(history("Gemini CLI", AGENT, tagged(name, f"\n{body}")))
    assert [call.url or call.query for call in calls(conversation)] == asked


@pytest.mark.parametrize(
    ("step", "name", "argument"),
    [
        ("_Read URL content from /tide\\_tables _", "read_url_content", "/tide_tables"),
        ("_Read URL content from _", "read_url_content", None),
        ("\\*Read URL content from /a \\*", "read_url_content", "/a"),
        ("_Read URL content\nfrom /a _", "read_url_content", "/a"),
        ("_User accepted the command `ls *_a`_", "run_command", "ls *_a"),
        ("*Viewed `notes.md`*", "view_file", None),
        ("\\*Viewed \\[a.md\\](file:///a.md) \\*", "view_file", None),
        ("*Found code context*", "code_search", None),
        ("_Ran preview_", "browser_preview", None),
    ],
)
def test_a_cascade_step_is_read_however_it_is_stressed(read, step, name, argument):
    conversation = read(paragraphs("# Cascade Chat Conversation", "### User Input", "Go", step))
    assert [(call.name, call.ref_id or call.command) for call in calls(conversation)] == [(name, argument)]
    assert (of_kind(conversation, "prompt"), conversation.problems) == (["Go"], ())


@pytest.mark.parametrize("margin", ["  ", "      ", "\t"])
@pytest.mark.parametrize("step", ["", "  "])
def test_a_terminal_among_notes_is_read_at_any_indent(read, margin, step):
    lines = [
        *("> Open the guide,", f"{step}please.", "", "● I will.", ""),
        *(f"● Fetch({URL})", f"{step}⎿  Received 2KB (200 OK)", "", "● Bash(systemctl status web)"),
        *(f"{step}⎿  Unit", f"{step}   ● web.service", "", "● It is open."),
    ]
    conversation = read(
        "\n".join(["Tried on Monday.", "", *(margin + line for line in lines), "", "So far so good."])
    )
    assert [call.url or call.command for call in calls(conversation)] == [URL, "systemctl status web"]
    assert of_kind(conversation, "prompt") == ["Open the guide,\nplease."]
    assert of_kind(conversation, "prose") == ["Tried on Monday.", "I will.", "It is open.", "So far so good."]
    assert conversation.problems == ()


@pytest.mark.parametrize(
    ("tool", "label"),
    [("view", "/home/sam/My Notes/a.txt"), ("grep", '"high water" in *.md'), ("glob", '"a b/**"')],
)
def test_a_sub_agents_call_may_have_any_label(read, tool, label):
    conversation = read(
        paragraphs(
            *("# 🤖 Copilot CLI Session", "<sub>⏱️ 2s</sub>", "### 📦 task (Completed)"),
            *(
                "### ✅ `web_fetch`",
                URL,
                "```\nThe page\n```",
                f"### ✅ `{tool}`",
                label,
                "```\nThe file\n```",
            ),
        )
    )
    assert [(call.name, call.url) for call in calls(conversation)][1:] == [("web_fetch", URL), (tool, None)]
    assert of_kind(conversation, "tool_output") == ["The page", "The file"]


OPTIMIZING, SUMMARY = "Optimizing tool selection...", "Summarized conversation history"
BEFORE, AFTER = (
    "I am opening the tide tables for the north pier.",
    "High water is at noon, and low water at six.",
)


@pytest.mark.parametrize(
    "parts",
    [
        [OPTIMIZING, AFTER],
        [BEFORE, OPTIMIZING],
        [BEFORE + " Next is `curl`", OPTIMIZING, AFTER],
        [BEFORE + " ", SUMMARY, AFTER],
        [SUMMARY, OPTIMIZING, "## Tides\n\n" + AFTER],
        [BEFORE, "Compacted conversation", "潮位は正午に最も高くなります。" + AFTER],
        [BEFORE + "\n\n```\nls\n```\n", SUMMARY, "`curl` says: " + AFTER],
        [OPTIMIZING, "it is at noon, and low water at six."],
        [f'The row "{OPTIMIZING}" came first, and `{SUMMARY}` next. Compacted conversations are shorter.'],
    ],
)
def test_a_progress_row_that_copy_all_ran_into_the_prose_is_no_edit(tmp_path, parts):
    rows = (OPTIMIZING, SUMMARY, "Compacted conversation")
    response = [
        {"kind": "progressTaskSerialized", "content": {"value": part}} if part in rows else {"value": part}
        for part in parts
    ]
    export = {
        "responderUsername": "x",
        "requests": [{"message": {"text": "When is it?"}, "response": response}],
    }
    copied = save(tmp_path, f"sam: When is it?\n\nGitHub Copilot: {''.join(parts)}\n", "copy.txt")
    result = diff(copied, save(tmp_path, json.dumps(export), "chat.json")).to_dict()
    assert (result["verdict"], result["problems"]) == ("unchanged", [])


def test_another_agents_empty_turn_is_no_part_of_a_prompt(read):
    conversation = read(
        paragraphs("sam: Hand it over", "Cloud: ", "sam: Go", "GitHub Copilot: Done.", "Cloud:", "Azure")
    )
    assert said(conversation) == [
        ("prompt", "Hand it over"),
        ("prompt", "Go"),
        ("prose", "Done.\n\nCloud:\n\nAzure"),
    ]
