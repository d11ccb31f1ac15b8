"""The quirks of each Markdown and text format."""

from tests.logs import URL, calls, said, view
from tests.transcripts.examples import EXAMPLES

CASCADE = "# Chat Conversation\n\n### User Input\n\nGo\n\n"


def test_the_codex_app_tells_opens_finds_and_searches_by_their_labels(read):
    entries = [
        f"Searched web for `'fee' in {URL}`",
        "Searched web for `fees ...`",
        "Ran `ls`",
        "Stream error",
    ]
    rows = "".join(f"> - {entry}\n" for entry in entries)
    conversation = read(
        "> Go\n\n<details><summary>2 previous messages</summary>\n\n> Looking.\n>\n"
        f"> <details><summary>Ran a command</summary>\n>\n{rows}>\n> </details>\n> </details>\n\nDone\n"
    )
    assert [call.action or call.command for call in calls(conversation)] == ["find", "search", "ls"]
    assert [(each.text, each.final) for each in conversation.events if each.kind == "prose"] == [
        ("Looking.", False),
        ("Done", True),
    ]


def test_a_quotation_in_a_codex_answer_is_no_prompt(read):
    conversation = read(
        EXAMPLES["codex-app-markdown"] + "\nIt ended:\n\n> the last words\n\nOdd.\n\n> Why?\n"
    )
    assert [text for kind, text in said(conversation) if kind == "prompt"][1:] == ["Why?"]


def test_a_heading_quoted_in_a_code_block_is_no_speaker(read):
    conversation = read(EXAMPLES["codex-terminal-markdown"] + "\n```md\n## User\n\nA page's text\n```\n")
    assert [kind for kind, _ in said(conversation)] == ["prompt", "tool_call", "prose"]


def test_a_code_block_that_never_closes_hides_no_speaker(read):
    conversation = read(CASCADE + "### Planner Response\n\n```\ncut off\n\n### User Input\n\nAgain\n")
    assert [kind for kind, _ in said(conversation)] == ["prompt", "prose", "prompt"]


def test_a_cascade_step_under_the_users_heading_is_the_agents(read):
    steps = "*Viewed content chunk*\n\n*User accepted the command `cat <<E\na\nE`*\n"
    conversation = read(CASCADE + steps)
    assert [(call.name, call.command) for call in calls(conversation)] == [
        ("view_content_chunk", None),
        ("run_command", "cat <<E\na\nE"),
    ]
    assert conversation.session.app == "Antigravity"


def test_a_cascade_reply_keeps_its_own_headings_and_code(read):
    reply = "### Summary\n\n*Stressed*\n\n```\n*Viewed content chunk*\n```"
    assert said(read(f"{CASCADE}### Planner Response\n\n{reply}\n")) == [("prompt", "Go"), ("prose", reply)]


def test_a_rule_inside_a_cursor_message_ends_nothing(read):
    conversation = read(EXAMPLES["cursor-markdown"] + "\n---\n\nMore\n\n**User**\n")
    assert said(conversation)[-1][1].endswith("---\n\nMore\n\n**User**")


def test_copilots_unmarked_tool_rows(read):
    rows = [
        "Read [](file:///a.md)",
        "Ran terminal command: ls",
        "Ran Click\nCompleted with input: {}",
        "Ran well.",
    ]
    conversation = read("User: Go\n\nGitHub Copilot: " + "\n\n".join(rows))
    assert [call.name for call in calls(conversation)] == ["read_file", "run_in_terminal", "Click"]
    assert said(conversation)[-1] == ("prose", "Ran well.")


def test_the_head_of_a_paste_names_the_model(read):
    session = read(EXAMPLES["text"]).session
    assert (session.model, session.effort) == ("GPT-5.5", "Extra High")


def test_a_paste_parts_tool_output_and_the_timer_from_prose(read):
    conversation = read(f"Worked for 1m 05s\nI opened it.\n{view(range(2), 9)}\nThat is all.\n")
    assert [(each.kind, each.source.line) for each in conversation.events] == [
        ("timer", 1),
        ("prose", 2),
        ("tool_output", 3),
        ("prose", 7),
    ]
    assert (conversation.events[0].seconds, conversation.marks_speakers) == (65, False)
