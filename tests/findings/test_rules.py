import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forensics import limits
from forensics.api.extract import extract
from forensics.api.patterns import check_patterns
from forensics.errors import ForensicsError
from forensics.findings import find, load_rules
from forensics.findings.rule_files import faults_of
from forensics.model.conversation import Conversation, Event
from forensics.model.source import Source
from forensics.report.finding_words import describe
from tests.logs import answer, pick, prompt, rollout, save, shell

RULES = load_rules()
RULE = """
[[rule]]
id = "mine.retry"
kind = "retry"
meaning = "A request was tried again."
pattern = 'retry (?P<value>{{number}})'
matches = [["retry 3", 3]]
rejects = ["retry later"]
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "rules").mkdir()
    return lambda content: save(tmp_path / "rules", content, "mine.toml").parent


@pytest.mark.parametrize("rule", list(RULES), ids=lambda rule: rule.id)
def test_each_rule_passes_its_own_examples(rule):
    assert list(faults_of(rule, RULES)) == []


def test_a_users_rule_reads_output_and_prose_but_no_prompt(found, folder):
    log = rollout(prompt("retry 1"), shell("retry 2"), answer("I made retry 3"))
    findings = found(log, "retry", patterns=folder(RULE))
    assert pick(findings, "value", "basis", "rule") == [
        (2, "observed", "mine.retry"),
        (3, "claimed", "mine.retry"),
    ]


def test_a_rule_file_saved_by_notepad(found, folder):
    assert pick(
        found("retry 4", "retry", patterns=folder(RULE.replace("\n", "\r\n").encode("utf-16"))), "value"
    ) == [4]


def test_a_users_terms_leave_our_rules_alone(found, folder):
    rules = folder("[terms]\nnumber = '3'\n" + RULE)
    assert pick(found("retry 4, and it stopped at L40", patterns=rules), "value") == [40]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("{{number}})'", "{{number}}'", "broken `pattern`"),
        ("{{number}}", "{{digits}}", "{{digits}}, which is undefined"),
        ("'retry (?P<value>{{number}})'", '"retry \\d"', "not valid TOML"),
        ("meaning =", "meening =", "unknown key `meening`"),
        ('rejects = ["retry later"]', "", "lacks `rejects`"),
        ('["retry later"]', '"retry later"', "needs a list for `rejects`"),
        ('["retry later"]', '["retry 5"]', "must reject"),
        ('"retry 3", 3', '"retry 3", 4', "gives 3, not 4"),
        ('"retry 3", 3', '"again", 3', "does not match"),
        ('"retry 3", 3', "3", "each of `matches`"),
        ("kind =", 'where = ["prompt"]\nkind =', "unknown place"),
        ("<value>", "<source>", "reserved name `source`"),
        ("kind =", "fields = { a = [1] }\nkind =", "only strings"),
        ("[[rule]]", RULE + "[[rule]]", "has the id of a rule"),
    ],
)
def test_a_broken_rule_is_named_with_its_file(folder, old, new, words):
    rules = folder(RULE.replace(old, new))
    with pytest.raises(ForensicsError) as refusal:
        load_rules(rules)
    assert refusal.value.path == str(rules / "mine.toml")
    assert refusal.value.message.startswith("rule mine.retry ")
    assert words in refusal.value.message


@pytest.mark.parametrize(("name", "words"), [("absent", "no such file"), ("", "no .toml file")])
def test_a_folder_without_rules_is_refused(tmp_path, name, words):
    with pytest.raises(ForensicsError, match=words):
        load_rules(tmp_path / name)


def test_a_rule_that_runs_too_long_costs_one_file(tmp_path, folder, monkeypatch):
    monkeypatch.setattr(limits, "RULE_SECONDS", 0.2)
    rules = folder(RULE.replace("pattern = '", "pattern = '(?:a|aa|a?a)+$|"))
    slow, quick = save(tmp_path, "a" * 5000 + "!", "slow.txt"), save(tmp_path, "retry 2", "quick.txt")
    result = extract([slow, quick], patterns=rules)
    assert [(problem.path, "rule mine.retry" in problem.message) for problem in result.problems] == [
        (str(slow), True)
    ]
    assert [finding.value for finding in result.findings] == [2]


def test_checking_reports_each_failed_example_and_goes_on(folder):
    result = check_patterns(folder(RULE.replace('"retry later"', '"retry 5", "retry 6"')))
    assert [rule.id for rule in result.rules if not rule.passed] == ["mine.retry"]
    assert (len(result.problems), result.exit_code) == (2, 3)


@pytest.mark.parametrize("kind", ["retry", "truncation", "cutpoint", "timer", "chunk_index", "web_view"])
@pytest.mark.parametrize("pattern", ["retry (?P<value>\\d)", "(?P<value>retry) \\d", "retry (?P<url>\\d)"])
def test_a_users_rule_may_give_one_of_our_kinds_with_any_value(tmp_path, folder, kind, pattern):
    rule = RULE.replace('"retry"', f'"{kind}"').replace("retry (?P<value>{{number}})", pattern)
    rules = folder(rule.replace('["retry 3", 3]', '"retry 3"'))
    result = extract(save(tmp_path, rollout(shell("retry 2"), answer("retry 3"))), patterns=rules, kinds=kind)
    assert [bool(describe(finding)) for finding in result.findings] == [True, True]


EXAMPLES = [text for rule in RULES for text in (*(each.text for each in rule.matches), *rule.rejects)]
ODDITIES = st.sampled_from(
    ["\n", " ", "*", "`", "_", "9" * 30, "٣", "O", "İ", "\ud800", "\ue200", "L1:", "…"]
)
PIECES = st.builds(lambda text, end: text[:end], st.sampled_from(EXAMPLES), st.integers(5, 120)) | ODDITIES


@settings(max_examples=300)
@given(
    st.lists(PIECES, max_size=12).map("".join),
    st.sampled_from(["prose", "tool_output", "row"]),
    st.sampled_from(["text", "screenshots", "codex-rollout", "cascade-trajectory"]),
)
def test_whatever_is_found_quotes_the_input(text, kind, form):
    for finding in find(Conversation("log", form, (Event(kind, text, Source("log", 1)),)), RULES):
        assert finding.text and finding.text.removesuffix("…") in text
        assert finding.basis == ("claimed" if kind == "prose" else "observed")
