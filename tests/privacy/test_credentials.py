"""No report, CSV file or terminal line holds a credential. Every secret here is invented."""

import base64
import io
import json
import re

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import forensics
from forensics.findings.rule_files import credential_rules, faults_of
from forensics.privacy.credentials import HIDDEN, without_credentials
from tests import logs
from tests.command import run
from tests.custody.archive import edit, session_id
from tests.drawing import chat_picture, save
from tests.privacy.chats import REPORT, TEST, rows_of, text_under, turn, write

SECRET = "Zq7vInvented4Kp9wX"
PLACES = [
    "curl -H 'Authorization: Bearer {}' x",
    'curl -H "authorization: Basic {}==" x',
    "curl -H 'X-Goog-Api-Key: {}' x",
    "curl -H 'PRIVATE-TOKEN: {}' x",
    "curl --user=ada:{} x",
    '["curl","-u","ada:{}"]',
    "curl --cookie 'theme=dark; login={}' x",
    "< set-cookie: __Host-id={}; Secure",
    "wget --password={} x",
    "tool login --api-key {} --verbose",
    "sshpass -p {} ssh host",
    "git clone https://ada:{}@example.org/r.git",
    "git clone https://{}@example.org/r.git",
    "redis://:{}@localhost",
    "https://example.org/a?x=1&access_token={}#top",
    "https://example.org/a?X-Amz-Signature={}&x=1",
    "https://example.org/a?key={}",
    "export AWS_SECRET_ACCESS_KEY={}",
    "PGPASSWORD={} psql",
    "STRIPE_KEY = '{}'",
    '{{\\"client_secret\\": \\"{}\\"}}',
    "fetch(u, {{headers: {{apiKey: `{}`}}}})",
    "  refresh_token: {}",
    "Server=db;Uid=ada;Pwd={};",
    "machine example.org login ada password {}",
    "**API key:** `{}`",
    "I logged in, and the token was {}.",
    "then github_pat_{} worked",
    "then sk-ant-api03-{} worked",
]
HARMLESS = [
    f"session_id: {session_id(1)}",
    "MD5_CHECKSUM=0dd87e7c03dad335cca7dd6413c49a2d, sha256: " + "9f86d081884c7d65" * 4,
    "Original token count: 22970 …12970 tokens truncated… **Estimated tokens:** ~6.2k, token estimate: 6k",
    "curl -sS -A 'Mozilla/5.0' -o page.html https://example.org/api/keys?page=2&sort_key=name",
    "The page on passwords and API keys says that a token is valid for 24h.",
    "https://example.org/docs/sk-learn-model-selection#key=value",
]


@pytest.mark.parametrize("rule", list(credential_rules()), ids=lambda rule: rule.id)
def test_each_rule_passes_its_own_examples(rule):
    assert list(faults_of(rule, credential_rules())) == []


@pytest.mark.parametrize("place", PLACES)
def test_a_secret_is_hidden_and_the_words_around_it_stay(place):
    hidden = without_credentials(place.format(SECRET))
    assert (hidden.count(HIDDEN) > 0, "Invented" in hidden, hidden[:2]) == (True, False, place.format("")[:2])
    assert without_credentials(hidden) == hidden


@pytest.mark.parametrize("text", HARMLESS)
def test_a_checksum_a_session_or_a_count_is_no_secret(text):
    assert without_credentials(text) == text


@given(st.lists(st.sampled_from([*HARMLESS, "", *(place.format(SECRET) for place in PLACES)]), max_size=6))
def test_each_text_is_hidden_as_it_would_be_alone(texts):
    hidden = without_credentials(texts)
    assert [one == other for one, other in zip(texts, hidden, strict=True)] == [
        SECRET not in t for t in texts
    ]
    assert "Invented" not in "".join(hidden)


@pytest.fixture
def log(home):
    """Only an output, which no report quotes, shows that the word in the answer is a secret."""
    url = f"{logs.URL}?token=Other8Invented"
    shell = logs.shell(f"DEPLOY_TOKEN={SECRET}", f"curl -u ada:swordfish '{url}' {'-v ' * 61}{SECRET}")
    answer = f"I tried {SECRET} first.\n\n{REPORT}\n4. Last 50 characters: `that page ended with {SECRET}`"
    return write(home / "logs", 1, turn(TEST.replace(logs.URL, url), answer, shell))


@pytest.mark.parametrize(
    "command",
    [
        "audit logs --out out",
        "audit logs --out out --redact --json",
        "results logs --csv out/rows.csv",
        "watch logs --once --csv out/rows.csv",
        "extract logs --all --out out/findings.csv",
    ],
)
def test_no_output_holds_one(log, command):
    done = run(*command.split())
    shown = text_under("out") + done.stdout + done.stderr
    assert (done.returncode, HIDDEN in shown, re.findall("Zq7v|Other8|swordfish", shown)) == (0, True, [])


def test_json_quotes_the_record_and_a_row_keeps_its_identifiers(log):
    assert "swordfish" in forensics.extract(log).to_json()
    assert "Other8" in forensics.results(log, csv="rows.csv").to_json()
    (row,) = rows_of("rows.csv")
    assert (row["session_id"], row["url"]) == (session_id(1), f"{logs.URL}?token={HIDDEN}")
    assert not forensics.results(log, csv="rows.csv").merge.rows[0].cells


def test_a_changed_secret_is_an_edit_that_shows_neither(home):
    log = write(home / "logs", 1, turn(TEST, REPORT, logs.shell("ok", "tool --password swordfish --now")))
    sealed = forensics.seal(log).sealed[0].sealed_copy
    edit(log, "swordfish", "marlinspike")
    for command in (("verify", "--html", "out"), ("diff", sealed, log, "--html", "out/page.html")):
        done = run(*command)
        assert (done.returncode, re.findall("swordfish|marlinspike", done.stdout + text_under("out"))) == (
            1,
            [],
        )
    (change,) = forensics.diff(sealed, log).comparison.changes
    forensics.decide([sealed, log], {change.id: "edit"}, as_diff=True, decisions="out/decisions.jsonl")
    assert "swordfish" not in text_under("out")


def test_sealing_says_which_log_holds_one(home, log):
    write(home / "logs", 2, turn())
    for command in (("seal", "logs"), ("watch", "logs", "--once", "--store", "other")):
        document = json.loads(run(*command, "--json").stdout)
        (note,) = document["notes"]
        assert (log.name in note["path"], note["line"], "credential" in note["message"]) == (True, 3, True)
    assert SECRET in text_under("results/sealed")


def test_a_users_own_rule_hides_their_kind_of_secret(home):
    (home / "rules").mkdir()
    rule = "id = 'a'\nkind = 'credential'\nmeaning = 'b'\npattern = 'acme/\\d+'\n"
    rule += "matches = ['acme/1']\nrejects = ['a']"
    logs.save(home / "rules", f"[[rule]]\n{rule}", "mine.toml")
    log = write(home / "logs", 1, turn(TEST, REPORT, logs.shell("ok", "login acme/4471")))
    forensics.audit(log, out="out", patterns="rules")
    forensics.extract(log, out="out/findings.csv", patterns="rules")
    assert (f"login {HIDDEN}" in text_under("out"), "acme/4471" in text_under("out")) == (True, False)


def test_a_page_shows_the_pane_alone_with_its_secrets_covered(home):
    lines = [f"The request used api_key={SECRET} as asked.", "The web view stopped at L305 of 1864 lines."]
    log = write(home / "logs", 1, turn(TEST, "\n\n".join(lines).replace("L305", "L385")))
    chat = chat_picture([("prompt", "Test ID: QA-1"), *lines], icons=True)
    desktop = Image.new("RGB", (chat.width + 700, chat.height), "#445")
    desktop.paste(chat)
    desktop.paste("#f0f", (chat.width + 60, 40, desktop.width - 40, 200))
    shot = save(desktop, home / "shot.png")

    def pictures(**options):
        forensics.diff(shot, log, html="page.html", **options)
        found = re.findall(r"base64,([\w+/=]+)", (home / "page.html").read_text(encoding="utf-8"))
        return [Image.open(io.BytesIO(base64.b64decode(each))).convert("RGB") for each in found]

    def shows_other_window(picture):
        return bool((abs(numpy.asarray(picture, int) - (255, 0, 255)).max(axis=2) < 20).any())

    assert any(map(shows_other_window, pictures(whole_pictures=True)))
    shown = pictures()
    assert not any(map(shows_other_window, shown))
    (seen,) = forensics.ocr(save(shown[-1], home / "again.png")).images
    text = " ".join(line.text for line in seen.lines)
    assert ("request used" in text, "Invented" in text, "Invented" in run("ocr", shot).stdout) == (
        True,
        False,
        False,
    )
