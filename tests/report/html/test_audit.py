"""The audit's report, in a real browser."""

import re
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from benchmarks.invented.archives import rollout
from benchmarks.invented.chat import Command
from forensics.api.audit import audit
from forensics.errors import ForensicsError
from forensics.output import write_file
from tests.study.builders import URL, chat, save

MARKUP = "<img src=x onerror=document.title=1></td><script>document.title=1</script>|[a](b)"


@pytest.fixture(scope="module")
def study(tmp_path_factory, pytestconfig):
    """The samples and three more runs, in a folder that gives away its owner."""
    folder = tmp_path_factory.mktemp("audit") / "home" / "quillon" / "study"
    shutil.copytree(pytestconfig.rootpath / "samples/study", folder)
    recall = Command("cat /Users/marlowe/.codex/memories/MEMORY.md", "Ask marlowe@example.org")
    save(
        folder / "logs/1.jsonl", chat(1, test="QA-10", effort="xhigh", steps=(recall,), answer="Hi, Marlowe.")
    )
    save(folder / "logs/2.jsonl", chat(2, test="QA-2", effort="low"))
    save(folder / "logs/3.jsonl", chat(3, test="QA-2", effort="low"))
    return folder


@pytest.fixture(scope="module")
def report(study):
    out = study.with_name("report")
    audit(study, out=out)
    return out


def column(page, heading):
    position = page.locator("#runs th").all_text_contents().index(heading) + 1
    return page.locator(f"#runs tbody tr:visible td:nth-child({position})").all_inner_texts()


def test_the_edited_run_comes_first_and_leads_to_its_pixels(visit, report):
    page = visit(report / "index.html")
    assert page.inner_text("h1").startswith("In 1 of 3 runs compared")
    card = page.locator("#attention + article")
    assert ("L305" in card.locator("del").all_inner_texts(), card.locator("ins").inner_text()) == (
        True,
        "L385",
    )
    card.get_by_text("See the evidence").click()
    page.wait_for_selector("#change-1 .crop image", state="attached")


def test_a_log_whose_copies_differ_needs_attention_even_without_screenshots(visit, tmp_path):
    save(tmp_path / "log.jsonl", rollout(chat(1)).replace("Yes.", "No.", 1))
    audit(tmp_path, out=tmp_path / "report")
    card = visit(tmp_path / "report/index.html").locator("#attention + article")
    assert set(card.locator("del, ins").all_inner_texts()) == {"Yes.", "No."}


def test_every_link_leads_to_a_file(report):
    links = [
        page.parent / link
        for page in report.rglob("*.html")
        for link in re.findall(r'<a [^>]*href="([^"#]+)"', page.read_text(encoding="utf-8"))
    ]
    assert {link.resolve() for link in links} == set(report.resolve().rglob("[!.]*.*"))


def test_the_map_leads_to_a_run_or_to_the_list_of_reruns(visit, report):
    page = visit(report / "index.html")
    squares = page.locator("#heat_map ~ figure", has_text="Route: Codex").first.locator("svg a")
    links = [square.get_attribute("xlink:href") for square in squares.all()]
    squares.nth(next(at for at, link in enumerate(links) if link.startswith("#"))).click()
    expect(page.locator("#runs tbody tr:visible td[data-label=Test]")).to_have_text(["QA-2", "QA-2"])
    squares.nth(next(at for at, link in enumerate(links) if "qa-10" in link)).click()
    expect(page.locator("h1")).to_have_text("QA-10 GPT-5.5 Extra High")


def test_the_plot_keeps_claims_apart_from_observations(visit, report):
    plot = visit(report / "index.html").locator("#cutpoints + figure")
    labels = plot.locator("text").all_text_contents()
    assert (labels.count("L142 of 388"), labels.count("1 run, observed")) == (2, 1)
    assert {"1 run, claimed, edited", "1 run, claimed, edited later"} <= set(labels)


def test_the_table_sorts_by_keyboard_and_keeps_the_unrecorded_last(visit, report):
    page = visit(report / "index.html")
    button = page.get_by_role("button", name="Page lines")
    for descending in (False, True):
        button.press("Enter")
        values = column(page, "Page lines")
        assert values[4:] == ["", ""]
        assert values[:4] == sorted(
            values[:4], key=lambda n: int(n.split()[0].replace(",", "")), reverse=descending
        )
    page.get_by_role("button", name="Level").click()
    assert column(page, "Level") == ["Low", "Low", "Medium", "High", "Extra High", ""]


def test_the_table_filters_by_words_and_verdict(visit, report):
    page = visit(report / "index.html")
    page.fill("[name=words]", "memories 5.5")
    assert (column(page, "Test"), page.inner_text("#shown")) == (["QA-10"], "1 of 6 runs")
    page.fill("[name=words]", "")
    page.get_by_label("Verdict").last.select_option("Edited")
    assert column(page, "Test") == ["SC-2"]


def test_markup_in_the_inputs_stays_text(visit, tmp_path):
    steps = (Command(f"cat ~/.codex/memories/a.md '{MARKUP}'", MARKUP),)
    run = replace(chat(1, steps=steps), model=MARKUP.replace("/", ""), effort=MARKUP, session_id=MARKUP)
    save(tmp_path / "study/log.jsonl", run.with_turn(0, prompt=f"{MARKUP} {URL}"))
    audit(tmp_path / "study", out=tmp_path / "report")
    pages = [visit(path) for path in tmp_path.glob("report/**/*.html")]
    assert len(pages) == 2
    for page in pages:
        assert "<img src=x onerror=" in page.inner_text("main")
        assert (page.locator("main img, main script").count(), page.title() == "1") == (0, False)
    markdown = (tmp_path / "report/tables.md").read_text("utf-8").partition("\n")[2]
    assert not re.search(r"(?<!\\)(?:<|(?<!^!)\[)", markdown, re.MULTILINE)


def test_a_redacted_report_names_nobody_and_leaves_nothing_of_the_one_before(
    study, report, tmp_path, monkeypatch
):
    def content(folder):
        return "".join(path.read_text(encoding="utf-8") for path in folder.rglob("*.*")).lower()

    private = ("quillon", "marlowe", "data:image")
    out = shutil.copytree(report, tmp_path / "report")
    write_file(out / "runs/of-a-run-since-removed.html", next(out.glob("runs/*-evidence.html")).read_bytes())
    assert all(word in content(out) for word in private)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(study.parent))
    result = audit(study, out=out, redact=True)
    assert not [word for word in private if word in content(out) + result.to_json().lower()]
    assert ("~/.codex/memories" in content(out), "l385" in content(out), result.exit_code) == (True, True, 1)


def test_someone_elses_index_is_not_overwritten(study, tmp_path):
    theirs = save(tmp_path / "index.html", "<h1>My site</h1>")
    with pytest.raises(ForensicsError, match="so it stays"):
        audit(study, out=tmp_path)
    assert theirs.read_text() == "<h1>My site</h1>"
