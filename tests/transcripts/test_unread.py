"""An export that was indented, rewrapped or reformatted, or that quotes itself, is never misread quietly."""

import re
import textwrap
from random import Random

import pytest

from forensics.api.extract import extract
from forensics.transcripts.formats import TEXT_FORMATS, load
from tests.logs import URL, item, jsonl, rollout, save, shell, shell_output
from tests.transcripts.examples import claude
from tests.transcripts.exports import BODY, EXPORTS, history, paragraphs, tagged

ROUNDS = 60
# These tell where a finding stands and how it was worded, which does change.
INCIDENTAL = {"text", "source", "characters", "tokens", "tokens_by", "reason"}
FORMATTERS = [
    (r"(?m)^\*(?=\w)(.*)\*$", r"_\1_"),
    (r"(?m)^\*(?=\w)(.* )\*$", r"\\*\1\\*"),
    (r"(?m)^\*(?=\w)(.*?) ?\*$", r"\1"),
    (r"_\*\*(.*)\*\*_", r"***\1***"),
    (r"_\*\*(.*)\*\*_", r"**_\1_**"),
    (r"_\*\*(.*)\*\*_", r"**\1**"),
    (r"\*\*(\w.*?)\*\*", r"__\1__"),
    (r"(?m)^_(Exported.*)_$", r"*\1*"),
    (r"(?m)^---$", "***"),
    (r"(?m)^---$", "_" * 70),
    (r"(?m)^---\n\n", ""),
    (r"(?m)^(> )?- ", r"\1* "),
    (r"(?m)^#", "##"),
    (r"(?m)^##", "#"),
    (r"(?m)^`{3,}", "~~~"),
    (r"(?m)^```", "````"),
    (r"(?m)(?<=\S)$", "  "),
    (r"(?m)^ +", ""),
    (r"\n\n", "\n"),
    (r"\n\n", "\n\n\n"),
    (r"(?m)^((?! *[`~#]).*[^>`\n])\n(?= *[⎿\w])", r"\1 "),
    (r"\n +⎿ +", " ⎿ "),
    (r"(?m)^(?=\[Tool)", r"\\"),
    (r"(?m)^(Fetched )(http\S+)$", r"\1<\2>"),
]


def indented(text, random):
    lines, margin = text.split("\n"), random.choice((" ", "  ", "    ", "\t", "> ", "   > "))
    start = random.choice((0, 0, 1, random.randrange(len(lines))))
    end = random.choice((len(lines), len(lines), random.randint(start, len(lines))))
    lines[start:end] = [margin + line for line in lines[start:end]]
    note = random.choice(
        ("{}", "{}", "# Notes\n\n{}", "My second try.\n\n{}", "# Notes\n\n`````\n{}\n`````\n")
    )
    return note.format("\n".join(lines))


def rewrapped(text, random):
    width, hangs = random.randint(40, 100), random.random() < 0.5
    whole_words = {"break_long_words": False, "break_on_hyphens": False}
    return "\n".join(
        textwrap.fill(line, width, subsequent_indent=re.match(r"[ >]*", line)[0] * hangs, **whole_words)
        for line in text.split("\n")
    )


def reformatted(text, random):
    applying = [change for change in FORMATTERS if re.search(change[0], text)]
    for pattern, replacement in random.sample(applying, random.randint(1, 2)):
        text = re.sub(pattern, replacement, text)
    return text


def quoting_itself(text, random):
    """Any lines of the export, but for its fences and cuts, which nothing could tell from true ones."""
    own = [re.sub(r"L\d+", "noon", line) for line in text.split("\n") if not re.search("```|note|^$", line)]
    start = random.randrange(len(own))
    quoted = own[start : start + random.randint(1, 3)]
    margin = re.search(f"(?m)^( *){BODY}", text)[1]
    if not margin and "```" not in text:
        quoted = [f"It says: {line}" for line in quoted]
    return text.replace(BODY, f"\n{margin}".join([BODY, *quoted, BODY]))


def outcome(tmp_path, text):
    document = extract(save(tmp_path, text)).to_dict()
    findings = [
        {name: " ".join(str(value).split()) for name, value in each.items() if name not in INCIDENTAL}
        for each in document["findings"]
    ]
    return findings, document["problems"]


def test_every_text_format_has_signs_and_an_export():
    names = {form.name for form in load(TEXT_FORMATS) if form.signs}
    assert names == {form.name for form in load(TEXT_FORMATS)} - {"text"}
    assert names == {name.partition(",")[0] for name in EXPORTS}


@pytest.mark.parametrize("change", [indented, rewrapped, reformatted, quoting_itself])
@pytest.mark.parametrize("name", EXPORTS)
def test_a_changed_export_gives_the_same_findings_or_a_problem_with_a_line(tmp_path, name, change):
    expected, problems = outcome(tmp_path, EXPORTS[name])
    assert expected and not problems
    assert not [each for each in expected if each["value"] in ("77", "12")]
    random = Random(f"{name} {change.__name__}")
    for text in dict.fromkeys(change(EXPORTS[name], random) for _ in range(ROUNDS)):
        findings, problems = outcome(tmp_path, text)
        assert findings == expected or any(problem.get("line") for problem in problems), text


@pytest.mark.parametrize("note", ["{}", "# Notes\n\n{}", "## Run 2\n\n`````text\n{}`````\n"])
@pytest.mark.parametrize("margin", ["  ", "\t", "> "])
@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_that_is_the_whole_note_is_read(tmp_path, name, margin, note):
    pasted = note.format(textwrap.indent(EXPORTS[name], margin, lambda line: True))
    assert outcome(tmp_path, pasted) == outcome(tmp_path, EXPORTS[name])


def test_the_problem_names_each_line_and_no_count_of_calls_is_trusted(read):
    text = EXPORTS["cascade-markdown"].replace("*Viewed content chunk*", "Viewed content chunk")
    conversation = read(text + "\n*Deployed the site*\n")
    (problem,) = conversation.problems
    assert (problem.line, "The same goes for line 31." in problem.message) == (9, True)
    assert not conversation.records_calls


def test_an_export_among_notes_is_a_problem(read):
    (problem,) = read(f"It went like this:\n\n```\n{EXPORTS['claude-code-text']}```\n\nOdd.\n").problems
    assert (problem.line, "claude-code-text" in problem.message) == (6, True)


@pytest.mark.parametrize(
    "answer",
    [
        "*Updated on 3 March 2026*",
        "*Checked twice, to be sure.*",
        "The row `*Viewed content chunk*` shows one read.",
        "```\n*Viewed content chunk*\n```",
        "- Viewed the first chunk\n- Searched web for more",
    ],
)
def test_an_answers_own_words_are_no_sign(read, answer):
    assert read(EXPORTS["cascade-markdown"] + f"\n{answer}\n").problems == ()


def test_a_fence_that_is_left_open_hides_no_call_quietly(read):
    call = "Tool use: **WebFetch**\n\n```\nWords\n```"
    text = history("Claude Code", "_**Agent**_", "```\nCut off", "_**User**_", "Go", "_**Agent**_", call)
    assert [problem.line for problem in read(text).problems] == [10]


@pytest.mark.parametrize(
    ("log", "line"),
    [
        (rollout(item("browser_fetch_call", url=URL), shell("Words")), 2),
        (jsonl(claude("user", "Go"), claude("assistant", [{"type": "remote_tool_use", "name": "fetch"}])), 2),
        (rollout(item("browse", call_id="c"), shell("Words")), 2),
        (jsonl(claude("user", "Go"), claude("agent", "Done")), 2),
        (jsonl(claude("user", "Go"), claude("assistant", [{"type": "words", "text": "Done"}])), 2),
        (rollout(shell(shell_output("start…40 words truncated…end"))), 3),
        (
            history(
                "Cursor IDE", "_**Agent**_", tagged("Shell", "```\n[Terminal output truncated at 9KB]\n```")
            ),
            10,
        ),
        (
            history(
                "Claude Code", "_**Agent**_", tagged("WebFetch", "```\n[WebFetch note: half is unread]\n```")
            ),
            10,
        ),
        (
            paragraphs("# Cascade Chat Conversation", "**User Input**", "Go", "### Planner Response", "Done"),
            3,
        ),
    ],
)
def test_a_call_or_a_marker_in_new_words_is_a_problem(tmp_path, log, line):
    assert [problem["line"] for problem in outcome(tmp_path, log)[1]] == [line]
