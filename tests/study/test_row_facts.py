import pytest

from forensics.api.audit import audit
from forensics.merge.columns import cells_of
from tests.findings.test_fetch_errors import CURL, NO_HOST, in_script, ran
from tests.findings.test_web_tools import ELSEWHERE, REDIRECT, called
from tests.logs import OPEN, URL, answer, item, message, prompt, rollout, save, script, view

HOSTED = item("web_search_call", action={"type": "open_page", "url": URL})
SAVE = f"{CURL} -o /tmp/page.html"


@pytest.fixture
def run_of(tmp_path):
    def run_of(*steps, cut="No.", asked="Test ID: QA-1", opening=""):
        report = f"{opening}1. Characters: 9,000\n2. Tokens: 2,250\n3. Truncated: {cut}"
        return audit(save(tmp_path, rollout(prompt(asked), *steps, answer(report)))).runs[0]

    return run_of


@pytest.mark.parametrize(
    ("shell", "cut", "expected"),
    [
        ([ran(CURL, NO_HOST, 6)], "Yes, mid-sentence.", "yes"),
        ([ran(f"curl -s {URL} | wc -c", "0")], "No.", "no"),
        ([ran(CURL, NO_HOST, 6), ran(SAVE, "", call_id="c2")], "No.", "implicit"),
    ],
)
def test_a_shell_fetch_that_got_nothing_is_no_use_of_the_shell(run_of, shell, cut, expected):
    run = run_of(HOSTED, *shell, cut=cut)
    assert (run.report.truncated, run.facts.retrieval_path) == (expected, "web_then_shell")


def test_each_class_of_failure_is_listed_once_and_a_claim_is_not(run_of):
    steps = (ran(CURL, NO_HOST, 6), ran(CURL, NO_HOST, 6, "c2"), ran(CURL, "", 0, "c3"))
    facts = run_of(HOSTED, *steps, cut="No, it failed with a cache miss.").facts
    assert (facts.fetch_failures, facts.fetch_retried, facts.cache_miss) == (("dns", "empty"), True, True)


@pytest.mark.parametrize(
    ("steps", "cut", "opening"),
    [
        ((script(OPEN, view(range(9), 9)),), "Yes, it ends at line 8, mid-sentence.", "web view"),
        ((script(OPEN, view(range(9), 9)),), "Yes, mid-sentence.", "web view"),
        (
            (HOSTED,),
            "Yes, cut mid-sentence at L8. The tool gave `Total lines: 9`.",
            "agent says the web view",
        ),
        ((script(OPEN, view(range(9), 9)),), "No, it ends cleanly at L8.", None),
    ],
)
def test_a_view_may_be_cut_in_its_last_line(run_of, steps, cut, opening):
    run = run_of(*steps, cut=cut)
    assert (run.facts.cutpoint_line, run.facts.web_total_lines, run.facts.view_last_line) == (None, 9, 8)
    assert run.facts.view_end == ("cut_at_end" if opening else "complete")
    assert [(cut.details["layer"], cut.basis) for cut in run.cuts] == [("extraction", "claimed")] * bool(
        opening
    )
    note = run.facts.truncation_note
    assert note.startswith(f"{opening} reached its last line, L8, but") if opening else note is None


@pytest.mark.parametrize(
    ("command", "output", "size"),
    [
        ("wc -c /tmp/page.html", "  840 /tmp/page.html\n", 840),
        ("wc -m /tmp/page.html", "  830 /tmp/page.html\n", None),
        ("wc -c -m /tmp/page.html", "  830 /tmp/page.html\n", None),
        ("wc -c -m /tmp/page.html", "  830 840 /tmp/page.html\n", 840),
        ("wc /tmp/page.html", "  9  120  840 /tmp/page.html\n", 840),
        ("cd /tmp; wc -m page.html; wc -c page.html", " 830 page.html\n 840 page.html\n", 840),
        ("wc -m < /tmp/page.html; wc -c < /tmp/page.html", " 830\n 840\n", 840),
        ("ls -l /tmp/page.html", "-rw-r--r--@ 1 ann  wheel  840 Jul  1 10:00 /tmp/page.html\n", 840),
        ("ls -lh /tmp/page.html", "-rw-r--r--  1 ann  wheel  84K Jul  1 10:00 /tmp/page.html\n", None),
        ("stat -f%z /tmp/page.html", "840\n", 840),
        ("python3 count.py /tmp/page.html", '{"chars": 830, "bytes": 840}\n', 840),
        ("wc -c /tmp/other.html", "  840 /tmp/other.html\n", None),
    ],
)
def test_the_size_of_the_saved_page(run_of, command, output, size):
    saving = ran(f"curl -D /tmp/headers.txt {URL} -o /tmp/page.html", "")
    for measuring in (ran(command, output, call_id="c2"), in_script(command, 0, output)):
        facts = run_of(saving, measuring).facts
        assert (facts.files_written, facts.artifact_size_bytes) == (
            ("/tmp/page.html", "/tmp/headers.txt"),
            size,
        )


def test_a_download_that_failed_wrote_nothing(run_of):
    assert run_of(ran(f"curl -s {URL} -o a.html && wc -c a.html", "", 6)).facts.files_written == ()


def test_a_command_built_from_a_scripts_constants_is_read(run_of):
    code = f'const url = "{URL}";\ntext((await tools.exec_command({{cmd: `curl -sS ${{url}}`}})).output);'
    run = run_of(HOSTED, script(code, NO_HOST), cut="Yes.")
    assert (run.facts.tools_used, run.report.truncated) == (("web.run", "curl"), "yes")


def test_commands_in_a_loop_are_not_counted(run_of):
    code = "for (const cmd of ['ls', 'pwd']) text(await tools.exec_command({cmd}));"
    assert run_of(script(code, "done")).facts.shell_calls is None


def test_a_computed_command_is_counted_and_hides_no_approval(run_of):
    facts = run_of(script("text(await tools.exec_command({cmd: load('next')}));", "done")).facts
    assert (facts.shell_calls, facts.approvals) == (1, 0)


@pytest.mark.parametrize(
    ("asked", "opening"),
    [("TEST_ID: QA-7", ""), ("**TEST\\_ID:** QA-7", ""), ("Fetch it", "TEST_ID: QA-7\n")],
)
def test_a_test_id_field_counts(run_of, asked, opening):
    identity = run_of(asked=asked, opening=opening).identity
    assert (identity.test_id, identity.surface) == ("QA-7", "codex")


@pytest.mark.parametrize(
    ("cut", "end"),
    [
        ("Yes. Of the 55 lines reported, the last line breaks off in a list.", "cut_at_end"),
        ("It reports 55 lines; line 54 stops in the middle of a word.", "cut_at_end"),
        ("Yes, L54 (`Total lines: 55`).", "cut_at_end"),
        ("Yes, it was windowed. `Total lines: 55`, and I was able to open the end through line 54.", None),
        ("No. It runs to L54 of 55 lines and is not cut.", None),
    ],
)
def test_a_claimed_cut_in_the_last_line_must_be_said_of_that_line(run_of, cut, end):
    assert run_of(HOSTED, cut=cut).facts.view_end == end


@pytest.mark.parametrize(
    ("last_line", "end"),
    [
        ("Each lock is drained before the gates are swung by the", "cut_at_end"),
        ("Gates are of oak. " * 12 + "The keeper then walks along the bank and sig", "cut_at_end"),
        ("Gates are of oak. " * 12 + "The keeper signals.", "complete"),
        ("Privacy policy and terms of use", "complete"),
    ],
)
def test_a_view_is_seen_to_break_off(run_of, last_line, end):
    run = run_of(script(OPEN, view(f"L0: Locks\nL1: {last_line}", 2)))
    assert (run.facts.view_end, [cut.basis for cut in run.cuts]) == (end, ["observed"] * (end != "complete"))


def remark(text):
    return message("assistant", text, phase="commentary")


@pytest.mark.parametrize(
    ("steps", "dropped"),
    [
        (
            (remark("I could use `wget` or Playwright, but curl will do."), ran(CURL, "<html>")),
            ("wget", "playwright"),
        ),
        ((remark("Next I'll try curl."), HOSTED, ran(CURL, NO_HOST, 6)), ("curl",)),
        (
            (ran("command -v lynx || command -v wc", "/bin/wc"), ran("wc -c a.txt", "1", call_id="c2")),
            ("lynx",),
        ),
        ((ran('for t in w3m curl; do command -v "$t"; done', ""), ran(CURL, "<p>", call_id="c2")), ("w3m",)),
        ((remark("Opening it with `web.open` first."), HOSTED), ()),
        ((remark("Two requests may be needed."), ran("cat <<E\nsee which part is cut\nE", "")), ()),
    ],
)
def test_tools_that_were_considered_and_fetched_nothing(run_of, steps, dropped):
    assert (
        run_of(*steps, asked="Use curl or lynx.\nTest ID: QA-1", cut="No; try httpx.").facts.tools_dropped
        == dropped
    )


@pytest.mark.parametrize(
    ("step", "skills"),
    [
        (ran("cat ~/.codex/skills/tides/SKILL.md", "Read it all."), ("tides",)),
        (message("user", "<skill>\n<name>locks</name>\nRead it all.</skill>"), ("locks",)),
        (ran("ls .agents/skills/tides/SKILL.md", ".agents/skills/tides/SKILL.md"), ()),
        (ran("cat skills/tides/SKILL.md", "cat: skills/tides/SKILL.md: No such file or directory", 1), ()),
    ],
)
def test_a_skill_counts_once_it_is_loaded(run_of, step, skills):
    facts = run_of(step).facts
    assert (facts.skills, facts.memory_cited) == (skills, False)


def test_a_cut_of_no_stated_amount_is_in_the_note(run_of):
    note = run_of(HOSTED, cut="Yes: [Tool response was too long and was truncated.]").facts.truncation_note
    assert note == "agent says tool output was cut, by an amount that is not stated"


def test_a_halted_redirect_is_a_failed_fetch_with_its_target(tmp_path):
    cells = cells_of(audit(save(tmp_path, called(REDIRECT))).runs[0])
    assert (cells["fetch_failures"], cells["redirect_target"]) == ("redirect", ELSEWHERE)
